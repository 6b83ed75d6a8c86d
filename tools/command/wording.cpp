#include "wording.hpp"

namespace symshape::command {

std::string concat(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) text += part;
  return text;
}

std::string counted(size_t count, std::string_view noun) {
  return concat({std::to_string(count), " ", noun, count == 1 ? "" : "s"});
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_=,./:-";
  if (!text.empty() && text[0] != '=' && text.find_first_not_of(plain) == text.npos) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + '\'';
}

std::string label_of(Node node) {
  if (!node.name().empty()) return std::string(node.name());
  for (const Value output : node.outputs()) {
    if (output) return concat({node.op_type(), " -> ", output.name()});
  }
  return std::string(node.op_type());
}

std::string label_of(std::span<const Node> nodes) {
  if (nodes.empty()) return {};
  return label_of(nodes[0]) + (nodes.size() > 1 ? concat({" and ", std::to_string(nodes.size() - 1), " more"}) : "");
}

std::string describe(Node node) { return concat({node.description(), " (", operator_of(node), ")"}); }

std::string source_of(Value value) {
  return value.producer() ? operator_of(value.producer()) : value.initializer() ? "initializer" : "input";
}

std::string operator_of(Node node) {
  return concat({node.domain(), node.domain().empty() ? "" : "::", node.op_type()});
}

}  // namespace symshape::command
