#include "values/describe.hpp"

namespace symshape::detail {

std::string_view abridged(std::string_view name) {
  constexpr size_t longest_quoted_name = 400;
  return slice(name, 0, longest_quoted_name);
}

void describe_node(Text& text, const ModelData& model, NodeId node) {
  const NodeRecord& record = model.nodes[node];
  if (!record.name.empty()) {
    text << "node '" << abridged(record.name) << '\'';
    return;
  }
  for (const ValueId output : model.outputs_of(record)) {
    if (output == none) continue;
    text << "the node of '" << abridged(model.values[output].name) << '\'';
    return;
  }
  text << "node " << node;
}

void describe_operator(Text& text, const OperatorRecord& op) {
  text << abridged(op.domain) << (op.domain.empty() ? "" : "::") << abridged(op.name);
}

}  // namespace symshape::detail
