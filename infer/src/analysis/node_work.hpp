// The multiply-adds of one run of one node.
#pragma once

#include "results/results.hpp"
#include "symshape/cost.hpp"

namespace symshape::detail {

/// What the counts of a node are made from. A size that depends on contents is given as its bound.
class Work {
 public:
  Work(const Results& results, Arena& scratch, NodeId node) : results_(results), scratch_(scratch), id_(node) {}

  bool has_input(size_t index) const { return input(index) != none; }
  /// 0 if it is unknown.
  size_t rank(size_t index) const;
  /// A negative axis counts from the back. Unknown past the rank.
  Expr dim(size_t index, int64_t axis) { return dim_of(input(index), axis); }
  Expr output_dim(size_t index, int64_t axis) { return dim_of(output(index), axis); }
  /// The product of the dims from `first_axis` on.
  Expr count(size_t index, size_t first_axis = 0) { return count_of(input(index), first_axis); }
  Expr output_count() { return count_of(output(0), 0); }
  /// The one element of an input, if it is a closed form.
  Expr scalar(size_t index) const;
  /// For a size that the node may not use up.
  Expr at_most(Expr size) {
    is_bound = true;
    return size;
  }
  Expr constant(int64_t value) const { return results_.algebra.constant(value); }
  Node node() const { return {&results_.model, id_}; }
  Arena& scratch() const { return scratch_; }
  /// The index of the input that holds the weights.
  size_t weights() const { return results_.traits_of(record_.op).weights; }

  bool is_bound = false;

 private:
  ValueId input(size_t index) const;
  ValueId output(size_t index) const;
  Expr dim_of(ValueId id, int64_t axis);
  Expr count_of(ValueId id, size_t first_axis);

  const Results& results_;
  Arena& scratch_;
  NodeId id_;
  const NodeRecord& record_ = results_.model.nodes[id_];
};

struct WorkRule {
  Expr (*count)(Work& work) = nullptr;  // null for an operator that is light, or has no count
  bool is_light = true;
};

/// For an operator that has a built-in rule.
WorkRule work_rule_of(const OperatorRecord& op);

}  // namespace symshape::detail
