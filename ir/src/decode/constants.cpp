// ONNX Runtime turns the main graph's Constants into initializers, of which the last of a name counts. So one may
// repeat the name of another, of an initializer or of an input, and then holds for every use, even an earlier one.
#include "decode/decoder.hpp"

namespace symshape::detail {

bool ModelDecoder::is_constant(NodeId id) const {
  const NodeRecord& node = model_.nodes[id];
  const OperatorRecord& op = model_.operators[node.op];
  return op.domain.empty() && op.name == "Constant" && node.input_count == 0 && node.output_count == 1;
}

bool ModelDecoder::may_repeat(ValueId value, NodeId node) const {
  const NodeId earlier = model_.values[value].producer;
  return graph_ == main_graph && is_constant(node) && (earlier == none || is_constant(earlier));
}

// Returns the node's output.
ValueId ModelDecoder::repeat_constant(ValueId id, NodeId node) {
  ValueRecord& value = model_.values[id];
  model_.repeated_constants.push_back({node, id});
  value.initializer = nullptr;
  if (value.producer == none && is_input_[id]) {
    // It is the input's default, and a run may still give another.
    for (const AttributeId attribute : node_attributes_) {
      const AttributeRecord& record = model_.attributes[attribute];
      if (record.name == "value" && !record.tensors().empty()) value.initializer = record.tensors().data();
    }
    return none;
  }
  if (value.producer != none) model_.links[model_.nodes[value.producer].first_link] = none;
  value.producer = node;
  in_order_ = false;
  return id;
}

// The main graph is read first, so all values are its own.
void ModelDecoder::list_initializers_again() {
  initializers_.clear();
  for (ValueId id = 0; id < model_.values.size(); ++id) {
    if (model_.values[id].initializer) initializers_.push_back(id);
  }
}

std::span<NodeId> ModelDecoder::without_replaced_constants(std::span<NodeId> nodes) const {
  size_t kept = 0;
  for (const NodeId id : nodes) {
    if (!is_constant(id) || model_.outputs_of(model_.nodes[id])[0] != none) nodes[kept++] = id;
  }
  return nodes.first(kept);
}

}  // namespace symshape::detail
