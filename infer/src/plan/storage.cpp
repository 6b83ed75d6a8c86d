#include "plan/storage.hpp"

#include <algorithm>

#include "registry/row.hpp"

namespace symshape::detail {
namespace {

class StorageFinder {
 public:
  StorageFinder(const Results& results, Storage& storage) : results_(results), storage_(storage) {}

  void find(Sharing sharing) {
    for (OperatorId op = 0; op < model_.operators.size(); ++op) traits_.push_back(results_.traits_of(op));
    if (!has_contents_.resize(model_.values.size()) || !place_of_.resize(model_.values.size(), none) ||
        !captures_.resize(model_.graphs.size()) || arena_.failed())
      return;
    mark_contents(main_graph);
    add_graph(main_graph);
    if (sharing != Sharing::none && !arena_.failed()) share(sharing);
  }

 private:
  struct Capture {
    ValueId value;
    const Capture* next;
  };

  uint32_t now() const { return static_cast<uint32_t>(storage_.steps.size()); }

  bool reads_only_sizes(const NodeRecord& node) const { return traits_[node.op].has(OperatorTraits::gives_sizes); }

  // As the nodes are written, whatever inference knows of branches and elements. Returns whether the graph reads any.
  bool mark_contents(GraphId graph) {
    const GraphRecord& record = model_.graphs[graph];
    bool reads_any = false;
    const auto read = [&](ValueId id) { return id != none && has_contents_[id]; };
    for (const ValueId id : record.inputs) has_contents_[id] = graph != main_graph || !results_.is_initialized(id);
    for (const NodeId id : record.nodes) {
      const NodeRecord& node = model_.nodes[id];
      bool reads = !reads_only_sizes(node) && std::ranges::any_of(model_.inputs_of(node), read);
      model_.for_each_subgraph(node, [&](GraphId inner) { reads = mark_contents(inner) || reads; });
      for (const ValueId output : model_.outputs_of(node)) {
        if (output != none) has_contents_[output] = reads;
      }
      reads_any = reads_any || std::ranges::any_of(model_.inputs_of(node), read);
    }
    return reads_any || std::ranges::any_of(record.outputs, read);
  }

  bool needs_room(ValueId id) const {
    if (has_contents_[id]) return true;
    return results_.role_of(model_.values[id].producer) != Role::constant && results_.size_elements_of(id).empty();
  }

  void add_value(ValueId id, uint32_t first) {
    if (place_of_[id] == none && storage_.values.push_back({id, first, now(), id}))
      place_of_[id] = static_cast<uint32_t>(storage_.values.size() - 1);
  }

  // What a subgraph captures stays until its owner is done, since it may run again.
  void use(ValueId id, GraphId reader) {
    if (id == none || place_of_[id] == none) return;
    storage_.values[place_of_[id]].last_step = now();
    const GraphId home = model_.values[id].graph;
    if (home == reader) return;
    if (const Capture* capture = arena_.make<Capture>(id, captures_[home])) captures_[home] = capture;
  }

  void add_graph(GraphId graph) {
    const GraphRecord& record = model_.graphs[graph];
    for (const ValueId id : record.inputs) {
      if (has_contents_[id]) add_value(id, now());
    }
    for (const NodeId node : record.nodes) add_node(node);
    for (const ValueId id : record.outputs) use(id, graph);
    if (graph == main_graph) return;
    // The next iteration's inputs are filled from this one's outputs.
    for (const ValueId id : record.inputs) use(id, graph);
    storage_.steps.push_back(none);
  }

  void add_node(NodeId id) {
    const NodeRecord& node = model_.nodes[id];
    const std::span<const ValueId> outputs = model_.outputs_of(node);
    const auto is_stored = [&](ValueId output) { return output != none && needs_room(output); };
    if (std::ranges::none_of(outputs, is_stored)) return;
    // Outputs are filled while the subgraphs run.
    for (const ValueId output : outputs) {
      if (output != none) add_value(output, now());
    }
    model_.for_each_subgraph(node, [&](GraphId inner) {
      if (is_planned(inner)) add_graph(inner);
    });
    for (const Capture* capture = std::exchange(captures_[node.graph], nullptr); capture; capture = capture->next)
      use(capture->value, node.graph);
    model_.for_each_subgraph(node, [&](GraphId inner) {
      if (!is_planned(inner)) use_captures(inner, node.graph);
    });
    for (const ValueId input : model_.inputs_of(node)) {
      if (!reads_only_sizes(node)) use(input, node.graph);
    }
    for (const ValueId output : outputs) use(output, node.graph);
    storage_.steps.push_back(id);
  }

