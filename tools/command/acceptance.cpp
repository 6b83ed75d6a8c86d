#include "acceptance.hpp"

#include <algorithm>

#include "failure.hpp"
#include "wording.hpp"

namespace symshape::command {

std::string text_of(std::span<const SymbolSize> sizes) {
  std::string text;
  for (const auto& [name, size] : sizes) text += concat({text.empty() ? "" : ", ", name, "=", std::to_string(size)});
  return text;
}

bool same_sizes(const Sizes& a, const Sizes& b) {
  return std::ranges::equal(a, b, {}, &SymbolSize::size, &SymbolSize::size);
}

Acceptance::Acceptance(const Inference& inference)
    : evaluator_(take(Evaluator::create(inference))), buffer_(evaluator_.buffer_size()) {}

Sizes Acceptance::culprits(Sizes sizes) {
  sizes.resize(take(sizes_at_fault(evaluator_, sizes, sizes, buffer_)).size());
  return sizes;
}

std::optional<Sizes> Acceptance::nearest(const Sizes& sizes, Prefer prefer) {
  Sizes variant(sizes.size());
  return nearest_sizes(evaluator_, sizes, prefer, variant, buffer_).ok() ? std::optional(variant) : std::nullopt;
}

std::vector<Sizes> Acceptance::nearest(const Sizes& sizes) {
  std::vector<Sizes> found;
  for (const Prefer prefer : {Prefer::smaller, Prefer::larger}) {
    const std::optional<Sizes> variant = nearest(sizes, prefer);
    if (variant && (found.empty() || !same_sizes(found[0], *variant))) found.push_back(*variant);
  }
  return found;
}

}  // namespace symshape::command
