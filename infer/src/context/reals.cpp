#include "context/reals.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "context/float_constants.hpp"

namespace symshape::detail {
namespace {

constexpr size_t most_premises = 12;
constexpr int most_roundings = 16;
// Products of two such numbers fit in 64 bits, and no ratio with such a denominator is subnormal.
constexpr int64_t largest_factor = int64_t{1} << 30;

Element stored(Context& op, const Real& real) { return {{}, op.arena().make<Real>(real)}; }

// The reason says whether fixing the inputs' sizes would help.
Element lost_to_rounding(Context& op, const Real& a, const Real& b = {}) {
  const auto is_opaque = [](const Real& x) { return x.is_symbolic() && !x.numerator.is_closed(); };
  if (!a.is_symbolic() && !b.is_symbolic()) {
    op.blame(Reason::runtime_rounding, "depends on how a runtime rounds floating-point arithmetic");
  } else {
    op.blame(is_opaque(a) || is_opaque(b) ? Reason::contents : Reason::inexact_float,
             "depends on how floating-point arithmetic on a size rounds");
  }
  return {};
}

// ONNX Runtime keeps float32 between float16 nodes wherever it lacks a kernel for them, so 683*3 is 2048 or 2049.
DataType widest_in_a_run(Context& op, DataType dtype) {
  return dtype == DataType::float16 && !op.by_specification() ? DataType::float32 : dtype;
}

// Folds constants at both ends of their spreads, and in both types. `fold` must be monotonic in each operand that has a
// spread, and no spread passes through 0.
template <typename Fold>
std::optional<Real> fold_all_runs(Context& op, const Real& a, const Real& b, DataType dtype, Fold fold) {
  const std::optional<double> first = fold(a.constant, b.constant, dtype);
  if (!first) return std::nullopt;
  const DataType wide = widest_in_a_run(op, dtype);
  if (wide == dtype && a.spread == 0 && b.spread == 0) return Real{*first};
  double low = *first;
  double high = *first;
  for (int corner = 1; corner < 8; ++corner) {
    const std::optional<double> result = fold(a.constant + (corner & 1 ? a.spread : 0),
                                              b.constant + (corner & 2 ? b.spread : 0), corner & 4 ? wide : dtype);
    if (!result || std::isnan(*result)) return std::nullopt;
    low = std::min(low, *result);
    high = std::max(high, *result);
  }
  if (low == high) return Real{low};
  if (!std::isfinite(high - low) || (low < 0 && high > 0)) return std::nullopt;
  return Real{.constant = low, .spread = high - low};
}

Element constant_power(Context& op, const Real& a, const Real& b, DataType dtype) {
  const auto bound = [&](int side) {
    return fold_all_runs(op, a, b, dtype,
                         [&](double x, double y, DataType type) { return bound_of_power(x, y, type, side); });
  };
  const std::optional<Real> low = bound(-1);
  const std::optional<Real> high = bound(1);
  if (!low || !high || !std::isfinite(high->constant - low->constant)) return lost_to_rounding(op, a);
  return stored(op, {.constant = low->constant, .spread = high->constant + high->spread - low->constant});
}

Element rounded_constant(Context& op, const Real& a, DataType dtype) {
  const std::optional<Real> result =
      fold_all_runs(op, a, {}, dtype, [](double x, double, DataType type) { return std::optional(round_to(type, x)); });
  return result ? stored(op, *result) : lost_to_rounding(op, a);
}

// The same number as a ratio. A constant whose denominator is too large gives none.
Real as_ratio(Context& op, const Real& a, int most_bits) {
  const std::optional<Fraction> fraction =
      a.is_symbolic() || a.spread > 0 ? std::nullopt : exact_fraction(a.constant, most_bits);
  return fraction ? Real{0, op.constant(fraction->numerator), op.constant(fraction->denominator)} : a;
}

// Longer fractions would leave too few bits for the size.
int fraction_bits(DataType dtype) { return dtype == DataType::float64 ? 30 : 12; }

int64_t exact_below(DataType dtype) { return int64_t{1} << (precision_of(dtype) - 1); }

bool is_exact_ratio(const Real& a) { return a.is_symbolic() && a.is_exact(); }

void rely_on(Context& op, const Real& a) {
  for (const Relation& premise : a.premises) op.assume(Assumption::Kind::exact_float, premise);
}

// Half-precision types run out of bits at sizes that are in everyday use, and so does `4*w*w` in float32. An assumption
// that rules those out would be broken too often to be of use.
bool outgrows_at_everyday_size(Context& op, Expr numerator, int64_t bound) {
  constexpr int64_t everyday_size = 2048;
  if (bound <= everyday_size) return true;
  Vec<SymbolId> symbols(op.arena());
  op.algebra().collect_symbols(numerator, symbols);
  if (symbols.size() != 1) return false;
  const Interval value =
      op.algebra().rough_interval(op.algebra().substitute(numerator, symbols[0], op.constant(everyday_size)));
  return value.low >= bound || value.high <= -bound;
}

// Stores a result that rests on the operands' premises. While its numerator has a bit to spare, a ratio with a power of
// two below is exact. Any other is whole, or 1/denominator from a whole number, and the bound keeps its error below
// that: for a power of two K >= roundings, ((1 + u)^K - 1)*(1/(K*u) - 1) < 1.
Element finish_ratio(Context& op, Real result, DataType dtype, Clause first, Clause second = {}) {
  if (!result.is_symbolic() || !result.denominator.known()) return {};
  const int precision = std::min(result.precision, precision_of(dtype));
  if (!result.is_exact()) result.precision = precision;
  const int64_t bound =
      (int64_t{1} << precision) / std::bit_ceil(std::max<unsigned>(result.roundings, 2)) - result.slack;
  if (result.roundings > most_roundings || bound <= 0) return lost_to_rounding(op, result);
  const Interval range = op.algebra().interval(result.numerator);
  const bool may_be_large = range.high >= bound;
  const bool may_be_small = range.low <= -bound && !op.proves(at_least(result.numerator, 0));
  if (range.low >= bound || range.high <= -bound) return lost_to_rounding(op, result);
  if ((may_be_large || may_be_small) && outgrows_at_everyday_size(op, result.numerator, bound))
    return lost_to_rounding(op, result);
  Vec<Relation> premises(op.arena(), first);
  const auto add = [&](Relation premise) {
    if (!premises.contains(premise)) premises.push_back(premise);
  };
  for (const Relation& premise : second) add(premise);
  if (may_be_large) add(at_most(result.numerator, bound - 1));
  if (may_be_small) add(at_least(result.numerator, 1 - bound));
  if (premises.size() > most_premises) return lost_to_rounding(op, result);
  result.premises = op.arena().copy(premises.view());
  return stored(op, result);
}

// What one correctly rounded division gives.
Real quotient(Context& op, Expr numerator, Expr denominator) {
  if (op.proves(less(denominator, 0))) return quotient(op, -numerator, -denominator);
  if (!op.proves(greater(denominator, 0))) return {};
  const int64_t size = denominator.constant().value_or(1);
  const int64_t twos = size & -size;
  const Expr whole = op.algebra().exact_quotient(numerator, floor_div(denominator, twos));
  return whole.known() ? Real{0, whole, op.constant(twos)} : Real{0, numerator, denominator, 1};
}

// Multiplies or divides by a constant such as 0.7f, read as the fraction that it was rounded from.
Element scale_by(Context& op, const Real& a, double factor, bool divides, DataType dtype) {
  const std::optional<Fraction> meant = intended_fraction(factor, dtype);
  if (!meant || meant->numerator == 0) return lost_to_rounding(op, a);
  const auto p = static_cast<double>(meant->numerator);
  const double error = std::fma(factor, static_cast<double>(meant->denominator), -p) / p * (divides ? -1 : 1);
  // An error of a quarter of the last place cannot move a whole number to its neighbour.
  const double harmless = std::ldexp(1 - 0x1p-20, -precision_of(widest_in_a_run(op, dtype)) - 1);
  const int64_t sign = meant->numerator < 0 ? -1 : 1;
  const int64_t above = divides ? sign * meant->denominator : meant->numerator;
  const int64_t below = divides ? sign * meant->numerator : meant->denominator;
  const Real result{0, a.numerator * above, a.denominator * below, 2, error >= -harmless, error <= harmless};
  return finish_ratio(op, result, dtype, a.premises);
}

// A constant as a fraction: itself, or else the one that it was rounded from, which counts as one more rounding.
struct MeantFraction {
  Fraction fraction;
  bool is_exact = true;
};

std::optional<MeantFraction> read_as_fraction(double value, DataType dtype) {
  const std::optional<Fraction> exact = exact_fraction(value, fraction_bits(dtype));
  const std::optional<Fraction> fraction = exact ? exact : intended_fraction(value, dtype);
  if (!fraction || std::abs(fraction->numerator) > largest_factor) return std::nullopt;
  return MeantFraction{*fraction, exact.has_value()};
}

// Multiplies or divides a ratio that has been rounded by a constant. A power of two commutes with rounding.
Element rescale_rounded(Context& op, Real a, double factor, bool divides, DataType dtype) {
  const std::optional<MeantFraction> reading = read_as_fraction(factor, dtype);
  if (!reading || factor == 0 || a.slack > largest_factor) return lost_to_rounding(op, a);
  const auto [p, q] = reading->fraction;
  const int64_t above = divides ? q : std::abs(p);
  const int64_t below = divides ? std::abs(p) : q;
  const int64_t denominator = a.denominator.constant().value_or(1);
  if (!reading->is_exact || !std::has_single_bit(static_cast<uint64_t>(std::abs(p)))) {
    if (std::min(a.precision, precision_of(dtype)) < 24 || denominator > largest_factor) return lost_to_rounding(op, a);
    a.roundings = static_cast<uint8_t>(a.roundings + (reading->is_exact ? 1 : 2));
    a.never_under = a.never_over = false;
  }
  const int64_t common = std::gcd(above, denominator);
  a.numerator = a.numerator * (p < 0 ? -above / common : above / common);
  a.denominator = floor_div(a.denominator, common) * below;
  a.slack *= above / common;
  return finish_ratio(op, a, dtype, a.premises);
}

// Adds a constant where that rounds, as in n/5 + 1 or n + 0.1f. The error of the first operand may be large beside the
// sum, but that operand is no larger than the sum and the constant together.
Element shift_rounded(Context& op, Real a, double addend, DataType dtype) {
  const std::optional<MeantFraction> reading = read_as_fraction(addend, dtype);
  const int64_t denominator = a.denominator.constant().value_or(INT64_MAX);
  if (!reading || denominator > largest_factor || a.slack > largest_factor ||
      std::min(a.precision, precision_of(dtype)) < 24)
    return lost_to_rounding(op, a);
  const auto [p, q] = reading->fraction;
  // The bound for a constant that is not exact is low. A margin is worth that, as large sizes merely lose it: floor(n +
  // 0.1f) stays n, whereas floor(n + 0.6f) becomes n + 1.
  if (!reading->is_exact && !(addend > 0 && addend < 0.5)) return lost_to_rounding(op, a);
  const int64_t common = std::lcm(denominator, q);
  a.numerator = a.numerator * (common / denominator) + p * (common / q);
  a.denominator = op.constant(common);
  a.slack = a.slack * (common / denominator) + std::abs(p) * (common / q);
  a.roundings = static_cast<uint8_t>(a.roundings + (reading->is_exact ? 1 : 2));
  // If the constant and the sum have a power of two below, so has the operand, which was then exact.
  a.never_under = a.never_over = a.never_under && a.never_over && reading->is_exact;
  return finish_ratio(op, a, dtype, a.premises);
}

// The root of a square is exact, in sqrt and in any pow whose error is below the last place.
Element root_of(Context& op, const Real& a, DataType dtype) {
  const Expr above = a.is_exact() ? op.algebra().exact_root(a.numerator) : Expr();
  const Expr below = op.algebra().exact_root(a.denominator);
  if (!above.known() || !below.known()) return lost_to_rounding(op, a);
  return finish_ratio(op, {0, max(above, -above), below}, dtype, a.premises);
}

Element multiply_reals(Context& op, const Real& a, const Real& b, bool divides, DataType dtype) {
  if (!a.is_symbolic() && !divides) return multiply_reals(op, b, a, false, dtype);
  if (!a.is_exact() && !b.is_symbolic() && b.constant != 0) {
    return rescale_rounded(op, a, b.constant, divides, dtype);
  }
  const Real x = as_ratio(op, a, fraction_bits(dtype));
  const Real y = as_ratio(op, b, fraction_bits(dtype));
  if (is_exact_ratio(x) && !y.is_symbolic()) return scale_by(op, x, y.constant, divides, dtype);
  if (!is_exact_ratio(x) || !is_exact_ratio(y)) return lost_to_rounding(op, a, b);
  const Real result = divides ? quotient(op, x.numerator * y.denominator, x.denominator * y.numerator)
                              : Real{0, x.numerator * y.numerator, x.denominator * y.denominator};
  return finish_ratio(op, result, dtype, x.premises, y.premises);
}

// Two exact ratios over one denominator.
struct Aligned {
  Expr a;
  Expr b;
  Expr denominator;
};

Aligned align(Context& op, const Real& a, const Real& b, int most_bits) {
  const Real x = as_ratio(op, a, most_bits);
  const Real y = as_ratio(op, b, most_bits);
  if (!is_exact_ratio(x) || !is_exact_ratio(y)) return {};
  const Expr common = max(x.denominator, y.denominator);
  return {x.numerator * floor_div(common, x.denominator), y.numerator * floor_div(common, y.denominator), common};
}

enum class Direction : uint8_t { down, up, toward_zero, nearest };

Expr round_ratio(Context& op, const Real& a, Direction direction) {
  const Expr n = a.numerator;
  const Expr d = a.denominator;
  // With a margin, as in n + 0.1f, the ratio is never whole.
  const auto has_margin = [&] {
    const bool is_down = direction == Direction::down || direction == Direction::toward_zero;
    return is_down && op.proves(at_least(n, 0)) && op.proves(unequal(mod(n, d), 0));
  };
  if ((!a.never_under || !a.never_over) && !has_margin()) {
    const bool is_positive = op.proves(at_least(n, 0));
    const bool is_negative = op.proves(at_most(n, 0));
    const Direction inward = is_positive ? Direction::down : Direction::up;
    const bool shrinks = direction == Direction::toward_zero || ((is_positive || is_negative) && direction == inward);
    const bool grows = !shrinks && direction != Direction::nearest && (is_positive || is_negative);
    if (!(shrinks && a.never_under) && !(grows && a.never_over)) return lost_to_rounding(op, a).integer;
  }
  if (direction == Direction::down) return floor_div(n, d);
  if (direction == Direction::up) return ceil_div(n, d);
  if (direction == Direction::toward_zero) return op.algebra().truncating_div(n, d);
  const Expr half_up = floor_div(2 * n + d, 2 * d);
  return half_up - op.algebra().indicator(equal(mod(2 * n + d, 2 * d), 0)) * mod(half_up, 2);
}

// Clip's default bounds are such numbers. No size reaches them.
bool is_beyond_sizes(const Real& a) { return !a.is_symbolic() && std::fabs(a.constant) >= 0x1p63; }

}  // namespace

Element real_constant(Context& op, double value) { return stored(op, {value}); }

Element real_from_integer(Context& op, Expr value, DataType dtype) {
  if (const std::optional<int64_t> number = value.constant()) {
    const auto wide = static_cast<double>(*number);
    return rounded_constant(op, {dtype == DataType::float32 ? static_cast<float>(*number) : wide}, dtype);
  }
  return finish_ratio(op, {0, value, op.constant(1)}, dtype, {});
}

Element convert_real(Context& op, const Real& a, DataType dtype) {
  if (!a.is_symbolic()) return rounded_constant(op, a, dtype);
  if (a.is_exact()) return finish_ratio(op, a, dtype, a.premises);
  if (precision_of(dtype) < 24) return lost_to_rounding(op, a);
  // All roundings in double are together less than one in float32.
  Real result = a;
  if (dtype == DataType::float32 && a.precision >= 24)
    result.roundings = a.precision > 24 ? 2 : static_cast<uint8_t>(a.roundings + 1);
  return finish_ratio(op, result, dtype, a.premises);
}

Element apply_to_real(Context& op, Unary kind, const Real& a, DataType dtype) {
  if (!a.is_symbolic()) {
    const std::optional<Real> result =
        fold_all_runs(op, a, {}, dtype, [&](double x, double, DataType type) { return fold_constant(kind, x, type); });
    return result ? stored(op, *result) : Element();
  }
  const auto whole = [&](Direction direction) {
    return finish_ratio(op, {0, round_ratio(op, a, direction), op.constant(1)}, dtype, a.premises);
  };
  Real result = a;
  result.numerator = apply(op.algebra(), kind, a.numerator);
  switch (kind) {
    case Unary::floor: return whole(Direction::down);
    case Unary::ceil: return whole(Direction::up);
    case Unary::round: {
      // Ties lie half as far apart as whole numbers, so they take one more bit.
      const Element twice = a.is_exact() ? Element{{}, &a} : rescale_rounded(op, a, 2, false, dtype);
      if (!twice.real) return twice;
      return finish_ratio(op, {0, round_ratio(op, a, Direction::nearest), op.constant(1)}, dtype, twice.real->premises);
    }
    case Unary::reciprocal: return multiply_reals(op, {1}, a, true, dtype);
    case Unary::sqrt: return root_of(op, a, dtype);
    case Unary::sign:
      // A sum that should be 0 may not be.
      if (a.slack > 0 && !a.never_over) return lost_to_rounding(op, a);
      return finish_ratio(op, {0, result.numerator, op.constant(1)}, dtype, a.premises);
    case Unary::negate:
    case Unary::abs:
    case Unary::relu: return finish_ratio(op, result, dtype, a.premises);
    default: return lost_to_rounding(op, a);
  }
}

Element apply_to_reals(Context& op, Binary kind, const Real& a, const Real& b, DataType dtype) {
  const bool are_constants = !a.is_symbolic() && !b.is_symbolic();
  const bool is_monotonic = kind != Binary::equal && kind != Binary::remainder && kind != Binary::power;
  if ((a.spread > 0 || b.spread > 0) && !(are_constants && is_monotonic)) return lost_to_rounding(op, a, b);
  if (kind == Binary::power && !links_powers) return {};
  if (are_constants && kind == Binary::power) return constant_power(op, a, b, dtype);
  if (are_constants) {
    const std::optional<Real> result = fold_all_runs(
        op, a, b, dtype, [&](double x, double y, DataType type) { return fold_constants(kind, x, y, type); });
    if (!result || (is_comparison(kind) && result->spread > 0)) return lost_to_rounding(op, a);
    return is_comparison(kind) ? Element{op.constant(result->constant != 0)} : stored(op, *result);
  }
  if (kind == Binary::multiply || kind == Binary::divide)
    return multiply_reals(op, a, b, kind == Binary::divide, dtype);
  if (kind == Binary::power && whole_number(op, b).is(1)) return {{}, &a};
  if (kind == Binary::power && whole_number(op, b).is(2)) return multiply_reals(op, a, a, false, dtype);
  if (kind == Binary::power && !b.is_symbolic() && b.constant == 0.5) return root_of(op, a, dtype);
  if ((kind == Binary::min || kind == Binary::max) && (is_beyond_sizes(a) || is_beyond_sizes(b))) {
    const bool a_is_less = is_beyond_sizes(a) ? a.constant < 0 : b.constant > 0;
    return {{}, a_is_less == (kind == Binary::min) ? &a : &b};
  }

  const Aligned both = align(op, a, b, is_comparison(kind) ? 40 : fraction_bits(dtype));
  if (!both.denominator.known() && kind <= Binary::subtract && a.is_symbolic() != b.is_symbolic()) {
    const int sign = kind == Binary::add ? 1 : -1;
    if (a.is_symbolic()) return shift_rounded(op, a, sign * b.constant, dtype);
    Real operand = b;
    operand.numerator = b.numerator * sign;
    return shift_rounded(op, operand, a.constant, dtype);
  }
  if (!both.denominator.known() || kind == Binary::power || kind == Binary::modulo || kind > Binary::greater_or_equal)
    return lost_to_rounding(op, a, b);
  const Expr result = apply(op.algebra(), kind, both.a, both.b);
  if (!is_comparison(kind)) return finish_ratio(op, {0, result, both.denominator}, dtype, a.premises, b.premises);
  rely_on(op, a);
  rely_on(op, b);
  return {result};
}

Element choose_real(Context& op, Expr condition, const Real& if_true, const Real& if_false, DataType dtype) {
  const Aligned both = align(op, if_true, if_false, fraction_bits(dtype));
  const Real result{0, op.algebra().select(condition, both.a, both.b), both.denominator};
  return finish_ratio(op, result, dtype, if_true.premises, if_false.premises);
}

Expr truncate_real(Context& op, const Real& a) {
  if (a.spread > 0 && std::trunc(a.constant) != std::trunc(a.constant + a.spread))
    return lost_to_rounding(op, a).integer;
  if (!a.is_symbolic()) return std::fabs(a.constant) < 0x1p63 ? op.constant(static_cast<int64_t>(a.constant)) : Expr();
  const Expr result = round_ratio(op, a, Direction::toward_zero);
  if (result.known()) rely_on(op, a);
  return result;
}

Expr whole_number(Context& op, const Real& a) {
  return !a.is_symbolic() && a.spread == 0 && a.constant == std::floor(a.constant) ? truncate_real(op, a) : Expr();
}

Expr scaled_size(Context& op, Expr size, Element scale, DataType dtype) {
  if (!scale.real) return {};
  const Expr factor = whole_number(op, *scale.real);
  if (factor.is(1)) return size;
  const Expr whole = size * factor;
  if (const Interval range = op.algebra().rough_interval(whole); range.low >= 0 && range.low < exact_below(dtype)) {
    // The usual case, in short: the product is whole, and exact while it fits.
    op.assume(Assumption::Kind::exact_float, at_most(whole, exact_below(dtype) - 1));
    return whole;
  }
  const Element product = apply(op, Binary::multiply, real_from_integer(op, size, dtype), scale, dtype);
  return product.real ? truncate_real(op, *product.real) : Expr();
}

}  // namespace symshape::detail
