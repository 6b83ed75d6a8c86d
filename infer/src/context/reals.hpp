// Floating-point elements. Constants fold as a runtime computes them. A symbolic one is a ratio of formulas, which
// survives exact operations, and then a few roundings before it becomes a whole number again.
#pragma once

#include "context/element_math.hpp"
#include "registry/machinery.hpp"

namespace symshape::detail {

struct Real {
  double constant = 0;

  // Known if the number is symbolic. The denominator is positive, and a power of two if the ratio is exact.
  Expr numerator = {};
  Expr denominator = {};
  uint8_t roundings = 0;
  // Whether a ratio that the type can hold, such as a whole number, cannot have been rounded to below it, or above it,
  // in magnitude.
  bool never_under = true;
  bool never_over = true;
  // With u = 2^-precision, a run's number is within ((1 + u)^roundings - 1)*(|numerator| + slack)/denominator of the
  // ratio. The slack stands for what a sum may have cancelled.
  int precision = 53;
  int64_t slack = 0;
  // Bounds on sizes under which all this holds. They are listed as assumptions once a size comes of it.
  Clause premises = {};
  // A constant that runs round differently, to float16 or in `pow`, lies from `constant` to this much above it.
  double spread = 0;

  bool is_exact() const { return roundings == 0; }
  bool is_symbolic() const { return links_ratios && numerator.known(); }
};

/// The value must be representable in the element's type.
Element real_constant(Context& op, double value);
Element real_from_integer(Context& op, Expr value, DataType dtype);
Element convert_real(Context& op, const Real& a, DataType dtype);

Element apply_to_real(Context& op, Unary kind, const Real& a, DataType dtype);
Element apply_to_reals(Context& op, Binary kind, const Real& a, const Real& b, DataType dtype);
Element choose_real(Context& op, Expr condition, const Real& if_true, const Real& if_false, DataType dtype);

/// Rounds toward zero.
Expr truncate_real(Context& op, const Real& a);
/// Unknown unless it is a constant without a fraction.
Expr whole_number(Context& op, const Real& a);

/// `floor(size * scale)` in the scale's type, as resizing computes it.
Expr scaled_size(Context& op, Expr size, Element scale, DataType dtype = DataType::float32);

}  // namespace symshape::detail
