// Proves that a formula is not negative, or is not zero, by removing its atoms one at a time.
#include <algorithm>

#include "algebra/operations.hpp"
#include "reasoning/piecewise.hpp"

namespace symshape::detail::symbolic {
namespace {

using Proof = ExprNode::Cache::Proof;

// Whether a formula in one symbol is beyond what a period alone shows.
bool needs_piecewise_walk(Poly poly) {
  return has_one_symbol(poly) &&
         (poly->summary.has(Summary::not_periodic) || !only_symbol(poly)->facts.stretches.empty());
}

// Whether the facts say nothing of the formula's symbol that its own range, residues and stretches do not.
bool is_symbol_unrelated(Poly poly) {
  const SymbolRecord& record = poly->state->symbols[poly->summary.lowest].record;
  for (const Fact& fact : poly->state->recent_facts()) {
    const bool mentions_it = !fact.retired && fact.claim.value && (fact.mask & poly->summary.mask) != 0;
    if (mentions_it && !has_one_symbol(fact.claim.value)) return false;
  }
  return !record.low.known() && !record.high.known();
}

// One question. What it finds on the way is not cached, because its hypotheses are not facts.
class Prover {
 public:
  explicit Prover(Poly question)
      : state_(*question->state),
        question_(question),
        witnesses_(question),
        hypotheses_(state_.arena),
        steps_(state_.budgets.proof_steps) {
    state_.allowance += AlgebraState::steps_per_question;
  }

  bool nonnegative(Poly poly) {
    if (!poly) return false;
    if (const Interval range = rough_interval(poly); range.low >= 0 || range.high < 0) return range.low >= 0;
    if (is_given(poly)) return true;
    const Nesting nesting(state_);
    const Claim goal = symbolic::nonnegative(poly);
    // Without cases and products, removing an atom costs less than trying every point.
    const bool is_straight = !poly->summary.has(Summary::not_periodic);
    if (nesting.too_deep() || !spend_on(poly) || witnesses_.find(goal, false, is_straight ? 2 : SampleValues::points))
      return false;
    Poly tight = tighten(poly);
    if (tight == poly && poly == question_) tight = without_positive_factors(poly);
    // Many questions have one plainest form, whose answer is remembered.
    if (tight != poly) return poly == question_ && hypotheses_.empty() ? prove_nonnegative(tight) : nonnegative(tight);
    if (const SignHulls* signs = needs_piecewise_walk(poly) ? sign_hulls(poly, cheap_walk) : nullptr) {
      if (signs->always(goal.kind) || (hypotheses_.empty() && is_symbol_unrelated(poly)))
        return signs->always(goal.kind);
      // Only a fact about other symbols too could still prove it, and then in a few steps.
      if (hypotheses_.empty() && poly == question_) steps_ = std::min(steps_, steps_after_a_walk);
    }
    if (by_atom(poly, deepest_atom(poly))) return true;
    if (poly->summary.depth == 0 && hypotheses_.empty() && state_.facts.empty()) return false;
    return !(is_straight && witnesses_.find(goal, false)) && (by_inequalities(poly) || by_walking(poly));
  }

  bool nonzero(Poly poly) {
    if (!poly.varies()) return poly && !poly.is(0);
    const Nesting nesting(state_);
    if (nesting.too_deep() || !spend_on(poly) || witnesses_.find({poly, Claim::Kind::nonzero}, false)) return false;
    if (nonnegative(poly - 1) || nonnegative(-poly - 1)) return true;
    const Atom* atom = atom_with_cases(poly);
    return atom && by_cases(poly, atom, &Prover::nonzero);
  }

 private:
  static constexpr size_t most_facts_used = 2;
  static constexpr uint32_t steps_after_a_walk = 16;

  // A long formula counts as several steps.
  bool spend_on(Poly poly) {
    const auto cost = static_cast<uint32_t>(1 + poly->terms.size() / 4);
    steps_ = steps_ > cost && state_.spend(cost) ? steps_ - cost : 0;
    return steps_ > 0;
  }

  // Whether it is a hypothesis or a known inequality, plus a constant that is not negative.
  bool is_given(Poly poly) const {
    const auto covers = [&](Poly known) {
      return same_terms(known, poly) && compare(known->constant, poly->constant) <= 0;
    };
    for (const Poly hypothesis : hypotheses_) {
      if (covers(hypothesis)) return true;
    }
    for (const Fact& fact : state_.recent_facts()) {
      if (!fact.retired && fact.claim.kind == Claim::Kind::nonnegative && covers(fact.claim.value)) return true;
    }
    return false;
  }

