#include "engine/calls.hpp"

namespace symshape::detail {
namespace {

// Each reference searches them.
constexpr size_t most_call_attributes = 256;

AttributeId attribute_named(const ModelData& model, std::span<const AttributeId> attributes, std::string_view name) {
  for (const AttributeId id : attributes) {
    if (model.attributes[id].name == name) return id;
  }
  return none;
}

AttributeId resolve_in(const ModelData& model, const Call* call, AttributeId id) {
  if (id == none || model.attributes[id].reference.empty()) return id;
  if (!call || call->function == none) return none;
  const std::string_view name = model.attributes[id].reference;
  const AttributeId given = attribute_named(model, model.attributes_of(model.nodes[call->node]), name);
  const AttributeId passed = resolve_in(model, call->written_in, given);
  if (passed != none) return passed;
  return resolve_in(model, nullptr, attribute_named(model, model.functions[call->function].defaults, name));
}

// A function has one set of values, which such a call is using.
bool is_under_way(const Call* call, FunctionId function) {
  while (call && call->function != function) call = call->outer;
  return call;
}

}  // namespace

AttributeId Engine::resolve(AttributeId attribute) const { return resolve_in(model, call, attribute); }

void call_function(Context& op) {
  Engine& engine = Engine::of(op);
  const ModelData& model = engine.model;
  const Call call{op.node_id(), model.operators[model.nodes[op.node_id()].op].function, engine.call, engine.call};
  const GraphId body_id = model.functions[call.function].body;
  const GraphRecord& body = model.graphs[body_id];
  if (std::cmp_greater(op.input_count(), body.inputs.size()) ||
      std::cmp_greater(op.output_count(), body.outputs.size())) {
    op.fail() << "the function has only " << body.inputs.size() << " inputs and " << body.outputs.size() << " outputs";
    return;
  }

  if (model.nodes[call.node].attribute_count > most_call_attributes ||
      model.functions[call.function].defaults.size() > most_call_attributes) {
    op.give_up(Reason::limit, "the call is past the limit of 256 attributes");
    return;
  }
  if (!engine.may_enter(body_id)) {
    op.give_up(Reason::limit, "function calls are past the limit on nesting or on node visits");
    return;
  }
  if (is_under_way(engine.call, call.function)) {
    op.give_up(Reason::limit, "it lies in a graph that was passed to the same function");
    return;
  }
  // A graph may read other values than the call's inputs.
  for (const AttributeId id : model.attributes_of(model.nodes[call.node])) {
    const AttributeId given = engine.resolve(id);
    if (given != none && !model.attributes[given].graphs().empty()) op.make_unrepeatable();
  }

  int64_t index = 0;
  for (const ValueId input : body.inputs) engine.values[input] = op.input(index++).value();
  engine.call = &call;
  const bool inferred = engine.run_nested(body_id);
  engine.call = call.outer;
  if (!inferred) return;
  index = 0;
  for (const ValueId output : body.outputs) op.output(index++).set(engine.values[output]);
}

bool run_passed_graph(Engine& engine, GraphId graph) {
  const Call* giver = engine.call;
  while (giver && giver->node != engine.model.graphs[graph].owner) giver = giver->written_in;
  Call around = giver && giver->written_in ? *giver->written_in : Call();
  around.outer = std::exchange(engine.call, &around);
  const bool inferred = engine.run_nested(graph);
  engine.call = around.outer;
  return inferred;
}

}  // namespace symshape::detail
