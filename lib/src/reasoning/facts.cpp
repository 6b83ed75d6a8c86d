// The facts and their undo trail; how claims become ranges, residues and inequalities.
// In the examples, every symbol is a size from 1.
#include "reasoning/learner.hpp"

namespace symshape::detail::symbolic {

Algebra::Mark mark_facts(const AlgebraState& state) { return {state.trail.size(), state.version}; }

// Undoes the newest change first. Versions are never given twice: after 1, 2, 3 and a return to 1, the next is 4. So
// what was cached under 1 may be used again, and what was cached under 2 never is.
void roll_back_facts(AlgebraState& state, Algebra::Mark mark) {
  if (mark.trail >= state.trail.size()) return;
  for (; state.trail.size() > mark.trail; state.trail.pop_back()) {
    const Undo& undo = state.trail.back();
    switch (undo.kind) {
      case Undo::Kind::atom_changed: undo.atom->facts = undo.before; break;
      case Undo::Kind::fact_added: state.facts.pop_back(); break;
      case Undo::Kind::fact_retired: state.facts[undo.fact].retired = false; break;
    }
  }
  state.version = state.trail.empty() ? AlgebraState::first_version : state.trail.back().version;
}

bool learn(Claim claim) {
  if (!claim.value) return true;
  Learner learner(*claim.value->state);
  return learner.learn(claim) && learner.revisit_clauses();
}

bool learn(const SymbolLimits& limits) {
  Learner learner(*limits.symbol->self->state);
  return learner.learn_limits(limits) && learner.revisit_clauses();
}

bool Learner::record(const Undo& undo, uint64_t mask) {
  if (!state_.trail.push_back(undo)) return false;
  state_.trail.back().version = state_.version = ++state_.last_version;
  touched_ |= mask;
  return true;
}

void Learner::set_facts(const Atom* atom, const AtomFacts& facts) {
  if (record({Undo::Kind::atom_changed, 0, atom, atom->facts}, atom->summary.mask)) atom->facts = facts;
}

void Learner::add_fact(Fact fact) {
  const uint64_t touched = fact.claim.value ? fact.claim.value->summary.mask : 0;
  fact.mask |= touched;
  if (state_.facts.reserve(state_.facts.size() + 1) && record({}, touched)) state_.facts.push_back(fact);
}

void Learner::retire(size_t index) {
  if (record({Undo::Kind::fact_retired, index, nullptr, {}}, 0)) state_.facts[index].retired = true;
}

// Only what the facts leave open is stored, in its plainest form: `n != 0` adds nothing, `n <= 0` is a contradiction,
// and `n != 1` goes on as `n >= 2`.
bool Learner::learn(Claim claim) {
  const Nesting nesting(state_);
  if (!claim.value || nesting.too_deep() || steps_ == 0) return true;
  --steps_;
  Answer answer = decide(claim);
  if (answer == Answer::unknown) {
    claim = reduce(claim);
    answer = decide(claim);
  }
  return answer == Answer::unknown ? learn_undecided(claim) : answer == Answer::yes;
}

// A claim about one symbol goes into that symbol's range and residues, and further only if they do not say it all:
//   h//4 >= 2        is just h >= 8.
//   h + h%3 >= 10    gives h >= 8, and is listed too, since it fails at 9.
bool Learner::learn_undecided(Claim claim) {
  if (const SymbolLimits limits = limits_from({&claim, 1}); limits.symbol) {
    const bool fits = !limits.residues || intersect(state_.arena, limits.residues, limits.symbol->facts.residues);
    if (!learn_limits(limits)) return false;
    // An equality that leaves several residues also goes on, so that its two sides get one spelling.
    const bool says_more = !limits.exact || !fits || claim.kind == Claim::Kind::zero;
    claim.value = simplify(claim.value);
    if (!says_more) return true;
    if (!claim.value.varies()) return decide(claim) != Answer::no;
  }
  if (const Vec<Claim> parts = conjuncts_of(claim); !parts.empty()) {
    for (const Claim& part : parts) {
      if (!learn(part)) return false;
    }
    return true;
  }
  if (claim.kind == Claim::Kind::zero) return learn_equality(claim.value);
  if (claim.kind == Claim::Kind::nonnegative) return learn_inequality(claim.value);
  add_fact({claim, {}});
  return true;
}

// A bound on a lone atom, such as `max(a, b) >= 2`, also narrows that atom's range, so that intervals know of it
// without a proof.
bool Learner::learn_inequality(Poly value) {
  const Term& first = value->terms[0];
  const Atom* atom = value->terms.size() == 1 && first.coefficient.is_unit() ? first.linear_atom() : nullptr;
  if (atom && value->constant.is_small()) {
    AtomFacts facts = atom->facts;
    const int64_t offset = value->constant.clamped();
    if (first.coefficient.is_positive() && -offset > facts.range.low) facts.range.low = -offset;
    if (first.coefficient.is_negative() && offset < facts.range.high) facts.range.high = offset;
    set_facts(atom, facts);
  }
  add_fact({nonnegative(value), {}});
  return true;
}

// After `h % 4 == 0`, the residues of `h % 6 == 0` leave the multiples of 12, and the range's low end moves from 4 to
// 12. With one value or one residue left, the symbol has a new normal form, here `12*(h//12)`.
bool Learner::narrow(const Atom* symbol, Interval range, const Residues* residues, std::span<const Stretch> stretches) {
  AtomFacts facts = symbol->facts;
  if (!stretches.empty()) facts.stretches = stretches.size() > 1 ? stretches : std::span<const Stretch>();
  if (range.low > facts.range.low) facts.range.low = range.low;
  if (range.high < facts.range.high) facts.range.high = range.high;
  if (const Residues* joint = intersect(state_.arena, facts.residues, residues)) {
    if (joint->members.empty()) return false;
    facts.residues = joint->modulus() > 1 ? joint : nullptr;
    facts.range = snapped(facts.range, *joint);
  }
  if (facts.range.low > facts.range.high) return false;
  const bool has_new_residues =
      facts.residues && (!symbol->facts.residues || facts.residues->modulus() != symbol->facts.residues->modulus() ||
                         facts.residues->members.size() != symbol->facts.residues->members.size());
  set_facts(symbol, facts);
  if (facts.range.low == facts.range.high && !learn_own_bounds(symbol, constant(state_, facts.range.low))) return false;
  const bool is_respelled =
      facts.range.low == facts.range.high || (has_new_residues && facts.residues->members.size() == 1);
  return !is_respelled || restate_facts(symbol);
}

// A listed fact is matched by its terms, so it is of no use in an outdated form. After `h == 60`, `h + w <= 100` is
// retired, and learning it again gives `w <= 40`.
bool Learner::restate_facts(const Atom* symbol) {
  if (!restates_) return true;
  Vec<Claim> claims(state_.arena);
  for (size_t i = state_.first_recent_fact(); i < state_.facts.size(); ++i) {
    const Fact fact = state_.facts[i];
    if (fact.retired || !mentions(fact.claim.value, symbol) || claims.size() >= steps_ / 2) continue;
    retire(i);
    claims.push_back(fact.claim);
  }
  for (const Claim& claim : claims) {
    if (!learn(claim)) return false;
  }
  return true;
}

}  // namespace symshape::detail::symbolic
