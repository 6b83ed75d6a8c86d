// Searches among clauses: supposes an alternative or its opposite, sees what follows, and takes it back.
#include "reasoning/learner.hpp"

namespace symshape::detail::symbolic {
namespace {

// Pruning tries each alternative against each other one.
constexpr size_t most_pruned_alternatives = 6;
// Of the newest known clauses that share a symbol with a question, this many are split into their cases.
constexpr size_t most_split_clauses = 3;

// Each supposition goes through the listed facts, so a search among many would make a large model slow.
bool is_crowded(const AlgebraState& state) {
  constexpr size_t most_facts = 12;
  size_t live = 0;
  for (const Fact& fact : state.recent_facts()) live += fact.retired ? 0U : 1U;
  return live > most_facts;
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

}  // namespace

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

}  // namespace symshape::detail::symbolic
