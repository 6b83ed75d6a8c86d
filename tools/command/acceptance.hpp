// An evaluator with its buffer, for the library's questions about sizes.
#pragma once

#include <string>
#include <vector>

#include "symshape/nearest.hpp"

namespace symshape::command {

using Sizes = std::vector<SymbolSize>;

/// As in "height=96, width=128".
std::string text_of(std::span<const SymbolSize> sizes);
/// Of the same symbols, in the same order.
bool same_sizes(const Sizes& a, const Sizes& b);

class Acceptance {
 public:
  /// The inference must outlive this.
  explicit Acceptance(const Inference& inference);

  /// Valid until the next call of any function here.
  Evaluation evaluate(const Sizes& sizes) { return evaluator_.for_sizes(sizes, buffer_); }

  /// Those of the sizes that the first broken requirement depends on.
  Sizes culprits(Sizes sizes);
  std::optional<Sizes> nearest(const Sizes& sizes, Prefer prefer);
  /// Up to two variants that pass: one that prefers smaller sizes, and one larger.
  std::vector<Sizes> nearest(const Sizes& sizes);

 private:
  Evaluator evaluator_;
  std::vector<int64_t> buffer_;
};

}  // namespace symshape::command
