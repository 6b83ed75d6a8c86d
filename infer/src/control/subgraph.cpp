#include "control/subgraph.hpp"

#include "engine/calls.hpp"

namespace symshape::detail {
namespace {

ValueId value_at(std::span<const ValueId> ids, int64_t index) {
  return index >= 0 && index < std::ssize(ids) ? ids[static_cast<size_t>(index)] : none;
}

}  // namespace

Subgraph::Subgraph(Context& op, Words attribute, int64_t input_count, int64_t output_count)
    : op_(op), attribute_(attribute), id_(op.graph(attribute)) {
  if (id_ == none) return;
  const ModelData& model = op.model();
  inputs_ = model.graphs[id_].inputs;
  outputs_ = model.graphs[id_].outputs;
  // Old files list the initializers among the inputs too.
  while (std::ssize(inputs_) > input_count && !inputs_.empty() && model.values[inputs_.back()].initializer) {
    inputs_ = inputs_.first(inputs_.size() - 1);
  }
  if (std::ssize(inputs_) != input_count) {
    op.fail() << "graph '" << attribute << "' has " << inputs_.size() << " inputs, but must have " << input_count;
  }
  if (std::ssize(outputs_) != output_count) {
    op.fail() << "graph '" << attribute << "' has " << outputs_.size() << " outputs, but must have " << output_count;
  }
}

ValueId Subgraph::input_id(int64_t index) const { return value_at(inputs_, index); }
ValueId Subgraph::output_id(int64_t index) const { return value_at(outputs_, index); }

void Subgraph::set_input(int64_t index, const InferredValue* value) const {
  if (input_id(index) != none) Engine::of(op_).values[input_id(index)] = value ? value : &unknown_type.plain;
}

bool Subgraph::run() const {
  if (!op_.usable()) return false;
  Engine& engine = Engine::of(op_);
  const bool is_own = op_.model().graphs[id_].owner == op_.node_id();
  if (!(is_own ? engine.run_nested(id_) : run_passed_graph(engine, id_))) {
    op_.give_up(Reason::limit, "its subgraph is past the limit on nesting or on node visits");
  }
  return op_.usable();
}

const InferredValue* Subgraph::output(int64_t index) const {
  const InferredValue* value = output_id(index) == none ? nullptr : Engine::of(op_).values[output_id(index)];
  return value ? value : &unknown_type.plain;
}

InferredValues Subgraph::outputs() const {
  InferredValues all = op_.list<const InferredValue*>();
  for (int64_t i = 0; i < std::ssize(outputs_); ++i) all.push_back(output(i));
  return all;
}

void Subgraph::give_up() const { op_.give_up(Reason::error, "its subgraph has an error"); }

void Subgraph::warn_of_failure(std::string_view error) const {
  Engine::of(op_).warn_of_failure(op_.node_id(), attribute_, error);
}

Expr control_value(const Input& input, DataType dtype) {
  if (input.dtype() != dtype && input.dtype() != DataType::unknown)
    input.fail(Diagnostic::Kind::type) << "must be " << name_of(dtype);
  return input.scalar();
}

}  // namespace symshape::detail
