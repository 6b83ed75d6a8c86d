// Derives one node's parameters from its attributes and from what was inferred of its operands.
#pragma once

#include "results/results.hpp"
#include "symshape/parameters.hpp"

namespace symshape::detail {

struct ParameterFormulas {
  Parameter parameter = Parameter::axis;
  std::span<const Expr> formulas;
};

/// Appends to `found`, in whose arena the formulas lie. A node that is malformed, as one in a branch may be, gets what
/// can be read of it.
void derive_parameters(const Results& results, NodeId node, Vec<ParameterFormulas>& found);

}  // namespace symshape::detail
