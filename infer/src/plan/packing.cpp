#include "plan/packing.hpp"

#include <algorithm>

#include "plan/stacking.hpp"
#include "symshape/detail/hash_table.hpp"

namespace symshape::detail {
namespace {

// Past this many pairs of blocks that are live together, gaps are not filled.
constexpr size_t most_pairs = size_t{1} << 22;

}  // namespace

void sort_by(std::span<uint32_t> blocks, std::span<const int64_t> keys) {
  std::ranges::sort(blocks, [&](uint32_t a, uint32_t b) { return keys[a] != keys[b] ? keys[a] < keys[b] : a < b; });
}

Packer::Packer(std::span<const Stay> stays, Arena& arena) : stays_(stays), arena_(arena) {
  Vec<uint32_t> by_start(arena);
  Vec<int64_t> firsts(arena);
  for (const Stay stay : stays) {
    step_count_ = std::max(step_count_, size_t{stay.last} + 1);
    by_start.push_back(static_cast<uint32_t>(firsts.size()));
    firsts.push_back(stay.first);
  }
  if (arena.failed()) return;
  sort_by(by_start, firsts);
  const auto for_each_pair = [&](auto visit) {
    size_t pairs = 0;
    for (size_t i = 0; i < by_start.size(); ++i) {
      for (size_t j = i + 1; j < by_start.size() && stays[by_start[j]].first <= stays[by_start[i]].last; ++j) {
        if (++pairs > most_pairs) return false;
        visit(by_start[i], by_start[j]);
        visit(by_start[j], by_start[i]);
      }
    }
    return true;
  };
  Vec<uint32_t> ends(arena);
  if (!ends.resize(stays.size() + 1) || !for_each_pair([&](uint32_t block, uint32_t) { ++ends[block]; })) return;
  for (size_t block = 1; block < ends.size(); ++block) ends[block] += ends[block - 1];
  if (!neighbours_.resize(ends.back())) return;
  starts_ = std::move(ends);
  for_each_pair([&](uint32_t block, uint32_t other) { neighbours_[--starts_[block]] = other; });
}

void Packer::load_by_step(std::span<const int64_t> sizes, Vec<int64_t>& loads) const {
  if (!loads.resize(step_count_ + 1)) return;
  for (size_t block = 0; block < stays_.size(); ++block) {
    loads[stays_[block].first] += sizes[block];
    loads[stays_[block].last + 1] -= sizes[block];
  }
  for (size_t step = 1; step < loads.size(); ++step) loads[step] += loads[step - 1];
}

int64_t Packer::floor_of(std::span<const int64_t> sizes) const {
  Vec<int64_t> loads(arena_);
  load_by_step(sizes, loads);
  return loads.empty() ? 0 : std::ranges::max(loads);
}

// Blocks take the lowest gap that fits, in some order. The search starts from a few orders, and then moves the blocks
// that end above the floor forward.
class PackingSearch {
 public:
  PackingSearch(const Packer& packer, std::span<const int64_t> sizes, uint64_t effort)
      : packer_(packer), sizes_(sizes), effort_left_(static_cast<int64_t>(effort)) {}

  void run(Vec<int64_t>& best) {
    packer_.load_by_step(sizes_, loads_);
    if (!offsets_.resize(sizes_.size()) || !keys_.resize(sizes_.size()) || !best.resize(sizes_.size())) return;
    for (uint32_t block = 0; block < sizes_.size(); ++block) order_.push_back(block);
    if (arena_.failed()) return;
    floor_ = std::ranges::max(loads_);

    Vec<uint32_t> kept(arena_);
    Vec<int64_t> kept_offsets(arena_);
    Excess least{INT64_MAX, 0};
    Excess current = least;
    for (int attempt = 0; least.height > floor_ && (attempt == 0 || effort_left_ > 0) && !arena_.failed(); ++attempt) {
      attempt < first_orders ? start_order(attempt) : shake(kept, kept_offsets);
      const Excess excess = place();
      if (excess.height < least.height) {
        least = excess;
        std::ranges::copy(offsets_, best.begin());
      }
      // An occasional step back leads out of a dead end.
      if (excess > current && (attempt < first_orders || random(64) != 0)) continue;
      current = excess;
      kept.clear();
      kept.append(order_);
      kept_offsets.clear();
      kept_offsets.append(offsets_);
    }
  }

 private:
  static constexpr int first_orders = 6;
  static constexpr int64_t long_stay = 24;

