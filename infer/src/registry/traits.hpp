// What the analyses need to know of an operator, beside its rule.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace symshape::detail {

/// Where the axes of an operator's outputs come from.
enum class AxisFlow : uint8_t {
  any,                     // from the same axis of an input if that fits, or else from any
  in_place,                // only from the same axis of an input
  regrouped,               // from any run of the first input's axes
  permuted,                // by the attribute perm
  convolution,             // the channels from the weights' first axis, and the others in place
  transposed_convolution,  // the channels from the weights' second axis
  matrix_product,          // the rows from the first operand, and the columns from the weights
  packed_product,          // the columns from an attribute, or from packed weights
};

struct OperatorTraits {
  enum Flag : uint16_t {
    view = 1,             // its output is its first input's bytes
    reads_shape = 2,      // of its first input it reads only the shape
    reads_type = 4,       // of its second input it reads only the element type
    random = 8,           // equal inputs may give different outputs
    takes_shape = 16,     // an input's elements become its output's dims
    holds_constant = 32,  // its attribute is its output
    channels_last = 64,
    gives_sizes = 128,  // its output is its input's shape, or follows from that
    elementwise = 256,  // each element of its output comes from the inputs' elements at that place alone
  };

  std::string_view op;
  uint16_t flags = 0;
  AxisFlow axes = AxisFlow::any;
  uint8_t weights = 1;  // the index of that input

  bool has(Flag flag) const { return (flags & flag) != 0; }
};

/// The entries of a domain.
std::span<const OperatorTraits> traits_in(std::string_view domain);
/// Of an operator that has a built-in rule. Those without an entry have the defaults, and no name.
OperatorTraits traits_of(std::string_view domain, std::string_view op);

}  // namespace symshape::detail
