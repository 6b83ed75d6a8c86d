// Which input axis an output axis comes from, by the operator's traits.
#pragma once

#include "results/results.hpp"

namespace symshape::detail {

struct AxisOrigin {
  ValueId input = none;  // `none` if the node itself decides the size, as by an attribute
  size_t axis = 0;
};

/// For an axis of an output of this rank. Nothing if the operator names no single origin for it.
std::optional<AxisOrigin> origin_of_axis(const Results& results, NodeId node, size_t axis, size_t rank);

}  // namespace symshape::detail
