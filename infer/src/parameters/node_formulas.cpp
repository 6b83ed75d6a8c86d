// The rules say how large an output is. This says where its elements come from, and must agree with them: see
// rules/onnx/windows.cpp and slicing.cpp.
#include "parameters/node_formulas.hpp"

#include <algorithm>

#include "registry/signature.hpp"
#include "symshape/attributes.hpp"

namespace symshape::detail {
namespace {

using FormulaList = std::span<const Expr>;

class ParameterDeriver {
 public:
  ParameterDeriver(const Results& results, NodeId node, Vec<ParameterFormulas>& found)
      : results_(results),
        algebra_(results.algebra),
        node_(&results.model, node),
        opset_(opset_in_force(results.model.operators[results.model.nodes[node].op])),
        found_(found) {}

  void derive() {
    const std::string_view op = node_.op_type();
    if (!rank_of(input(0)) && op != "ConcatFromSequence") return;
    if (op == "Conv" || op == "ConvInteger" || op == "DeformConv") return convolution(1);
    if (op == "QLinearConv") return convolution(3);
    if (op == "ConvTranspose") return transposed_convolution();
    if (op == "MaxPool") return pool(10);
    if (op == "AveragePool") return pool(19);
    if (op == "LpPool") return pool(18);
    if (op == "GlobalAveragePool" || op == "GlobalMaxPool" || op == "GlobalLpPool")
      return plain_window(spatial(input(0)), false);
    if (op == "MaxUnpool") return plain_window(attribute("kernel_shape"), false);
    if (op == "Col2Im") return plain_window(elements(input(2)).value_or(FormulaList()), true);
    if (op == "Slice") return slice();
    if (op == "Pad") return pad();
    if (op == "Split") return split();
    if (op == "Transpose") return transpose();
    if (starts_with(op, "Reduce")) return reduction(op == "ReduceSum" ? 13 : 18);
    if (op == "Squeeze") return squeeze();
    if (op == "Unsqueeze") return give_axis_set(argument("axes", 1, 13), rank_of(output()));
    if (op == "MeanVarianceNormalization") return normalized_axes();
    if (op == "Resize" || op == "CenterCropPad") return listed_axes(op != "Resize" || opset_ >= 18);
    single_axis(op);
  }

 private:
  struct WindowShape {
    FormulaList kernel;
    FormulaList strides;
    FormulaList dilations;

    size_t rank() const { return kernel.size(); }
    Expr reach(size_t axis) const { return (kernel[axis] - 1) * dilations[axis] + 1; }
  };
  enum class Padding : uint8_t { stated, valid, same_upper, same_lower };

  // ---- Operands. Every list is empty once memory has run out.

  Value input(size_t index) const { return node_.inputs()[index]; }
  Value output() const { return node_.outputs()[0]; }
  Type type_of(Value value) const { return Type(value ? results_.type_of(value.index()) : nullptr); }
  FormulaList dims_of(Value value) const { return type_of(value).dims(); }
  FormulaList spatial(Value value) const {
    return dims_of(value).size() > 2 ? dims_of(value).subspan(2) : FormulaList();
  }
  std::optional<size_t> rank_of(Value value) const {
    return type_of(value).has_rank() ? std::optional(dims_of(value).size()) : std::nullopt;
  }

  std::span<Expr> repeat(int64_t value, size_t count) {
    const std::span<Expr> list = found_.arena().make_array<Expr>(count);
    std::ranges::fill(list, algebra_.constant(value));
    return list;
  }

  std::span<Expr> count_up(size_t count) {
    const std::span<Expr> list = repeat(0, count);
    for (size_t i = 0; i < list.size(); ++i) list[i] = algebra_.constant(static_cast<int64_t>(i));
    return list;
  }

  FormulaList attribute(std::string_view name) {
    const std::span<const int64_t> items = node_.attribute(name).integers();
    const std::span<Expr> list = repeat(0, items.size());
    for (size_t i = 0; i < list.size(); ++i) list[i] = algebra_.constant(items[i]);
    return list;
  }