  bool is_ruled_out(const Case& branch) const {
    for (const Poly condition : branch.conditions) {
      if (!hypotheses_.empty() && is_given(-condition - 1)) return true;
    }
    return false;
  }

  // 1 or -1 if the formula is proven not to have the other sign, else 0.
  int sign_of(Poly poly) { return nonnegative(poly) ? 1 : (nonnegative(-poly) ? -1 : 0); }

  bool by_atom(Poly poly, const Atom* atom) {
    if (!atom || steps_ == 0) return false;
    if (atom->kind == AtomKind::step) return by_cases(poly, atom, &Prover::nonnegative);
    if (poly->summary.depth == 0 && !poly->summary.has(Summary::not_periodic) && !has_bounds(poly)) return false;
    const Division parts = split(poly, atom->monomial);
    const int sign = sign_of(parts.whole);
    if (atom->kind == AtomKind::max0) {
      return (sign > 0 && by_any_argument(parts, atom)) || by_cases(poly, atom, &Prover::nonnegative);
    }
    if (sign == 0) return false;
    if (atom->is_symbol() ? by_symbol_bound(parts, atom, sign) : by_floor(parts, atom, sign)) return true;
    const Interval range = interval_of(atom);
    const int64_t end = sign > 0 ? range.low : range.high;
    return end != INT64_MIN && end != INT64_MAX && nonnegative(parts.whole * end + parts.rest);
  }

  // Without bounds that are formulas, the interval of a linear formula is exact.
  bool has_bounds(Poly linear) const {
    for (const Term& term : linear->terms) {
      const SymbolRecord& record = state_.symbols[term.linear_atom()->id()].record;
      if (record.low.known() || record.high.known()) return true;
    }
    return false;
  }

  bool by_symbol_bound(const Division& parts, const Atom* symbol, int sign) {
    const SymbolRecord& record = state_.symbols[symbol->id()].record;
    return nonnegative(parts.whole * simplify(Poly(sign > 0 ? record.low : record.high)) + parts.rest);
  }

  // N - D + 1 <= D*(N//D) <= N, and P >= 0 follows from D*P > -D. For `P = h - 2*(h//2)`, putting `h` for `2*(h//2)` in
  // `2*P + 1` leaves 1.
  bool by_floor(const Division& parts, const Atom* atom, int sign) {
    const Poly divisor = atom->arguments[1];
    const Poly slack = divisor - 1;
    if (!nonnegative(slack)) return false;
    const Poly bound = parts.whole * (sign > 0 ? atom->arguments[0] - slack : atom->arguments[0]);
    return nonnegative(bound + divisor * parts.rest + slack);
  }

  bool by_any_argument(const Division& parts, const Atom* max0) {
    if (nonnegative(parts.rest)) return true;
    for (const Poly argument : max0->arguments) {
      if (nonnegative(parts.whole * argument + parts.rest)) return true;
    }
    return false;
  }

  bool by_cases(Poly poly, const Atom* atom, bool (Prover::*goal)(Poly)) {
    for (size_t i = 0; i < case_count(atom); ++i) {
      const Case branch = case_of(atom, i);
      if (is_ruled_out(branch)) continue;
      const size_t before = hypotheses_.size();
      const Witnesses outer = witnesses_;
      hypotheses_.append(branch.conditions.view());
      for (const Poly condition : branch.conditions) witnesses_.restrict_to(condition);
      bool settled = (this->*goal)(fold_halves(replace_atom(poly, atom, branch.value)));
      hypotheses_.truncate(before);
      witnesses_ = outer;
      if (before > 0) {
        for (const Poly condition : branch.conditions) settled = settled || nonnegative(-condition - 1);
      }
      if (!settled) return false;
    }
    return true;
  }

  bool by_inequalities(Poly poly) {
    for (size_t i = hypotheses_.size(); i-- > 0;) {
      const Poly hypothesis = std::exchange(hypotheses_[i], Poly());  // each is used once
      const bool proven = by_subtracting(poly, hypothesis, false);
      hypotheses_[i] = hypothesis;
      if (proven) return true;
    }
    if (facts_used_ == most_facts_used) return false;
    const auto facts = state_.recent_facts();
    bool proven = false;
    ++facts_used_;
    for (size_t i = facts.size(); i-- > 0 && !proven;) {
      const Claim claim = facts[i].claim;
      if (facts[i].retired || claim.kind == Claim::Kind::nonzero) continue;
      if (!claim.value || (claim.value->summary.traits & foreign_traits(poly)) != 0) continue;
      if (brings_intricate_quotient(claim.value, poly)) continue;
      proven = by_subtracting(poly, claim.value, claim.kind == Claim::Kind::zero);
    }
    --facts_used_;
    return proven;
  }

