// Iterates over the fields of a protobuf message, without copying or touching their payloads.
#pragma once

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
      : next_(message.data()), end_(message.data() + message.size()), fault_(fault) {}

  /// Moves to the next field. False at the end, and at a fault. A group, of which ONNX has none, is one field.
  bool next() { return next_ != end_ && read_field(); }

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
  bool read_field();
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

/// The payload of a singular message field, or empty. Protobuf merges a field that comes several times, which is to
/// read its payloads as one: only then are they copied, into the arena.
std::string_view merged_field(std::string_view message, uint32_t field, Arena& arena);

}  // namespace symshape::detail::wire
