// ONNX Runtime checks and folds a subgraph that never runs, with the shapes that the model declares around it. Where
// those make it fail, true annotations would keep the model from loading, so the values that lead to it get none.
#include <utility>

#include "context/reals.hpp"
#include "engine/scope.hpp"
#include "results/conclude.hpp"

namespace symshape::detail {
namespace {

/// The values that a graph's own nodes and outputs name.
template <typename Visit>
void for_each_value(const ModelData& model, const GraphRecord& graph, Visit visit) {
  const auto visit_all = [&](std::span<const ValueId> ids) {
    for (const ValueId id : ids) {
      if (id != none) visit(id);
    }
  };
  for (const NodeId node : graph.nodes) {
    visit_all(model.inputs_of(model.nodes[node]));
    visit_all(model.outputs_of(model.nodes[node]));
  }
  visit_all(graph.inputs);
  visit_all(graph.outputs);
}

bool is_constant(const Contents& contents) {
  const auto is_number = [](Element element) {
    return element.real ? !element.real->is_symbolic() : element.integer.constant().has_value();
  };
  if (contents.unread) return true;
  if (contents.elements.empty()) return is_number(contents.uniform);
  for (const Element element : contents.elements) {
    if (!is_number(element)) return false;
  }
  return true;
}

class DeadGraphs {
 public:
  explicit DeadGraphs(Engine& engine) : engine_(engine), results_(engine.results), model_(engine.model) {}

  void try_all() {
    const Vec<Failure> failures = failures_with(Shown::annotations);
    if (failures.empty() || fails_as_it_is()) return;
    for (const auto& [graph, error] : failures) {
      withhold(graph);
      warn(graph, error);
    }
  }

 private:
  /// What a dead graph sees of the values around it.
  enum class Shown : uint8_t { nothing, initializers, annotations };
  struct Failure {
    GraphId graph;
    std::string_view error;
  };

  bool is_dead(GraphId graph) const { return model_.graphs[graph].function == none && !results_.may_run(graph); }

  Vec<Failure> failures_with(Shown shown) {
    Vec<Failure> failures(engine_.arena);
    engine_.values.clear();
    // A graph comes after the one around it, so it finds the values that it captures from there.
    for (GraphId graph = 0; graph < model_.graphs.size() && !engine_.stopped(); ++graph) {
      if (!is_dead(graph)) continue;
      if ((engine_.values.empty() && !show_values(shown)) || !engine_.may_enter(graph)) break;
      if (const std::optional<std::string_view> error = error_in(graph)) failures.push_back({graph, *error});
    }
    return failures;
  }

  // If the initializers alone make a dead graph fail, the original does not load either, and has nothing to lose.
  bool fails_as_it_is() {
    const size_t count = failures_with(Shown::initializers).size();
    return count > 0 && count > failures_with(Shown::nothing).size();
  }

  bool show_values(Shown shown) {
    if (!engine_.values.resize(model_.values.size())) return false;
    for (GraphId graph = 0; graph < model_.graphs.size(); ++graph) {
      if (!is_dead(graph)) continue;
      for_each_value(model_, model_.graphs[graph], [&](ValueId id) {
        const ValueRecord& value = model_.values[id];
        if (engine_.values[id]) return;
        if (results_.values[id] && results_.may_run(value.graph)) {
          const bool is_shown = shown == Shown::annotations || (shown == Shown::initializers && value.initializer);
          engine_.values[id] = is_shown ? as_loaded(id) : &unknown_type.plain;
        } else if (!value.initializer) {
          engine_.values[id] = &unknown_type.plain;
        }
      });
    }
    return true;
  }

  // A loader reads no formulas: it knows ranks, constant dims, and the elements that it can fold.
  const InferredValue* as_loaded(ValueId id) {
    const InferredValue& value = *results_.values[id];
    const TypeNode* type = engine_.types.with_dims(value.type, [&](Expr dim, size_t) {
      return !dim.known() || dim.constant() ? dim : engine_.add_opaque({}, Expr(), Expr());
    });
    return type == value.type && value.contents && is_constant(*value.contents) ? &value : &type->plain;
  }

  std::optional<std::string_view> error_in(GraphId graph) {
    for (const ValueId id : model_.graphs[graph].inputs) {
      if (!model_.values[id].initializer) engine_.values[id] = &unknown_type.plain;
    }
    Scope scope(engine_);
    engine_.run_nested(graph);
    const auto error = scope.failed() ? std::optional(scope.first_error()) : std::nullopt;
    scope.discard();
    return error;
  }

  void warn(GraphId graph, std::string_view error) {
    // Otherwise the written model shows a loader nothing that the original did not.
    const bool is_resized = !engine_.options.sizes.empty() || !engine_.options.input_shapes.empty();
    if (!(loses_shapes_ || is_resized) || std::exchange(has_warned_, true)) return;
    const NodeId owner = model_.graphs[graph].owner;
    Text text(engine_.arena);
    describe_node(text, model_, owner)
        << " has a subgraph that never runs, but ONNX Runtime may refuse to load it at these shapes: " << error
        << "; in a written model, the values that lead to it get no shapes";
    engine_.ledger.add_warning(Diagnostic::Kind::runtime, owner, text);
  }

  bool is_constant_node(const NodeRecord& node) const {
    return results_.has_built_in_rule[node.op] && model_.operators[node.op].name == "Constant";
  }

  // Everything upstream too, since a loader would infer the shapes again from there.
  void withhold(GraphId failed) {
    Vec<bool>& is_withheld = results_.is_withheld;
    if (!is_withheld.resize(model_.values.size()) || !is_graph_seen_.resize(model_.graphs.size()) ||
        !is_node_seen_.resize(model_.nodes.size())) {
      return;
    }
    Vec<NodeId> nodes(engine_.arena);
    const auto add_node = [&](NodeId node) {
      if (node != none && !std::exchange(is_node_seen_[node], true)) nodes.push_back(node);
    };
    const auto add_value = [&](ValueId id) {
      if (id == none) return;
      const ValueRecord& value = model_.values[id];
      if (value.producer == none && (value.initializer || value.graph == main_graph)) return;
      if (value.producer != none && is_constant_node(model_.nodes[value.producer])) return;
      is_withheld[id] = true;
      loses_shapes_ |= results_.values[id] != nullptr;
      add_node(value.producer != none ? value.producer : model_.graphs[value.graph].owner);
    };
    const auto add_graph = [&](GraphId graph) {
      if (!std::exchange(is_graph_seen_[graph], true)) for_each_value(model_, model_.graphs[graph], add_value);
    };
    add_graph(failed);
    for (size_t next = 0; next < nodes.size();) {
      const NodeRecord& node = model_.nodes[nodes[next++]];
      for (const ValueId id : model_.inputs_of(node)) add_value(id);
      model_.for_each_subgraph(node, add_graph);
    }
  }

  Engine& engine_;
  Results& results_;
  const ModelData& model_;
  Vec<bool> is_graph_seen_{engine_.arena};
  Vec<bool> is_node_seen_{engine_.arena};
  bool loses_shapes_ = false;
  bool has_warned_ = false;
};

}  // namespace

void try_dead_graphs(Engine& engine) {
  if (!engine.stopped() && engine.ledger.error_count() == 0) DeadGraphs(engine).try_all();
}

}  // namespace symshape::detail
