#include "plan/packing.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "plan/stacking.hpp"

namespace symshape::test {
namespace {

using detail::Stay;

std::vector<int64_t> random_sizes(std::mt19937& random, size_t count) {
  std::vector<int64_t> sizes;
  while (sizes.size() < count) sizes.push_back(static_cast<int64_t>(random() % 5 * (random() % 9)));
  return sizes;
}

std::vector<Stay> random_stays(std::mt19937& random, size_t count) {
  std::vector<Stay> blocks;
  while (blocks.size() < count) {
    const auto first = static_cast<uint32_t>(random() % 150);
    blocks.push_back({first, first + static_cast<uint32_t>(random() % (random() % 8 == 0 ? 100 : 10))});
  }
  return blocks;
}

size_t count_overlaps(std::span<const Stay> blocks, std::span<const int64_t> sizes, std::span<const int64_t> offsets) {
  size_t count = 0;
  for (size_t a = 0; a < blocks.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      count += blocks[a].first <= blocks[b].last && blocks[b].first <= blocks[a].last &&
               std::max(offsets[a], offsets[b]) < std::min(offsets[a] + sizes[a], offsets[b] + sizes[b]);
    }
  }
  return count;
}

int64_t packed_height(std::span<const Stay> blocks, std::span<const int64_t> sizes, uint64_t effort) {
  detail::Arena arena;
  detail::Vec<int64_t> offsets(arena);
  detail::Packer(blocks, arena).pack(sizes, effort, offsets);
  REQUIRE(offsets.size() == blocks.size());
  CHECK(count_overlaps(blocks, sizes, offsets) == 0);
  int64_t height = 0;
  for (size_t i = 0; i < sizes.size(); ++i) height = std::max(height, offsets[i] + sizes[i]);
  return height;
}

}  // namespace

TEST_CASE("the packer reaches the floor where the largest-first order does not") {
  const Stay chain[] = {{0, 1}, {1, 2}, {2, 3}, {3, 4}};
  const int64_t sizes[] = {4, 3, 3, 4};
  CHECK(packed_height(chain, sizes, 0) == 10);
  CHECK(packed_height(chain, sizes, 100'000) == 7);
}

TEST_CASE("packed blocks never overlap, and lie no lower than the floor") {
  std::mt19937 random(1);
  for (size_t count = 0; count < 60; ++count) {
    const std::vector<Stay> blocks = random_stays(random, count);
    const std::vector<int64_t> sizes = random_sizes(random, count);
    detail::Arena arena;
    CHECK(packed_height(blocks, sizes, 20'000) >= detail::Packer(blocks, arena).floor_of(sizes));
  }
}

TEST_CASE("blocks that are all live together are packed without listing their pairs") {
  const std::vector<Stay> blocks(3000, Stay{0, 1});
  const std::vector<int64_t> sizes(blocks.size(), 2);
  CHECK(packed_height(blocks, sizes, 1'000'000) == 6000);
}

TEST_CASE("a stacking in any order holds for any sizes") {
  std::mt19937 random(2);
  for (size_t count = 1; count < 80; ++count) {
    const std::vector<Stay> blocks = random_stays(random, count);
    std::vector<uint32_t> order;
    for (uint32_t block = 0; block < count; ++block)
      order.insert(order.begin() + static_cast<ptrdiff_t>(random() % (block + 1)), block);
    detail::Arena arena;
    detail::Stacking stacking(arena);
    stacking.build(blocks, order);
    size_t links = 0;
    for (size_t place = 0; place < count; ++place) links += stacking.beneath(place).size();
    CHECK(links <= 3 * count);
    for (int request = 0; request < 3; ++request) {
      const std::vector<int64_t> sizes = random_sizes(random, count);
      std::vector<int64_t> offsets(count);
      stacking.evaluate(sizes, offsets);
      CHECK(count_overlaps(blocks, sizes, offsets) == 0);
    }
  }
}

}  // namespace symshape::test
