// Which tensors are a model's weights.
#pragma once

#include "results/results.hpp"

namespace symshape::detail {

/// Whether an inferred value is an initializer, or the output of a Constant.
bool is_weight(const Results& results, ValueId id);

struct FunctionWeight {
  DataType dtype = DataType::unknown;
  Expr count;  // of its elements; unknown for impossible dims
};

/// A function's values have no types of their own, so its weights are read from the file: once, however often it is
/// called. A tensor that a call passes as an attribute counts at that call.
Vec<FunctionWeight> weights_of_functions(const Results& results, Arena& arena);

}  // namespace symshape::detail
