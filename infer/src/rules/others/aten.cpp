// PyTorch's own operators, which its exporter wraps in ATen nodes. The arguments are inputs, in PyTorch's order;
// older exporters wrote those that are not tensors as attributes, under PyTorch's names.
#include "context/reals.hpp"
#include "rules/common.hpp"
#include "rules/onnx/windows.hpp"

namespace symshape::detail {
namespace {

Expr scalar_or(Context& op, const Input& given, int64_t fallback) {
  return given ? given.scalar() : op.constant(fallback);
}

int64_t constant_or(const Input& given, int64_t fallback) { return given ? given.integer() : fallback; }

// A scalar counts as having one axis.
int64_t torch_axis(Context& op, int64_t given) {
  const int64_t rank = op.input(0).rank();
  return op.axis(given, rank > 0 ? rank : 1);
}

// Without an axis, all are reduced.
void reduce_along(Context& op) {
  const bool keeps = constant_or(op.argument("keepdim", 2), 0) != 0;
  Dims shape = op.dims();
  if (const Input given = op.argument("dim", 1)) {
    shape = op.input(0).dims();
    for (const int64_t index : {0, 1}) op.output(index).set_rank(keeps ? shape.size() : shape.size() - 1);
    const int64_t axis = torch_axis(op, given.integer());
    shape[axis] = op.constant(1);
    if (!keeps) shape.erase(axis);
  } else if (keeps) {
    shape = op.repeat(1, op.input(0).rank());
  }
  for (const int64_t index : {0, 1}) op.output(index).set_shape(shape);
}

// Operands of different types are promoted, which is left unknown.
void combine_two(Context& op) {
  if (op.input(0).dtype() != op.input(1).dtype()) op.output(0).set_dtype(DataType::unknown);
  broadcast_inputs(op);
}

void extreme(Context& op) {
  const bool compares_two = op.input_count() == 2 && op.output_count() == 1 && op.string("overload_name") != "dim";
  compares_two ? combine_two(op) : reduce_along(op);
}

void diagonal(Context& op) {
  Dims dims = op.input(0).dims_at_least(2);
  op.output(0).set_rank(dims.size() - 1);
  const Expr offset = scalar_or(op, op.argument("offset", 1), 0);
  const int64_t row = torch_axis(op, constant_or(op.argument("dim1", 2), 0));
  const int64_t column = torch_axis(op, constant_or(op.argument("dim2", 3), 1));
  op.check(row != column, "the two axes must differ");
  dims.push_back(max(min(dims[row] + min(offset, 0), dims[column] - max(offset, 0)), 0));
  dims.erase(row > column ? row : column);
  dims.erase(row > column ? column : row);
  op.output(0).set_shape(dims);
}

void native_group_norm(Context& op) {
  op.output(0).set_shape_of(op.input(0));
  const Expr groups = op.argument("group", 6).scalar();
  op.divide_exactly(op.argument("C", 4).scalar(), groups, "the number of channels");
  const Expr batch = op.merge(op.input(0).dim(0), op.argument("N", 3).scalar(), "the batch size and N");
  for (const int64_t index : {1, 2}) op.output(index).set_shape({batch, groups});
}

void draw_samples(Context& op) {
  Dims dims = op.input(0).dims_at_least(1);
  op.check(dims.size() <= 2, "the probabilities must have rank 1 or 2");
  const Expr samples = op.argument("num_samples", 1).scalar();
  op.require({equal(scalar_or(op, op.argument("replacement", 2), 0), 1), at_most(samples, dims[-1])},
             "there are more samples than categories");
  dims[-1] = samples;
  op.output(0).set_shape(dims);
}

void reverse_axes(Context& op) {
  const Dims dims = op.input(0).dims();
  Dims shape = op.dims();
  for (int64_t back = 1; back <= dims.size(); ++back) shape.push_back(dims[-back]);
  op.output(0).set_shape(shape);
}

void unfold(Context& op) {
  const Dims dims = op.input(0).dims();
  op.output(0).set_rank(dims.size() + 1);
  const int64_t axis = torch_axis(op, op.argument("dimension", 1).integer());
  const Expr size = op.argument("size", 2).scalar();
  op.output(0).set_shape(unfolded(op, dims, axis, size, op.argument("step", 3).scalar()));
}

// One value serves both axes, and none means the fallback.
Dims pair_argument(Context& op, const Input& given, const Dims& fallback, int64_t least) {
  Dims values = op.dims();
  if (given) {
    for (const Element element : given.elements()) values.push_back(element.integer);
  }
  if (values.empty()) values = fallback;
  if (values.size() == 1) values = values + values;
  if (values.size() != 2) given.fail() << "must have 1 or 2 elements";
  for (const Expr value : values) op.require_at_least(value, least, "a window's argument");
  return values;
}

// The dims before the image's two, which the outputs keep whatever else is known.
Dims leading_dims(Context& op) {
  const Dims dims = op.input(0).dims_at_least(3);
  op.check(dims.size() <= 4, "the input must have rank 3 or 4");
  return dims.slice(0, -2);
}

void pool_image(Context& op, const Input& dilation, const Input& ceil_mode) {
  const Dims leading = leading_dims(op);
  const Expr rounds_up = scalar_or(op, ceil_mode, 0);
  Dims positions = op.repeat(Expr(), 2);
  const Input size = op.argument("kernel_size", 1);
  const Input stride = op.argument("stride", 2);
  const Input padding = op.argument("padding", 3);
  bool has_lengths = true;
  for (const Input& given : {size, stride, padding, dilation})
    has_lengths = has_lengths && (!given || given.is_small());
  if (has_lengths && rounds_up.constant()) {
    const Dims kernel = pair_argument(op, size, op.dims(), 1);
    const Dims pads = pair_argument(op, padding, op.dims({0}), 0);
    const Window window{kernel,
                        pair_argument(op, stride, kernel, 1),
                        pair_argument(op, dilation, op.dims({1}), 1),
                        pads + pads,
                        false,
                        !rounds_up.is(0)};
    positions = slide(op, window, op.input(0).dims().slice(-2));
  }
  for (const int64_t index : {0, 1}) op.output(index).set_shape(leading + positions);
}

void max_pool_image(Context& op) { pool_image(op, op.argument("dilation", 4), op.argument("ceil_mode", 5)); }
void average_pool_image(Context& op) { pool_image(op, op.input(-1), op.argument("ceil_mode", 4)); }

void adaptive_pool(Context& op) {
  const Dims leading = leading_dims(op);
  const Input sizes = op.argument("output_size", 1);
  op.output(0).set_shape(leading +
                         (!sizes || sizes.is_small() ? pair_argument(op, sizes, op.dims(), 0) : op.repeat(Expr(), 2)));
}

// Scales multiply in double precision, and count only if no sizes are given.
void upsample_axes(Context& op, int64_t count, const Input& scales) {
  Dims shape = op.input(0).dims(count + 2);
  op.output(0).set_shape(shape.slice(0, 2) + op.repeat(Expr(), count));
  const Input sizes = op.argument("output_size", 1);
  const bool has_sizes = sizes && !sizes.count().is(0);
  const Elements given = (has_sizes ? sizes : scales).elements();
  op.check(given.size() == count, "there must be a size or a scale for each spatial axis");
  for (int64_t i = 0; i < count; ++i) {
    constexpr DataType wide = DataType::float64;
    shape[i + 2] =
        has_sizes ? given[i].integer : scaled_size(op, shape[i + 2], cast(op, given[i], scales.dtype(), wide), wide);
  }
  op.output(0).set_shape(shape);
}

template <int64_t Count, int64_t Scales>
void torch_upsample(Context& op) {
  upsample_axes(op, Count, op.input(Scales));
}

constexpr const char* nearest_signature = "self output_size? scales* -> $0";

constexpr Row aten_rows[] = {
    {"argmax", 1, latest, "self dim? keepdim? -> int64", "dim:int keepdim:int", reduce_along},
    {"max", 1, latest, "self dim? keepdim? -> $0 int64?", "dim:int keepdim:int overload_name=''", extreme},
    {"min", 1, latest, "self dim? keepdim? -> $0 int64?", "dim:int keepdim:int overload_name=''", extreme},
    {"bitwise_or", 1, latest, "self other -> $0", "", combine_two},
    {"diagonal", 1, latest, "self offset? dim1? dim2? -> $0", "dim1:int dim2:int offset:int", diagonal},
    {"embedding", 1, latest, "weight indices padding_idx? scale_grad_by_freq? sparse? -> $0", "", embedding},
    {"native_group_norm", 1, latest, "input weight? bias? N? C? HxW? group? eps? -> $0 $1|$0? $1|$0?",
     "C:int N:int group:int", native_group_norm},
    {"multinomial", 1, latest, "self num_samples? replacement? generator? -> int64", "num_samples:int replacement:int",
     draw_samples},
    {"numpy_T", 1, latest, "self -> $0", "", reverse_axes},
    {"unfold", 1, latest, "self dimension? size? step? -> $0", "dimension:int size:int step:int", unfold},
    {"max_pool2d_with_indices", 1, latest, "self kernel_size? stride? padding? dilation? ceil_mode? -> $0 int64?",
     "ceil_mode:int dilation:ints kernel_size:ints padding:ints stride:ints", max_pool_image},
    {"avg_pool2d", 1, latest,
     "self kernel_size? stride? padding? ceil_mode? count_include_pad? divisor_override? -> $0",
     "ceil_mode:int kernel_size:ints padding:ints stride:ints", average_pool_image},
    {"_adaptive_avg_pool2d", 1, latest, "self output_size? -> $0", "output_size:ints", adaptive_pool},
    {"upsample_nearest1d", 1, latest, nearest_signature, "output_size:ints", torch_upsample<1, 2>},
    {"upsample_nearest2d", 1, latest, nearest_signature, "output_size:ints", torch_upsample<2, 2>},
    {"upsample_nearest3d", 1, latest, nearest_signature, "output_size:ints", torch_upsample<3, 2>},
    {"upsample_bicubic2d", 1, latest, "self output_size? align_corners? scales* -> $0", "output_size:ints",
     torch_upsample<2, 3>},
};

}  // namespace

constinit const Family aten_rules = family_of<aten_domain, aten_rows>();

}  // namespace symshape::detail
