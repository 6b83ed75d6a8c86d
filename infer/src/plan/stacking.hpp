// A layout for all sizes: each block lies just above the highest of those beneath it.
#pragma once

#include "plan/packing.hpp"

namespace symshape::detail {

/// Of two blocks that are live together, the later in the order lies above the earlier, whatever their sizes.
class Stacking {
 public:
  explicit Stacking(Arena& arena) : order_(arena), starts_(arena), beneath_(arena) {}

  /// It lists about three blocks beneath each, on average at most.
  void build(std::span<const Stay> stays, std::span<const uint32_t> order);

  Arena& arena() const { return order_.arena(); }
  std::span<const uint32_t> order() const { return order_; }
  /// For the block at that place in the order: those that it may touch.
  std::span<const uint32_t> beneath(size_t place) const {
    return beneath_.view().subspan(starts_[place], starts_[place + 1] - starts_[place]);
  }
  /// Fills the offsets, by block, and returns the height.
  int64_t evaluate(std::span<const int64_t> sizes, std::span<int64_t> offsets) const;

 private:
  Vec<uint32_t> order_;
  Vec<uint32_t> starts_;
  Vec<uint32_t> beneath_;
};

/// Finds one that is low for all of these samples of the blocks' sizes.
void find_stacking(std::span<const Stay> stays, std::span<const std::span<const int64_t>> samples, Stacking& best);

}  // namespace symshape::detail
