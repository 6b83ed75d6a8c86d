// Nodes that provably do nothing.
#include "fold/idle_nodes.hpp"

#include <algorithm>

namespace symshape::detail {
namespace {

bool is_among(std::string_view op, std::initializer_list<std::string_view> ops) {
  return std::ranges::find(ops, op) != ops.end();
}

bool have_equal_dims(SizeFacts& facts, ValueId a, ValueId b) {
  const SizeTensor* first = facts.shape_of(a);
  const SizeTensor* second = facts.shape_of(b);
  if (!first || !second || first->elements.size() != second->elements.size()) return false;
  for (size_t axis = 0; axis < first->elements.size(); ++axis) {
    const Expr x = first->elements[axis];
    const Expr y = second->elements[axis];
    if (x != y && !facts.algebra.proves(equal(x, y))) return false;
  }
  return true;
}

bool all_elements_are(const SizeTensor* tensor, bool (*holds)(int64_t)) {
  return tensor && tensor->is_constant &&
         std::ranges::all_of(tensor->elements, [&](Expr element) { return holds(element.constant().value_or(0)); });
}

bool pads_nothing(SizeFacts& facts, Node node) {
  const auto is_zero = [](int64_t pad) { return pad == 0; };
  if (const Attribute pads = node.attribute("pads")) return std::ranges::all_of(pads.integers(), is_zero);
  return all_elements_are(facts.tensor_of(node.inputs()[1].index()), is_zero);
}

bool keeps_the_order(Node transpose) {
  const std::span<const int64_t> perm = transpose.attribute("perm").integers();
  return !perm.empty() && std::ranges::is_sorted(perm) && perm[0] == 0;
}

bool steps_forward(SizeFacts& facts, Node slice) {
  const Value steps = slice.inputs()[4];
  return !steps || all_elements_are(facts.tensor_of(steps.index()), [](int64_t step) { return step > 0; });
}

}  // namespace

std::optional<size_t> find_handed_on(SizeFacts& facts, NodeId id) {
  const NodeRecord& record = facts.model.nodes[id];
  const std::string_view op = facts.standard_op(record);
  const std::span<const ValueId> inputs = facts.model.inputs_of(record);
  if (op.empty() || record.output_count != 1 || inputs.empty()) return {};
  const ValueId output = facts.model.outputs_of(record)[0];
  const TypeNode* result = facts.type_of(output);
  const TypeNode* given = facts.type_of(inputs[0]);
  if (!result || !given) return {};

  const Node node(&facts.model, id);
  bool is_idle = op == "Identity";
  if (op == "Cast" || op == "CastLike") {
    // To a float8 type, a cast saturates infinities even from that type itself.
    is_idle = result->dtype == given->dtype && (is_integer(result->dtype) || is_real(result->dtype));
  } else if (is_among(op, {"Reshape", "Expand", "Tile", "Flatten", "Squeeze", "Unsqueeze", "Split"})) {
    is_idle = have_equal_dims(facts, inputs[0], output);
  } else if (op == "Slice") {
    is_idle = steps_forward(facts, node) && have_equal_dims(facts, inputs[0], output);
  } else if (op == "Pad") {
    is_idle = pads_nothing(facts, node);
  } else if (op == "Transpose") {
    is_idle = keeps_the_order(node);
  } else if (op == "Concat") {
    // The others are then empty, as a cache is in the first step.
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (inputs.size() == 1 || have_equal_dims(facts, inputs[i], output)) return i;
    }
  }
  return is_idle ? std::optional<size_t>(0) : std::nullopt;
}

bool broadcasts_anyway(SizeFacts& facts, NodeId node, std::span<const ValueId> operands, size_t index,
                       ValueId smaller) {
  constexpr int64_t opset_with_broadcasts = 7;
  const NodeRecord& record = facts.model.nodes[node];
  if (facts.opset < opset_with_broadcasts || record.output_count != 1 ||
      !is_among(facts.standard_op(record), {"Add", "Sub", "Mul", "Div", "And", "Or", "Xor", "Where", "Equal", "Less",
                                            "Greater", "LessOrEqual", "GreaterOrEqual"}))
    return false;
  const SizeTensor* result = facts.shape_of(facts.model.outputs_of(record)[0]);
  if (!result || !facts.shape_of(smaller)) return false;
  for (size_t back = 1; back <= result->elements.size(); ++back) {
    const auto dim_of = [&](const SizeTensor* shape) {
      return shape && back <= shape->elements.size() ? shape->elements[shape->elements.size() - back] : Expr();
    };
    bool is_given = false;
    for (size_t i = 0; i < operands.size(); ++i)
      is_given = is_given || dim_of(facts.shape_of(i == index ? smaller : operands[i])) == dim_of(result);
    if (!is_given) return false;
  }
  return true;
}

}  // namespace symshape::detail
