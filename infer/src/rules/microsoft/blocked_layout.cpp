// The domain com.microsoft.nchwc, which ONNX Runtime's optimiser writes. Its tensors keep the dims [N, C, H, W], with
// the channels padded to whole blocks.
#include "rules/common.hpp"
#include "rules/onnx/windows.hpp"

namespace symshape::detail {
namespace {

// Blocks have 8 or 16 channels, by the processor. So 24 channels stay 24 or become 32, and 32 stay 32 everywhere.
constexpr int64_t largest_channel_block = 16;

Layout unblocked_layout(Context& op) {
  return op.flag("channels_last") ? Layout::channels_last : Layout::channels_first;
}

void reorder_input(Context& op) {
  Dims dims = image_dims(op, op.input(0), unblocked_layout(op), 4);
  const Expr most = ceil_div(dims[1], largest_channel_block) * largest_channel_block;
  if (!op.proves(equal(dims[1], most))) {
    op.blame(Reason::undecided, "the channels round up to a block size that depends on the processor");
    dims[1] = op.opaque(dims[1], most);
  }
  op.output(0).set_shape(dims);
}

void reorder_output(Context& op) {
  Dims dims = op.input(0).dims(4);
  const Expr channels = op.constant(op.positive("channels"));
  op.require_at_least(dims[1], channels, "the number of blocked channels");
  dims[1] = channels;
  op.output(0).set_shape(in_layout(dims, unblocked_layout(op)));
}

void blocked_conv(Context& op) {
  const Dims shape = convolved(op, op.input(0), op.input(1).dims(4), op.input(2), Layout::channels_first);
  op.output(0).set_shape(require_shape(op, op.input(3), shape));
}

void blocked_pool(Context& op) { op.output(0).set_shape(pooled(op, Layout::channels_first)); }
void blocked_global_pool(Context& op) { op.output(0).set_shape(pooled_globally(op, Layout::channels_first)); }

void blocked_upsample(Context& op) {
  Dims dims = op.input(0).dims(4);
  const Dims scales = op.sizes("scales", 1);
  op.check(scales.size() == 4, "attribute 'scales' must have 4 values");
  for (int64_t axis = 0; axis < 4; ++axis) dims[axis] = dims[axis] * scales[axis];
  op.output(0).set_shape(dims);
}

constexpr const char* blocked_pool_attributes =
    "auto_pad='NOTSET' ceil_mode=0 dilations:ints kernel_shape:ints pads:ints strides:ints";

constexpr Row blocked_layout_rows[] = {
    {"ReorderInput", 1, latest, "X -> $0", "channels_last=0", reorder_input},
    {"ReorderOutput", 1, latest, "X -> $0", "channels=0 channels_last=0", reorder_output},
    {"Conv", 1, latest, "X W B? Sum? -> $",
     "auto_pad='NOTSET' dilations:ints group=1 kernel_shape:ints pads:ints strides:ints", blocked_conv},
    {"AveragePool", 1, latest, "X -> $0", blocked_pool_attributes, blocked_pool},
    {"MaxPool", 1, latest, "X -> $0", blocked_pool_attributes, blocked_pool},
    {"GlobalAveragePool", 1, latest, "X -> $0", "", blocked_global_pool},
    {"GlobalMaxPool", 1, latest, "X -> $0", "", blocked_global_pool},
    {"Upsample", 1, latest, "X -> $0", "scales:ints", blocked_upsample},
};

}  // namespace

constinit const Family blocked_layout_rules = family_of<nchwc_domain, blocked_layout_rows>();

}  // namespace symshape::detail
