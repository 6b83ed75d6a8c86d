#include "acceptance.hpp"

#include <algorithm>

#include "failure.hpp"
#include "symshape/nearest.hpp"
#include "wording.hpp"

namespace symshape::command {

std::string text_of(std::span<const SymbolSize> sizes) {
  std::string text;
  for (const auto& [name, size] : sizes) text += concat({text.empty() ? "" : ", ", name, "=", std::to_string(size)});
  return text;
}

Acceptance::Acceptance(const Inference& inference)
    : evaluator_(take(Evaluator::create(inference))), buffer_(evaluator_.buffer_size()) {}

Sizes Acceptance::culprits(Sizes sizes) {
  sizes.resize(take(sizes_at_fault(evaluator_, sizes, sizes, buffer_)).size());
  return sizes;
}

std::vector<Sizes> Acceptance::nearest(const Sizes& sizes) {
  std::vector<Sizes> found;
  for (const Prefer prefer : {Prefer::smaller, Prefer::larger}) {
    Sizes variant(sizes.size());
    if (!nearest_sizes(evaluator_, sizes, prefer, variant, buffer_).ok()) continue;
    if (found.empty() || !std::ranges::equal(found[0], variant, {}, &SymbolSize::size, &SymbolSize::size)) {
      found.push_back(variant);
    }
  }
  return found;
}

}  // namespace symshape::command