  FormulaList attribute(std::string_view name, int64_t fallback, size_t count) {
    const FormulaList stated = attribute(name);
    return stated.empty() ? repeat(fallback, count) : stated;
  }

  // Empty for an input that is left out, and absent if not even their count is known.
  std::optional<FormulaList> elements(Value value) {
    if (!value) return FormulaList();
    const int64_t count = rank_of(value) ? count_up_to(dims_of(value), most_folded_elements(DataType::int64)) : -1;
    if (count < 0) return {};
    const FormulaList known = results_.elements_of(value.index());
    return known.empty() ? found_.arena().make_array<Expr>(static_cast<size_t>(count)) : known;
  }

  // What is an attribute at first, and an input from that opset on.
  std::optional<FormulaList> argument(std::string_view name, size_t index, int64_t input_since) {
    return opset_ < input_since ? attribute(name) : elements(input(index));
  }

  bool is_set(std::string_view flag) const {
    const int64_t value = integer_attribute(node_, flag).value_or(0);
    return value == 1 || (value != 0 && results_.follows_specification);
  }

  void give(Parameter parameter, FormulaList formulas) { found_.push_back({parameter, formulas}); }

  // ---- Axes

  static std::optional<size_t> place_axis(Expr axis, size_t rank) {
    const auto count = static_cast<int64_t>(rank);
    const int64_t given = axis.constant().value_or(count);
    if (given < -count || given >= count) return {};
    return static_cast<size_t>(given < 0 ? given + count : given);
  }

  // False unless all are constants in range.
  static bool place_axes(std::optional<FormulaList> axes, size_t rank, Vec<size_t>& places) {
    for (const Expr axis : axes.value_or(FormulaList())) {
      const std::optional<size_t> place = place_axis(axis, rank);
      if (!place || !places.push_back(*place)) return false;
    }
    return axes.has_value();
  }

  void give_places(Parameter parameter, std::span<const size_t> places) {
    const std::span<Expr> list = repeat(0, places.size());
    for (size_t i = 0; i < list.size(); ++i) list[i] = algebra_.constant(static_cast<int64_t>(places[i]));
    give(parameter, list);
  }

  void give_axis(Expr axis, std::optional<size_t> rank) {
    if (const std::optional<size_t> place = place_axis(axis, rank.value_or(0)))
      give_places(Parameter::axis, {&*place, 1});
  }

  void give_axis_set(std::optional<FormulaList> axes, std::optional<size_t> rank) {
    Vec<size_t> given(found_.arena());
    if (!rank || !place_axes(axes, *rank, given)) return;
    Vec<size_t> ascending(found_.arena());
    for (size_t axis = 0; axis < *rank; ++axis) {
      if (given.contains(axis)) ascending.push_back(axis);
    }
    give_places(Parameter::axes, ascending);
  }

  Expr stated_axis(std::optional<int64_t> fallback = {}) {
    const std::optional<int64_t> axis = integer_attribute(node_, "axis");
    return axis || fallback ? algebra_.constant(axis ? *axis : *fallback) : Expr();
  }

  Expr axis_in(Value value) {
    const FormulaList given = elements(value).value_or(FormulaList());
    return given.size() == 1 ? given[0] : Expr();
  }

  void single_axis(std::string_view op) {
    const std::optional<size_t> rank = rank_of(input(0));
    if (op == "CumSum" || op == "CumProd") return give_axis(axis_in(input(1)), rank);
    if (op == "DFT" && opset_ >= 20) return give_axis(input(2) ? axis_in(input(2)) : algebra_.constant(-2), rank);
    if (op == "Concat") return give_axis(stated_axis(1), rank);
    if (op == "OneHot" || op == "ConcatFromSequence") return give_axis(stated_axis(), rank_of(output()));
    const Expr axis = stated_axis();
    // Flatten's axis is a border between axes, and the last one is past them all.
    if (op == "Flatten" && rank && axis.is(static_cast<int64_t>(*rank))) return give_axis(axis, *rank + 1);
    give_axis(axis, rank);
  }

