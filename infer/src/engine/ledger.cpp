#include "engine/ledger.hpp"

namespace symshape::detail {

Ledger::Mark Ledger::mark() const {
  return {conditions_.size(), requirement_count_,      error_count_,
          warnings_.size(),   inferred_graphs_.size(), entry_conditions_.size()};
}

void Ledger::roll_back(const Mark& mark) {
  conditions_.truncate(mark.conditions);
  requirement_count_ = mark.requirements;
  errors_.truncate(mark.errors);
  error_count_ = mark.errors;
  warnings_.truncate(mark.warnings);
  roll_back_graphs(mark);
}

void Ledger::roll_back_graphs(const Mark& mark) {
  inferred_graphs_.truncate(mark.inferred_graphs);
  entry_conditions_.truncate(mark.entry_conditions);
}

void Ledger::start_again(const Mark& start) {
  size_t kept = start.conditions;
  for (const Condition& condition : conditions_since(start)) {
    if (!condition.clause.empty()) conditions_[kept++] = condition;
  }
  conditions_.truncate(kept);
  roll_back_graphs(start);
}

void Ledger::return_to(Path path) {
  skip_conditions_.truncate(path.skip_count);
  content_branches_ = path.content_branches;
}

void Ledger::remove_content_branch(const Mark& first, const Mark& end) {
  for (size_t i = first.conditions; i < end.conditions; ++i) --conditions_[i].content_branches;
}

void Ledger::add_condition(std::optional<Assumption::Kind> kind, NodeId node, Clause claim, std::string_view text) {
  Vec<Relation> whole(arena_, claim.empty() ? Clause() : skip_conditions_.view());
  const auto skip_count = static_cast<uint32_t>(whole.size());
  whole.append(claim);
  const Clause clause = arena_.copy(whole.view());
  if (!arena_.failed()) conditions_.push_back({kind, node, clause, skip_count, content_branches_, text});
}

void Ledger::add_requirement(NodeId node, Clause claim) {
  ++requirement_count_;
  add_condition(std::nullopt, node, claim, {});
}

void Ledger::add_assumption(Assumption::Kind kind, NodeId node, Clause claim, std::string_view text) {
  if (kind == Assumption::Kind::guess) ++requirement_count_;
  add_condition(kind, node, claim, text);
}

void Ledger::replace_claim(const Condition& condition, Relation claim) {
  const std::span<Relation> clause = arena_.copy(condition.clause);
  if (clause.empty()) return;
  clause.back() = claim;
  conditions_[static_cast<size_t>(&condition - conditions().data())].clause = clause;
}

bool Ledger::has_just_assumed(Assumption::Kind kind, Relation claim) const {
  // Looking further back would take quadratic time. The report merges the repeats that remain.
  constexpr size_t most_compared = 32;
  const Clause skips = skip_conditions_;
  for (size_t back = 1; back <= conditions_.size() && back <= most_compared; ++back) {
    const Condition& earlier = conditions_[conditions_.size() - back];
    if (earlier.assumed_as == kind && same_items(earlier.claim(), {&claim, 1}) && earlier.skip_count <= skips.size() &&
        same_items(earlier.skip_conditions(), skips.first(earlier.skip_count))) {
      return true;
    }
  }
  return false;
}

void Ledger::add_error(Diagnostic::Kind kind, NodeId node, const Text& text) {
  ++error_count_;
  if (errors_.size() < most_diagnostics) errors_.push_back({kind, node, text.keep()});
}

void Ledger::add_warning(Diagnostic::Kind kind, NodeId node, const Text& text) {
  if (warnings_.size() == most_diagnostics) return;
  // A second pass finds the first one's warnings again.
  for (const DiagnosticRecord& earlier : warnings_) {
    if (earlier.node == node && earlier.text == text.view()) return;
  }
  warnings_.push_back({kind, node, text.keep()});
}

}  // namespace symshape::detail
