#include "plan/stacking.hpp"

#include <algorithm>
#include <bit>

#include "symshape/detail/hash_table.hpp"

namespace symshape::detail {
namespace {

constexpr uint32_t no_block = UINT32_MAX;

// Which block is on top at each step. A new one covers whole runs of steps, so there are never many.
class Skyline {
 public:
  Skyline(size_t steps, Arena& arena) : tops_(arena), starts_(arena) {
    if (tops_.resize(steps + 1, no_block) && starts_.resize(steps / 64 + 1)) mark(0);
  }

  void cover(Stay stay, uint32_t block, Vec<uint32_t>& covered) {
    const size_t end = size_t{stay.last} + 1;
    tops_[end] = tops_[start_of_run(end)];
    tops_[stay.first] = tops_[start_of_run(stay.first)];
    mark(end);
    mark(stay.first);
    for (size_t step = start_of_run(stay.last);; step = start_of_run(step - 1)) {
      if (tops_[step] != no_block) covered.push_back(tops_[step]);
      if (step == stay.first) break;
      starts_[step / 64] &= ~(uint64_t{1} << step % 64);
    }
    tops_[stay.first] = block;
  }

 private:
  void mark(size_t step) { starts_[step / 64] |= uint64_t{1} << step % 64; }

  size_t start_of_run(size_t step) const {
    size_t word = step / 64;
    uint64_t bits = starts_[word] & (UINT64_MAX >> (63 - step % 64));
    while (bits == 0) bits = starts_[--word];
    return 64 * word + static_cast<size_t>(std::bit_width(bits)) - 1;
  }

  Vec<uint32_t> tops_;    // by step, where a run starts
  Vec<uint64_t> starts_;  // a bit for each step
};

class StackingSearch {
 public:
  StackingSearch(std::span<const Stay> stays, std::span<const std::span<const int64_t>> samples, Stacking& best)
      : stays_(stays), samples_(samples), best_(best) {}

  void run() {
    if (!offsets_.resize(stays_.size()) || !keys_.resize(stays_.size())) return;
    for (uint32_t block = 0; block < stays_.size(); ++block) order_.push_back(block);
    for (const std::span<const int64_t> sizes : samples_)
      floors_.push_back(std::max<int64_t>(packer_.floor_of(sizes), 1));
    for (size_t i = 0; i < samples_.size() && !is_done(); ++i) {
      if (i > 0 && effort_left_ < search_effort / 2) break;
      Vec<int64_t> packed(arena_);
      packer_.pack(samples_[i], packing_effort, packed);
      effort_left_ -= static_cast<int64_t>(packer_.effort_of_attempt());
      if (arena_.failed()) return;
      sort_by(order_, packed);
      try_order();
    }
    while (effort_left_ > 0 && !is_done()) {
      shake();
      try_order();
    }
  }

 private:
  static constexpr int64_t search_effort = 1'500'000;
  static constexpr uint64_t packing_effort = 50'000;

  bool is_done() const { return arena_.failed() || least_ <= static_cast<double>(samples_.size()); }
  size_t random(size_t count) { return static_cast<size_t>((seed_ = mix(seed_, uint64_t{1})) >> 16) % count; }

  void try_order() {
    trial_.build(stays_, order_);
    effort_left_ -= static_cast<int64_t>(stays_.size() * (16 + samples_.size()));
    if (arena_.failed()) return;
    // The blocks that end above the floor count a little, so that mending one layer of many is progress.
    double cost = 0;
    for (size_t i = 0; i < samples_.size(); ++i) {
      const auto height = static_cast<double>(std::max(trial_.evaluate(samples_[i], offsets_), floors_[i]));
      double above = 0;
      for (size_t block = 0; block < stays_.size(); ++block)
        above += static_cast<double>(std::max<int64_t>(offsets_[block] + samples_[i][block] - floors_[i], 0));
      cost += (height + above / 64) / static_cast<double>(floors_[i]);
    }
    if (cost > least_) return;
    least_ = cost;
    std::swap(best_, trial_);
  }

  // Follows the highest pile of one sample down, and lets one of its blocks pass another.
  void shake() {
    const std::span<const int64_t> sizes = samples_[random(samples_.size())];
    best_.evaluate(sizes, offsets_);
    size_t top = 0;
    const auto end_of = [&](uint32_t block) { return offsets_[block] + sizes[block]; };
    const std::span<const uint32_t> order = best_.order();
    for (size_t place = 0; place < order.size(); ++place) {
      keys_[order[place]] = 2 * static_cast<int64_t>(place);
      if (end_of(order[place]) > end_of(order[top])) top = place;
    }
    Vec<uint32_t> pile(arena_);
    for (uint32_t block = order[top]; block != no_block && pile.push_back(block);) {
      const std::span<const uint32_t> beneath = best_.beneath(static_cast<size_t>(keys_[block] / 2));
      const auto touched = std::ranges::find(beneath, offsets_[block], end_of);
      block = touched == beneath.end() ? no_block : *touched;
    }
    for (size_t moves = 1 + random(2); moves > 0 && !pile.empty(); --moves) {
      const uint32_t moved = pile[random(pile.size())];
      const uint32_t passed = pile[random(pile.size())];
      keys_[moved] = keys_[passed] + (keys_[moved] > keys_[passed] ? -1 : 1);
    }
    sort_by(order_, keys_);
  }

  std::span<const Stay> stays_;
  std::span<const std::span<const int64_t>> samples_;
  Stacking& best_;
  Arena& arena_ = best_.arena();
  Packer packer_{stays_, arena_};
  Stacking trial_{arena_};
  Vec<int64_t> floors_{arena_};
  Vec<uint32_t> order_{arena_};
  Vec<int64_t> keys_{arena_};
  Vec<int64_t> offsets_{arena_};
  double least_ = 1e300;
  int64_t effort_left_ = search_effort;
  uint64_t seed_ = 1;
};

}  // namespace

void Stacking::build(std::span<const Stay> stays, std::span<const uint32_t> order) {
  size_t steps = 0;
  for (const Stay stay : stays) steps = std::max(steps, size_t{stay.last} + 1);
  Skyline skyline(steps, arena());
  order_.clear();
  beneath_.clear();
  if (!starts_.resize(order.size() + 1) || !order_.reserve(order.size()) || arena().failed()) return;
  order_.append(order);
  for (size_t place = 0; place < order.size(); ++place) {
    skyline.cover(stays[order[place]], order[place], beneath_);
    starts_[place + 1] = static_cast<uint32_t>(beneath_.size());
  }
}

int64_t Stacking::evaluate(std::span<const int64_t> sizes, std::span<int64_t> offsets) const {
  int64_t height = 0;
  for (size_t place = 0; place < order_.size(); ++place) {
    int64_t offset = 0;
    for (const uint32_t other : beneath(place)) offset = std::max(offset, offsets[other] + sizes[other]);
    offsets[order_[place]] = offset;
    height = std::max(height, offset + sizes[order_[place]]);
  }
  return height;
}

void find_stacking(std::span<const Stay> stays, std::span<const std::span<const int64_t>> samples, Stacking& best) {
  if (!stays.empty()) StackingSearch(stays, samples, best).run();
}

}  // namespace symshape::detail