  struct Excess {
    int64_t height = 0;
    int64_t above_floor = 0;  // of all blocks together
    friend auto operator<=>(const Excess&, const Excess&) = default;
  };
  struct Taken {
    int64_t start;
    int64_t end;
  };

  size_t random(size_t count) { return static_cast<size_t>((seed_ = mix(seed_, uint64_t{1})) >> 16) % count; }

  // The largest first, with or without those that stay long before all; those at the fullest steps; the longest lived;
  // or in the order of their making or of their end.
  void start_order(int which) {
    for (size_t block = 0; block < sizes_.size(); ++block) {
      const auto [first, last] = packer_.stays_[block];
      const int64_t length = int64_t{last} - first;
      const int64_t keys[first_orders] = {-sizes_[block],
                                          length > long_stay ? -floor_ - length : -sizes_[block],
                                          -std::max(loads_[first], loads_[last]) - sizes_[block] / 16,
                                          -length,
                                          first,
                                          -int64_t{last}};
      keys_[block] = keys[which];
    }
    sort_by(order_, keys_);
  }

  // Repeated layers have the same trouble at once, so all are shaken together, or else just one.
  void shake(std::span<const uint32_t> order, std::span<const int64_t> offsets) {
    Vec<uint32_t> high(arena_);
    for (size_t place = 0; place < order.size(); ++place) {
      const uint32_t block = order[place];
      keys_[block] = 2 * static_cast<int64_t>(place);
      if (offsets[block] + sizes_[block] > floor_) high.push_back(block);
    }
    if (high.empty()) return;
    const size_t only = random(2) == 0 ? random(high.size()) : high.size();
    const size_t choice = random(1 << 16);
    for (size_t i = 0; i < high.size(); ++i) {
      const std::span<const uint32_t> others = packer_.neighbours(high[i]);
      if ((only != high.size() && only != i) || others.empty()) continue;
      uint32_t moved = high[i];
      if (choice % 4 == 0) moved = others[choice / 4 % others.size()];
      const std::span<const uint32_t> around = packer_.neighbours(moved);
      const uint32_t passed = around[(choice % 4 == 1 ? random(around.size()) : choice / 64) % around.size()];
      keys_[moved] = choice % 8 == 2 ? -1 : keys_[passed] + (keys_[moved] > keys_[passed] ? -1 : 1);
    }
    sort_by(order_, keys_);
  }

  Excess place() {
    Excess excess;
    effort_left_ -= static_cast<int64_t>(packer_.effort_of_attempt());
    if (packer_.starts_.empty()) {
      effort_left_ = 0;
      Stacking stacking(arena_);
      stacking.build(packer_.stays_, order_);
      return {stacking.evaluate(sizes_, offsets_), 0};
    }
    std::ranges::fill(offsets_, -1);
    for (const uint32_t block : order_) {
      const int64_t end = (offsets_[block] = lowest_gap(block)) + sizes_[block];
      excess.height = std::max(excess.height, end);
      excess.above_floor += std::min(sizes_[block], std::max<int64_t>(end - floor_, 0));
    }
    return excess;
  }

  int64_t lowest_gap(uint32_t block) {
    taken_.clear();
    for (const uint32_t other : sizes_[block] > 0 ? packer_.neighbours(block) : std::span<const uint32_t>()) {
      if (offsets_[other] >= 0 && sizes_[other] > 0)
        taken_.push_back({offsets_[other], offsets_[other] + sizes_[other]});
    }
    std::ranges::sort(taken_, {}, &Taken::start);
    int64_t offset = 0;
    for (const auto [start, end] : taken_) {
      if (offset + sizes_[block] <= start) break;
      offset = std::max(offset, end);
    }
    return offset;
  }

  const Packer& packer_;
  std::span<const int64_t> sizes_;
  int64_t effort_left_;
  Arena& arena_ = packer_.arena_;
  int64_t floor_ = 0;
  uint64_t seed_ = 1;
  Vec<int64_t> loads_{arena_};
  Vec<uint32_t> order_{arena_};
  Vec<int64_t> keys_{arena_};
  Vec<int64_t> offsets_{arena_};  // negative until placed
  Vec<Taken> taken_{arena_};
};

void Packer::pack(std::span<const int64_t> sizes, uint64_t effort, Vec<int64_t>& offsets) const {
  if (!arena_.failed()) PackingSearch(*this, sizes, effort).run(offsets);
}

}  // namespace symshape::detail
