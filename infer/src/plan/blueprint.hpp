// A plan while its inference is still there: what a Plan is compiled from, and what C is generated from.
#pragma once

#include "plan/stacking.hpp"
#include "plan/storage.hpp"

namespace symshape::detail {

struct Blueprint {
  /// The room of one value and of those that share it.
  struct Block {
    Stay stay;
    uint32_t size = 0;   // an index into `sizes`
    int64_t offset = 0;  // if the plan is fixed
  };
  /// A distinct number of bytes. It is not aligned. In a subgraph that does not run it may come out negative or have no
  /// value, and then counts as 0.
  struct Bytes {
    Expr formula;                 // closed
    int64_t most = 0;             // if the plan is fixed
    bool is_conditional = false;  // only subgraphs have it
  };

  explicit Blueprint(Arena& memory) : arena(memory) {}

  int64_t aligned(int64_t bytes) const { return (bytes + alignment - 1) & -alignment; }

  Arena& arena;
  int64_t alignment = 0;
  Vec<Interval> ranges{arena};  // by SymbolId, of the inputs' symbols; empty unless some were given
  Storage storage{arena};       // its values all have a size
  Vec<ValueId> unsized{arena};
  Vec<Bytes> sizes{arena};
  Vec<uint32_t> block_of{arena};  // as the storage's values
  Vec<Block> blocks{arena};

  bool is_fixed = false;
  int64_t arena_bytes = 0;   // if it is
  Stacking stacking{arena};  // if not: a block's offset is the highest aligned end of those beneath it
};

/// It fails as Plan::create() does.
Status draw_blueprint(const Results& results, const PlanOptions& options, Blueprint& blueprint);

/// The height of a blueprint's stacking, or a bound on it.
ByteCount height_formula(const Results& results, const Blueprint& blueprint);

}  // namespace symshape::detail
