#include "symshape/text_format.hpp"

#include "symshape/detail/text.hpp"
#include "text/readers.hpp"

namespace symshape {
namespace {

/// By the byte-order mark, or else by a zero beside each of the first characters.
bool is_utf16_text(std::string_view text) {
  if (detail::starts_with(text, "\xff\xfe") || detail::starts_with(text, "\xfe\xff")) return true;
  constexpr size_t examined = 16;
  if (text.size() < examined) return false;
  const size_t zero_side = text[0] == '\0' ? 0 : 1;
  for (size_t i = 0; i < examined; i += 2) {
    const char c = text[i + 1 - zero_side];
    if (text[i + zero_side] != '\0' || c < '\t' || c > '~') return false;
  }
  return true;
}

}  // namespace

bool is_text_model(std::string_view contents) {
  return detail::begins_as_proto_text(contents) || detail::begins_as_onnx_syntax(contents) || is_utf16_text(contents);
}

Result<Bytes> read_text_model(std::string_view text, const Memory& memory) {
  if (is_utf16_text(text)) return Status(Code::invalid_model, {"the text is in UTF-16 or UTF-32; save it as UTF-8"});
  detail::MessageTree tree(memory);
  if (detail::begins_as_proto_text(text)) {
    detail::read_proto_text(text, tree);
  } else {
    detail::read_onnx_syntax(text, tree);
  }
  return tree.finish();
}

}  // namespace symshape
