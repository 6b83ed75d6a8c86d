// What the builders write with, for a new model or for a patch.
#pragma once

#include "edit/message_tree.hpp"
#include "symshape/builder.hpp"
#include "wire/onnx_fields.hpp"

namespace symshape::detail {

/// A place in the tree with the calls that write there. They do nothing if there is no tree.
struct BuilderAccess : BuilderPlace {
  BuilderAccess(BuilderPlace place) : BuilderPlace(place) {}

  template <typename Builder, typename... Arguments>
  Builder as(Arguments... arguments) const {
    return Builder(*this, arguments...);
  }

  BuilderAccess child(uint32_t field) const { return BuilderPlace{tree, tree ? tree->add_message(message, field) : 0}; }

  template <typename T>
  BuilderAccess integer(uint32_t field, T value) const {
    if (tree) tree->add_integer(message, field, static_cast<int64_t>(value));
    return *this;
  }

  BuilderAccess string(uint32_t field, std::string_view text) const {
    if (tree) tree->add_string(message, field, text);
    return *this;
  }

  BuilderAccess strings(uint32_t field, std::span<const std::string_view> texts) const {
    for (const std::string_view text : texts) string(field, text);
    return *this;
  }

  void refuse(std::initializer_list<std::string_view> parts) const {
    if (tree) tree->fail(Code::invalid_argument, parts);
  }
};

inline TensorBuilder build_tensor(BuilderAccess tensor, std::string_view name, DataType dtype,
                                  std::span<const int64_t> dims) {
  for (const int64_t dim : dims) tensor.integer(fields::tensor::dims, dim);
  if (!name.empty()) tensor.string(fields::tensor::name, name);
  return tensor.integer(fields::tensor::data_type, dtype).as<TensorBuilder>(dtype);
}

inline AttributeBuilder build_attribute(BuilderAccess attribute, std::string_view key, AttributeKind kind) {
  return attribute.string(fields::attribute::name, key)
      .integer(fields::attribute::type, kind)
      .as<AttributeBuilder>(kind);
}

inline NodeBuilder build_node(BuilderAccess node, std::string_view op, std::span<const std::string_view> inputs,
                              std::span<const std::string_view> outputs) {
  node.strings(fields::node::input, inputs).strings(fields::node::output, outputs);
  return node.string(fields::node::op_type, op).as<NodeBuilder>();
}

}  // namespace symshape::detail
