#include "symshape/detail/strings.hpp"

#include <charconv>

namespace symshape::detail {

bool equals_in_any_case(std::string_view text, std::string_view lower) {
  if (text.size() != lower.size()) return false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (lower_case(text[i]) != lower[i]) return false;
  }
  return true;
}

bool is_identifier(std::string_view text) {
  for (const char c : text) {
    if (!is_name_character(c)) return false;
  }
  return !text.empty() && !is_decimal_digit(text[0]);
}

std::string_view take_until(std::string_view& text, char separator) {
  size_t end = 0;
  while (end < text.size() && text[end] != separator) ++end;
  const std::string_view taken = slice(text, 0, end);
  text = slice(text, end + 1);
  return taken;
}

std::optional<int64_t> parse_integer(std::string_view text) {
  int64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return stop == end && error == std::errc() ? std::optional(number) : std::nullopt;
}

}  // namespace symshape::detail
