// Clauses: facts of which at least one alternative holds.
#include "reasoning/learner.hpp"

namespace symshape::detail::symbolic {
namespace {

constexpr size_t most_stored_alternatives = 32;
constexpr int most_nested_conjuncts = 16;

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

// Appends the parts of a clause that has one alternative.
bool learn_unsolved(AlgebraState& state, std::span<const Claim> open, Vec<Claim>& parts) {
  const bool consistent = open.size() == 1 ? learn_in_parts(open[0], parts) : learn_clause(state, open);
  return consistent && prune_known_clauses(state, open);
}

}  // namespace

bool excludes_nothing(const SymbolLimits& limits) {
  if (!limits.symbol || !limits.exact || limits.range.low != INT64_MIN || limits.range.high != INT64_MAX) return false;
  const AtomFacts& facts = limits.symbol->facts;
  const Residues* joint = intersect(arena_of(limits.symbol->self), facts.residues, limits.residues);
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

uint64_t mask_of(std::span<const Claim> clause) {
  uint64_t mask = 0;
  for (const Claim& claim : clause) mask |= claim.value ? claim.value->summary.mask : 0;
  return mask;
}

bool learn_in_parts(Claim claim, Vec<Claim>& learned, int depth) {
  const bool is_whole = depth == most_nested_conjuncts || symbol_of_clause({&claim, 1});
  const Vec<Claim> parts = is_whole ? Vec<Claim>(learned.arena()) : conjuncts_of(claim);
  if (parts.empty()) {
    learned.push_back(claim);
    return learn(claim);
  }
  for (const Claim& part : parts) {
    Vec<Claim> open(learned.arena());
    const Answer answer = add_alternative(open, part);
    if (answer == Answer::no || (!open.empty() && !learn_in_parts(open[0], learned, depth + 1))) return false;
  }
  return true;
}

bool Learner::learn_clause(std::span<const Claim> alternatives) {
  if (alternatives.empty()) return state_.arena.failed();
  if (alternatives.size() == 1) return learn(alternatives[0]);
  if (const SymbolLimits limits = limits_from(alternatives); limits.symbol) {
    return learn_limits(limits);
  }
  if (alternatives.size() > most_stored_alternatives) return true;
  add_fact({{}, state_.arena.copy(alternatives), nullptr, mask_of(alternatives)});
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
  if (follows_from_known_clause(state, open)) return {};
  const SymbolLimits limits = open.size() > 1 ? limits_from(open) : SymbolLimits();
  if (limits.says_all() ? excludes_nothing(limits) : !shorten_clause(state, open)) return {};
  const Algebra::Mark before = mark_facts(state);
  Vec<Claim> parts(state.arena);
  const bool consistent = limits.says_all() ? learn(limits) : learn_unsolved(state, open, parts);
  const Lesson lesson =
      consistent ? Lesson{Lesson::Kind::learned, keep_clause(state.arena, open), keep_clause(state.arena, parts)}
                 : Lesson();
  if (consistent && !state.arena.failed()) return lesson;
  roll_back_facts(state, before);
  return {state.arena.failed() ? Lesson::Kind::nothing_new : Lesson::Kind::contradiction, {}, {}};
}

}  // namespace symshape::detail::symbolic
