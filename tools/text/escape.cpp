#include "escape.hpp"

#include <algorithm>
#include <cstdint>

namespace symshape {
namespace {

struct Character {
  uint32_t code = 0;
  size_t size = 1;
  bool is_valid = false;
};

Character first_character(std::string_view bytes) {
  const uint32_t lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0x80) return {lead, 1, true};
  const Character invalid{lead, 1, false};
  const size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || bytes.size() < size) return invalid;
  uint32_t code = lead & (0x7fU >> size);
  for (size_t i = 1; i < size; ++i) {
    const uint32_t next = static_cast<unsigned char>(bytes[i]);
    if ((next & 0xc0) != 0x80) return invalid;
    code = code << 6 | (next & 0x3f);
  }
  const bool is_overlong = code < (size == 4 ? 0x10000U : size == 3 ? 0x800U : 0x80U);
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return is_overlong || is_surrogate || code > 0x10ffff ? invalid : Character{code, size, true};
}

struct CodeRange {
  uint32_t first;
  uint32_t last;
};

// The later ones are invisible, break lines or reorder the text around them.
constexpr CodeRange controls[] = {{0, 0x1f},        {0x7f, 0x9f},     {0x61c, 0x61c},  {0x200b, 0x200f},
                                  {0x2028, 0x202e}, {0x2060, 0x2069}, {0xfeff, 0xfeff}};
constexpr CodeRange combining[] = {{0x300, 0x36f}, {0x20d0, 0x20ff}, {0x3099, 0x309a}, {0xfe00, 0xfe0f}};
constexpr CodeRange wide[] = {{0x1100, 0x115f}, {0x2e80, 0xa4cf}, {0xac00, 0xd7a3},   {0xf900, 0xfaff},
                              {0xff01, 0xff60}, {0xffe0, 0xffe6}, {0x1f300, 0x1faff}, {0x20000, 0x3fffd}};

bool is_among(uint32_t code, const auto& ranges) {
  return std::ranges::any_of(ranges, [&](CodeRange range) { return code >= range.first && code <= range.last; });
}

bool is_plain(char c) { return c >= ' ' && c <= '~'; }

size_t append_hex(std::string& out, std::string_view prefix, uint32_t code, size_t digits) {
  out += prefix;
  for (size_t i = digits; i-- > 0;) out += "0123456789abcdef"[code >> 4 * i & 15];
  return prefix.size() + digits;
}

}  // namespace

size_t append_printable(std::string& out, std::string_view bytes) {
  if (std::ranges::all_of(bytes, is_plain)) {
    out += bytes;
    return bytes.size();
  }
  size_t columns = 0;
  while (!bytes.empty()) {
    const auto [code, size, is_valid] = first_character(bytes);
    if (!is_valid || is_among(code, controls)) {
      columns += size == 1 ? append_hex(out, "\\x", code, 2) : append_hex(out, "\\u", code, 4);
    } else {
      out += bytes.substr(0, size);
      columns += is_among(code, combining) ? 0U : is_among(code, wide) ? 2U : 1U;
    }
    bytes.remove_prefix(size);
  }
  return columns;
}

void append_json_string(std::string& out, std::string_view bytes) {
  out += '"';
  while (!bytes.empty()) {
    const auto [code, size, is_valid] = first_character(bytes);
    if (!is_valid) {
      append_hex(out, "\\\\x", code, 2);
    } else if (!is_plain(bytes[0]) && is_among(code, controls)) {
      append_hex(out, "\\u", code, 4);
    } else {
      if (code == '"' || code == '\\') out += '\\';
      out += bytes.substr(0, size);
    }
    bytes.remove_prefix(size);
  }
  out += '"';
}

}  // namespace symshape
