#include "fold/functions.hpp"

#include <algorithm>

#include "registry/registry.hpp"
#include "symshape/detail/records.hpp"

namespace symshape::detail {
namespace {

/// What a graph would hold with every call inlined. The sums saturate.
struct InlinedSize {
  uint64_t nodes = 0;
  uint64_t references = 0;  // to the caller's attributes, each of which may become a copy of a graph

  void add(const InlinedSize& other, uint64_t times = 1) {
    add_product(nodes, other.nodes, times);
    add_product(references, other.references, times);
  }
  static void add_product(uint64_t& sum, uint64_t a, uint64_t b) {
    sum = b != 0 && a > (UINT64_MAX - sum) / b ? UINT64_MAX : sum + a * b;
  }
};

class CallInliner {
 public:
  CallInliner(const ModelData& model, Patch& patch, Arena& arena) : model_(model), patch_(patch), arena_(arena) {}

  bool run(uint64_t most_nodes) {
    if (!survey()) return false;
    Vec<NodeId> calls(arena_);
    for (NodeId id = 0; id < model_.nodes.size(); ++id) {
      const NodeRecord& node = model_.nodes[id];
      if (model_.graphs[node.graph].function == none && can_inline(node) && claim_opsets(callee(node))) {
        calls.push_back(id);
      }
    }
    if (calls.empty()) return remove_uncalled();
    if (arena_.failed() || !measure() || sizes_[main_graph].nodes > most_nodes) return false;
    for (const NodeId id : calls) {
      patch_.inline_graph({&model_, id}, {&model_, model_.functions[callee(model_.nodes[id])].body});
    }
    return true;
  }

 private:
  struct Callee {
    GraphId first_graph = none;
    uint32_t depth = 0;  // of its deepest subgraph
    bool agrees = true;
    bool has_claimed = false;
    bool is_called = false;
  };

  FunctionId callee(const NodeRecord& node) const { return model_.operators[node.op].function; }

  bool survey() {
    if (!callees_.resize(model_.functions.size()) || !next_graph_.resize(model_.graphs.size(), none)) return false;
    for (size_t i = model_.opsets.size(); i-- > 0;) claim(model_.opsets[i]);
    for (GraphId id = 0; id < model_.graphs.size(); ++id) {
      const FunctionId function = model_.graphs[id].function;
      next_graph_[id] = std::exchange(function == none ? first_graph_ : callees_[function].first_graph, id);
      if (function != none) callees_[function].depth = std::max(callees_[function].depth, model_.layouts[id].depth);
    }
    for (FunctionId id = 0; id < callees_.size(); ++id) callees_[id].agrees = opsets_agree(id);
    // In the standard domain, runtimes prefer their own kernels.
    Registry registry(arena_, nullptr);
    for (const OperatorRecord& op : model_.operators) {
      is_call_.push_back(op.function != none && !may_hide_a_kernel(op.domain) &&
                         !(op.domain.empty() && registry.find(op.domain, op.name, opset_in_force(op))));
    }
    return !arena_.failed();
  }

  void visit_operators(GraphId first_graph, const auto& visit) const {
    for (GraphId graph = first_graph; graph != none; graph = next_graph_[graph]) {
      for (const NodeId id : model_.graphs[graph].nodes) visit(model_.operators[model_.nodes[id].op]);
    }
  }

  int64_t version_of(std::string_view domain) const {
    const OpsetRecord* found =
        opsets_.find(model_.hash(domain), [&](const OpsetRecord& other) { return other.domain == domain; });
    return found ? found->version : 0;
  }

  void claim(const OpsetRecord& opset) {
    if (opset.version != 0 && version_of(opset.domain) == 0) opsets_.insert(model_.hash(opset.domain), opset);
  }

  bool opsets_agree(FunctionId function) const {
    bool agree = true;
    visit_operators(callees_[function].first_graph, [&](const OperatorRecord& op) {
      const int64_t version = version_of(op.domain);
      agree &= version == 0 || op.opset == 0 || version == op.opset;
    });
    return agree;
  }

  // Where the model lacks a domain, the first function to be inlined decides its version.
  bool claim_opsets(FunctionId id) {
    Callee& function = callees_[id];
    if (std::exchange(function.has_claimed, true)) return true;
    function.agrees = opsets_agree(id);
    if (!function.agrees) return false;
    visit_operators(function.first_graph, [&](const OperatorRecord& op) { claim({op.domain, op.opset}); });
    return true;
  }

  // A call that does not fit its function is left for inference to report.
  bool can_inline(const NodeRecord& node) const {
    if (!is_call_[node.op]) return false;
    const Callee& function = callees_[callee(node)];
    const GraphRecord& body = model_.graphs[model_.functions[callee(node)].body];
    if (!function.agrees || node.input_count > body.inputs.size() || node.output_count > body.outputs.size() ||
        uint64_t{function.depth} + model_.layouts[node.graph].depth > model_.limits.graph_nesting) {
      return false;
    }
    for (size_t i = 0; i < node.output_count; ++i) {
      if (model_.outputs_of(node)[i] == none || model_.values[body.outputs[i]].producer != none) continue;
      // A body's inputs are its first values.
      const size_t passed_on = body.outputs[i] - body.inputs[0];
      if (passed_on >= node.input_count || model_.inputs_of(node)[passed_on] == none) return false;
    }
    return true;
  }

