#pragma once

#include "results/results.hpp"

namespace symshape::detail {

/// Appends, as texts for Options::assumptions, what the sizes had to meet before a patch and the patched model no
/// longer demands: the requirements and bounds of nodes that are gone, and default ranges that have changed.
void find_lost_conditions(const Results& before, const Results& after, Vec<std::string_view>& lost);

}  // namespace symshape::detail
