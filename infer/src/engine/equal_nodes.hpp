#pragma once

#include "results/results.hpp"

namespace symshape::detail {

/// Finds nodes that give equal values in one run of their graph: the same deterministic operator with the same
/// attributes, on the same values or on the results of such nodes. It looks only at the nodes that it is asked about,
/// and at what lies shortly before them.
class EqualNodes {
 public:
  explicit EqualNodes(const Results& results) : results_(results) {}

  /// One node that stands for all those found equal to this one. `none` if two runs of the node itself may differ.
  /// The node's operator and those before it have been dispatched.
  NodeId representative(NodeId id) { return representative(id, 0); }

 private:
  NodeId representative(NodeId id, int depth);
  ValueId number_of(ValueId id, int depth);
  bool is_deterministic(const NodeRecord& node) const;
  bool are_equal(const NodeRecord& a, const NodeRecord& b) const;

  const Results& results_;
  const ModelData& model_ = results_.model;
  HashTable<NodeId> representatives_{results_.arena};
  Vec<ValueId> numbers_{results_.arena};  // by ValueId: a value that is equal to it; `none` until asked for
};

}  // namespace symshape::detail
