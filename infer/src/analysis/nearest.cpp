// Searches for accepted sizes by trial. A trial computes only the conditions that its change can affect, so the search
// is about linear in the model even if every condition needs mending.
#include "symshape/nearest.hpp"

#include <algorithm>
#include <utility>

#include "evaluator_data.hpp"

namespace symshape {
namespace detail {
namespace {

constexpr size_t most_culprits = 16;

SymbolId symbol_named(const EvaluatorData& data, std::string_view name) {
  const EvaluatorData::InputDim* named = data.find_name(name);
  return named ? named->symbol : none;
}

// The symbol that is named so, or else the first dim of the first input that has more.
SymbolId batch_symbol(const EvaluatorData& data) {
  for (SymbolId id = 0; id < data.ranges.size(); ++id) {
    if (equals_in_any_case(slice(data.symbols[id].name, 0, 5), "batch")) return id;
  }
  const uint32_t rank = data.inputs.empty() ? none : data.row_of(data.inputs[0].index()).rank;
  return rank != none && rank > 1 ? data.input_dims[0].symbol : none;
}

/// Changes the symbols' sizes in the slots of a request.
class SizeSearch {
 public:
  SizeSearch(const EvaluatorData& data, std::span<int64_t> slots, int64_t direction)
      : data_(data), slots_(slots), direction_(direction) {}

  /// Stops at the first condition that it cannot mend.
  void mend_all() {
    for (fault_ = 0; fault_ < data_.conditions.size(); ++fault_) {
      if (!holds(fault_) && !mend()) return;
    }
  }

 private:
  // The scans of one size over all conditions run about this many instructions, in some hundredths of a second.
  static constexpr size_t work_of_a_scan = size_t{1} << 23;
  static constexpr size_t work_of_a_trial = 64;
  static constexpr int64_t shortest_scan = 64;
  static constexpr int64_t scans_of_a_search = 16;
  static constexpr int64_t trials_for_each_slot = 256;
  static constexpr int64_t pair_reach = 256;

  bool holds(size_t index) {
    --trials_left_;
    const EvaluatorData::Condition& condition = data_.conditions[index];
    data_.program.run(condition.steps, slots_);
    return condition.may_hold(slots_.data());
  }

  // Every mend keeps the conditions before the fault.
  bool keeps_earlier(SymbolId symbol) {
    if (slots_[symbol] < data_.ranges[symbol].low || slots_[symbol] > data_.ranges[symbol].high) return false;
    for (uint32_t use = data_.first_use[symbol]; use != none; use = data_.uses[use].next) {
      if (data_.uses[use].condition >= fault_) break;
      if (!holds(data_.uses[use].condition)) return false;
    }
    return true;
  }

  bool is_mended(SymbolId changed, SymbolId also_changed = none) {
    return holds(fault_) && keeps_earlier(changed) && (also_changed == none || keeps_earlier(also_changed));
  }

  // A caller can seldom choose the batch, whereas it can pad or cut the other sizes.
  bool mend() {
    const std::span<const SymbolId> symbols = data_.conditions[fault_].symbols;
    const bool has_batch = std::ranges::binary_search(symbols, batch_);
    return (has_batch && symbols.size() > 1 && mend_without(batch_)) || mend_without(none);
  }

  bool mend_without(SymbolId kept) {
    SymbolId room[most_culprits];
    size_t count = 0;
    for (const SymbolId symbol : data_.conditions[fault_].symbols) {
      if (count < most_culprits && symbol != kept && slots_[symbol] != Program::no_value) room[count++] = symbol;
    }
    const std::span<const SymbolId> culprits(room, count);
    if (scan_each(culprits, direction_) || scan_each(culprits, -direction_)) return true;
    for (const SymbolId symbol : culprits) {
      if (scan_from_below(symbol)) return true;
    }
    return count >= 2 && (scan_pair(room[0], room[1], direction_) || scan_pair(room[0], room[1], -direction_));
  }

  // Each scan leaves the sizes as they were, unless it mends the fault.
  bool scan(SymbolId symbol, int64_t direction, int64_t steps, SymbolId also_changed = none) {
    int64_t& size = slots_[symbol];
    const int64_t start = size;
    for (; steps > 0 && trials_left_ > 0 && (direction < 0 ? size > 1 : size < INT64_MAX); --steps) {
      size += direction;
      if (is_mended(symbol, also_changed)) return true;
    }
    size = start;
    return false;
  }

