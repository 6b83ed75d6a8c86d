// Searches for accepted sizes by trial.
#include "symshape/nearest.hpp"

#include <utility>

namespace symshape {
namespace detail {
namespace {

/// Changes the sizes in place. A `fault` is the first requirement that they break.
class SizeSearch {
 public:
  /// Indices of sizes.
  struct Culprits {
    static constexpr size_t capacity = 16;
    size_t indices[capacity] = {};
    size_t count = 0;

    std::span<const size_t> view() const { return {indices, count}; }
  };

  SizeSearch(const Evaluator& evaluator, std::span<SymbolSize> sizes, std::span<int64_t> buffer)
      : evaluator_(evaluator), sizes_(sizes), buffer_(buffer) {}

  Evaluation evaluate() { return evaluate(sizes_); }

  /// A requirement that needs an unset symbol is skipped, so a size is at fault if leaving it out ends the fault.
  Culprits culprits_of(const Requirement* fault) {
    Culprits found;
    for (size_t i = 0; i < sizes_.size() && found.count < Culprits::capacity; ++i) {
      std::swap(sizes_[i], sizes_.back());
      if (evaluate(sizes_.first(sizes_.size() - 1)).broken_requirement() != fault) found.indices[found.count++] = i;
      std::swap(sizes_[i], sizes_.back());
    }
    return found;
  }

  /// Every mend keeps the earlier requirements, so a search ends.
  bool mend_first_fault(int64_t direction) {
    const Requirement* fault = evaluate().broken_requirement();
    if (!fault) return false;
    const Culprits culprits = culprits_of(fault);
    if (scan_each(culprits, direction, fault) || scan_each(culprits, -direction, fault)) return true;
    for (const size_t index : culprits.view()) {
      if (scan_from_below(sizes_[index].size, fault)) return true;
    }
    if (culprits.count < 2) return false;
    int64_t& first = sizes_[culprits.indices[0]].size;
    int64_t& second = sizes_[culprits.indices[1]].size;
    return scan_pair(first, second, direction, fault) || scan_pair(first, second, -direction, fault);
  }

 private:
  // A scan runs about this many of the evaluator's instructions, which takes some hundredths of a second.
  static constexpr size_t work_of_a_scan = size_t{1} << 23;
  static constexpr size_t work_of_a_call = 64;
  static constexpr int64_t shortest_scan = 64;
  static constexpr int64_t scans_of_a_search = 16;
  static constexpr int64_t pair_reach = 256;

  Evaluation evaluate(std::span<const SymbolSize> sizes) {
    --trials_left_;
    return evaluator_.for_sizes(sizes, buffer_);
  }

  // Requirements are checked in the order in which they lie in their array.
  bool is_past(const Requirement* fault) {
    const Evaluation request = evaluate();
    return request.ok() || (request.broken_requirement() && request.broken_requirement() > fault);
  }

  // Each scan leaves the sizes as they were, unless it gets past the fault.
  bool scan(int64_t& size, int64_t direction, int64_t steps, const Requirement* fault) {
    const int64_t start = size;
    for (; steps > 0 && trials_left_ > 0 && (direction < 0 ? size > 1 : size < INT64_MAX); --steps) {
      size += direction;
      if (is_past(fault)) return true;
    }
    size = start;
    return false;
  }

  // Changes the one size that has the shortest way to go.
  bool scan_each(const Culprits& culprits, int64_t direction, const Requirement* fault) {
    int64_t* best = nullptr;
    int64_t distance = steps_ + 1;
    for (const size_t index : culprits.view()) {
      int64_t& size = sizes_[index].size;
      const int64_t start = size;
      if (!scan(size, direction, distance - 1, fault)) continue;
      distance = direction * (std::exchange(size, start) - start);
      best = &size;
    }
    if (best) *best += direction * distance;
    return best != nullptr;
  }

  // For a size far above a bound: finds a small one that passes, and raises it by halving strides.
  bool scan_from_below(int64_t& size, const Requirement* fault) {
    if (size <= steps_) return false;
    const int64_t start = std::exchange(size, steps_);
    if (!scan(size, -1, steps_, fault)) {
      size = start;
      return false;
    }
    for (int64_t stride = int64_t{1} << 62; stride > 0; stride /= 2) {
      if (stride >= start - size) continue;
      size += stride;
      if (!is_past(fault)) size -= stride;
    }
    return true;
  }

  // Widens a square around the two sizes, for a requirement such as `h*w == 784`.
  bool scan_pair(int64_t& first, int64_t& second, int64_t direction, const Requirement* fault) {
    if (first > INT64_MAX - pair_reach || second > INT64_MAX - pair_reach) return false;
    for (int64_t reach = 1; reach <= pair_reach; ++reach) {
      for (const auto& [moved, scanned] : {std::pair(&first, &second), std::pair(&second, &first)}) {
        *moved += direction * reach;
        if (*moved > 0 && scan(*scanned, direction, reach, fault)) return true;
        *moved -= direction * reach;
      }
    }
    return false;
  }

  const Evaluator& evaluator_;
  std::span<SymbolSize> sizes_;
  std::span<int64_t> buffer_;
  int64_t steps_ = static_cast<int64_t>(work_of_a_scan / (evaluator_.buffer_size() + work_of_a_call)) + shortest_scan;
  int64_t trials_left_ = scans_of_a_search * steps_;
};

Status copy_sizes(std::span<const SymbolSize> sizes, std::span<SymbolSize> copy) {
  if (copy.size() != sizes.size()) return {Code::invalid_argument, {"the result needs an element for each size"}};
  for (size_t i = 0; i < sizes.size(); ++i) copy[i] = sizes[i];
  return {};
}

}  // namespace
}  // namespace detail

Status nearest_sizes(const Evaluator& evaluator, std::span<const SymbolSize> sizes, Prefer prefer,
                     std::span<SymbolSize> nearest, std::span<int64_t> buffer) {
  if (const Status status = detail::copy_sizes(sizes, nearest); !status.ok()) return status;
  detail::SizeSearch search(evaluator, nearest, buffer);
  while (search.mend_first_fault(prefer == Prefer::smaller ? -1 : 1)) {
  }
  return search.evaluate().status();
}

Result<std::span<const SymbolSize>> sizes_at_fault(const Evaluator& evaluator, std::span<const SymbolSize> sizes,
                                                   std::span<SymbolSize> room, std::span<int64_t> buffer) {
  if (const Status status = detail::copy_sizes(sizes, room); !status.ok()) return status;
  detail::SizeSearch search(evaluator, room, buffer);
  const Evaluation request = search.evaluate();
  if (const Status status = request.status(); status.code() == Code::invalid_argument) return status;
  if (!request.broken_requirement()) return std::span<const SymbolSize>();
  const detail::SizeSearch::Culprits culprits = search.culprits_of(request.broken_requirement());
  for (size_t i = 0; i < culprits.count; ++i) room[i] = room[culprits.indices[i]];
  return std::span<const SymbolSize>(room.first(culprits.count));
}

}  // namespace symshape
