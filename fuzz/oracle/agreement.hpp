// Holds an inference against one that knew more of the same run.
#pragma once

#include <string>

#include "oracle/tally.hpp"
#include "oracle/valuation.hpp"

namespace symshape::fuzz {

/// `general` has symbols, and `specific` was inferred with `sizes` for them. Values correspond by name, and nodes by
/// place. All that `general` says must hold of `specific`, and it may reject the sizes only if `specific` does.
/// Returns what does not.
std::string disagreement(const Inferred& general, const Inferred& specific, std::span<const SymbolSize> sizes,
                         Tally& tally);

}  // namespace symshape::fuzz
