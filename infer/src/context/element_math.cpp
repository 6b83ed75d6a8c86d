#include "context/element_math.hpp"

#include "context/reals.hpp"

namespace symshape::detail {
namespace {

constexpr int64_t largest_exponent = 64;

bool is_signed(DataType dtype) {
  using enum DataType;
  return dtype == int64 || dtype == int32 || dtype == int16 || dtype == int8;
}

Expr power_of_two(Algebra& algebra, int64_t exponent) {
  return algebra.constant(int64_t{1} << exponent / 2) * (int64_t{1} << (exponent - exponent / 2));
}

// Arithmetic on symbolic sizes is taken not to overflow 32 bits or more, unless it starts out near the type's end.
Expr wrap(Algebra& algebra, Expr value, DataType dtype) {
  if (dtype == DataType::boolean) return algebra.indicator(unequal(value, 0));
  if (!value.known() || (dtype == DataType::int64 && value.constant())) return value;
  const int bits = bits_of(dtype);
  if (bits >= 32) {
    const Interval range = algebra.interval(value);
    const int64_t far = int64_t{1} << (bits - 2);
    const bool is_moderate = range.low <= far && range.high >= -far;
    if (is_moderate && (is_signed(dtype) || algebra.proves(at_least(value, 0)))) return value;
  }
  const Expr period = power_of_two(algebra, bits);
  const Expr least = is_signed(dtype) ? -power_of_two(algebra, bits - 1) : algebra.constant(0);
  return mod(value - least, period) + least;
}

Expr raise(Algebra& algebra, Expr base, Expr exponent) {
  const int64_t count = exponent.constant().value_or(-1);
  if (count < 0 || count > largest_exponent) return {};
  Expr result = algebra.constant(1);
  for (int64_t i = 0; i < count; ++i) result = result * base;
  return result;
}

// Runtimes go through double, which is exact only so far.
Expr exact_in_double(Context& op, Expr power) {
  constexpr int64_t most = int64_t{1} << 53;
  const Interval range = op.algebra().interval(power);
  if (range.low > most || range.high < -most) return {};
  op.assume(Assumption::Kind::exact_float, at_most(power, most));
  op.assume(Assumption::Kind::exact_float, at_least(power, -most));
  return power;
}

Expr bitwise(Algebra& algebra, Binary kind, Expr a, Expr b) {
  if (!b.constant()) std::swap(a, b);
  if (!b.constant()) return {};
  const auto mask = static_cast<uint64_t>(*b.constant());
  Expr both;
  if (a.constant()) {
    both = algebra.constant(static_cast<int64_t>(static_cast<uint64_t>(*a.constant()) & mask));
  } else if ((mask & (mask + 1)) == 0) {
    both = b.is(-1) ? a : mod(a, b + 1);
  } else if ((~mask & (~mask + 1)) == 0) {
    both = a - mod(a, -b);
  }
  return kind == Binary::bit_and ? both : a + b - both * (kind == Binary::bit_or ? 1 : 2);
}

Expr shift(Algebra& algebra, Binary kind, Expr a, Expr count) {
  const int64_t bits = count.constant().value_or(-1);
  if (bits < 0 || bits >= 64) return {};
  return kind == Binary::shift_left ? a * power_of_two(algebra, bits) : floor_div(a, power_of_two(algebra, bits));
}

}  // namespace

Expr apply(Algebra& algebra, Unary kind, Expr a) {
  switch (kind) {
    case Unary::negate: return -a;
    case Unary::abs: return max(a, -a);
    case Unary::sign: return algebra.indicator(greater(a, 0)) - algebra.indicator(less(a, 0));
    case Unary::relu: return max(a, 0);
    case Unary::floor:
    case Unary::ceil:
    case Unary::round: return a;
    case Unary::logical_not: return 1 - a;
    case Unary::bit_not: return -1 - a;
    default: return {};
  }
}

Expr apply(Algebra& algebra, Binary kind, Expr a, Expr b) {
  switch (kind) {
    case Binary::add: return a + b;
    case Binary::subtract: return a - b;
    case Binary::logical_and:
    case Binary::multiply: return a * b;
    case Binary::divide: return algebra.truncating_div(a, b);
    case Binary::modulo: return mod(a, b);
    case Binary::remainder: return a - b * algebra.truncating_div(a, b);
    case Binary::power: return links_powers ? raise(algebra, a, b) : Expr();
    case Binary::min: return min(a, b);
    case Binary::max: return max(a, b);
    case Binary::equal: return algebra.indicator(equal(a, b));
    case Binary::less: return algebra.indicator(less(a, b));
    case Binary::less_or_equal: return algebra.indicator(at_most(a, b));
    case Binary::greater: return algebra.indicator(greater(a, b));
    case Binary::greater_or_equal: return algebra.indicator(at_least(a, b));
    case Binary::logical_or: return a + b - a * b;
    case Binary::logical_xor: return a + b - 2 * (a * b);
    case Binary::bit_and:
    case Binary::bit_or:
    case Binary::bit_xor: return links_bit_operations ? bitwise(algebra, kind, a, b) : Expr();
    case Binary::shift_left:
    case Binary::shift_right: return links_bit_operations ? shift(algebra, kind, a, b) : Expr();
  }
  return {};
}

Element apply(Context& op, Unary kind, Element a, DataType dtype) {
  if (a.real && is_real(dtype)) return apply_to_real(op, kind, *a.real, dtype);
  if (!is_integer(dtype) || (dtype == DataType::boolean) != (kind == Unary::logical_not)) return {};
  const Expr result = apply(op.algebra(), kind, a.integer);
  return {dtype == DataType::boolean ? result : wrap(op.algebra(), result, dtype)};
}

Element apply(Context& op, Binary kind, Element a, Element b, DataType dtype) {
  if (kind == Binary::power && !links_powers) return {};
  if (kind == Binary::power && a.real) b = b.real ? b : cast(op, b, DataType::int64, dtype);
  if (kind == Binary::power && b.real && !a.real) {
    constexpr DataType wide = DataType::float64;
    const Expr whole = whole_number(op, *b.real);
    if (!whole.known() && a.known()) return cast(op, apply(op, kind, cast(op, a, dtype, wide), b, wide), wide, dtype);
    b = {whole};
  }
  if (a.real && b.real && is_real(dtype)) return apply_to_reals(op, kind, *a.real, *b.real, dtype);
  if (!is_integer(dtype)) return {};

  const bool is_logical = kind >= Binary::logical_and && kind <= Binary::logical_xor;
  if (is_logical && dtype != DataType::boolean) return {};
  const int64_t absorbing = kind == Binary::logical_or ? 1 : 0;
  if (kind == Binary::logical_and || kind == Binary::logical_or || kind == Binary::multiply) {
    if (a.integer.is(absorbing) || b.integer.is(absorbing)) return {op.constant(absorbing)};
  }
  // Runtimes differ on shifts by the width or more.
  if (kind >= Binary::shift_left && b.integer.constant().value_or(0) >= bits_of(dtype)) return {};
  Expr result = apply(op.algebra(), kind, a.integer, b.integer);
  if (links_powers && kind == Binary::power) result = exact_in_double(op, result);
  return {is_logical || is_comparison(kind) ? result : wrap(op.algebra(), result, dtype)};
}

Element cast(Context& op, Element a, DataType from, DataType to) {
  if (from == to || !a.known()) return a;
  if (is_real(to)) return a.real ? convert_real(op, *a.real, to) : real_from_integer(op, a.integer, to);
  if (!is_integer(to)) return {};
  if (!a.real) return {wrap(op.algebra(), a.integer, to)};
  if (to == DataType::boolean) {
    return {1 - apply(op, Binary::equal, a, real_constant(op, 0), from).integer};
  }
  // Out of range, the result is undefined.
  const Expr whole = truncate_real(op, *a.real);
  return {op.proves(equal(wrap(op.algebra(), whole, to), whole)) ? whole : Expr()};
}

Element choose(Context& op, Element condition, Element if_true, Element if_false, DataType dtype) {
  if (condition.integer.is(1) || if_true == if_false) return if_true;
  if (condition.integer.is(0)) return if_false;
  if (!op.proves(at_least(condition.integer, 0)) || !op.proves(at_most(condition.integer, 1))) return {};
  if (if_true.real && if_false.real) return choose_real(op, condition.integer, *if_true.real, *if_false.real, dtype);
  return {op.algebra().select(condition.integer, if_true.integer, if_false.integer)};
}

}  // namespace symshape::detail