  bool remove_uncalled() {
    Vec<GraphId> pending(arena_);
    pending.push_back(first_graph_);
    for (size_t i = 0; i < pending.size(); ++i) {
      visit_operators(pending[i], [&](const OperatorRecord& op) {
        if (op.function == none || std::exchange(callees_[op.function].is_called, true)) return;
        pending.push_back(callees_[op.function].first_graph);
      });
    }
    for (FunctionId id = 0; id < callees_.size(); ++id) {
      if (!callees_[id].is_called) patch_.remove_function({&model_, id});
    }
    return pending.size() <= callees_.size();
  }

  // A chain of calls may be as long as the file, so the graphs wait on a stack: first to be opened, then to be summed.
  bool measure() {
    enum class State : uint8_t { closed, open, summed };
    Vec<State> states(arena_);
    Vec<GraphId> stack(arena_);
    if (!sizes_.resize(model_.graphs.size()) || !states.resize(model_.graphs.size())) return false;
    for (stack.push_back(main_graph); !stack.empty() && !arena_.failed();) {
      const GraphId graph = stack.back();
      if (states[graph] == State::closed) {
        states[graph] = State::open;
        visit_needs(graph, [&](GraphId needed) { stack.push_back(needed); });
        continue;
      }
      if (std::exchange(states[graph], State::summed) == State::open) sum(graph);
      stack.pop_back();
    }
    return !arena_.failed();
  }

  void visit_graphs(std::span<const AttributeId> attributes, const auto& visit) const {
    for (const AttributeId attribute : attributes) {
      for (const GraphId graph : model_.attributes[attribute].graphs()) visit(graph);
    }
  }

  std::span<const AttributeId> defaults_for(GraphId graph) const {
    const FunctionId function = model_.graphs[graph].function;
    if (function == none || model_.functions[function].body != graph) return {};
    return model_.functions[function].defaults;
  }

  void visit_needs(GraphId graph, const auto& visit) const {
    visit_graphs(defaults_for(graph), visit);
    for (const NodeId id : model_.graphs[graph].nodes) {
      const NodeRecord& node = model_.nodes[id];
      visit_graphs(model_.attributes_of(node), visit);
      if (is_call_[node.op]) visit(model_.functions[callee(node)].body);
    }
  }

  InlinedSize size_of(std::span<const AttributeId> attributes) const {
    InlinedSize size;
    visit_graphs(attributes, [&](GraphId graph) { size.add(sizes_[graph]); });
    for (const AttributeId attribute : attributes)
      size.add({0, model_.attributes[attribute].reference.empty() ? 0U : 1U});
    return size;
  }

  // A long list costs as much to copy as many nodes.
  static InlinedSize width_of(size_t items) { return {items / 16, 0}; }

  // A call counts as one node at least, since it is one until its round comes.
  void sum(GraphId graph) {
    InlinedSize& size = sizes_[graph];
    for (const NodeId id : model_.graphs[graph].nodes) {
      const NodeRecord& node = model_.nodes[id];
      const bool is_inlined = is_call_[node.op] && callees_[callee(node)].agrees;
      const InlinedSize body = is_inlined ? sizes_[model_.functions[callee(node)].body] : InlinedSize();
      size.add({std::max<uint64_t>(body.nodes, 1), 0});
      size.add(width_of(size_t{node.input_count} + node.output_count + node.attribute_count));
      size.add(size_of(model_.attributes_of(node)), std::max<uint64_t>(body.references, 1));
    }
    const GraphRecord& record = model_.graphs[graph];
    size.add(width_of(record.inputs.size() + record.outputs.size() + defaults_for(graph).size()));
    size.add({size_of(defaults_for(graph)).nodes, 0}, size.references);
  }

  const ModelData& model_;
  Patch& patch_;
  Arena& arena_;
  Vec<Callee> callees_{arena_};
  GraphId first_graph_ = none;       // of those outside functions
  Vec<GraphId> next_graph_{arena_};  // in the same function, or outside them
  Vec<bool> is_call_{arena_};        // by OperatorId
  HashTable<OpsetRecord> opsets_{arena_};
  Vec<InlinedSize> sizes_{arena_};  // by GraphId
};

}  // namespace

bool inline_functions(const Model& model, Patch& patch, uint64_t most_nodes) {
  if (model.function_count() == 0) return false;
  Arena scratch(model.data().arena.remaining());
  const bool changes = CallInliner(model.data(), patch, scratch).run(most_nodes);
  if (scratch.failed()) patch.fail(scratch.status());
  return changes || scratch.failed();
}

}  // namespace symshape::detail
