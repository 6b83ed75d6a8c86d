// The functions of integer_limbs.hpp, from GMP or mini-gmp. They allocate nothing at these sizes.
#pragma once

#ifndef SYMSHAPE_NO_GMP

#include <cstddef>

#ifdef SYMSHAPE_MINI_GMP
#include "mini-gmp.h"
#else
#include <gmp.h>
static_assert(GMP_NAIL_BITS == 0, "Every bit of a limb must be a digit: use a GMP without nails, or SYMSHAPE_NO_GMP.");
#endif

namespace symshape::detail::limbs {

using Limb = mp_limb_t;

inline mp_size_t count(size_t size) { return static_cast<mp_size_t>(size); }

inline int compare(const Limb* a, const Limb* b, size_t size) { return mpn_cmp(a, b, count(size)); }

inline Limb add(Limb* a, size_t a_size, const Limb* b, size_t b_size) {
  return mpn_add(a, a, count(a_size), b, count(b_size));
}

inline void subtract(Limb* a, size_t a_size, const Limb* b, size_t b_size) {
  mpn_sub(a, a, count(a_size), b, count(b_size));
}

inline void multiply(Limb* product, const Limb* a, size_t a_size, const Limb* b, size_t b_size) {
  mpn_mul(product, a, count(a_size), b, count(b_size));
}

// mini-gmp divides only through mpz, which allocates.
#ifndef SYMSHAPE_MINI_GMP
inline void divide(Limb* whole, Limb* rest, const Limb* a, size_t a_size, const Limb* b, size_t b_size) {
  mpn_tdiv_qr(whole, rest, 0, a, count(a_size), b, count(b_size));
}
#endif

}  // namespace symshape::detail::limbs

#endif
