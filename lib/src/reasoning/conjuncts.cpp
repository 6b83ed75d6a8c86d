// Splits a claim into plainer ones that all hold just where it does.
#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {
namespace {

// If the claim can hold for only one value of a Max0 or a Step, that is its value. `max(n, 5) == 9` is
// `Max0(n - 5) == 4`. The case 0 cannot be 4, which leaves the case `n - 5`: its condition `n >= 5`, and `n - 5 == 4`.
void add_only_case(Claim claim, Vec<Claim>& parts) {
  const Atom* atom = atom_with_cases(claim.value);
  if (!atom) return;
  std::optional<size_t> only;
  const auto claim_in = [&](const Case& branch) {
    return Claim{replace_atom(claim.value, atom, branch.value), claim.kind};
  };
  for (size_t i = 0; i < case_count(atom); ++i) {
    if (decide(claim_in(case_of(atom, i))) == Answer::no) continue;
    if (only) return;
    only = i;
  }
  if (!only) {
    parts.push_back(nonnegative(constant(*claim.value->state, -1)));
    return;
  }
  const Case branch = case_of(atom, *only);
  for (const Poly condition : branch.conditions) parts.push_back(nonnegative(condition));
  parts.push_back(claim_in(branch));
}

// A minimum bounds each of its values: `min(a, b) >= 3` is `a >= 3` and `b >= 3`.
void add_values_of_minimum(Poly nonnegative_value, Vec<Claim>& parts) {
  const Term* max0 = linear_term(nonnegative_value, AtomKind::max0);
  if (!max0 || !max0->coefficient.is_negative()) return;
  for (const Poly value : extremum_values(nonnegative_value, *max0)) parts.push_back(nonnegative(value));
}

// A sum that must reach the greatest value that it can have needs each term at its own: three sizes of at most 4 add up
// to 12 only if each is 4.
void add_extreme_terms(Poly nonnegative_value, Vec<Claim>& parts) {
  if (nonnegative_value->terms.size() < 2 || rough_interval(nonnegative_value).high != 0) return;
  const Poly first = poly_of(*nonnegative_value->state, nonnegative_value->terms[0]);
  const Poly rest = nonnegative_value - first;
  if (!rest) return;
  const int64_t most = rough_interval(first).high;
  if (most == INT64_MAX || rough_interval(rest).high != -most) return;
  parts.push_back(nonnegative(first - most));
  parts.push_back(nonnegative(rest + most));
}

// A product of positive factors has its least value only where each of them does: `a*b == 1` is `a == 1` and `b == 1`.
void add_least_factors(Poly nonnegative_value, Vec<Claim>& parts) {
  if (nonnegative_value->terms.size() != 1) return;
  const Term& term = nonnegative_value->terms[0];
  if (!term.coefficient.is_negative() || term.linear_atom()) return;
  Poly most = constant(*nonnegative_value->state, 1) * term.coefficient;
  for (const Atom* factor : term.monomial->atoms) {
    if (interval_of(factor).low < 1) return;
    most = most * interval_of(factor).low;
  }
  if (!(most + nonnegative_value->constant).is(0)) return;
  for (const Atom* factor : term.monomial->atoms) parts.push_back(nonnegative(-factor->self + interval_of(factor).low));
}

// With P == R - Q*(N//c), c*P is (c*R - Q*N) + Q*(N % c). If the first summand is never negative and Q is positive, P
// is 0 only where both are. So `h*w == 4*(h//2)*(w//2)` is `h % 2 == 0` and `w == 2*(w//2)`. A floor that is added
// rounds up, and is read as -((c - 1 - N)//c).
void add_exact_floor(Poly zero, Vec<Claim>& parts) {
  if (!zero->summary.has(Summary::not_periodic) || zero->summary.depth == 0) return;
  if (Witnesses(zero).find(nonnegative(zero), false)) return;
  for (const Atom* atom : atoms_of(zero)) {
    if (!atom->is_floor_by_constant()) continue;
    const Integer divisor = atom->divisor();
    const Division terms = split(zero, atom->monomial);
    const bool is_added = prove_nonnegative(terms.whole - 1);
    if (!is_added && !prove_nonnegative(-terms.whole - 1)) continue;
    const Poly exact = is_added ? atom->arguments[0] - divisor + 1 : atom->arguments[0];
    const Poly without_rounding = simplify(terms.rest * divisor + terms.whole * exact);
    const bool is_remainder_alone = without_rounding.is(0) && terms.whole.is_constant();
    if (is_remainder_alone || !prove_nonnegative(without_rounding)) continue;
    parts.push_back({exact - atom->self * divisor, Claim::Kind::zero});
    parts.push_back({without_rounding, Claim::Kind::zero});
    return;
  }
}

}  // namespace

Vec<Claim> conjuncts_of(Claim claim) {
  const Poly value = claim.value;
  Vec<Claim> parts(arena_of(value));
  add_only_case(claim, parts);
  if (parts.empty() && claim.kind == Claim::Kind::nonnegative) add_values_of_minimum(value, parts);
  if (claim.kind != Claim::Kind::nonzero && !has_one_symbol(value)) {
    if (parts.empty()) add_extreme_terms(value, parts);
    const Poly opposite = claim.kind == Claim::Kind::zero ? -value : Poly();
    if (parts.empty() && opposite) add_extreme_terms(opposite, parts);
    if (parts.empty()) add_least_factors(value, parts);
    if (parts.empty() && opposite) add_least_factors(opposite, parts);
    if (parts.empty() && opposite) add_exact_floor(value, parts);
    if (parts.empty() && opposite) add_exact_floor(opposite, parts);
  }
  for (const Claim& part : parts) {
    if (!part.value || parts.arena().failed()) return Vec<Claim>(parts.arena());
  }
  return parts;
}

}  // namespace symshape::detail::symbolic
