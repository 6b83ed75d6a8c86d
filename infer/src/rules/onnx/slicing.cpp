// Operators that cut tensors apart and join them.
#include "rules/common.hpp"
#include "rules/runs.hpp"

namespace symshape::detail {
namespace {

struct Cut {
  Expr start;
  Expr step;
  Expr length;
};

// Exporters write one of these, or its negative, for "to the end". 10**9 is tf2onnx's.
bool is_open_end(Expr bound) {
  const int64_t given = bound.constant().value_or(0);
  for (const int64_t end : {INT64_MAX, int64_t{INT32_MAX}, int64_t{1'000'000'000}}) {
    if (given == end || given == -end) return true;
  }
  return given == INT64_MIN || given == INT32_MIN;
}

// Counts a bound from the front, and clamps it to [low, high].
Expr place_bound(Context& op, Expr bound, Expr size, Expr low, Expr high) {
  if (!size.constant() && is_open_end(bound)) {
    const int64_t given = *bound.constant();
    const Relation reaches_end = given > 0 ? at_least(bound, high) : at_most(bound + size, low);
    if (given > -INT64_MAX && given < INT64_MAX) op.assume(Assumption::Kind::open_slice, reaches_end);
    return given > 0 ? high : min(low, high);
  }
  if (op.proves(at_least(bound, 0))) return min(bound, high);
  if (op.proves(less(bound, 0))) return min(max(bound + size, low), high);
  return op.algebra().select(op.algebra().indicator(less(bound, 0)), min(max(bound + size, low), high),
                             min(bound, high));
}

// ONNX Runtime reads these two as the last element in the step's direction, however long the axis is.
bool runs_to_the_last(Context& op, Expr end) {
  return !op.by_specification() && (end.is(INT32_MAX) || end.is(INT64_MAX));
}

Cut cut_forward(Context& op, Expr size, Expr start, Expr end, Expr step) {
  const Expr zero = op.constant(0);
  const Expr first = place_bound(op, start, size, zero, size);
  const Expr stop = runs_to_the_last(op, end) ? size : place_bound(op, end, size, zero, size);
  // A start past the end gives no elements whether it is clamped or not, and the formula is shorter if it is not.
  const bool is_plain = op.proves(at_least(start, 0)) && !is_open_end(start);
  return {first, step, ceil_div(max(stop - (is_plain ? start : first), 0), step)};
}

Cut cut_backward(Context& op, Expr size, Expr start, Expr end, Expr step) {
  const Expr first = place_bound(op, start, size, op.constant(0), size - 1);
  const Expr stop = runs_to_the_last(op, end) ? op.constant(-1) : place_bound(op, end, size, op.constant(-1), size - 1);
  return {first, step, ceil_div(max(first - stop, 0), -step)};
}

Cut cut_axis(Context& op, Expr size, Expr start, Expr end, Expr step) {
  op.require({unequal(step, 0)}, "a step must not be 0");
  Cut cut;
  if (op.proves(at_least(step, 0))) {
    cut = cut_forward(op, size, start, end, step);
  } else if (op.proves(less(step, 0))) {
    cut = cut_backward(op, size, start, end, step);
  } else {
    const Expr forward = cut_forward(op, size, start, end, max(step, 1)).length;
    const Expr backward = cut_backward(op, size, start, end, min(step, -1)).length;
    cut.length = op.algebra().select(op.algebra().indicator(greater(step, 0)), forward, backward);
  }
  if (!cut.length.known()) cut.length = op.opaque(0, size);
  return cut;
}

// Fills an output with the elements of `data` that the cuts select.
void copy_cuts(Context& op, const Input& data, const Output& output, const List<Cut>& cuts) {
  Dims shape = op.dims();
  for (const Cut& cut : cuts) shape.push_back(cut.length);
  output.set_shape(shape);
  if (!data.value() || !data.value()->contents) return;
  // A vector, or a row such as [1, n] that is cut only along its length.
  const auto is_single = [](Expr dim) { return dim.is(1); };
  const bool is_row = !shape.empty() && (!output.is_small() || !stored_runs(data).empty()) &&
                      std::all_of(shape.begin(), shape.end() - 1, is_single) && data.count() == data.dim(-1);
  if (is_row && cut_runs(op, data, output, cuts[-1].start, cuts[-1].step, cuts[-1].length)) return;
  if (!output.is_small() || !data.count().constant() || data.count().constant() > most_read_elements) {
    output.set_uniform(data.uniform());
    return;
  }
  const Table table(data);
  compute_elements(op, output, shape, [&](Integers at) {
    for (int64_t axis = 0; axis < at.size(); ++axis) {
      at[axis] = (cuts[axis].start + cuts[axis].step * at[axis]).constant().value_or(-1);
    }
    return table[at];
  });
}

List<Cut> whole_axes(Context& op, const Dims& dims) {
  List<Cut> cuts = op.list<Cut>();
  for (const Expr dim : dims) cuts.push_back({op.constant(0), op.constant(1), dim});
  return cuts;
}

}  // namespace

void slice_node(Context& op) {
  const Input data = op.input(0);
  const Dims dims = data.dims();
  const Input given_axes = op.argument("axes", 3);
  op.output(0).set_rank(dims.size());
  const Dims starts = op.argument("starts", 1).sizes();
  const Dims ends = op.argument("ends", 2).sizes();
  const Dims steps = op.input(4) ? op.input(4).sizes() : op.repeat(1, starts.size());
  Integers axes = given_axes ? given_axes.integers() : op.list<int64_t>();
  for (int64_t axis = 0; !given_axes && axis < starts.size(); ++axis) axes.push_back(axis);
  op.check(ends.size() == starts.size() && axes.size() == starts.size() && steps.size() == starts.size(),
           "starts, ends, axes and steps must have one length");

  axes = op.axes(axes, dims.size());
  List<Cut> cuts = whole_axes(op, dims);
  for (int64_t i = 0; i < axes.size(); ++i) cuts[axes[i]] = cut_axis(op, dims[axes[i]], starts[i], ends[i], steps[i]);
  copy_cuts(op, data, op.output(0), cuts);
}

namespace {

Dims split_lengths(Context& op, Expr size) {
  const int64_t count = op.output_count();
  const Input given = op.argument("split", 1);
  if (given && !given.count().is(0)) {
    Dims lengths = given.has_rank() && given.count().constant() ? given.sizes() : op.repeat(Expr(), count);
    if (lengths.size() != count) given.fail() << "has " << lengths.size() << " lengths for " << count << " outputs";
    Expr total = op.constant(0);
    for (int64_t i = 0; i < count; ++i) {
      if (!lengths[i].known()) lengths[i] = op.opaque(0, size);
      total = total + lengths[i];
    }
    op.merge(total, size, "the sum of the lengths and the size of the axis");
    return lengths;
  }
  if (!op.has("num_outputs")) return op.repeat(op.divide_exactly(size, count, "the size of the axis"), count);
  op.check_by_specification(op.integer("num_outputs") == count,
                            "attribute 'num_outputs' must be the number of outputs");
  Dims lengths = op.repeat(ceil_div(size, count), count);
  lengths[-1] = size - lengths[0] * (count - 1);
  op.runtime_needs({at_least(lengths[-1], 1)}, "a last part that is empty");
  return lengths;
}

void split(Context& op) {
  const Input data = op.input(0);
  const int64_t axis = data.axis(op.integer("axis", 0));
  List<Cut> cuts = whole_axes(op, data.dims());
  const Dims lengths = split_lengths(op, data.dim(axis));
  for (int64_t i = 0; i < lengths.size(); ++i) {
    cuts[axis].length = lengths[i];
    copy_cuts(op, data, op.output(i), cuts);
    cuts[axis].start = cuts[axis].start + lengths[i];
  }
}

// A dim beside the axis of a concatenation, and the length along that axis of what has it.
struct Breadth {
  Expr dim;
  Expr length;
};

// ONNX Runtime passes over a part that is empty along the axis: [0, 5] and [2, 3] give [2, 3]. If all are, the first
// counts.
Expr join_beside_axis(Context& op, Breadth earlier, Breadth next) {
  if (earlier.dim == next.dim) return next.dim;
  const bool has_earlier = op.by_specification() || op.proves(at_least(earlier.length, 1));
  const bool has_next = op.by_specification() || op.proves(at_least(next.length, 1));
  if (has_earlier && has_next) return op.merge(earlier.dim, next.dim, "the inputs' dims beside the axis");
  op.require({equal(earlier.dim, next.dim), equal(earlier.length, 0), equal(next.length, 0)},
             "the inputs' dims beside the axis must be equal");
  if (has_earlier || has_next) return has_earlier ? earlier.dim : next.dim;
  Algebra& algebra = op.algebra();
  return algebra.select(algebra.indicator(at_least(next.length, 1)), next.dim, earlier.dim);
}

void concat_contents(Context& op, const Dims& shape, int64_t axis) {
  const Output output = op.output(0);
  bool has_contents = false;
  for (int64_t i = 0; i < op.input_count(); ++i) {
    if (op.input(i).dtype() != DataType::unknown && !has_output_type(op, i)) return;
    has_contents = has_contents || (op.input(i) && op.input(i).value()->contents);
  }
  if (!has_contents) return;
  if (!output.is_small()) {
    const Element uniform = op.input(0).uniform();
    bool is_uniform = uniform.known();
    for (int64_t i = 1; i < op.input_count(); ++i) {
      is_uniform = is_uniform && op.input(i).uniform() == uniform;
    }
    if (is_uniform) output.set_uniform(uniform);
    if (!is_uniform && op.product(shape.slice(0, axis)).is(1)) join_runs(op);
    return;
  }

  const int64_t rows = op.product(shape.slice(0, axis)).constant().value_or(0);
  Elements joined = op.list<Element>();
  for (int64_t row = 0; row < rows && !op.product(shape).is(0); ++row) {
    for (int64_t i = 0; i < op.input_count(); ++i) {
      const Elements elements = op.input(i).elements();
      const int64_t width = elements.size() / rows;
      joined.append(elements.slice(row * width, (row + 1) * width));
    }
  }
  output.set_elements(joined);
}

}  // namespace

Dims concatenated(Context& op, std::span<const Input> parts, int64_t given_axis) {
  if (parts.empty()) return op.dims();
  Dims shape = best_ranked(parts).dims();
  const int64_t axis = op.axis(given_axis, shape.size());
  Expr total = op.constant(0);
  for (const Input& part : parts) {
    const Dims dims = part.dims(shape.size());
    for (int64_t other = 0; other < shape.size(); ++other) {
      if (other == axis) continue;
      shape[other] =
          &part == parts.data() ? dims[other] : join_beside_axis(op, {shape[other], total}, {dims[other], dims[axis]});
    }
    total = total + dims[axis];
  }
  shape[axis] = total;
  return shape;
}

namespace {

void concat(Context& op) {
  Vec<Input> parts(op.arena());
  for (int64_t i = 0; i < op.input_count(); ++i) parts.push_back(op.input(i));
  const int64_t axis = op.opset() < 4 ? op.integer("axis", 1) : op.integer("axis");
  const Dims shape = concatenated(op, parts, axis);
  op.output(0).set_shape(shape);
  const int64_t joined = op.axis(axis, shape.size());
  concat_contents(op, shape, joined);
  for (const Input& part : parts) {
    const std::span<const Expr> dims = part.type().dims;
    for (int64_t other = 0; other < std::ssize(dims) && other < shape.size(); ++other) {
      const Expr dim = dims[static_cast<size_t>(other)];
      if (other != joined && dim != shape[other] && dim.constant() && shape[other].constant())
        op.forbid_annotation("an empty operand of other dims");
    }
  }
}

constexpr Row slicing_rows[] = {
    {"Concat", 1, latest, "inputs+ -> $", "axis:int", concat},
    {"Slice", 1, 9, "data -> $0", "starts:ints ends:ints axes:ints", slice_node},
    {"Slice", 10, latest, "data starts ends axes? steps? -> $0", "", slice_node},
    {"Split", 1, 1, "input split? -> $0+", "axis:int split:ints", split},
    {"Split", 2, 12, "input -> $0+", "axis=0 split:ints", split},
    {"Split", 13, 17, "input split? -> $0+", "axis=0", split},
    {"Split", 18, latest, "input split? -> $0+", "axis=0 num_outputs:int", split},
};

}  // namespace

constinit const Family slicing_rules = family_of<onnx_domain, slicing_rows>();

}  // namespace symshape::detail
