#include "rules/common.hpp"

namespace symshape::detail {

void same_shape(Context& op) {
  for (int64_t i = 0; i < op.output_count(); ++i) op.output(i).set_shape_of(op.input(0));
}

Dims broadcast_inputs(Context& op) {
  // Those that have a rank must fit each other, even if the node is then given up for one that has none.
  Dims shape = op.input(0).has_rank() ? op.input(0).dims() : op.dims();
  for (int64_t i = 1; i < op.input_count(); ++i) {
    const Input other = op.input(i);
    if (other.has_rank() && &other.type() != &op.input(0).type()) shape = op.broadcast(shape, other.dims());
  }
  for (int64_t i = 0; i < op.input_count(); ++i) {
    if (!op.input(i).has_rank()) op.input(i).rank();
  }
  op.output(0).set_shape(shape);
  return shape;
}

Dims require_shape(Context& op, const Input& input, const Dims& expected) {
  if (!input) return expected;
  const Dims dims = input.dims(expected.size());
  for (int64_t axis = 0; axis < dims.size(); ++axis) {
    if ((dims[axis] - expected[axis]).constant().value_or(0) == 0) continue;
    input.fail(Diagnostic::Kind::sizes) << "has " << dims[axis] << " on axis " << axis << ", but must have "
                                        << expected[axis];
  }
  return op.merge(dims, expected, "an input's dims and the expected ones");
}

Dims require_shape(Context& op, const Input& input, std::initializer_list<Operand> expected) {
  return require_shape(op, input, op.dims(expected));
}

void require_shape_or_more(Context& op, const Input& input, std::initializer_list<Operand> expected) {
  if (op.by_specification()) {
    require_shape(op, input, expected);
  } else if (input) {
    op.require_at_least(input.count(), op.product(op.dims(expected)), "the number of weights");
  }
}

const Input& best_ranked(std::span<const Input> parts) {
  for (const Input& part : parts) {
    if (part.has_rank()) return part;
  }
  return parts.back();
}

Dims reduced(Context& op, const Dims& dims, const Integers& axes) {
  const bool keeps_dims = op.flag_of_one("keepdims");
  Dims shape = op.dims();
  for (int64_t axis = 0; axis < dims.size(); ++axis) {
    const bool is_reduced = axes.empty() || axes.contains(axis);
    if (!is_reduced || keeps_dims) shape.push_back(is_reduced ? op.constant(1) : dims[axis]);
  }
  return shape;
}

Position::Position(Context& op, const Dims& dims)
    : sizes_(op.list<int64_t>()), index_(op.list<int64_t>()), remaining_(count_up_to(dims.view(), most_read_elements)) {
  for (const Expr dim : dims) sizes_.push_back(dim.constant().value_or(0));
  index_.resize(dims.size());
}

Position& Position::operator++() {
  --remaining_;
  for (int64_t axis = index_.size() - 1; axis >= 0 && ++index_[axis] == sizes_[axis]; --axis) index_[axis] = 0;
  return *this;
}

Element Table::operator[](const Integers& index) const {
  if (elements_.empty()) return {};
  int64_t offset = 0;
  for (int64_t back = dims_.size(); back > 0; --back) {
    const int64_t size = dims_[-back].constant().value_or(0);
    const int64_t place = size == 1 ? 0 : index[-back];
    if (place < 0 || place >= size) return {};
    offset = offset * size + place;
  }
  return elements_[offset];
}

void compute_elements(Context& op, const Output& output, const Dims& shape,
                      FunctionRef<Element(const Integers&)> element_at) {
  if (!output.is_small()) return;
  Elements elements = op.list<Element>();
  for (Position at(op, shape); at; ++at) elements.push_back(element_at(at.index()));
  output.set_elements(elements);
}

void require_indices(Context& op, const Input& indices, Expr size) {
  if (indices.extent().known() || !op.proves(at_least(size, 1))) require_indices(op, indices, size, indices.count());
}

void require_indices(Context& op, const Input& indices, Expr size, Expr count) {
  const Extent extent = indices.extent();
  if (!extent.known()) {
    if (!op.proves(at_least(size, 1))) op.require({equal(count, 0), at_least(size, 1)}, "an empty axis has no indices");
    return;
  }
  if (op.proves(at_least(count, 1))) {
    op.require_at_most(extent.high, size - 1, "an index");
    op.require_at_least(extent.low, -size, "an index");
  } else {
    op.require({equal(count, 0), less(extent.high, size)}, "an index is past the end of its axis");
    op.require({equal(count, 0), at_least(extent.low, -size)}, "an index is before the start of its axis");
  }
}

}  // namespace symshape::detail
