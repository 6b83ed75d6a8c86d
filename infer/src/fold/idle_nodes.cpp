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

constexpr std::string_view views[] = {"Reshape", "Flatten", "Squeeze", "Unsqueeze"};

bool is_view(std::string_view op) { return std::ranges::find(views, op) != std::end(views); }

// How a value came about. The operator is empty unless it is the standard's.
struct Source {
  Source(const Rewrite& rewrite, Ref ref) {
    const ModelData& model = rewrite.facts().model;
    if (rewrite.is_original(ref)) node = model.values[ref].producer;
    if (node == none) return;
    op = rewrite.facts().standard_op(model.nodes[node]);
    operands = rewrite.operands(node);
  }

  Ref operand(size_t index) const { return index < operands.size() ? operands[index] : none; }

  NodeId node = none;
  std::string_view op;
  std::span<const Ref> operands;
};

bool is_single(const SizeTensor* tensor, int64_t number) {
  return tensor && tensor->elements.size() == 1 && tensor->elements[0].is(number);
}

// Whether each element is its own place along that axis, counted from the back.
bool counts_along(const Rewrite& rewrite, Ref value, size_t back, int steps_left = 8) {
  SizeFacts& facts = rewrite.facts();
  const SizeTensor* shape = facts.shape_of(value);
  if (!shape || back > shape->elements.size() || steps_left == 0) return false;
  const std::span<const Expr> dims = shape->elements;
  const Expr length = dims[dims.size() - back];
  const Contents* contents = facts.results.values[value]->contents;
  if (length.is(1) && ((contents && contents->uniform.integer.is(0)) || is_single(facts.tensor_of(value), 0)))
    return true;

  const Source source(rewrite, value);
  if (source.op == "Range")
    return is_single(facts.tensor_of(source.operand(0)), 0) && is_single(facts.tensor_of(source.operand(2)), 1);
  const SizeTensor* earlier = source.op == "Expand" || is_view(source.op) ? facts.shape_of(source.operand(0)) : nullptr;
  if (!earlier) return false;
  // A view keeps an axis if it keeps its length and the number of elements behind it.
  const auto count_behind = [&](std::span<const Expr> sizes, size_t axis) {
    Expr count = facts.algebra.constant(1);
    for (const Expr size : sizes.last(axis - 1)) count = count * size;
    return count;
  };
  for (size_t axis = 1; axis <= earlier->elements.size(); ++axis) {
    const bool is_that_axis =
        source.op == "Expand" ? axis == back : count_behind(earlier->elements, axis) == count_behind(dims, back);
    if (is_that_axis && earlier->elements[earlier->elements.size() - axis] == length)
      return counts_along(rewrite, source.operand(0), axis, steps_left - 1);
  }
  return false;
}

// Exporters write `mask[:, :, :, :n] = updates` so, with a grid of indices, even where n is the whole length.
bool overwrites_all_in_place(const Rewrite& rewrite, NodeId scatter) {
  SizeFacts& facts = rewrite.facts();
  const std::span<const Ref> operands = rewrite.operands(scatter);
  if (operands.size() != 3 || Node(&facts.model, scatter).attribute("reduction").string("none") != "none") return false;
  const SizeTensor* data = facts.shape_of(operands[0]);
  const SizeTensor* indices = facts.shape_of(operands[1]);
  const Source grid(rewrite, operands[1]);
  const size_t rank = grid.operands.size();
  if (!data || !indices || grid.op != "Concat" || data != facts.shape_of(operands[2]) || rank > data->elements.size() ||
      indices->elements.size() != rank + 1 || !same_items(indices->elements.first(rank), data->elements.first(rank)) ||
      !indices->elements.back().is(static_cast<int64_t>(rank)))
    return false;
  for (size_t axis = 0; axis < rank; ++axis) {
    const SizeTensor* part = facts.shape_of(grid.operands[axis]);
    if (!part || part->elements.size() != rank + 1 || !part->elements.back().is(1) ||
        !same_items(part->elements.first(rank), data->elements.first(rank)) ||
        !counts_along(rewrite, grid.operands[axis], rank + 1 - axis))
      return false;
  }
  return true;
}

bool only_adds_leading_axes(const SizeTensor* before, const SizeTensor* after) {
  return before && after && before->elements.size() <= after->elements.size() &&
         same_items(before->elements, after->elements.last(before->elements.size())) &&
         std::ranges::all_of(after->elements.first(after->elements.size() - before->elements.size()),
                             [](Expr dim) { return dim.is(1); });
}

// Marks the axes that an Unsqueeze adds, among those that are not marked yet.
bool mark_added_axes(const SizeTensor* axes, std::span<bool> is_added) {
  if (!axes || !axes->is_constant) return false;
  const int64_t rank = std::ranges::count(is_added, false);
  for (int64_t axis = 0; bool& mark : is_added) {
    if (mark) continue;
    mark = std::ranges::any_of(axes->elements, [&](Expr given) { return given.is(axis) || given.is(axis - rank); });
    ++axis;
  }
  return true;
}

}  // namespace

