// The requirements and assumptions, as users read them and as the evaluator checks them.
#include "results/results.hpp"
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
  explicit ConditionReporter(Results& results) : results_(results), arena_(results.arena), algebra_(results.algebra) {}

  void report() {
    const Findings& findings = results_.findings;
    Group float_bounds(arena_);
    for (const AssumptionRecord& record : findings.assumptions) {
      if (record.kind != Assumption::Kind::exact_float) continue;
      const Relation bound{algebra_.polish(record.clause[0].value), record.clause[0].kind};
      if (algebra_.interval(bound.value).low < 0) float_bounds.add(arena_.copy(std::span(&bound, 1)), record.node);
    }

    algebra_.roll_back(results_.given_facts);
    list_assumptions();
    list_requirements();
    for (const SolvedClause& solved : float_bounds.solve(algebra_)) {
      list_assumption({Assumption::Kind::exact_float, float_bounds.nodes[solved.sources[0]], solved.clause, {}});
    }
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

  void list_assumption(const AssumptionRecord& record) {
    const std::string_view text = record.text.empty() ? text_of(record.clause) : record.text;
    if (!results_.assumptions.push_back({record.kind, text, Node(&results_.model, record.node)})) return;
    if (record.clause.empty() || !is_closed_clause(record.clause)) return;
    checks_.push_back({record.clause, false, results_.assumptions.size() - 1});
  }

  void list_assumptions() {
    for (const AssumptionRecord& record : results_.findings.assumptions) {
      if (record.kind == Assumption::Kind::exact_float) continue;
      list_assumption(record);
      if (record.kind == Assumption::Kind::guess && !record.clause.empty()) algebra_.assume(record.clause);
    }
  }

  // One that involves an opaque symbol says nothing that a user could check.
  void list_requirements() {
    Group certain(arena_);
    for (const RequirementRecord& record : results_.findings.requirements) {
      if (!record.conditional && is_closed_clause(record.clause)) certain.add(record.clause, record.node);
    }
    for (const SolvedClause& solved : certain.solve(algebra_)) {
      Vec<Node> nodes(arena_);
      for (const uint32_t source : solved.sources) {
        const Node node(&results_.model, certain.nodes[source]);
        if (nodes.empty() || (nodes[0] != node && nodes.back() != node)) nodes.push_back(node);
      }
      if (!results_.requirements.push_back({text_of(solved.clause), arena_.copy(nodes.view()), false})) return;
      checks_.push_back({solved.clause, true, results_.requirements.size() - 1});
    }

    NameTable listed(arena_);
    for (const RequirementRecord& record : results_.findings.requirements) {
      if (!record.conditional || !is_closed_clause(record.clause)) continue;
      const std::string_view text = text_of(record.clause);
      if (listed.find(text)) continue;
      listed.add(text);
      const Node node(&results_.model, record.node);
      results_.requirements.push_back({text, arena_.copy(std::span(&node, 1)), true});
    }
  }

  Results& results_;
  Arena& arena_;
  Algebra& algebra_;
  Vec<PendingCheck> checks_{arena_};
};

}  // namespace

void report_conditions(Results& results) { ConditionReporter(results).report(); }

}  // namespace symshape::detail
