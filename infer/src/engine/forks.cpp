#include "engine/forks.hpp"

#include <algorithm>

#include "engine/scope.hpp"

namespace symshape::detail {
namespace {

// The look ahead starts with this many nodes and grows by this factor, so it costs about what the error's distance
// does.
constexpr size_t horizon_step = 4;
// Each fork gets these, and half of the spare ones. So forks that stay open cannot starve later ones.
constexpr uint64_t visits_for_each_fork = 128;
// In `x.squeeze(4).squeeze(3).squeeze(2)`, a side of the first fork fails only since all sides of the others do.
constexpr uint32_t most_open_trials = 3;
constexpr int most_forks_in_a_node = 8;

Relation condition_of(const Fork& fork, bool side) { return side ? fork.condition : negation(fork.condition); }

// Such a bound can be stated for all runs, whichever side they take.
bool is_general_bound(const Algebra& algebra, const Condition& assumption, SymbolId first_inner) {
  const bool is_bound =
      assumption.assumed_as == Assumption::Kind::exact_float || assumption.assumed_as == Assumption::Kind::open_slice;
  return is_bound && !algebra.mentions_since(assumption.claim()[0].value, first_inner);
}

// What is known of a node's outputs and inside its subgraphs, which a trial overwrites.
class SavedValues {
 public:
  SavedValues(Engine& engine, NodeId node, const Ledger::Mark& start) : engine_(engine) {
    const ModelData& model = engine.model;
    save(model.outputs_of(model.nodes[node]));
    for (const GraphId graph : engine.ledger.inferred_graphs().subspan(start.inferred_graphs)) {
      save(model.graphs[graph].inputs);
      for (const NodeId inner : model.graphs[graph].nodes) save(model.outputs_of(model.nodes[inner]));
    }
  }

  void restore() const {
    for (const Entry& entry : entries_) engine_.values[entry.id] = entry.value;
  }

 private:
  struct Entry {
    ValueId id;
    const InferredValue* value;
  };

  void save(std::span<const ValueId> ids) {
    for (const ValueId id : ids) {
      if (id != none) entries_.push_back({id, engine_.values[id]});
    }
  }

