// The requirements and assumptions, as users read them and as the evaluator checks them.
#include <algorithm>

#include "results/conclude.hpp"
#include "symshape/detail/formula_text.hpp"
#include "symshape/detail/solved_form.hpp"

namespace symshape::detail {
namespace {

bool is_closed_clause(Clause clause) {
  for (const Relation& relation : clause) {
    if (!relation.value.is_closed()) return false;
  }
  return true;
}

class ConditionReporter {
 public:
  explicit ConditionReporter(Engine& engine) : engine_(engine) {}

  void report() {
    Group float_bounds(arena_);
    Group slice_bounds(arena_);
    Group certain(arena_);
    for (const Condition& condition : conditions_) {
      if (condition.is_requirement() && condition.content_branches == 0) add_requirement(certain, condition);
      if (condition.assumed_as == Assumption::Kind::exact_float) add_bound(float_bounds, condition);
      if (condition.assumed_as == Assumption::Kind::open_slice) add_bound(slice_bounds, condition);
    }

    algebra_.roll_back(engine_.given_facts);
    for (const Margin& margin : margins_) {
      const Relation bound = at_least(algebra_.upper_bound(margin.formula), 0);
      if (bound.value.known() && !bound.value.constant()) certain.add(arena_.copy(std::span(&bound, 1)), margin.node);
    }
    list_assumptions();
    list_requirements(certain);
    list_bounds(Assumption::Kind::exact_float, float_bounds);
    list_bounds(Assumption::Kind::open_slice, slice_bounds);
    // A clause may be solved into any number of lines, so only now do the reports stay where they are.
    for (const PendingCheck& check : checks_) {
      results_.checks.push_back({check.clause, check.is_requirement ? &results_.requirements[check.index] : nullptr,
                                 check.is_requirement ? nullptr : &results_.assumptions[check.index]});
    }
  }

 private:
  struct PendingCheck {
    Clause clause;
    bool is_requirement;
    size_t index;  // among the requirements, or else the assumptions
  };

  /// It is not negative. Under the facts that it led to, that would say nothing.
  struct Margin {
    Expr formula;
    NodeId node;
  };

  struct Group {
    explicit Group(Arena& arena) : clauses(arena), nodes(arena) {}

    void add(Clause clause, NodeId node) {
      if (nodes.push_back(node)) clauses.push_back(clause);
    }
    Vec<SolvedClause> solve(Algebra& algebra) const {
      Vec<SolvedClause> solved(clauses.arena());
      if (!clauses.empty() && !clauses.arena().failed()) solve_clauses(algebra, clauses, solved);
      if (clauses.arena().failed()) solved.clear();
      return solved;
    }

    Vec<Clause> clauses;
    Vec<NodeId> nodes;
  };

  std::string_view text_of(Clause clause) {
    Text text(arena_);
    print_clause(text, algebra_, clause);
    return text.keep();
  }

  // One that involves an opaque symbol says nothing that a user could check. But if it gives that symbol a formula, the
  // formula must keep to the symbol's bounds: `nonzero_0 == n - 5` requires `n >= 5`.
  void add_requirement(Group& certain, const Condition& condition) {
    if (is_closed_clause(condition.clause)) return certain.add(condition.clause, condition.node);
    // Where its path is skipped, a symbol may have no value, and then no bounds.
    if (condition.skip_count > 0) return;
    Vec<SymbolId> symbols(arena_);
    for (const Relation& relation : condition.clause) algebra_.collect_symbols(relation.value, symbols);
    for (const SymbolId id : symbols) {
      const SymbolRecord& symbol = algebra_.symbol(id);
      const Expr size = algebra_.polish(algebra_.symbol_expr(id));
      if (symbol.kind != SymbolKind::opaque || !size.is_closed()) continue;
      for (const Expr margin : {size - symbol.range.low, size - symbol.low, symbol.high - size})
        margins_.push_back({margin, condition.node});
    }
  }

  // Where a branch has no condition that can be checked, its bound is stated for all runs. That is stricter than need
  // be, but such bounds never contradict each other, and an unchecked one would let a wrong size through.
  void add_bound(Group& bounds, const Condition& condition) {
    const Relation bound{algebra_.polish(condition.claim()[0].value), condition.claim()[0].kind};
    if (algebra_.interval(bound.value).low >= 0) return;
    Vec<Relation> clause(arena_);
    for (const Relation& skip : condition.skip_conditions()) {
      if (skip.value.is_closed() && !algebra_.proves(negation(skip))) clause.push_back(skip);
    }
    clause.push_back(bound);
    bounds.add(arena_.copy(clause.view()), condition.node);
  }

