// Each reader fills the tree's root message with the ModelProto that the text describes, or makes the tree fail.
#pragma once

#include <string_view>

#include "edit/message_tree.hpp"

namespace symshape::detail {

/// By the name in AttributeProto.AttributeType, in either letter case. AttributeKind::unknown for any other word.
AttributeKind attribute_kind_named(std::string_view word);

bool begins_as_onnx_syntax(std::string_view text);
void read_onnx_syntax(std::string_view text, MessageTree& tree);

bool begins_as_proto_text(std::string_view text);
void read_proto_text(std::string_view text, MessageTree& tree);

}  // namespace symshape::detail
