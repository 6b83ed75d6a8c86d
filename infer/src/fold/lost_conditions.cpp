#include "fold/lost_conditions.hpp"

#include "engine/input_symbols.hpp"
#include "engine/stored_assumptions.hpp"

namespace symshape::detail {
namespace {

std::string_view text_of(const Check& check) {
  return check.requirement ? check.requirement->text : check.assumption->text;
}

bool comes_from_a_node(const Check& check) {
  return check.requirement || check.assumption->kind == Assumption::Kind::exact_float ||
         check.assumption->kind == Assumption::Kind::open_slice;
}

// It becomes a fact if it is not, so that what follows from it is not listed too.
bool is_implied(const Results& results, std::string_view condition, Arena& arena) {
  Vec<Clause> clauses(arena);
  if (!parse_condition(results.algebra, condition, resolver_for(results.input_names), clauses).ok()) return false;
  bool is_implied = true;
  for (const Clause clause : clauses) {
    for (const Relation& relation : clause) is_implied = is_implied && relation.value.known();
    is_implied = results.algebra.assume(clause).kind == Lesson::Kind::nothing_new && is_implied;
  }
  return is_implied;
}

// Whether a dim counts as the length of a cache, and so may be 0, depends on the nodes that read it.
void find_changed_ranges(const Results& before, const Results& after, Vec<std::string_view>& lost) {
  for (SymbolId id = 0; id < before.input_symbol_count; ++id) {
    const SymbolRecord& old = before.algebra.symbol(id);
    const NamedSize* named = after.input_names.find(old.name);
    const std::optional<SymbolId> now = named ? after.algebra.as_symbol(named->size) : std::nullopt;
    if (!now || after.algebra.symbol(*now).range.low == old.range.low) continue;
    Text text(lost.arena());
    append_name(text, old.name);
    lost.push_back((text << " >= " << old.range.low).keep());
  }
}

}  // namespace

void find_lost_conditions(const Results& before, const Results& after, Vec<std::string_view>& lost) {
  Arena& arena = lost.arena();
  find_changed_ranges(before, after, lost);
  NameTable listed(arena);
  for (const Check& check : after.checks) {
    if (!listed.find(text_of(check))) listed.add(text_of(check));
  }
  const Algebra::Mark start = after.algebra.mark();
  bool has_facts = false;
  for (const Check& check : before.checks) {
    if (!comes_from_a_node(check) || listed.find(text_of(check))) continue;
    if (!std::exchange(has_facts, true)) {
      for (const Check& remaining : after.checks) after.algebra.assume(remaining.clause);
    }
    if (!is_implied(after, text_of(check), arena)) lost.push_back(arena.copy(text_of(check)));
  }
  after.algebra.roll_back(start);
}

}  // namespace symshape::detail
