#pragma once

#include <cstdint>
#include <string_view>

#include "symshape/detail/records.hpp"
#include "symshape/sink.hpp"

namespace symshape::detail {

/// Copies protobuf bytes to a sink, with pieces left out and put in, and mends the lengths of the messages around them.
/// The caller makes the same calls twice, in the order of the bytes: once to measure, then once to write.
class Splicer {
 public:
  Splicer(std::string_view source, Arena& arena) : source_(source), copied_(source.data()), lengths_(arena) {}

  bool measuring() const { return sink_ == nullptr; }
  /// Ends the measuring, and gives the size of the result.
  uint64_t measure();
  /// The sink gets the buffer whenever it is full, and larger pieces directly.
  void start_writing(const Sink& sink, std::span<char> buffer);
  /// Copies the rest. False if the sink refused a piece.
  bool finish();

  /// Starts a message whose length may change. Its result is for leave().
  size_t enter(const Envelope& message);
  /// Ends it.
  void leave(const Envelope& message, size_t entered);

  /// Copies the source up to there.
  void copy_to(const char* position);
  /// Copies the source up to these bytes, and not them.
  void drop(std::string_view bytes);
  void insert(std::string_view bytes);
  /// The key and the length of a field.
  void insert_header(uint32_t field, uint64_t length);

  /// While measuring, stands for inserts of this many bytes.
  void count(uint64_t size) { size_ += size; }
  /// While writing, room for an insert that the caller fills in. Null if the buffer is too small for it.
  char* claim(uint64_t size) {
    if (size > buffer_.size()) return nullptr;
    if (size > buffer_.size() - buffered_) flush();
    return buffer_.data() + std::exchange(buffered_, buffered_ + static_cast<size_t>(size));
  }

 private:
  void flush();
  void send(std::string_view bytes);

  std::string_view source_;
  const char* copied_;
  const Sink* sink_ = nullptr;
  uint64_t size_ = 0;
  Vec<uint64_t> lengths_;  // of the entered messages, in order; where one starts, until it is left
  size_t next_length_ = 0;
  std::span<char> buffer_;
  size_t buffered_ = 0;
  bool refused_ = false;
};

}  // namespace symshape::detail
