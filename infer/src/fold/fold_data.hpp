// What a Folding holds.
#pragma once

#include "fold/stage.hpp"
#include "symshape/fold.hpp"

namespace symshape::detail {

struct FoldData {
  FoldData(const Memory& memory, const ModelData& original) : arena(memory), source(original) {}

  void add_note(FoldNote::Kind kind, std::string_view text) { notes.push_back({kind, arena.copy(text)}); }

  Arena arena;
  const ModelData& source;
  std::optional<Stage> stage;
  Status verdict;
  NodeCounts before;
  NodeCounts after;
  Vec<FoldNote> notes{arena};
  Vec<Leftover> leftovers{arena};
  Vec<uint32_t> leftover_of_node{arena};      // an index into `leftovers`, or `none`
  Vec<uint32_t> leftover_of_function{arena};  // likewise; `none` if nothing calls it
};

/// Fills all the rest, given the source.
Status run_rounds(FoldData& data, const Options& options, const FoldOptions& fold_options);

NodeCounts count_nodes(const Results& results);

/// Fills the leftovers, given the last stage.
Status find_leftovers(FoldData& data, const FoldOptions& fold_options);

}  // namespace symshape::detail
