#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace symshape::fuzz {

/// Repeatable choices, the same on every platform.
class Dice {
 public:
  explicit Dice(uint64_t seed) : state_(seed) {}

  void stir(uint64_t more) { state_ = (state_ + more) * 6364136223846793005U + 1442695040888963407U; }
  size_t below(size_t count) {
    stir(0);
    return count ? static_cast<size_t>(state_ >> 33) % count : 0;
  }
  bool one_in(size_t count) { return below(count) == 0; }
  /// The items must not be empty.
  template <typename Items>
  auto& among(Items&& items) {
    return std::data(items)[below(std::size(items))];
  }
  const char* word(std::initializer_list<const char*> words) { return among(words); }

 private:
  uint64_t state_;
};

}  // namespace symshape::fuzz
