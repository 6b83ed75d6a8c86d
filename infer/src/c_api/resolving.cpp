// The nodes' parameters, as formulas and for a request.
#include "c_api/evaluating.hpp"
#include "symshape/detail/text.hpp"
#include "symshape/parameters.hpp"

struct symshape_parameters {
  symshape::Allocator allocator;
  symshape::NodeParameters parameters;
};

/// It lies at the start of the caller's buffer.
struct symshape_resolved {
  symshape::ResolvedParameters parameters;
};

namespace symshape::detail::c_api {
namespace {

static_assert(static_cast<int>(Parameter::axes) == SYMSHAPE_PARAMETER_AXES);
static_assert(alignof(symshape_resolved) <= alignof(int64_t));
constexpr size_t resolved_elements = (sizeof(symshape_resolved) + sizeof(int64_t) - 1) / sizeof(int64_t);

bool is_parameter(int32_t parameter) { return parameter >= 0 && parameter <= SYMSHAPE_PARAMETER_AXES; }

}  // namespace

extern "C" {

SYMSHAPE_API symshape_status symshape_parameters_create(const symshape_inference* inference,
                                                        symshape_parameters** parameters, symshape_error* error) {
  if (parameters) *parameters = nullptr;
  if (!inference || !parameters) return tell_null_argument(error);
  Result<NodeParameters> made = NodeParameters::create(inference->inference);
  if (!made) return tell(made.status(), error);
  void* place = allocate_from(inference->allocator, sizeof(symshape_parameters));
  if (!place) return tell(out_of_memory(), error);
  *parameters = new (place) symshape_parameters{inference->allocator, *std::move(made)};
  return tell_success(error);
}

SYMSHAPE_API void symshape_parameters_free(symshape_parameters* parameters) {
  if (parameters) free_handle(parameters);
}

SYMSHAPE_API symshape_status symshape_get_parameters(const symshape_parameters* parameters,
                                                     symshape_parameters_info* info) {
  if (!parameters) return bad_argument;
  return fill(info, {0, resolved_elements + parameters->parameters.buffer_size()});
}

SYMSHAPE_API symshape_status symshape_parameter_formulas(const symshape_parameters* parameters, symshape_id node,
                                                         int32_t parameter, symshape_expr* formulas, size_t capacity,
                                                         size_t* count) {
  if (!parameters || !is_parameter(parameter)) return bad_argument;
  const auto found = parameters->parameters.formulas_of(node, static_cast<Parameter>(parameter));
  return found ? give_list(*found, formulas, capacity, count) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_resolve(const symshape_parameters* parameters, const symshape_request* request,
                                              int64_t* buffer, size_t buffer_size, const symshape_resolved** resolved,
                                              symshape_error* error) {
  if (resolved) *resolved = nullptr;
  if (!parameters || !request || !buffer || !resolved) return tell_null_argument(error);
  if (const size_t needed = resolved_elements + parameters->parameters.buffer_size(); buffer_size < needed)
    return tell({Code::invalid_argument, {"the buffer needs ", Decimal(needed), " elements"}}, error);
  const Result<ResolvedParameters> made =
      parameters->parameters.resolve(request->evaluation, std::span(buffer, buffer_size).subspan(resolved_elements));
  if (!made) return tell(made.status(), error);
  *resolved = new (buffer) symshape_resolved{*made};
  return tell_success(error);
}

SYMSHAPE_API symshape_status symshape_resolved_parameter(const symshape_resolved* resolved, symshape_id node,
                                                         int32_t parameter, const int64_t** numbers, size_t* count) {
  if (!resolved || !is_parameter(parameter) || !numbers || !count) return bad_argument;
  const auto found = resolved->parameters.of(node, static_cast<Parameter>(parameter));
  if (!found) return bad_argument;
  *numbers = found->data();
  *count = found->size();
  return SYMSHAPE_OK;
}

}  // extern "C"
}  // namespace symshape::detail::c_api