  void list_assumption(Assumption assumption, Clause clause) {
    if (!clause.empty()) assumption.alternatives = comparisons_of(algebra_, clause);
    if (!results_.assumptions.push_back(assumption)) return;
    if (clause.empty() || assumption.conditional || !is_closed_clause(clause)) return;
    checks_.push_back({clause, false, results_.assumptions.size() - 1});
  }

  void list_bounds(Assumption::Kind kind, const Group& bounds) {
    for (const SolvedClause& solved : bounds.solve(algebra_)) {
      list_assumption({kind, text_of(solved.clause), Node(&results_.model, bounds.nodes[solved.sources[0]])},
                      solved.clause);
    }
  }

  void list_assumptions() {
    NameTable guesses(arena_);
    for (const Condition& condition : conditions_) {
      if (condition.is_requirement() || condition.assumed_as == Assumption::Kind::exact_float ||
          condition.assumed_as == Assumption::Kind::open_slice)
        continue;
      const bool has_formula = is_closed_clause(condition.skip_conditions());
      const Clause clause = has_formula ? condition.clause : condition.claim();
      const Assumption assumption{*condition.assumed_as, condition.text.empty() ? text_of(clause) : condition.text,
                                  Node(&results_.model, condition.node),
                                  !clause.empty() && (condition.content_branches > 0 || !has_formula)};
      if (assumption.kind == Assumption::Kind::guess && !clause.empty()) {
        if (guesses.find(assumption.text)) continue;
        if (!assumption.conditional) {
          guesses.add(assumption.text);
          algebra_.assume(clause);
        }
      }
      list_assumption(assumption, clause);
    }
  }

  // A new bound is not tried against every earlier fact, so `a*b == 2` and then `b >= 3` pass their nodes. Solved, the
  // bounds come first.
  void refuse_contradiction(size_t first_check) {
    if (engine_.ledger.error_count() > 0 || checks_.size() < first_check + 2) return;
    const Algebra::Mark facts = algebra_.mark();
    for (const PendingCheck& check : checks_.view().subspan(first_check)) {
      if (algebra_.assume(check.clause).kind != Lesson::Kind::contradiction) continue;
      const Requirement& requirement = results_.requirements[check.index];
      const NodeId node = requirement.nodes.empty() ? none : requirement.nodes[0].index();
      Text text(arena_);
      if (node != none) describe_node(text, results_.model, node);
      text << " requires " << requirement.text << ", which the other requirements rule out";
      engine_.ledger.add_error(Diagnostic::Kind::sizes, node, text);
      break;
    }
    algebra_.roll_back(facts);
  }

  void list_requirements(const Group& certain) {
    const size_t first_check = checks_.size();
    for (const SolvedClause& solved : certain.solve(algebra_)) {
      Vec<Node> nodes(arena_);
      for (const uint32_t source : solved.sources) {
        const Node node(&results_.model, certain.nodes[source]);
        if (nodes.empty() || (nodes[0] != node && nodes.back() != node)) nodes.push_back(node);
      }
      if (!results_.requirements.push_back(
              {text_of(solved.clause), arena_.copy(nodes.view()), false, comparisons_of(algebra_, solved.clause)}))
        return;
      checks_.push_back({solved.clause, true, results_.requirements.size() - 1});
    }
    refuse_contradiction(first_check);

    NameTable listed(arena_);
    const bool has_conditional = std::ranges::any_of(conditions_, &Condition::content_branches);
    for (size_t i = 0; has_conditional && i < results_.requirements.size(); ++i)
      listed.add(results_.requirements[i].text);
    for (const Condition& record : conditions_) {
      if (!record.is_requirement() || record.content_branches == 0 || !is_closed_clause(record.clause)) continue;
      const std::string_view text = text_of(record.clause);
      if (listed.find(text)) continue;
      listed.add(text);
      const Node node(&results_.model, record.node);
      results_.requirements.push_back(
          {text, arena_.copy(std::span(&node, 1)), true, comparisons_of(algebra_, record.clause)});
    }
  }

  Engine& engine_;
  Results& results_ = engine_.results;
  Arena& arena_ = engine_.arena;
  Algebra& algebra_ = engine_.algebra;
  std::span<const Condition> conditions_ = engine_.ledger.conditions();
  Vec<Margin> margins_{arena_};
  Vec<PendingCheck> checks_{arena_};
};

}  // namespace

void report_conditions(Engine& engine) { ConditionReporter(engine).report(); }

}  // namespace symshape::detail
