#include "text/scanner.hpp"

#include "symshape/detail/text.hpp"
#include "text/real_number.hpp"

namespace symshape::detail {
namespace {

constexpr size_t longest_quoted_token = 60;

bool is_line_break(char c) { return c == '\n' || c == '\r'; }
bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool continues_utf8(char c) { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

}  // namespace

uint32_t digit_value(char c) {
  if (is_decimal_digit(c)) return static_cast<uint32_t>(c - '0');
  const char lower = lower_case(c);
  return lower >= 'a' && lower <= 'f' ? static_cast<uint32_t>(lower - 'a' + 10) : 16;
}

TextScanner::TextScanner(std::string_view text, MessageTree* tree) : tree_(tree) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (starts_with(text, byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  start_ = next_ = text.data();
  end_ = start_ + text.size();
}

void TextScanner::skip_space() {
  if (tree_ && tree_->failed()) next_ = end_;
  for (bool in_comment = false; next_ != end_; ++next_) {
    in_comment = *next_ == '#' || (in_comment && !is_line_break(*next_));
    if (!in_comment && !is_blank(*next_)) return;
  }
}

bool TextScanner::at_end() {
  skip_space();
  return next_ == end_;
}

char TextScanner::peek() { return at_end() ? '\0' : *next_; }

bool TextScanner::accept(char c) {
  if (at_end() || *next_ != c) return false;
  ++next_;
  return true;
}

void TextScanner::expect(char c) {
  const char what[] = {'\'', c, '\''};
  if (!accept(c)) fail_expecting(std::string_view(what, sizeof what));
}

bool TextScanner::continues(char close) {
  const bool has_comma = accept(',');
  if (accept(close)) return false;
  const char what[] = {'\'', ',', '\'', ' ', 'o', 'r', ' ', '\'', close, '\''};
  if (!has_comma) fail_expecting(std::string_view(what, sizeof what));
  return has_comma;
}

std::string_view TextScanner::take(size_t count) {
  const std::string_view taken = slice(rest(), 0, count);
  next_ += taken.size();
  return taken;
}

std::string_view TextScanner::word() {
  if (!is_name_character(peek()) || is_decimal_digit(peek())) return take(0);
  const char* from = next_;
  while (next_ != end_ && is_name_character(*next_)) ++next_;
  return {from, next_};
}

std::string_view TextScanner::number() {
  skip_space();
  const char* from = next_;
  for (; next_ != end_; ++next_) {
    const bool may_be_sign = next_ == from || next_[-1] == 'e' || next_[-1] == 'E';
    if (!is_name_character(*next_) && *next_ != '.' && !(may_be_sign && (*next_ == '-' || *next_ == '+'))) break;
  }
  return {from, next_};
}

std::string_view TextScanner::quoted(bool may_span_lines) {
  const char quote = peek();
  if (quote != '"' && quote != '\'') {
    fail_expecting("a string in quotes");
    return {};
  }
  const char* opening = next_++;
  for (bool escaped = false; next_ != end_ && (may_span_lines || !is_line_break(*next_)); ++next_) {
    if (*next_ == quote && !escaped) return {opening + 1, next_++};
    escaped = !escaped && *next_ == '\\';
  }
  report(opening, Code::invalid_model, {"this string has no closing quote"});
  return {};
}

uint64_t TextScanner::integer(int64_t least, uint64_t most, bool c_bases) {
  const std::string_view token = number();
  const bool negative = token.starts_with('-');
  std::string_view digits = slice(token, negative || token.starts_with('+') ? 1 : 0);
  uint64_t base = c_bases && digits.starts_with('0') ? 8 : 10;
  if (base == 8 && equals_in_any_case(slice(digits, 0, 2), "0x")) {
    base = 16;
    digits.remove_prefix(2);
  }
  const uint64_t bound = negative ? 0 - static_cast<uint64_t>(least) : most;
  uint64_t magnitude = 0;
  bool well_formed = !digits.empty();
  bool in_range = true;
  for (const char c : digits) {
    const uint64_t digit = digit_value(c);
    well_formed = well_formed && digit < base;
    in_range = in_range && digit <= bound && magnitude <= (bound - digit) / base;
    magnitude = magnitude * base + digit;
  }
  if (!well_formed) {
    next_ = token.data();
    fail_expecting("an integer");
  } else if (!in_range) {
    fail_at(token, "the integer ", " is out of range");
  }
  return negative ? 0 - magnitude : magnitude;
}

uint64_t TextScanner::real(size_t size) {
  const std::string_view token = number();
  std::optional<uint64_t> bits = parse_real(token, size);
  if (!bits && (token.ends_with('f') || token.ends_with('F')))
    bits = parse_real(slice(token, 0, token.size() - 1), size);
  if (bits) return *bits;
  next_ = token.data();
  fail_expecting("a number");
  return 0;
}

void TextScanner::fail_expecting(Words what) {
  if (at_end()) {
    report(end_, Code::invalid_model, {"expected ", what, ", found the end of the text"});
    return;
  }
  const char* place = next_;
  const auto byte = static_cast<unsigned char>(*place);
  if (byte < ' ' || byte > '~') {
    const char* hex = "0123456789abcdef";
    report(place, Code::invalid_model,
           {"expected ",
            what,
            ", found the byte 0x",
            {hex + byte / 16, 1},
            {hex + byte % 16, 1},
            byte > '~' ? " (only strings and comments may hold more than ASCII)" : ""});
    return;
  }
  const std::string_view token = slice(number(), 0, longest_quoted_token);
  report(place, Code::invalid_model,
         {"expected ", what, ", found '", token.empty() ? std::string_view(place, 1) : token, "'"});
}

void TextScanner::fail_at(std::string_view token, Words before, Words after, Code code) {
  report(token.data(), code, {before, "'", slice(token, 0, longest_quoted_token), "'", after});
}

void TextScanner::report(const char* place, Code code, std::initializer_list<std::string_view> parts) {
  next_ = end_;
  if (!tree_ || tree_->failed()) return;
  size_t line = 1;
  size_t column = 1;
  for (const char* at = start_; at != place; ++at) {
    if (is_line_break(*at)) {
      if (*at == '\r' || at == start_ || at[-1] != '\r') ++line;
      column = 1;
    } else if (!continues_utf8(*at)) {
      ++column;
    }
  }
  tree_->fail(code, {"line ", Decimal(line), ", column ", Decimal(column), ": ", Status(code, parts).message()});
}

}  // namespace symshape::detail
