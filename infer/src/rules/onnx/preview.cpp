// The ai.onnx.preview and ai.onnx.preview.training domains.
#include "control/subgraph.hpp"
#include "rules/common.hpp"

namespace symshape::detail {
namespace {

// A modifier maps the scores to a tensor of the same shape.
void modify_scores(Context& op, std::string_view attribute, DataType dtype, const Dims& scores) {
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

void set_like(const Output& output, const Input& input) {
  output.set_dtype(input.dtype());
  output.set_shape_of(input);
}

// After the rate and the step come the tensors, their gradients, and the groups of state. All but the gradients are
// updated, each from the ones at its place in the groups, which broadcast.
void optimizer_step(Context& op, int64_t groups) {
  const int64_t count = (op.input_count() - 2) / groups;
  if (count * groups != op.input_count() - 2)
    op.fail() << "the inputs after R and T must form " << groups << " equal groups";
  op.check(op.output_count() == count * (groups - 1), "there must be an output for each tensor and each of its states");
  for (int64_t i = 0; i < op.output_count() && op.usable(); ++i) {
    op.output(i).set_dtype(op.input(2 + (i < count ? i : i + count)).dtype());
  }
  for (int64_t i = 0; i < count && op.usable(); ++i) {
    const Dims gradient = op.broadcast(op.input(2 + i).dims(), op.input(2 + count + i).dims());
    Dims updated = gradient;
    for (int64_t group = 2; group < groups; ++group) {
      const Dims state = op.broadcast(gradient, op.input(2 + group * count + i).dims());
      op.output((group - 1) * count + i).set_shape(state);
      updated = op.broadcast(updated, state);
    }
    op.output(i).set_shape(updated);
  }
}

void one_state_optimizer(Context& op) { optimizer_step(op, 3); }
void two_state_optimizer(Context& op) { optimizer_step(op, 4); }

void gradient_node(Context& op) {
  const size_t count = op.attribute("xs", AttributeKind::strings).strings().size();
  op.check(std::cmp_less_equal(op.output_count(), count) && std::cmp_greater_equal(op.input_count(), count),
           "each output needs a name in 'xs', and each of those an input");
  for (int64_t i = 0; i < op.output_count(); ++i) set_like(op.output(i), op.input(i));
}

constexpr Row preview_rows[] = {
    {"FlexAttention", 1, latest, "Q K V -> $", "prob_mod:graph score_mod:graph softmax_precision:int", flex_attention},
};

constexpr Row training_rows[] = {
    {"Adagrad", 1, latest, "R T inputs+ -> _+", "", one_state_optimizer},
    {"Adam", 1, latest, "R T inputs+ -> _+", "", two_state_optimizer},
    {"Gradient", 1, latest, "Inputs+ -> _+", "xs:strings", gradient_node},
    {"Momentum", 1, latest, "R T inputs+ -> _+", "", one_state_optimizer},
};

}  // namespace

constinit const Family preview_rules{"ai.onnx.preview", preview_rows};
constinit const Family training_rules{"ai.onnx.preview.training", training_rows};

}  // namespace symshape::detail
