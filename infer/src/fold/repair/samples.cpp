#include "fold/repair/samples.hpp"

#include <algorithm>

#include "fold/repair/places.hpp"
#include "fold/size_facts.hpp"

namespace symshape::detail {
namespace {

class SampleMender {
 public:
  SampleMender(FoldData& data, std::span<const FreedDim> inputs, Arena& arena)
      : data_(data), inputs_(inputs), arena_(arena) {}

  Result<Bytes> run() {
    const Graph graph = data_.stage->model.graph();
    const size_t values = results_.model.values.size();
    if (!places_.solve(inputs_) || !counted_.resize(values) || !is_merged_by_guess_.resize(values)) return Bytes();
    edits_.add_source(samples_, dim_.input, dim_.axis);
    for (const Value input : graph.inputs()) {
      const std::span<const Expr> dims = places_.dims_of(input);
      for (size_t axis = 0; axis < dims.size(); ++axis) edits_.add_source(dims[axis], input.index(), axis);
    }
    for (const Node node : graph.nodes()) {
      if (!results_.memory_status(arena_).ok()) return Bytes();
      follow_count(node);
      if (!mend(node)) pin(node, "needs a size that the inputs' shapes do not give");
    }
    for (const Value output : graph.outputs()) {
      if (counted_[output.index()])
        pin(output.producer(), "gives an output that is computed from the count of samples");
      if (is_merged_by_guess_[output.index()])
        pin(output.producer(), "gives an output without an axis for the samples");
    }
    return edits_.finish(!has_pin_);
  }

 private:
  static constexpr uint64_t all_elements = UINT64_MAX;

  void pin(Node node, std::string_view why) {
    note_pin(data_, dim_.name, node, why);
    has_pin_ = true;
  }

  std::span<const Expr> elements_of(Value value) const {
    return value ? results_.elements_of(value.index()) : std::span<const Expr>();
  }
  uint64_t counted(Value value) const { return value ? counted_[value.index()] : 0; }
  static uint64_t bit(int64_t index) { return index >= 0 && index < 64 ? uint64_t{1} << index : 0; }

  // A Shape goes on to give the old sizes, so that the arithmetic on them is that of one sample. This is right for
  // shapes and indices, which are mended, and not where the count of samples is used as a number.
  void follow_count(Node node) {
    const std::string_view op = built_in_name(results_, node);
    const Value output = node.outputs()[0];
    if (op == "Shape" || op == "Size") return freeze(node);
    uint64_t mask = 0;
    for (size_t i = 0; i < node.inputs().size(); ++i) {
      const bool is_mended = op == "ConstantOfShape" ||
                             (i > 0 && is_listed(op, " Reshape Expand Resize Tile Split ")) ||
                             (i == 1 && is_listed(op, " Gather GatherND ScatterND ") && is_indexed(node)) ||
                             (i > 0 && op == "Slice" && !places_.place_of(output).exists());
      if (!is_mended && counted(node.inputs()[i])) mask = all_elements;
    }
    for_each_inner_use(results_.model, node.index(), [&](ValueId id) { mask |= id == none ? 0 : counted_[id]; });
    if (mask == 0) return;
    for (const Value result : node.outputs()) {
      const TypeNode* type = result ? results_.type_of(result.index()) : nullptr;
      if (!type) continue;
      if (!is_integer(type->dtype)) return pin(node, "computes with the count of samples");
      counted_[result.index()] = places_.dims_of(result).size() > 1 ? mask : counted_elements(node, op);
    }
  }

  bool is_indexed(Node node) const {
    const Lane* lane = places_.lane_of(node);
    return lane && lane->kind == Lane::Kind::indexed;
  }

