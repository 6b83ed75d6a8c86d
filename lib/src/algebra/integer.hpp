// Exact integers: inline while they fit in 64 bits, then limbs in the arena.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "symshape/detail/arena.hpp"
#include "symshape/detail/text.hpp"

namespace symshape::detail::symbolic {

struct Magnitude;

/// Invalid past `most_bits`, after a division by zero, or when the arena fails. An invalid operand gives an invalid
/// result. Only magnitudes up to INT64_MAX are inline, so that negation never allocates.
class Integer {
 public:
  static constexpr size_t most_bits = 1024;

  constexpr Integer() = default;
  /// INT64_MIN is invalid here; exactly() takes it.
  constexpr Integer(int64_t value) : value_(value) {}
  Integer(const Magnitude* magnitude, bool negative) : value_(negative ? -INT64_MAX : INT64_MAX), large_(magnitude) {}
  static constexpr Integer invalid() { return INT64_MIN; }
  static Integer exactly(Arena& arena, int64_t value) { return value == INT64_MIN ? least_int64(arena) : value; }

  bool valid() const { return value_ != INT64_MIN; }
  bool is_small() const { return !large_ && valid(); }
  bool is(int64_t value) const { return value_ == value && is_small(); }
  bool is_unit() const { return value_ == 1 || value_ == -1; }
  bool is_negative() const { return value_ < 0; }
  bool is_positive() const { return value_ > 0; }
  /// The value, clamped to [-INT64_MAX, INT64_MAX].
  int64_t clamped() const { return value_; }
  std::optional<int64_t> to_int64() const;
  const Magnitude* magnitude() const { return large_; }
  /// The same on every platform.
  uint64_t hash() const { return large_ ? hash_large() : static_cast<uint64_t>(value_); }

  Integer operator-() const {
    Integer result = *this;
    if (valid()) result.value_ = -value_;
    return result;
  }
  Integer abs() const { return is_negative() ? -*this : *this; }

  /// Negative, zero or positive, as a - b is.
  friend int compare(Integer a, Integer b) {
    if (a.value_ != b.value_) return a.value_ < b.value_ ? -1 : 1;
    return a.large_ == b.large_ ? 0 : a.compare_large(b);
  }
  friend bool operator==(Integer a, Integer b) { return compare(a, b) == 0; }

 private:
  static Integer least_int64(Arena& arena);
  uint64_t hash_large() const;
  int compare_large(Integer other) const;

  int64_t value_ = 0;
  const Magnitude* large_ = nullptr;
};

// Most divisors are strides, and a 64-bit division takes up to 90 cycles on common processors.
constexpr bool is_power_of_two(int64_t value) { return value > 0 && (value & (value - 1)) == 0; }

/// Rounds down. The divisor is not 0, and the quotient fits.
constexpr int64_t floor_quotient(int64_t a, int64_t b) {
  if (is_power_of_two(b)) return a >> std::countr_zero(static_cast<uint64_t>(b));
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

/// In [0, modulus).
constexpr int64_t residue_of(int64_t value, int64_t modulus) {
  if (is_power_of_two(modulus)) return value & (modulus - 1);
  const int64_t rest = value % modulus;
  return rest < 0 ? rest + modulus : rest;
}

/// Of two numbers that are not negative.
constexpr int64_t small_gcd(int64_t a, int64_t b) {
  while (b != 0) a = std::exchange(b, residue_of(a, b));
  return a;
}

Integer plus_slowly(Arena& arena, Integer a, Integer b);
Integer times_slowly(Arena& arena, Integer a, Integer b);

inline Integer plus(Arena& arena, Integer a, Integer b) {
  int64_t sum = 0;
  const bool fits = a.is_small() && b.is_small() && !add_overflows(a.clamped(), b.clamped(), sum);
  return fits && sum != INT64_MIN ? sum : plus_slowly(arena, a, b);
}

inline Integer times(Arena& arena, Integer a, Integer b) {
  int64_t product = 0;
  const bool fits = a.is_small() && b.is_small() && !multiply_overflows(a.clamped(), b.clamped(), product);
  return fits && product != INT64_MIN ? product : times_slowly(arena, a, b);
}

/// Rounds down.
Integer quotient(Arena& arena, Integer a, Integer b);
/// Takes the divisor's sign.
Integer modulo(Arena& arena, Integer a, Integer b);
/// Never negative.
Integer gcd(Arena& arena, Integer a, Integer b);
inline bool divides(Arena& arena, Integer divisor, Integer value) { return modulo(arena, value, divisor).is(0); }

void print_integer(Text& text, Arena& arena, Integer value);

}  // namespace symshape::detail::symbolic
