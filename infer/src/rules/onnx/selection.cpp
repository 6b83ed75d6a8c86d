// Operators whose output's size depends on the contents of their inputs.
#include "context/element_math.hpp"
#include "rules/common.hpp"

namespace symshape::detail {
namespace {

Expr truth_of(Context& op, const Input& input, Element element) {
  return cast(op, element, input.dtype(), DataType::boolean).integer;
}

// How many of the first `limit` elements are not zero.
Expr count_true(Context& op, const Input& input, Expr limit) {
  const Expr considered = limit.known() ? min(input.count(), limit) : input.count();
  Expr count = truth_of(op, input, input.uniform()) * considered;
  if (!count.known() && input.has_elements()) {
    count = op.constant(0);
    int64_t place = 0;
    for (const Element element : input.elements()) {
      count = count + truth_of(op, input, element) * op.algebra().indicator(greater(considered, place++));
    }
  }
  if (count.known()) return count;
  count = op.opaque(0, considered.known() ? considered : limit);
  // A long formula may hide that bound.
  op.require_at_most(count, limit, "the number of slices");
  return count;
}

void non_zero(Context& op) {
  const Input input = op.input(0);
  const Output output = op.output(0);
  const Expr count = count_true(op, input, {});
  // For a scalar the specification says 0 rows, and ONNX Runtime gives 1.
  const Expr rank = input.has_rank() ? max(op.constant(input.rank()), op.by_specification() ? 0 : 1) : Expr();
  const Dims shape = op.dims({rank, count});
  output.set_shape(shape);
  if (!output.is_small() || !input.has_elements()) {
    if (rank.is(1) && count == input.count()) output.set_extent({op.constant(0), count - 1});
    return;
  }

  const Table table(input);
  Integers found = op.list<int64_t>();
  for (Position at(op, input.dims()); at; ++at) {
    const Expr truth = truth_of(op, input, table[at.index()]);
    if (!truth.constant()) return;
    if (truth.is(1)) found.append(at.index());
  }
  compute_elements(op, output, shape,
                   [&](const Integers& at) { return Element{op.constant(found[at[1] * input.rank() + at[0]])}; });
}

void compress(Context& op) {
  const Input data = op.input(0);
  const Input condition = op.input(1);
  if (op.by_specification()) condition.dims<1>();
  Dims shape = op.has("axis") ? data.dims() : op.dims({data.count()});
  const int64_t axis = op.axis(op.integer("axis", 0), shape.size());
  shape[axis] =
      shape[axis].known() && condition.has_rank() ? count_true(op, condition, shape[axis]) : op.opaque(0, shape[axis]);
  op.output(0).set_shape(shape);

  if (shape.size() != 1 || !data.has_elements() || !condition.has_elements() || !condition.has_integers()) return;
  const Elements elements = data.elements();
  const Integers keeps = condition.integers();
  Elements kept = op.list<Element>();
  for (int64_t i = 0; i < elements.size(); ++i) {
    if (keeps[i] != 0) kept.push_back(elements[i]);
  }
  op.output(0).set_elements(kept);
}

Expr count_distinct(Context& op, const Input& input) {
  if (!input.has_elements() || !is_integer(input.dtype())) return {};
  const Elements elements = input.elements();
  Expr count = op.constant(0);
  for (int64_t i = 0; i < elements.size() && count.known(); ++i) {
    Expr is_new = op.constant(1);
    for (int64_t j = 0; j < i; ++j)
      is_new = is_new * op.algebra().indicator(unequal(elements[i].integer, elements[j].integer));
    count = count + is_new;
  }
  return count;
}

void unique(Context& op) {
  const Input input = op.input(0);
  for (int64_t i = 1; i < op.output_count(); ++i) op.output(i).set_rank(1);
  Dims shape = op.has("axis") ? input.dims() : op.dims({input.count()});
  const int64_t axis = op.axis(op.integer("axis", 0), shape.size());
  const Expr length = shape[axis];
  const Expr counted = shape.size() == 1 ? count_distinct(op, input) : Expr();
  shape[axis] = counted.known() ? counted : op.opaque(min(length, 1), length);
  op.output(0).set_shape(shape);
  op.output(1).set_shape({shape[axis]});
  op.output(2).set_shape({length});
  op.output(3).set_shape({shape[axis]});
}

void non_max_suppression(Context& op) {
  const auto [batch, boxes, corners] = op.input(0).dims<3>();
  const auto [scored_batch, classes, scored_boxes] = op.input(1).dims<3>();
  op.merge(corners, 4, "the boxes' last dim and 4");
  const Expr images = op.merge(batch, scored_batch, "the batch sizes");
  const Expr candidates = op.merge(boxes, scored_boxes, "the numbers of boxes and scores");
  const Expr limit = op.input(2) ? max(op.input(2).uniform().integer, 0) : op.constant(0);
  op.output(0).set_shape({op.opaque(0, images * classes * (limit.known() ? min(candidates, limit) : candidates)), 3});
}

constexpr Row selection_rows[] = {
    {"NonZero", 9, latest, "X -> int64", "", non_zero},
    {"Compress", 9, latest, "input condition -> $0", "axis:int", compress},
    {"Unique", 11, latest, "X -> $0 int64? int64? int64?", "axis:int", unique},
    {"NonMaxSuppression", 10, latest,
     "boxes scores max_output_boxes_per_class? iou_threshold? score_threshold? -> int64", "", non_max_suppression},
};

}  // namespace

constinit const Family selection_rules = family_of<onnx_domain, selection_rows>();

}  // namespace symshape::detail
