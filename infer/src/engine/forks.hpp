// A rank that depends on a case, where a later node may accept only one of the two ranks.
//
// PyTorch writes `x.squeeze(-1)` as an If on `t == 1`. To learn whether a Gemm further on rules out a side, the engine
// looks ahead: it infers the nodes from the If on under each side in turn, and forgets the results. Every run of a
// graph runs all of its nodes, so a side under which one has an error is taken by no successful run.
#pragma once

#include <optional>
#include <utility>

#include "engine/ledger.hpp"
#include "values/types.hpp"

namespace symshape::detail {

class Engine;

struct Fork {
  /// The state before a node, from which it can be inferred afresh.
  struct Start {
    Ledger::Mark ledger;
    Algebra::Mark facts;
    SymbolId first_symbol = 0;
    size_t requirements_when_undecided = SIZE_MAX;
  };

  Relation condition;  // unknown if contents decide
  bool is_own = true;  // false if it arose in the node's subgraph or function
  Start start = {};
};

class Forks {
 public:
  explicit Forks(Engine& engine) : engine_(engine) {}

  /// Says that the ranks of the current node's outputs depend on this.
  void note(Relation condition);
  /// For an If: whether its condition is to be taken as true or as false, if either.
  std::optional<bool> take_choice() { return std::exchange(choice_, std::nullopt); }

 private:
  friend class Engine;

  /// How one side fares.
  struct Trial {
    size_t survived = 0;  // nodes before the first error
    std::string_view error;
    std::span<const Condition> assumptions;  // on which the error may rest
  };

  /// Gives the pending fork to the node that has just ended, or drops it if there is nothing to decide.
  void adopt(const Fork::Start& start, std::span<const InferredValue* const> outputs);
  /// Decides what it can of the pending fork, which the first node has just left. Returns the fork that stays open.
  Fork* settle(std::span<const NodeId> nodes);
  bool decide(const Fork& fork, std::span<const NodeId> nodes);
  Trial try_side(const Fork& fork, bool side, std::span<const NodeId> nodes);
  void run_side(const Fork& fork, bool side, NodeId node);
  void rule_out(const Fork& fork, bool side, const Trial& trial, std::span<const NodeId> nodes);

  Engine& engine_;
  Fork* pending_ = nullptr;
  std::optional<bool> choice_;
  uint32_t open_trials_ = 0;
  uint64_t spare_visits_ = 0;  // for looking ahead, beside those of the pass itself
};

}  // namespace symshape::detail
