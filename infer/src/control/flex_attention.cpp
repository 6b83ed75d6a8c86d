// FlexAttention, whose subgraphs change the scores.
#include "control/subgraph.hpp"
#include "registry/families.hpp"

namespace symshape::detail {
namespace {

// A modifier maps the scores to a tensor of the same shape.
void modify_scores(Context& op, Words attribute, DataType dtype, const Dims& scores) {
  if (!op.has(attribute)) return;
  const Subgraph modifier(op, attribute, 1, 1);
  Dims dims = scores;
  for (Expr& dim : dims) dim = dim.known() ? dim : op.opaque(0, Expr());
  modifier.set_input(0, &op.types().tensor(dtype, dims.view())->plain);
  if (modifier.run())
    op.merge(dims, op.view(modifier.output(0), attribute).dims(4), "the scores and the modified ones");
}

void flex_attention(Context& op) {
  const auto [q_batch, q_heads, queries, q_size] = op.input(0).dims<4>();
  const auto [k_batch, k_heads, k_length, k_size] = op.input(1).dims<4>();
  const auto [v_batch, v_heads, v_length, v_size] = op.input(2).dims<4>();
  const Expr batch = op.merge(op.merge(q_batch, k_batch, "the batch sizes"), v_batch, "the batch sizes");
  const Expr keys = op.merge(k_length, v_length, "the lengths of K and V");
  op.merge(q_size, k_size, "the head sizes of Q and K");
  op.divide_exactly(q_heads, op.merge(k_heads, v_heads, "the numbers of heads of K and V"),
                    "the number of query heads");
  op.output(0).set_shape({batch, q_heads, queries, v_size});

  const DataType given = op.output(0).dtype();
  const DataType usual = given == DataType::float64 || given == DataType::unknown ? given : DataType::float32;
  const int64_t precision = op.integer("softmax_precision", static_cast<int64_t>(usual));
  op.check(precision >= 0 && precision <= INT32_MAX, "attribute 'softmax_precision' is no element type");
  for (const std::string_view attribute : {"score_mod", "prob_mod"}) {
    if (op.usable())
      modify_scores(op, attribute, static_cast<DataType>(precision), op.dims({batch, q_heads, queries, keys}));
  }
}

constexpr Row preview_rows[] = {
    {"FlexAttention", 1, latest, "Q K V -> $", "prob_mod:graph score_mod:graph softmax_precision:int", flex_attention},
};

}  // namespace

constinit const Family flex_attention_rules = family_of<preview_domain, preview_rows>();

}  // namespace symshape::detail
