// The axes along which an operator treats each index on its own, so that samples may lie side by side on them.
#pragma once

#include "results/results.hpp"

namespace symshape::detail {

/// One such direction through a node. The rows of a MatMul are a lane, and the axis that it sums over is none.
struct Lane {
  static constexpr int32_t absent = -1;

  enum class Kind : uint8_t {
    exact,       // every operand that has the axis has the same size there
    broadcast,   // or else 1
    indexed,     // the data's axis is addressed by indices, which must learn of the samples
    end_to_end,  // the node joins or cuts along the axis, which works where the samples are its innermost factor
  };

  Kind kind = Kind::exact;
  std::span<const int32_t> axes;  // for each input, then for each output
};

/// Appends the node's lanes. An operator that is not known here has none, nor have Reshape and Flatten.
void find_lanes(const Results& results, Node node, Vec<Lane>& lanes);

/// Which of a Slice's bounds belong to this axis of its data, if any.
std::optional<size_t> bound_on_axis(std::span<const Expr> axes, size_t bound_count, size_t axis, size_t rank);

}  // namespace symshape::detail
