// Operators that reduce, accumulate or rank along axes.
#include "context/element_math.hpp"
#include "rules/common.hpp"

namespace symshape::detail {
namespace {

// ONNX Runtime hands a scalar on without a look at the axes.
bool ignores_axes(Context& op) { return !op.by_specification() && op.input(0).has_rank() && op.input(0).rank() == 0; }

// Sets the output's shape, and returns the reduced axes.
Integers reduce_shape(Context& op) {
  const Input data = op.input(0);
  const Input given = op.argument("axes", 1);
  const bool keeps_dims = op.flag_of_one("keepdims");
  const bool has_axes = given && !given.count().is(0) && !ignores_axes(op);
  Integers axes = op.list<int64_t>();
  if (!has_axes && op.flag_of_one("noop_with_empty_axes")) {
    op.output(0).set_shape_of(data);
    return axes;
  }
  if (!has_axes && !keeps_dims) op.output(0).set_shape({});

  const Dims dims = data.dims();
  if (has_axes && !given.has_integers()) {
    const bool is_rank_known = keeps_dims || given.count().is(1);
    if (is_rank_known) op.output(0).set_rank(dims.size() - (keeps_dims ? 0 : 1));
  }
  if (has_axes) axes = given.integers();
  for (int64_t& axis : axes) axis = op.axis(axis, dims.size());
  for (int64_t axis = 0; !has_axes && axis < dims.size(); ++axis) axes.push_back(axis);
  op.output(0).set_shape(reduced(op, dims, axes));
  return axes;
}

void reduce(Context& op) { reduce_shape(op); }

// What a reduction of a large tensor gives, from what is known of all its elements.
Element reduce_summary(Context& op, Binary kind, const Dims& inner, bool is_total) {
  const Input data = op.input(0);
  const Expr count = op.product(inner);
  if (kind == Binary::add) return apply(op, Binary::multiply, data.uniform(), {count}, data.dtype());
  if (kind == Binary::multiply || !op.proves(at_least(count, 1))) return {};
  if (!is_total) return data.uniform();
  return {kind == Binary::min ? data.extent().low : data.extent().high};
}

void fold_reduction(Context& op, Binary kind) {
  const Input data = op.input(0);
  const Integers axes = reduce_shape(op);
  if (!op.usable() || !data.value()->contents || !data.has_rank()) return;
  Dims outer = data.dims();
  Dims inner = op.repeat(1, outer.size());
  for (int64_t axis = 0; axis < outer.size(); ++axis) {
    if (axes.contains(axis)) std::swap(outer[axis], inner[axis]);
  }
  if (!data.is_small()) {
    op.output(0).set_uniform(reduce_summary(op, kind, inner, op.product(outer).is(1)));
    return;
  }
  // The order in which floats are summed is the runtime's choice, and with over two it can matter.
  const bool accumulates = kind == Binary::add || kind == Binary::multiply;
  if (accumulates && is_real(data.dtype()) && op.product(inner).constant() > 2) return;

  const Table table(data);
  compute_elements(op, op.output(0), outer, [&](const Integers& base) {
    std::optional<Element> result;
    for (Position at(op, inner); at; ++at) {
      Integers index = base;
      for (const int64_t axis : axes) index[axis] = at.index()[axis];
      result = result ? apply(op, kind, *result, table[index], data.dtype()) : table[index];
    }
    if (result || !accumulates) return result.value_or(Element());
    return cast(op, {op.constant(kind == Binary::multiply)}, DataType::int64, data.dtype());
  });
}

template <Binary Kind>
void reduce_with(Context& op) {
  fold_reduction(op, Kind);
}

void arg_extreme(Context& op) {
  const Dims dims = op.input(0).dims();
  Integers axes = op.list<int64_t>();
  if (!ignores_axes(op)) axes.push_back(op.axis(op.integer("axis"), dims.size()));
  op.output(0).set_shape(reduced(op, dims, axes));
}

void accumulate(Context& op, Binary kind) {
  const Input data = op.input(0);
  op.output(0).set_shape_of(data);
  const int64_t axis = data.axis(op.input(1).integer());
  if (!is_integer(data.dtype())) return;
  const bool is_exclusive = op.flag_of_one("exclusive");
  if (!data.has_elements()) {
    // Summing ones is how exporters number positions.
    if (kind != Binary::add || !data.uniform().integer.is(1) || bits_of(data.dtype()) < 32) return;
    op.output(0).set_extent({op.constant(is_exclusive ? 0 : 1), data.dim(axis) - (is_exclusive ? 1 : 0)});
    return;
  }
  const Table table(data);
  const int64_t length = data.dim(axis).constant().value_or(0);
  const int64_t step = op.flag_of_one("reverse") ? 1 : -1;
  compute_elements(op, op.output(0), data.dims(), [&](Integers at) {
    Element result{op.constant(kind == Binary::multiply)};
    for (at[axis] += is_exclusive ? step : 0; at[axis] >= 0 && at[axis] < length; at[axis] += step) {
      result = apply(op, kind, result, table[at], data.dtype());
    }
    return result;
  });
}

void cumulative_sum(Context& op) { accumulate(op, Binary::add); }
void cumulative_product(Context& op) { accumulate(op, Binary::multiply); }

void top_k(Context& op) {
  Dims dims = op.input(0).dims();
  const int64_t axis = op.axis(op.integer("axis"), dims.size());
  const Expr k = op.argument("k", 1).scalar();
  op.require_at_most(k, dims[axis], "k");
  dims[axis] = k.known() ? k : op.opaque(0, dims[axis]);
  op.output(0).set_shape(dims);
  op.output(1).set_shape(dims);
}

constexpr const char* axes_attribute = "axes:ints keepdims=1";
constexpr const char* axes_input = "keepdims=1 noop_with_empty_axes=0";

constexpr Row reduction_rows[] = {
    {"ReduceSum", 1, 12, "data -> $0", axes_attribute, reduce_with<Binary::add>},
    {"ReduceSum", 13, latest, "data axes? -> $0", axes_input, reduce_with<Binary::add>},
    {"ReduceProd", 1, 17, "data -> $0", axes_attribute, reduce_with<Binary::multiply>},
    {"ReduceProd", 18, latest, "data axes? -> $0", axes_input, reduce_with<Binary::multiply>},
    {"ReduceMin", 1, 17, "data -> $0", axes_attribute, reduce_with<Binary::min>},
    {"ReduceMin", 18, latest, "data axes? -> $0", axes_input, reduce_with<Binary::min>},
    {"ReduceMax", 1, 17, "data -> $0", axes_attribute, reduce_with<Binary::max>},
    {"ReduceMax", 18, latest, "data axes? -> $0", axes_input, reduce_with<Binary::max>},
    {"ReduceMean", 1, 17, "data -> $0", axes_attribute, reduce},
    {"ReduceMean", 18, latest, "data axes? -> $0", axes_input, reduce},
    {"ReduceL1", 1, 17, "data -> $0", axes_attribute, reduce},
    {"ReduceL1", 18, latest, "data axes? -> $0", axes_input, reduce},
    {"ReduceL2", 1, 17, "data -> $0", axes_attribute, reduce},
    {"ReduceL2", 18, latest, "data axes? -> $0", axes_input, reduce},
    {"ReduceLogSum", 1, 17, "data -> $0", axes_attribute, reduce},
    {"ReduceLogSum", 18, latest, "data axes? -> $0", axes_input, reduce},
    {"ReduceLogSumExp", 1, 17, "data -> $0", axes_attribute, reduce},
    {"ReduceLogSumExp", 18, latest, "data axes? -> $0", axes_input, reduce},
    {"ReduceSumSquare", 1, 17, "data -> $0", axes_attribute, reduce},
    {"ReduceSumSquare", 18, latest, "data axes? -> $0", axes_input, reduce},
    {"ArgMax", 1, latest, "data -> int64", "axis=0 keepdims=1", arg_extreme},
    {"ArgMin", 1, latest, "data -> int64", "axis=0 keepdims=1", arg_extreme},
    {"CumSum", 11, latest, "x axis -> $0", "exclusive=0 reverse=0", cumulative_sum},
    {"CumProd", 26, latest, "x axis -> $0", "exclusive=0 reverse=0", cumulative_product},
    {"TopK", 1, 9, "X -> $0 int64", "axis=-1 k:int", top_k},
    {"TopK", 10, latest, "X K -> $0 int64", "axis=-1", top_k},
};

}  // namespace

constinit const Family reduction_rules = family_of<onnx_domain, reduction_rows>();

}  // namespace symshape::detail
