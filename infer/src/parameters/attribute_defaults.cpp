// The defaults of ai.onnx's attributes. tests/schemas holds them against the schemas.
#include <cfloat>

#include "registry/registry.hpp"
#include "symshape/attributes.hpp"

namespace symshape {
namespace detail {
namespace {

// `Softmax>12` is that operator at the opsets above 12, and `Clip>5<11` at 6 to 10. A list has a row for each item.
template <typename Item>
struct DefaultRow {
  const char* attribute;
  Item item;
  const char* operators;
};

constexpr DefaultRow<int32_t> integer_defaults[] = {
    {"align_corners", 0, "AffineGrid GridSample"},
    {"allowzero", 0, "Reshape>13"},
    {"antialias", 0, "Resize>17"},
    {"axes", 0, "MeanVarianceNormalization"},
    {"axes", 2, "MeanVarianceNormalization"},
    {"axes", 3, "MeanVarianceNormalization"},
    {"axis", -2, "TensorScatter"},
    {"axis", -1,
     "Hardmax>12 LayerNormalization LogSoftmax>12 LpNormalization OneHot RMSNormalization SimplifiedLayerNormalization "
     "Softmax>12 TopK"},
    {"axis", 0, "ArgMax ArgMin Gather GatherElements Scatter ScatterElements Split>1 SplitToSequence"},
    {"axis", 1, "DFT<20 DequantizeLinear>12 Flatten Hardmax<13 LogSoftmax<13 QuantizeLinear>12 Softmax<13"},
    {"batch_axis", 1, "ReverseSequence"},
    {"batch_dims", 0, "GatherND>11"},
    {"block_size", 0, "DequantizeLinear>20 QuantizeLinear>20"},
    {"broadcast", 0, "Add<7 And<7 Div<7 Equal<7 Gemm<7 Greater<7 Less<7 Mul<7 Or<7 Pow<7 Sub<7 Xor<7"},
    {"ceil_mode", 0, "AveragePool>9 LpPool>17 MaxPool>9"},
    {"center_point_box", 0, "NonMaxSuppression"},
    {"chunk_size", 64, "LinearAttention"},
    {"count_include_pad", 0, "AveragePool>6"},
    {"detect_negative", 1, "IsInf"},
    {"detect_positive", 1, "IsInf"},
    {"dtype", 1, "RandomNormal RandomUniform"},
    {"dtype", 6, "Multinomial"},
    {"exclude_outside", 0, "Resize>10"},
    {"exclusive", 0, "CumProd CumSum"},
    {"fmod", 0, "Mod"},
    {"group", 1, "Conv ConvInteger ConvTranspose DeformConv QLinearConv"},
    {"input_forget", 0, "LSTM"},
    {"interleaved", 0, "RotaryEmbedding"},
    {"inverse", 0, "DFT"},
    {"is_case_sensitive", 0, "StringNormalizer"},
    {"is_causal", 0, "Attention"},
    {"is_test", 0, "BatchNormalization<7 Dropout<7"},
    {"k", 0, "EyeLike"},
    {"keepdims", 1,
     "ArgMax ArgMin ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum "
     "ReduceSumSquare SplitToSequence"},
    {"largest", 1, "TopK>10"},
    {"layout", 0, "GRU>13 LSTM>13 RNN>13"},
    {"linear_before_reset", 0, "GRU>2"},
    {"new_axis", 0, "ConcatFromSequence"},
    {"noop_with_empty_axes", 0,
     "ReduceL1>17 ReduceL2>17 ReduceLogSum>17 ReduceLogSumExp>17 ReduceMax>17 ReduceMean>17 ReduceMin>17 ReduceProd>17 "
     "ReduceSum>12 ReduceSumSquare>17"},
    {"offset_group", 1, "DeformConv"},
    {"onesided", 0, "DFT"},
    {"onesided", 1, "STFT"},
    {"output_datatype", 1, "BlackmanWindow HammingWindow HannWindow MelWeightMatrix"},
    {"output_dtype", 0, "DequantizeLinear>22 QuantizeLinear>20"},
    {"output_height", 1, "RoiAlign"},
    {"output_sequence", 0, "GRU<7 LSTM<7 RNN<7"},
    {"output_width", 1, "RoiAlign"},
    {"p", 2, "GlobalLpPool>1 LpNormalization LpPool>1"},
    {"periodic", 1, "BlackmanWindow HammingWindow HannWindow"},
    {"precision", 0, "QuantizeLinear>22"},
    {"qk_matmul_output_mode", 0, "Attention"},
    {"reverse", 0, "CumProd CumSum"},
    {"rotary_embedding_dim", 0, "RotaryEmbedding"},
    {"sample_size", 1, "Multinomial"},
    {"sampling_ratio", 0, "RoiAlign"},
    {"saturate", 1, "Cast>18 CastLike>18 QuantizeLinear>18"},
    {"select_last_index", 0, "ArgMax>11 ArgMin>11"},
    {"sorted", 1, "TopK>10 Unique"},
    {"spatial", 1, "BatchNormalization<9"},
    {"start", 0, "Shape>14"},
    {"stash_type", 1,
     "GroupNormalization>20 LayerNormalization RMSNormalization Range>26 SimplifiedLayerNormalization"},
    {"storage_order", 0, "MaxPool>7"},
    {"time_axis", 0, "ReverseSequence"},
    {"training_mode", 0, "BatchNormalization>13"},
    {"transA", 0, "Gemm"},
    {"transB", 0, "Gemm"},
    {"upper", 1, "Trilu"},
};

constexpr DefaultRow<float> real_defaults[] = {
    {"alpha", 1e-4F, "LRN"},
    {"alpha", 0.01F, "LeakyRelu"},
    {"alpha", 0.2F, "HardSigmoid"},
    {"alpha", 1.0F, "Affine Celu Elu Gemm Swish ThresholdedRelu"},
    {"alpha", 1.6732F, "Selu<6"},
    {"alpha", 1.6732632F, "Selu>5"},
    {"beta", 0.0F, "Affine"},
    {"beta", 0.5F, "HardSigmoid"},
    {"beta", 0.75F, "LRN"},
    {"beta", 1.0F, "Gemm"},
    {"bias", 0.0F, "Shrink"},
    {"bias", 1.0F, "LRN"},
    {"cubic_coeff_a", -0.75F, "Resize>10"},
    {"epsilon", 1e-5F,
     "BatchNormalization GroupNormalization InstanceNormalization LayerNormalization RMSNormalization "
     "SimplifiedLayerNormalization"},
    {"extrapolation_value", 0.0F, "Resize>10"},
    {"gamma", 1.0507F, "Selu<6"},
    {"gamma", 1.050701F, "Selu>5"},
    {"high", 1.0F, "RandomUniform RandomUniformLike"},
    {"lambd", 0.5F, "Shrink"},
    {"low", 0.0F, "RandomUniform RandomUniformLike"},
    {"max", FLT_MAX, "Clip>5<11"},
    {"mean", 0.0F, "RandomNormal RandomNormalLike"},
    {"min", -FLT_MAX, "Clip>5<11"},
    {"momentum", 0.9F, "BatchNormalization"},
    {"p", 2.0F, "GlobalLpPool<2 LpPool<2"},
    {"ratio", 0.5F, "Dropout<12"},
    {"scale", 0.0F, "LinearAttention"},
    {"scale", 1.0F, "ImageScaler RandomNormal RandomNormalLike Scale"},
    {"softcap", 0.0F, "Attention"},
    {"spatial_scale", 1.0F, "MaxRoiPool RoiAlign"},
    {"value", 0.0F, "Pad<11"},
};

constexpr DefaultRow<const char*> string_defaults[] = {
    {"activation", "none", "CausalConvWithState"},
    {"activations", "Tanh", "RNN"},
    {"activations", "Tanh", "RNN"},
    {"approximate", "none", "Gelu"},
    {"auto_pad", "NOTSET", "AveragePool Conv ConvInteger ConvTranspose LpPool MaxPool QLinearConv"},
    {"case_change_action", "NONE", "StringNormalizer"},
    {"coordinate_transformation_mode", "half_pixel", "Resize>10 RoiAlign>15"},
    {"direction", "forward", "GRU LSTM RNN"},
    {"keep_aspect_ratio_policy", "stretch", "Resize>17"},
    {"mode", "DCR", "DepthToSpace>10"},
    {"mode", "avg", "RoiAlign"},
    {"mode", "bilinear", "GridSample<20"},
    {"mode", "constant", "Pad"},
    {"mode", "linear", "GridSample>19 TensorScatter"},
    {"mode", "nearest", "Resize Upsample"},
    {"nearest_mode", "round_prefer_floor", "Resize>10"},
    {"padding_mode", "zeros", "GridSample"},
    {"pixel_format", "RGB", "ImageDecoder"},
    {"reduction", "mean", "NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss"},
    {"reduction", "none", "ScatterElements>15 ScatterND>15"},
    {"round_mode", "up", "Cast>23 CastLike>23"},
    {"update_rule", "gated_delta", "LinearAttention"},
};

bool meets_limits(std::string_view limits, int64_t opset) {
  for (size_t at = 0; at < limits.size();) {
    const char relation = limits[at++];
    int64_t limit = 0;
    for (; at < limits.size() && limits[at] <= '9'; ++at) limit = limit * 10 + (limits[at] - '0');
    if (relation == '>' ? opset <= limit : opset >= limit) return false;
  }
  return true;
}

bool lists_operator(std::string_view operators, std::string_view op, int64_t opset) {
  while (!operators.empty()) {
    const std::string_view word = slice(operators, 0, operators.find(' '));
    const std::string_view name = slice(word, 0, word.find_first_of("<>"));
    if (name == op && meets_limits(slice(word, name.size()), opset)) return true;
    operators = slice(operators, word.size() + 1);
  }
  return false;
}

Attribute attribute_in_model(Node node, std::string_view name) {
  if (const Attribute own = node.attribute(name)) return own;
  for (const Attribute fallback : node.function().defaults()) {
    if (fallback.name() == name) return fallback;
  }
  return {};
}

template <typename Item, typename Stored, size_t count>
std::optional<Item> attribute_item(Node node, std::string_view name, size_t index,
                                   std::span<const Item> (Attribute::*items_of)() const,
                                   const DefaultRow<Stored> (&defaults)[count]) {
  if (const Attribute stated = attribute_in_model(node, name)) {
    const std::span<const Item> items = (stated.*items_of)();
    return index < items.size() ? std::optional(items[index]) : std::nullopt;
  }
  if (node.domain() != onnx_domain) return {};
  const int64_t opset = node.opset() > 0 ? node.opset() : INT64_MAX;
  for (const DefaultRow<Stored>& row : defaults) {
    if (name == row.attribute && lists_operator(row.operators, node.op_type(), opset) && index-- == 0) return row.item;
  }
  return {};
}

}  // namespace
}  // namespace detail

std::optional<int64_t> integer_attribute(Node node, std::string_view name, size_t index) {
  return detail::attribute_item(node, name, index, &Attribute::integers, detail::integer_defaults);
}

std::optional<float> real_attribute(Node node, std::string_view name, size_t index) {
  return detail::attribute_item(node, name, index, &Attribute::reals, detail::real_defaults);
}

std::optional<std::string_view> string_attribute(Node node, std::string_view name, size_t index) {
  return detail::attribute_item(node, name, index, &Attribute::strings, detail::string_defaults);
}

}  // namespace symshape
