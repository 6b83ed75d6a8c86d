#include "c_api/bridge.hpp"

namespace symshape::detail::c_api {

// The C constants are converted by a cast.
static_assert(SYMSHAPE_NONE == none && SYMSHAPE_MAIN_GRAPH == main_graph);
static_assert(SYMSHAPE_OVERFLOW == static_cast<int>(Code::overflow));
static_assert(SYMSHAPE_DECLARED_TRUST == static_cast<int>(Declared::trust));
static_assert(SYMSHAPE_TYPE_MAP == static_cast<int>(TypeKind::map));
static_assert(SYMSHAPE_COMPARISON_AT_MOST == static_cast<int>(Comparison::Kind::at_most));
static_assert(SYMSHAPE_DIAGNOSTIC_RUNTIME == static_cast<int>(Diagnostic::Kind::runtime));
static_assert(SYMSHAPE_ROLE_COMPUTE == static_cast<int>(Role::compute));
static_assert(SYMSHAPE_SIZE_AT_MOST == static_cast<int>(Size::Kind::at_most));

symshape_status tell(const Status& status, symshape_error* error) {
  static_assert(sizeof(Status) <= sizeof(error->message));
  if (error) std::memcpy(error->message, status.message(), std::strlen(status.message()) + 1);
  return static_cast<symshape_status>(status.code());
}

symshape_status tell_null_argument(symshape_error* error) {
  return tell({Code::invalid_argument, {"a pointer that the call needs is null"}}, error);
}

Status wrong_struct_size() { return {Code::invalid_argument, {"struct_size must be set to the sizeof its struct"}}; }

Status check_struct_size(const void* given, size_t known_size) {
  constexpr size_t largest_plausible = 4096;
  const size_t size = *static_cast<const size_t*>(given);
  if (size < known_size || size > largest_plausible) return wrong_struct_size();
  for (size_t i = known_size; i < size; ++i) {
    if (static_cast<const char*>(given)[i] != 0) return {Code::invalid_argument, {"an option needs a newer symshape"}};
  }
  return {};
}

void set_limit(uint32_t& limit, size_t given) {
  if (given != 0) limit = given < UINT32_MAX ? static_cast<uint32_t>(given) : UINT32_MAX;
}

}  // namespace symshape::detail::c_api
