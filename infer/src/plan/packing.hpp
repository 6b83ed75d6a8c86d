// The planner's core. It sees only sizes and lifetimes.
#pragma once

#include <cstdint>
#include <span>

#include "symshape/detail/vec.hpp"

namespace symshape::detail {

/// Both steps are included.
struct Stay {
  uint32_t first = 0;
  uint32_t last = 0;
};

/// All sums of sizes below fit in 62 bits; the caller sees to that.
class Packer {
 public:
  Packer(std::span<const Stay> stays, Arena& arena);

  /// The most that is live at once, which no arena can be below.
  int64_t floor_of(std::span<const int64_t> sizes) const;
  /// What pack() spends at the least.
  uint64_t effort_of_attempt() const { return 16 * stays_.size() + neighbours_.size(); }
  /// Gives offsets at which no two blocks that are live together overlap. `effort` bounds the search, in rough steps.
  void pack(std::span<const int64_t> sizes, uint64_t effort, Vec<int64_t>& offsets) const;

 private:
  friend class PackingSearch;
  std::span<const uint32_t> neighbours(size_t block) const {
    return neighbours_.view().subspan(starts_[block], starts_[block + 1] - starts_[block]);
  }
  void load_by_step(std::span<const int64_t> sizes, Vec<int64_t>& loads) const;

  std::span<const Stay> stays_;
  Arena& arena_;
  size_t step_count_ = 0;
  Vec<uint32_t> starts_{arena_};  // by block, and one more; empty if the pairs are too many to list
  Vec<uint32_t> neighbours_{arena_};
};

/// Sorts block numbers by ascending keys, and equal ones by number.
void sort_by(std::span<uint32_t> blocks, std::span<const int64_t> keys);

}  // namespace symshape::detail
