// Layers that run along a sequence: recurrences and attention.
#include "rules/common.hpp"
#include "rules/onnx/networks.hpp"

namespace symshape::detail {

RecurrentSizes recur(Context& op, Expr hidden) {
  const bool batch_first = op.flag("layout");
  auto [length, batch, features] = op.input(0).dims<3>();
  if (batch_first) std::swap(length, batch);
  // The first version of GRU misspells its default.
  const bool has_two =
      op.has("direction") && op.choice("direction", {"bidirectional", "forward", "reverse", "foward"}) == 0;
  const Expr directions = op.constant(has_two ? 2 : 1);
  if (op.has("hidden_size")) hidden = op.merge(op.positive("hidden_size"), hidden, "hidden_size and the weights' dim");
  if (op.input(4)) batch = op.merge(batch, op.input(4).dims<1>()[0], "the batch size and the number of lengths");

  Dims state = batch_first ? op.dims({batch, directions, hidden}) : op.dims({directions, batch, hidden});
  for (const int64_t initial : {5, 6}) {
    if (op.input(initial)) state = op.merge(state, op.input(initial).dims(3), "the state's dims and the initial ones");
  }
  op.output(1).set_shape(state);
  op.output(2).set_shape(state);
  state.insert(batch_first ? 1 : 0, length);
  op.output(0).set_shape(state);
  return {directions, features, hidden};
}

namespace {

void recurrent_layer(Context& op, int64_t gates) {
  // Of an LSTM's weights, ONNX Runtime checks no dim.
  const bool is_unchecked = gates == 4 && !op.by_specification() && op.has("hidden_size");
  const auto [directions, features, hidden] = recur(op, is_unchecked ? Expr() : op.input(2).dim(-1));
  for (const int64_t index : {1, 2}) {
    const std::initializer_list<Operand> shape = {directions, hidden * gates, index == 1 ? features : hidden};
    if (is_unchecked) require_shape_or_more(op, op.input(index), shape);
    if (!is_unchecked) require_shape(op, op.input(index), shape);
  }
  require_shape(op, op.input(3), {directions, hidden * (2 * gates)});
  require_shape(op, op.input(7), {directions, hidden * 3});
}

void rnn(Context& op) { recurrent_layer(op, 1); }
void gru(Context& op) { recurrent_layer(op, 3); }
void lstm(Context& op) { recurrent_layer(op, 4); }

// As [batch, heads, length, head size], whether or not the heads are packed into the last axis.
Dims unpacked_heads(Context& op, const Input& input, int64_t rank, Words heads_attribute) {
  Dims dims = input.dims(rank);
  if (rank != 3) return dims;
  const int64_t heads = op.positive(heads_attribute);
  return op.dims({dims[0], heads, dims[1], op.divide_exactly(dims[2], heads, "the hidden size")});
}

void attention(Context& op) {
  for (int64_t i = 1; i < op.output_count(); ++i) op.output(i).set_rank(4);
  const int64_t rank = op.input(op.input(0).has_rank() ? 0 : 1).rank();
  op.check(rank == 3 || rank == 4, "the query, key and value must have rank 3 or 4");
  const Dims query = unpacked_heads(op, op.input(0), rank, "q_num_heads");
  Dims key = unpacked_heads(op, op.input(1), rank, "kv_num_heads");
  Dims value = unpacked_heads(op, op.input(2), rank, "kv_num_heads");
  if (rank == 3 && !op.by_specification()) {
    // ONNX Runtime reads as much of packed keys and values as it needs.
    op.require_at_least(key[3], query[3], "the key's head size");
    op.require_at_least(value[2], key[2], "the value's length");
    key[3] = query[3];
    value[2] = key[2];
  }
  key = op.merge(key, op.dims({query[0], value[1], value[2], query[3]}), "the key's dims and the expected ones");
  value = op.merge(value, key.slice(0, 3) + value.slice(3), "the value's dims and the key's");
  op.divide_exactly(query[1], key[1], "the number of query heads");

  const Expr past = op.input(4) ? op.input(4).dims<4>()[2] : op.constant(0);
  require_shape(op, op.input(4), {key[0], key[1], past, key[3]});
  require_shape(op, op.input(5), {key[0], key[1], past, value[3]});
  require_shape(op, op.input(6), {key[0]});
  key[2] = value[2] = past + key[2];
  Dims scores = op.dims({key[0], query[1], query[2], key[2]});
  op.output(0).set_shape(rank == 3 ? op.dims({key[0], query[2], query[1] * value[3]})
                                   : scores.slice(0, 3) + value.slice(3));
  op.output(1).set_shape(key);
  op.output(2).set_shape(value);
  op.output(3).set_shape(scores);

  if (!op.input(3).has_rank()) return;
  const Dims mask = op.input(3).dims();
  op.require_broadcasts_to(mask.slice(0, -1), scores.slice(0, -1), "the mask");
  op.require({at_most(mask[-1], key[2]), equal(mask[-1], 1)}, "the mask is longer than the keys");
  op.runtime_needs({equal(mask[-1], key[2])}, "a mask that is shorter than the keys");
}

void rotary_embedding(Context& op) {
  same_shape(op);
  const int64_t rank = op.input(0).rank();
  op.check(rank == 3 || rank == 4, "the input must have rank 3 or 4");
  const Dims dims = unpacked_heads(op, op.input(0), rank, "num_heads");
  const int64_t rotated = op.integer("rotary_embedding_dim");
  op.require_at_most(rotated, dims[3], "rotary_embedding_dim");
  const Input positions = op.input(3);
  const Dims tokens = op.dims({dims[0], dims[2]});
  if (positions.has_rank()) op.require_broadcasts_to(positions.dims(), tokens, "position_ids");
  const Expr placed = positions ? positions.count() : op.input(1).dim(0) * op.input(1).dim(1);
  op.runtime_needs({equal(placed, op.product(tokens))}, "positions that are broadcast");
  if (positions) op.runtime_needs({at_most(dims[2], op.input(1).dim(0))}, "a sequence that is longer than the cache");
  for (const int64_t index : {1, 2}) {
    const Dims cache = op.input(index).dims(positions ? 2 : 3);
    op.merge(cache[-1], floor_div(rotated > 0 ? op.constant(rotated) : dims[3], 2),
             "the cache's width and half the rotated dim");
    positions ? require_indices(op, positions, cache[0])
              : op.require_broadcasts_to(cache.slice(0, 2), tokens, "the cache");
  }
}

// ONNX Runtime can keep the states after each of the last few positions, along a leading axis.
void set_carried_state(Context& op, Dims state) {
  if (op.integer("state_window", 0) != 0) state.insert(0, op.constant(op.positive("state_window")));
  op.output(1).set_shape(require_shape(op, op.input(3), state));
}

constexpr const char* recurrence_attributes = "direction='forward' hidden_size:int";
constexpr const char* laid_out_recurrence = "direction='forward' hidden_size:int layout=0";
constexpr const char* simple_recurrence = "X W R B? sequence_lens? initial_h? -> $0? $0?";
constexpr const char* lstm_signature = "X W R B? sequence_lens? initial_h? initial_c? P? -> $0? $0? $0?";

constexpr Row attention_rows[] = {
    {"RNN", 1, 13, simple_recurrence, recurrence_attributes, rnn},
    {"RNN", 14, latest, simple_recurrence, laid_out_recurrence, rnn},
    {"GRU", 1, 2, "X W R B? sequence_lens? initial_h? -> $0? $0", "direction='foward' hidden_size:int", gru},
    {"GRU", 3, 13, simple_recurrence, recurrence_attributes, gru},
    {"GRU", 14, latest, simple_recurrence, laid_out_recurrence, gru},
    {"LSTM", 1, 13, lstm_signature, recurrence_attributes, lstm},
    {"LSTM", 14, latest, lstm_signature, laid_out_recurrence, lstm},
    {"Attention", 23, 23, "Q K V attn_mask? past_key? past_value? -> $0 $0? $2? $0?",
     "kv_num_heads:int q_num_heads:int", attention},
    {"Attention", 24, latest, "Q K V attn_mask? past_key? past_value? nonpad_kv_seqlen? -> $0 $0? $2? $0?",
     "kv_num_heads:int q_num_heads:int", attention},
    {"RotaryEmbedding", 23, latest, "X cos_cache sin_cache position_ids? -> $0", "num_heads:int rotary_embedding_dim=0",
     rotary_embedding},
    {"LinearAttention", 27, latest, "query key value past_state? decay? beta? -> $0 $3|$0",
     "kv_num_heads:int q_num_heads:int", linear_attention},
    {"CausalConvWithState", 27, latest, "input weight bias? past_state? -> $0 $0", "", causal_conv_with_state},
};

}  // namespace

void linear_attention(Context& op) {
  const Dims query = unpacked_heads(op, op.input(0), 3, "q_num_heads");
  const Dims value = unpacked_heads(op, op.input(2), 3, "kv_num_heads");
  for (const int64_t index : {1, 2, 4, 5}) require_shape(op, op.input(index), {query[0], query[2], Expr()});
  // ONNX Runtime also allows fewer query heads than value heads.
  op.output(0).set_shape({query[0], query[2], max(query[1], value[1]) * value[3]});
  set_carried_state(op, op.dims({query[0], value[1], query[3], value[3]}));
}

void causal_conv_with_state(Context& op) {
  op.output(0).set_shape_of(op.input(0));
  const int64_t spatial = op.integer("ndim", 1);
  if (!op.check(spatial >= 1 && spatial <= 3, "attribute 'ndim' must be 1, 2 or 3")) return;
  // With its channels last, the input is [batch, length, channels...].
  const bool has_channels_last = op.flag("channels_last");
  Dims state = has_channels_last ? op.input(0).dims_at_least(3) : op.input(0).dims(spatial + 2);
  const Dims weights = op.input(1).dims(spatial + 2);
  const Expr channels = op.merge(has_channels_last ? op.product(state.slice(2)) : state[1], weights[0],
                                 "the input's channels and the weights'");
  if (!has_channels_last) state[1] = channels;
  state[has_channels_last ? 1 : -1] = (weights[-1] - 1) * op.integer("dilation", 1);
  require_shape(op, op.input(2), {channels});
  set_carried_state(op, state);
}

constinit const Family attention_rules = family_of<onnx_domain, attention_rows>();

}  // namespace symshape::detail
