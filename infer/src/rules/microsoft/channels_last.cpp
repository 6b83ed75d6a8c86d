// The domain com.ms.internal.nhwc, which ONNX Runtime writes for accelerators. It repeats standard layers, at the
// standard's opsets, with the channels last in the first input and the first output. Weights keep their layout.
#include "rules/common.hpp"
#include "rules/onnx/windows.hpp"

namespace symshape::detail {
namespace {

template <int64_t Weights, int64_t Bias>
void channels_last_conv(Context& op) {
  const Dims weights = op.input(Weights).dims_at_least(3);
  op.output(0).set_shape(convolved(op, op.input(0), weights, op.input(Bias), Layout::channels_last));
}

template <int64_t Weights, int64_t Bias>
void channels_last_conv_transpose(Context& op) {
  op.output(0).set_shape(convolved_back(op, op.input(Weights), op.input(Bias), op.dims(), Layout::channels_last));
}

// The schema moves the channels of the first output only, so it does not settle the layout of the indices.
void channels_last_pool(Context& op) {
  const Dims shape = pooled(op, Layout::channels_last);
  op.output(0).set_shape(shape);
  if (!op.output(1)) return;
  op.blame(Reason::no_rule, "the layout of its indices is up to the execution provider");
  op.output(1).set_rank(shape.size());
}

void channels_last_global_pool(Context& op) { op.output(0).set_shape(pooled_globally(op, Layout::channels_last)); }

void channels_last_unpool(Context& op) {
  const Window window = read_window(op, op.sizes("kernel_shape", 1));
  Dims shape = op.input(0).dims(window.rank() + 2);
  op.output(0).set_rank(shape.size());
  if (op.input(2)) op.give_up(Reason::no_rule, "the layout of its output_shape is up to the execution provider");
  for (int64_t axis = 0; axis < window.rank(); ++axis) {
    shape[axis + 1] = (shape[axis + 1] - 1) * window.strides[axis] + window.reach(axis) - window.padding(axis);
  }
  op.output(0).set_shape(shape);
}

void channels_last_batch_norm(Context& op) {
  for (int64_t i = 0; i < op.output_count(); ++i) op.output(i).set_shape_of(op.input(i == 0 ? 0 : 3));
}

void channels_last_space_to_depth(Context& op) {
  const auto [n, h, w, c] = op.input(0).dims<4>();
  const int64_t block = op.positive("blocksize");
  op.output(0).set_shape(
      {n, op.divide_exactly(h, block, "the height"), op.divide_exactly(w, block, "the width"), c * block * block});
}

void channels_last_depth_to_space(Context& op) {
  const auto [n, h, w, c] = op.input(0).dims<4>();
  const Expr block = op.constant(op.positive("blocksize"));
  op.output(0).set_shape({n, h * block, w * block, op.divide_exactly(c, block * block, "the number of channels")});
}

void channels_last_grid_sample(Context& op) {
  Dims shape = op.input(1).dims_at_least(3);
  const Dims image = op.input(0).dims(shape.size());
  shape[0] = op.merge(image[0], shape[0], "the batch sizes");
  shape[-1] = image[-1];
  op.output(0).set_shape(shape);
}

constexpr const char* nhwc_conv_attributes =
    "auto_pad='NOTSET' dilations:ints group=1 kernel_shape:ints pads:ints strides:ints";
constexpr const char* nhwc_transpose_attributes =
    "auto_pad='NOTSET' dilations:ints group=1 kernel_shape:ints output_padding:ints output_shape:ints pads:ints "
    "strides:ints";
constexpr const char* nhwc_pool_attributes =
    "auto_pad='NOTSET' ceil_mode=0 dilations:ints kernel_shape:ints pads:ints strides:ints";
constexpr const char* nhwc_quantized_conv =
    "x x_scale x_zero_point w w_scale w_zero_point y_scale y_zero_point B? -> $7";

constexpr Row channels_last_rows[] = {
    {"Conv", 1, latest, "X W B? -> $", nhwc_conv_attributes, channels_last_conv<1, 2>, Evidence::definition},
    {"QLinearConv", 10, latest, nhwc_quantized_conv, nhwc_conv_attributes, channels_last_conv<3, 8>,
     Evidence::definition},
    {"ConvTranspose", 1, latest, "X W B? -> $", nhwc_transpose_attributes, channels_last_conv_transpose<1, 2>,
     Evidence::definition},
    {"QLinearConvTranspose", 1, latest, nhwc_quantized_conv, nhwc_transpose_attributes,
     channels_last_conv_transpose<3, 8>, Evidence::definition},
    {"AveragePool", 7, latest, "X -> $0", nhwc_pool_attributes, channels_last_pool, Evidence::definition},
    {"LpPool", 11, latest, "X -> $0", nhwc_pool_attributes, channels_last_pool, Evidence::definition},
    {"MaxPool", 1, latest, "X -> $0 int64?", nhwc_pool_attributes, channels_last_pool, Evidence::definition},
    {"QLinearAveragePool", 1, latest, "X x_scale x_zero_point? y_scale y_zero_point? -> $0", nhwc_pool_attributes,
     channels_last_pool, Evidence::definition},
    {"GlobalAveragePool", 1, latest, "X -> $0", "", channels_last_global_pool, Evidence::definition},
    {"GlobalLpPool", 2, latest, "X -> $0", "", channels_last_global_pool, Evidence::definition},
    {"GlobalMaxPool", 1, latest, "X -> $0", "", channels_last_global_pool, Evidence::definition},
    {"MaxUnpool", 9, latest, "X I output_shape? -> $0", "kernel_shape:ints pads:ints strides:ints",
     channels_last_unpool, Evidence::definition},
    {"BatchNormalization", 7, latest, "X scale B mean var -> $0 $3? $3? $3? $3?", "", channels_last_batch_norm,
     Evidence::definition},
    {"InstanceNormalization", 6, latest, "input scale B -> $", "", same_shape, Evidence::definition},
    {"LRN", 1, latest, "X -> $0", "", same_shape, Evidence::definition},
    {"SpaceToDepth", 1, latest, "input -> $0", "blocksize:int", channels_last_space_to_depth, Evidence::definition},
    {"DepthToSpace", 1, latest, "input -> $0", "blocksize:int", channels_last_depth_to_space, Evidence::definition},
    {"GridSample", 16, latest, "X grid -> $0", "", channels_last_grid_sample, Evidence::definition},
    // Its scales and sizes are permuted with the image.
    {"Resize", 11, latest, "X roi? scales? sizes? -> $0",
     "axes:ints coordinate_transformation_mode='half_pixel' keep_aspect_ratio_policy='stretch'", resize,
     Evidence::definition},
};

}  // namespace

constinit const Family channels_last_rules = family_of<nhwc_domain, channels_last_rows>();

}  // namespace symshape::detail
