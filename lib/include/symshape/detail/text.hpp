#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

#include "symshape/detail/strings.hpp"
#include "symshape/detail/vec.hpp"

namespace symshape::detail {

/// An integer's decimal digits, for a message's parts. The view lives as long as this object.
class Decimal {
 public:
  template <std::integral T>
  explicit Decimal(T value) {
    const auto bits = static_cast<uint64_t>(value);
    const bool negative = std::cmp_less(value, 0);
    write(negative ? 0 - bits : bits, negative);
  }
  operator std::string_view() const { return {digits_ + start_, capacity - start_}; }

 private:
  static constexpr size_t capacity = 21;
  void write(uint64_t magnitude, bool negative);

  char digits_[capacity];
  size_t start_ = capacity;
};

/// Builds a string. When the arena fails, the rest is dropped.
class Text {
 public:
  explicit Text(Arena& arena) : characters_(arena) {}

  Text& operator<<(std::string_view part);
  Text& operator<<(const char* part) { return *this << std::string_view(part); }
  Text& operator<<(char character) { return *this << std::string_view(&character, 1); }
  template <std::integral T>
  Text& operator<<(T number) {
    return *this << std::string_view(Decimal(number));
  }

  size_t size() const { return characters_.size(); }
  bool empty() const { return characters_.empty(); }
  void truncate(size_t size) { characters_.truncate(size); }
  /// Valid until the next change.
  std::string_view view() const { return {characters_.data(), characters_.size()}; }
  /// A copy that lives as long as the arena, followed by a zero byte.
  std::string_view keep() const { return characters_.arena().copy(view()); }

 private:
  Vec<char> characters_;
};

}  // namespace symshape::detail
