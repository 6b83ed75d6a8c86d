#pragma once

#include <cstdint>
#include <span>

#include "symshape/detail/records.hpp"
#include "symshape/detail/vec.hpp"

namespace symshape::detail {

/// Sorts items, numbered from 0, so that each comes after those that it needs. It takes linear time and no recursion.
class Dependencies {
 public:
  explicit Dependencies(Arena& arena) : edges_(arena) {}

  void add(uint32_t item, uint32_t needed) { edges_.push_back({item, needed}); }

  /// Fills `order`, which has a place for each item. An item moves only to come before one that needs it.
  /// Returns an item on a cycle, or none. It can be called once.
  uint32_t sort(std::span<uint32_t> order);

 private:
  struct Edge {
    uint32_t link;  // the item, until sort() makes it the item's next edge
    uint32_t needed;
  };

  Vec<Edge> edges_;
};

}  // namespace symshape::detail
