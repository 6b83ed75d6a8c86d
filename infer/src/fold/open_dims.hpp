#pragma once

#include "results/results.hpp"

namespace symshape::detail {

/// After no trips, the specification leaves the later dims of a Loop's scan output open. Inference gives them the
/// body's sizes, but ONNX Runtime gives 0 for each that is not constant. So a size must not be read from there, and a
/// Reshape to those dims is not idle.
///
/// Marks, by ValueId, such outputs and all that follows from them. It leaves `is_open` empty if there can be none.
void find_open_dims(const Results& results, Vec<bool>& is_open);

}  // namespace symshape::detail
