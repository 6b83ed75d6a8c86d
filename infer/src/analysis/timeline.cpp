#include "timeline.hpp"

namespace symshape::detail {

Timeline::Timeline(Arena& arena, const ModelData& model)
    : steps(arena),
      lifetimes(arena),
      values(arena),
      model_(model),
      running_(arena),
      last_user_(arena),
      step_of_(arena) {
  if (!lifetimes.resize(model.values.size()) || !running_.resize(model.graphs.size(), none) ||
      !last_user_.resize(model.values.size(), none) || !step_of_.resize(model.nodes.size())) {
    return;
  }
  add_graph(main_graph);
  for (const ValueId id : values) {
    const NodeId user = last_user_[id];
    if (user != none && step_of_[user] > lifetimes[id].last) lifetimes[id].last = step_of_[user];
  }
}

void Timeline::add_graph(GraphId graph) {
  const GraphRecord& record = model_.graphs[graph];
  for (const ValueId input : record.inputs) add_value(input, now(), now());
  for (const ValueId initializer : record.initializers) add_value(initializer, now(), now());
  for (const NodeId node : record.nodes) {
    running_[graph] = node;
    add_node(node);
  }
  if (record.nodes.empty()) steps.push_back(none);
  for (const ValueId output : record.outputs) {
    if (output == none) continue;
    if (model_.values[output].graph == graph) {
      lifetimes[output].last = now() - 1;
    } else {
      use(output);
    }
  }
}

void Timeline::add_node(NodeId node) {
  const NodeRecord& record = model_.nodes[node];
  const uint32_t start = now();
  for (const ValueId input : model_.inputs_of(record)) use(input);
  model_.for_each_subgraph(record, [&](GraphId graph) { add_graph(graph); });
  // A branch's outputs become those of its If, whereas a loop fills its outputs while the body runs.
  const OperatorRecord& op = model_.operators[record.op];
  const uint32_t first = op.name == "If" && op.domain.empty() ? now() : start;
  for (const ValueId output : model_.outputs_of(record)) add_value(output, first, now());
  step_of_[node] = now();
  steps.push_back(node);
}

void Timeline::add_value(ValueId value, uint32_t first, uint32_t last) {
  if (value == none || lifetimes[value].first != none) return;
  lifetimes[value] = {first, last};
  values.push_back(value);
}

void Timeline::use(ValueId value) {
  if (value != none) last_user_[value] = running_[model_.values[value].graph];
}

}  // namespace symshape::detail