  // For a vector or a scalar.
  uint64_t counted_elements(Node node, std::string_view op) const {
    const Value data = node.inputs()[0];
    const int64_t length = std::ssize(elements_of(data));
    const std::span<const Expr> picks = elements_of(node.inputs()[1]);
    const auto from_front = [&](Expr index) {
      const int64_t number = index.constant().value_or(0);
      return number < 0 ? std::max<int64_t>(number + length, 0) : number;
    };
    if (counted(data) == all_elements || length == 0 || length > 64 || places_.dims_of(data).size() != 1)
      return op == "Concat" ? joined_count(node) : all_elements;
    if (op == "Concat") return joined_count(node);
    if (op == "Cast" || op == "Identity") return counted(data);
    const bool is_plain = !picks.empty() && std::ranges::all_of(picks, [](Expr pick) { return !!pick.constant(); }) &&
                          !counted(node.inputs()[1]) && !counted(node.inputs()[2]) && picks.size() <= 64;
    uint64_t mask = 0;
    if (op == "Gather" && is_plain) {
      for (size_t i = 0; i < picks.size(); ++i)
        mask |= counted(data) & bit(from_front(picks[i])) ? uint64_t{1} << i : 0;
      return mask;
    }
    const std::span<const Expr> steps = elements_of(node.inputs()[4]);
    if (op != "Slice" || !is_plain || (node.inputs()[4] && (steps.empty() || !steps[0].is(1)))) return all_elements;
    for (int64_t i = 0; i < std::ssize(elements_of(node.outputs()[0])); ++i)
      mask |= counted(data) & bit(from_front(picks[0]) + i) ? bit(i) : 0;
    return mask;
  }

  uint64_t joined_count(Node concat) const {
    uint64_t mask = 0;
    int64_t at = 0;
    for (const Value part : concat.inputs()) {
      const int64_t length = std::ssize(elements_of(part));
      if (length == 0 || at + length > 64) return all_elements;
      for (int64_t i = 0; i < length; ++i) mask |= counted(part) & bit(i) ? bit(at + i) : 0;
      at += length;
    }
    return mask;
  }

  void freeze(Node node) {
    const Place place = places_.place_of(node.inputs()[0]);
    const Value output = node.outputs()[0];
    if (!place.exists() || !output) return;
    const std::span<const Expr> sizes = elements_of(output);
    const int64_t rank = std::ssize(places_.dims_of(node.inputs()[0]));
    const int64_t start = node.attribute("start").integer();
    const int64_t index = place.axis - (start < 0 ? std::max<int64_t>(start + rank, 0) : start);
    const bool is_size = node.op_type() == "Size";
    if (!is_size && (index < 0 || index >= std::ssize(sizes))) return;
    counted_[output.index()] = is_size || index >= 64 ? all_elements : bit(index);
    const std::string_view old = sizes.empty() ? "" : is_size ? edits_.scalar_of(sizes[0]) : edits_.vector_of(sizes);
    if (old.empty()) return pin(node, "needs a size that the inputs' shapes do not give");
    edits_.patch.remove_node(node);
    edits_.patch.add_node(node.graph(), "Identity", {old}, {output.name()});
  }

  bool mend(Node node) {
    const Place place = places_.place_of(node.outputs()[0]);
    const std::string_view op = built_in_name(results_, node);
    const Lane* lane = places_.lane_of(node);
    for (const Value output : node.outputs()) {
      const Place own = places_.place_of(output);
      if (!own.exists() || places_.dims_of(output)[own.index()].is(1)) continue;
      for (const Value input : node.inputs())
        is_merged_by_guess_[output.index()] |= input && is_merged_by_guess_[input.index()];
    }
    if (op == "Reshape" && place.exists()) return mend_reshape(node, place);
    if (!lane) return true;
    for (size_t i = 0; i < node.inputs().size(); ++i) {
      if (places_.needs_copies(node, *lane, i) && !repeat(node, i, static_cast<size_t>(lane->axes[i]))) return false;
    }
    if (lane->kind == Lane::Kind::indexed) return offset_indices(node, *lane);
    if (op == "Expand") return mend_expand(node, place);
    if (op == "Slice") return mend_slice(node, *lane, place);
    if (op == "Resize" && !elements_of(node.inputs()[3]).empty() && !node.attribute("axes"))
      return change(node, 3, [&](Vec<Expr>& sizes) { sizes[0] = sizes[0] * samples_; });
    if (op != "Split" || lane->kind != Lane::Kind::end_to_end) return true;
    if (!node.inputs()[1]) return split_evenly(node);
    return change(node, 1, [&](Vec<Expr>& lengths) {
      for (Expr& length : lengths) length = length * samples_;
    });
  }

