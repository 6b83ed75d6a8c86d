// Clauses: facts of which at least one alternative holds.
#include "reasoning/learner.hpp"

namespace symshape::detail::symbolic {
namespace {

// Pruning tries each alternative against each other one.
constexpr size_t most_pruned_alternatives = 6;
constexpr size_t most_stored_alternatives = 32;
// Of the newest known clauses that share a symbol with a question, this many are split into their cases.
constexpr size_t most_split_clauses = 3;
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

// Whether these leave their symbol every value that it had.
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

// Each supposition goes through the listed facts, so a search among many would make a large model slow.
bool is_crowded(const AlgebraState& state) {
  constexpr size_t most_facts = 12;
  size_t live = 0;
  for (const Fact& fact : state.recent_facts()) live += fact.retired ? 0U : 1U;
  return live > most_facts;
}

uint64_t mask_of(std::span<const Claim> clause) {
  uint64_t mask = 0;
  for (const Claim& claim : clause) mask |= claim.value ? claim.value->summary.mask : 0;
  return mask;
}

// The places among the facts of the newest short clauses that share a symbol with the mask.
Vec<size_t> clauses_about(AlgebraState& state, uint64_t mask) {
  Vec<size_t> places(state.arena);
  for (size_t i = state.facts.size(); i-- > state.first_recent_fact() && places.size() < most_split_clauses;) {
    const Fact& fact = state.facts[i];
    const bool is_short = !fact.alternatives.empty() && fact.alternatives.size() <= most_pruned_alternatives;
    if (!fact.retired && is_short && (fact.mask & mask) != 0) places.push_back(i);
  }
  return places;
}

bool is_possible(AlgebraState& state, Claim claim) {
  const Trial trial(state);
  return learn(claim);
}

bool is_short_with_several_symbols(std::span<const Claim> clause) {
  return clause.size() >= 2 && clause.size() <= most_pruned_alternatives && !symbol_of_clause(clause);
}

// Only a clause with cases in several symbols repays a search: one symbol is solved exactly, and the rest is plain.
bool is_intricate(std::span<const Claim> clause) {
  if (!is_short_with_several_symbols(clause)) return false;
  for (const Claim& claim : clause) {
    if (claim.value.varies() && claim.value->summary.has(Summary::cases)) return true;
  }
  return false;
}

// The claim itself, unless one of its parts implies the others: `max(a, b) == a + 3` is `b == a + 3`.
Claim strongest_conjunct(Claim claim) {
  if (!claim.value->summary.has(Summary::cases)) return claim;
  const Vec<Claim> parts = conjuncts_of(claim);
  for (size_t i = parts.size(); i-- > 0;) {
    const Claim part = reduce(parts[i]);
    if (decide(part) != Answer::unknown || !part.value.varies()) continue;
    const Trial trial(*claim.value->state);
    bool implies_all = learn(part);
    for (const Claim& other : parts) implies_all = implies_all && confirm(other);
    if (implies_all) return part;
  }
  return claim;
}

// `a <= 96 or a == 97` is `a <= 97`.
void join_neighbours(Vec<Claim>& alternatives) {
  for (size_t i = 0; i < alternatives.size() && alternatives.size() <= most_pruned_alternatives; ++i) {
    if (alternatives[i].kind != Claim::Kind::nonnegative) continue;
    const Poly wider = alternatives[i].value + 1;
    for (size_t j = 0; j < alternatives.size(); ++j) {
      const Claim other = alternatives[j];
      if (other.kind != Claim::Kind::zero || (other.value != wider && other.value != -wider)) continue;
      alternatives[i].value = wider;
      alternatives.erase(j);
      return join_neighbours(alternatives);
    }
  }
}

// An alternative matters only where the others fail. In `a <= b or min(a, b) == 1` the minimum is then b.
void simplify_under_the_others(AlgebraState& state, Vec<Claim>& alternatives) {
  for (size_t i = alternatives.size(); i-- > 0;) {
    if (!alternatives[i].value->summary.has(Summary::cases)) continue;
    Claim plainer;
    Answer answer = Answer::unknown;
    {
      const Trial trial(state);
      for (size_t j = 0; j < alternatives.size(); ++j) {
        if (j != i && !learn(negated(alternatives[j]))) return;
      }
      plainer = reduce(alternatives[i]);
      answer = decide(plainer);
    }
    if (answer == Answer::no && alternatives.size() > 1) {
      alternatives.erase(i);
    } else if (plainer.value.varies() && plainer.value->summary.weight < alternatives[i].value->summary.weight &&
               !may_divide_by_zero(plainer.value) && decide(plainer) == Answer::unknown) {
      alternatives[i] = plainer;
    }
  }
}

// A new fact may leave an earlier clause one alternative, which no single step shows. With `t == p + s or s == 1` and
// `t >= p + s` known, `t < p + 2*s` makes the second imply the first.
bool prune_known_clauses(AlgebraState& state, std::span<const Claim> news) {
  if (news.size() == 1 && symbol_of_clause(news)) return true;
  for (const size_t place : clauses_about(state, mask_of(news))) {
    const Fact fact = state.facts[place];
    if (fact.retired || same_items(fact.alternatives, news) || is_crowded(state)) continue;
    Vec<Claim> alternatives(state.arena, fact.alternatives);
    prune_alternatives(state, alternatives, true);
    if (alternatives.size() == 1 && !state.arena.failed() && !learn(alternatives[0])) return false;
  }
  return true;
}

// False if the facts turn out to imply the clause.
bool shorten_clause(AlgebraState& state, Vec<Claim>& open) {
  if (is_implied(state, open)) return false;
  if (is_intricate(open) && !is_crowded(state)) {
    for (Claim& claim : open) claim = strongest_conjunct(claim);
    simplify_under_the_others(state, open);
    if (follows_from_known_clause(state, open)) return false;
  }
  prune_alternatives(state, open, false);
  join_neighbours(open);
  return true;
}

// Appends the parts of a clause that has one alternative.
bool learn_unsolved(AlgebraState& state, std::span<const Claim> open, Vec<Claim>& parts) {
  const bool consistent = open.size() == 1 ? learn_in_parts(open[0], parts) : learn_clause(state, open);
  return consistent && prune_known_clauses(state, open);
}

}  // namespace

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

bool is_implied(AlgebraState& state, std::span<const Claim> alternatives) {
  if (!is_short_with_several_symbols(alternatives))
    return alternatives.size() > 1 && excludes_nothing(limits_from(alternatives));
  const uint64_t mask = mask_of(alternatives);
  bool is_worth_trying = is_intricate(alternatives);
  for (const size_t place : clauses_about(state, mask)) is_worth_trying |= (state.facts[place].mask & ~mask) == 0;
  if (!is_worth_trying || is_crowded(state)) return false;
  const Trial trial(state);
  for (const Claim& claim : alternatives) {
    if (!learn(negated(claim))) return true;
  }
  for (const size_t place : clauses_about(state, mask)) {
    bool has_way = false;
    for (const Claim& claim : std::span(state.facts[place].alternatives))
      has_way = has_way || is_possible(state, claim);
    if (!has_way) return true;
  }
  return false;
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

// In `n == 1 or n <= 4 or m == 2`, supposing the first proves the second, so the first goes.
void prune_alternatives(AlgebraState& state, Vec<Claim>& alternatives, bool through_clauses) {
  if (alternatives.size() > most_pruned_alternatives) return;
  for (size_t i = alternatives.size(); i-- > 0 && alternatives.size() > 1;) {
    const Trial trial(state);
    Learner learner(state, !is_crowded(state));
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
