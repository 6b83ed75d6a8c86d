// What several families of rules share.
#pragma once

#include "context/context.hpp"
#include "registry/families.hpp"

namespace symshape::detail {

/// The rule of an operator whose outputs all have the first input's shape.
void same_shape(Context& op);

/// Gives the first output the shape that all inputs broadcast to, and returns it.
Dims broadcast_inputs(Context& op);
/// The same, as a rule.
inline void broadcast_only(Context& op) { broadcast_inputs(op); }
/// The rule of an operator that hands its input on.
inline void identity(Context& op) { op.output(0).set(op.input(0).value()); }

/// Whether an input's elements may be copied to the first output. A model that mixes element types still gets shapes.
inline bool has_output_type(Context& op, int64_t input) { return op.input(input).dtype() == op.output(0).dtype(); }

/// Requires this shape of an input, if it is present, and returns what the two say together. An unknown dim is free.
Dims require_shape(Context& op, const Input& input, const Dims& expected);
Dims require_shape(Context& op, const Input& input, std::initializer_list<Operand> expected);
/// For weights that ONNX Runtime reads as flat memory: any shape with enough elements runs.
void require_shape_or_more(Context& op, const Input& input, std::initializer_list<Operand> expected);

/// Input::dims<Rank>(), for an input of which ONNX Runtime reads the first dims and overlooks any others.
template <size_t Rank>
std::array<Expr, Rank> first_dims(Context& op, const Input& input) {
  if (op.by_specification() || input.type().dims.size() <= Rank) return input.dims<Rank>();
  std::array<Expr, Rank> result;
  for (size_t axis = 0; axis < Rank; ++axis) result[axis] = input.dim(static_cast<int64_t>(axis));
  return result;
}

// Rules of standard operators that other domains repeat.
void range(Context& op);  // its delta may be absent
void slice_node(Context& op);
void gather_nd(Context& op);
void grid_sample(Context& op);
void resize(Context& op);
void pad_by(Context& op, const Dims& amounts);

/// The shape of these tensors joined along an axis, which may be negative.
Dims concatenated(Context& op, std::span<const Input> parts, int64_t axis);

/// The first of the parts whose rank is known, or else the last. There is at least one.
const Input& best_ranked(std::span<const Input> parts);
/// What a reduction leaves of the dims, by the attribute keepdims. No axes stand for all.
Dims reduced(Context& op, const Dims& dims, const Integers& axes);

/// Walks the elements of a small constant shape in row-major order: `for (Position at(dims); at; ++at)`.
class Position {
 public:
  /// A shape that is not constant and small has no positions.
  Position(Context& op, const Dims& dims);

  explicit operator bool() const { return remaining_ > 0; }
  Position& operator++();
  const Integers& index() const { return index_; }

 private:
  Integers sizes_;
  Integers index_;
  int64_t remaining_;
};

/// A small input's elements, by index.
class Table {
 public:
  explicit Table(const Input& input) : dims_(input.dims()), elements_(input.elements()) {}

  /// The index is aligned at its end, and a dim of 1 is broadcast. Outside the tensor, the element is unknown.
  Element operator[](const Integers& index) const;

 private:
  Dims dims_;
  Elements elements_;
};

/// Fills a small output with `element_at(index)`.
void compute_elements(Context& op, const Output& output, const Dims& shape,
                      FunctionRef<Element(const Integers&)> element_at);

/// Requires that the indices, which count from either end, lie on an axis of this size.
void require_indices(Context& op, const Input& indices, Expr size);
/// The same, but only where `count` is not 0.
void require_indices(Context& op, const Input& indices, Expr size, Expr count);

// What ONNX Runtime and PyTorch both have. These are inline, so that a build with neither holds no code for them.
inline void embedding(Context& op) {
  const auto [rows, width] = op.input(0).dims<2>();
  require_indices(op, op.input(1), rows);
  op.output(0).set_shape(op.input(1).dims() + op.dims({width}));
}

/// Windows along an axis become that axis, and their elements a new last one.
inline Dims unfolded(Context& op, Dims dims, int64_t axis, Expr size, Expr step) {
  op.require_at_least(step, 1, "the step");
  op.require_at_least(dims[axis], size, "the unfolded dim");
  dims[axis] = floor_div(dims[axis] - size, step) + 1;
  dims.push_back(size);
  return dims;
}

}  // namespace symshape::detail