  // A quotient by a formula, with cases in it, takes more steps to remove again than a proof has.
  static bool brings_intricate_quotient(Poly known, Poly goal) {
    const Atom* atom = known->summary.has(Summary::cases) ? deepest_atom(known) : nullptr;
    return atom && atom->kind == AtomKind::floor && !atom->is_floor_by_constant() &&
           atom->summary.has(Summary::cases) && !mentions(goal, atom);
  }

  static bool has_multiple_of(Poly poly, const Term& term, bool of_any_sign) {
    if ((term.monomial->summary.mask & ~poly->summary.mask) != 0) return false;
    for (const Term& other : poly->terms) {
      const bool may_fit = of_any_sign || other.monomial != term.monomial ||
                           other.coefficient.is_negative() == term.coefficient.is_negative();
      if (may_fit && cofactor(*poly->state, other.monomial, term.monomial)) return true;
    }
    return false;
  }

  // With P == Q*m + R, and k*m a term of F >= 0 whose sign Q has, P >= 0 follows from |k|*P - |Q|*F > -|k|. With the
  // fact `F = 100 - h - w` and its term `-h`, `P = 99 - h` leaves `P - F = w - 1`.
  bool by_subtracting(Poly poly, Poly known, bool is_zero) {
    if (steps_ == 0 || !known || (known->summary.mask & poly->summary.mask) == 0) return false;
    Poly tried;
    for (const Term& term : known->terms) {
      if (steps_ == 0 || !has_multiple_of(poly, term, is_zero) || !spend_on(poly)) continue;
      const Poly factor = split(poly, term.monomial).whole * (term.coefficient.is_negative() ? -1 : 1);
      if (factor.is(0) || (!is_zero && !nonnegative(factor))) continue;
      const Integer scale = term.coefficient.abs();
      const Poly scaled = (poly + 1) * scale - 1;
      const Poly rest = scaled - factor * known;
      if (rest != std::exchange(tried, rest) && nonnegative(rest)) return true;
    }
    return false;
  }

  bool by_walking(Poly poly) {
    constexpr uint32_t cost = 16;
    if (poly->summary.depth == 0 || !periodic_symbol(poly) || steps_ < cost) return false;
    steps_ -= cost;
    return decide_by_walking(symbolic::nonnegative(poly)) == Answer::yes;
  }

