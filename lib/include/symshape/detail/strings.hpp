// Takes text apart. Letters are those of ASCII, whatever the locale.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>

#include "symshape/detail/compiler.hpp"

namespace symshape::detail {

/// A string_view, for a parameter that mostly gets literals. Under -Os, g++ measures each literal at run time by a call
/// to string_view's own constructor, which takes twice the code of passing its size.
struct Words : std::string_view {
  constexpr Words() = default;
  SYMSHAPE_ALWAYS_INLINE Words(const char* text) : std::string_view(text, std::strlen(text)) {}
  template <typename Other>
    requires(std::is_class_v<Other> && std::is_convertible_v<const Other&, std::string_view>)
  SYMSHAPE_ALWAYS_INLINE constexpr Words(const Other& text) : std::string_view(text) {}
};

constexpr bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_name_character(char c) { return is_letter(c) || is_decimal_digit(c) || c == '_'; }
constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Like string_view::substr, but it clamps instead of throwing, so it brings in no exception code.
constexpr std::string_view slice(std::string_view text, size_t start, size_t count = SIZE_MAX) {
  if (start > text.size()) start = text.size();
  return {text.data() + start, count < text.size() - start ? count : text.size() - start};
}

/// Like `a == b`, which g++ makes a call of its own even for different sizes. Names mostly differ at their ends.
inline bool same_text(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         (a.empty() || (a.back() == b.back() && std::memcmp(a.data(), b.data(), a.size()) == 0));
}

/// Unless it is optimised, string_view's own refers to exception code, through substr.
inline bool starts_with(std::string_view text, std::string_view prefix) {
  return same_text(slice(text, 0, prefix.size()), prefix);
}

/// `lower` has no capitals.
bool equals_in_any_case(std::string_view text, std::string_view lower);
bool is_identifier(std::string_view text);
/// Removes the text up to the next separator, and that separator, and returns that text.
std::string_view take_until(std::string_view& text, char separator);
/// A whole decimal integer that fits.
std::optional<int64_t> parse_integer(std::string_view text);

}  // namespace symshape::detail
