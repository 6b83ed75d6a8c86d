#include "registry/traits.hpp"

#include "registry/machinery.hpp"
#include "symshape/detail/strings.hpp"

namespace symshape::detail {
namespace {

using Traits = OperatorTraits;

constexpr Traits onnx_traits[] = {
    {"Constant", Traits::holds_constant},
    {"Shape", Traits::reads_shape | Traits::gives_sizes},
    {"Size", Traits::reads_shape | Traits::gives_sizes},
    {"EyeLike", Traits::reads_shape},
    {"CastLike", Traits::reads_type},
    {"Identity", Traits::view},
    {"Squeeze", Traits::view},
    {"Unsqueeze", Traits::view},
    {"Flatten", Traits::view, AxisFlow::regrouped},
    {"Reshape", Traits::view | Traits::takes_shape, AxisFlow::regrouped},
    {"ConstantOfShape", Traits::takes_shape},
    {"Expand", Traits::takes_shape},
    {"Resize", Traits::takes_shape, AxisFlow::in_place},
    {"Transpose", 0, AxisFlow::permuted},
    {"Bernoulli", Traits::random},
    {"Dropout", Traits::random},
    {"Multinomial", Traits::random},
    {"RandomNormal", Traits::random},
    {"RandomNormalLike", Traits::random},
    {"RandomUniform", Traits::random},
    {"RandomUniformLike", Traits::random},
    {"Concat", 0, AxisFlow::in_place},
    {"Pad", 0, AxisFlow::in_place},
    {"Slice", 0, AxisFlow::in_place},
    {"Split", 0, AxisFlow::in_place},
    {"Tile", 0, AxisFlow::in_place},
    {"TopK", 0, AxisFlow::in_place},
    {"Upsample", 0, AxisFlow::in_place},
    {"AveragePool", 0, AxisFlow::in_place},
    {"GlobalAveragePool", 0, AxisFlow::in_place},
    {"GlobalLpPool", 0, AxisFlow::in_place},
    {"GlobalMaxPool", 0, AxisFlow::in_place},
    {"LpPool", 0, AxisFlow::in_place},
    {"MaxPool", 0, AxisFlow::in_place},
    {"MaxUnpool", 0, AxisFlow::in_place},
    {"Conv", 0, AxisFlow::convolution},
    {"ConvInteger", 0, AxisFlow::convolution},
    {"DeformConv", 0, AxisFlow::convolution},
    {"QLinearConv", 0, AxisFlow::convolution, 3},
    {"ConvTranspose", 0, AxisFlow::transposed_convolution},
    {"Gemm", 0, AxisFlow::matrix_product},
    {"MatMul", 0, AxisFlow::matrix_product},
    {"MatMulInteger", 0, AxisFlow::matrix_product},
    {"QLinearMatMul", 0, AxisFlow::matrix_product, 3},
};

// They have no other trait, and a list of names is smaller than entries.
constexpr std::string_view elementwise_operators =
    "Abs Acos Acosh Add And Asin Asinh Atan Atanh BitShift BitwiseAnd BitwiseNot BitwiseOr BitwiseXor Cast Ceil Celu"
    " Clip Cos Cosh Div Elu Equal Erf Exp Floor Gelu Greater GreaterOrEqual HardSigmoid HardSwish IsInf IsNaN LeakyRelu"
    " Less LessOrEqual Log Max Mean Min Mish Mod Mul Neg Not Or PRelu Pow Reciprocal Relu Round Selu Shrink Sigmoid "
    "Sign"
    " Sin Sinh Softplus Softsign Sqrt Sub Sum Swish Tan Tanh ThresholdedRelu Where Xor";

constexpr Traits microsoft_traits[] = {
    {"ExpandDims", Traits::view},
    {"AllGather", Traits::random, AxisFlow::in_place},
    {"AllReduce", Traits::random},
    {"AllToAll", Traits::random},
    {"BiasDropout", Traits::random},
    {"BitmaskBiasDropout", Traits::random},
    {"BitmaskDropout", Traits::random},
    {"PythonOp", Traits::random},
    {"Sampling", Traits::random},
    {"MaxpoolWithMask", 0, AxisFlow::in_place},
    {"NhwcMaxPool", 0, AxisFlow::in_place},
    {"Pad", 0, AxisFlow::in_place},
    {"QLinearAveragePool", 0, AxisFlow::in_place},
    {"QLinearConcat", 0, AxisFlow::in_place},
    {"QLinearGlobalAveragePool", 0, AxisFlow::in_place},
    {"FusedConv", 0, AxisFlow::convolution},
    {"NhwcConv", Traits::channels_last, AxisFlow::convolution},
    {"NhwcFusedConv", Traits::channels_last, AxisFlow::convolution},
    {"QLinearConv", 0, AxisFlow::convolution, 3},
    {"ConvTransposeWithDynamicPads", 0, AxisFlow::transposed_convolution},
    {"DynamicQuantizeMatMul", 0, AxisFlow::matrix_product},
    {"FusedGemm", 0, AxisFlow::matrix_product},
    {"FusedMatMul", 0, AxisFlow::matrix_product},
    {"FusedMatMulActivation", 0, AxisFlow::matrix_product},
    {"GemmFastGelu", 0, AxisFlow::matrix_product},
    {"GemmFloat8", 0, AxisFlow::matrix_product},
    {"MatMulInteger16", 0, AxisFlow::matrix_product},
    {"MatMulIntegerToFloat", 0, AxisFlow::matrix_product},
    {"SparseToDenseMatMul", 0, AxisFlow::matrix_product},
    {"TransposeMatMul", 0, AxisFlow::matrix_product},
    {"QOrderedMatMul", 0, AxisFlow::matrix_product, 2},
    {"QGemm", 0, AxisFlow::matrix_product, 3},
    {"MatMulBnb4", 0, AxisFlow::packed_product},
    {"MatMulFpQ4", 0, AxisFlow::packed_product},
    {"MatMulNBits", 0, AxisFlow::packed_product},
    {"MatMulNBitsMlp", 0, AxisFlow::packed_product, 3},
    {"MatMulNBitsQkv", 0, AxisFlow::packed_product, 3},
    {"MatMulBlockQuantizedFp4Weight", 0, AxisFlow::packed_product},
    {"MatMulBlockQuantizedFp8Weight", 0, AxisFlow::packed_product},
};

constexpr Traits nchwc_traits[] = {
    {"AveragePool", 0, AxisFlow::in_place},   {"GlobalAveragePool", 0, AxisFlow::in_place},
    {"GlobalMaxPool", 0, AxisFlow::in_place}, {"MaxPool", 0, AxisFlow::in_place},
    {"Upsample", 0, AxisFlow::in_place},      {"Conv", 0, AxisFlow::convolution},
};

constexpr Traits nhwc_traits[] = {
    {"Resize", Traits::takes_shape, AxisFlow::in_place},
    {"AveragePool", Traits::channels_last, AxisFlow::in_place},
    {"GlobalAveragePool", Traits::channels_last, AxisFlow::in_place},
    {"GlobalLpPool", Traits::channels_last, AxisFlow::in_place},
    {"GlobalMaxPool", Traits::channels_last, AxisFlow::in_place},
    {"LpPool", Traits::channels_last, AxisFlow::in_place},
    {"MaxPool", Traits::channels_last, AxisFlow::in_place},
    {"MaxUnpool", Traits::channels_last, AxisFlow::in_place},
    {"QLinearAveragePool", Traits::channels_last, AxisFlow::in_place},
    {"Conv", Traits::channels_last, AxisFlow::convolution},
    {"QLinearConv", Traits::channels_last, AxisFlow::convolution, 3},
    {"ConvTranspose", Traits::channels_last, AxisFlow::transposed_convolution},
    {"QLinearConvTranspose", Traits::channels_last, AxisFlow::transposed_convolution, 3},
};

// Its result depends on the nodes that it names, and not on its inputs alone.
constexpr Traits training_traits[] = {{"Gradient", Traits::random}};

}  // namespace

std::span<const OperatorTraits> traits_in(std::string_view domain) {
  if (domain == onnx_domain) return onnx_traits;
  if (chooses_in(microsoft_domain) && domain == microsoft_domain) return microsoft_traits;
  if (chooses_in(nchwc_domain) && domain == nchwc_domain) return nchwc_traits;
  if (chooses_in(nhwc_domain) && domain == nhwc_domain) return nhwc_traits;
  if (chooses_in(training_domain) && domain == training_domain) return training_traits;
  return {};
}

OperatorTraits traits_of(std::string_view domain, std::string_view op) {
  for (const Traits& traits : traits_in(domain)) {
    if (traits.op == op) return traits;
  }
  for (std::string_view rest = domain == onnx_domain ? elementwise_operators : ""; !rest.empty();) {
    const std::string_view name = take_until(rest, ' ');
    if (same_text(name, op)) return {name, Traits::elementwise};
  }
  return {};
}

}  // namespace symshape::detail
