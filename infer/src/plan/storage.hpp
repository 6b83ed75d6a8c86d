// Which values a runtime must store, from when to when, and which may share their room.
#pragma once

#include "plan/packing.hpp"
#include "results/results.hpp"
#include "symshape/plan.hpp"

namespace symshape::detail {

struct Storage {
  explicit Storage(Arena& arena) : steps(arena), values(arena) {}

  Vec<NodeId> steps;  // as Plan::steps()
  /// Those without a size too.
  Vec<PlannedValue> values;
};

void find_storage(const Results& results, Sharing sharing, Storage& storage);

}  // namespace symshape::detail
