// Each node's role, found on first use by one walk through the graphs.
#include "results/results.hpp"

namespace symshape {
namespace detail {
namespace {

// What a value depends on. A node's outputs depend on the most that any of its inputs does.
enum class Dependence : uint8_t { nothing, sizes, contents };

Dependence most_of(Dependence a, Dependence b) { return a < b ? b : a; }

class RoleFinder {
 public:
  explicit RoleFinder(const Results& results) : results_(results) {}

  void find() {
    for (OperatorId op = 0; op < model_.operators.size(); ++op) traits_.push_back(results_.traits_of(op));
    if (!of_value_.resize(model_.values.size(), Dependence::contents) ||
        !of_function_.resize(model_.functions.size()) || arena_.failed() ||
        !results_.roles.resize(model_.nodes.size(), Role::compute)) {
      return;
    }
    walk(main_graph, 0);
  }

 private:
  // Functions may call each other as deeply as the file is long.
  static constexpr int deepest_walk = 128;

  // What the graph's outputs depend on, if its own inputs are left aside. So a Loop over constants is constant, though
  // the nodes in its body compute.
  Dependence walk(GraphId graph, int depth) {
    if (depth > deepest_walk) return Dependence::contents;
    const GraphRecord& record = model_.graphs[graph];
    for (const ValueId id : record.initializers) {
      if (results_.is_initialized(id)) of_value_[id] = Dependence::nothing;
    }
    // A subgraph's node replaces the defaults of its inputs.
    for (const ValueId id : graph == main_graph ? std::span<const ValueId>() : record.inputs)
      of_value_[id] = Dependence::contents;
    Dependence outer = Dependence::nothing;
    for (const NodeId node : record.nodes) outer = most_of(outer, visit(node, depth));
    for (const ValueId id : record.outputs) {
      if (id != none && model_.values[id].graph != graph) outer = most_of(outer, of_value_[id]);
    }
    return outer;
  }

  // Gives the node its role, and returns what it depends on outside its graph.
  Dependence visit(NodeId id, int depth) {
    const NodeRecord& node = model_.nodes[id];
    const OperatorTraits& traits = traits_[node.op];
    Dependence outer = of_operator(node.op, depth);
    model_.for_each_subgraph(node, [&](GraphId graph) {
      if (results_.may_run(graph)) outer = most_of(outer, walk(graph, depth + 1));
    });
    Dependence whole = outer;
    const std::span<const ValueId> inputs = model_.inputs_of(node);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i] == none || (i == 1 && traits.has(OperatorTraits::reads_type))) continue;
      Dependence read = of_value_[inputs[i]];
      if (read == Dependence::contents && traits.has(OperatorTraits::reads_shape)) read = Dependence::sizes;
      whole = most_of(whole, read);
      if (model_.values[inputs[i]].graph != node.graph) outer = most_of(outer, read);
    }
    for (const ValueId output : model_.outputs_of(node)) {
      if (output != none) of_value_[output] = whole;
    }
    if (model_.graphs[node.graph].function == none) results_.roles[id] = role_from(whole, traits);
    return outer;
  }

  static Role role_from(Dependence dependence, const OperatorTraits& traits) {
    if (dependence == Dependence::contents) return traits.has(OperatorTraits::view) ? Role::view : Role::compute;
    return dependence == Dependence::sizes ? Role::sizes : Role::constant;
  }

  // Anything may lie behind an operator that is not built in.
  Dependence of_operator(OperatorId op, int depth) {
    if (results_.has_built_in_rule[op]) {
      return traits_[op].has(OperatorTraits::random) ? Dependence::contents : Dependence::nothing;
    }
    const FunctionId function = model_.operators[op].function;
    if (function == none) return Dependence::contents;
    if (!of_function_[function]) of_function_[function] = walk(model_.functions[function].body, depth + 1);
    return *of_function_[function];
  }

  const Results& results_;
  const ModelData& model_ = results_.model;
  Arena& arena_ = results_.arena;
  Vec<OperatorTraits> traits_{arena_};  // by OperatorId
  Vec<Dependence> of_value_{arena_};
  Vec<std::optional<Dependence>> of_function_{arena_};
};

}  // namespace

Role Results::role_of(NodeId node) const {
  if (roles.empty()) RoleFinder(*this).find();
  return roles.empty() ? Role::compute : roles[node];
}

}  // namespace detail

Role Inference::role_of(Node node) const {
  return node && node == Node(&results_->model, node.index()) ? results_->role_of(node.index()) : Role::compute;
}

}  // namespace symshape
