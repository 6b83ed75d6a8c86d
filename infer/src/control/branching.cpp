// If.
#include <algorithm>

#include "control/subgraph.hpp"
#include "registry/families.hpp"

namespace symshape::detail {
namespace {

struct Branch {
  Subgraph graph;
  Relation condition;
  InferredValues results;
};

void take_branch(Context& op, const Subgraph& branch, const Subgraph& other) {
  other.never_runs();
  const size_t errors = Engine::of(op).ledger.error_count();
  if (!branch.run()) return;
  if (Engine::of(op).ledger.error_count() > errors) branch.give_up();
  for (int64_t i = 0; i < op.output_count(); ++i) op.output(i).set(branch.output(i));
}

// Where this branch's facts make a dim equal to the other branch's, that spelling holds for both.
void adopt_spellings(Context& op, InferredValues& results, const InferredValues& others, SymbolId first_inner) {
  for (int64_t i = 0; i < results.size() && i < others.size(); ++i) {
    const InferredValue* own = results[i];
    const std::span<const Expr> dims = innermost(*others[i]->type).dims;
    if (innermost(*own->type).dims.size() != dims.size()) continue;
    const TypeNode* type = op.types().with_dims(own->type, [&](Expr dim, size_t axis) {
      const Expr other = dims[axis];
      return dim != other && !op.algebra().mentions_since(other, first_inner) && op.proves(equal(dim, other)) ? other
                                                                                                              : dim;
    });
    results[i] = op.make_value(type, own->contents, own->cause);
  }
}

// False if no successful run takes the branch.
bool try_branch(Context& op, Branch& branch, const InferredValues& others, SymbolId first_inner) {
  {
    Scope scope(Engine::of(op));
    const bool is_reached = scope.assume(branch.condition);
    if (is_reached && !branch.graph.run()) return true;
    if (is_reached && !scope.failed()) {
      branch.results = branch.graph.outputs();
      adopt_spellings(op, branch.results, others, first_inner);
      return true;
    }
    const std::string_view error = scope.first_error();
    scope.discard();
    if (is_reached) branch.graph.warn_of_failure(error);
  }
  op.require({negation(branch.condition)}, "neither branch can run");
  return false;
}

// One of the branches runs, whichever the contents choose. So if one needs `n <= 703` and the other `n <= 351`, the
// model needs `n <= 703 or n <= 351`. The same goes for their guesses.
void join_conditions(Context& op, const Ledger::Mark& before_yes, size_t yes_end, SymbolId first_inner,
                     std::optional<Assumption::Kind> kind) {
  constexpr size_t most_of_each = 4;
  Engine& engine = Engine::of(op);
  Vec<Clause> of_yes(engine.arena);
  Vec<Clause> of_no(engine.arena);
  size_t place = before_yes.conditions;
  for (const Condition& found : engine.ledger.conditions_since(before_yes)) {
    Vec<Clause>& side = place++ < yes_end ? of_yes : of_no;
    if (found.assumed_as == kind && !found.clause.empty() &&
        found.content_branches == engine.ledger.path().content_branches + 1 && side.size() < most_of_each &&
        std::ranges::none_of(found.clause, [&](const Relation& relation) {
          return op.algebra().mentions_since(relation.value, first_inner);
        }))
      side.push_back(found.clause);
  }
  for (const Clause first : of_yes) {
    for (const Clause second : of_no) {
      Vec<Relation> either(engine.arena, first);
      if (!either.append(second)) return;
      if (kind) engine.assume(*kind, op.node_id(), either.view());
      if (!kind) op.require(either.view(), "neither branch can run");
    }
  }
}

bool differ_in_rank(const TypeNode& a, const TypeNode& b) {
  return innermost(a).has_rank && innermost(b).has_rank && innermost(a).dims.size() != innermost(b).dims.size();
}

void if_node(Context& op) {
  Engine& engine = Engine::of(op);
  const std::optional<bool> choice = engine.forks.take_choice();
  const Expr condition = control_value(op.input(0), DataType::boolean);
  const InferredValues nothing = op.list<const InferredValue*>();
  Branch yes{{op, "then_branch", 0, op.output_count()}, unequal(condition, 0), nothing};
  Branch no{{op, "else_branch", 0, op.output_count()}, equal(condition, 0), nothing};
  if (!op.usable()) return;
  if (choice) return *choice ? take_branch(op, yes.graph, no.graph) : take_branch(op, no.graph, yes.graph);
  if (op.proves(yes.condition)) return take_branch(op, yes.graph, no.graph);

  const auto first_inner = static_cast<SymbolId>(op.algebra().symbol_count());
  const Ledger::Mark before_yes = engine.ledger.mark();
  if (op.proves(no.condition) || !try_branch(op, yes, nothing, first_inner))
    return take_branch(op, no.graph, yes.graph);
  const Ledger::Mark after_yes = engine.ledger.mark();
  const auto found_in_yes = [&] {
    return engine.ledger.conditions_since(before_yes).first(after_yes.conditions - before_yes.conditions);
  };
  if (!try_branch(op, no, yes.results, first_inner)) {
    // The first branch always runs after all, so its symbols have values outside it.
    if (!condition.known()) engine.ledger.remove_content_branch(before_yes, after_yes);
    engine.recall(found_in_yes());
    no.graph.never_runs();
    for (int64_t i = 0; i < op.output_count(); ++i) op.output(i).set(yes.results[i]);
    return;
  }
  if (!condition.known()) {
    join_conditions(op, before_yes, after_yes.conditions, first_inner, std::nullopt);
    join_conditions(op, before_yes, after_yes.conditions, first_inner, Assumption::Kind::guess);
  }
  if (!op.usable()) return;
  yes.graph.runs_only_if(yes.condition);
  no.graph.runs_only_if(no.condition);
  if (Scope again(engine); again.assume(yes.condition)) {
    engine.recall(found_in_yes());
    adopt_spellings(op, yes.results, no.results, first_inner);
  }

  Join join(op, condition.known() ? op.algebra().indicator(yes.condition) : Expr(), first_inner, "the branches of If");
  for (int64_t i = 0; i < op.output_count() && op.usable(); ++i) {
    op.output(i).set(join.of(yes.results[i], no.results[i]));
    if (differ_in_rank(*yes.results[i]->type, *no.results[i]->type)) op.note_fork(yes.condition);
  }
}

constexpr Row branching_rows[] = {
    {"If", 1, latest, "cond -> _+", "then_branch:graph else_branch:graph", if_node},
};

}  // namespace

constinit const Family branching_rules = family_of<onnx_domain, branching_rows>();

}  // namespace symshape::detail
