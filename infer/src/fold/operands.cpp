#include "fold/operands.hpp"

#include <algorithm>
#include <bit>

namespace symshape::detail {
namespace {

class SubstituteFinder {
 public:
  SubstituteFinder(SizeFacts& facts, NodeId node, Vec<const SizeTensor*>& found)
      : facts_(facts), node_(&facts.model, node), found_(found) {}

  // A size is written as itself if it is a positive constant, as 0 if the data has it on the same axis, and once as -1.
  // Where a size may be 0 it cannot be written out, since 0 copies, and -1 cannot stand beside it.
  void for_reshape() {
    const SizeTensor* data = shape_of(node_.inputs()[0]);
    const SizeTensor* result = shape_of(node_.outputs()[0]);
    if (!result) return;
    const std::span<const Expr> dims = result->elements;
    Vec<Expr> target(facts_.arena, dims);
    Vec<size_t> computed(facts_.arena);
    Vec<size_t> may_be_empty(facts_.arena);
    for (size_t axis = 0; axis < target.size(); ++axis) {
      const bool is_positive = algebra_.proves(at_least(dims[axis], 1));
      if (!is_positive) may_be_empty.push_back(axis);
      if (is_positive && dims[axis].constant()) continue;
      if (data && axis < data->elements.size() && is_same(data->elements[axis], dims[axis])) {
        target[axis] = algebra_.constant(0);
      } else {
        computed.push_back(axis);
      }
    }
    const auto is_written_out = [&](size_t axis) { return computed.contains(axis); };
    if (std::ranges::none_of(may_be_empty, is_written_out)) add(facts_.vector(target));
    for (size_t i = computed.size(); i-- > 0 && found_.size() < most_substitutes;) {
      const size_t axis = computed[i];
      if (may_be_empty.size() > (may_be_empty.contains(axis) ? 1U : 0U)) continue;
      target[axis] = algebra_.constant(-1);
      add(facts_.vector(target));
      target[axis] = dims[axis];
    }
    if (may_be_empty.empty()) add(result);
  }

  // 1 keeps the data's size.
  void for_expand() {
    const SizeTensor* data = shape_of(node_.inputs()[0]);
    const SizeTensor* result = shape_of(node_.outputs()[0]);
    if (!data || !result || data->elements.size() > result->elements.size()) return;
    Vec<Expr> target(facts_.arena, result->elements);
    for (size_t back = 1; back <= data->elements.size() && back <= target.size(); ++back) {
      Expr& size = target[target.size() - back];
      if (is_same(data->elements[data->elements.size() - back], size)) size = algebra_.constant(1);
    }
    add(facts_.vector(target));
    add(result);
    // Leading ones say nothing where the data has those axes.
    size_t start = 0;
    while (start + 1 < target.size() && target[start].is(1)) ++start;
    if (data->elements.size() == target.size()) add(facts_.vector(target.view().subspan(start)));
  }

  void for_slice_bounds(size_t index) {
    const SizeTensor* data = shape_of(node_.inputs()[0]);
    const SizeTensor* bounds = tensor_of(node_.inputs()[index]);
    const SizeTensor* axes = tensor_of(node_.inputs()[3]);
    const SizeTensor* steps = tensor_of(node_.inputs()[4]);
    if (!data || !bounds || (node_.inputs()[3] && !axes) || (node_.inputs()[4] && !steps)) return;
    Vec<Expr> changed(facts_.arena, bounds->elements);
    for (size_t i = 0; i < changed.size(); ++i) {
      const Expr size = dim_of(*data, axes ? element_of(*axes, i) : std::optional(static_cast<int64_t>(i)));
      if (changed[i].constant() || (steps && element_of(*steps, i).value_or(0) <= 0)) continue;
      changed[i] = constant_bound(changed[i], size, bounds->dtype == DataType::int32 ? INT32_MAX : INT64_MAX);
    }
    add(facts_.tensor(bounds->dtype, bounds->dims, changed));
  }

  // `size - 1` is -1.
  void for_gather() {
    constexpr int64_t opset_with_negative_indices = 11;
    const SizeTensor* data = shape_of(node_.inputs()[0]);
    const SizeTensor* indices = tensor_of(node_.inputs()[1]);
    if (!data || !indices || facts_.opset < opset_with_negative_indices) return;
    const Expr size = dim_of(*data, node_.attribute("axis").integer());
    Vec<Expr> changed(facts_.arena, indices->elements);
    for (Expr& index : changed) {
      const Expr from_end = algebra_.simplify(index - size);
      if (!index.constant() && from_end.constant().value_or(0) < 0 && algebra_.proves(at_least(index, 0)))
        index = from_end;
    }
    add(facts_.tensor(indices->dtype, indices->dims, changed));
  }

 private:
  static constexpr size_t most_substitutes = 6;

  const SizeTensor* shape_of(Value value) { return facts_.shape_of(value.index()); }
  const SizeTensor* tensor_of(Value value) { return facts_.tensor_of(value.index()); }
  bool is_same(Expr a, Expr b) { return a == b || algebra_.proves(equal(a, b)); }

