// Arithmetic on single elements, in their own type: integers wrap, and floats round.
#pragma once

#include "context/context.hpp"

namespace symshape::detail {

enum class Unary : uint8_t { negate, abs, sign, relu, floor, ceil, round, sqrt, reciprocal, logical_not, bit_not };

enum class Binary : uint8_t {
  add,
  subtract,
  multiply,
  divide,
  modulo,     // takes the divisor's sign
  remainder,  // takes the dividend's sign
  power,
  min,
  max,
  equal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  logical_and,
  logical_or,
  logical_xor,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
};

inline bool is_comparison(Binary kind) { return kind >= Binary::equal && kind <= Binary::greater_or_equal; }

// `dtype` is the (first) operand's. The result is unknown where it cannot be derived.
Element apply(Context& op, Unary kind, Element a, DataType dtype);
Element apply(Context& op, Binary kind, Element a, Element b, DataType dtype);
Element cast(Context& op, Element a, DataType from, DataType to);
Element choose(Context& op, Element condition, Element if_true, Element if_false, DataType dtype);

/// The same on mathematical integers, which do not wrap.
Expr apply(Algebra& algebra, Unary kind, Expr a);
Expr apply(Algebra& algebra, Binary kind, Expr a, Expr b);

}  // namespace symshape::detail
