// A row's two strings, parsed.
#pragma once

#include "registry/row.hpp"
#include "symshape/detail/records.hpp"

namespace symshape::detail {

/// The inputs or the outputs.
struct Parameters {
  struct Item {
    std::string_view text;  // an input's name, or an output's element type
    bool optional = false;
  };

  std::span<const Item> items;
  size_t fewest = 0;
  size_t most = 0;  // SIZE_MAX if the last item repeats

  /// The last item stands for all later ones.
  Item operator[](size_t index) const {
    return items.empty() ? Item() : items[index < items.size() ? index : items.size() - 1];
  }
};

struct AttributeParameter {
  std::string_view name;
  AttributeKind kind = AttributeKind::unknown;
  bool has_default = false;
  int64_t default_integer = 0;
  std::string_view default_string;
};

struct Signature {
  const Row* row = nullptr;
  Parameters inputs;
  Parameters outputs;
  std::span<const AttributeParameter> attributes;
  bool reads_any_attribute = false;

  const AttributeParameter* attribute(std::string_view name) const;
};

/// Null when the arena fails.
const Signature* parse_signature(Arena& arena, const Row& row);

/// The version whose rules apply. A domain that the model does not import has its newest, as in ONNX Runtime.
int64_t opset_in_force(const OperatorRecord& op);

/// As rows spell it.
std::string_view name_of(AttributeKind kind);

}  // namespace symshape::detail
