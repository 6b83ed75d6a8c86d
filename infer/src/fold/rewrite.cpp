#include "fold/rewrite.hpp"

#include <algorithm>

namespace symshape::detail {

Rewrite::Rewrite(SizeFacts& facts) : facts_(facts) {
  links_.append(model_.links);
  givers_.resize(model_.values.size(), none);
}

void Rewrite::set_attribute(NodeId node, std::string_view name, std::optional<int64_t> value) {
  attribute_changes_.push_back({node, name, value});
}

// Before opset 9 a Constant node holds only floats.
bool Rewrite::must_be_initializer(const Addition& addition) const {
  return addition.op.empty() && facts_.opset < 9 && !is_real(addition.dtype);
}

Ref Rewrite::add(Addition addition) {
  if (must_be_initializer(addition) && model_.ir_version < 4 && addition.graph != main_graph) {
    addition.graph = main_graph;
    addition.namesake = none;
  }
  addition.operands = arena_.copy(addition.operands);
  addition.dims = arena_.copy(addition.dims);
  addition.integers = arena_.copy(addition.integers);
  addition.reals = arena_.copy(addition.reals);
  if (arena_.failed() || !gives_output_.push_back(false) || !additions_.push_back(addition)) return none;
  return static_cast<Ref>(model_.values.size() + additions_.size() - 1);
}

void Rewrite::give_output(ValueId output, Ref source) {
  if (source == none || source == output || givers_[output] != none) return;
  const GraphId graph = model_.values[output].graph;
  const NodeId producer = model_.values[output].producer;
  const bool is_free = !is_original(source) && addition(source).graph == graph &&
                       !must_be_initializer(addition(source)) && !gives_output_[source - model_.values.size()];
  if (!is_free && facts_.standard_op(model_.nodes[producer]) == "Identity") return set_operand(producer, 0, source);
  if (!is_free) source = add({.graph = graph, .op = "Identity", .operands = {&source, 1}});
  if (source == none) return;
  additions_[source - model_.values.size()].namesake = output;
  gives_output_[source - model_.values.size()] = true;
  givers_[output] = source;
}

// Before IR version 4 an initializer is an input too. Before opset 9 there is no choice.
bool Rewrite::takes_initializers(GraphId graph) const {
  return model_.ir_version >= 4 || (graph == main_graph && facts_.opset < 9);
}

void Rewrite::keep(Ref ref, Vec<Ref>& pending) {
  ref = giver_of(ref);
  if (ref != none && !std::exchange(is_kept_[ref], true)) pending.push_back(ref);
}

void Rewrite::keep_graph(GraphId graph, Vec<Ref>& pending) {
  const GraphRecord& record = model_.graphs[graph];
  is_graph_kept_[graph] = true;
  for (const ValueId output : record.outputs) keep(output, pending);
  for (const ValueId input : record.inputs) {
    const bool is_mere_listing = graph == main_graph && model_.ir_version < 4 && facts_.results.is_initialized(input);
    if (!is_mere_listing) keep(input, pending);
  }
  for (const NodeId node : record.nodes) {
    if (stays_unread(node)) keep_node(node, pending);
  }
}

// A node without outputs can only be there for an effect. In a graph that never runs, any node may be the reason why,
// and its error may hide others.
bool Rewrite::stays_unread(NodeId id) const {
  const NodeRecord& node = model_.nodes[id];
  return !facts_.results.may_run(node.graph) ||
         std::ranges::all_of(model_.outputs_of(node), [](ValueId output) { return output == none; });
}

void Rewrite::keep_node(NodeId node, Vec<Ref>& pending) {
  if (std::exchange(is_node_kept_[node], true)) return;
  for (const Ref operand : operands(node)) keep(operand, pending);
  model_.for_each_subgraph(model_.nodes[node], [&](GraphId graph) { keep_graph(graph, pending); });
}

Burden Rewrite::prune() {
  is_kept_.clear();
  is_node_kept_.clear();
  is_graph_kept_.clear();
  if (!is_kept_.resize(model_.values.size() + additions_.size()) || !is_node_kept_.resize(model_.nodes.size()) ||
      !is_graph_kept_.resize(model_.graphs.size()) || arena_.failed())
    return {};
  Vec<Ref> pending(arena_);
  keep_graph(main_graph, pending);
  while (!pending.empty()) {
    const Ref ref = pending.back();
    pending.pop_back();
    if (!is_original(ref)) {
      for (const Ref operand : addition(ref).operands) keep(operand, pending);
    } else if (model_.values[ref].producer != none) {
      keep_node(model_.values[ref].producer, pending);
    }
  }
  return count();
}

Burden Rewrite::original_burden() {
  is_kept_.resize(model_.values.size(), true);
  is_node_kept_.resize(model_.nodes.size(), true);
  for (const GraphRecord& graph : model_.graphs) is_graph_kept_.push_back(graph.function == none);
  return arena_.failed() ? Burden() : count();
}

bool Rewrite::is_constant(Ref ref) const {
  if (!is_original(ref)) return addition(ref).op.empty();
  const ValueRecord& value = model_.values[ref];
  return value.producer == none ? facts_.results.is_initialized(ref)
                                : facts_.standard_op(model_.nodes[value.producer]) == "Constant";
}

void Rewrite::count_node(std::string_view op, std::span<const Ref> operands, Burden& burden) const {
  if (op == "Constant") {
    burden.constants += 2;
    return;
  }
  ++burden.nodes;
  burden.working_nodes += op == "Identity" ? 0U : 1U;
  for (const Ref operand : operands) {
    if (operand == none || is_constant(giver_of(operand))) continue;
    ++burden.computed_operands;
    if ((op == "Shape" || op == "Size") && is_original(operand) && model_.values[operand].producer != none)
      burden.lateness += uint64_t{model_.values[operand].producer} + 1;
  }
}

Burden Rewrite::count() const {
  Burden burden;
  for (GraphId graph = 0; graph < model_.graphs.size(); ++graph) {
    if (!is_graph_kept_[graph]) continue;
    for (const NodeId node : model_.graphs[graph].nodes) {
      if (is_node_kept_[node]) count_node(facts_.standard_op(model_.nodes[node]), operands(node), burden);
    }
    for (const ValueId id : model_.graphs[graph].initializers) burden.constants += is_kept_[id] ? 1U : 0U;
  }
  for (auto ref = static_cast<Ref>(model_.values.size()); ref < is_kept_.size(); ++ref) {
    const Addition& added = addition(ref);
    if (!is_kept_[ref]) continue;
    if (added.op.empty() && is_initializer(ref)) {
      ++burden.constants;
    } else {
      count_node(added.op.empty() ? "Constant" : added.op, added.operands, burden);
    }
  }
  return burden;
}

// Runtimes expect a node to give a graph's output.
bool Rewrite::is_initializer(Ref constant) const {
  return takes_initializers(addition(constant).graph) && !gives_output_[constant - model_.values.size()];
}

bool Rewrite::is_removed(ValueId value) const {
  const NodeId producer = model_.values[value].producer;
  return producer != none && !is_node_kept_[producer];
}

void Rewrite::name_additions(Patch& patch, Vec<std::string_view>& names) const {
  Vec<bool> is_taken(arena_);
  if (!is_taken.resize(model_.values.size())) return;
  for (const ValueRecord& value : model_.values) names.push_back(value.name);
  for (size_t i = 0; i < additions_.size(); ++i) {
    const ValueId namesake = additions_[i].namesake;
    if (!is_kept_[model_.values.size() + i]) {
      names.push_back({});
    } else if (gives_output_[i] || (namesake != none && givers_[namesake] == none && is_removed(namesake) &&
                                    !facts_.is_shadowed(namesake) && !std::exchange(is_taken[namesake], true))) {
      names.push_back(model_.values[namesake].name);
    } else {
      names.push_back(patch.fresh_name(additions_[i].op.empty() ? "constant" : "sizes"));
    }
  }
}

void Rewrite::describe_addition(Patch& patch, Ref ref, std::span<const std::string_view> names) const {
  const Addition& added = addition(ref);
  const Graph graph(&model_, added.graph);
  if (added.op.empty()) {
    const TensorBuilder tensor =
        is_initializer(ref)
            ? patch.add_initializer(graph, names[ref], added.dtype, added.dims)
            : patch.add_node(graph, "Constant", {}, {names[ref]}).tensor("value", added.dtype, added.dims);
    if (added.integers.empty() && added.reals.empty()) return;
    return is_integer(added.dtype) ? tensor.integers(added.integers) : tensor.reals(added.reals);
  }
  Vec<std::string_view> inputs(arena_);
  for (const Ref operand : added.operands) inputs.push_back(names[operand]);
  const NodeBuilder node = patch.add_node(graph, added.op, inputs.view(), {names[ref]});
  for (const IntegerAttribute& attribute : added.attributes) {
    if (!attribute.name.empty()) node.integer(attribute.name, attribute.value);
  }
}

void Rewrite::describe(Patch& patch) const {
  Vec<std::string_view> names(arena_);
  name_additions(patch, names);
  if (arena_.failed()) return;
  for (GraphId graph = 0; graph < model_.graphs.size(); ++graph) {
    if (!is_graph_kept_[graph]) continue;
    for (const ValueId id : model_.graphs[graph].initializers) {
      if (!is_kept_[id]) patch.remove_initializer({&model_, id});
    }
    for (const NodeId node : model_.graphs[graph].nodes) {
      if (!is_node_kept_[node]) patch.remove_node({&model_, node});
      const std::span<const Ref> now = operands(node);
      for (size_t i = 0; is_node_kept_[node] && i < now.size(); ++i) {
        if (now[i] != model_.inputs_of(model_.nodes[node])[i])
          patch.set_input({&model_, node}, i, now[i] == none ? std::string_view() : names[now[i]]);
      }
    }
  }
  for (const auto& [node, name, value] : attribute_changes_) {
    if (!is_node_kept_[node]) continue;
    value ? patch.set_attribute({&model_, node}, name, AttributeKind::integer).integer(*value)
          : patch.remove_attribute({&model_, node}, name);
  }
  for (auto ref = static_cast<Ref>(model_.values.size()); ref < is_kept_.size(); ++ref) {
    if (is_kept_[ref]) describe_addition(patch, ref, names);
  }
}

}  // namespace symshape::detail
