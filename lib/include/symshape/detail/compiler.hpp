// All that the code asks of a compiler beyond standard C++. With SYMSHAPE_NO_BUILTINS, and with compilers that lack
// GCC's extensions, standard C++ stands in for each.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

#if (defined(__GNUC__) || defined(__clang__)) && !defined(SYMSHAPE_NO_BUILTINS)
#define SYMSHAPE_HAS_BUILTINS 1
#define SYMSHAPE_NEVER_INLINE [[gnu::noinline]]
#define SYMSHAPE_ALWAYS_INLINE [[gnu::always_inline]]
#define SYMSHAPE_INLINE_CALLEES [[gnu::flatten]]
#else
#define SYMSHAPE_NEVER_INLINE
#define SYMSHAPE_ALWAYS_INLINE
#define SYMSHAPE_INLINE_CALLEES
#endif

#ifdef __OPTIMIZE_SIZE__
#define SYMSHAPE_PREFERS_SIZE 1
// For what a compiler takes to be a few instructions, such as a 64-bit product on a 32-bit processor.
#define SYMSHAPE_INLINE_FOR_SPEED SYMSHAPE_NEVER_INLINE
#else
#define SYMSHAPE_INLINE_FOR_SPEED
#endif

#if defined(__SANITIZE_ADDRESS__)
#define SYMSHAPE_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SYMSHAPE_ADDRESS_SANITIZER 1
#endif
#endif

namespace symshape::detail {

/// Narrower types would be promoted to int, whose arithmetic does not wrap.
template <class T>
concept WholeWord = std::integral<T> && sizeof(T) >= sizeof(int);

namespace standard {

template <WholeWord T>
constexpr bool add_overflows(T a, T b, T& sum) {
  using Bits = std::make_unsigned_t<T>;
  sum = static_cast<T>(static_cast<Bits>(a) + static_cast<Bits>(b));
  return b > 0 ? sum < a : sum > a;
}

template <WholeWord T>
constexpr bool subtract_overflows(T a, T b, T& difference) {
  using Bits = std::make_unsigned_t<T>;
  difference = static_cast<T>(static_cast<Bits>(a) - static_cast<Bits>(b));
  return b > 0 ? difference > a : difference < a;
}

template <WholeWord T>
constexpr bool multiply_overflows(T a, T b, T& product) {
  using Bits = std::make_unsigned_t<T>;
  product = static_cast<T>(static_cast<Bits>(a) * static_cast<Bits>(b));
  if constexpr (std::is_signed_v<T>) {
    // The least number cannot be divided by it.
    if (a == -1) return b == std::numeric_limits<T>::min();
  }
  return a != 0 && product / a != b;
}

}  // namespace standard

// Each stores the result, wrapped around if it does not fit, and then returns true.
#ifdef SYMSHAPE_HAS_BUILTINS
template <WholeWord T>
SYMSHAPE_ALWAYS_INLINE constexpr bool add_overflows(T a, T b, T& sum) {
  return __builtin_add_overflow(a, b, &sum);
}

template <WholeWord T>
SYMSHAPE_ALWAYS_INLINE constexpr bool subtract_overflows(T a, T b, T& difference) {
  return __builtin_sub_overflow(a, b, &difference);
}

template <WholeWord T>
SYMSHAPE_INLINE_FOR_SPEED constexpr bool multiply_overflows(T a, T b, T& product) {
  return __builtin_mul_overflow(a, b, &product);
}
#else
using standard::add_overflows;
using standard::multiply_overflows;
using standard::subtract_overflows;
#endif

}  // namespace symshape::detail
