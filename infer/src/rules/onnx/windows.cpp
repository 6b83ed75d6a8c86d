// Convolutions and pools.
#include "rules/onnx/windows.hpp"

#include "rules/common.hpp"

namespace symshape::detail {

Window read_window(Context& op, const Dims& kernel) {
  const int64_t rank = kernel.size();
  constexpr int64_t valid = 2;
  const int64_t mode =
      op.has("auto_pad") ? op.choice("auto_pad", {"NOTSET", "", "VALID", "SAME_UPPER", "SAME_LOWER"}) : 0;
  return {kernel,
          op.sizes("strides", 1, rank, 1),
          op.sizes("dilations", 1, rank, 1),
          mode < valid ? op.sizes("pads", op.by_specification() ? 0 : INT64_MIN, 2 * rank, 0) : op.repeat(0, 2 * rank),
          mode > valid,
          op.flag_of_one("ceil_mode")};
}

namespace {

// By the specification's formula, which gives 0 or less where the window does not fit.
Expr count_positions(Context& op, const Window& window, int64_t axis, Expr size) {
  const Expr stride = window.strides[axis];
  if (window.pads_to_same) return floor_div(size + (stride - 1), stride);
  // The constants are summed first, so that only one new formula is made.
  const Expr slack =
      window.padding(axis) - window.reach(axis) + stride + (window.rounds_up ? stride - 1 : op.constant(0));
  const Expr count = floor_div(size + slack, stride);
  // A last window that would start in the end's padding is dropped.
  return window.rounds_up ? max(count - 1, min(count, ceil_div(size + window.pads[axis], stride))) : count;
}

// ONNX Runtime divides towards zero. So an input that is short of the window by less than a stride has one position,
// and one that is short by less than two has none, without an error: with a window of 5 and a stride of 2, the sizes 2
// to 7 give 0, 0, 1, 1, 1, 2. For SAME it pads as if there were no dilation.
Expr count_pooled_positions(Context& op, const Window& window, int64_t axis, Expr size) {
  const Expr stride = window.strides[axis];
  const Expr specified = count_positions(op, window, axis, size);
  // It refuses an empty axis, which the specification takes if the padding has room for a window.
  if (!op.proves(at_least(size, 1))) {
    op.runtime_needs({at_least(size, 1)}, "to pool an empty axis");
    if (!window.pads_to_same)
      op.require({at_least(size, 1), at_least(specified, 1)}, "an empty axis has no window positions");
  }
  const Expr lost_to_dilation = window.reach(axis) - window.kernel[axis];
  if (window.pads_to_same ? lost_to_dilation.is(0) : window.rounds_up) return specified;
  const Expr spare = window.pads_to_same ? (specified - 1) * stride - lost_to_dilation
                                         : size + (window.padding(axis) - window.reach(axis));
  const Expr rounded_down = floor_div(spare + stride, stride);
  if (!window.rounds_up && (stride.is(1) || op.proves(at_least(spare, 0)))) return rounded_down;
  const Expr rounded_up = floor_div(spare + (2 * stride - 1), stride);
  if (window.rounds_up) return rounded_up;
  op.require_at_least(rounded_up, 0, "the number of window positions");
  return max(rounded_down, min(rounded_up, 1));
}

}  // namespace

Dims slide(Context& op, const Window& window, const Dims& sizes) {
  Dims positions = op.dims();
  for (int64_t axis = 0; axis < window.rank(); ++axis) {
    positions.push_back(count_positions(op, window, axis, sizes[axis]));
    if (!window.pads_to_same) op.require_at_least(positions[axis], 1, "the number of window positions");
  }
  return positions;
}

Dims image_dims(Context& op, const Input& image, Layout layout, int64_t rank) {
  Dims dims = rank > 0 ? image.dims(rank) : image.dims_at_least(2);
  op.check(dims.size() >= 2, "the image must have a batch axis and a channel axis");
  if (layout == Layout::channels_last) {
    dims.insert(1, dims[-1]);
    dims.erase(-1);
  }
  return dims;
}

Dims in_layout(Dims dims, Layout layout) {
  if (layout == Layout::channels_last) {
    dims.push_back(dims[1]);
    dims.erase(1);
  }
  return dims;
}

namespace {

Dims kernel_of(Context& op, const Dims& weights) {
  const Dims kernel = weights.slice(2);
  return op.has("kernel_shape") ? op.merge(op.sizes("kernel_shape", 1), kernel, "kernel_shape and the weights' dims")
                                : kernel;
}

// Either operand may be the one whose rank is known.
Dims weight_dims(Context& op, const Input& image, const Input& weights) {
  if (weights.has_rank()) return weights.dims_at_least(3);
  return weights.dims(op.has("kernel_shape") ? op.sizes("kernel_shape").size() + 2 : image.rank());
}

void require_bias(Context& op, const Input& bias, Expr channels) {
  if (bias) op.merge(bias.dims<1>()[0], channels, "the bias's length and the output channels");
}

}  // namespace

Dims convolved(Context& op, const Input& image, const Dims& weights, const Input& bias, Layout layout) {
  const Dims dims = image_dims(op, image, layout, weights.size());
  const int64_t groups = op.positive("group");
  op.merge(dims[1], weights[1] * groups, "the input's channels and those that the weights expect");
  op.divide_exactly(weights[0], groups, "the number of output channels");
  if (op.by_specification()) require_bias(op, bias, weights[0]);
  const Window window = read_window(op, kernel_of(op, weights));
  for (int64_t axis = 0; axis < window.rank() && window.pads_to_same; ++axis) {
    op.runtime_needs({equal(window.dilations[axis], 1)}, "SAME padding with dilations");
    op.runtime_needs({at_least(dims[axis + 2], 1)}, "to convolve an empty axis");
  }
  return in_layout(op.dims({dims[0], weights[0]}) + slide(op, window, dims.slice(2)), layout);
}

Dims pooled(Context& op, Layout layout) {
  const Window window = read_window(op, op.sizes("kernel_shape", 1));
  const Dims dims = image_dims(op, op.input(0), layout, window.rank() + 2);
  if (op.by_specification()) return in_layout(dims.slice(0, 2) + slide(op, window, dims.slice(2)), layout);
  Dims shape = dims.slice(0, 2);
  for (int64_t axis = 0; axis < window.rank(); ++axis) {
    shape.push_back(count_pooled_positions(op, window, axis, dims[axis + 2]));
    op.require_at_least(shape[-1], 0, "the number of window positions");
  }
  return in_layout(shape, layout);
}

Dims pooled_globally(Context& op, Layout layout) {
  const Dims dims = image_dims(op, op.input(0), layout);
  return in_layout(dims.slice(0, 2) + op.repeat(1, dims.size() - 2), layout);
}

Dims convolved_back(Context& op, const Input& filters, const Input& bias, const Dims& pads, Layout layout) {
  const Dims weights = weight_dims(op, op.input(0), filters);
  const Dims dims = image_dims(op, op.input(0), layout, weights.size());
  const Expr channels = weights[1] * op.positive("group");
  op.merge(dims[1], weights[0], "the input's channels and those that the weights expect");
  require_bias(op, bias, channels);
  Window window = read_window(op, kernel_of(op, weights));
  if (!pads.empty()) window.pads = pads;
  op.check(window.pads.size() == 2 * window.rank(), "there must be two pads for each spatial axis");

  const Dims extra = op.sizes("output_padding", 0, window.rank(), 0);
  const Dims stated = op.has("output_shape") ? op.sizes("output_shape") : op.dims();
  op.check(stated.empty() || stated.size() == window.rank() || stated.size() == dims.size(),
           "attribute 'output_shape' must have a size for each spatial axis");
  Dims shape = op.dims({dims[0], channels});
  for (int64_t axis = 0; axis < window.rank(); ++axis) {
    const Expr size = dims[axis + 2];
    const Expr full = (size - 1) * window.strides[axis] + extra[axis] + window.reach(axis);
    Expr derived = window.pads_to_same ? size * window.strides[axis] : full - window.padding(axis);
    // ONNX Runtime never pads by less than nothing to get there.
    if (window.pads_to_same && !op.by_specification()) derived = min(derived, full);
    op.runtime_needs({at_least(size, 1)}, "to convolve an empty axis");
    shape.push_back(stated.empty() ? derived : stated[axis - window.rank()]);
  }
  return in_layout(shape, layout);
}

namespace {

void convolve(Context& op, int64_t weights, int64_t bias) {
  const Dims dims = weight_dims(op, op.input(0), op.input(weights));
  op.output(0).set_shape(convolved(op, op.input(0), dims, op.input(bias), Layout::channels_first));
}

void conv(Context& op) { convolve(op, 1, 2); }
void conv_integer(Context& op) { convolve(op, 1, -1); }
void quantized_conv(Context& op) { convolve(op, 3, 8); }
void conv_transpose(Context& op) {
  op.output(0).set_shape(convolved_back(op, op.input(1), op.input(2), op.dims(), Layout::channels_first));
}

void deformable_conv(Context& op) {
  const Dims weights = weight_dims(op, op.input(0), op.input(1));
  Dims shape = convolved(op, op.input(0), weights, op.input(3), Layout::channels_first);
  op.output(0).set_shape(shape);
  shape[1] = op.product(weights.slice(2)) * op.positive("offset_group");
  if (op.input(4)) op.merge(op.input(4).dims(shape.size()), shape, "the mask's dims and the expected ones");
  shape[1] = shape[1] * (shape.size() - 2);
  op.merge(op.input(2).dims(shape.size()), shape, "the offsets' dims and the expected ones");
}

void pool(Context& op) {
  const Dims shape = pooled(op, Layout::channels_first);
  op.output(0).set_shape(shape);
  op.output(1).set_shape(shape);
}

void global_pool(Context& op) { op.output(0).set_shape(pooled_globally(op, Layout::channels_first)); }

void max_unpool(Context& op) {
  const Window window = read_window(op, op.sizes("kernel_shape", 1));
  Dims shape = op.input(0).dims(window.rank() + 2);
  for (int64_t axis = 0; axis < window.rank(); ++axis) {
    shape[axis + 2] = (shape[axis + 2] - 1) * window.strides[axis] + window.reach(axis) - window.padding(axis);
  }
  if (op.input(2)) {
    op.output(0).set_rank(shape.size());
    const Dims stated = op.input(2).sizes();
    op.check(stated.size() == shape.size(), "output_shape must have a size for each axis");
    shape = stated;
  }
  op.output(0).set_shape(shape);
}

void col2im(Context& op) {
  const auto [batch, rows, blocks] = op.input(0).dims<3>();
  const Dims image = op.input(1).sizes();
  const Window window = read_window(op, op.input(2).sizes());
  op.check(image.size() == window.rank(), "image_shape and block_shape must have one length");
  op.merge(blocks, op.product(slide(op, window, image)), "the input's last dim and the number of blocks");
  const Expr channels = op.divide_exactly(rows, op.product(window.kernel), "the input's second dim");
  op.output(0).set_shape(op.dims({batch, channels}) + image);
}

constexpr const char* conv_attributes =
    "auto_pad='NOTSET' dilations:ints group=1 kernel_shape:ints pads:ints strides:ints";
constexpr const char* plain_pool = "auto_pad='NOTSET' kernel_shape:ints pads:ints strides:ints";
constexpr const char* ceil_pool = "auto_pad='NOTSET' ceil_mode=0 kernel_shape:ints pads:ints strides:ints";
constexpr const char* dilated_pool =
    "auto_pad='NOTSET' ceil_mode=0 dilations:ints kernel_shape:ints pads:ints strides:ints";

constexpr Row window_rows[] = {
    {"Conv", 1, latest, "X W B? -> $", conv_attributes, conv},
    {"ConvInteger", 10, latest, "x w x_zero_point? w_zero_point? -> int32", conv_attributes, conv_integer},
    {"QLinearConv", 10, latest, "x x_scale x_zero_point w w_scale w_zero_point y_scale y_zero_point B? -> $7",
     conv_attributes, quantized_conv},
    {"ConvTranspose", 1, latest, "X W B? -> $",
     "auto_pad='NOTSET' dilations:ints group=1 kernel_shape:ints output_padding:ints output_shape:ints pads:ints "
     "strides:ints",
     conv_transpose},
    {"DeformConv", 19, latest, "X W offset B? mask? -> $",
     "dilations:ints group=1 kernel_shape:ints offset_group=1 pads:ints strides:ints", deformable_conv},
    {"MaxPool", 1, 7, "X -> $0", plain_pool, pool},
    {"MaxPool", 8, 9, "X -> $0 int64?", plain_pool, pool},
    {"MaxPool", 10, latest, "X -> $0 int64?", dilated_pool, pool},
    {"AveragePool", 1, 9, "X -> $0", plain_pool, pool},
    {"AveragePool", 10, 18, "X -> $0", ceil_pool, pool},
    {"AveragePool", 19, latest, "X -> $0", dilated_pool, pool},
    {"LpPool", 1, 17, "X -> $0", plain_pool, pool},
    {"LpPool", 18, latest, "X -> $0", dilated_pool, pool},
    {"GlobalAveragePool", 1, latest, "X -> $0", "", global_pool},
    {"GlobalMaxPool", 1, latest, "X -> $0", "", global_pool},
    {"GlobalLpPool", 1, latest, "X -> $0", "", global_pool},
    {"MaxUnpool", 9, latest, "X I output_shape? -> $0", "kernel_shape:ints pads:ints strides:ints", max_unpool},
    {"Col2Im", 18, latest, "input image_shape block_shape -> $0", "dilations:ints pads:ints strides:ints", col2im},
};

}  // namespace

constinit const Family windows_rules = family_of<onnx_domain, window_rows>();

}  // namespace symshape::detail
