// The ai.onnx.preview.training domain.
#include "rules/common.hpp"

namespace symshape::detail {
namespace {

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

constexpr Row training_rows[] = {
    {"Adagrad", 1, latest, "R T inputs+ -> _+", "", one_state_optimizer},
    {"Adam", 1, latest, "R T inputs+ -> _+", "", two_state_optimizer},
    {"Gradient", 1, latest, "Inputs+ -> _+", "xs:strings", gradient_node},
    {"Momentum", 1, latest, "R T inputs+ -> _+", "", one_state_optimizer},
};

}  // namespace

constinit const Family training_rules = family_of<training_domain, training_rows>();

}  // namespace symshape::detail
