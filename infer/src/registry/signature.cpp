#include "registry/signature.hpp"

#include "symshape/detail/text.hpp"

namespace symshape::detail {
namespace {

constexpr std::string_view attribute_kind_names[] = {
    "?",       "float",   "int",    "string",        "tensor",         "graph", "floats", "ints",
    "strings", "tensors", "graphs", "sparse_tensor", "sparse_tensors", "type",  "types"};

Parameters parse_parameters(Arena& arena, std::string_view& text) {
  Vec<Parameters::Item> items(arena);
  Parameters parameters;
  for (std::string_view word; word = take_until(text, ' '), !word.empty() && word != "->";) {
    const char mark = word.back();
    const bool optional = mark == '?' || mark == '*';
    const bool repeats = mark == '+' || mark == '*';
    items.push_back({slice(word, 0, word.size() - (optional || repeats ? 1 : 0)), optional});
    if (!optional) parameters.fewest = items.size();
    parameters.most = repeats ? SIZE_MAX : items.size();
  }
  parameters.items = arena.copy(items.view());
  return parameters;
}

AttributeParameter parse_attribute_parameter(std::string_view word) {
  size_t mark = 0;
  while (mark < word.size() && word[mark] != '=' && word[mark] != ':') ++mark;
  const std::string_view rest = slice(word, mark + 1);
  AttributeParameter parameter;
  parameter.name = slice(word, 0, mark);
  parameter.has_default = slice(word, mark, 1) == "=";
  if (!parameter.has_default) {
    for (size_t kind = 0; kind < std::size(attribute_kind_names); ++kind) {
      if (same_text(attribute_kind_names[kind], rest)) parameter.kind = static_cast<AttributeKind>(kind);
    }
  } else if (const std::optional<int64_t> number = parse_integer(rest)) {
    parameter.kind = AttributeKind::integer;
    parameter.default_integer = *number;
  } else if (rest.starts_with('\'')) {
    parameter.kind = AttributeKind::string;
    parameter.default_string = slice(rest, 1, rest.size() - 2);
  }
  return parameter;
}

}  // namespace

const AttributeParameter* Signature::attribute(std::string_view name) const {
  for (const AttributeParameter& parameter : attributes) {
    if (same_text(parameter.name, name)) return &parameter;
  }
  return nullptr;
}

const Signature* parse_signature(Arena& arena, const Row& row) {
  Signature signature;
  signature.row = &row;
  std::string_view text = row.signature;
  signature.inputs = parse_parameters(arena, text);
  signature.outputs = parse_parameters(arena, text);

  text = row.attributes;
  signature.reads_any_attribute = text == "*";
  Vec<AttributeParameter> attributes(arena);
  while (!text.empty() && !signature.reads_any_attribute) {
    attributes.push_back(parse_attribute_parameter(take_until(text, ' ')));
  }
  signature.attributes = arena.copy(attributes.view());
  return arena.failed() ? nullptr : arena.make<Signature>(signature);
}

std::string_view name_of(AttributeKind kind) { return attribute_kind_names[static_cast<size_t>(kind)]; }

}  // namespace symshape::detail
