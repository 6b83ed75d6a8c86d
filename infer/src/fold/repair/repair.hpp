// Makes a static export dynamic, by rewriting the constants that hold the old sizes of the dims which are freed.
#pragma once

#include "fold/fold_data.hpp"

namespace symshape::detail {

/// Replaces the stage by the repaired model, inferred with these options. Where a dim stays pinned, or a constant is in
/// doubt, it sets the verdict instead.
Status repair(FoldData& data, const Options& options);

}  // namespace symshape::detail
