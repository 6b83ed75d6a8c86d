// Questions about sizes that the evaluator answers by trial.
#pragma once

#include <string>
#include <vector>

#include "symshape/evaluator.hpp"

namespace symshape::command {

using Sizes = std::vector<SymbolSize>;

/// As in "height=96, width=128".
std::string text_of(std::span<const SymbolSize> sizes);

class Acceptance {
 public:
  /// The inference must outlive this.
  explicit Acceptance(const Inference& inference);

  /// Valid until the next call of any function here.
  Evaluation evaluate(const Sizes& sizes) { return evaluator_.for_sizes(sizes, buffer_); }

  /// Those of the sizes that the first broken requirement depends on.
  Sizes culprits(const Sizes& sizes);
  /// Up to two variants that pass: one that prefers smaller sizes, and one larger. The search is bounded.
  std::vector<Sizes> nearest(const Sizes& sizes);

 private:
  /// The index of the first broken requirement; their count if the sizes pass; -1 on any other refusal.
  ptrdiff_t progress(const Sizes& sizes);
  std::vector<size_t> culprit_indices(const Sizes& sizes);
  bool mend_first_fault(Sizes& sizes, int64_t direction);
  bool scan(Sizes& sizes, size_t index, int64_t direction, int64_t steps, ptrdiff_t fault);
  bool scan_from_below(Sizes& sizes, size_t index, ptrdiff_t fault);
  bool scan_pair(Sizes& sizes, size_t first, size_t second, int64_t direction, ptrdiff_t fault);

  std::span<const Requirement> requirements_;
  Evaluator evaluator_;
  std::vector<int64_t> buffer_;
  int64_t steps_;  // of one scan
  int64_t trials_left_ = 0;
};

}  // namespace symshape::command
