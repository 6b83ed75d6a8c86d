// Derives one node's parameters from its attributes and from what was inferred of its operands.
#pragma once

#include "results/results.hpp"
#include "symshape/parameters.hpp"

namespace symshape::detail {

struct ParameterFormulas {
  Parameter parameter = Parameter::axis;
  std::span<const Expr> formulas;
};

/// Appends to `found`, in whose arena the formulas lie. A rule may give up before it sees that its node is
/// malformed, so nothing here trusts the node.
void derive_parameters(const Results& results, NodeId node, Vec<ParameterFormulas>& found);

}  // namespace symshape::detail
