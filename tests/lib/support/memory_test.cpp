// The arena and its containers.
#include <doctest/doctest.h>

#include <string>

#include "symshape/detail/hash_table.hpp"
#include "symshape/detail/text.hpp"

namespace symshape::detail {
namespace {

TEST_CASE("the arena gives aligned bytes that do not overlap") {
  Arena arena;
  Vec<std::span<uint8_t>> blocks(arena);
  for (size_t size = 1; size < 200000; size = size * 3 / 2 + 1) {
    blocks.push_back(arena.make_array<uint8_t>(size));
    CHECK(reinterpret_cast<uintptr_t>(blocks.back().data()) % 8 == 0);
    std::memset(blocks.back().data(), static_cast<int>(blocks.size()), size);
  }
  for (size_t i = 0; i < blocks.size(); ++i) CHECK((blocks[i].front() == i + 1 && blocks[i].back() == i + 1));
  CHECK(arena.status().ok());
}

TEST_CASE("the arena keeps to its limit, and remembers a failure") {
  Arena arena({{}, 10000});
  while (arena.allocate(100)) CHECK(arena.bytes_held() <= 10000);
  CHECK(arena.bytes_held() > 9000);
  CHECK(arena.status().code() == Code::out_of_memory);
  CHECK(arena.copy(std::string(5000, 'x')).empty());

  Arena other;
  CHECK(other.make_array<uint64_t>(SIZE_MAX / 4).empty());
  CHECK(other.failed());
}

TEST_CASE("Vec edits in place, and gives its storage back") {
  Arena arena;
  Vec<int> numbers(arena);
  for (int i = 0; i < 5; ++i) numbers.push_back(i);
  numbers.insert(1, 9);
  numbers.erase(3);
  std::string digits;
  for (const int number : numbers) digits += std::to_string(number);
  CHECK(digits == "09134");

  const size_t held = arena.bytes_held();
  for (int round = 0; round < 1000; ++round) CHECK(Vec<int>(arena).resize(round % 2 == 0 ? 100 : 10000));
  CHECK(arena.bytes_held() == held);
}

TEST_CASE("a Vec that cannot grow stays as it was") {
  Arena arena({{}, 1000});
  Vec<int> numbers(arena);
  numbers.push_back(7);
  CHECK_FALSE(numbers.resize(1000));
  CHECK((numbers.size() == 1 && numbers[0] == 7));
}

TEST_CASE("HashTable finds entries whose hashes collide") {
  Arena arena;
  HashTable<uint32_t> table(arena);
  for (uint32_t i = 0; i < 1000; i += 2) table.insert(i % 50, i);
  for (uint32_t i = 0; i < 1000; ++i) {
    CHECK((table.find(i % 50, [&](uint32_t entry) { return entry == i; }) != nullptr) == (i % 2 == 0));
  }
}

TEST_CASE("Text writes integers of every width") {
  Arena arena;
  Text text(arena);
  text << INT64_MIN << ' ' << UINT64_MAX << " " << 0;
  CHECK(std::string(text.keep()) == "-9223372036854775808 18446744073709551615 0");
}

}  // namespace
}  // namespace symshape::detail
