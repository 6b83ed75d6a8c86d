// Frees a dim that was 1. Its old size leaves no trace in the constants, so it is taken for a count of samples, and the
// repaired model does to each of them what the old one did to its only one.
#pragma once

#include "fold/repair/edits.hpp"

namespace symshape::detail {

/// The stage has the dim at 1, and `inputs` are all its places. Gives the patched model, or no bytes and some pins.
Result<Bytes> repair_samples(FoldData& data, std::span<const FreedDim> inputs);

}  // namespace symshape::detail
