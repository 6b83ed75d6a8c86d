// Iterates over the fields of a protobuf message, without copying or touching their payloads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "symshape/detail/records.hpp"
#include "wire/wire_writer.hpp"

namespace symshape::detail::wire {

// Keys, for case labels. A known field with another wire type matches none, so it counts as unknown, as in protobuf.
constexpr uint32_t varint(uint32_t field) { return static_cast<uint32_t>(key(field, Type::varint)); }
constexpr uint32_t delimited(uint32_t field) { return static_cast<uint32_t>(key(field, Type::delimited)); }

/// Groups within groups. Protobuf's own parser takes no more.
inline constexpr size_t deepest_groups = 100;

/// The first place where the bytes were not protobuf.
struct Fault {
  const char* at = nullptr;
  bool overruns = false;  // the field there goes on past the end of its message
  bool nests_too_deep = false;
};

class Reader {
 public:
  explicit Reader(std::string_view message, Fault* fault = nullptr)
      : Reader(message.data(), message.data() + message.size(), fault) {}

  /// Moves to the next field. False at the end, and at a fault. A group, of which ONNX has none, is one field.
  bool next() { return next_ != end_ && read_field(); }
  /// The same in more code, for the few loops that take most of a model's fields.
  SYMSHAPE_ALWAYS_INLINE bool next_inline() {
#ifdef SYMSHAPE_PREFERS_SIZE
    return next();
#else
    if (next_ == end_) return false;
    if (read_short_field()) return true;
    // Only the copy has its address taken, so this reader can stay in registers.
    Reader copy(next_, end_, fault_);
    const bool is_read = copy.read_any_field();
    start_ = next_;
    next_ = copy.next_;
    payload_ = copy.payload_;
    number_ = copy.number_;
    key_ = copy.key_;
    return is_read;
#endif
  }

  uint32_t key() const { return key_; }
  uint32_t field() const { return key_ >> 3; }
  /// Whether this is that repeated numeric field, packed or not.
  bool holds(uint32_t number, Type element) const {
    return key_ == delimited(number) || key_ == wire::key(number, element);
  }

  /// Of a varint or a fixed-width field.
  uint64_t number() const { return number_; }
  int64_t integer() const { return static_cast<int64_t>(number_); }
  /// Of a number this is its encoding, so that it reads as a packed field with one element.
  std::string_view payload() const { return {payload_, static_cast<size_t>(next_ - payload_)}; }
  Envelope envelope() const { return {start_, payload()}; }
  /// The key too.
  std::string_view whole() const { return {start_, static_cast<size_t>(next_ - start_)}; }

 private:
  Reader(const char* next, const char* end, Fault* fault) : next_(next), end_(end), fault_(fault) {}

  // Takes a sound field whose key, and whose length or number, are a byte each. All others are for nanopb to judge.
  SYMSHAPE_ALWAYS_INLINE bool read_short_field() {
    const ptrdiff_t room = end_ - next_ - 2;
    if (room < 0) return false;
    const auto key = static_cast<signed char>(next_[0]);
    const auto value = static_cast<signed char>(next_[1]);
    if (key < static_cast<int>(varint(1)) || value < 0) return false;
    const auto type = static_cast<Type>(key & 7);
    if (type == Type::delimited && value <= room) {
      start_ = next_;
      payload_ = start_ + 2;
      next_ = payload_ + value;
    } else if (type == Type::varint) {
      start_ = next_;
      payload_ = start_ + 1;
      next_ = start_ + 2;
      number_ = static_cast<uint64_t>(value);
    } else {
      return false;
    }
    key_ = static_cast<uint32_t>(key);
    return true;
  }
  bool read_field();
  bool read_any_field();
  bool read_scalar();
  bool read_group();
  bool stop(bool overruns);

  const char* next_;
  const char* end_;
  Fault* fault_;
  const char* start_ = nullptr;
  const char* payload_ = nullptr;
  uint64_t number_ = 0;
  uint32_t key_ = 0;
};

/// Iterates over the elements in the payload of a repeated numeric field.
class Numbers {
 public:
  Numbers(std::string_view payload, Type element, Fault* fault) : rest_(payload), fault_(fault), element_(element) {}

  /// False at the end, and at a fault.
  bool next(uint64_t& number);

 private:
  std::string_view rest_;
  Fault* fault_;
  Type element_;
};

/// Makes `stretch` reach to the end of a field that follows it, so that a second pass can skip what lies outside.
inline void stretch_over(std::string_view& stretch, std::string_view field) {
  const char* const start = stretch.empty() ? field.data() : stretch.data();
  stretch = {start, static_cast<size_t>(field.data() + field.size() - start)};
}

/// The payload of a singular message field, or empty. Protobuf merges a field that comes several times, which is to
/// read its payloads as one: only then are they copied, into the arena.
std::string_view merged_field(std::string_view message, uint32_t field, Arena& arena);

}  // namespace symshape::detail::wire
