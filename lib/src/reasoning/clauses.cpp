// Clauses: facts of which at least one alternative holds.
#include "reasoning/learner.hpp"

namespace symshape::detail::symbolic {
namespace {

// Pruning tries each alternative against each other one.
constexpr size_t most_pruned_alternatives = 6;
constexpr size_t most_stored_alternatives = 32;

// Appends the claim, reduced, unless it is decided.
Answer add_alternative(Vec<Claim>& open, Claim claim) {
  Answer answer = decide(claim);
  if (answer != Answer::unknown) return answer;
  claim = reduce(claim);
  answer = decide(claim);
  const bool is_repeat = open.size() <= most_stored_alternatives && open.contains(claim);
  if (answer == Answer::unknown && !is_repeat) open.push_back(claim);
  return answer;
}

// Whether the clause is about one symbol, and leaves it every value that it had.
bool is_tautology(std::span<const Claim> clause) {
  const SymbolLimits limits = clause.size() > 1 ? limits_from(clause) : SymbolLimits();
  if (!limits.symbol || !limits.exact || limits.range.low != INT64_MIN || limits.range.high != INT64_MAX) return false;
  const AtomFacts& facts = limits.symbol->facts;
  const Residues* joint = intersect(arena_of(clause[0].value), facts.residues, limits.residues);
  if (!limits.residues || limits.residues->modulus() == 1) return !limits.residues || !limits.residues->members.empty();
  return joint && facts.residues && same_items(joint->allowed, facts.residues->allowed);
}

bool follows_from_known_clause(const AlgebraState& state, const Vec<Claim>& alternatives) {
  for (const Fact& fact : state.recent_facts()) {
    bool is_subset = !fact.retired && !fact.alternatives.empty();
    for (const Claim& claim : fact.alternatives) is_subset = is_subset && alternatives.contains(claim);
    if (is_subset) return true;
  }
  return false;
}

}  // namespace

bool Learner::learn_clause(std::span<const Claim> alternatives) {
  if (alternatives.empty()) return state_.arena.failed();
  if (alternatives.size() == 1) return learn(alternatives[0]);
  if (const SymbolLimits limits = limits_from(alternatives); limits.symbol) {
    return learn_limits(limits);
  }
  if (alternatives.size() > most_stored_alternatives) return true;
  Fact fact{{}, state_.arena.copy(alternatives)};
  for (const Claim& claim : alternatives) fact.mask |= claim.value->summary.mask;
  add_fact(fact);
  return true;
}

// Once `a >= 2` arrives, `a == b or a == 1` has one alternative left, which is learned as a plain fact.
bool Learner::revisit_clause(size_t index) {
  const std::span<const Claim> before = state_.facts[index].alternatives;
  if (!state_.spend(before.size())) return true;
  Vec<Claim> open(state_.arena);
  for (const Claim& claim : before) {
    if (add_alternative(open, claim) == Answer::yes) {
      retire(index);
      return true;
    }
  }
  bool changed = open.size() != before.size();
  for (const Claim& claim : before) changed = changed || !open.contains(claim);
  if (!changed) return true;
  retire(index);
  return learn_clause(open.view());
}

bool Learner::revisit_clauses() {
  while (touched_ != 0 && steps_ > 0) {
    --steps_;
    const uint64_t touched = std::exchange(touched_, 0);
    const size_t end = state_.facts.size();
    for (size_t i = state_.first_recent_fact(); i < end; ++i) {
      const Fact& fact = state_.facts[i];
      if (!fact.retired && !fact.alternatives.empty() && (fact.mask & touched) != 0 && !revisit_clause(i)) return false;
    }
  }
  return true;
}

bool learn_clause(AlgebraState& state, std::span<const Claim> alternatives) {
  Learner learner(state);
  return learner.learn_clause(alternatives) && learner.revisit_clauses();
}

// In `n == 1 or n <= 4 or m == 2`, supposing the first proves the second, so the first goes.
void prune_alternatives(AlgebraState& state, Vec<Claim>& alternatives, bool through_clauses) {
  if (alternatives.size() > most_pruned_alternatives) return;
  for (size_t i = alternatives.size(); i-- > 0 && alternatives.size() > 1;) {
    const Trial trial(state);
    Learner learner(state);
    bool is_idle = !learner.learn(alternatives[i]) || (through_clauses && !learner.revisit_clauses());
    for (size_t j = 0; j < alternatives.size() && !is_idle; ++j) is_idle = j != i && confirm(alternatives[j]);
    if (is_idle) alternatives.erase(i);
  }
}

Clause keep_clause(Arena& arena, std::span<const Claim> alternatives) {
  const std::span<Relation> relations = arena.make_array<Relation>(alternatives.size());
  for (size_t i = 0; i < relations.size(); ++i) relations[i] = {alternatives[i].value.expr(), alternatives[i].kind};
  return relations;
}

Lesson assume_clause(AlgebraState& state, Clause clause) {
  Vec<Claim> open(state.arena);
  for (const Relation& relation : clause) {
    if (!relation.value.known() || add_alternative(open, claim_of(relation)) == Answer::yes) return {};
  }
  if (follows_from_known_clause(state, open) || is_tautology(open)) return {};
  prune_alternatives(state, open, false);
  const Algebra::Mark before = mark_facts(state);
  const bool consistent = learn_clause(state, open.view());
  const Clause kept = consistent ? keep_clause(state.arena, open.view()) : Clause();
  if (consistent && !state.arena.failed()) return {Lesson::Kind::learned, kept};
  roll_back_facts(state, before);
  return {state.arena.failed() ? Lesson::Kind::nothing_new : Lesson::Kind::contradiction, {}};
}

}  // namespace symshape::detail::symbolic
