#pragma once

#include "engine/engine.hpp"

namespace symshape::detail {

struct StatedRange {
  Interval range;
  bool has_high = false;  // `n <= 2**63 - 1` leaves the interval open, and still lifts the default
};

/// The bounds that the caller's conditions put on single symbols. They must be known before the symbols exist, because
/// they replace the default range rather than narrow it. Where there is none, the interval is open.
/// It fails if a condition cannot be parsed.
Status stated_ranges(Engine& engine, std::span<const std::string_view> names, std::span<StatedRange> ranges);

}  // namespace symshape::detail