  void reduction(int64_t input_since) {
    std::optional<FormulaList> axes = argument("axes", 1, input_since);
    const size_t rank = dims_of(input(0)).size();
    if (axes && axes->empty() && !(opset_ >= input_since && is_set("noop_with_empty_axes"))) axes = count_up(rank);
    give_axis_set(axes, rank);
  }

  void squeeze() {
    const std::optional<FormulaList> axes = argument("axes", 1, 13);
    const FormulaList dims = dims_of(input(0));
    if (!axes || !axes->empty()) return give_axis_set(axes, dims.size());
    Vec<size_t> ones(found_.arena());
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      if (dims[axis].is(1)) ones.push_back(axis);
    }
    if (rank_of(output()) == dims.size() - ones.size()) give_places(Parameter::axes, ones);
  }

  void normalized_axes() {
    Vec<Expr> axes(found_.arena());
    while (const std::optional<int64_t> axis = integer_attribute(node_, "axes", axes.size())) {
      if (!axes.push_back(algebra_.constant(*axis))) return;
    }
    if (opset_ >= 9) give_axis_set(axes.view(), rank_of(input(0)));
  }

  // In the order of the sizes or scales that they belong to.
  void listed_axes(bool has_attribute) {
    const FormulaList stated = has_attribute ? attribute("axes") : FormulaList();
    const size_t rank = dims_of(input(0)).size();
    Vec<size_t> places(found_.arena());
    if (place_axes(stated.empty() ? count_up(rank) : stated, rank, places)) give_places(Parameter::axes, places);
  }

  void transpose() {
    const size_t rank = dims_of(input(0)).size();
    const std::span<Expr> reversed = count_up(rank);
    std::ranges::reverse(reversed);
    const FormulaList stated = attribute("perm");
    Vec<size_t> places(found_.arena());
    if (place_axes(stated.empty() ? reversed : stated, rank, places) && places.size() == rank)
      give_places(Parameter::perm, places);
  }

  // ---- Windows

  FormulaList kernel_of(Value weights) {
    const FormulaList stated = attribute("kernel_shape");
    return stated.empty() ? spatial(weights) : stated;
  }

  std::optional<WindowShape> give_window(FormulaList kernel, bool has_dilations) {
    const size_t rank = kernel.size();
    const WindowShape window{kernel, attribute("strides", 1, rank),
                             has_dilations ? attribute("dilations", 1, rank) : repeat(1, rank)};
    if (rank == 0 || window.strides.size() != rank || window.dilations.size() != rank) return {};
    give(Parameter::kernel_shape, window.kernel);
    give(Parameter::strides, window.strides);
    give(Parameter::dilations, window.dilations);
    return window;
  }

  Padding padding() const {
    const std::string_view mode = node_.op_type() == "DeformConv" ? "" : node_.attribute("auto_pad").string();
    if (mode == "SAME_UPPER") return Padding::same_upper;
    if (mode == "SAME_LOWER") return Padding::same_lower;
    return mode == "VALID" ? Padding::valid : Padding::stated;
  }

  void give_stated_pads(size_t rank, Padding mode) {
    const FormulaList pads = mode == Padding::valid ? repeat(0, 2 * rank) : attribute("pads", 0, 2 * rank);
    if (pads.size() == 2 * rank) give(Parameter::pads, pads);
  }

  void plain_window(FormulaList kernel, bool has_dilations) {
    if (give_window(kernel, has_dilations)) give_stated_pads(kernel.size(), Padding::stated);
  }

  void convolution(size_t weights) { sliding_window(give_window(kernel_of(input(weights)), true), false); }
  void pool(int64_t dilated_since) {
    sliding_window(give_window(attribute("kernel_shape"), opset_ >= dilated_since), true);
  }

