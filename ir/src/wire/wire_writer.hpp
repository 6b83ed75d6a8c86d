// Writes the pieces of protobuf's wire format into memory that the caller has made room in.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace symshape::detail::wire {

enum class Type : uint8_t { varint = 0, fixed64 = 1, delimited = 2, group = 3, group_end = 4, fixed32 = 5 };

inline constexpr size_t max_varint_size = 10;
/// Room for a key and the varint that follows it.
inline constexpr size_t max_header_size = 5 + max_varint_size;

constexpr uint64_t key(uint32_t field, Type type) { return uint64_t{field} << 3 | static_cast<uint64_t>(type); }

constexpr size_t varint_size(uint64_t value) {
  return value < 0x80 ? 1 : (static_cast<size_t>(std::bit_width(value)) + 6) / 7;
}
constexpr size_t key_size(uint32_t field) { return varint_size(key(field, Type::varint)); }
constexpr size_t varint_field_size(uint32_t field, uint64_t value) { return key_size(field) + varint_size(value); }
/// Of the key, the length and the payload together.
constexpr uint64_t delimited_size(uint32_t field, uint64_t length) { return varint_field_size(field, length) + length; }

// Each returns the end of what it wrote.

inline char* put_varint(char* out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

inline char* put_key(char* out, uint32_t field, Type type) { return put_varint(out, key(field, type)); }

inline char* put_varint_field(char* out, uint32_t field, uint64_t value) {
  return put_varint(put_key(out, field, Type::varint), value);
}

/// The key and the length of a string or a message. The payload is to follow.
inline char* put_header(char* out, uint32_t field, uint64_t length) {
  return put_varint(put_key(out, field, Type::delimited), length);
}

/// `payload` is not empty.
inline char* put_string_field(char* out, uint32_t field, std::string_view payload) {
  out = put_header(out, field, payload.size());
  std::memcpy(out, payload.data(), payload.size());
  return out + payload.size();
}

/// The low `size` bytes of `bits`, least significant first.
inline char* put_fixed(char* out, uint64_t bits, size_t size) {
  for (size_t i = 0; i < size; ++i, bits >>= 8) *out++ = static_cast<char>(bits);
  return out;
}

}  // namespace symshape::detail::wire
