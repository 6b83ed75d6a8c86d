// The cost of a model, with the work inside its functions.
#pragma once

#include <optional>

#include "symshape/cost.hpp"
#include "symshape/fold.hpp"

namespace symshape::report {

struct WholeCost {
  /// If the model calls its functions, the cost's nodes and formulas belong to this.
  std::optional<Folding> inlined;
  Cost cost;
  /// Of the model as it is, since inlining would count a function's weights once for each call.
  int64_t parameters = 0;
};

/// `options` are those that the inference was made with. The model and the inference must outlive the result.
Result<WholeCost> count_whole_cost(const Model& model, const Inference& inference, const Options& options);

}  // namespace symshape::report
