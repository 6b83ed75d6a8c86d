// A node's attributes by name, with their defaults.
#include "symshape/attributes.hpp"

#include "c_api/bridge.hpp"

namespace symshape::detail::c_api {
namespace {

/// Null if an argument is wrong.
Node node_with_attributes(const symshape_model* model, symshape_id node, const char* name) {
  return model && name && node < data_of(model).nodes.size() ? Node(&data_of(model), node) : Node();
}

}  // namespace

extern "C" {

SYMSHAPE_API symshape_status symshape_find_attribute(const symshape_model* model, symshape_id node, const char* name,
                                                     symshape_id* attribute) {
  const Node found = node_with_attributes(model, node, name);
  if (!found || !attribute) return bad_argument;
  *attribute = found.attribute(name).index();
  if (*attribute == none) return bad_argument;
  return SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_integer_attribute(const symshape_model* model, symshape_id node, const char* name,
                                                        size_t index, int64_t* item) {
  const Node found = node_with_attributes(model, node, name);
  const std::optional<int64_t> given = found ? integer_attribute(found, name, index) : std::nullopt;
  return given ? give(item, *given) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_real_attribute(const symshape_model* model, symshape_id node, const char* name,
                                                     size_t index, float* item) {
  const Node found = node_with_attributes(model, node, name);
  const std::optional<float> given = found ? real_attribute(found, name, index) : std::nullopt;
  return given ? give(item, *given) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_string_attribute(const symshape_model* model, symshape_id node, const char* name,
                                                       size_t index, symshape_string* item) {
  const Node found = node_with_attributes(model, node, name);
  const std::optional<std::string_view> given = found ? string_attribute(found, name, index) : std::nullopt;
  return given ? give(item, to_c(*given)) : bad_argument;
}

}  // extern "C"
}  // namespace symshape::detail::c_api