  // SAME pads until the last window fits. A stride that is longer than the window can leave elements over instead. The
  // specification then starts at 0, and ONNX Runtime skips about half of them: with a window of 1 and a stride of 5,
  // its SAME_UPPER takes the elements 2 and 7 of 10 in a pool, and 1 and 6 in a convolution.
  void sliding_window(const std::optional<WindowShape>& window, bool is_pool) {
    if (!window) return;
    const Padding mode = padding();
    if (mode == Padding::stated || mode == Padding::valid) return give_stated_pads(window->rank(), mode);
    const FormulaList sizes = spatial(input(0));
    const std::span<Expr> pads = repeat(0, 2 * window->rank());
    if (pads.size() != 2 * sizes.size()) return;
    const bool as_runtime = !results_.follows_specification;
    const int64_t odd_first = mode == Padding::same_lower;
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      // ONNX Runtime pads a pool as if there were no dilation.
      const Expr reach = is_pool && as_runtime ? window->kernel[axis] : window->reach(axis);
      const Expr lacking = reach - 1 - mod(sizes[axis] - 1, window->strides[axis]);
      const Expr total = max(lacking, 0);
      const Expr begin = floor_div(total + odd_first, 2);
      const Expr skipped = floor_div(max(-lacking - odd_first - (is_pool ? 0 : 1), 0), 2);
      pads[axis] = as_runtime ? begin - skipped : begin;
      // What is left over at the end then counts against the number of windows.
      pads[sizes.size() + axis] = reach == window->reach(axis) ? total - begin : lacking - pads[axis];
    }
    give(Parameter::pads, pads);
  }

  // The pads are cut from the full result. An output that is longer than that has the rest at its end.
  void transposed_convolution() {
    const std::optional<WindowShape> window = give_window(kernel_of(input(1)), true);
    if (!window) return;
    const size_t rank = window->rank();
    const Padding mode = padding();
    if ((mode == Padding::stated || mode == Padding::valid) && attribute("output_shape").empty())
      return give_stated_pads(rank, mode);
    const FormulaList sizes = spatial(input(0));
    const FormulaList results = spatial(output());
    const FormulaList extra = attribute("output_padding", 0, rank);
    const std::span<Expr> pads = repeat(0, 2 * rank);
    if (sizes.size() != rank || results.size() != rank || extra.size() != rank || pads.empty()) return;
    for (size_t axis = 0; axis < rank; ++axis) {
      const Expr total = (sizes[axis] - 1) * window->strides[axis] + extra[axis] + window->reach(axis) - results[axis];
      pads[axis] = floor_div(max(total, 0) + (mode == Padding::same_upper ? 0 : 1), 2);
      pads[rank + axis] = total - pads[axis];
    }
    give(Parameter::pads, pads);
  }

  // ---- Cutting and padding

  // Counts a bound from the front, and clamps it to [low, high].
  Expr clamp_bound(Expr bound, Expr size, Expr low, Expr high) {
    if (bound.is(INT64_MAX)) return high;
    if (bound.is(INT64_MIN) || bound.is(-INT64_MAX)) return min(low, high);
    const Expr from_front = min(bound, high);
    if (algebra_.proves(at_least(bound, 0))) return from_front;
    const Expr from_back = min(max(bound + size, low), high);
    if (algebra_.proves(less(bound, 0))) return from_back;
    return algebra_.select(algebra_.indicator(less(bound, 0)), from_back, from_front);
  }

  // What `place` gives for the step's direction, which it takes as 0 for forward and 1 for backward.
  template <typename Place>
  Expr by_direction(Expr step, Place place) {
    if (algebra_.proves(at_least(step, 0))) return place(0);
    if (algebra_.proves(less(step, 0))) return place(1);
    return algebra_.select(algebra_.indicator(less(step, 0)), place(1), place(0));
  }

