#include "algebra/integer.hpp"

#include <doctest/doctest.h>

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
