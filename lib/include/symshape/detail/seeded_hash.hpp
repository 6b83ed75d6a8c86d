#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "symshape/detail/hash_table.hpp"

namespace symshape::detail {

/// Hashes text from a model. The multipliers come from an address, because with fixed ones a file can hold names that
/// collide whatever the starting value is. No result may depend on the hash.
class SeededHash {
 public:
  explicit SeededHash(const void* seed) : low_(mix(mix(1, seed), seed) | 1), high_(mix(mix(low_, seed), seed) | 1) {}

  uint64_t operator()(std::string_view text, uint64_t earlier = 0) const {
    const char* at = text.data();
    const size_t size = text.size();
    uint64_t hash = earlier + size * high_;
    if (size < 8) return fold(hash, short_word(at, size));
    const char* const last = at + size - 8;
    for (; at < last; at += 8) hash = fold(hash, load<uint64_t>(at));
    return fold(hash, load<uint64_t>(last));
  }

 private:
  template <typename Word>
  static uint64_t load(const char* at) {
    Word word;
    std::memcpy(&word, at, sizeof word);
    return word;
  }

  static uint64_t short_word(const char* at, size_t size) {
    if (size >= 4) return load<uint32_t>(at) << 32 | load<uint32_t>(at + size - 4);
    if (size >= 2) return load<uint16_t>(at) << 16 | load<uint16_t>(at + size - 2);
    return size ? load<uint8_t>(at) : 0;
  }

  uint64_t fold(uint64_t hash, uint64_t word) const {
    const uint64_t both = hash ^ word;
    return (both & UINT32_MAX) * low_ + (both >> 32) * high_;
  }

  uint64_t low_;
  uint64_t high_;
};

}  // namespace symshape::detail
