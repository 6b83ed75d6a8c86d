// What to change in sizes that break a requirement.
//
// Both functions try sizes with Evaluator::for_sizes(), and take its `buffer`. They allocate nothing, so threads may
// share the Evaluator.
#pragma once

#include <cstdint>
#include <span>

#include "symshape/evaluator.hpp"

namespace symshape {

/// Which way a search tries first.
enum class Prefer : uint8_t { smaller, larger };

/// Fills `nearest`, which is as long as `sizes` and may be the same array, with the same symbols at accepted sizes.
/// Under `height % 8 == 0`, 100 becomes 96 or 104, and 3 becomes 8 either way. Sizes that are accepted stay as they
/// are. It changes only sizes that a broken condition is about, and the batch last.
///
/// The search is bounded and mends requirements and assumptions, but no size outside its symbol's range. If it finds
/// nothing it fails as for_sizes() does, and `nearest` is of no use. Later releases may find other sizes.
SYMSHAPE_API Status nearest_sizes(const Evaluator& evaluator, std::span<const SymbolSize> sizes, Prefer prefer,
                                  std::span<SymbolSize> nearest, std::span<int64_t> buffer);

/// Those of the sizes that the first broken requirement depends on: 16 at most, and none if no requirement is broken.
/// They lie at the start of `room`, which is as long as `sizes` and may be the same array.
SYMSHAPE_API Result<std::span<const SymbolSize>> sizes_at_fault(const Evaluator& evaluator,
                                                                std::span<const SymbolSize> sizes,
                                                                std::span<SymbolSize> room, std::span<int64_t> buffer);

}  // namespace symshape