Ref find_handed_on(const Rewrite& rewrite, NodeId id) {
  SizeFacts& facts = rewrite.facts();
  const NodeRecord& record = facts.model.nodes[id];
  const std::string_view op = facts.standard_op(record);
  const std::span<const ValueId> inputs = facts.model.inputs_of(record);
  if (op.empty() || record.output_count != 1 || inputs.empty()) return none;
  const ValueId output = facts.model.outputs_of(record)[0];
  const TypeNode* result = facts.type_of(output);
  const TypeNode* given = facts.type_of(inputs[0]);
  if (!result || !given) return none;

  // A node that mixes element types is invalid, and stays so.
  const auto has_its_type = [&](ValueId input) {
    return facts.type_of(input) && facts.type_of(input)->dtype == result->dtype;
  };
  const Node node(&facts.model, id);
  bool is_idle = op == "Identity";
  if (op == "Cast" || op == "CastLike") {
    // To a float8 type, a cast saturates infinities even from that type itself.
    is_idle = result->dtype == given->dtype && (is_integer(result->dtype) || is_real(result->dtype));
  } else if (is_view(op) || is_among(op, {"Expand", "Tile", "Split"})) {
    is_idle = have_equal_dims(facts, inputs[0], output);
    const Source source(rewrite, rewrite.operands(id)[0]);
    if (!is_idle && is_view(op) && is_view(source.op) && have_equal_dims(facts, source.operand(0), output))
      return source.operand(0);
  } else if (op == "ScatterND" && overwrites_all_in_place(rewrite, id) && has_its_type(inputs[2])) {
    return rewrite.operands(id)[2];
  } else if (op == "Slice") {
    is_idle = steps_forward(facts, node) && have_equal_dims(facts, inputs[0], output);
  } else if (op == "Pad") {
    is_idle = pads_nothing(facts, node);
  } else if (op == "Transpose") {
    is_idle = keeps_the_order(node);
  } else if (op == "Concat" && std::ranges::all_of(inputs, has_its_type)) {
    // The others are then empty, as a cache is in the first step.
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (inputs.size() == 1 || have_equal_dims(facts, inputs[i], output)) return rewrite.operands(id)[i];
    }
  }
  return is_idle ? rewrite.operands(id)[0] : none;
}

Ref find_before_broadcast(const Rewrite& rewrite, NodeId node, size_t index) {
  constexpr int64_t opset_with_broadcasts = 7;
  SizeFacts& facts = rewrite.facts();
  const std::span<const Ref> operands = rewrite.operands(node);
  const Source source(rewrite, operands[index]);
  const Ref smaller = source.operand(0);
  const bool is_mere_view = is_view(source.op) && facts.results.role_of(source.node) == Role::sizes &&
                            only_adds_leading_axes(facts.shape_of(smaller), facts.shape_of(operands[index]));
  if (source.op != "Expand" && !is_mere_view) return none;
  const NodeRecord& record = facts.model.nodes[node];
  if (facts.opset < opset_with_broadcasts || record.output_count != 1 ||
      !is_among(facts.standard_op(record), {"Add", "Sub", "Mul", "Div", "And", "Or", "Xor", "Where", "Equal", "Less",
                                            "Greater", "LessOrEqual", "GreaterOrEqual"}))
    return none;
  const SizeTensor* result = facts.shape_of(facts.model.outputs_of(record)[0]);
  if (!result || !facts.shape_of(smaller)) return none;
  for (size_t back = 1; back <= result->elements.size(); ++back) {
    const auto dim_of = [&](const SizeTensor* shape) {
      return shape && back <= shape->elements.size() ? shape->elements[shape->elements.size() - back] : Expr();
    };
    bool is_given = false;
    for (size_t i = 0; i < operands.size(); ++i)
      is_given = is_given || dim_of(facts.shape_of(i == index ? smaller : operands[i])) == dim_of(result);
    if (!is_given) return none;
  }
  return smaller;
}

void join_views(Rewrite& rewrite, NodeId id) {
  SizeFacts& facts = rewrite.facts();
  const NodeRecord& node = facts.model.nodes[id];
  const std::string_view op = facts.standard_op(node);
  if (!is_view(op) || node.input_count != 2 || node.output_count != 1 || facts.results.role_of(id) != Role::sizes)
    return;
  const Source source(rewrite, rewrite.operands(id)[0]);
  const SizeTensor* given = facts.tensor_of(rewrite.operands(id)[1]);
  const SizeTensor* result = facts.shape_of(facts.model.outputs_of(node)[0]);
  if (!is_view(source.op) || source.operand(0) == none || facts.is_shadowed(source.operand(0)) || !result) return;
  if (op == "Reshape" && all_elements_are(given, [](int64_t size) { return size != 0; }))
    return rewrite.set_operand(id, 0, source.operand(0));

  Vec<bool> is_added(facts.arena);
  if (op != "Unsqueeze" || source.op != op || !is_added.resize(result->elements.size()) ||
      !mark_added_axes(given, is_added) || !mark_added_axes(facts.tensor_of(source.operand(1)), is_added))
    return;
  Vec<int64_t> axes(facts.arena);
  for (size_t axis = 0; axis < is_added.size(); ++axis) {
    if (is_added[axis]) axes.push_back(static_cast<int64_t>(axis));
  }
  const int64_t count = std::ssize(axes);
  rewrite.set_operand(id, 0, source.operand(0));
  rewrite.set_operand(
      id, 1, rewrite.add({.graph = node.graph, .dtype = DataType::int64, .dims = {&count, 1}, .integers = axes}));
}

}  // namespace symshape::detail
