#include "acceptance.hpp"

#include <algorithm>

#include "failure.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

// A scan runs about this many of the evaluator's instructions, which takes some hundredths of a second.
constexpr size_t work_of_a_scan = size_t{1} << 23;
constexpr int64_t scans_of_a_search = 16;
constexpr size_t most_culprits_tried = 16;
constexpr int64_t first_reach = 64;
constexpr int64_t pair_reach = 256;

bool is_same(const Sizes& a, const Sizes& b) {
  return std::ranges::equal(a, b, {}, &SymbolSize::size, &SymbolSize::size);
}

}  // namespace

std::string text_of(std::span<const SymbolSize> sizes) {
  std::string text;
  for (const auto& [name, size] : sizes) text += concat({text.empty() ? "" : ", ", name, "=", std::to_string(size)});
  return text;
}

Acceptance::Acceptance(const Inference& inference)
    : requirements_(inference.requirements()),
      evaluator_(take(Evaluator::create(inference))),
      buffer_(evaluator_.buffer_size()),
      steps_(static_cast<int64_t>(work_of_a_scan / (buffer_.size() + 64)) + first_reach) {}

ptrdiff_t Acceptance::progress(const Sizes& sizes) {
  --trials_left_;
  const Evaluation request = evaluate(sizes);
  if (request.ok()) return std::ssize(requirements_);
  return request.broken_requirement() ? request.broken_requirement() - requirements_.data() : -1;
}

std::vector<size_t> Acceptance::culprit_indices(const Sizes& sizes) {
  const ptrdiff_t fault = progress(sizes);
  std::vector<size_t> indices;
  for (size_t i = 0; i < sizes.size() && indices.size() < most_culprits_tried; ++i) {
    Sizes others = sizes;
    others.erase(others.begin() + static_cast<ptrdiff_t>(i));
    if (progress(others) != fault) indices.push_back(i);
  }
  return indices;
}

Sizes Acceptance::culprits(const Sizes& sizes) {
  Sizes found;
  for (const size_t index : culprit_indices(sizes)) found.push_back(sizes[index]);
  return found;
}

std::vector<Sizes> Acceptance::nearest(const Sizes& sizes) {
  std::vector<Sizes> found;
  for (const int64_t direction : {-1, 1}) {
    trials_left_ = scans_of_a_search * steps_;
    Sizes trial = sizes;
    while (mend_first_fault(trial, direction)) {
    }
    if (evaluate(trial).ok() && (found.empty() || !is_same(found[0], trial))) found.push_back(trial);
  }
  return found;
}

// Every mend keeps the earlier requirements, so a search ends.
bool Acceptance::mend_first_fault(Sizes& sizes, int64_t direction) {
  const ptrdiff_t fault = progress(sizes);
  if (fault < 0 || fault == std::ssize(requirements_)) return false;
  const std::vector<size_t> indices = culprit_indices(sizes);
  for (const int64_t way : {direction, -direction}) {
    std::optional<Sizes> best;
    int64_t reach = steps_;
    for (const size_t index : indices) {
      Sizes trial = sizes;
      if (!scan(trial, index, way, reach, fault)) continue;
      reach = way * (trial[index].size - sizes[index].size) - 1;
      best = trial;
    }
    if (best) sizes = *best;
    if (best) return true;
  }
  for (const size_t index : indices) {
    if (scan_from_below(sizes, index, fault)) return true;
  }
  return indices.size() > 1 && (scan_pair(sizes, indices[0], indices[1], direction, fault) ||
                                scan_pair(sizes, indices[0], indices[1], -direction, fault));
}

// Each scan leaves the sizes as they were, unless it gets past the fault.
bool Acceptance::scan(Sizes& sizes, size_t index, int64_t direction, int64_t steps, ptrdiff_t fault) {
  int64_t& size = sizes[index].size;
  const int64_t start = size;
  for (; steps > 0 && trials_left_ > 0 && (direction < 0 ? size > 1 : size < INT64_MAX); --steps) {
    size += direction;
    if (progress(sizes) > fault) return true;
  }
  size = start;
  return false;
}

// For a size far above a bound: finds a small one that passes, and raises it by halving strides.
bool Acceptance::scan_from_below(Sizes& sizes, size_t index, ptrdiff_t fault) {
  int64_t& size = sizes[index].size;
  const int64_t start = size;
  size = std::min(start, steps_);
  if (start <= steps_ || !scan(sizes, index, -1, steps_, fault)) {
    size = start;
    return false;
  }
  for (int64_t stride = int64_t{1} << 62; stride > 0; stride /= 2) {
    if (stride >= start - size) continue;
    size += stride;
    if (progress(sizes) <= fault) size -= stride;
  }
  return true;
}

// Widens a square around the two sizes, for a requirement such as `h*w == 784`.
bool Acceptance::scan_pair(Sizes& sizes, size_t first, size_t second, int64_t direction, ptrdiff_t fault) {
  const Sizes start = sizes;
  if (std::max(start[first].size, start[second].size) > INT64_MAX - pair_reach) return false;
  for (int64_t reach = 1; reach <= pair_reach; ++reach) {
    for (const auto& [far, near] : {std::pair(first, second), std::pair(second, first)}) {
      sizes[far].size += direction * reach;
      if (sizes[far].size > 0 && scan(sizes, near, direction, reach, fault)) return true;
      sizes = start;
    }
  }
  return false;
}

}  // namespace symshape::command
