#include "decode/dependencies.hpp"
#include "edit/draft.hpp"

namespace symshape::detail {
namespace {

DraftNode* bridge_to(const DraftValue* value) {
  return value && value->producer && value->producer->is_bridge ? value->producer : nullptr;
}

// The node that has to wait for the value is the one around the reader in the producer's graph.
void add_dependency(Dependencies& dependencies, const DraftNode* reader, const DraftValue* value) {
  if (!value || !value->producer) return;
  while (reader && reader->graph->home != value->producer->graph->home) reader = reader->graph->home->owner;
  if (reader) dependencies.add(reader->index, value->producer->index);
}

}  // namespace

DraftValue* Draft::find_from(const DraftGraph* graph, std::string_view name) const {
  for (; graph; graph = graph->scope) {
    if (DraftValue* const value = find_in(*graph, name)) return value;
  }
  return nullptr;
}

void Draft::link() {
  for (DraftNode* node : nodes_) {
    for (DraftRead& read : node->inputs) read.value = resolve(read, *node->graph, node);
  }
  for (DraftGraph* graph : graphs_) {
    if (graph->home != graph) continue;
    for (DraftRead& read : graph->outputs) {
      read.value = resolve(read, *graph, nullptr);
      if (!read.value) refuse({"the output '", abridged(read.name), "' would be an input that a call leaves out"});
    }
  }
}

// `reader` is null for a graph's output.
DraftValue* Draft::resolve(const DraftRead& read, const DraftGraph& graph, const DraftNode* reader) {
  if (read.name.empty() || !ok()) return nullptr;
  const auto refuse_name = [&](std::string_view fault) {
    refuse({"'", slice(read.name, 0, 200), "' ", fault, ", for ", reader ? describe(*reader) : "a graph's output"});
  };
  DraftValue* value = find_from(read.meant, read.name);
  for (const DraftGraph* inner = &graph; value && inner && inner != read.meant; inner = inner->scope) {
    if (!inner->is_moved && find_in(*inner, read.name)) refuse_name("would be hidden by a value of an inner graph");
  }
  if (!value) value = find_from(&graph, read.name);
  if (!value) refuse_name("would be given by nothing");
  if (!value) return nullptr;
  if (value->kind != DraftValue::Kind::parameter) return value->final();
  const DraftNode* const call = value->graph->call;
  return value->argument ? resolve(*value->argument, *call->graph, call) : nullptr;
}

// On a cycle the origin is a bridge's own output, which order_nodes() then reports.
void Draft::trace_bridge(DraftNode& bridge) {
  Vec<DraftNode*> row(arena);
  DraftValue* origin = nullptr;
  DraftNode* at = &bridge;
  for (; at && !at->is_traced; at = bridge_to(origin)) {
    at->is_traced = true;
    at->origin = at->outputs[0]->final();
    row.push_back(at);
    origin = at->inputs[0].value;
  }
  if (at) origin = at->origin;
  for (DraftNode* node : row) node->origin = origin;
}

void Draft::go_around_bridges() {
  Vec<DraftNode*> pending(arena);
  const auto keep_bridge_to = [&](const DraftValue* value) {
    DraftNode* const bridge = bridge_to(value);
    if (bridge && !std::exchange(bridge->is_needed, true)) pending.push_back(bridge);
  };
  for (DraftNode* node : nodes_) {
    if (!node->is_bridge) pending.push_back(node);
  }
  for (const DraftGraph* graph : graphs_) {
    if (graph->home != graph) continue;
    for (const DraftRead& read : graph->outputs) keep_bridge_to(read.value);
  }
  while (!pending.empty() && ok()) {
    DraftNode& node = *pending.back();
    pending.pop_back();
    for (DraftRead& read : node.inputs) {
      DraftNode* const bridge = bridge_to(read.value);
      if (!bridge) continue;
      trace_bridge(*bridge);
      if (!bridge->origin || is_visible(*bridge->origin, *node.graph->home)) read.value = bridge->origin;
      keep_bridge_to(read.value);
      node.is_edited = true;
    }
    if (!node.is_bridge) continue;
    if (!node.inputs[0].value) refuse({"an output of ", describe(node), " would be an input that it leaves out"});
    require_import(*node.graph, {"", 0});
  }
}

void Draft::order_nodes() {
  Dependencies dependencies(arena);
  for (const DraftNode* node : nodes_) {
    if (!node->is_needed) continue;
    for (const DraftRead& read : node->inputs) add_dependency(dependencies, node, read.value);
    // Of the Constants with one name the last counts, so it has to stay the last.
    const ValueId repeated = repeated_value_.empty() || node->source == none ? none : repeated_value_[node->source];
    const DraftValue* const value = repeated == none ? nullptr : find_in(*main, model.values[repeated].name);
    if (value && value->producer) dependencies.add(value->producer->index, node->index);
  }
  for (const DraftGraph* graph : graphs_) {
    if (graph->home != graph) continue;
    for (const DraftRead& read : graph->outputs) add_dependency(dependencies, graph->owner, read.value);
  }
  Vec<uint32_t> order(arena);
  if (!order.resize(nodes_.size())) return;
  const uint32_t looped = dependencies.sort(order);
  if (looped != none)
    refuse({"the nodes would form a cycle: ", describe(*nodes_[looped]), " depends on its own output"});
  if (!ok()) return;
  for (const uint32_t index : order) {
    if (nodes_[index]->is_needed) nodes_[index]->graph->home->nodes.add(nodes_[index]);
  }
}

}  // namespace symshape::detail
