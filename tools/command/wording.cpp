#include "wording.hpp"

#include <map>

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

NodeSource exported_from(Node node) {
  // Reading it passes over all of a node's operands, and each of them may ask. Where the operator's name lies
  // tells a model from its folded form.
  constexpr size_t many_operands = 16;
  static std::map<std::pair<size_t, const char*>, NodeSource> of_wide_nodes;
  if (node.inputs().size() + node.outputs().size() < many_operands) return node.source();
  const auto [place, is_new] = of_wide_nodes.try_emplace({node.index(), node.op_type().data()});
  if (is_new) place->second = node.source();
  return place->second;
}

std::string origin_of(Node node) {
  constexpr size_t longest = 200;
  const NodeSource source = exported_from(node);
  std::string text(source.module_path.substr(0, longest));
  if (source.line > 0) {
    const std::string_view file = source.file.substr(source.file.find_last_of("/\\") + 1, longest);
    text += concat({text.empty() ? "" : ", ", file, ":", std::to_string(source.line)});
  }
  return text.empty() ? text : concat({" [", text, "]"});
}

std::string label_of(Node node) { return short_label_of(node) + origin_of(node); }

std::string label_of(std::span<const Node> nodes) {
  if (nodes.empty()) return {};
  return label_of(nodes[0]) + (nodes.size() > 1 ? concat({" and ", std::to_string(nodes.size() - 1), " more"}) : "");
}

std::string describe(Node node) { return concat({node.description(), " (", operator_of(node), ")", origin_of(node)}); }

void collect_names(ExprTree tree, std::set<std::string_view>& names) {
  if (tree.kind() == ExprTree::Kind::symbol) names.insert(tree.leaf().text());
  for (const ExprTree operand : tree.operands()) collect_names(operand, names);
}

}  // namespace symshape::command
