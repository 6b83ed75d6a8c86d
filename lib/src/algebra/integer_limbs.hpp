// Arithmetic on arrays of limbs, least significant first. Wherever there are two sizes, a_size >= b_size >= 1.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "algebra/integer.hpp"
#include "algebra/integer_gmp.hpp"

namespace symshape::detail::limbs {

#if defined(SYMSHAPE_LIMB_TYPE)  // lets one machine test both widths
using Limb = SYMSHAPE_LIMB_TYPE;
#elif defined(SYMSHAPE_NO_GMP)
using Limb = size_t;
#endif

inline constexpr size_t limb_bits = 8 * sizeof(Limb);
inline constexpr size_t most_limbs = symbolic::Integer::most_bits / limb_bits;

#ifdef SYMSHAPE_NO_GMP

inline int compare(const Limb* a, const Limb* b, size_t size) {
  for (size_t i = size; i-- > 0;) {
    if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
  }
  return 0;
}

/// Returns the carry.
inline Limb add_limb(Limb& sum, Limb term) {
  sum += term;
  return sum < term ? 1 : 0;
}

/// Adds b to a, and returns the carry.
inline Limb add(Limb* a, size_t a_size, const Limb* b, size_t b_size) {
  Limb carry = 0;
  for (size_t i = 0; i < a_size; ++i) {
    carry = add_limb(a[i], carry);
    if (i < b_size) carry += add_limb(a[i], b[i]);
  }
  return carry;
}

/// Takes b from a, which is at least b.
inline void subtract(Limb* a, size_t a_size, const Limb* b, size_t b_size) {
  Limb borrow = 0;
  for (size_t i = 0; i < a_size; ++i) {
    Limb term = i < b_size ? b[i] : 0;
    borrow = add_limb(term, borrow);
    if (a[i] < term) borrow = 1;
    a[i] -= term;
  }
}

/// The upper limb of a*b, from half limbs, since no standard type holds two limbs of 64 bits.
inline Limb upper_product(Limb a, Limb b) {
  constexpr size_t half = limb_bits / 2;
  constexpr Limb mask = (Limb{1} << half) - 1;
  const Limb first = (a >> half) * (b & mask) + ((a & mask) * (b & mask) >> half);
  const Limb second = (a & mask) * (b >> half) + (first & mask);
  return (a >> half) * (b >> half) + (first >> half) + (second >> half);
}

/// The product has a_size + b_size limbs, which start as zeros.
inline void multiply(Limb* product, const Limb* a, size_t a_size, const Limb* b, size_t b_size) {
  for (size_t j = 0; j < b_size; ++j) {
    Limb carry = 0;
    for (size_t i = 0; i < a_size; ++i) {
      // A product of two limbs, plus two more limbs, still fits in two.
      carry = add_limb(product[i + j], carry);
      carry += add_limb(product[i + j], a[i] * b[j]) + upper_product(a[i], b[j]);
    }
    product[a_size + j] = carry;
  }
}

#endif

#if defined(SYMSHAPE_NO_GMP) || defined(SYMSHAPE_MINI_GMP)

inline size_t bits_in(const Limb* a, size_t size) {
  return size * limb_bits - static_cast<size_t>(std::countl_zero(a[size - 1]));
}

/// Neither operand has a leading zero. Each result has a_size + 1 limbs, which start as zeros.
/// There is one step for each bit of the quotient, so a whole run of Euclid's algorithm costs little more than one.
inline void divide(Limb* whole, Limb* rest, const Limb* a, size_t a_size, const Limb* b, size_t b_size) {
  for (size_t i = 0; i < a_size; ++i) rest[i] = a[i];
  const size_t b_bits = bits_in(b, b_size);
  for (size_t top = bits_in(a, a_size); top >= b_bits; --top) {
    // The rest is below 2^(bit + 1) * b, so it has no limb above the b_size + 1 that start at `first`.
    const size_t bit = top - b_bits;
    const size_t first = bit / limb_bits;
    const size_t shift = bit % limb_bits;
    Limb shifted[most_limbs + 1];
    shifted[0] = 0;
    for (size_t i = 0; i < b_size; ++i) {
      shifted[i] |= b[i] << shift;
      shifted[i + 1] = shift == 0 ? 0 : b[i] >> (limb_bits - shift);
    }
    if (compare(rest + first, shifted, b_size + 1) < 0) continue;
    subtract(rest + first, b_size + 1, shifted, b_size + 1);
    whole[first] |= Limb{1} << shift;
  }
}

#endif

}  // namespace symshape::detail::limbs
