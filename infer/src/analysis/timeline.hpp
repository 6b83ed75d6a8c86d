// When each value is live, if the nodes run in order.
#pragma once

#include "symshape/detail/records.hpp"

namespace symshape::detail {

/// Each node is one step, which follows the steps of its subgraphs. Functions are not entered.
class Timeline {
 public:
  /// Both steps are included. They are `none` for a value in a function.
  struct Lifetime {
    uint32_t first = none;
    uint32_t last = none;
  };

  /// Check the arena afterwards.
  Timeline(Arena& arena, const ModelData& model);

  Vec<NodeId> steps;        // `none` for a graph without nodes
  Vec<Lifetime> lifetimes;  // by ValueId
  Vec<ValueId> values;      // in the order of their making

 private:
  uint32_t now() const { return static_cast<uint32_t>(steps.size()); }
  void add_graph(GraphId graph);
  void add_node(NodeId node);
  void add_value(ValueId value, uint32_t first, uint32_t last);
  void use(ValueId value);

  const ModelData& model_;
  Vec<NodeId> running_;    // by GraphId
  Vec<NodeId> last_user_;  // by ValueId: a node of the value's own graph
  Vec<uint32_t> step_of_;  // by NodeId
};

}  // namespace symshape::detail
