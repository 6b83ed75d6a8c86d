// Operators that work element by element, with or without broadcasting.
#include "context/reals.hpp"
#include "rules/common.hpp"
#include "rules/runs.hpp"
#include "symshape/detail/data_type_names.hpp"

namespace symshape::detail {
namespace {

template <typename Change>
void map_contents(Context& op, Change change) {
  const Input input = op.input(0);
  op.output(0).set_shape_of(input);
  if (input.has_elements()) {
    Elements elements = input.elements();
    for (Element& element : elements) element = change(element);
    op.output(0).set_elements(elements);
  } else {
    op.output(0).set_uniform(change(input.uniform()));
  }
}

// Whether the output might be indices of which only the least and the greatest can be known.
bool may_have_extent(Context& op) {
  const DataType dtype = op.output(0).dtype();
  if ((dtype != DataType::int64 && dtype != DataType::int32) || op.output(0).is_small()) return false;
  bool varies = false;
  for (int64_t i = 0; i < op.input_count(); ++i) {
    if (op.input(i) && !op.input(i).value()->contents) return false;
    varies = varies || (op.input(i) && !op.input(i).uniform().known());
  }
  return varies;
}

// Unknown unless both ends fit in the output's type.
Extent unwrapped(Context& op, Extent extent) {
  const auto fits = [&](Expr end) { return cast(op, {end}, DataType::unknown, op.output(0).dtype()).integer == end; };
  return extent.known() && fits(extent.low) && fits(extent.high) ? extent : Extent();
}

void fold_unary(Context& op, Unary kind) {
  map_contents(op, [&](Element element) { return apply(op, kind, element, op.input(0).dtype()); });
  if ((kind != Unary::negate && kind != Unary::relu) || !may_have_extent(op)) return;
  const Extent given = op.input(0).extent();
  const Expr a = apply(op.algebra(), kind, given.low);
  const Expr b = apply(op.algebra(), kind, given.high);
  op.output(0).set_extent(unwrapped(op, kind == Unary::negate ? Extent{b, a} : Extent{a, b}));
}

template <Unary Kind>
void unary(Context& op) {
  fold_unary(op, Kind);
}

void cast_node(Context& op) {
  const Input input = op.input(0);
  const DataType from = input.dtype();
  const DataType to = op.output(0).dtype();
  op.output(0).set_shape_of(input);
  if (from == to) {
    op.output(0).keep_contents(input);
  } else if (is_integer(to) || is_real(to)) {
    map_contents(op, [&](Element element) { return cast(op, element, from, to); });
  }
  if (from == to || !is_integer(from) || !can_hold_runs(to) || !input.value() || !input.value()->contents) return;
  if (input.is_small() || input.uniform().known()) return;
  const Extent extent = is_real(to) ? Extent() : unwrapped(op, input.extent());
  if (is_real(to) ? !stored_runs(input).empty() : extent.known())
    op.output(0).set_contents({.extent = extent, .runs = stored_runs(input)});
}

void cast_by_name(Context& op) {
  op.output(0).set_dtype(data_type_named(op.string("to")));
  op.check(op.output(0).dtype() != DataType::unknown, "attribute 'to' names no element type");
  cast_node(op);
}

// The results of one operation on broadcast inputs: `combine(element_of)`, where `element_of(i)` is input i's.
template <typename Combine>
void fold_broadcast(Context& op, const Dims& shape, bool needs_all, Combine combine) {
  constexpr int64_t most_operands = 16;
  if (op.input_count() > most_operands) return;
  bool any = false;
  bool all_small = true;
  for (int64_t i = 0; i < op.input_count(); ++i) {
    const bool has_contents = op.input(i) && op.input(i).value()->contents;
    if (needs_all && !has_contents) return;
    any = any || has_contents;
    all_small = all_small && op.input(i).is_small();
  }
  if (!any) return;
  if (!all_small || !op.output(0).is_small()) {
    op.output(0).set_uniform(combine([&](int64_t i) { return op.input(i).uniform(); }));
    return;
  }
  std::optional<Table> tables[most_operands];
  for (int64_t i = 0; i < op.input_count(); ++i) tables[i].emplace(op.input(i));
  compute_elements(op, op.output(0), shape, [&](const Integers& at) {
    return combine([&](int64_t i) { return tables[i] ? (*tables[i])[at] : Element(); });
  });
}

// Whether broadcasting pairs each element of one input with each of the other, as with a column and a row.
bool meet_in_all_pairs(const Input& a, const Input& b) {
  if (a.uniform().known() || b.uniform().known()) return true;
  if (!a.has_rank() || !b.has_rank()) return false;
  for (int64_t back = std::min(a.rank(), b.rank()); back > 0; --back) {
    if (!a.dim(-back).is(1) && !b.dim(-back).is(1)) return false;
  }
  return true;
}

// The least and the greatest result over all pairs.
Extent combined_extent(Context& op, Binary kind, Extent a, Extent b) {
  const auto at = [&](Expr x, Expr y) { return apply(op.algebra(), kind, x, y); };
  if (!a.known() || !b.known()) return {};
  if (kind == Binary::add || kind == Binary::min || kind == Binary::max) return {at(a.low, b.low), at(a.high, b.high)};
  if (kind == Binary::subtract) return {at(a.low, b.high), at(a.high, b.low)};
  if (kind == Binary::multiply && b.low != b.high) std::swap(a, b);
  if (b.low != b.high) return {};
  if (op.proves(at_least(b.low, 0))) return {at(a.low, b.low), at(a.high, b.low)};
  return op.proves(less(b.low, 0)) ? Extent{at(a.high, b.low), at(a.low, b.low)} : Extent();
}

// Arithmetic on positions keeps them usable as a bound on a table's size.
void keep_extent(Context& op, Binary kind) {
  const bool is_monotonic = kind <= Binary::divide || kind == Binary::min || kind == Binary::max;
  if (op.input_count() != 2 || !is_monotonic || !may_have_extent(op)) return;
  const Input a = op.input(0);
  const Input b = op.input(1);
  if (!meet_in_all_pairs(a, b)) return;
  const Extent extent = unwrapped(op, combined_extent(op, kind, a.extent(), b.extent()));
  if (!extent.known()) return;

  // A shift or a scale by one number keeps a run, too.
  Contents contents{.extent = extent};
  const bool first_varies = !a.uniform().known();
  const Input& fixed = first_varies ? b : a;
  const std::span<const Run> runs = stored_runs(first_varies ? a : b);
  if (runs.size() == 1 && kind <= Binary::multiply && fixed.count().is(1)) {
    const auto moved = [&](Expr element) {
      const Expr by = fixed.uniform().integer;
      return first_varies ? apply(op.algebra(), kind, element, by) : apply(op.algebra(), kind, by, element);
    };
    const Expr base = moved(runs[0].base);
    const Run run{base, moved(runs[0].base + runs[0].step) - base, {}};
    if (run.step.known()) contents.runs = op.arena().copy(std::span(&run, 1));
  }
  op.output(0).set_contents(contents);
}

void require_divisors(Context& op, Binary kind, const Dims& shape) {
  const Input divisors = op.input(1);
  const bool divides = kind == Binary::divide || kind == Binary::modulo || kind == Binary::remainder;
  if (!divides || !is_integer(divisors.dtype())) return;
  const auto require_nonzero = [&](Expr divisor) {
    if (!divisor.known() || divisor.constant().value_or(0) != 0) return;
    op.require({equal(op.product(shape), 0), unequal(divisor, 0)}, "an integer divisor must not be 0");
  };
  if (!divisors.has_elements()) return require_nonzero(divisors.uniform().integer);
  for (const Element divisor : divisors.elements()) require_nonzero(divisor.integer);
}

// Such a model is invalid. It still gets shapes, but its elements mean nothing.
bool mixes_types(Context& op, Binary kind) {
  for (int64_t i = 1; i < op.input_count() && kind != Binary::power; ++i) {
    const DataType dtype = op.input(i).dtype();
    if (dtype != DataType::unknown && dtype != op.input(0).dtype()) return true;
  }
  return false;
}

void fold_operands(Context& op, Binary kind, const Dims& shape) {
  require_divisors(op, kind, shape);
  if (mixes_types(op, kind)) return;
  const DataType dtype = op.input(0).dtype();
  // An integer operation can have a known result though one operand is unknown; reading float weights never pays.
  fold_broadcast(op, shape, !is_integer(dtype), [&](auto element_of) {
    Element result = element_of(0);
    for (int64_t i = 1; i < op.input_count(); ++i) result = apply(op, kind, result, element_of(i), dtype);
    return result;
  });
}

void fold_binary(Context& op, Binary kind) {
  fold_operands(op, kind, broadcast_inputs(op));
  if (!mixes_types(op, kind)) keep_extent(op, kind);
}

template <Binary Kind>
void binary(Context& op) {
  fold_binary(op, Kind);
}

// Before opset 7 the second input matches a run of the first one's axes, or has one element.
void fold_old_binary(Context& op, Binary kind) {
  const Input a = op.input(0);
  const Input b = op.input(1);
  op.output(0).set_shape_of(a);
  if (!op.flag("broadcast")) {
    op.merge(a.dims(), b.dims(), "the inputs' dims");
  } else if (!b.count().is(1)) {
    const int64_t last_start = a.rank() - b.rank();
    const int64_t given = op.integer("axis", last_start);
    const int64_t start = given < 0 && op.has("axis") ? given + a.rank() : given;
    if (start < 0 || start > last_start) {
      op.require({equal(b.count(), 1)}, "the second input must have one element, or fit in the first from the axis on");
      return;
    }
    op.require_broadcasts_to(b.dims(), a.dims().slice(0, start + b.rank()), "the second input");
    if (start != last_start) return;
  }
  fold_operands(op, kind, a.dims());
}

template <Binary Kind>
void old_binary(Context& op) {
  fold_old_binary(op, Kind);
}

void modulo(Context& op) { fold_binary(op, op.flag("fmod") ? Binary::remainder : Binary::modulo); }

void bit_shift(Context& op) {
  fold_binary(op, op.choice("direction", {"LEFT", "RIGHT"}) == 0 ? Binary::shift_left : Binary::shift_right);
}

// The gate and the value do not broadcast.
void swiglu(Context& op) {
  const int64_t rank = op.input(op.input(0).has_rank() ? 0 : 1).rank();
  op.output(0).set_shape(require_shape(op, op.input(1), op.input(0).dims(rank)));
}

void where(Context& op) {
  fold_broadcast(op, broadcast_inputs(op), false, [&](auto element_of) {
    const Element condition = element_of(0);
    const Element if_true = element_of(1);
    return choose(op, condition, if_true, has_output_type(op, 2) ? element_of(2) : Element(), op.output(0).dtype());
  });
}

void clip(Context& op) {
  const DataType dtype = op.input(0).dtype();
  const Input low = op.argument("min", 1);
  const Input high = op.argument("max", 2);
  const auto bounded = [&](Binary kind, Element element, const Input& bound) {
    return bound && element.known() ? apply(op, kind, element, cast(op, bound.uniform(), bound.dtype(), dtype), dtype)
                                    : element;
  };
  map_contents(op, [&](Element element) { return bounded(Binary::min, bounded(Binary::max, element, low), high); });
  if (!may_have_extent(op)) return;
  const auto clipped = [&](Expr end) { return bounded(Binary::min, bounded(Binary::max, {end}, low), high).integer; };
  const Extent given = op.input(0).extent();
  op.output(0).set_extent({clipped(given.low), clipped(given.high)});
}

void prelu(Context& op) {
  if (!op.by_specification()) return broadcast_only(op);
  op.output(0).set_shape_of(op.input(0));
  op.require_broadcasts_to(op.input(1).dims(), op.input(0).dims(), "the slope");
}

constexpr const char* old_broadcast = "broadcast=0 axis:int";

constexpr Row elementwise_rows[] = {
    {"Add", 7, latest, "A B -> $", "", binary<Binary::add>},
    {"Sub", 7, latest, "A B -> $", "", binary<Binary::subtract>},
    {"Mul", 7, latest, "A B -> $", "", binary<Binary::multiply>},
    {"Div", 7, latest, "A B -> $", "", binary<Binary::divide>},
    {"Pow", 7, latest, "X Y -> $0", "", binary<Binary::power>},
    {"Mod", 10, latest, "A B -> $", "fmod=0", modulo},
    {"Min", 1, latest, "data+ -> $", "", binary<Binary::min>},
    {"Max", 1, latest, "data+ -> $", "", binary<Binary::max>},
    {"Sum", 1, latest, "data+ -> $", "", binary<Binary::add>},
    {"Mean", 1, latest, "data+ -> $", "", broadcast_only},
    {"Equal", 7, latest, "A B -> bool", "", binary<Binary::equal>},
    {"Less", 7, latest, "A B -> bool", "", binary<Binary::less>},
    {"LessOrEqual", 12, latest, "A B -> bool", "", binary<Binary::less_or_equal>},
    {"Greater", 7, latest, "A B -> bool", "", binary<Binary::greater>},
    {"GreaterOrEqual", 12, latest, "A B -> bool", "", binary<Binary::greater_or_equal>},
    {"And", 7, latest, "A B -> bool", "", binary<Binary::logical_and>},
    {"Or", 7, latest, "A B -> bool", "", binary<Binary::logical_or>},
    {"Xor", 7, latest, "A B -> bool", "", binary<Binary::logical_xor>},
    {"BitwiseAnd", 18, latest, "A B -> $", "", binary<Binary::bit_and>},
    {"BitwiseOr", 18, latest, "A B -> $", "", binary<Binary::bit_or>},
    {"BitwiseXor", 18, latest, "A B -> $", "", binary<Binary::bit_xor>},
    {"BitShift", 11, latest, "X Y -> $", "direction:string", bit_shift},
    {"StringConcat", 20, latest, "X Y -> string", "", broadcast_only},
    {"SwiGLU", 28, latest, "A B -> $", "", swiglu, Evidence::definition},
    {"Where", 9, latest, "condition X Y -> $1", "", where},
    {"PRelu", 1, 6, "X slope -> $", "", same_shape},
    {"PRelu", 7, latest, "X slope -> $", "", prelu},

    {"Add", 1, 6, "A B -> $", old_broadcast, old_binary<Binary::add>},
    {"Sub", 1, 6, "A B -> $", old_broadcast, old_binary<Binary::subtract>},
    {"Mul", 1, 6, "A B -> $", old_broadcast, old_binary<Binary::multiply>},
    {"Div", 1, 6, "A B -> $", old_broadcast, old_binary<Binary::divide>},
    {"Pow", 1, 6, "X Y -> $", old_broadcast, old_binary<Binary::power>},
    {"Equal", 1, 6, "A B -> bool", old_broadcast, old_binary<Binary::equal>},
    {"Less", 1, 6, "A B -> bool", old_broadcast, old_binary<Binary::less>},
    {"Greater", 1, 6, "A B -> bool", old_broadcast, old_binary<Binary::greater>},
    {"And", 1, 6, "A B -> bool", old_broadcast, old_binary<Binary::logical_and>},
    {"Or", 1, 6, "A B -> bool", old_broadcast, old_binary<Binary::logical_or>},
    {"Xor", 1, 6, "A B -> bool", old_broadcast, old_binary<Binary::logical_xor>},

    {"Identity", 1, latest, "input -> _", "", identity},
    {"Cast", 1, 5, "input -> _", "to:string", cast_by_name},
    {"Cast", 6, latest, "input -> @to", "to:int", cast_node},
    {"CastLike", 15, latest, "input target_type -> $1", "", cast_node},
    {"BitCast", 26, latest, "input -> @to", "to:int", same_shape},
    {"Clip", 1, 10, "input -> $0", "min:float max:float", clip},
    {"Clip", 11, latest, "input min? max? -> $", "", clip},
    {"Neg", 1, latest, "X -> $0", "", unary<Unary::negate>},
    {"Abs", 1, latest, "X -> $0", "", unary<Unary::abs>},
    {"Sign", 9, latest, "input -> $0", "", unary<Unary::sign>},
    {"Relu", 1, latest, "X -> $0", "", unary<Unary::relu>},
    {"Floor", 1, latest, "X -> $0", "", unary<Unary::floor>},
    {"Ceil", 1, latest, "X -> $0", "", unary<Unary::ceil>},
    {"Round", 11, latest, "X -> $0", "", unary<Unary::round>},
    {"Sqrt", 1, latest, "X -> $0", "", unary<Unary::sqrt>},
    {"Reciprocal", 1, latest, "X -> $0", "", unary<Unary::reciprocal>},
    {"Not", 1, latest, "X -> bool", "", unary<Unary::logical_not>},
    {"BitwiseNot", 18, latest, "X -> $0", "", unary<Unary::bit_not>},

    {"Dropout", 1, 9, "data -> $0 $0?", "", same_shape},
    {"Dropout", 10, 11, "data -> $0 bool?", "", same_shape},
    {"Dropout", 12, latest, "data ratio? training_mode? -> $0 bool?", "", same_shape},
    {"IsInf", 10, latest, "X -> bool", "", same_shape},
    {"IsNaN", 9, latest, "X -> bool", "", same_shape},
    {"RegexFullMatch", 20, latest, "X -> bool", "", same_shape},
    {"Acos", 7, latest, "input -> $0", "", same_shape},
    {"Acosh", 9, latest, "input -> $0", "", same_shape},
    {"Asin", 7, latest, "input -> $0", "", same_shape},
    {"Asinh", 9, latest, "input -> $0", "", same_shape},
    {"Atan", 7, latest, "input -> $0", "", same_shape},
    {"Atanh", 9, latest, "input -> $0", "", same_shape},
    {"Celu", 12, latest, "X -> $0", "", same_shape},
    {"Cos", 7, latest, "input -> $0", "", same_shape},
    {"Cosh", 9, latest, "input -> $0", "", same_shape},
    {"Elu", 1, latest, "X -> $0", "", same_shape},
    {"Erf", 9, latest, "input -> $0", "", same_shape},
    {"Exp", 1, latest, "input -> $0", "", same_shape},
    {"Gelu", 20, latest, "X -> $0", "", same_shape},
    {"HardSigmoid", 1, latest, "X -> $0", "", same_shape},
    {"HardSwish", 14, latest, "X -> $0", "", same_shape},
    {"LeakyRelu", 1, latest, "X -> $0", "", same_shape},
    {"Log", 1, latest, "input -> $0", "", same_shape},
    {"Mish", 18, latest, "X -> $0", "", same_shape},
    {"Selu", 1, latest, "X -> $0", "", same_shape},
    {"Shrink", 9, latest, "input -> $0", "", same_shape},
    {"Sigmoid", 1, latest, "X -> $0", "", same_shape},
    {"Sin", 7, latest, "input -> $0", "", same_shape},
    {"Sinh", 9, latest, "input -> $0", "", same_shape},
    {"Softplus", 1, latest, "X -> $0", "", same_shape},
    {"Softsign", 1, latest, "input -> $0", "", same_shape},
    {"Swish", 24, latest, "X -> $0", "", same_shape},
    {"Tan", 7, latest, "input -> $0", "", same_shape},
    {"Tanh", 1, latest, "input -> $0", "", same_shape},
    {"ThresholdedRelu", 10, latest, "X -> $0", "", same_shape},
};

}  // namespace

constinit const Family elementwise_rules = family_of<onnx_domain, elementwise_rows>();

}  // namespace symshape::detail
