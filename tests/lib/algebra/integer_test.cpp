#include "algebra/integer.hpp"

#include <doctest/doctest.h>

#include <random>
#include <vector>

#include "lib/reference.hpp"

namespace symshape::detail::symbolic {
namespace {

using reference::Big;

std::string digits_of(Arena& arena, Integer value) {
  if (!value.valid()) return "invalid";
  Text text(arena);
  print_integer(text, arena, value);
  return std::string(text.view());
}

struct Both {
  Integer ours;
  Big theirs;
};

// Numbers on either side of each boundary between limbs, and of the largest size.
std::vector<Both> edge_values(Arena& arena) {
  std::vector<Both> values{{0, 0}, {7, 7}, {-1000000007, -1000000007}};
  Both power{1, 1};
  for (int bits = 1; bits < 1024; ++bits) {
    power = {times(arena, power.ours, 2), power.theirs * 2};
    if (bits != 1 && bits != 32 && bits != 63 && bits != 64 && bits != 128 && bits != 515 && bits != 1023) continue;
    for (const int64_t offset : {-1, 0, 3}) {
      values.push_back({plus(arena, power.ours, offset), power.theirs + offset});
      values.push_back({-values.back().ours, 0 - values.back().theirs});
    }
  }
  return values;
}

// Up to 32 pieces of 32 bits. Most are all zeros or all ones, or nearly, since carries and borrows run far only there.
Both random_value(Arena& arena, std::mt19937& generator) {
  constexpr int64_t base = int64_t{1} << 32;
  constexpr int64_t corners[] = {0, 0, 1, base / 2 - 1, base / 2, base - 2, base - 1, base - 1};
  Both value{0, 0};
  const size_t most_pieces = size_t{2} << generator() % 5;
  for (size_t pieces = 1 + generator() % most_pieces; pieces > 0; --pieces) {
    const auto any = static_cast<int64_t>(generator());
    const int64_t piece = generator() % 3 == 0 ? any : corners[any % 8];
    value = {plus(arena, times(arena, value.ours, base), piece), value.theirs * base + piece};
  }
  return generator() % 2 == 0 ? value : Both{-value.ours, 0 - value.theirs};
}

TEST_CASE("Integer agrees with mpz on random numbers") {
  std::mt19937 generator(17);
  for (int trial = 0; trial < (SYMSHAPE_IS_SLOWED ? 200 : 3000); ++trial) {
    Arena arena;
    const auto expect = [&](Integer ours, const Big& theirs) {
      REQUIRE(digits_of(arena, ours) == (theirs.bits() > Integer::most_bits ? "invalid" : theirs.text()));
    };
    const auto [a, x] = random_value(arena, generator);
    const auto [b, y] = random_value(arena, generator);
    INFO(x.text(), " and ", y.text());
    REQUIRE((compare(a, b) <=> 0) == (x <=> y));
    expect(plus(arena, a, b), x + y);
    expect(plus(arena, a, -b), x - y);
    expect(gcd(arena, a, b), gcd(x, y));
    const Integer product = times(arena, a, b);
    expect(product, x * y);
    if (b.is(0)) continue;
    expect(quotient(arena, a, b), x / y);
    expect(modulo(arena, a, b), x % y);
    // Next to a multiple, the last step of a division decides.
    for (const int64_t offset : {-1, 0, 1}) {
      const Integer near_multiple = plus(arena, product, offset);
      if (!near_multiple.valid()) continue;
      expect(quotient(arena, near_multiple, b), (x * y + offset) / y);
      expect(modulo(arena, near_multiple, b), (x * y + offset) % y);
    }
  }
}

TEST_CASE("Integer agrees with mpz") {
  Arena arena;
  const auto expect = [&](Integer ours, const Big& theirs) {
    CHECK(digits_of(arena, ours) == (theirs.bits() > Integer::most_bits ? "invalid" : theirs.text()));
  };
  const std::vector<Both> values = edge_values(arena);
  for (const auto& [a, x] : values) {
    for (const auto& [b, y] : values) {
      expect(plus(arena, a, b), x + y);
      expect(times(arena, a, b), x * y);
      expect(gcd(arena, a, b), gcd(x, y));
      CHECK((compare(a, b) < 0) == (x < y));
      CHECK((a == b) == (x == y));
      if (b.is(0)) continue;
      expect(quotient(arena, a, b), x / y);
      expect(modulo(arena, a, b), x % y);
    }
  }
}

TEST_CASE("Integer at the ends of 64 bits") {
  Arena arena;
  const Integer least = Integer::exactly(arena, INT64_MIN);
  CHECK(least.to_int64() == INT64_MIN);
  CHECK_FALSE((-least).to_int64());
  CHECK(plus(arena, -least, -1).is(INT64_MAX));
  CHECK_FALSE((-least).is(INT64_MAX));
  CHECK(times(arena, INT64_MIN / 2, 2).hash() == least.hash());
}

TEST_CASE("an invalid Integer stays invalid") {
  Arena arena;
  CHECK_FALSE(quotient(arena, 1, 0).valid());
  CHECK_FALSE(times(arena, Integer::invalid(), 0).valid());
  CHECK_FALSE(plus(arena, 1, -Integer::invalid()).valid());
  Arena full({{}, 0});
  CHECK_FALSE(plus(full, INT64_MAX, 1).valid());
}

}  // namespace
}  // namespace symshape::detail::symbolic