  AlgebraState& state_;
  Poly question_;
  Witnesses witnesses_;   // those that meet the hypotheses
  Vec<Poly> hypotheses_;  // none is negative
  uint32_t steps_;
  size_t facts_used_ = 0;
};

bool is_known_disequality(Poly poly) {
  Term factor = common_factor({&poly, 1});
  factor.monomial = &poly->state->unit;
  if (leads_negative(poly)) factor.coefficient = -factor.coefficient;
  const Claim claim{without_factor(poly, factor), Claim::Kind::nonzero};
  for (const Fact& fact : poly->state->recent_facts()) {
    if (!fact.retired && fact.claim == claim) return true;
  }
  return false;
}

bool has_nonzero_factors(Poly poly) {
  const Monomial* shared = common_factor({&poly, 1}).monomial;
  if (shared->atoms.empty() || poly.as_atom()) return false;
  for (const Atom* atom : shared->atoms) {
    if (!prove_nonzero(atom->self)) return false;
  }
  return prove_nonzero(split(poly, shared).whole);
}

// With w from 1 to 3, `h*w - 32*(h//4)` is three formulas in h alone, and none of them has a zero.
bool is_nonzero_at_each_value(Poly poly) {
  constexpr int64_t most_values = 16;
  if (has_one_symbol(poly) || !poly->summary.has(Summary::not_periodic)) return false;
  for (const SymbolId id : {poly->summary.lowest, poly->summary.newest}) {
    const Atom* symbol = poly->state->symbols[id].atom;
    const Interval range = interval_of(symbol);
    if (range.low < 0 || range.high - range.low >= most_values) continue;
    const Nesting nesting(*poly->state);
    for (int64_t value = range.low; value <= range.high; ++value) {
      if (nesting.too_deep() || !poly->state->spend(poly->summary.weight)) return false;
      if (!prove_nonzero(simplify(with_substitution(poly, symbol, constant(*poly->state, value))))) return false;
    }
    return true;
  }
  return false;
}

bool find_nonzero_proof(Poly poly) {
  const Interval range = rough_interval(poly);
  if (range.low > 0 || range.high < 0 || !divides(arena_of(poly), content(poly), poly->constant)) return true;
  const Claim claim{poly, Claim::Kind::nonzero};
  Witnesses witnesses(poly);
  if (witnesses.find(claim, false)) return false;
  if (is_known_disequality(poly) || has_nonzero_factors(poly)) return true;
  const bool is_positive_somewhere = witnesses.find(nonnegative(poly), true);
  if (!witnesses.find(nonnegative(poly), false) && prove_nonnegative(poly - 1)) return true;
  if (!is_positive_somewhere && prove_nonnegative(-poly - 1)) return true;
  if (const SignHulls* signs = needs_piecewise_walk(poly) ? sign_hulls(poly) : nullptr)
    return signs->always(claim.kind);
  if (periodic_symbol(poly)) return decide_by_walking(claim) == Answer::yes;
  return (atom_with_cases(poly) && Prover(poly).nonzero(poly)) || is_nonzero_at_each_value(poly);
}

bool find_nonnegative_proof(Poly poly) {
  if (Prover(poly).nonnegative(poly)) return true;
  if (!needs_piecewise_walk(poly) || rough_interval(poly).high < 0 || Witnesses(poly).find(nonnegative(poly), false))
    return false;
  const SignHulls* signs = sign_hulls(poly);
  return signs && signs->always(Claim::Kind::nonnegative);
}

bool remembered(Proof& proof, bool (*find)(Poly), Poly poly) {
  if (proof == Proof::untried) {
    proof = Proof::failed;  // ends a cycle through a symbol's bounds
    if (find(poly)) proof = Proof::found;
  }
  return proof == Proof::found;
}

bool prove_zero(Poly poly) {
  const Interval range = rough_interval(poly);
  if (range.low > 0 || range.high < 0 || Witnesses(poly).find({poly, Claim::Kind::zero}, false)) return false;
  return prove_nonnegative(-poly) && prove_nonnegative(poly);
}

}  // namespace

size_t case_count(const Atom* atom) { return atom->arguments.size() + 1; }

Case case_of(const Atom* atom, size_t index) {
  AlgebraState& state = *atom->self->state;
  Case result{constant(state, 0), Vec<Poly>(state.arena)};
  if (atom->kind == AtomKind::step) {
    result.value = constant(state, index == 0 ? 0 : 1);
    result.conditions.push_back(index == 0 ? -atom->arguments[0] - 1 : atom->arguments[0]);
    return result;
  }
  if (index > 0) {
    result.value = atom->arguments[index - 1];
    result.conditions.push_back(result.value);
  }
  for (const Poly other : atom->arguments) {
    if (other != result.value) result.conditions.push_back(result.value - other);
  }
  return result;
}

const Atom* atom_with_cases(Poly known) {
  if (!known->summary.has(Summary::cases)) return nullptr;
  for (const Atom* atom : atoms_of(known)) {
    if (atom->kind == AtomKind::max0 || atom->kind == AtomKind::step) return atom;
  }
  return nullptr;
}

bool prove_nonnegative(Poly poly) {
  if (!poly.varies()) return poly && !poly->constant.is_negative();
  if (poly->state->includes(poly->nonnegative_since)) return true;
  if (!remembered(cache_of(poly).nonnegative, find_nonnegative_proof, poly)) return false;
  poly->nonnegative_since = mark_facts(*poly->state);
  return true;
}

bool prove_nonzero(Poly poly) {
  if (!poly.varies()) return poly && !poly.is(0);
  return remembered(cache_of(poly).nonzero, find_nonzero_proof, poly);
}

Answer decide(Claim claim) {
  const Poly value = simplify(claim.value);
  if (!value) return Answer::unknown;
  if (value.is_constant()) return is_satisfied(claim.kind, value->constant.clamped()) ? Answer::yes : Answer::no;
  if (claim.kind == Claim::Kind::nonnegative) {
    if (prove_nonnegative(value)) return Answer::yes;
    return !Witnesses(value).find(nonnegative(value), true) && prove_nonnegative(-value - 1) ? Answer::no
                                                                                             : Answer::unknown;
  }
  const bool wants_zero = claim.kind == Claim::Kind::zero;
  if (prove_nonzero(value)) return wants_zero ? Answer::no : Answer::yes;
  if (prove_zero(value)) return wants_zero ? Answer::yes : Answer::no;
  return Answer::unknown;
}

bool confirm(Claim claim) {
  const Poly value = simplify(claim.value);
  if (!value.varies()) return value && is_satisfied(claim.kind, value->constant.clamped());
  if (claim.kind == Claim::Kind::nonnegative) return prove_nonnegative(value);
  return claim.kind == Claim::Kind::zero ? prove_zero(value) : prove_nonzero(value);
}

}  // namespace symshape::detail::symbolic
