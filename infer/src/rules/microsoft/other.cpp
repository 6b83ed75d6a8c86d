// The rest of ONNX Runtime's operators: in its own domain, and added to the default one.
#include "rules/common.hpp"
#include "rules/onnx/networks.hpp"

namespace symshape::detail {
namespace {

// Of an input that the specification gives this rank, and whose further axes ONNX Runtime passes over.
Dims leading_dims(Context& op, const Input& input, int64_t rank) {
  return op.by_specification() || !input.has_rank() ? input.dims(rank) : input.dims_at_least(rank);
}

void pairwise_distances(Context& op) {
  const auto [rows, features] = op.input(0).dims<2>();
  op.output(0).set_shape({rows, require_shape(op, op.input(1), {Expr(), features})[0]});
}

void inverse(Context& op) {
  same_shape(op);
  const Dims dims = op.input(0).dims_at_least(2);
  op.require_by_specification({equal(dims[-1], dims[-2])}, "the matrices must be square");
}

void real_fft(Context& op) {
  Dims dims = op.input(0).dims_at_least(1);
  if (op.flag("onesided")) dims[-1] = floor_div(dims[-1], 2) + 1;
  op.output(0).set_shape(dims + op.dims({2}));
}

// Early releases gave one sample more.
void inverse_real_fft(Context& op) {
  Dims dims = op.input(0).dims_at_least(2).slice(0, -1);
  if (op.flag("onesided")) dims[-1] = (dims[-1] - 1) * 2;
  op.output(0).set_shape(dims);
}

void crop_and_resize(Context& op) {
  const Expr regions = require_shape(op, op.input(2), {op.input(1).dims<2>()[0]})[0];
  // ONNX Runtime ignores further sizes, and further axes of the image.
  op.require_at_least(op.input(3).dims<1>()[0], 2, "the length of crop_size");
  if (op.by_specification()) require_shape(op, op.input(3), {2});
  const Dims size = op.input(3).is_small() ? op.input(3).sizes() : op.dims();
  op.output(0).set_shape({regions, leading_dims(op, op.input(0), 4)[1], size[0], size[1]});
}

void expand_dims(Context& op) {
  Dims dims = op.input(0).dims();
  op.output(0).set_rank(dims.size() + 1);
  dims.insert(op.axis(op.input(1).integer(), dims.size() + 1), op.constant(1));
  op.output(0).set_shape(dims);
  op.output(0).keep_contents(op.input(0));
}

// The amounts may be a matrix of one row.
void pad_by_elements(Context& op) {
  if (op.input(0).has_rank()) op.output(0).set_rank(op.input(0).rank());
  Dims amounts = op.dims();
  for (const Element element : op.input(1).elements()) amounts.push_back(element.integer);
  pad_by(op, amounts);
}

void unfold_tensor(Context& op) {
  const Dims dims = op.input(0).dims();
  const int64_t axis = op.input(0).axis(op.integer("dim"));
  const Expr size = op.constant(op.integer("size"));
  op.require_at_least(size, op.by_specification() ? 1 : 0, "the size");
  op.output(0).set_shape(unfolded(op, dims, axis, size, op.constant(op.positive("step"))));
}

void unique_in_order(Context& op) {
  const auto [length] = op.input(0).dims<1>();
  const Expr count = op.opaque(min(length, 1), length);
  for (const int64_t index : {0, 1, 2}) op.output(index).set_shape({index == 1 ? length : count});
}

void murmur_hash(Context& op) {
  op.output(0).set_dtype(op.flag_of_one("positive") ? DataType::uint32 : DataType::int32);
  same_shape(op);
}

void one_answer(Context& op) { op.output(0).set_shape(op.dims()); }

void tokenizer(Context& op) {
  Dims dims = op.input(0).dims_at_least(1);
  op.check(dims.size() <= 2, "the input must have rank 1 or 2");
  // An empty input gains no axis.
  const Expr count = op.input(0).count();
  if (count.is(0)) {
    dims[-1] = count;
  } else if (op.proves(at_least(count, 1))) {
    dims.push_back(op.opaque(0, Expr()));
  } else {
    op.give_up(Reason::undecided, "its rank depends on whether the input is empty");
  }
  op.output(0).set_shape(dims);
}

void word_embedding(Context& op) {
  op.output(0).set_shape({leading_dims(op, op.input(0), 2)[0], leading_dims(op, op.input(1), 4)[0]});
}

void block_ngrams(Context& op) {
  op.output(0).set_shape(require_shape(op, op.input(1), {op.input(0).dims<2>()[0], Expr()}));
}

// The predicted tokens that match the source, and one more, are appended.
void detect_bifurcation(Context& op) {
  op.output(1).set_shape_of(op.input(2));
  if (!op.input(3)) return op.output(0).set_shape_of(op.input(1));
  const Expr current = op.input(1).dim(0);
  op.output(0).set_shape({op.opaque(current + 1, current + max(op.input(3).dim(0), 1))});
}

void time_warping(Context& op) {
  const Expr rows = op.input(0).dim(-2);
  const Expr columns = op.input(0).dim(-1);
  // An empty matrix has no path.
  const Expr shortest = op.proves(at_least(min(rows, columns), 1)) ? max(rows, columns) : op.constant(0);
  op.output(0).set_shape({2, op.opaque(shortest, rows + columns)});
}

void all_reduce(Context& op) {
  for (int64_t i = 0; i < op.output_count(); ++i) {
    op.output(i).set_dtype(op.input(i).dtype());
    op.output(i).set_shape_of(op.input(i));
  }
}

void all_gather(Context& op) {
  Dims dims = op.input(0).dims();
  const int64_t axis = op.input(0).axis(op.integer("axis"));
  dims[axis] = dims[axis] * op.positive("group_size");
  op.output(0).set_shape(dims);
}

// The first output is a handle for the backward pass.
void python_function(Context& op) {
  op.output(0).set_shape(op.dims());
  const Integers dtypes = op.integers("output_tensor_types");
  const Integers ranks = op.has("output_tensor_ranks") ? op.integers("output_tensor_ranks") : op.list<int64_t>();
  op.check(dtypes.size() == op.output_count() - 1, "there must be an element type for each tensor output");
  op.blame(Reason::no_rule, "its sizes are up to a Python function");
  for (int64_t i = 0; i < dtypes.size(); ++i) {
    op.check(dtypes[i] > 0 && dtypes[i] <= INT32_MAX, "attribute 'output_tensor_types' must hold element types");
    op.output(i + 1).set_dtype(static_cast<DataType>(dtypes[i]));
  }
  for (int64_t i = 0; i < ranks.size(); ++i) {
    if (ranks[i] >= 0 && op.output(i + 1)) op.output(i + 1).set_rank(ranks[i]);
  }
}

constexpr Row microsoft_other_rows[] = {
    {"CDist", 1, latest, "A B -> $", "", pairwise_distances},
    {"Inverse", 1, latest, "X -> $0", "", inverse},
    {"Trilu", 1, latest, "X k? -> $0", "", same_shape},
    {"SampleOp", 1, latest, "X -> $0", "", same_shape},
    {"ComplexMul", 1, latest, "A B -> $", "", broadcast_only, Evidence::definition},
    {"ComplexMulConj", 1, latest, "A B -> $", "", broadcast_only, Evidence::definition},
    {"Rfft", 1, latest, "X -> $0", "onesided=1", real_fft, Evidence::definition},
    {"Irfft", 1, latest, "X -> $0", "onesided=1", inverse_real_fft, Evidence::definition},
    {"CropAndResize", 1, latest, "X rois batch_indices crop_size -> $0", "", crop_and_resize},
    {"GridSample", 1, latest, "X Grid -> $0", "", grid_sample},
    {"ExpandDims", 1, latest, "X axis -> $0", "", expand_dims},
    {"GatherND", 1, latest, "data indices -> $0", "", gather_nd},
    {"TorchEmbedding", 1, latest, "weight indices padding_idx? scale_grad_by_freq? -> $0", "", embedding,
     Evidence::definition},
    {"Pad", 1, latest, "data pads value? -> $0", "mode='constant'", pad_by_elements},
    {"Range", 1, latest, "start limit delta? -> $", "", range},
    {"UnfoldTensor", 1, latest, "input -> $0", "dim=-1 size:int step=1", unfold_tensor},
    {"Unique", 1, latest, "x -> $0 int64 int64", "", unique_in_order},
    {"MurmurHash3", 1, latest, "X -> _", "positive=1", murmur_hash},
    {"IsAllFinite", 1, latest, "input+ -> bool", "", one_answer, Evidence::definition},
    {"Tokenizer", 1, latest, "X -> string", "", tokenizer},
    {"WordConvEmbedding", 1, latest, "Sequence W B C -> float", "", word_embedding},
    {"NGramRepeatBlock", 1, latest, "input_ids scores -> $1", "", block_ngrams},
    {"BifurcationDetector", 1, latest, "src_tokens cur_tokens prev_suffix_match_idx pred_tokens? -> int64 int64", "",
     detect_bifurcation},
    {"DynamicTimeWarping", 1, latest, "input -> int32", "", time_warping},

    // These are only in builds for training, or for several devices.
    {"AllReduce", 1, latest, "input+ -> _+", "", all_reduce, Evidence::definition},
    {"AllGather", 1, latest, "input -> $0", "axis=1 group_size=1", all_gather, Evidence::definition},
    {"AllToAll", 1, latest, "input -> $0", "", same_shape, Evidence::definition},
    {"PythonOp", 1, latest, "inputs* -> int64 _*", "output_tensor_ranks:ints output_tensor_types:ints", python_function,
     Evidence::definition},
    {"SoftmaxCrossEntropyLossInternal", 1, latest,
     "scores labels weights? ignore_index? -> @output_type|$0 @output_type|$0?", "output_type:int reduction='mean'",
     classification_loss, Evidence::definition},
    {"NegativeLogLikelihoodLossInternal", 1, latest, "input target weight? ignore_index? -> $0", "reduction='mean'",
     classification_loss, Evidence::definition},
};

// The border is left, top, right and bottom. A scale is the height and the width themselves.
void crop(Context& op) {
  const auto [batch, channels, height, width] = op.input(0).dims<4>();
  const Dims border = op.sizes("border", 0, 4, 0);
  const Dims rest = op.dims({height - border[1] - border[3], width - border[0] - border[2]});
  const Dims scale = op.has("scale") ? op.sizes("scale") : op.dims();
  op.check(scale.size() != 1, "attribute 'scale' must have 2 values");
  op.check_by_specification(scale.size() <= 2, "attribute 'scale' must have 2 values");
  op.output(0).set_shape(op.dims({batch, channels}) + (scale.empty() ? rest : scale.slice(0, 2)));
}

void given_tensor_fill(Context& op) {
  if (op.has("shape") || !op.input(0)) return op.output(0).set_shape(op.sizes("shape"));
  const Dims dims = op.flag("input_as_shape") ? op.input(0).sizes() : op.input(0).dims();
  op.output(0).set_shape(op.has("extra_shape") ? dims + op.sizes("extra_shape") : dims);
}

constexpr Row runtime_addition_rows[] = {
    // ONNX Runtime has these in the opsets before the standard does.
    {"LayerNormalization", 1, 16, "X Scale B? -> $1 @stash_type? @stash_type?", "axis=-1 stash_type=1",
     layer_normalization},
    {"MeanVarianceNormalization", 1, 8, "input -> $0", "", same_shape},
    {"ThresholdedRelu", 1, 9, "X -> $0", "", same_shape},

    {"SimplifiedLayerNormalization", 1, latest, "X scale -> $1 @stash_type?", "axis=-1 stash_type=1",
     layer_normalization},
    {"MemcpyFromHost", 1, latest, "X -> $0", "", identity},
    {"MemcpyToHost", 1, latest, "X -> $0", "", identity},
    {"Affine", 1, latest, "X -> $0", "", same_shape},
    {"ImageScaler", 1, latest, "input -> $0", "", same_shape},
    {"ParametricSoftplus", 1, latest, "X -> $0", "", same_shape},
    {"Scale", 1, latest, "input -> $0", "", same_shape},
    {"ScaledTanh", 1, latest, "input -> $0", "", same_shape},
    {"GRUUnit", 1, latest, "hidden_prev gates seq_lengths t -> $0", "", same_shape, Evidence::definition},
    {"Crop", 1, latest, "input -> $0", "border:ints scale:ints", crop},
    {"DynamicSlice", 1, latest, "data starts ends axes? -> $0", "", slice_node},
    {"GivenTensorFill", 1, latest, "shape? -> $0|float", "extra_shape:ints input_as_shape:int shape:ints",
     given_tensor_fill, Evidence::definition},
};

}  // namespace

constinit const Family microsoft_other_rules = family_of<microsoft_domain, microsoft_other_rows>();
constinit const Family runtime_addition_rules = family_of<onnx_domain, runtime_addition_rows>();

}  // namespace symshape::detail
