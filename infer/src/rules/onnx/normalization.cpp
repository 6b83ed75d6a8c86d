// Normalisations, softmaxes, losses and linear quantisation: operators that keep their input's shape or reduce it.
#include "rules/common.hpp"
#include "rules/onnx/networks.hpp"

namespace symshape::detail {

void layer_normalization(Context& op) {
  op.output(0).set_shape_of(op.input(0));
  if (!op.input(0).has_rank()) return;
  const Dims dims = op.input(0).dims();
  const int64_t axis = op.input(0).axis(op.integer("axis"));
  const Expr normalized = op.product(dims.slice(axis));
  op.runtime_needs({at_least(normalized, 1)}, "to normalise over no elements");
  for (int64_t i = 1; i < op.input_count(); ++i) {
    // Some runtimes also take a parameter of any shape that has one element for each normalised one.
    const Input parameter = op.input(i);
    if (!parameter.has_rank()) continue;
    const Relation is_flat = equal(parameter.count(), normalized);
    const Answer answer = op.algebra().holds(is_flat);
    const Dims given = parameter.dims();
    if (answer == Answer::no) op.require_broadcasts_to(given, dims, i == 1 ? "the scale" : "the bias");
    for (int64_t back = given.size(); answer == Answer::unknown && back > 0; --back) {
      op.require({is_flat, equal(given[-back], dims[-back]), equal(given[-back], 1)},
                 "the scale or the bias does not broadcast to the input");
    }
  }
  const Dims statistics = dims.slice(0, axis) + op.repeat(1, dims.size() - axis);
  op.output(1).set_shape(statistics);
  op.output(2).set_shape(statistics);
}

void softmax(Context& op) {
  same_shape(op);
  if (op.input(0).has_rank()) op.input(0).axis(op.integer("axis"));
}

void classification_loss(Context& op) {
  const Input scores = op.input(0);
  const Input labels = op.input(1);
  const bool reduces = op.choice("reduction", {"none", "sum", "mean"}) != 0;
  if (reduces) op.output(0).set_shape(op.dims());
  op.output(1).set_shape_of(scores);
  Dims dims = scores.has_rank() ? scores.dims_at_least(2) : scores.dims(labels.rank() + 1);
  const Expr weights = op.input(2) ? op.input(2).dims<1>()[0] : Expr();
  if (op.by_specification()) op.merge(weights, dims[1], "the weights' length and the number of classes");
  dims.erase(1);
  const Dims labelled = labels.dims(dims.size());
  // ONNX Runtime gathers a score and a weight for each label, so there may be others to spare.
  for (int64_t axis = 0; axis < dims.size() && !op.by_specification(); ++axis) {
    op.require_at_most(labelled[axis], dims[axis], "a dim of the labels");
  }
  dims = op.by_specification() ? op.merge(dims, labelled, "the scores' dims and the labels'") : labelled;
  if (!reduces) op.output(0).set_shape(dims);
}

void linear_quantization(Context& op) {
  same_shape(op);
  const Input x = op.input(0);
  const Input scale = op.input(1);
  const int64_t block = op.integer("block_size", 0);
  op.check(block >= 0, "attribute 'block_size' must not be negative");
  const Expr count = scale.count();
  if (!x.has_rank() || count.is(1)) return;
  if (!op.proves(unequal(count, 1))) {
    const int64_t given = op.integer("axis", 1);
    if (given < -x.rank() || given >= x.rank()) op.require({equal(count, 1)}, "the axis is out of range");
    return op.note_undecided();
  }
  const int64_t axis = x.axis(op.integer("axis", 1));
  Dims dims = x.dims();
  if (block > 0) {
    dims[axis] = ceil_div(dims[axis], block);
    op.merge(scale.dims(), dims, "the scale's dims and the numbers of blocks");
  } else if (scale.rank() == 1) {
    op.merge(count, dims[axis], "the scale's length and the quantised dim");
  }
}

namespace {

void require_parameters(Context& op, const Dims& expected) {
  for (int64_t i = 1; i < op.input_count(); ++i) require_shape(op, op.input(i), expected);
}

void batch_normalization(Context& op) {
  op.output(0).set_shape_of(op.input(0));
  for (int64_t i = 1; i < op.output_count(); ++i) op.output(i).set_shape_of(op.input(3));
  if (!op.input(0).has_rank() || op.integer("spatial", 1) == 0) return;
  const Dims dims = op.input(0).dims_at_least(1);
  require_parameters(op, dims.size() == 1 ? op.dims({1}) : dims.slice(1, 2));
}

void instance_normalization(Context& op) {
  same_shape(op);
  require_parameters(op, op.dims({op.input(0).dim(1)}));
}

void group_normalization(Context& op) {
  same_shape(op);
  const Expr channels = op.input(0).dim(1);
  op.divide_exactly(channels, op.positive("num_groups"), "the number of channels");
  // The first version has parameters for each group, but some exporters gave it the later ones.
  if (op.opset() < 21) return;
  if (op.by_specification()) return require_parameters(op, op.dims({channels}));
  for (const int64_t index : {1, 2}) {
    const Expr count = op.input(index).count();
    op.require({equal(count, channels), equal(count, 1)},
               "the scale and the bias need one element, or one for each channel");
  }
}

void dynamic_quantization(Context& op) {
  op.output(0).set_shape_of(op.input(0));
  op.output(1).set_shape(op.dims());
  op.output(2).set_shape(op.dims());
}

constexpr Row normalization_rows[] = {
    {"BatchNormalization", 1, 8, "X scale B mean var -> $0 $0? $0? $0? $0?", "spatial=1", batch_normalization},
    {"BatchNormalization", 9, 13, "X scale B mean var -> $0 $0? $0? $0? $0?", "", batch_normalization},
    {"BatchNormalization", 14, latest, "X scale B input_mean input_var -> $0 $3? $3?", "", batch_normalization},
    {"InstanceNormalization", 1, latest, "input scale B -> $", "", instance_normalization},
    {"GroupNormalization", 18, latest, "X scale bias -> $", "num_groups:int", group_normalization},
    {"LayerNormalization", 17, latest, "X Scale B? -> $0 @stash_type? @stash_type?", "axis=-1 stash_type=1",
     layer_normalization},
    {"RMSNormalization", 23, latest, "X scale -> $1", "axis=-1", layer_normalization},
    {"LpNormalization", 1, latest, "input -> $0", "axis=-1", softmax},
    {"MeanVarianceNormalization", 9, latest, "X -> $0", "", same_shape},
    {"LRN", 1, latest, "X -> $0", "", same_shape},
    {"Softmax", 1, 10, "input -> $0", "", same_shape},
    {"Softmax", 11, 12, "input -> $0", "axis=1", softmax},
    {"Softmax", 13, latest, "input -> $0", "axis=-1", softmax},
    {"LogSoftmax", 1, 10, "input -> $0", "", same_shape},
    {"LogSoftmax", 11, 12, "input -> $0", "axis=1", softmax},
    {"LogSoftmax", 13, latest, "input -> $0", "axis=-1", softmax},
    {"Hardmax", 1, 10, "input -> $0", "", same_shape},
    {"Hardmax", 11, 12, "input -> $0", "axis=1", softmax},
    {"Hardmax", 13, latest, "input -> $0", "axis=-1", softmax},
    {"NegativeLogLikelihoodLoss", 12, latest, "input target weight? -> $0", "reduction='mean'", classification_loss},
    {"SoftmaxCrossEntropyLoss", 12, latest, "scores labels weights? -> $0 $0?", "reduction='mean'",
     classification_loss},
    {"QuantizeLinear", 10, 12, "x y_scale y_zero_point? -> $2|uint8", "", same_shape},
    {"QuantizeLinear", 13, 20, "x y_scale y_zero_point? -> $2|uint8", "axis=1", linear_quantization},
    {"QuantizeLinear", 21, latest, "x y_scale y_zero_point? -> @output_dtype|$2|uint8",
     "axis=1 block_size=0 output_dtype=0", linear_quantization},
    {"DequantizeLinear", 10, 12, "x x_scale x_zero_point? -> float", "", same_shape},
    {"DequantizeLinear", 13, 18, "x x_scale x_zero_point? -> float", "axis=1", linear_quantization},
    {"DequantizeLinear", 19, 20, "x x_scale x_zero_point? -> $1", "axis=1", linear_quantization},
    {"DequantizeLinear", 21, 22, "x x_scale x_zero_point? -> $1", "axis=1 block_size=0", linear_quantization},
    {"DequantizeLinear", 23, latest, "x x_scale x_zero_point? -> @output_dtype|$1",
     "axis=1 block_size=0 output_dtype=0", linear_quantization},
    {"DynamicQuantizeLinear", 11, latest, "x -> uint8 float uint8", "", dynamic_quantization},
};

}  // namespace

constinit const Family normalization_rules = family_of<onnx_domain, normalization_rows>();

}  // namespace symshape::detail