  static std::optional<int64_t> element_of(const SizeTensor& tensor, size_t index) {
    return index < tensor.elements.size() ? tensor.elements[index].constant() : std::nullopt;
  }

  static Expr dim_of(const SizeTensor& shape, std::optional<int64_t> axis) {
    const int64_t rank = std::ssize(shape.elements);
    if (!axis || *axis < -rank || *axis >= rank) return {};
    return shape.elements[static_cast<size_t>(*axis < 0 ? *axis + rank : *axis)];
  }

  // Where a forward slice starts or ends. Unknown if the bound's sign is.
  Expr place_of(Expr bound, Expr size) {
    if (algebra_.proves(at_least(bound, 0))) return min(bound, size);
    return algebra_.proves(less(bound, 0)) ? max(bound + size, 0) : Expr();
  }

  // A constant that comes to the same place, or else the bound itself: `min(n, 512)` of n is 512, and `n - 1` is -1.
  Expr constant_bound(Expr bound, Expr size, int64_t to_the_end) {
    const Expr place = place_of(bound, size);
    if (!place.known()) return bound;
    if (is_same(place, size)) return algebra_.constant(to_the_end);
    // Far larger numbers would be taken to mean the end.
    constexpr int64_t largest = 100'000'000;
    for (const int64_t number : {algebra_.interval(place).high, algebra_.interval(place - size).low}) {
      const Expr candidate = algebra_.constant(number);
      if (number > -largest && number < largest && is_same(place_of(candidate, size), place)) return candidate;
    }
    return bound;
  }

  void add(const SizeTensor* tensor) {
    if (tensor && !found_.contains(tensor)) found_.push_back(tensor);
  }

  SizeFacts& facts_;
  Algebra& algebra_ = facts_.algebra;
  Node node_;
  Vec<const SizeTensor*>& found_;
};

}  // namespace

void find_substitutes(SizeFacts& facts, NodeId node, size_t index, Vec<const SizeTensor*>& substitutes) {
  const std::string_view op = facts.standard_op(facts.model.nodes[node]);
  SubstituteFinder finder(facts, node, substitutes);
  if (index == 1 && op == "Reshape") finder.for_reshape();
  if (index == 1 && op == "Expand") finder.for_expand();
  if (index == 1 && op == "Gather") finder.for_gather();
  if ((index == 1 || index == 2) && op == "Slice") finder.for_slice_bounds(index);
}

void adapt_to_substitute(SizeFacts& facts, Rewrite& rewrite, NodeId node, const SizeTensor& substitute) {
  if (facts.standard_op(facts.model.nodes[node]) != "Reshape" ||
      !Node(&facts.model, node).attribute("allowzero").integer())
    return;
  if (std::ranges::any_of(substitute.elements, [](Expr size) { return size.is(0); }))
    rewrite.set_attribute(node, "allowzero", std::nullopt);
}

void drop_equal_lengths(SizeFacts& facts, Rewrite& rewrite, NodeId id) {
  constexpr int64_t opset_with_num_outputs = 18;
  const Node split(&facts.model, id);
  const SizeTensor* lengths = facts.tensor_of(split.inputs()[1].index());
  if (!lengths || lengths->is_constant || lengths->elements.size() != split.outputs().size()) return;
  const Expr each = lengths->elements[0];
  if (!std::ranges::all_of(lengths->elements, [&](Expr length) { return length == each; })) return;
  if (facts.opset >= opset_with_num_outputs) {
    // ONNX Runtime refuses more parts than elements.
    if (!facts.algebra.proves(at_least(each, 1))) return;
    rewrite.set_attribute(id, "num_outputs", std::ssize(lengths->elements));
  }
  rewrite.set_operand(id, 1, none);
}

// Given sizes, a runtime divides them by the input's to get its scales. Those are exact for a whole multiple, and for a
// part that is a power of two.
bool find_scales(SizeFacts& facts, NodeId id, Vec<double>& scales) {
  constexpr int64_t largest_scale = 1024;
  const Node resize(&facts.model, id);
  const SizeTensor* sizes = facts.tensor_of(resize.inputs()[3].index());
  const SizeTensor* data = facts.shape_of(resize.inputs()[0].index());
  if (!sizes || sizes->is_constant || !data || data->elements.size() != sizes->elements.size() ||
      resize.attribute("axes") || resize.attribute("keep_aspect_ratio_policy").string("stretch") != "stretch" ||
      resize.attribute("coordinate_transformation_mode").string() == "tf_crop_and_resize")
    return false;
  for (size_t axis = 0; axis < sizes->elements.size(); ++axis) {
    const Expr before = data->elements[axis];
    const Expr after = sizes->elements[axis];
    if (!facts.algebra.proves(at_least(before, 1))) return false;
    const int64_t up = facts.algebra.exact_quotient(after, before).constant().value_or(0);
    const int64_t down = facts.algebra.exact_quotient(before, after).constant().value_or(0);
    const bool halves = down > 0 && down <= largest_scale && std::has_single_bit(static_cast<uint64_t>(down));
    if (!halves && (up < 1 || up > largest_scale)) return false;
    scales.push_back(halves ? 1.0 / static_cast<double>(down) : static_cast<double>(up));
  }
  return true;
}

}  // namespace symshape::detail