  void slice() {
    const FormulaList dims = dims_of(input(0));
    const std::optional<FormulaList> starts = argument("starts", 1, 10);
    const std::optional<FormulaList> ends = argument("ends", 2, 10);
    if (!starts || !ends) return;
    const size_t count = starts->size();
    const bool has_axes = opset_ < 10 ? bool(node_.attribute("axes")) : bool(input(3));
    const std::optional<FormulaList> steps = input(4) ? elements(input(4)) : repeat(1, count);
    Vec<size_t> axes(found_.arena());
    if (!place_axes(has_axes ? argument("axes", 3, 10) : count_up(count), dims.size(), axes)) return;
    const std::span<Expr> all_starts = repeat(0, dims.size());
    const std::span<Expr> all_ends = found_.arena().copy(dims);
    const std::span<Expr> all_steps = repeat(1, dims.size());
    if (!steps || steps->size() != count || ends->size() != count || axes.size() != count || found_.arena().failed())
      return;
    for (size_t i = 0; i < count; ++i) {
      const Expr size = dims[axes[i]];
      const Expr end = (*ends)[i];
      // ONNX Runtime reads these two as the last element in the step's direction, however long the axis is.
      const bool runs_to_the_last = !results_.follows_specification && (end.is(INT32_MAX) || end.is(INT64_MAX));
      all_steps[axes[i]] = (*steps)[i];
      all_starts[axes[i]] = by_direction((*steps)[i], [&](int64_t backward) {
        return clamp_bound((*starts)[i], size, algebra_.constant(0), size - backward);
      });
      all_ends[axes[i]] = by_direction((*steps)[i], [&](int64_t backward) {
        if (runs_to_the_last) return backward ? algebra_.constant(-1) : size;
        return clamp_bound(end, size, algebra_.constant(-backward), size - backward);
      });
    }
    give(Parameter::starts, all_starts);
    give(Parameter::ends, all_ends);
    give(Parameter::steps, all_steps);
  }

  void pad() {
    const size_t rank = dims_of(input(0)).size();
    const std::optional<FormulaList> amounts = argument(opset_ == 1 ? "paddings" : "pads", 1, 11);
    Vec<size_t> axes(found_.arena());
    if (!place_axes(input(3) ? elements(input(3)) : count_up(rank), rank, axes)) return;
    const std::span<Expr> pads = repeat(0, 2 * rank);
    if (!amounts || amounts->size() != 2 * axes.size() || pads.size() != 2 * rank) return;
    for (size_t i = 0; i < axes.size(); ++i) {
      pads[axes[i]] = (*amounts)[i];
      pads[rank + axes[i]] = (*amounts)[axes.size() + i];
    }
    give(Parameter::pads, pads);
  }

  // An output that is left out has no dims to take its length from.
  void split() {
    const FormulaList dims = dims_of(input(0));
    const std::optional<size_t> axis = place_axis(stated_axis(0), dims.size());
    const std::span<Expr> lengths = found_.arena().make_array<Expr>(node_.outputs().size());
    if (!axis || lengths.empty()) return;
    const std::optional<FormulaList> stated = input(1) ? elements(input(1)) : argument("split", 1, 13);
    const auto count = static_cast<int64_t>(lengths.size());
    const Expr each = ceil_div(dims[*axis], count);
    for (size_t i = 0; i < lengths.size(); ++i) {
      if (const FormulaList part = dims_of(node_.outputs()[i]); part.size() == dims.size()) {
        lengths[i] = part[*axis];
      } else if (stated && stated->size() == lengths.size()) {
        lengths[i] = (*stated)[i];
      } else if (stated && stated->empty()) {
        lengths[i] = i + 1 < lengths.size() ? each : dims[*axis] - each * (count - 1);
      }
    }
    give_places(Parameter::axis, {&*axis, 1});
    give(Parameter::split, lengths);
  }

  const Results& results_;
  Algebra& algebra_;
  Node node_;
  int64_t opset_;
  Vec<ParameterFormulas>& found_;
};

}  // namespace

void derive_parameters(const Results& results, NodeId node, Vec<ParameterFormulas>& found) {
  const NodeRecord& record = results.model.nodes[node];
  if (results.has_built_in_rule[record.op] && results.model.operators[record.op].domain == onnx_domain &&
      results.may_run(record.graph))
    ParameterDeriver(results, node, found).derive();
}

}  // namespace symshape::detail
