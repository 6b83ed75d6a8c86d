// The layers of neural networks that other domains repeat or fuse.
#pragma once

#include "context/context.hpp"

namespace symshape::detail {

/// The first output is as the first input; any others keep the axes before `axis` and have 1 from there on.
void layer_normalization(Context& op);
void softmax(Context& op);
void classification_loss(Context& op);

/// QuantizeLinear and DequantizeLinear: the scale is for the whole tensor, for an axis, or for blocks along it.
void linear_quantization(Context& op);

/// The sizes of a recurrent layer, once the rule has set the outputs that RNN, GRU and LSTM share.
struct RecurrentSizes {
  Expr directions;
  Expr features;
  Expr hidden;
};
/// `hidden` is what the weights say of the hidden size, and may be unknown.
RecurrentSizes recur(Context& op, Expr hidden);

void linear_attention(Context& op);
void causal_conv_with_state(Context& op);

}  // namespace symshape::detail
