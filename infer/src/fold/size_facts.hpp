// What folding knows of a model's sizes, in a form in which equal things are one pointer.
#pragma once

#include "results/requirement_scope.hpp"

namespace symshape::detail {

/// A small tensor of int64, int32 or bool that has a formula for every element.
struct SizeTensor {
  DataType dtype = DataType::int64;
  std::span<const int64_t> dims;
  std::span<const Expr> elements;
  bool is_constant = false;
  uint32_t id = 0;  // counts up from 0
};

/// After a failure of the arena, whatever is new comes out null.
class SizeFacts {
 public:
  SizeFacts(const Results& inferred, Arena& scratch);

  /// Null where nothing may be relied on.
  const TypeNode* type_of(ValueId value) const;
  /// The value's dims as an int64 vector. Null without a rank.
  const SizeTensor* shape_of(ValueId value);
  /// Null if the value is no size tensor.
  const SizeTensor* tensor_of(ValueId value);

  /// Null if an element is unknown.
  const SizeTensor* tensor(DataType dtype, std::span<const int64_t> dims, std::span<const Expr> elements);
  const SizeTensor* vector(std::span<const Expr> elements, DataType dtype = DataType::int64);
  /// An int64 scalar, or a vector of one.
  const SizeTensor* single(Expr element, bool is_vector);

  /// Such as "Reshape". Empty unless the operator is the standard's.
  std::string_view standard_op(const NodeRecord& node) const;
  const OperatorTraits& traits_of(const NodeRecord& node) const { return traits_[node.op]; }
  /// Whether a run may feed another value in place of this initializer.
  bool is_default(ValueId value) const { return value < is_default_.size() && is_default_[value]; }
  /// Whether a graph inside the value's own has a value of the same name, so that it cannot be named everywhere.
  bool is_shadowed(ValueId value) const { return value < is_shadowed_.size() && is_shadowed_[value]; }
  /// Whether it follows from dims that runtimes may not give; see open_dims.hpp.
  bool is_open(ValueId value) const { return value < is_open_.size() && is_open_[value]; }
  /// Whether an Identity of the model's opset can hand the value on.
  bool identity_takes(ValueId value) const;

  const Results& results;
  const ModelData& model = results.model;
  Algebra& algebra = results.algebra;
  Arena& arena;
  /// Of ai.onnx. 0 if it is not imported.
  int64_t opset = 0;

 private:
  void find_defaults();
  void find_shadowed();
  const SizeTensor* read_tensor(ValueId value);

  RequirementScope requirements_{results};
  HashTable<const SizeTensor*> tensors_{arena};
  Vec<std::optional<const SizeTensor*>> tensor_of_value_{arena};
  Vec<const SizeTensor*> shape_of_type_{arena};
  Vec<OperatorTraits> traits_{arena};  // by OperatorId
  Vec<bool> is_default_{arena};
  Vec<bool> is_shadowed_{arena};
  Vec<bool> is_open_{arena};
  HashTable<const TensorRecord*> default_tensors_{arena};
};

}  // namespace symshape::detail
