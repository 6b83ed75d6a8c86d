// Arithmetic on floating-point constants, rounded as their type rounds.
#pragma once

#include <optional>

#include "context/element_math.hpp"

namespace symshape::detail {

/// The bits of the significand, the implied one included.
int precision_of(DataType dtype);
double round_to(DataType dtype, double value);

/// Nothing where runtimes may differ in the last bit. A comparison gives 0 or 1.
std::optional<double> fold_constant(Unary kind, double a, DataType dtype);
std::optional<double> fold_constants(Binary kind, double a, double b, DataType dtype);

/// The least (`side` -1) or the greatest (1) that a runtime gives for a power. No standard says how `pow` rounds.
std::optional<double> bound_of_power(double base, double exponent, DataType dtype, int side);

struct Fraction {
  int64_t numerator = 0;
  int64_t denominator = 1;
};

/// The value itself, if its denominator is 2^most_bits or less.
std::optional<Fraction> exact_fraction(double value, int most_bits);

/// A fraction of small numbers that rounds to the value, as 7/10 does to 0.7f.
std::optional<Fraction> intended_fraction(double value, DataType dtype);

}  // namespace symshape::detail
