// What one round of folding can do. Each returns whether it put anything into the patch.
#pragma once

#include "results/results.hpp"
#include "symshape/patch.hpp"

namespace symshape::detail {

/// Replaces each outermost If that can take only one branch by that branch.
bool inline_decided_branches(const Results& results, Arena& scratch, Patch& patch);

/// Makes constants and the sizes that remain, merges equal values, and removes what is idle or dead.
bool simplify_sizes(const Results& results, Arena& scratch, Patch& patch);

}  // namespace symshape::detail
