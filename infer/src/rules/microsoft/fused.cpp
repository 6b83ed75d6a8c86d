// ONNX Runtime's fused and quantised forms of standard operators.
#include "rules/common.hpp"
#include "rules/onnx/matrices.hpp"
#include "rules/onnx/networks.hpp"
#include "rules/onnx/windows.hpp"

namespace symshape::detail {
namespace {

void biased(Context& op) {
  same_shape(op);
  if (op.input(1)) require_shape(op, op.input(1), {op.input(0).dim(-1)});
}

void bias_split_gelu(Context& op) {
  Dims dims = op.input(0).dims(3);
  dims[2] = op.divide_exactly(require_shape(op, op.input(1), {dims[2]})[0], 2, "the hidden size");
  op.output(0).set_shape(dims);
}

void bitmask_dropout(Context& op) {
  op.output(0).set_shape_of(op.input(0));
  op.output(1).set_shape({ceil_div(op.input(0).count(), 32)});
}

void skip_layer_norm(Context& op) {
  op.output(0).set_shape_of(op.input(0));
  op.output(3).set_shape_of(op.input(0));
  Dims dims = op.input(0).dims_at_least(2);
  // ONNX Runtime converts float16 constants ahead of the run, and then checks none of their dims.
  const auto is_checked = [&](const Input& input) {
    return op.by_specification() || input.dtype() != DataType::float16 || !input.value()->contents;
  };
  for (int64_t i = 2; i < op.input_count(); ++i) {
    if (is_checked(op.input(i))) require_shape(op, op.input(i), {dims[-1]});
    if (!is_checked(op.input(i))) require_shape_or_more(op, op.input(i), {dims[-1]});
  }
  // ONNX Runtime cycles through the skipped input, whatever its batch size.
  if (op.input(1).has_rank() && is_checked(op.input(1)))
    op.require_broadcasts_to(op.input(1).dims().slice(-2), dims, "the skipped input");
  dims[-1] = op.constant(1);
  op.output(1).set_shape(dims);
  op.output(2).set_shape(dims);
}

Layout layout_of(Context& op) { return op.flag("channels_last") ? Layout::channels_last : Layout::channels_first; }

void group_norm(Context& op) {
  same_shape(op);
  const Expr channels = image_dims(op, op.input(0), layout_of(op), 4)[1];
  op.divide_exactly(channels, op.positive("groups"), "the number of channels");
  for (const int64_t index : {1, 2}) require_shape(op, op.input(index), {channels});
}

template <int64_t... Others>
void broadcast_with(Context& op) {
  Dims shape = op.input(0).dims();
  for (const int64_t index : {Others...}) shape = op.broadcast(shape, op.input(index).dims());
  op.output(0).set_shape(shape);
}

// Each part is followed by its scale and its zero point.
void quantized_concat(Context& op) {
  op.check(op.input_count() % 3 == 2, "each part must come with a scale and a zero point");
  Vec<Input> parts(op.arena());
  for (int64_t i = 2; i < op.input_count(); i += 3) parts.push_back(op.input(i));
  if (op.usable()) op.output(0).set_shape(concatenated(op, parts, op.integer("axis")));
}

void quantized_reduction(Context& op) {
  const Dims dims = op.input(0).dims();
  op.output(0).set_shape(reduced(op, dims, op.axes(op.integers("axes"), dims.size())));
}

// Sums are unsigned only if all their terms are.
void set_accumulator_type(Context& op, DataType unsigned_type) {
  bool all_unsigned = true;
  for (int64_t i = 0; i < op.input_count(); ++i) {
    if (op.input(i).dtype() == DataType::unknown) return;
    all_unsigned = all_unsigned && op.input(i).dtype() == unsigned_type;
  }
  op.output(0).set_dtype(all_unsigned ? DataType::uint32 : DataType::int32);
}

void integer_sum(Context& op) {
  set_accumulator_type(op, DataType::uint8);
  quantized_reduction(op);
}

Dims transposed_operand(Context& op, const Input& operand, Words batch_flag, Words matrix_flag) {
  Dims dims = operand.dims();
  if (dims.size() < 2) return dims;
  if (op.flag(batch_flag)) dims = dims.slice(1, -1) + op.dims({dims[0], dims[-1]});
  if (op.flag(matrix_flag)) std::swap(dims[-1], dims[-2]);
  return dims;
}

template <int64_t Second>
void fused_matmul(Context& op) {
  const Dims a = transposed_operand(op, op.input(0), "transBatchA", "transA");
  op.output(0).set_shape(matrix_product(op, a, transposed_operand(op, op.input(Second), "transBatchB", "transB")));
}

void matmul_integer16(Context& op) {
  set_accumulator_type(op, DataType::uint16);
  fused_matmul<1>(op);
}

template <int64_t Second, int64_t Bias>
void fused_gemm(Context& op) {
  op.output(0).set_shape(general_product(op, op.input(0), op.input(Second), op.input(Bias)));
}

// The second operand may have a batch of 1, which adds no axis.
void ordered_matmul(Context& op) {
  Dims dims = op.input(0).dims_at_least(2);
  const Dims weights = op.input(2).dims_at_least(2);
  op.check(dims.size() <= 3 && weights.size() <= 3, "the operands must have rank 2 or 3");
  op.require_broadcasts_to(weights.slice(0, -2), op.dims({op.product(dims.slice(0, -2))}), "the batch of B");
  op.merge(dims[-1], weights[-2], "the inner dims");
  dims[-1] = weights[-1];
  op.output(0).set_shape(dims);
}

void packed_matmul(Context& op) {
  Dims weights = op.dims({op.positive("K"), op.positive("N")});
  if (op.integer("transB", 1) == 0) std::swap(weights[0], weights[1]);
  op.output(0).set_shape(matrix_product(op, op.input(0).dims(), weights));
}

void matmul_with_stated_shape(Context& op) {
  const Dims a = op.input(0).dims();
  op.output(0).set_shape(matrix_product(op, a, op.input(2).sizes()));
}

void convolve_in(Context& op, Layout layout, const Dims& weights, int64_t bias) {
  op.output(0).set_shape(convolved(op, op.input(0), weights, op.input(bias), layout));
}

void fused_conv(Context& op) { convolve_in(op, Layout::channels_first, op.input(1).dims_at_least(3), 2); }
void fused_nhwc_conv(Context& op) { convolve_in(op, Layout::channels_last, op.input(1).dims_at_least(3), 2); }

void laid_out_conv(Context& op) {
  const Layout layout = layout_of(op);
  convolve_in(op, layout, op.input(3).dims_at_least(3), 8);
}

// Its weights have their channels last too.
void nhwc_conv(Context& op) {
  op.input(1).dims_at_least(3);
  convolve_in(op, Layout::channels_last, image_dims(op, op.input(1), Layout::channels_last), 2);
}

void conv_transpose_with_pads(Context& op) {
  if (op.input(0).has_rank()) op.output(0).set_rank(op.input(0).rank());
  const Dims pads = op.input(2) ? op.input(2).sizes() : op.dims();
  op.output(0).set_shape(convolved_back(op, op.input(1), op.input(3), pads, Layout::channels_first));
}

void laid_out_pool(Context& op) { op.output(0).set_shape(pooled(op, layout_of(op))); }
void nhwc_pool(Context& op) { op.output(0).set_shape(pooled(op, Layout::channels_last)); }
void laid_out_global_pool(Context& op) { op.output(0).set_shape(pooled_globally(op, layout_of(op))); }

void gather_quantized(Context& op) {
  const Input data = op.input(0);
  Dims dims = data.dims_at_least(1);
  const int64_t axis = data.axis(op.integer("gather_axis"));
  const int64_t bits = op.positive("bits");
  // A byte holds several values, unless the element type itself is narrow.
  if (data.dtype() == DataType::uint8 && bits < 8) dims[-1] = dims[-1] * (8 / bits);
  if (data.dtype() == DataType::unknown) dims[-1] = {};
  require_indices(op, op.input(1), dims[axis]);
  op.output(0).set_shape(dims.slice(0, axis) + op.input(1).dims() + dims.slice(axis + 1));
}

void quantize_to_blocks(Context& op) {
  const Expr rank = op.input(0).has_rank() ? op.constant(op.input(0).rank()) : Expr();
  op.output(0).set_rank(1);
  op.output(1).set_shape({rank});
  op.output(2).set_shape({rank});
  op.output(1).set_integers(op.input(0).dims());
}

void dequantize_from_blocks(Context& op) { op.output(0).set_shape(op.input(1).sizes()); }

constexpr const char* fused_conv_attributes =
    "auto_pad='NOTSET' dilations:ints group=1 kernel_shape:ints pads:ints strides:ints";

constexpr Row microsoft_fused_rows[] = {
    {"Gelu", 1, latest, "X -> $0", "", same_shape},
    {"QuickGelu", 1, latest, "X -> $0", "", same_shape},
    {"FastGelu", 1, latest, "X bias? -> $0", "", biased},
    {"BiasGelu", 1, latest, "A B -> $0", "", biased},
    {"BiasAdd", 1, latest, "X bias skip -> $0", "", biased, Evidence::definition},
    {"BiasSplitGelu", 1, latest, "X bias -> $0", "", bias_split_gelu, Evidence::definition},
    {"BiasSoftmax", 1, latest, "data bias -> $0", "axis=1", softmax, Evidence::definition},
    {"BiasDropout", 1, latest, "data bias residual? ratio? training_mode? -> $0 bool?", "", same_shape,
     Evidence::definition},
    {"BitmaskDropout", 1, latest, "data ratio? training_mode? -> $0 uint32?", "", bitmask_dropout,
     Evidence::definition},
    {"BitmaskBiasDropout", 1, latest, "data bias residual? ratio? training_mode? -> $0 uint32?", "", bitmask_dropout,
     Evidence::definition},
    {"SkipLayerNormalization", 1, latest, "input skip gamma beta? bias? -> $0 float? float? $0?", "", skip_layer_norm},
    {"SkipSimplifiedLayerNormalization", 1, latest, "input skip gamma bias? -> $0 float? float? $0?", "",
     skip_layer_norm},
    {"GroupNorm", 1, latest, "X gamma beta -> $0", "channels_last=1 groups:int", group_norm, Evidence::definition},
    {"SkipGroupNorm", 1, latest, "X gamma beta skip bias? -> $0 $0?", "channels_last=1 groups:int", group_norm,
     Evidence::definition},
    {"MoE", 1, latest,
     "input router_probs fc1_experts_weights fc1_experts_bias? fc2_experts_weights fc2_experts_bias? "
     "fc3_experts_weights? fc3_experts_bias? -> $0",
     "", same_shape},
    {"QMoE", 1, latest,
     "input router_probs fc1_experts_weights fc1_scales fc1_experts_bias? fc2_experts_weights fc2_scales "
     "fc2_experts_bias? fc3_experts_weights? fc3_scales? fc3_experts_bias? fc1_zero_points? fc2_zero_points? "
     "fc3_zero_points? router_weights? -> $0",
     "", same_shape},

    {"FusedMatMul", 1, latest, "A B -> $", "transA=0 transB=0 transBatchA=0 transBatchB=0", fused_matmul<1>},
    {"FusedMatMulActivation", 1, latest, "A B -> $", "transA=0 transB=0 transBatchA=0 transBatchB=0", fused_matmul<1>,
     Evidence::definition},
    {"TransposeMatMul", 1, latest, "A B -> $", "transA=0 transB=0", fused_matmul<1>},
    {"GemmFastGelu", 1, latest, "X W bias? -> $", "", fused_matmul<1>, Evidence::definition},
    {"DynamicQuantizeMatMul", 1, latest, "A B b_scale b_zero_point? bias? -> float", "", fused_matmul<1>},
    {"MatMulIntegerToFloat", 1, latest, "A B a_scale b_scale a_zero_point? b_zero_point? bias? -> $2", "",
     fused_matmul<1>},
    {"MatMulInteger16", 1, latest, "A B -> _", "", matmul_integer16},
    {"QOrderedMatMul", 1, latest, "A scale_A B scale_B scale_Y bias? C? scale_C? -> int8", "", ordered_matmul,
     Evidence::definition},
    {"FusedGemm", 1, latest, "A B C? -> $", "transA=0 transB=0", fused_gemm<1, 2>},
    {"GemmFloat8", 1, latest, "A B C? scaleA? scaleB? scaleY? -> @dtype", "dtype=1 transA=0 transB=0", fused_gemm<1, 2>,
     Evidence::definition},
    {"SparseToDenseMatMul", 1, latest, "A B -> $1", "transA=0 transB=0", fused_gemm<1, 2>, Evidence::definition},
    {"QGemm", 1, latest, "A a_scale a_zero_point B b_scale b_zero_point C? y_scale? y_zero_point? -> $8|float",
     "transA=0 transB=0", fused_gemm<3, 6>},
    {"MatMulNBits", 1, latest, "A B scales zero_points? g_idx? bias? -> $0", "K:int N:int", packed_matmul},
    {"MatMulBnb4", 1, latest, "A B absmax -> $0", "K:int N:int transB=1", packed_matmul},
    {"MatMulFpQ4", 1, latest, "A B B_shape -> float", "", matmul_with_stated_shape, Evidence::definition},

    {"FusedConv", 1, latest, "X W B? Z? -> $", fused_conv_attributes, fused_conv},
    {"NhwcFusedConv", 1, latest, "X W B? Z? -> $", fused_conv_attributes, fused_nhwc_conv, Evidence::definition},
    {"NhwcConv", 1, latest, "X W B? -> $", fused_conv_attributes, nhwc_conv, Evidence::definition},
    {"QLinearConv", 1, latest, "x x_scale x_zero_point w w_scale w_zero_point y_scale y_zero_point B? -> $7",
     "auto_pad='NOTSET' channels_last=0 dilations:ints group=1 kernel_shape:ints pads:ints strides:ints",
     laid_out_conv},
    {"ConvTransposeWithDynamicPads", 1, latest, "X W Pads? B? -> $0",
     "auto_pad='NOTSET' dilations:ints group=1 kernel_shape:ints output_padding:ints strides:ints",
     conv_transpose_with_pads},
    {"MaxpoolWithMask", 1, latest, "X M -> $0", "auto_pad='NOTSET' kernel_shape:ints pads:ints strides:ints",
     laid_out_pool},
    {"NhwcMaxPool", 1, latest, "x -> $0",
     "auto_pad='NOTSET' ceil_mode=0 dilations:ints kernel_shape:ints pads:ints strides:ints", nhwc_pool},
    {"QLinearAveragePool", 1, latest, "X x_scale x_zero_point? y_scale y_zero_point? -> $0",
     "auto_pad='NOTSET' ceil_mode=0 channels_last=0 kernel_shape:ints pads:ints strides:ints", laid_out_pool},
    {"QLinearGlobalAveragePool", 1, latest, "X x_scale x_zero_point y_scale y_zero_point -> $0", "channels_last=0",
     laid_out_global_pool},

    {"QuantizeLinear", 1, latest, "x y_scale y_zero_point? -> $2|uint8", "axis:int", linear_quantization},
    {"DequantizeLinear", 1, latest, "x x_scale x_zero_point? -> $1", "axis:int", linear_quantization},
    {"QuantizeWithOrder", 1, latest, "input scale_input -> int8", "", same_shape, Evidence::definition},
    {"DequantizeWithOrder", 1, latest, "input scale_input -> @to", "to:int", same_shape, Evidence::definition},
    {"QuantizeBFP", 1, latest, "x -> uint8 int64 int64", "", quantize_to_blocks, Evidence::definition},
    {"DequantizeBFP", 1, latest, "x shape strides -> @dtype", "dtype=1", dequantize_from_blocks, Evidence::definition},
    {"GatherBlockQuantized", 1, latest, "data indices scales zero_points? -> $2", "bits=4 gather_axis=0",
     gather_quantized},
    {"QLinearAdd", 1, latest, "A A_scale A_zero_point? B B_scale B_zero_point? C_scale C_zero_point? -> $0", "",
     broadcast_with<3>},
    {"QLinearMul", 1, latest, "A A_scale A_zero_point? B B_scale B_zero_point? C_scale C_zero_point? -> $0", "",
     broadcast_with<3>},
    {"MulInteger", 1, latest, "A A_zero_point? B B_zero_point? -> int32", "", broadcast_with<2>, Evidence::definition},
    {"QLinearWhere", 1, latest, "condition X x_scale x_zero_point Y y_scale y_zero_point z_scale z_zero_point -> $1",
     "", broadcast_with<1, 4>},
    {"QLinearConcat", 1, latest, "Y_scale Y_zero_point inputs+ -> $1", "axis:int", quantized_concat},
    {"QLinearLeakyRelu", 1, latest, "X X_scale X_zero_point? Y_scale Y_zero_point? -> $0", "", same_shape},
    {"QLinearSigmoid", 1, latest, "X X_scale X_zero_point? Y_scale Y_zero_point? -> $0", "", same_shape},
    {"QLinearSoftmax", 1, latest, "X X_scale x_zero_point? y_scale y_zero_point -> $0", "axis=-1", softmax},
    {"QLinearReduceMean", 1, latest, "data data_scale data_zero_point? reduced_scale reduced_zero_point? -> $0",
     "axes:ints keepdims:int", quantized_reduction, Evidence::definition},
    {"ReduceSumInteger", 1, latest, "data -> _", "axes:ints keepdims:int", integer_sum, Evidence::definition},
    {"QOrderedGelu", 1, latest, "X scale_X scale_Y -> int8", "", same_shape, Evidence::definition},
    {"QOrderedLayerNormalization", 1, latest, "X scale_X scale B? scale_Y -> int8", "", same_shape,
     Evidence::definition},
};

}  // namespace

constinit const Family microsoft_fused_rules = family_of<microsoft_domain, microsoft_fused_rows>();

}  // namespace symshape::detail
