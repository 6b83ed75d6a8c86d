// The numbers that a node's kernel needs, whether they come from attributes, defaults, inputs or the request's sizes.
//
//     std::vector<int64_t> buffer(parameters.buffer_size());
//     const Result<ResolvedParameters> resolved = parameters.resolve(request, buffer);
//     const std::span<const int64_t> pads = *resolved->of(conv.index(), Parameter::pads);
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "symshape/evaluator.hpp"

namespace symshape {

namespace detail {
struct ParameterData;
}  // namespace detail

/// Of operators in ai.onnx. Each is a list. Later releases may add more.
enum class Parameter : uint8_t {
  kernel_shape,  ///< Of convolutions and pools, one for each spatial axis, as are the next two.
  strides,
  dilations,
  /// All beginnings, then all ends: of those spatial axes after auto_pad and output_shape, or of all of Pad's axes.
  /// Some may be negative.
  pads,
  /// Of Slice, one for each of the input's axes, as are the next two. The elements are start, start + step and so on,
  /// short of the end. Both bounds count from the front and are clamped, so a backward cut through element 0 ends at
  /// -1.
  starts,
  ends,
  steps,
  split,  ///< The length of each of Split's outputs.
  perm,   ///< Of Transpose.
  axis,   ///< One number that is not negative.
  /// None is negative. Those of reductions, Squeeze and Unsqueeze ascend without repeats, and a reduction that has
  /// none does not reduce.
  axes,
};

/// The parameters in one request. It is a view, valid while its NodeParameters live and its buffer is not used again.
class SYMSHAPE_API ResolvedParameters {
 public:
  /// `node` is a Node::index(). Absent if the node has no such parameter, or if the request does not decide all of it.
  std::optional<std::span<const int64_t>> of(size_t node, Parameter parameter) const;

  /// Internal.
  ResolvedParameters(const detail::ParameterData* data, const int64_t* numbers) : data_(data), numbers_(numbers) {}

 private:
  const detail::ParameterData* data_;
  const int64_t* numbers_;
};

/// The parameters of all nodes that were inferred, which those in functions are not. Where ONNX Runtime and the
/// specification differ, they follow Options::semantics. It is immutable, so threads may share it, each with a buffer
/// of its own, and it may outlive its Inference and its Model.
class SYMSHAPE_API NodeParameters {
 public:
  /// It fails if Inference::status() does, and for lack of memory.
  static Result<NodeParameters> create(const Inference& inference);

  NodeParameters(NodeParameters&& other) noexcept;
  NodeParameters& operator=(NodeParameters&& other) noexcept;
  ~NodeParameters();

  /// Valid as long as the Inference. One that depends on a tensor's contents is unknown. Absent if the node has no such
  /// parameter, or if a rank or the axes are unknown.
  std::optional<std::span<const Expr>> formulas_of(size_t node, Parameter parameter) const;

  /// The elements that resolve()'s buffer needs.
  size_t buffer_size() const;
  /// The request must be of the same Inference. It allocates nothing, and fails if the request did.
  Result<ResolvedParameters> resolve(const Evaluation& request, std::span<int64_t> buffer) const;

 private:
  explicit NodeParameters(detail::ParameterData* data) : data_(data) {}

  detail::ParameterData* data_;
};

}  // namespace symshape
