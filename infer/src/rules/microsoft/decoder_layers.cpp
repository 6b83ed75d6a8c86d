// ONNX Runtime's fused layers for language models, other than attention: gates, projections and recurrent states.
#include "rules/common.hpp"

namespace symshape::detail {
namespace {

// The input with its last dim replaced.
Dims with_columns(Context& op, Operand columns) {
  return op.input(0).dims_at_least(1).slice(0, -1) + op.dims({columns});
}

// The weights are [N, K], with K packed.
void block_quantized_matmul(Context& op) { op.output(0).set_shape(with_columns(op, op.input(1).dim(0))); }

// This and the next also give the input's sum with the skipped one.
void quantized_mlp(Context& op) {
  op.output(1).set_shape_of(op.input(0));
  op.output(0).set_shape(with_columns(op, op.positive("N")));
}

void quantized_qkv(Context& op) {
  op.output(3).set_shape_of(op.input(0));
  op.output(0).set_shape(with_columns(op, op.positive("Nq")));
  for (const int64_t index : {1, 2}) op.output(index).set_shape(with_columns(op, op.positive("Nkv")));
}

// The branches have the last axis but one, unless they are flattened into the last.
void mix_branches(Context& op) {
  const bool is_flat = op.flag("num_branches");
  Dims dims = op.input(0).dims_at_least(is_flat ? 1 : 2);
  if (is_flat) dims[-1] = op.divide_exactly(dims[-1], op.positive("num_branches"), "the streams' width");
  if (!is_flat) dims.erase(-2);
  op.output(0).set_shape(dims);
}

// Packed sequences come with their offsets, and one more for the end.
Expr sequence_count(const Input& offsets) { return offsets.dims<1>()[0] - 1; }

// Each length of n-gram from 2 on has its heads. The state holds the tokens before the next one.
void hash_ngrams(Context& op, const Dims& tokens, Expr sequences) {
  const Expr history = op.constant(op.positive("max_ngram_size")) - 1;
  op.output(0).set_shape(tokens + op.dims({history * op.positive("n_head_per_ngram")}));
  op.output(1).set_shape({sequences, history});
  if (op.output_count() > 2) op.blame(Reason::no_rule, "only its first two outputs have a rule");
}

void ngram_hashes(Context& op) { hash_ngrams(op, op.input(0).dims(2), op.input(0).dim(0)); }
void packed_ngram_hashes(Context& op) { hash_ngrams(op, op.input(0).dims(1), sequence_count(op.input(3))); }

void packed_causal_conv(Context& op) {
  const auto [tokens, channels] = op.input(0).dims<2>();
  const Expr sequences = sequence_count(op.input(2));
  op.output(0).set_shape({tokens, channels});
  op.output(1).set_shape({sequences, channels, (op.input(1).dims<3>()[2] - 1) * op.positive("dilation")});
  op.output(2).set_shape({sequences, op.integer("state_update_capacity"), channels});
}

// The tokens have one axis or two. Without a key, the query holds all three operands, and the state tells them apart.
void gated_delta_net(Context& op) {
  const bool is_packed = !op.input(1);
  const Dims query = op.input(0).dims_at_least(is_packed ? 2 : 3);
  const Dims tokens = query.slice(0, is_packed ? -1 : -2);
  const Dims value = is_packed ? op.dims() : op.input(2).dims(query.size());
  op.check(!is_packed || op.input(6), "a packed query needs an initial state");
  const Expr sequences = op.input(3) ? sequence_count(op.input(3)) : tokens.size() == 2 ? tokens[0] : Expr();
  const Dims state = require_shape(op, op.input(6), {sequences, value[-2], value[-1], is_packed ? Expr() : query[-1]});
  op.output(0).set_shape(tokens + state.slice(1, 3));
  op.output(1).set_shape(state);

  // A captured step holds a decay for each head, a key and a value.
  const Expr value_width = state[1] * state[2];
  const Expr key_width = is_packed ? floor_div(query[-1] - value_width, 2) : query[-2] * query[-1];
  op.output(2).set_shape({state[0], (state[1] + key_width + value_width) * op.integer("state_update_capacity")});
}

constexpr Row decoder_layer_rows[] = {
    {"GatedAdd", 1, latest, "X Y gate -> $0", "", same_shape},
    {"GatedRMSNorm", 1, latest, "X scale gate -> $0", "", same_shape},
    {"LinearAttentionGate", 1, latest, "a dt_bias decay_scale b? -> $0 $0?", "", same_shape},
    {"EngramGate", 1, latest, "key query value key_norm_scale query_norm_scale -> $0 $0?", "", same_shape},
    {"MRotaryEmbedding", 1, latest, "input position_ids cos_cache sin_cache -> $0", "", same_shape},
    {"ScaledSiLU", 1, latest, "X scale? -> $0", "", same_shape, Evidence::definition},
    {"BranchwiseRMSNorm", 1, latest, "X scale? -> $0", "", same_shape, Evidence::definition},
    {"HyperConnectionPreMix", 1, latest, "streams pre_mix -> $0", "num_branches=0", mix_branches, Evidence::definition},
    {"HyperConnectionPostMix", 1, latest, "streams block_output post_mix stream_mix? -> $0", "", same_shape,
     Evidence::definition},

    {"MatMulBlockQuantizedFp4Weight", 1, latest, "A B weight_scale weight_scale_2 input_scale? bias? -> $0", "",
     block_quantized_matmul, Evidence::definition},
    {"MatMulBlockQuantizedFp8Weight", 1, latest, "A B b_scale a_scale? bias? -> $0", "", block_quantized_matmul,
     Evidence::definition},
    {"MatMulNBitsMlp", 1, latest, "A skip? norm_scale? gate_B gate_scales gate_bias? up_B up_scales up_bias? -> $0 $0?",
     "N:int", quantized_mlp, Evidence::definition},
    {"MatMulNBitsQkv", 1, latest,
     "A skip? norm_scale q_B q_scales q_bias? k_B k_scales k_bias? v_B v_scales v_bias? -> $0 $0 $0 $0?",
     "Nkv:int Nq:int", quantized_qkv, Evidence::definition},

    {"NGramHashMapping", 1, latest, "input_ids multipliers vocab_sizes past_ids? -> $0 $0?",
     "max_ngram_size:int n_head_per_ngram:int", ngram_hashes},
    {"VarlenNGramHashMapping", 1, latest,
     "input_ids multipliers vocab_sizes cumulative_sequence_length past_ids? -> $0 $0? _*",
     "max_ngram_size:int n_head_per_ngram:int", packed_ngram_hashes, Evidence::definition},
    {"VarlenCausalConvWithState", 1, latest,
     "input weight cumulative_sequence_length bias? initial_state capture_count? -> $0 $0 $0?",
     "dilation=1 state_update_capacity=0", packed_causal_conv, Evidence::definition},
    {"GatedDeltaNet", 1, latest,
     "query key? value? cu_seqlens? decay? beta? initial_state? a_log? dt_bias? capture_count? state_update_active? "
     "-> $0 float? float?",
     "state_update_capacity=0", gated_delta_net, Evidence::definition},
};

}  // namespace

constinit const Family decoder_layer_rules = family_of<microsoft_domain, decoder_layer_rows>();

}  // namespace symshape::detail
