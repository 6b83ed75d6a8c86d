// Infers one node without a model:
//
//   SingleNode conv;
//   conv.input().tensor(DataType::float32, {"n", 3, "h", "w"});
//   conv.input().tensor(DataType::float32, {8, 3, 3, 3});
//   conv.op("", "Conv", 21).integers("strides", {2, 2});
//   Result<Inference> inference = conv.infer();
//   Type type = inference->type_of(conv.output(0));
#pragma once

#include <optional>

#include "symshape/builder.hpp"
#include "symshape/inference.hpp"

namespace symshape {

/// Add the inputs in order, then name the operator, then infer. It must outlive the inferences that it gives.
class SYMSHAPE_API SingleNode {
 public:
  /// A node can have this many inputs, and as many outputs.
  static constexpr size_t most_values = 64;

  explicit SingleNode(const Memory& memory = {}) : memory_(memory), builder_(memory) {}

  /// Adds an input. The result states its type.
  TypeBuilder input();
  /// Adds a constant input. The result takes its elements.
  TensorBuilder constant_input(DataType dtype, ListArgument<int64_t> dims);
  /// Leaves an optional input out.
  void skip_input();
  /// Names the operator, once. The result takes its attributes.
  NodeBuilder op(std::string_view domain, std::string_view name, int64_t opset, size_t output_count = 1);

  /// As symshape::infer(). The first call ends the building.
  Result<Inference> infer(const Options& options = {});
  /// Null before infer(), and past the last one.
  Value output(size_t index) const;

 private:
  Memory memory_;
  ModelBuilder builder_;
  std::optional<Model> model_;
  uint64_t skipped_ = 0;  // a bit for each input
  size_t input_count_ = 0;
  size_t output_count_ = 0;
};

}  // namespace symshape
