// Tensors made from constants and sizes.
#include "context/reals.hpp"
#include "rules/common.hpp"
#include "rules/runs.hpp"

namespace symshape::detail {
namespace {

constexpr std::string_view value_attributes[] = {"value",       "sparse_value", "value_int",    "value_ints",
                                                 "value_float", "value_floats", "value_string", "value_strings"};

// ONNX Runtime takes the node's first attribute, whichever opset brought it.
void constant_node(Context& op) {
  int64_t given = 0;
  for (const AttributeId id : op.model().attributes_of(op.model().nodes[op.node_id()])) {
    const std::string_view name = op.model().attributes[id].name;
    const auto place = std::ranges::find(value_attributes, name) - std::begin(value_attributes);
    if (place == std::ssize(value_attributes) || !op.has(name)) continue;
    op.check_by_specification(place == 0 || op.opset() >= (place == 1 ? 11 : 12), "its attribute needs a later opset");
    if (given++ == 0) op.output(0).set(op.attribute_tensor(name).value());
  }
  op.check(given == 1 || (given > 1 && !op.by_specification()),
           "it must have exactly one attribute that gives the value");
}

void constant_of_shape(Context& op) {
  const Input value = op.attribute_tensor("value");
  op.output(0).set_dtype(value ? value.dtype() : DataType::float32);
  if (op.input(0).has_rank()) op.input(0).dims_at_least(1);
  op.output(0).set_shape(op.input(0).flat_sizes());
  op.output(0).set_uniform(value ? value.element() : real_constant(op, 0));
}

void shape_of(Context& op) {
  op.output(0).set_rank(1);
  const Dims dims = op.input(0).dims().slice(op.integer("start", 0), op.integer("end", INT64_MAX));
  op.output(0).set_shape({dims.size()});
  op.output(0).set_integers(dims);
}

void size_of(Context& op) {
  op.output(0).set_shape({});
  const Expr count = op.input(0).count();
  if (!op.algebra().mentions_since(count, 0)) op.require_at_most(count, INT64_MAX, "the number of elements");
  op.output(0).set_uniform({count});
}

// Runtimes subtract in the elements' type and divide in double.
void real_range(Context& op, Element start, Element limit, Element delta) {
  const DataType dtype = op.output(0).dtype();
  constexpr DataType wide = DataType::float64;
  const Element span = cast(op, apply(op, Binary::subtract, limit, start, dtype), dtype, wide);
  const Element steps = apply(op, Unary::ceil, apply(op, Binary::divide, span, delta, wide), wide);
  const Expr length = max(cast(op, steps, wide, DataType::int64).integer, 0);
  op.output(0).set_shape({length});
  // From small whole numbers, the sums are exact for as long as they stay small.
  const auto modest = [&](Element element) {
    const Expr whole = element.real ? whole_number(op, *element.real) : Expr();
    return op.proves(less(whole * whole, int64_t{1} << 40)) ? whole : Expr();
  };
  const Run run{modest(start), modest(delta), {}};
  if (can_hold_runs(dtype)) set_runs(op, op.output(0), {&run, 1}, length);
}

}  // namespace

void range(Context& op) {
  const Element start = op.input(0).element();
  const Element limit = op.input(1).element();
  const Element delta =
      op.input(2) ? op.input(2).element() : cast(op, {op.constant(1)}, DataType::int64, op.input(0).dtype());
  const Output output = op.output(0);
  if (!is_integer(output.dtype())) {
    real_range(op, start, limit, delta);
    return;
  }
  const Expr step = delta.integer;
  op.require({unequal(step, 0)}, "delta must not be 0");
  const Expr length = max(ceil_div(limit.integer - start.integer, step), 0);
  output.set_shape({length});
  // The extent matters only where there are elements, so the length need not be clamped in it.
  const Run run{start.integer, step, {}};
  set_runs(op, output, {&run, 1}, output.is_small() ? length : ceil_div(limit.integer - start.integer, step));
}

namespace {

void eye_like(Context& op) { op.output(0).set_shape(op.input(0).dims(2)); }

void random_tensor(Context& op) { op.output(0).set_shape(op.sizes("shape")); }

void multinomial(Context& op) {
  const auto [batch, classes] = first_dims<2>(op, op.input(0));
  op.output(0).set_shape({batch, op.positive("sample_size")});
}

constexpr Row creation_rows[] = {
    {"Constant", 1, latest, "-> _",
     "value:tensor sparse_value:sparse_tensor value_int:int value_ints:ints value_float:float value_floats:floats "
     "value_string:string value_strings:strings",
     constant_node},
    {"ConstantOfShape", 9, latest, "input -> _", "value:tensor", constant_of_shape},
    {"Shape", 1, 14, "data -> int64", "", shape_of},
    {"Shape", 15, latest, "data -> int64", "start=0 end:int", shape_of},
    {"Size", 1, latest, "data -> int64", "", size_of},
    {"Range", 11, latest, "start limit delta -> $", "", range},
    {"EyeLike", 9, latest, "input -> @dtype|$0", "dtype:int", eye_like},
    {"RandomNormal", 1, latest, "-> @dtype", "dtype=1 shape:ints", random_tensor},
    {"RandomUniform", 1, latest, "-> @dtype", "dtype=1 shape:ints", random_tensor},
    {"RandomNormalLike", 1, latest, "input -> @dtype|$0", "dtype:int", same_shape},
    {"RandomUniformLike", 1, latest, "input -> @dtype|$0", "dtype:int", same_shape},
    {"Bernoulli", 15, latest, "input -> @dtype|$0", "dtype:int", same_shape},
    {"Multinomial", 7, latest, "input -> @dtype", "dtype=6 sample_size=1", multinomial},
};

}  // namespace

constinit const Family creation_rules = family_of<onnx_domain, creation_rows>();

}  // namespace symshape::detail
