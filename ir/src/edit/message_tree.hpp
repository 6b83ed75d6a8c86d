// The core of the builder and of the text readers: protobuf messages that are filled in any order.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "symshape/bytes.hpp"
#include "symshape/data_type.hpp"
#include "symshape/detail/vec.hpp"
#include "wire/value_fields.hpp"

namespace symshape::detail {

using MessageId = uint32_t;

inline constexpr MessageId root_message = 0;
/// For a model that states none. Version 14 adds no field, and ONNX Runtime 1.26 refuses it.
inline constexpr int64_t default_ir_version = 13;

/// Logs what is added to each message, and lays the log out once every length is known. That takes linear time and no
/// recursion, however deep the messages nest. After a failure, calls are harmless and finish() reports the first one.
class MessageTree {
 public:
  explicit MessageTree(const Memory& memory) : arena(memory) { messages_.push_back({}); }

  /// An empty message, or packed list, in that field of `parent`.
  MessageId add_message(MessageId parent, uint32_t field);
  void add_varint(MessageId message, uint32_t field, uint64_t value);
  void add_integer(MessageId message, uint32_t field, int64_t value) {
    add_varint(message, field, static_cast<uint64_t>(value));
  }
  /// `size` is 4 or 8.
  void add_fixed(MessageId message, uint32_t field, uint64_t bits, size_t size);
  void add_string(MessageId message, uint32_t field, std::string_view text);

  /// Elements of a packed list.
  void pack_varint(MessageId list, uint64_t value);
  void pack_fixed(MessageId list, uint64_t bits, size_t size);

  void fail(Code code, std::initializer_list<std::string_view> parts);
  bool failed() const { return !failure_.ok() || arena.failed(); }
  /// The root message's bytes.
  Result<Bytes> finish();

  Arena arena;

 private:
  struct Message {
    MessageId parent = root_message;
    uint32_t field = 0;
    size_t size = 0;  // of its own bytes, without the messages in it
  };
  struct Piece {
    MessageId message;
    size_t size;  // the next bytes of the log; 0 stands for the next message that was added
  };

  void append(MessageId message, std::string_view bytes);

  Vec<Message> messages_{arena};
  Vec<Piece> pieces_{arena};
  Vec<char> log_{arena};
  Status failure_;
};

}  // namespace symshape::detail
