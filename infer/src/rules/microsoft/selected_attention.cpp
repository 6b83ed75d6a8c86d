// ONNX Runtime's attention over selected keys, and the indexers that select them.
#include "rules/common.hpp"

namespace symshape::detail {
namespace {

// Sets the first output and returns the head size. Without a key, the query holds the key and the value too.
Expr attend_to_selection(Context& op, int64_t rank) {
  Dims query = op.input(0).dims(rank);
  const Expr heads = op.constant(op.positive("num_heads"));
  const Expr packed_heads = heads + 2 * op.constant(op.positive("kv_num_heads"));
  const Expr size = op.divide_exactly(query[-1], op.input(1) ? heads : packed_heads, "the hidden size");
  query[-1] = heads * size;
  op.output(0).set_shape(query);
  return size;
}

// A cache is written in place.
void dynamic_sparse_attention(Context& op) {
  const Expr size = attend_to_selection(op, 3);
  const Expr capacity = op.input(3) ? Expr() : op.input(0).dim(1);
  const Dims cache = require_shape(op, op.input(3), {op.input(0).dim(0), op.positive("kv_num_heads"), capacity, size});
  for (const int64_t index : {1, 2}) op.output(index).set_shape(cache);
}

void sparse_paged_attention(Context& op) {
  attend_to_selection(op, 2);
  for (const int64_t index : {1, 2}) op.output(index).set_shape_of(op.input(index + 2));
}

// One policy selects tokens, by whole blocks. The other selects entries that each stand for a window of tokens.
bool selects_tokens(Context& op) { return op.choice("policy_mode", {"qsa", "csa"}) == 0; }

// The tokens of an unfinished block come on top of the budget.
Expr selection_capacity(Context& op) {
  if (!selects_tokens(op)) return op.constant(op.positive("index_topk"));
  return op.constant(op.positive("token_budget")) + op.positive("compress_ratio") - 1;
}

void index_keys(Context& op) {
  const auto [batch, length, width] = op.input(0).dims<3>();
  op.output(0).set_shape({batch, length, selection_capacity(op)});
  Expr added = length;
  if (!selects_tokens(op)) {
    // The buffer keeps the last whole window and the unfinished one. With windows of 4, a buffer of 6 and 7 new
    // tokens close 2 windows, and leave a buffer of 5.
    const int64_t window = op.positive("compress_ratio");
    Dims buffer = op.input(13).dims(4);
    const Expr total = buffer[2] + length;
    added = floor_div(total, window) - floor_div(buffer[2], window);
    buffer[2] = min(total, total - floor_div(total, window) * window + window);
    op.output(2).set_shape(buffer);
  }
  // A cache that comes with its used length is written in place.
  Dims keys = op.input(7).dims(3);
  if (!op.input(12)) keys[1] = keys[1] + added;
  op.output(1).set_shape(keys);
}

void index_packed_keys(Context& op) {
  const Expr tokens = op.input(0).dims<2>()[0];
  op.output(0).set_shape({tokens, selection_capacity(op)});
  op.output(1).set_shape({tokens});
  for (const int64_t index : {2, 3, 4, 5}) {
    if (op.output(index)) op.output(index).set_shape_of(op.input(index + 10));
  }
  const auto [batch, capacity, size] = op.input(12).dims<3>();
  op.output(6).set_shape({batch, op.integer("state_update_capacity"), size});
}

constexpr Row selected_attention_rows[] = {
    {"DynamicSparseAttention", 1, latest,
     "query key? value? past_key? past_value? auxiliary_key? auxiliary_value? selected_indices selected_counts "
     "seqlens_k total_sequence_length -> $0 $0? $0?",
     "kv_num_heads:int num_heads:int", dynamic_sparse_attention, Evidence::definition},
    {"SparsePagedAttention", 1, latest,
     "query key? value? key_cache value_cache cumulative_sequence_length past_seqlens block_table slot_mapping? "
     "selected_indices selected_counts -> $0 $3? $4?",
     "kv_num_heads:int num_heads:int", sparse_paged_attention, Evidence::definition},
    {"SparseAttentionIndexer", 1, latest,
     "query key? query_norm_weight key_norm_weight cos_cache sin_cache mask? past_key gate? position_bias? "
     "head_weights? position_ids? past_sequence_length? past_proj_buffer? -> int32 $7 $0?",
     "compress_ratio:int index_topk:int policy_mode:string token_budget:int", index_keys, Evidence::definition},
    {"PackedSparseAttentionIndexer", 1, latest,
     "query key? query_norm_weight key_norm_weight cos_cache sin_cache cumulative_sequence_lengths "
     "past_sequence_lengths gate? position_bias? head_weights? position_ids? past_key_state past_kv_buffer "
     "past_gate_buffer? past_state_lengths -> int32 int32 $12 $13 $14? int32 $0?",
     "compress_ratio:int index_topk:int policy_mode:string state_update_capacity=0 token_budget:int", index_packed_keys,
     Evidence::definition},
};

}  // namespace

constinit const Family selected_attention_rules = family_of<microsoft_domain, selected_attention_rows>();

}  // namespace symshape::detail