  // One that was not inferred is its operator's own affair, as with BeamSearch.
  bool is_planned(GraphId graph) const {
    const GraphRecord& record = model_.graphs[graph];
    return results_.may_run(graph) && !record.outputs.empty() &&
           std::ranges::all_of(record.outputs, [&](ValueId id) { return id == none || results_.type_of(id); });
  }

  void use_captures(GraphId graph, GraphId owner_graph) {
    for (const ValueId id : model_.graphs[graph].outputs) use(id, owner_graph);
    for (const NodeId id : model_.graphs[graph].nodes) {
      for (const ValueId input : model_.inputs_of(model_.nodes[id])) use(input, owner_graph);
      model_.for_each_subgraph(model_.nodes[id], [&](GraphId inner) { use_captures(inner, owner_graph); });
    }
  }

  PlannedValue* planned(ValueId id) {
    return id == none || place_of_[id] == none ? nullptr : &storage_.values[place_of_[id]];
  }

  // Views come first, since a view that is read later keeps its input from being overwritten.
  void share(Sharing sharing) {
    Vec<uint32_t> last_use(arena_);  // by the place of an owner
    for (const PlannedValue& value : storage_.values) last_use.push_back(value.last_step);
    if (arena_.failed()) return;
    for (const bool in_place : {false, true}) {
      for (PlannedValue& value : storage_.values) {
        const NodeId producer = model_.values[value.value].producer;
        // An owner comes earlier, so it has had its turn.
        value.owner = planned(value.owner)->owner;
        if (producer == none || value.owner != value.value || (in_place && sharing != Sharing::in_place)) continue;
        const PlannedValue* host =
            in_place ? overwritten(model_.nodes[producer], value, last_use) : viewed(model_.nodes[producer]);
        if (!host) continue;
        uint32_t& last = last_use[place_of_[host->owner]];
        last = std::max(last, last_use[place_of_[value.value]]);
        value.owner = host->owner;
      }
    }
  }

  bool is_sized_tensor(ValueId id) const {
    const TypeNode* type = results_.type_of(id);
    return type && type->kind == TypeKind::tensor && type->has_rank && bits_of(type->dtype) > 0;
  }

  const PlannedValue* viewed(const NodeRecord& node) {
    if (!traits_[node.op].has(OperatorTraits::view) || node.input_count == 0 || node.output_count != 1) return nullptr;
    const ValueId input = model_.inputs_of(node)[0];
    return planned(input) && is_sized_tensor(input) && is_sized_tensor(model_.outputs_of(node)[0]) ? planned(input)
                                                                                                   : nullptr;
  }

  const PlannedValue* overwritten(const NodeRecord& node, const PlannedValue& output,
                                  std::span<const uint32_t> last_use) {
    constexpr size_t most_operands = 3;
    if (!traits_[node.op].has(OperatorTraits::elementwise) || node.output_count != 1 ||
        node.input_count > most_operands || !is_sized_tensor(output.value))
      return nullptr;
    const TypeNode& result = *results_.type_of(output.value);
    const auto lines_up = [&](ValueId id) {
      return is_sized_tensor(id) && same_items(results_.type_of(id)->dims, result.dims) &&
             bits_of(results_.type_of(id)->dtype) == bits_of(result.dtype);
    };
    for (const ValueId id : model_.inputs_of(node)) {
      const PlannedValue* operand = planned(id);
      if (!operand || last_use[place_of_[operand->owner]] != output.first_step) continue;
      // Another view of the same bytes may be broadcast, and so be read again.
      if (std::ranges::all_of(model_.inputs_of(node), [&](ValueId other) {
            return !planned(other) || planned(other)->owner != operand->owner || lines_up(other);
          }))
        return operand;
    }
    return nullptr;
  }

  const Results& results_;
  Storage& storage_;
  const ModelData& model_ = results_.model;
  Arena& arena_ = storage_.steps.arena();
  Vec<OperatorTraits> traits_{arena_};    // by OperatorId
  Vec<bool> has_contents_{arena_};        // by ValueId: it depends on what an input holds
  Vec<uint32_t> place_of_{arena_};        // by ValueId: among the storage's values
  Vec<const Capture*> captures_{arena_};  // by GraphId: its values that the running node's subgraphs read
};

}  // namespace

void find_storage(const Results& results, Sharing sharing, Storage& storage) {
  StorageFinder(results, storage).find(sharing);
}

}  // namespace symshape::detail