  template <typename Edit>
  bool change(Node node, size_t index, Edit edit) {
    const std::span<const Expr> before = elements_of(node.inputs()[index]);
    Vec<Expr> after(arena_, before);
    if (after.empty()) return false;
    edit(after);
    return same_items(before, after.view()) || edits_.replace(node, index, before, after);
  }

  bool mend_reshape(Node node, Place to) {
    const Place from = places_.place_of(node.inputs()[0]);
    const std::span<const Expr> dims = places_.dims_of(node.outputs()[0]);
    const bool copies = !node.attribute("allowzero").integer();
    if (elements_of(node.inputs()[1]).size() != dims.size()) return false;
    return change(node, 1, [&](Vec<Expr>& target) {
      Expr& size = target[to.index()];
      if (copies && size.is(0) && from.axis == to.axis) return;
      if (!size.is(-1)) {
        size = dims[to.index()] * samples_;
        const bool was_computed = counted(node.inputs()[1]) & bit(to.axis);
        if (!dims[to.index()].is(1) && !was_computed) is_merged_by_guess_[node.outputs()[0].index()] = true;
      }
      if (copies && from.index() < target.size() && target[from.index()].is(0))
        target[from.index()] = dims[from.index()];
    });
  }

  bool mend_expand(Node node, Place place) {
    const std::span<const Expr> dims = places_.dims_of(node.outputs()[0]);
    if (dims[place.index()].is(1)) return true;
    return change(node, 1, [&](Vec<Expr>& target) {
      const size_t from_end = dims.size() - place.index();
      if (from_end <= target.size()) target[target.size() - from_end] = algebra_.constant(1);
    });
  }

  bool mend_slice(Node node, const Lane& lane, Place place) {
    const std::optional<size_t> bound =
        bound_on_axis(elements_of(node.inputs()[3]), elements_of(node.inputs()[1]).size(), place.index(),
                      places_.dims_of(node.inputs()[0]).size());
    if (!bound || node.inputs().size() == 1) return true;
    if (results_.type_of(node.inputs()[1].index())->dtype != DataType::int64) return false;
    const bool is_whole = lane.kind == Lane::Kind::exact;
    const auto scaled = [&](size_t index, int64_t for_whole) {
      return change(node, index, [&](Vec<Expr>& bounds) {
        const int64_t number = bounds[*bound].constant().value_or(0);
        if (number < INT32_MAX && number > -INT32_MAX)
          bounds[*bound] = is_whole ? algebra_.constant(for_whole) : bounds[*bound] * samples_;
      });
    };
    return scaled(1, 0) && scaled(2, INT64_MAX);
  }

  // Equal parts need no lengths.
  bool split_evenly(Node node) {
    for (const Value output : node.outputs()) {
      if (!same_items(places_.dims_of(output), places_.dims_of(node.outputs()[0]))) return false;
    }
    if (const Attribute lengths = node.attribute("split")) {
      edits_.patch.remove_attribute(node, lengths.name());
      edits_.note_guess(node, 0, "is cut into equal parts");
    }
    return true;
  }

  // Ones, and the count of samples on one axis.
  std::string_view repeats(size_t rank, size_t axis) {
    Vec<Expr> counts(arena_);
    for (size_t i = 0; i < rank; ++i) counts.push_back(i == axis ? samples_ : algebra_.constant(1));
    return edits_.vector_of(counts);
  }

