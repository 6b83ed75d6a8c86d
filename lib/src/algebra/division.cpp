// Floor division under the facts, and by formulas.
#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {
namespace {

// A floor keeps the order, so it goes inside a maximum or a minimum with a constant, or in one symbol. There it can
// merge with the floors that it finds: `max(h//2, 1)//2` is `max(h//4, 0)`. Unknown for any other dividend.
Poly floor_of_clamp(Poly dividend, Integer divisor) {
  const Term* max0 = dividend->summary.has(Summary::cases) ? linear_term(dividend, AtomKind::max0) : nullptr;
  if (!max0) return {};
  Vec<Poly> values = extremum_values(dividend, *max0);
  bool has_constant = false;
  for (const Poly value : values) has_constant |= value.is_constant();
  if (!has_constant && !has_one_symbol(dividend)) return {};
  for (Poly& value : values) value = make_floor(value, constant(*dividend->state, divisor));
  return max0->coefficient.is_positive() ? make_max(values.view()) : make_min(values.view());
}

Poly floor_by_constant(Poly dividend, Integer divisor) {
  if (divisor.is(0) || divisor.is(1)) return dividend;
  if (divisor.is_negative()) return floor_by_constant(-dividend, -divisor);
  if (!dividend) return {};
  const Interval range = interval_of(dividend);
  if (range.low != INT64_MIN && range.high != INT64_MAX) {
    const Integer lowest = quotient(arena_of(dividend), range.low, divisor);
    if (lowest == quotient(arena_of(dividend), range.high, divisor)) return constant(*dividend->state, lowest);
  }
  if (const Poly clamped = floor_of_clamp(dividend, divisor)) return clamped;
  const Poly result = floor_by(dividend, divisor);
  const Atom* step = dividend.varies() ? atom_with_cases(dividend) : nullptr;
  if (!step || step->kind != AtomKind::step || !result) return result;
  // A choice between two dividends is a choice between two quotients, which is often shorter.
  const Poly if_zero = floor_by(replace_atom(dividend, step, constant(*dividend->state, 0)), divisor);
  const Poly if_one = floor_by(replace_atom(dividend, step, constant(*dividend->state, 1)), divisor);
  const Poly chosen = if_zero + step->self * (if_one - if_zero);
  return chosen && chosen->summary.weight < result->summary.weight ? chosen : result;
}

bool is_remainder(Poly value, Poly divisor) {
  return prove_nonnegative(value) && prove_nonnegative(divisor - value - 1);
}

// The divisor is not 0, and shares no factor with the dividend.
Poly floor_by_formula(Poly dividend, Poly divisor) {
  const Term factor = common_factor({&divisor, 1});
  const Poly primitive = without_factor(divisor, factor);
  if (primitive.varies() && primitive != divisor) {
    const Division parts = divide(dividend, primitive);
    if (parts.rest.is(0)) return make_floor(parts.whole, poly_of(*divisor->state, factor));
  }
  const Division parts = divide(dividend, divisor);
  if (parts.rest.is(0) || is_remainder(parts.rest, divisor)) return parts.whole;
  if (is_remainder(parts.rest + divisor, divisor)) return parts.whole - 1;
  return parts.whole + intern_atom(AtomKind::floor, {parts.rest, divisor});
}

}  // namespace

Poly nonzero_divisor(Poly divisor) {
  if (!divisor || prove_nonzero(divisor)) return divisor;
  if (prove_nonnegative(divisor)) return make_max(divisor, constant(*divisor->state, 1));
  return divisor + make_indicator({divisor, Claim::Kind::zero});
}

Poly make_floor(Poly dividend, Poly divisor) {
  if (!dividend || dividend.is(0)) return divisor ? dividend : divisor;
  divisor = nonzero_divisor(divisor);
  if (divisor.varies()) {
    const Poly both[] = {dividend, divisor};
    Term factor = common_factor(both);
    if (leads_negative(divisor)) factor.coefficient = -factor.coefficient;
    dividend = without_factor(dividend, factor);
    divisor = without_factor(divisor, factor);
  }
  if (!dividend || !divisor) return {};
  return divisor.varies() ? floor_by_formula(dividend, divisor) : floor_by_constant(dividend, divisor->constant);
}

}  // namespace symshape::detail::symbolic