  Engine& engine_;
  Vec<Entry> entries_{engine_.arena};
};

}  // namespace

void Forks::note(Relation condition) { pending_ = engine_.arena.make<Fork>(condition); }

void Forks::adopt(const Fork::Start& start, std::span<const InferredValue* const> outputs) {
  bool lacks_rank = false;
  for (const InferredValue* output : outputs) lacks_rank = lacks_rank || !innermost(*output->type).has_rank;
  pending_->start = start;
  if (!lacks_rank || engine_.ledger.error_count() > start.ledger.errors ||
      engine_.algebra.mentions_since(pending_->condition.value, start.first_symbol)) {
    pending_ = nullptr;
  }
}

Fork* Forks::settle(std::span<const NodeId> nodes) {
  for (int round = 0; pending_; ++round) {
    Fork* fork = std::exchange(pending_, nullptr);
    const bool may_look = nodes.size() > 1 && round < most_forks_in_a_node && open_trials_ < most_open_trials;
    if (may_look && decide(*fork, nodes)) continue;
    // A node after the one that owns this graph may still decide it, if there is a formula to assume.
    fork->is_own = false;
    return fork->condition.value.known() ? fork : nullptr;
  }
  return nullptr;
}

bool Forks::decide(const Fork& fork, std::span<const NodeId> nodes) {
  const SavedValues saved(engine_, nodes[0], fork.start.ledger);
  const bool is_outermost = open_trials_ == 0;
  const uint64_t visits_of_pass = engine_.visits_left_;
  if (is_outermost) {
    engine_.visits_left_ = visits_for_each_fork + spare_visits_ / 2;
    spare_visits_ -= spare_visits_ / 2;
  }
  Trial yes;
  Trial no;
  size_t horizon = 0;
  while (std::min(yes.survived, no.survived) == horizon && horizon < nodes.size() && engine_.visits_left_ > 0) {
    horizon = std::min(std::max<size_t>(horizon, 1) * horizon_step, nodes.size());
    no = try_side(fork, false, nodes.first(horizon));
    yes = try_side(fork, true, nodes.first(std::min(horizon, no.survived + 1)));
  }
  if (is_outermost) spare_visits_ += std::exchange(engine_.visits_left_, visits_of_pass);

  // A node that fails on both sides has a fault of its own, which the user should see without a guess at the side.
  // Within a trial, either side will do to show the error.
  const bool is_decided = yes.survived != no.survived || (no.survived < horizon && !is_outermost);
  if (!is_decided || engine_.stopped()) {
    saved.restore();
    return false;
  }
  const bool side = yes.survived < no.survived;
  rule_out(fork, side, side ? yes : no, nodes);
  return true;
}

Forks::Trial Forks::try_side(const Fork& fork, bool side, std::span<const NodeId> nodes) {
  const std::optional<Diagnostic> obstacle = engine_.results.obstacle_to_annotation;
  const size_t undecided = engine_.requirements_when_undecided_;
  // A guess proves nothing.
  const bool guesses = std::exchange(engine_.options.auto_merge, false);
  ++open_trials_;

  Trial trial;
  Scope scope(engine_);
  bool has_failed = !scope.assume(condition_of(fork, side));
  while (!has_failed && trial.survived < nodes.size() && engine_.visits_left_ > 0 && !engine_.stopped()) {
    const NodeId node = nodes[trial.survived];
    engine_.count_visits(node, 1);
    trial.survived == 0 ? run_side(fork, side, node) : engine_.run_node(node);
    settle(nodes.subspan(trial.survived));
    has_failed = scope.failed();
    if (!has_failed) ++trial.survived;
  }
  // The other side has the same types, even if it skips the branch that shows them.
  has_failed = has_failed && !scope.has_type_error();
  Vec<Condition> assumptions(engine_.arena);
  for (const Condition& condition : scope.conditions()) {
    if (!has_failed || condition.is_requirement()) continue;
    has_failed = is_general_bound(engine_.algebra, condition, scope.first_symbol());
    assumptions.push_back(condition);
  }
  trial = {has_failed ? trial.survived : nodes.size(), scope.first_error(), engine_.arena.copy(assumptions.view())};
  scope.discard();

  --open_trials_;
  engine_.options.auto_merge = guesses;
  engine_.requirements_when_undecided_ = undecided;
  engine_.results.obstacle_to_annotation = obstacle;
  return trial;
}

void Forks::run_side(const Fork& fork, bool side, NodeId node) {
  if (fork.is_own) choice_ = side;
  engine_.run_rule(node, nullptr);
  choice_.reset();
}

void Forks::rule_out(const Fork& fork, bool side, const Trial& trial, std::span<const NodeId> nodes) {
  Ledger& ledger = engine_.ledger;
  if (fork.is_own) {
    ledger.roll_back(fork.start.ledger);
    engine_.algebra.roll_back(fork.start.facts);
    engine_.requirements_when_undecided_ = fork.start.requirements_when_undecided;
  } else {
    // The cache may hold inner nodes, which would not state their requirements again.
    ledger.roll_back_graphs(fork.start.ledger);
  }
  for (const Condition& bound : trial.assumptions) {
    if (bound.assumed_as) ledger.add_assumption(*bound.assumed_as, bound.node, bound.claim());
  }
  const Relation other = condition_of(fork, !side);
  if (other.value.known()) {
    // On a contradiction no run gets here, and then either side is right.
    engine_.require(nodes[trial.survived], {&other, 1});
  } else {
    engine_.warn_of_failure(nodes[0], side ? "then_branch" : "else_branch", trial.error);
  }
  run_side(fork, !side, nodes[0]);
}

}  // namespace symshape::detail
