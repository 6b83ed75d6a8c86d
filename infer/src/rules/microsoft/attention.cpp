// ONNX Runtime's fused attention operators, and those that feed them.
#include "rules/common.hpp"
#include "rules/onnx/networks.hpp"

namespace symshape::detail {
namespace {

Expr head_size(Context& op, Expr hidden, Operand heads) { return op.divide_exactly(hidden, heads, "the hidden size"); }

Expr third_of(Context& op, Expr packed) { return op.divide_exactly(packed, 3, "the packed hidden size"); }

// The widths of the query, the key and the value that one matrix projects the input to.
Dims projected_widths(Context& op, Expr features) {
  const auto [rows, columns] = op.input(1).dims<2>();
  op.merge(features, rows, "the input's last dim and the weights' first");
  require_shape(op, op.input(2), {columns});
  const Dims stated = op.has("qkv_hidden_sizes") ? op.sizes("qkv_hidden_sizes") : op.dims();
  op.check(stated.empty() || stated.size() == 3, "attribute 'qkv_hidden_sizes' must have 3 values");
  return stated.empty() ? op.repeat(third_of(op, columns), 3) : stated;
}

// Masks of other ranks hold lengths and offsets, or are cut from a larger one.
void require_key_mask(Context& op, const Input& mask, const Dims& scores, Expr other_length) {
  const size_t rank = mask.type().dims.size();
  if (rank == 3) require_shape(op, mask, {scores[0], scores[2], scores[3]});
  if (rank != 2) return;
  op.require({equal(mask.dim(1), scores[3]), equal(mask.dim(1), other_length)}, "the mask must cover all keys");
  op.require_broadcasts_to(op.dims({mask.dim(0)}), scores.slice(0, 1), "the mask");
}

void require_score_bias(Context& op, const Input& bias, const Dims& scores) {
  if (bias.has_rank()) op.require_broadcasts_to(bias.dims(), scores, "the attention bias");
}

void projected_attention(Context& op, const Input& mask, const Input& past, const Input& bias, bool shares_buffer) {
  const auto [batch, length, features] = op.input(0).dims<3>();
  const int64_t heads = op.positive("num_heads");
  const Dims widths = projected_widths(op, features);
  op.output(0).set_shape({batch, length, widths[2]});

  head_size(op, widths[1], heads);
  const Expr cached = past ? op.merge(widths[1], widths[2], "the widths of cached keys and values") : widths[2];
  Dims cache = require_shape(op, past, {2, batch, heads, past ? Expr() : op.constant(0), head_size(op, cached, heads)});
  const bool grows = !past || !shares_buffer;
  if (grows) cache[3] = cache[3] + length;
  op.output(1).set_shape(cache);
  if (!grows) return;
  const Dims scores = op.dims({batch, heads, length, cache[3]});
  require_key_mask(op, mask, scores, op.constant(1));
  require_score_bias(op, bias, scores);
}

void fused_attention(Context& op) {
  projected_attention(op, op.input(3), op.input(4), op.input(5), op.flag("past_present_share_buffer"));
}

void quantized_attention(Context& op) { projected_attention(op, op.input(5), op.input(8), op.input(-1), false); }

void ordered_attention(Context& op) {
  Dims dims = op.input(0).dims(3);
  if (op.has("qkv_hidden_sizes")) dims[2] = op.sizes("qkv_hidden_sizes", 1, 3, 1)[0];
  op.output(0).set_shape(dims);
}

struct Heads {
  Expr batch;
  Expr query_length;
  Expr key_length;
  Expr key_size;
  Expr value_size;
};

// The three operands come apart, or packed into the key, or all packed into the query.
Heads read_heads(Context& op, int64_t heads) {
  const Input key = op.input(1);
  const Input value = op.input(2);
  if (!key) {
    const Dims packed = op.input(0).dims(op.input(0).rank() == 5 ? 5 : 3);
    const Expr size = packed.size() == 5 ? packed[4] : head_size(op, third_of(op, packed[2]), heads);
    return {packed[0], packed[1], packed[1], size, size};
  }
  const auto [batch, length, hidden] = op.input(0).dims<3>();
  const Expr size = head_size(op, hidden, heads);
  if (!value) return {batch, length, require_shape(op, key, {batch, Expr(), heads, 2, size})[1], size, size};
  if (!key.has_rank() && !value.has_rank()) return {batch, length, {}, size, {}};
  if ((key.has_rank() ? key : value).rank() == 4) {
    const Expr keys = require_shape(op, key, {batch, heads, Expr(), size})[2];
    const Dims values = require_shape(op, value, {batch, heads, keys, Expr()});
    return {batch, length, values[2], size, values[3]};
  }
  const Expr keys = require_shape(op, key, {batch, Expr(), hidden})[1];
  const Dims values = require_shape(op, value, {batch, keys, Expr()});
  return {batch, length, values[1], size, head_size(op, values[2], heads)};
}

// The model chooses the type of the fourth output by declaring it. With float operands, the CPU has only one kernel.
DataType score_dtype(Context& op) {
  const TypeRecord* declared = op.declared_output(3);
  if (declared && is_real(declared->dtype)) return declared->dtype;
  return op.input(0).dtype() == DataType::float32 ? DataType::float32 : DataType::unknown;
}

// `first_past` is the index of the past key; the past value and the past's length follow it.
void multi_head(Context& op, int64_t first_past, int64_t mask, bool shares_buffer) {
  if (op.output(3)) op.output(3).set_dtype(score_dtype(op));
  for (int64_t i = 0; i < op.output_count(); ++i) op.output(i).set_rank(i == 0 ? 3 : 4);
  const int64_t heads = op.positive("num_heads");
  const auto [batch, length, keys, key_size, value_size] = read_heads(op, heads);
  op.output(0).set_shape({batch, length, value_size * heads});

  const Input past_key = op.input(first_past);
  const Expr past = past_key ? require_shape(op, past_key, {batch, heads, Expr(), key_size})[2] : op.constant(0);
  require_shape(op, op.input(first_past + 1), {batch, heads, past, Expr()});
  const bool grows = !past_key || !shares_buffer;
  op.output(1).set_shape({batch, heads, grows ? past + keys : past, key_size});
  op.output(2).set_shape({batch, heads, grows ? past + keys : past, value_size});
  const Expr used = grows ? past : op.output(3) ? op.input(first_past + 2).scalar() : Expr();
  const Dims scores = op.dims({batch, heads, length, used + keys});
  op.output(3).set_shape(scores);
  if (!grows) return;
  require_key_mask(op, op.input(mask), scores, keys);
  require_score_bias(op, op.input(mask + 1), scores);
}

void multi_head_attention(Context& op) { multi_head(op, 6, 4, static_cast<bool>(op.input(8))); }
void decoder_multi_head(Context& op) { multi_head(op, 5, 3, op.flag("past_present_share_buffer")); }

// Sets the first output, which is the query without the key and the value that may be packed behind it.
Expr grouped_head_size(Context& op, int64_t rank) {
  Dims query = op.input(0).dims(rank);
  const Expr heads = op.constant(op.positive("num_heads"));
  const Expr shared_heads = op.constant(op.positive("kv_num_heads"));
  op.divide_exactly(heads, shared_heads, "num_heads");
  const Expr size = head_size(op, query[-1], op.input(1) ? heads : heads + 2 * shared_heads);
  query[-1] = heads * size;
  op.output(0).set_shape(query);
  return size;
}

void group_query_attention(Context& op) {
  const Expr size = grouped_head_size(op, 3);
  const auto [batch, length, hidden] = op.input(0).dims<3>();
  const int64_t shared_heads = op.positive("kv_num_heads");
  const Expr total = op.input(6).scalar();
  op.runtime_needs({at_most(batch, 1), at_most(length, 1), equal(length, total)},
                   "a batch in which several tokens follow earlier ones");
  if (op.input(7)) op.require_at_most(total, op.input(7).dim(0), "total_sequence_length");
  Dims cache = op.dims({batch, shared_heads, 0, size});
  // A quantised cache may pack several elements into a byte.
  if (op.input(3))
    cache = require_shape(op, op.input(3), {batch, shared_heads, Expr(), op.has("kv_cache_bit_width") ? Expr() : size});
  require_shape(op, op.input(4), cache);
  for (const int64_t index : {1, 2}) require_shape(op, op.input(index), {batch, Expr(), size * shared_heads});
  // A cache that is long enough is written in place, and one that holds a window always is.
  const bool is_windowed = op.flag("sliding_window_cache");
  if (is_windowed && !op.input(3)) cache[2] = {};
  if (!is_windowed) cache[2] = total.known() ? max(cache[2], total) : op.opaque(cache[2], Expr());
  op.output(1).set_shape(cache);
  op.output(2).set_shape(cache);
  op.output(3).set_shape({batch, op.positive("num_heads"), length, is_windowed ? Expr() : total});
}

template <int64_t Rank>
void attention_in_place(Context& op) {
  grouped_head_size(op, Rank);
  op.output(1).set_shape(op.input(3).dims(4));
  op.output(2).set_shape(op.input(4).dims(4));
}

void decoder_attention(Context& op) {
  const auto [length, batch, hidden] = op.input(0).dims<3>();
  op.output(0).set_shape({length, batch, hidden});
  const int64_t heads = op.positive("num_heads");
  const Expr is_static = op.input(8).scalar();
  const Expr continues = op.product(op.dims({op.input(9).scalar(), op.input(10).scalar()}));
  const Expr past = op.input(6) ? op.input(6).dim(2) : Expr();
  Expr cached;
  if (is_static.is(0)) cached = continues.is(0) ? length : continues * past + length;
  if (is_static.is(1)) cached = continues.is(0) ? op.input(1).dim(0) : continues.is(1) ? past : Expr();
  for (const int64_t index : {1, 2}) op.output(index).set_shape({batch, heads, cached, head_size(op, hidden, heads)});
}

void packed_attention(Context& op) {
  const auto [tokens, features] = op.input(0).dims<2>();
  op.output(0).set_shape({tokens, projected_widths(op, features)[2]});
}

void packed_multi_head(Context& op) {
  const Dims query = op.input(0).dims(op.input(2) ? 2 : 4);
  op.output(0).set_shape({query[0], op.input(2) ? op.input(2).dims<2>()[1] : query[1] * query[3]});
}

void remove_padding(Context& op) {
  const auto [batch, length, hidden] = op.input(0).dims<3>();
  op.output(0).set_shape({op.opaque(0, batch * length), hidden});
  op.output(1).set_shape({batch, length});
  op.output(2).set_shape({batch + 1});
  op.output(3).set_shape({1});
}

void restore_padding(Context& op) {
  const auto [batch, length] = op.input(1).dims<2>();
  op.output(0).set_shape({batch, length, op.input(0).dims<2>()[1]});
}

void relative_position_bias(Context& op) {
  op.output(0).set_shape({1, op.input(0).dims<2>()[1], op.input(1).scalar(), op.input(2).scalar()});
}

void gated_position_bias(Context& op) {
  const Dims tokens = op.input(6) ? op.input(6).dims(2) : op.input(0).dims(3);
  op.output(0).set_shape({tokens[0], op.positive("num_heads"), tokens[1], tokens[1]});
}

void cached_rotary_embedding(Context& op) {
  same_shape(op);
  const Expr length = op.input(0).dim(-2);
  const Expr cached = op.input(2).dim(0);
  const Input positions = op.input(1);
  // There is a position for each token, or else one from which all rows count.
  const bool is_offset = positions.has_rank() && positions.rank() < 2;
  if (positions.has_rank() && !is_offset) require_shape(op, positions, {op.input(0).dim(0), length});
  if (op.flag("is_packed_batching")) return;
  op.require_at_most(length, cached, "the sequence's length");
  if (is_offset) op.require_at_most(positions.scalar() + length, cached, "the end of the positions");
  if (!is_offset) require_indices(op, positions, cached);
}

void gemma_rotary_embedding(Context& op) {
  op.output(0).set_shape(op.input(1).dims(4));
  op.output(1).set_shape(op.input(3).dims(4));
}

void embed_and_normalize(Context& op, const Input& positions) {
  const Dims tokens = require_shape(op, op.input(1), op.input(0).dims(2));
  require_shape(op, op.input(7), tokens);
  const Expr hidden = op.input(2).dims<2>()[1];
  const Expr longest = require_shape(op, op.input(3), {Expr(), hidden})[0];
  if (!positions) op.require_at_most(tokens[1], longest, "the sequence's length");
  op.output(0).set_shape({tokens[0], tokens[1], hidden});
  op.output(1).set_shape({tokens[0]});
  op.output(2).set_shape({tokens[0], tokens[1], hidden});
}

void embed_layer_norm(Context& op) { embed_and_normalize(op, op.input(8)); }
void quantized_embed_layer_norm(Context& op) { embed_and_normalize(op, op.input(-1)); }

void attention_lstm(Context& op) { recur(op, op.input(2).dim(-1)); }

// Its weights are transposed.
void quantized_lstm(Context& op) {
  const auto [directions, features, hidden] = recur(op, op.by_specification() ? op.input(2).dim(1) : Expr());
  require_shape_or_more(op, op.input(1), {directions, features, hidden * 4});
}

Expr vocabulary_size(Context& op) {
  return op.integer("vocab_size") > 0 ? op.constant(op.integer("vocab_size")) : Expr();
}

void greedy_search(Context& op) {
  const Expr batch = op.input(0).dim(0);
  op.output(0).set_shape({batch, op.input(1).scalar()});
  op.output(1).set_shape({batch, vocabulary_size(op)});
}

void beam_search(Context& op) {
  const Expr batch = op.input(0).dim(0);
  const Expr longest = op.input(1).scalar();
  const Expr returned = op.input(4).scalar();
  // Only a model without an encoder continues its input.
  const Expr steps = op.integer("model_type") == 0 ? longest - op.input(0).dim(1) : Expr();
  op.output(0).set_shape({batch, returned, longest});
  op.output(1).set_shape({batch, returned});
  op.output(2).set_shape({steps, batch, op.input(3).scalar(), vocabulary_size(op)});
  op.output(3).set_shape({batch, returned, op.input(12) ? op.input(12).dim(0) : Expr(), Expr(), Expr()});
  op.output(4).set_shape({batch});
}

constexpr Row microsoft_attention_rows[] = {
    {"Attention", 1, latest, "input weights bias? mask_index? past? attention_bias? past_sequence_length? -> $0 $0?",
     "num_heads:int past_present_share_buffer:int qkv_hidden_sizes:ints", fused_attention},
    {"DecoderMaskedSelfAttention", 1, latest,
     "input weights bias mask_index? past attention_bias? past_sequence_length beam_width? cache_indirection? -> $0 $0",
     "num_heads:int past_present_share_buffer:int", fused_attention, Evidence::definition},
    {"QAttention", 1, latest,
     "input weight bias input_scale weight_scale mask_index? input_zero_point? weight_zero_point? past? -> $2 $2?",
     "num_heads:int", quantized_attention},
    {"MultiHeadAttention", 1, latest,
     "query key? value? bias? key_padding_mask? attention_bias? past_key? past_value? past_sequence_length? "
     "cache_indirection? -> $0 $0? $0? _?",
     "num_heads:int", multi_head_attention},
    {"DecoderMaskedMultiHeadAttention", 1, latest,
     "query key? value? mask_index? attention_bias? past_key? past_value? past_sequence_length? beam_width? "
     "cache_indirection? bias? -> $0 $0? $0? _?",
     "num_heads:int past_present_share_buffer:int", decoder_multi_head},
    {"GroupQueryAttention", 1, latest,
     "query key? value? past_key? past_value? seqlens_k total_sequence_length cos_cache? sin_cache? position_ids? "
     "attention_bias? head_sink? k_scale? v_scale? -> $0 $3|$0 $4|$0 $0?",
     "kv_cache_bit_width:int kv_num_heads:int num_heads:int sliding_window_cache=0", group_query_attention},
    {"PagedAttention", 1, latest,
     "query key? value? key_cache value_cache cumulative_sequence_length past_seqlens block_table cos_cache? "
     "sin_cache? -> $0 $3? $4?",
     "kv_num_heads:int num_heads:int", attention_in_place<2>, Evidence::definition},
    {"SparseAttention", 1, latest,
     "query key? value? past_key past_value block_row_indices block_col_indices total_sequence_length "
     "key_total_sequence_lengths cos_cache? sin_cache? -> $0 $3 $4",
     "kv_num_heads:int num_heads:int", attention_in_place<3>, Evidence::definition},
    {"DecoderAttention", 1, latest,
     "query key q_weight kv_weight bias key_padding_mask? key_cache? value_cache? static_kv use_past has_layer_state "
     "has_key_padding_mask -> $0 $0? $0?",
     "num_heads:int", decoder_attention, Evidence::definition},
    {"PackedAttention", 1, latest, "input weights bias token_offset cumulative_sequence_length attention_bias? -> $0",
     "qkv_hidden_sizes:ints", packed_attention, Evidence::definition},
    {"PackedMultiHeadAttention", 1, latest,
     "query key? value? bias? token_offset cumulative_sequence_length attention_bias? -> $0", "", packed_multi_head,
     Evidence::definition},
    {"LongformerAttention", 1, latest, "input weight bias mask global_weight global_bias global -> $0", "", same_shape,
     Evidence::definition},
    {"QOrderedAttention", 1, latest,
     "input scale_input scale_Q_gemm scale_K_gemm scale_V_gemm Q_weight K_weight V_weight scale_Q_weight "
     "scale_K_weight scale_V_weight Q_bias K_bias V_bias scale_QKT_gemm? scale_QKT_softmax? scale_values_gemm "
     "mask_index? past? attention_bias? -> int8",
     "qkv_hidden_sizes:ints", ordered_attention, Evidence::definition},
    {"QOrderedLongformerAttention", 1, latest,
     "input scale_input weight scale_weight bias scale_bias scale_qkv_gemm mask global_weight scale_global_weight "
     "global_bias scale_global_gemm global scale_output -> int8",
     "", same_shape, Evidence::definition},
    {"LinearAttention", 1, latest, "query key value past_state? decay? beta? -> $0 $3|$0",
     "kv_num_heads:int q_num_heads:int state_window=0", linear_attention},
    {"CausalConvWithState", 1, latest, "input weight bias? past_state? -> $0 $0",
     "channels_last=0 dilation=1 ndim=1 state_window=0", causal_conv_with_state},
    {"RemovePadding", 1, latest, "input sequence_token_count -> $0 int32 int32 int32", "", remove_padding,
     Evidence::definition},
    {"RestorePadding", 1, latest, "input token_offset -> $0", "", restore_padding, Evidence::definition},
    {"RelativePositionBias", 1, latest, "bias_table query_length key_length -> $0", "", relative_position_bias,
     Evidence::definition},
    {"GatedRelativePositionBias", 1, latest, "query_layer query_bias rel_pos weight bias eco_a token_offset? -> $0",
     "num_heads:int", gated_position_bias, Evidence::definition},
    {"RotaryEmbedding", 1, latest, "input position_ids cos_cache sin_cache -> $0", "is_packed_batching:int",
     cached_rotary_embedding},
    {"GemmaRotaryEmbedding", 1, latest, "emb q q_rot k k_rot -> $1 $3", "", gemma_rotary_embedding,
     Evidence::definition},
    {"EmbedLayerNormalization", 1, latest,
     "input_ids segment_ids? word_embedding position_embedding segment_embedding? gamma beta mask? position_ids? -> $2 "
     "int32? $2?",
     "", embed_layer_norm},
    {"QEmbedLayerNormalization", 1, latest,
     "input_ids segment_ids? word_embedding_quant position_embedding_quant segment_embedding? gamma_quant beta_quant "
     "mask? word_embedding_scale position_embedding_scale segment_embedding_scale? gamma_scale beta_scale "
     "word_embedding_zero_point position_embedding_zero_point segment_embedding_zero_point? gamma_zero_point "
     "beta_zero_point -> float int32",
     "", quantized_embed_layer_norm},
    {"AttnLSTM", 1, latest,
     "X W R B? sequence_lens? initial_h? initial_c? P? QW? MW? V? M? memory_seq_lens? AW? -> $0? $0? $0?",
     "direction='forward' hidden_size:int", attention_lstm},
    {"DynamicQuantizeLSTM", 1, latest,
     "X W R B? sequence_lens? initial_h? initial_c? P? W_scale W_zero_point R_scale R_zero_point -> float? float? "
     "float?",
     "direction='forward' hidden_size:int", quantized_lstm},
    {"GreedySearch", 1, latest,
     "input_ids max_length min_length? repetition_penalty? vocab_mask? prefix_vocab_mask? attention_mask? -> int32",
     "vocab_size=-1", greedy_search},
    {"Sampling", 1, latest,
     "input_ids max_length min_length? repetition_penalty? vocab_mask? prefix_vocab_mask? attention_mask? "
     "presence_mask? seed? -> int32 float?",
     "vocab_size=-1", greedy_search},
    {"BeamSearch", 1, latest,
     "input_ids max_length min_length? num_beams num_return_sequences length_penalty? repetition_penalty? vocab_mask? "
     "prefix_vocab_mask? attention_mask? decoder_input_ids? logits_processor? -> int32 $5|$6|float? $5|$6|float?",
     "model_type=0 vocab_size=-1", beam_search},
    {"WhisperBeamSearch", 1, latest,
     "input_ids max_length min_length? num_beams num_return_sequences length_penalty? repetition_penalty? vocab_mask? "
     "prefix_vocab_mask? attention_mask? decoder_input_ids? logits_processor? cross_qk_layer_head? extra_decoding_ids? "
     "temperature? -> int32 $5|$6|$0? $5|$6|$0? float? $5|$6|$0?",
     "model_type=2 vocab_size=-1", beam_search, Evidence::definition},
};

}  // namespace

constinit const Family microsoft_attention_rules = family_of<microsoft_domain, microsoft_attention_rows>();

}  // namespace symshape::detail
