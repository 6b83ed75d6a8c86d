#include "context/float_constants.hpp"

#include <cmath>

#include "registry/machinery.hpp"

namespace symshape::detail {
namespace {

constexpr double largest_exact_integer = 0x1p53;
constexpr double largest_intended_denominator = 1000;

std::optional<double> exact_power(double base, double exponent, DataType dtype) {
  if (exponent == 0.5) {
    const double root = std::sqrt(base);
    return root == std::floor(root) && root < 0x1p26 && root * root == base ? std::optional(root) : std::nullopt;
  }
  if (exponent != std::floor(exponent) || exponent < 0 || exponent > 64) return std::nullopt;
  double result = 1;
  for (int i = 0; i < static_cast<int>(exponent); ++i) {
    if (!exact_fraction(result, 12) || !exact_fraction(base, 12) || std::fabs(result * base) > 0x1p28)
      return std::nullopt;
    result *= base;
  }
  return round_to(dtype, result) == result ? std::optional(result) : std::nullopt;
}

}  // namespace

int precision_of(DataType dtype) {
  if (dtype == DataType::float64) return 53;
  if (dtype == DataType::float32) return 24;
  return dtype == DataType::float16 ? 11 : 8;
}

double round_to(DataType dtype, double value) {
  if (dtype == DataType::float64 || !std::isfinite(value)) return value;
  const bool is_half = dtype == DataType::float16;
  int exponent = 0;
  std::frexp(value, &exponent);
  const int lowest_exponent = is_half ? -13 : -125;
  const int last_place = (exponent > lowest_exponent ? exponent : lowest_exponent) - precision_of(dtype);
  const double rounded = std::ldexp(std::rint(std::ldexp(value, -last_place)), last_place);
  return std::fabs(rounded) < (is_half ? 0x1p16 : 0x1p128) ? rounded : std::copysign(HUGE_VAL, value);
}

std::optional<double> fold_constant(Unary kind, double a, DataType dtype) {
  if (std::isnan(a)) return std::nullopt;
  switch (kind) {
    case Unary::negate: return -a;
    case Unary::abs: return std::fabs(a);
    case Unary::sign: return (a > 0) - (a < 0);
    case Unary::relu: return a > 0 ? a : 0;
    case Unary::floor: return std::floor(a);
    case Unary::ceil: return std::ceil(a);
    case Unary::round: return std::rint(a);
    case Unary::sqrt: return links_roots ? std::optional(round_to(dtype, std::sqrt(a))) : std::nullopt;
    case Unary::reciprocal: return fold_constants(Binary::divide, 1, a, dtype);
    default: return std::nullopt;
  }
}

// A double has over twice the bits of the narrower types, so rounding through it gives their own result.
std::optional<double> fold_constants(Binary kind, double a, double b, DataType dtype) {
  if (std::isnan(a) || std::isnan(b)) return std::nullopt;
  switch (kind) {
    case Binary::add: return round_to(dtype, a + b);
    case Binary::subtract: return round_to(dtype, a - b);
    case Binary::multiply: return round_to(dtype, a * b);
    case Binary::divide: return b == 0 ? std::nullopt : std::optional(round_to(dtype, a / b));
    case Binary::remainder: return links_remainders ? std::optional(std::fmod(a, b)) : std::nullopt;
    case Binary::min: return a < b ? a : b;
    case Binary::max: return a > b ? a : b;
    case Binary::equal: return a == b;
    case Binary::less: return a < b;
    case Binary::less_or_equal: return a <= b;
    case Binary::greater: return a > b;
    case Binary::greater_or_equal: return a >= b;
    default: return std::nullopt;
  }
}

// A library's result is taken to be within 7/8 of the last place, and so an exact power is exact. In double, the
// reference has that error too.
std::optional<double> bound_of_power(double base, double exponent, DataType dtype, int side) {
  if (const std::optional<double> exact = exact_power(base, exponent, dtype)) return exact;
  const double square = round_to(dtype, base * base);
  if (exponent == 2) return square;
  const double power = std::pow(base, exponent);
  // Some runtimes flush the smallest numbers to 0.
  if (!std::isfinite(power) || std::fabs(power) < 0x1p-100) return std::nullopt;
  int magnitude = 0;
  std::frexp(power, &magnitude);
  const double margin = std::ldexp(dtype == DataType::float64 ? 2 : 0.375, magnitude - precision_of(dtype));
  // Below a power of two the places are half as wide.
  const bool narrows = dtype != DataType::float64 && std::fabs(power) == std::ldexp(0.5, magnitude);
  const double bound = round_to(dtype, power + side * (narrows ? margin / 2 : margin));
  // ONNX Runtime multiplies a cube out.
  const double cube = exponent == 3 ? round_to(dtype, square * base) : bound;
  return side * cube > side * bound ? cube : bound;
}

std::optional<Fraction> exact_fraction(double value, int most_bits) {
  for (int bits = 0; bits <= most_bits && std::fabs(value) <= largest_exact_integer; ++bits, value *= 2) {
    if (value == std::floor(value)) return Fraction{static_cast<int64_t>(value), int64_t{1} << bits};
  }
  return std::nullopt;
}

// Walks the convergents of the continued fraction.
std::optional<Fraction> intended_fraction(double value, DataType dtype) {
  double numerators[] = {0, 1};
  double denominators[] = {1, 0};
  for (double rest = std::fabs(value); rest < 0x1p20; rest = 1 / (rest - std::floor(rest))) {
    const double p = std::floor(rest) * numerators[1] + std::exchange(numerators[0], numerators[1]);
    const double q = std::floor(rest) * denominators[1] + std::exchange(denominators[0], denominators[1]);
    numerators[1] = p;
    denominators[1] = q;
    if (q > largest_intended_denominator) break;
    if (round_to(dtype, p / q) == std::fabs(value)) {
      return Fraction{static_cast<int64_t>(std::copysign(p, value)), static_cast<int64_t>(q)};
    }
    if (rest == std::floor(rest)) break;
  }
  return std::nullopt;
}

}  // namespace symshape::detail
