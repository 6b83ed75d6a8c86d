#include "generate/c_text.hpp"

#include <algorithm>

namespace symshape::detail {

CText& CText::operator<<(std::string_view code) {
  for (const char c : code) {
    if (c != '$' && c != '@') {
      text_ << c;
      continue;
    }
    for (const char letter : prefix_)
      text_ << (c == '@' && letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter);
  }
  return *this;
}

CText& CText::operator<<(Quoted quoted) {
  constexpr size_t longest = 1000;  // C99 promises 4,095 characters in a literal or a line, and an escape takes four
  const std::string_view text = slice(quoted.text, 0, longest);
  char before = 0;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_comment_mark = (before == '*' && c == '/') || (before == '/' && c == '*');
    const bool starts_trigraph = before == '?' && c == '?';
    if (byte < ' ' || byte > '~' || c == '"' || c == '\\' || is_comment_mark || starts_trigraph) {
      text_ << '\\' << byte / 64 << byte / 8 % 8 << byte % 8;
    } else {
      text_ << c;
    }
    before = c;
  }
  if (text.size() < quoted.text.size()) text_ << "...";
  return *this;
}

void CText::table(std::string_view name, std::string_view comment, std::span<const int64_t> items) {
  constexpr int64_t filler[] = {0};  // C has no empty arrays
  constexpr size_t line_width = 110;
  if (items.empty()) items = filler;
  const auto [least, most] = std::ranges::minmax(items);
  int bits = 8;
  while (bits < 64 && (least < 0 ? std::max(~least, most) >> (bits - 1) : most >> bits) != 0) bits *= 2;
  *this << "/* " << comment << " */\nstatic const " << (least < 0 || bits == 64 ? "int" : "uint") << bits << "_t $_"
        << name << "[] = {";
  size_t line_start = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i == 0 || text_.size() - line_start > line_width) {
      line_start = text_.size();
      *this << "\n ";
    }
    *this << " " << items[i] << ",";
  }
  *this << "\n};\n";
}

bool CNames::claim(std::string_view identifier) {
  const uint64_t hash = hash_(identifier);
  if (taken_.find(hash, [&](std::string_view other) { return same_text(other, identifier); })) return false;
  taken_.insert(hash, identifier);
  return true;
}

std::string_view CNames::make(std::string_view name) {
  constexpr size_t longest = 80;
  Text identifier(arena_);
  bool has_gap = false;
  for (const char c : slice(name, name.size() - std::min(name.size(), longest))) {
    const bool is_kept = is_letter(c) || is_decimal_digit(c);
    if (is_kept && has_gap && !identifier.empty()) identifier << '_';
    if (is_kept) identifier << c;
    has_gap = !is_kept;
  }
  std::string_view made = identifier.keep();
  // Each attempt claims a name or meets one that ends in its own number, so many equal names stay linear.
  for (size_t number = taken_.size(); (made.empty() || !claim(made)) && !arena_.failed(); ++number) {
    if (!identifier.empty()) identifier << '_';
    made = (identifier << number).keep();
  }
  return made;
}

}  // namespace symshape::detail
