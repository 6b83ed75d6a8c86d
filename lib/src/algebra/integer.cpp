#include "algebra/integer.hpp"

#include "algebra/integer_limbs.hpp"
#include "symshape/detail/hash_table.hpp"

namespace symshape::detail::symbolic {

/// Above INT64_MAX, and without leading zeros.
struct Magnitude {
  std::span<const limbs::Limb> limbs;
};

namespace {

using limbs::Limb;
using limbs::limb_bits;
using limbs::most_limbs;

constexpr size_t limbs_in_word = 64 / limb_bits;

// A magnitude on the stack, with room for a product.
struct Limbs {
  Limb at[2 * most_limbs + 1] = {};
  size_t size = 0;

  Limbs() = default;
  explicit Limbs(Integer value) {
    if (value.magnitude()) {
      for (const Limb limb : value.magnitude()->limbs) at[size++] = limb;
      return;
    }
    const auto word = static_cast<uint64_t>(value.abs().clamped());
    for (size_t shift = 0; shift < 64; shift += limb_bits) at[size++] = static_cast<Limb>(word >> shift);
    trim();
  }

  void trim() {
    while (size > 0 && at[size - 1] == 0) --size;
  }

  uint64_t word(size_t first_limb) const {
    uint64_t result = 0;
    for (size_t i = 0; i < limbs_in_word; ++i) {
      result |= uint64_t{at[first_limb + i]} << (i * limb_bits);
    }
    return result;
  }

  int compare(const Limbs& other) const {
    if (size != other.size) return size < other.size ? -1 : 1;
    return size == 0 ? 0 : limbs::compare(at, other.at, size);
  }

  Integer keep(Arena& arena, bool negative) {
    trim();
    if (size > most_limbs) return Integer::invalid();
    if (size <= limbs_in_word && word(0) <= INT64_MAX) {
      const auto value = static_cast<int64_t>(word(0));
      return negative ? -value : value;
    }
    const auto kept = arena.copy(std::span(at, size));
    const Magnitude* magnitude = kept.empty() ? nullptr : arena.make<Magnitude>(kept);
    return magnitude ? Integer(magnitude, negative) : Integer::invalid();
  }
};

void divide_limbs(const Limbs& dividend, const Limbs& divisor, Limbs& whole, Limbs& rest) {
  if (dividend.size < divisor.size) {
    rest = dividend;
    return;
  }
  limbs::divide(whole.at, rest.at, dividend.at, dividend.size, divisor.at, divisor.size);
  whole.size = dividend.size - divisor.size + 1;
  rest.size = divisor.size;
  rest.trim();
}

struct WholeAndRest {
  Integer whole = Integer::invalid();
  Integer rest = Integer::invalid();
};

WholeAndRest divide_slowly(Arena& arena, Integer a, Integer b) {
  if (!a.valid() || !b.valid() || b.is(0)) return {};
  Limbs whole;
  Limbs rest;
  divide_limbs(Limbs(a), Limbs(b), whole, rest);
  const bool signs_differ = a.is_negative() != b.is_negative();
  const WholeAndRest truncated{whole.keep(arena, signs_differ), rest.keep(arena, a.is_negative())};
  if (!signs_differ || truncated.rest.is(0)) return truncated;
  return {plus(arena, truncated.whole, -1), plus(arena, truncated.rest, b)};
}

}  // namespace

Integer Integer::least_int64(Arena& arena) { return plus_slowly(arena, -INT64_MAX, -1); }

std::optional<int64_t> Integer::to_int64() const {
  if (is_small()) return value_;
  if (!large_ || !is_negative()) return std::nullopt;
  const Limbs limbs(*this);
  if (limbs.size == limbs_in_word && limbs.word(0) == uint64_t{1} << 63) return INT64_MIN;
  return std::nullopt;
}

uint64_t Integer::hash_large() const {
  const Limbs limbs(*this);
  auto result = static_cast<uint64_t>(value_);
  for (size_t i = 0; i < limbs.size; i += limbs_in_word) result = mix(result, limbs.word(i));
  return result;
}

int Integer::compare_large(Integer other) const {
  const int order = Limbs(*this).compare(Limbs(other));
  return is_negative() ? -order : order;
}

Integer plus_slowly(Arena& arena, Integer a, Integer b) {
  if (!a.valid() || !b.valid()) return Integer::invalid();
  if (compare(a.abs(), b.abs()) < 0) std::swap(a, b);
  if (b.is(0)) return a;
  Limbs sum(a);
  const Limbs smaller(b);
  if (a.is_negative() == b.is_negative()) {
    const Limb carry = limbs::add(sum.at, sum.size, smaller.at, smaller.size);
    sum.at[sum.size++] = carry;
  } else {
    limbs::subtract(sum.at, sum.size, smaller.at, smaller.size);
  }
  return sum.keep(arena, a.is_negative());
}

Integer times_slowly(Arena& arena, Integer a, Integer b) {
  if (!a.valid() || !b.valid()) return Integer::invalid();
  if (compare(a.abs(), b.abs()) < 0) std::swap(a, b);
  if (b.is(0)) return 0;
  if (b.is(1)) return a;
  const Limbs larger(a);
  const Limbs smaller(b);
  Limbs product;
  limbs::multiply(product.at, larger.at, larger.size, smaller.at, smaller.size);
  product.size = larger.size + smaller.size;
  return product.keep(arena, a.is_negative() != b.is_negative());
}

Integer quotient(Arena& arena, Integer a, Integer b) {
  if (a.is_small() && b.is_small() && !b.is(0)) return floor_quotient(a.clamped(), b.clamped());
  return divide_slowly(arena, a, b).whole;
}

Integer modulo(Arena& arena, Integer a, Integer b) {
  if (!a.is_small() || !b.is_small() || b.is(0)) return divide_slowly(arena, a, b).rest;
  return b.is_positive() ? residue_of(a.clamped(), b.clamped()) : -residue_of(-a.clamped(), -b.clamped());
}

Integer gcd(Arena& arena, Integer a, Integer b) {
  if (!a.valid() || !b.valid()) return Integer::invalid();
  if (a.is_unit() || b.is_unit()) return 1;
  if (a.is_small() && b.is_small()) return small_gcd(a.abs().clamped(), b.abs().clamped());
  Limbs larger(a);
  Limbs smaller(b);
  while (smaller.size != 0) {
    Limbs whole;
    Limbs rest;
    divide_limbs(larger, smaller, whole, rest);
    larger = std::exchange(smaller, rest);
  }
  return larger.keep(arena, false);
}

void print_integer(Text& text, Arena& arena, Integer value) {
  if (!value.magnitude()) {
    text << value.clamped();
    return;
  }
  constexpr int64_t group = 1'000'000'000'000'000'000;
  if (value.is_negative()) text << '-';
  const WholeAndRest parts = divide_slowly(arena, value.abs(), group);
  print_integer(text, arena, parts.whole);
  text << slice(Decimal(group + parts.rest.clamped()), 1);  // with its leading zeros
}

}  // namespace symshape::detail::symbolic
