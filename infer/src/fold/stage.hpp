// A model between two rounds of folding.
#pragma once

#include "results/results.hpp"
#include "symshape/patch.hpp"

namespace symshape::detail {

/// An outline and its inference.
struct Stage {
  const Results& results() const { return inference.results(); }
  size_t bytes_held() const {
    return model.bytes().size() + model.data().arena.bytes_held() + results().arena.bytes_held();
  }

  Model model;
  Inference inference;
};

/// Loads outlines of one model, with its limits and its external data.
class StageLoader {
 public:
  explicit StageLoader(const ModelData& source) : source_(source) {}

  /// `held` is what earlier stages still take of the memory limit.
  Result<Model> load(Result<Bytes> bytes, size_t held) const;
  /// A contradiction is no failure.
  static Result<Stage> inferred(Result<Model> model, const Options& options);

 private:
  const ModelData& source_;
};

}  // namespace symshape::detail
