// What only some operators need. A build that chooses none of them does not link it.
// A mistake here loses knowledge and makes nothing wrong: each use falls back to an unknown.
#pragma once

#include "registry/choice.hpp"

namespace symshape::detail {

/// Of a list of operators in ai.onnx.
consteval bool chooses_one_of(std::string_view list) {
  for (std::string_view op; op = take_listed_name(list), !op.empty();) {
    if (is_among(given_choice, onnx_domain, op)) return true;
  }
  return false;
}

consteval bool chooses_more_than(std::string_view list) {
  std::string_view choice = given_choice;
  for (std::string_view text; text = take_listed_name(choice), !text.empty();) {
    const ChosenName name(text);
    if (!is_among(list, name.domain, name.op)) return true;
  }
  return !chooses_operators;
}

consteval bool chooses_in(std::string_view domain) {
  std::string_view choice = given_choice;
  for (std::string_view text; text = take_listed_name(choice), !text.empty();) {
    if (ChosenName(text).domain == domain) return true;
  }
  return !chooses_operators;
}

inline constexpr bool links_forks = chooses_one_of("If Squeeze");
inline constexpr bool links_dead_graphs = chooses_one_of("If Loop Scan SequenceMap");
inline constexpr bool links_powers = chooses_one_of("Pow");
inline constexpr bool links_roots = chooses_one_of("Sqrt");
inline constexpr bool links_remainders = chooses_one_of("Mod");
inline constexpr bool links_bit_operations = chooses_one_of("BitShift BitwiseAnd BitwiseOr BitwiseXor");

/// Floats that depend on sizes. The listed operators only pass such floats on, and never make one.
inline constexpr bool links_ratios = chooses_more_than(
    "none Abs Add ArgMax AveragePool BatchNormalization Clip Concat Constant Conv ConvInteger ConvTranspose "
    "DepthToSpace DequantizeLinear Div Dropout Elu Erf Exp Flatten Gelu Gemm GlobalAveragePool GlobalMaxPool "
    "HardSigmoid HardSwish Identity InstanceNormalization LRN LayerNormalization LeakyRelu LogSoftmax MatMul "
    "MatMulInteger Max MaxPool Min Mul Neg PRelu QLinearConv QLinearMatMul QuantizeLinear ReduceMax ReduceMean "
    "ReduceMin ReduceSum Relu Reshape Shape Sigmoid Softmax SpaceToDepth Squeeze Sub Tanh Transpose Unsqueeze");

}  // namespace symshape::detail
