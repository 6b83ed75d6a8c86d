// Operators that read or write at indices.
#include "context/reals.hpp"
#include "rules/common.hpp"
#include "rules/runs.hpp"

namespace symshape::detail {
namespace {

// A symbolic index selects by formula among this many elements at most.
constexpr int64_t most_selected = 8;

// Counted from the front. Negative if it is not a constant on the axis.
int64_t place_of(Element index, Expr size) {
  const int64_t length = size.constant().value_or(0);
  const int64_t given = index.integer.constant().value_or(INT64_MAX);
  return given >= length || given < -length ? -1 : given < 0 ? given + length : given;
}

// The element at `at`, with `index` on one axis.
Element pick(Context& op, const Table& table, Integers at, int64_t axis, Element index) {
  const Input data = op.input(0);
  const Expr size = data.dim(axis);
  const int64_t length = size.constant().value_or(0);
  if (index.integer.constant() || !index.known() || length > most_selected) {
    at[axis] = place_of(index, size);
    return at[axis] < 0 ? data.uniform() : table[at];
  }
  const Expr place = op.proves(at_least(index.integer, 0)) ? index.integer : mod(index.integer, size);
  at[axis] = 0;
  Element result = table[at];
  while (++at[axis] < length) {
    result = choose(op, {op.algebra().indicator(at_least(place, at[axis]))}, table[at], result, data.dtype());
  }
  return result;
}

// Whether the output's elements can be looked up. If not, it is as uniform as the data.
bool can_gather(Context& op) {
  const Input data = op.input(0);
  const bool is_readable =
      data && data.value()->contents && data.count().constant().value_or(INT64_MAX) <= most_read_elements;
  if (is_readable && op.input(1).has_elements() && op.output(0).is_small()) return true;
  if (!data.is_small() || is_integer(data.dtype())) op.output(0).set_uniform(data.uniform());
  return false;
}

// Looks up a few elements of positions, however many those are.
void gather_from_runs(Context& op, int64_t axis, const Dims& shape) {
  const Input data = op.input(0);
  const Input indices = op.input(1);
  const Dims dims = data.dims();
  if (dims[axis].is(1) && indices.count().is(1) && !op.output(0).is_small()) op.output(0).keep_contents(data);
  if (!indices.has_elements()) return;
  const Table chosen(indices);
  const int64_t after = axis + indices.rank();
  compute_elements(op, op.output(0), shape, [&](const Integers& at) {
    const Expr index = chosen[at.slice(axis, after)].integer;
    Expr place = op.constant(0);
    for (int64_t i = 0; i < axis; ++i) place = place * dims[i] + at[i];
    place = (place + op.algebra().indicator(less(index, 0))) * dims[axis] + index;
    for (int64_t i = axis + 1; i < dims.size(); ++i) place = place * dims[i] + at[after + i - axis - 1];
    return element_in_runs(op, stored_runs(data), place, data.dtype());
  });
}

void gather(Context& op) {
  const Dims data = op.input(0).dims();
  const int64_t axis = op.axis(op.integer("axis"), data.size());
  const Dims indices = op.input(1).dims();
  require_indices(op, op.input(1), data[axis]);
  const Dims shape = data.slice(0, axis) + indices + data.slice(axis + 1);
  op.output(0).set_shape(shape);

  if (!stored_runs(op.input(0)).empty()) return gather_from_runs(op, axis, shape);
  if (!can_gather(op)) return;
  const Table table(op.input(0));
  const Table chosen(op.input(1));
  compute_elements(op, op.output(0), shape, [&](const Integers& at) {
    Integers source = at.slice(0, axis) + at.slice(axis + indices.size());
    source.insert(axis, 0);
    return pick(op, table, source, axis, chosen[at.slice(axis, axis + indices.size())]);
  });
}

// Returns the axis.
int64_t require_elementwise_indices(Context& op) {
  const Dims indices = op.input(1).dims();
  const Dims data = op.input(0).dims(indices.size());
  const int64_t axis = op.axis(op.integer("axis"), data.size());
  for (int64_t other = 0; other < data.size(); ++other) {
    if (other != axis) op.require_at_most(indices[other], data[other], "a dim of the indices");
  }
  require_indices(op, op.input(1), data[axis]);
  return axis;
}

void gather_elements(Context& op) {
  op.output(0).set_shape_of(op.input(1));
  const int64_t axis = require_elementwise_indices(op);
  if (!can_gather(op)) return;
  const Table table(op.input(0));
  const Table chosen(op.input(1));
  compute_elements(op, op.output(0), op.input(1).dims(),
                   [&](const Integers& at) { return pick(op, table, at, axis, chosen[at]); });
}

// The length of an index tuple, which is the indices' last dim.
int64_t tuple_length(Context& op, const Dims& indices, int64_t most) {
  const std::optional<int64_t> length = indices[-1].constant();
  if (!length) op.give_up(Reason::undecided, "the last dim of the indices is not a constant");
  op.require_at_most(indices[-1], most, "the last dim of the indices");
  return op.usable() ? length.value_or(0) : 0;
}

// Appends the tuple at `outer` to `target`. False if a part of it is not a constant.
bool append_tuple(const Table& tuples, Integers outer, int64_t length, const Dims& data, Integers& target) {
  outer.push_back(0);
  for (; outer[-1] < length; ++outer[-1]) {
    target.push_back(place_of(tuples[outer], data[target.size()]));
    if (target[-1] < 0) return false;
  }
  return true;
}

// ONNX Runtime deals the tuples out evenly among the data's batches: six tuples over two batches give each three.
// Returns whether each tuple reads the batch of its own index.
bool require_batches(Context& op, const Dims& data, const Dims& indices, int64_t batch, const Dims& shape) {
  bool are_equal = true;
  for (int64_t axis = 0; axis < batch; ++axis) are_equal = are_equal && op.proves(equal(indices[axis], data[axis]));
  const Expr batches = op.product(data.slice(0, batch));
  if (are_equal || batches.is(1)) return true;
  const Relation is_empty = equal(op.product(shape), 0);
  op.require({is_empty, at_least(batches, 1)}, "the data has no batch for the indices");
  op.require({is_empty, equal(mod(op.product(indices.slice(0, -1)), max(batches, 1)), 0)},
             "the index tuples must divide among the batch dims of the data");
  return false;
}

}  // namespace

void gather_nd(Context& op) {
  const Dims data = op.input(0).dims_at_least(1);
  const Dims indices = op.input(1).dims_at_least(1);
  const int64_t given = op.integer("batch_dims", 0);
  const bool fits = given >= 0 && given < data.size() && given < indices.size();
  const int64_t batch = op.check(fits, "batch_dims must be below both inputs' ranks") ? given : 0;
  const int64_t length = tuple_length(op, indices, data.size() - batch);
  if (length == 1) {
    // ONNX Runtime reads no index if the slices are empty.
    const Expr slice = op.product(data.slice(batch + 1));
    const bool reads_all = op.by_specification() || op.proves(at_least(slice, 1));
    require_indices(op, op.input(1), data[batch], reads_all ? op.input(1).count() : op.input(1).count() * slice);
  }
  const Dims leading = op.by_specification() ? op.merge(indices.slice(0, batch), data.slice(0, batch), "the batch dims")
                                             : indices.slice(0, batch);
  const Dims shape = leading + indices.slice(batch, -1) + data.slice(batch + length);
  const bool is_aligned = op.by_specification() || require_batches(op, data, indices, batch, shape);
  op.output(0).set_shape(shape);

  if (!can_gather(op) || !is_aligned) return;
  const Table table(op.input(0));
  const Table tuples(op.input(1));
  compute_elements(op, op.output(0), shape, [&](const Integers& at) {
    Integers source = at.slice(0, batch);
    const bool is_known = append_tuple(tuples, at.slice(0, indices.size() - 1), length, data, source);
    return is_known ? table[source + at.slice(indices.size() - 1)] : Element();
  });
}

namespace {

// Writes each update at `target_of(its index, target)`, where that is known.
template <typename TargetOf>
void scatter_contents(Context& op, TargetOf target_of) {
  const Input data = op.input(0);
  const bool replaces = !op.has("reduction") || op.string("reduction") == "none";
  if (!replaces || !data.is_small() || !op.input(1).has_elements() || !op.input(2).has_elements()) return;
  if (!has_output_type(op, 2)) return;
  const Dims dims = data.dims();
  const Table updates(op.input(2));
  Elements elements = data.elements();
  Integers written = op.list<int64_t>();
  for (Position at(op, op.input(2).dims()); at; ++at) {
    Integers target = op.list<int64_t>();
    if (!target_of(at.index(), target)) return;
    int64_t offset = 0;
    for (int64_t axis = 0; axis < dims.size(); ++axis)
      offset = offset * dims[axis].constant().value_or(0) + target[axis];
    // Which of two writes to one place wins is not specified.
    elements[offset] = written.contains(offset) ? Element() : updates[at.index()];
    written.push_back(offset);
  }
  op.output(0).set_elements(elements);
}

void scatter_elements(Context& op) {
  op.output(0).set_shape_of(op.input(0));
  const int64_t axis = require_elementwise_indices(op);
  op.merge(op.input(1).dims(), op.input(2).dims(), "the dims of the indices and the updates");
  if (!op.input(1).has_elements()) return;
  const Table chosen(op.input(1));
  scatter_contents(op, [&](const Integers& at, Integers& target) {
    target = at;
    target[axis] = place_of(chosen[at], op.input(0).dim(axis));
    return target[axis] >= 0;
  });
}

void scatter_nd(Context& op) {
  op.output(0).set_shape_of(op.input(0));
  const Dims data = op.input(0).dims_at_least(1);
  const Dims indices = op.input(1).dims_at_least(1);
  const int64_t length = tuple_length(op, indices, data.size());
  if (length == 1) require_indices(op, op.input(1), data[0]);
  op.merge(op.input(2).dims(), indices.slice(0, -1) + data.slice(length), "the updates' dims and the expected ones");
  if (!op.input(1).has_elements()) return;
  const Table tuples(op.input(1));
  scatter_contents(op, [&](const Integers& at, Integers& target) {
    const bool is_known = append_tuple(tuples, at.slice(0, indices.size() - 1), length, data, target);
    target.append(at.slice(indices.size() - 1));
    return is_known;
  });
}

void tensor_scatter(Context& op) {
  op.output(0).set_shape_of(op.input(0));
  const Dims cache = op.input(0).dims_at_least(2);
  const int64_t axis = op.axis(op.integer("axis"), cache.size());
  Dims update = op.input(1).dims(cache.size());
  op.require_at_most(update[axis], cache[axis], "the update's length");
  update[axis] = cache[axis];
  op.merge(cache, update, "the dims of the cache and the update");
}

void one_hot(Context& op) {
  Dims shape = op.input(0).dims();
  const int64_t axis = op.axis(op.integer("axis"), shape.size() + 1);
  shape.insert(axis, cast(op, op.input(1).element(), op.input(1).dtype(), DataType::int64).integer);
  op.runtime_needs({unequal(shape[axis], 0)}, "a depth of 0");
  op.merge(op.input(2).count(), 2, "the number of values and 2");
  op.output(0).set_shape(shape);

  const Input indices = op.input(0);
  if (!op.output(0).is_small() || !indices.has_elements() || !op.input(2).has_elements()) return;
  const Table chosen(indices);
  const Elements values = op.input(2).elements();
  compute_elements(op, op.output(0), shape, [&](Integers at) {
    const int64_t place = at[axis];
    at.erase(axis);
    const Element given = chosen[at];
    const Expr index = given.real ? whole_number(op, *given.real) : given.integer;
    // Only from opset 11 on does a negative index count from the end.
    if (op.opset() < 11 && !op.proves(at_least(index, 0))) return Element();
    Algebra& algebra = op.algebra();
    const Expr is_hot = algebra.indicator(equal(index, place)) + algebra.indicator(equal(index + shape[axis], place));
    return choose(op, {is_hot}, values[1], values[0], op.output(0).dtype());
  });
}

void reverse_sequence(Context& op) {
  op.output(0).set_shape_of(op.input(0));
  const int64_t batch_axis = op.integer("batch_axis");
  op.check((batch_axis == 0 || batch_axis == 1) && op.integer("time_axis") == 1 - batch_axis,
           "batch_axis and time_axis must be 0 and 1, in either order");
  op.merge(op.input(0).dims_at_least(2)[batch_axis], op.input(1).dims<1>()[0], "the batch and the number of lengths");
}

constexpr Row indexing_rows[] = {
    {"Gather", 1, latest, "data indices -> $0", "axis=0", gather},
    {"GatherElements", 11, latest, "data indices -> $0", "axis=0", gather_elements},
    {"GatherND", 11, 11, "data indices -> $0", "", gather_nd},
    {"GatherND", 12, latest, "data indices -> $0", "batch_dims=0", gather_nd},
    {"Scatter", 9, latest, "data indices updates -> $0", "axis=0", scatter_elements},
    {"ScatterElements", 11, 15, "data indices updates -> $0", "axis=0", scatter_elements},
    {"ScatterElements", 16, latest, "data indices updates -> $0", "axis=0 reduction='none'", scatter_elements},
    {"ScatterND", 11, 15, "data indices updates -> $0", "", scatter_nd},
    {"ScatterND", 16, latest, "data indices updates -> $0", "reduction='none'", scatter_nd},
    {"TensorScatter", 24, latest, "past_cache update write_indices? -> $0", "axis=-2", tensor_scatter},
    {"OneHot", 9, latest, "indices depth values -> $2", "axis=-1", one_hot},
    {"ReverseSequence", 10, latest, "input sequence_lens -> $0", "batch_axis=1 time_axis=0", reverse_sequence},
};

}  // namespace

constinit const Family indexing_rules = family_of<onnx_domain, indexing_rows>();

}  // namespace symshape::detail
