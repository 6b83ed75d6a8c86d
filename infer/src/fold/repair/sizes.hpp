// Frees the dims that were larger than 1. Their old sizes show in the constants, which may be read in several ways.
#pragma once

#include "fold/repair/edits.hpp"

namespace symshape::detail {

/// The options leave `dims` free. Gives the stage's model patched, or no bytes and some pins.
Result<Bytes> repair_sizes(FoldData& data, const Options& options, std::span<const FreedDim> dims);

}  // namespace symshape::detail
