// Positions, and what is cut from them or joined to them: tensors of any length whose elements have a formula.
#pragma once

#include "context/context.hpp"

namespace symshape::detail {

/// Whether Contents::runs can describe elements of this type.
bool can_hold_runs(DataType dtype);

/// Gives an output that has its shape these runs, and the elements or the extent that follow from them.
void set_runs(Context& op, const Output& output, std::span<const Run> runs, Expr count);

/// The input's own runs. Most have none.
inline std::span<const Run> stored_runs(const Input& input) {
  return input && input.value()->contents ? input.value()->contents->runs : std::span<const Run>();
}

/// The element at a place in row-major order, which lies in the tensor.
Element element_in_runs(Context& op, std::span<const Run> runs, Expr place, DataType dtype);

/// The output holds `count` of the data's elements, from `start` on. False if no runs come of that.
bool cut_runs(Context& op, const Input& data, const Output& output, Expr start, Expr step, Expr count);

/// The first output holds all the elements of each input in turn.
void join_runs(Context& op);

}  // namespace symshape::detail
