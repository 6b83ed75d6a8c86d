#pragma once

#include <cstdint>
#include <string_view>

#include "symshape/detail/records.hpp"
#include "symshape/sink.hpp"

namespace symshape::detail {

/// Protobuf bytes as a list of pieces that lie elsewhere. Unlike a Splicer, it takes them in any order and any number
/// of times. Pieces that lie side by side become one, so its size follows the changes and not the bytes.
class Rope {
 public:
  struct Opened {
    size_t piece;
    uint64_t size;
  };

  explicit Rope(Arena& arena) : pieces_(arena) {}

  /// The bytes must outlive the rope.
  void add(std::string_view bytes);
  void add_string(uint32_t field, std::string_view text);
  void add_integer(uint32_t field, int64_t value);

  /// Starts a message, whose payload is what is added until close().
  Opened open();
  /// If it stands for an `original` in the same field, the key keeps its bytes and the length its padding.
  void close(Opened opened, uint32_t field, const Envelope& original = {});

  Status write(const Sink& sink) const;
  Status write(Bytes& out) const;

 private:
  Vec<std::string_view> pieces_;
  uint64_t size_ = 0;
};

}  // namespace symshape::detail
