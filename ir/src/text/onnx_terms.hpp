// The ONNX text syntax below the level of graphs: names, types and tensors.
#pragma once

#include <string_view>

#include "edit/message_tree.hpp"
#include "symshape/detail/text.hpp"
#include "text/scanner.hpp"

namespace symshape::detail {

/// A method that takes a MessageId reads one construct and adds its fields to that message.
class OnnxTermReader {
 public:
  OnnxTermReader(std::string_view text, MessageTree& message_tree)
      : tree(message_tree), in(text, &tree), unescaped_(tree.arena) {}

  /// Valid until the next string or name is read.
  std::string_view string();
  /// An identifier or a string.
  std::string_view name();
  int64_t integer() { return static_cast<int64_t>(in.integer(INT64_MIN, INT64_MAX)); }

  /// Whether a type comes next, rather than a value that is named like one.
  bool at_typed_name() const;
  /// Passes a type, if one comes next.
  static bool skip_type(TextScanner& scanner);
  void type(MessageId message);
  /// `float[2] name = {1, 2}`, where the name and the sign may be left out.
  void tensor(MessageId message);
  /// `["key": "value", ...]`, as repeated entries in that field.
  void entries(MessageId message, uint32_t field);

  /// Counts a level of graphs or types. False, after a failure, if that is one too many; leave() follows a true.
  bool enter();
  void leave() { --depth_; }

  MessageTree& tree;
  TextScanner in;

 private:
  DataType data_type();
  void tensor_type(MessageId message);
  void opaque_type(MessageId message);
  void elements(MessageId message, DataType dtype);

  Text unescaped_;
  int depth_ = 0;
};

}  // namespace symshape::detail