  // Changes the one size that has the shortest way to go. Of equals it is the last, which fewer conditions have fixed.
  bool scan_each(std::span<const SymbolId> culprits, int64_t direction) {
    for (int64_t distance = 1; distance <= steps_ && trials_left_ > 0; ++distance) {
      bool can_move = false;
      for (size_t i = culprits.size(); i-- > 0;) {
        int64_t& size = slots_[culprits[i]];
        if (direction < 0 ? size <= distance : size > INT64_MAX - distance) continue;
        can_move = true;
        size += direction * distance;
        if (is_mended(culprits[i])) return true;
        size -= direction * distance;
      }
      if (!can_move) break;
    }
    return false;
  }

  // For a size far above a bound: finds a small one that passes, and raises it by halving strides.
  bool scan_from_below(SymbolId symbol) {
    int64_t& size = slots_[symbol];
    if (size <= steps_) return false;
    const int64_t start = std::exchange(size, steps_);
    if (!scan(symbol, -1, steps_)) {
      size = start;
      return false;
    }
    for (int64_t stride = int64_t{1} << 62; stride > 0; stride /= 2) {
      if (stride >= start - size) continue;
      size += stride;
      if (!is_mended(symbol)) size -= stride;
    }
    return true;
  }

  // Widens a square around the two sizes, for a requirement such as `h*w == 784`.
  bool scan_pair(SymbolId first, SymbolId second, int64_t direction) {
    if (slots_[first] > INT64_MAX - pair_reach || slots_[second] > INT64_MAX - pair_reach) return false;
    for (int64_t reach = 1; reach <= pair_reach; ++reach) {
      for (const auto& [moved, scanned] : {std::pair(first, second), std::pair(second, first)}) {
        slots_[moved] += direction * reach;
        if (slots_[moved] > 0 && scan(scanned, direction, reach, moved)) return true;
        slots_[moved] -= direction * reach;
      }
    }
    return false;
  }

  const EvaluatorData& data_;
  std::span<int64_t> slots_;
  int64_t direction_;
  SymbolId batch_ = batch_symbol(data_);
  size_t fault_ = 0;  // the first condition that the sizes break
  size_t slot_count_ = data_.program.slot_count();
  int64_t steps_ = static_cast<int64_t>(work_of_a_scan / (slot_count_ + work_of_a_trial)) + shortest_scan;
  int64_t trials_left_ = scans_of_a_search * static_cast<int64_t>(work_of_a_scan / work_of_a_trial) +
                         trials_for_each_slot * static_cast<int64_t>(slot_count_);
};

Status wrong_room() { return {Code::invalid_argument, {"the result needs an element for each size"}}; }

}  // namespace
}  // namespace detail

Status nearest_sizes(const Evaluator& evaluator, std::span<const SymbolSize> sizes, Prefer prefer,
                     std::span<SymbolSize> nearest, std::span<int64_t> buffer) {
  if (nearest.size() != sizes.size()) return detail::wrong_room();
  for (size_t i = 0; i < sizes.size(); ++i) nearest[i] = sizes[i];
  const Evaluation request = evaluator.for_sizes(nearest, buffer);
  if (!request.broken_requirement() && !request.broken_assumption()) return request.status();
  detail::SizeSearch(evaluator.data(), buffer, prefer == Prefer::smaller ? -1 : 1).mend_all();
  for (SymbolSize& size : nearest) {
    const detail::SymbolId symbol = detail::symbol_named(evaluator.data(), size.name);
    if (symbol != detail::none) size.size = buffer[symbol];
  }
  return evaluator.for_sizes(nearest, buffer).status();
}

Result<std::span<const SymbolSize>> sizes_at_fault(const Evaluator& evaluator, std::span<const SymbolSize> sizes,
                                                   std::span<SymbolSize> room, std::span<int64_t> buffer) {
  if (room.size() != sizes.size()) return detail::wrong_room();
  const Evaluation request = evaluator.for_sizes(sizes, buffer);
  if (const Status status = request.status(); status.code() == Code::invalid_argument) return status;
  const Requirement* broken = request.broken_requirement();
  std::span<const detail::SymbolId> culprits;
  for (const detail::EvaluatorData::Condition& condition : evaluator.data().conditions) {
    if (broken && condition.requirement == broken) culprits = condition.symbols;
  }
  size_t count = 0;
  for (const SymbolSize size : sizes) {
    const detail::SymbolId symbol = detail::symbol_named(evaluator.data(), size.name);
    for (const detail::SymbolId culprit : culprits) {
      if (culprit == symbol && count < detail::most_culprits) room[count++] = size;
    }
  }
  return std::span<const SymbolSize>(room.first(count));
}

}  // namespace symshape
