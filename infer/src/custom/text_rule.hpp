// One line of a rules file: `vendor::Halve(T[b, c, w]) -> T[b, c, (w + 1) // 2]`.
#pragma once

#include "context/context.hpp"

namespace symshape::detail {

struct TensorPattern {
  static constexpr std::string_view anything = "?";
  static constexpr size_t no_ellipsis = SIZE_MAX;

  std::string_view element_type;  // a type's name, a variable, or `anything`
  bool has_shape = false;
  bool is_optional = false;
  std::span<const std::string_view> dims;  // each a name, a formula, or `anything`
  size_t ellipsis = no_ellipsis;           // the place of `...` among the dims
};

struct TextRule {
  std::span<const TensorPattern> inputs;
  std::span<const TensorPattern> outputs;
};

/// The rule of a row whose user data is a TextRule.
void apply_text_rule(Context& op);

}  // namespace symshape::detail
