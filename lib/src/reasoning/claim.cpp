// Brings claims into their plainest equivalent form.
#include "reasoning/piecewise.hpp"

namespace symshape::detail::symbolic {
namespace {

using ClaimKind = Claim::Kind;

// The factors of all the terms whose intervals pass the test.
template <typename Test>
const Monomial* shared_factors(Poly poly, Test passes) {
  const Poly terms = variable_part(poly);
  Vec<const Atom*> atoms(arena_of(poly));
  if (terms) {
    for (const Atom* atom : common_factor({&terms, 1}).monomial->atoms) {
      if (passes(atom)) atoms.push_back(atom);
    }
  }
  return atoms.empty() ? nullptr : intern_product(*poly->state, atoms.view());
}

// A maximum's negative values do not decide its sign, nor do a minimum's other ones. `max(n, 5) >= 9` has the values
// `n - 9` and -4, so it is `n >= 9`.
Poly without_idle_values(Poly poly) {
  const Term* term = linear_term(poly, AtomKind::max0);
  if (!term) return poly;
  const bool is_maximum = term->coefficient.is_positive();
  Vec<Poly> deciding(arena_of(poly));
  for (const Poly value : extremum_values(poly, *term)) {
    if (!prove_nonnegative(is_maximum ? -value - 1 : value)) deciding.push_back(value);
  }
  if (deciding.size() == case_count(term->linear_atom())) return poly;
  if (deciding.empty()) return constant(*poly->state, is_maximum ? -1 : 0);
  return is_maximum ? make_max(deciding.view()) : make_min(deciding.view());
}

// For a positive formula D, `N//D >= k` is `N >= k*D`, and `N//D <= k` is `N < (k + 1)*D`.
Poly without_divisor(Poly poly) {
  const Term& term = poly->terms[0];
  const Atom* atom = poly->terms.size() == 1 && term.coefficient.is_unit() ? term.linear_atom() : nullptr;
  if (!atom || atom->kind != AtomKind::floor || atom->is_floor_by_constant()) return poly;
  const Poly divisor = atom->arguments[1];
  if (!prove_nonnegative(divisor - 1)) return poly;
  const Poly scaled = atom->arguments[0] * term.coefficient + divisor * poly->constant;
  return simplify(term.coefficient.is_positive() ? scaled : scaled + divisor - 1);
}

// A claim about [x >= 0], or about that and [x >= 1], as one about x. It is tried for a negative x, for 0 and for a
// positive x: `[x >= 0] - [x >= 1] == 1` holds only for the second, so it is `x == 0`.
std::optional<Claim> about_step_argument(Claim claim) {
  const Poly poly = claim.value;
  if (poly->terms.size() > 2) return std::nullopt;
  for (const Term& term : poly->terms) {
    if (!term.linear_atom() || term.linear_atom()->kind != AtomKind::step) return std::nullopt;
  }
  const auto argument = [](const Term* term) { return term->linear_atom()->arguments[0]; };
  const Term* weak = &poly->terms.front();
  const Term* strong = &poly->terms.back();
  if (argument(weak) + 1 == argument(strong)) std::swap(weak, strong);
  if (weak != strong && argument(weak) - 1 != argument(strong)) return std::nullopt;
  const Integer at_zero = plus(arena_of(poly), poly->constant, weak->coefficient);
  const Integer above = weak == strong ? at_zero : plus(arena_of(poly), at_zero, strong->coefficient);
  if (!above.valid()) return std::nullopt;
  const bool if_negative = is_satisfied(claim.kind, poly->constant.clamped());
  const bool if_zero = is_satisfied(claim.kind, at_zero.clamped());
  const bool if_positive = is_satisfied(claim.kind, above.clamped());
  if (if_negative == if_positive) {
    if (if_zero == if_positive) return nonnegative(constant(*poly->state, if_zero ? 0 : -1));
    return Claim{argument(weak), if_zero ? ClaimKind::zero : ClaimKind::nonzero};
  }
  const Claim upward = nonnegative(if_zero == if_positive ? argument(weak) : argument(strong));
  return if_positive ? upward : negated(upward);
}

// Zero just where the formula is. Factors that are not 0 go: `4*a*b - 6*a*c` gives `2*b - 3*c`, `2*a*z - z` gives
// `z`, and `2*a - 2*b - 1`, which is odd, gives 1.
Poly reduce_equation(Poly poly) {
  if (poly->constant.is(0) && poly->summary.has(Summary::not_periodic)) {
    const Monomial* factors = shared_factors(poly, [](const Atom* atom) { return prove_nonzero(atom->self); });
    if (factors) poly = split(poly, factors).whole;
    if (!poly.varies()) return poly;
    const Monomial* rest = poly->terms.size() > 1 ? shared_factors(poly, [](const Atom*) { return true; }) : nullptr;
    if (const Poly other = rest ? split(poly, rest).whole : Poly(); other && prove_nonzero(other))
      return poly_of(*poly->state, Term{Integer(1), rest});
  }
  const Integer common = content(poly);
  if (!divides(arena_of(poly), common, poly->constant)) return constant(*poly->state, 1);
  return divide_terms(poly, leads_negative(poly) ? -common : common);
}

// A claim with cases in one symbol is often no more than a bound: `max(h//32, 1) == 1` is `h <= 63`.
Claim as_bound(Claim claim) {
  const SignHulls* signs =
      claim.value.varies() && claim.value->summary.has(Summary::cases) ? sign_hulls(claim.value) : nullptr;
  if (!signs) return claim;
  const Poly symbol = only_symbol(claim.value)->self;
  const Interval holds = signs->where(claim.kind, true);
  const Interval fails = signs->where(claim.kind, false);
  if (fails.low > fails.high || holds.low > holds.high)
    return nonnegative(constant(*symbol->state, fails.low > fails.high ? 0 : -1));
  if (holds.low > fails.high) return nonnegative(symbol - holds.low);
  if (holds.high < fails.low) return nonnegative(-symbol + holds.high);
  if (holds.low == holds.high) return {symbol - holds.low, ClaimKind::zero};
  return fails.low == fails.high ? Claim{symbol - fails.low, ClaimKind::nonzero} : claim;
}

Claim reduce_once(Claim claim) {
  if (const auto plain = about_step_argument(claim)) return *plain;
  if (claim.kind == ClaimKind::nonnegative) {
    const Poly value = reduce_inequality(claim.value);
    const bool is_tight = value.varies() && !atom_with_cases(value) && prove_nonnegative(-value);
    return {value, is_tight ? ClaimKind::zero : ClaimKind::nonnegative};
  }
  const Poly value = reduce_equation(claim.value);
  if (value.varies() &&
      (claim.kind == ClaimKind::nonzero || atom_with_cases(value) || without_divisor(value) != value)) {
    for (const Poly side : {value, -value}) {
      if (!prove_nonnegative(side)) continue;
      const Claim above_zero = nonnegative(side - 1);
      return claim.kind == ClaimKind::nonzero ? above_zero : negated(above_zero);
    }
  }
  return {value, claim.kind};
}

}  // namespace

Claim negated(Claim claim) {
  if (claim.kind == ClaimKind::nonnegative) return nonnegative(-claim.value - 1);
  return {claim.value, claim.kind == ClaimKind::zero ? ClaimKind::nonzero : ClaimKind::zero};
}

bool may_divide_by_zero(Poly known) {
  for (const Atom* atom : atoms_of(known)) {
    if (atom->kind == AtomKind::floor && !prove_nonzero(atom->arguments[1])) return true;
    for (const Poly argument : atom->arguments) {
      if (may_divide_by_zero(argument)) return true;
    }
  }
  return false;
}

// For m >= 1, m*X and X have the same sign, and so have m*X - 1 and X - 1. So `a*b > a*c` is `b > c`.
Poly without_positive_factors(Poly poly) {
  if (!poly->summary.has(Summary::not_periodic) || !(poly->constant.is(0) || poly->constant.is(-1))) return poly;
  const Monomial* positive = shared_factors(poly, [](const Atom* atom) { return interval_of(atom).low > 0; });
  return positive ? split(poly, positive).whole + poly->constant : poly;
}

Poly reduce_inequality(Poly poly) {
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds && poly.varies(); ++round) {
    Poly next = tighten(poly);
    if (next == poly) next = without_positive_factors(poly);
    if (next == poly) next = without_idle_values(poly);
    if (next == poly) next = without_divisor(poly);
    if (!next || next == poly) break;
    poly = next;
  }
  return poly;
}

Claim reduce(Claim claim) {
  constexpr int most_rounds = 6;
  claim.value = simplify(claim.value);
  for (int round = 0; round < most_rounds && claim.value.varies(); ++round) {
    Claim next = reduce_once(claim);
    if (next == claim) next = as_bound(claim);
    if (next.value && !next.value->summary.has(Summary::cases) && claim.value->summary.has(Summary::cases))
      next.value = simplify(next.value);
    if (!next.value || next == claim) break;
    claim = next;
  }
  return claim;
}

}  // namespace symshape::detail::symbolic
