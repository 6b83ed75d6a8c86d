#include "labels.hpp"

namespace symshape {

std::string short_label_of(Node node) {
  if (!node.name().empty()) return std::string(node.name());
  std::string label(node.op_type());
  for (const Value output : node.outputs()) {
    if (output) return label.append(" -> ").append(output.name());
  }
  return label;
}

std::string operator_of(Node node) {
  return std::string(node.domain()).append(node.domain().empty() ? "" : "::").append(node.op_type());
}

std::string source_of(Value value) {
  return value.producer() ? operator_of(value.producer()) : value.initializer() ? "initializer" : "input";
}

}  // namespace symshape
