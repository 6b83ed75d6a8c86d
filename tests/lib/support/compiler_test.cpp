#include "symshape/detail/compiler.hpp"

#include <doctest/doctest.h>

#include <cstdint>
#include <random>
#include <vector>

namespace symshape::detail {
namespace {

TEST_CASE("checked arithmetic wraps, and says so") {
  int64_t result = 0;
  CHECK((add_overflows(INT64_MAX, int64_t{1}, result) && result == INT64_MIN));
  CHECK((subtract_overflows(int64_t{0}, INT64_MIN, result) && result == INT64_MIN));
  CHECK((multiply_overflows(int64_t{-1}, INT64_MIN, result) && result == INT64_MIN));
  CHECK((!multiply_overflows(INT64_MIN / 2, int64_t{2}, result) && result == INT64_MIN));
}

#ifdef SYMSHAPE_HAS_BUILTINS
/// Numbers around each power of two and its negative, and a random one of each length.
template <class T>
std::vector<T> numbers_of_every_length() {
  std::mt19937_64 random(1);
  std::vector<T> numbers;
  for (size_t bits = 0; bits < 8 * sizeof(T); ++bits) {
    const uint64_t power = uint64_t{1} << bits;
    for (const uint64_t number : {power - 1, power, power + 1, power + random() % power}) {
      numbers.insert(numbers.end(), {static_cast<T>(number), static_cast<T>(0 - number)});
    }
  }
  return numbers;
}

TEST_CASE_TEMPLATE("standard checked arithmetic agrees with the compiler's", T, int32_t, uint32_t, int64_t, uint64_t) {
  const std::vector<T> numbers = numbers_of_every_length<T>();
  for (const T a : numbers) {
    for (const T b : numbers) {
      T ours = 0;
      T theirs = 0;
      if (standard::add_overflows(a, b, ours) != add_overflows(a, b, theirs) || ours != theirs) FAIL(a, " + ", b);
      if (standard::subtract_overflows(a, b, ours) != subtract_overflows(a, b, theirs) || ours != theirs)
        FAIL(a, " - ", b);
      if (standard::multiply_overflows(a, b, ours) != multiply_overflows(a, b, theirs) || ours != theirs)
        FAIL(a, " * ", b);
    }
  }
}
#endif

}  // namespace
}  // namespace symshape::detail