  bool repeat(Node node, size_t index, size_t axis) {
    constexpr int64_t opset_with_expand = 8;
    const Value value = node.inputs()[index];
    const std::span<const Expr> dims = places_.dims_of(value);
    const bool expands = dims[axis].is(1) && edits_.opset >= opset_with_expand;
    const std::string_view name = edits_.apply(expands ? "Expand" : "Tile", {value.name(), repeats(dims.size(), axis)});
    edits_.patch.set_input(node, index, name);
    Vec<Expr> after(arena_);
    for (size_t i = 0; i < dims.size(); ++i) after.push_back(i == axis ? dims[i] * samples_ : dims[i]);
    Text text(arena_);
    edits_.note_guess(node, index,
                      append_sizes(append_sizes(text << "of shape ", dims) << " is repeated to ", after).view());
    return !name.empty();
  }

  // Puts back the `arange(batch)` of `x[arange(batch), i]`, or of `flat[arange(batch)*seq + i]`.
  bool offset_indices(Node node, const Lane& lane) {
    constexpr int64_t opset_with_range = 11;
    if (edits_.opset < opset_with_range) return false;
    const Value indices = node.inputs()[1];
    const std::span<const Expr> dims = places_.dims_of(indices);
    const auto addressed = static_cast<size_t>(lane.axes[0]);
    const std::string_view numbers =
        edits_.apply("Range", {edits_.constant({}, {0}), edits_.scalar_of(samples_), edits_.constant({}, {1})});
    const std::string_view column =
        edits_.apply("Reshape", {numbers, repeats(dims.size(), static_cast<size_t>(lane.axes[1]))});
    std::string_view own = edits_.cast(indices.name(), DataType::int64);
    std::string_view step;
    // A negative index counts from the end of its own sample.
    if (node.op_type() == "Gather") {
      step = edits_.scalar_of(places_.dims_of(node.inputs()[0])[addressed]);
      own = edits_.apply("Mod", {own, step});
    } else {
      Vec<int64_t> steps(arena_);
      Vec<int64_t> kept(arena_);
      for (size_t i = 0; std::cmp_less(i, dims.back().constant().value_or(0)); ++i) {
        steps.push_back(i == addressed);
        kept.push_back(i != addressed);
      }
      step = edits_.constant({std::ssize(steps)}, steps.view());
      own = edits_.apply("Mul", {own, edits_.constant({std::ssize(kept)}, kept.view())});
    }
    const std::string_view name = edits_.apply("Add", {own, edits_.apply("Mul", {column, step})});
    edits_.patch.set_input(node, 1, name);
    edits_.note_guess(node, 1, "is made to index each sample's own data");
    return !name.empty();
  }

  FoldData& data_;
  std::span<const FreedDim> inputs_;
  const FreedDim& dim_ = inputs_[0];
  Arena& arena_;
  const Results& results_ = data_.stage->results();
  Algebra& algebra_ = results_.algebra;
  RequirementScope requirements_{results_};
  Expr samples_ = algebra_.add_symbol({dim_.name, SymbolKind::named, {1, INT32_MAX}, {}, {}});
  SamplePlaces places_{data_, dim_, arena_};
  RepairEdits edits_{data_, algebra_, arena_};
  Vec<uint64_t> counted_{arena_};         // by ValueId: a bit for each element that depends on the count of samples
  Vec<bool> is_merged_by_guess_{arena_};  // by ValueId: the samples share an axis, and the model did not say so
  bool has_pin_ = false;
};

}  // namespace

Result<Bytes> repair_samples(FoldData& data, std::span<const FreedDim> inputs) {
  const Results& results = data.stage->results();
  Arena scratch(results.arena.remaining());
  Result<Bytes> bytes = SampleMender(data, inputs, scratch).run();
  if (const Status status = results.memory_status(scratch); !status.ok()) return status;
  return bytes;
}

}  // namespace symshape::detail
