// A round on sizes. It finds what is equivalent, then from the outputs back which nodes do the real work, and then
// gives those their size tensors, in order, each by the cheapest way from what is there by then.
#include <algorithm>

#include "fold/equivalents.hpp"
#include "fold/operands.hpp"
#include "fold/rounds.hpp"
#include "fold/size_maker.hpp"

namespace symshape::detail {
namespace {

class Simplifier {
 public:
  Simplifier(SizeFacts& facts, Rewrite& rewrite, bool remakes_sizes)
      : facts_(facts), rewrite_(rewrite), equivalents_(facts, rewrite, remakes_sizes) {}

  void run() {
    if (!equivalents_.find() || !is_needed_.resize(model_.values.size()) || !is_working_.resize(model_.nodes.size()))
      return;
    mark_working_nodes(main_graph);
    supply_graph(main_graph);
  }

 private:
  // A graph's output keeps its name, so it can have another source only if its node goes with it.
  bool is_replaceable_output(ValueId output, GraphId graph) const {
    const ValueRecord& value = model_.values[output];
    return value.graph == graph && value.producer != none && model_.nodes[value.producer].output_count == 1 &&
           !rewrite_.is_constant(output) && !rewrite_.stays_unread(value.producer) &&
           (facts_.identity_takes(output) || facts_.standard_op(model_.nodes[value.producer]) == "Identity");
  }

  void need(Ref ref) {
    if (const SizeTensor* tensor = equivalents_.remade(ref)) return maker_.expect(*tensor);
    if (rewrite_.is_original(ref)) is_needed_[ref] = true;
  }

  void mark_working_nodes(GraphId graph) {
    const GraphRecord& record = model_.graphs[graph];
    for (const ValueId output : record.outputs) {
      if (output == none) continue;
      if (is_replaceable_output(output, graph)) need(equivalents_.stand_in(output));
      if (!is_replaceable_output(output, graph)) is_needed_[output] = true;
    }
    for (size_t at = record.nodes.size(); at-- > 0;) {
      const NodeId id = record.nodes[at];
      const std::span<const ValueId> outputs = model_.outputs_of(model_.nodes[id]);
      const auto is_read = [&](ValueId output) {
        return output != none && (is_needed_[output] || equivalents_.is_origin_in_use(output));
      };
      if (std::ranges::none_of(outputs, is_read) && !rewrite_.stays_unread(id)) continue;
      is_working_[id] = true;
      for (size_t i = 0; i < rewrite_.operands(id).size(); ++i) {
        if (equivalents_.substitutes(id, i).empty()) need(rewrite_.operands(id)[i]);
      }
      model_.for_each_subgraph(model_.nodes[id], [&](GraphId inner) { mark_working_nodes(inner); });
    }
  }

  void supply_graph(GraphId graph) {
    const GraphRecord& record = model_.graphs[graph];
    for (const std::span<const ValueId> given : {record.inputs, record.initializers}) {
      for (const ValueId id : given) {
        maker_.offer_value(id);
        maker_.offer_shape(id, id);
      }
    }
    for (const NodeId id : record.nodes) {
      if (facts_.arena.failed()) return;
      if (is_working_[id]) supply_node(id);
      for (const ValueId output : model_.outputs_of(model_.nodes[id])) {
        if (output != none) offer(output, is_working_[id]);
      }
    }
    for (const ValueId output : record.outputs) {
      if (output != none && is_replaceable_output(output, graph))
        rewrite_.give_output(output, supplied(equivalents_.stand_in(output)));
    }
  }

  void offer(ValueId output, bool stays) {
    if (stays) maker_.offer_value(output);
    if (!stays && equivalents_.remade(output)) maker_.offer_node(output);
    const Ref source = equivalents_.stand_in(output);
    if (!rewrite_.is_original(source)) return;
    const NodeId producer = model_.values[source].producer;
    if (producer == none || is_working_[producer]) maker_.offer_shape(output, source);
  }

  void supply_node(NodeId id) {
    for (size_t i = 0; i < rewrite_.operands(id).size(); ++i) {
      const Ref operand = rewrite_.operands(id)[i];
      rewrite_.set_operand(id, i, equivalents_.substitutes(id, i).empty() ? supplied(operand) : substituted(id, i));
    }
    model_.for_each_subgraph(model_.nodes[id], [&](GraphId inner) { supply_graph(inner); });
  }

  // It is made in the graph that had it, so that nothing moves into a loop.
  Ref supplied(Ref ref) {
    const SizeTensor* tensor = equivalents_.remade(ref);
    const Way* way = tensor ? maker_.find_way(*tensor, model_.values[ref].graph) : nullptr;
    return way ? maker_.take(*way, model_.values[ref].graph) : ref;
  }

  Ref substituted(NodeId id, size_t index) {
    const GraphId graph = model_.nodes[id].graph;
    const Ref own = rewrite_.operands(id)[index];
    const std::span<const SizeTensor* const> all = equivalents_.substitutes(id, index);
    auto ready = std::ranges::find_if(all, [](const SizeTensor* tensor) { return tensor->is_constant; });
    const SizeTensor* own_tensor = equivalents_.remade(own);
    if (ready == all.end() && own_tensor && maker_.is_at_hand(*own_tensor, graph)) return supplied(own);
    if (ready == all.end())
      ready = std::ranges::find_if(all, [&](const SizeTensor* tensor) { return maker_.is_at_hand(*tensor, graph); });

    const Way* best =
        ready == all.end() && own_tensor ? maker_.find_way(*own_tensor, model_.values[own].graph) : nullptr;
    const SizeTensor* chosen = nullptr;
    for (const SizeTensor* tensor : ready == all.end() ? all : std::span(ready, 1)) {
      const Way* way = maker_.find_way(*tensor, graph);
      if (!way || (best && best->cost <= way->cost)) continue;
      best = way;
      chosen = tensor;
    }
    if (!chosen) return supplied(own);
    adapt_to_substitute(facts_, rewrite_, id, *chosen);
    return maker_.take(*best, graph);
  }

  SizeFacts& facts_;
  Rewrite& rewrite_;
  const ModelData& model_ = facts_.model;
  Equivalents equivalents_;
  SizeMaker maker_{facts_, rewrite_};
  Vec<bool> is_needed_{facts_.arena};   // by ValueId
  Vec<bool> is_working_{facts_.arena};  // by NodeId
};

}  // namespace

bool simplify_sizes(const Results& results, Arena& scratch, Patch& patch) {
  SizeFacts facts(results, scratch);
  // Each size is remade at its own least cost, which can be more in all. The model's own nodes are the fallback.
  for (const bool remakes_sizes : {true, false}) {
    Rewrite rewrite(facts);
    const Burden before = rewrite.original_burden();
    if (!scratch.failed()) Simplifier(facts, rewrite, remakes_sizes).run();
    const Burden after = rewrite.prune();
    if (scratch.failed() || results.arena.failed()) return false;
    if (after >= before) continue;
    rewrite.describe(patch);
    return true;
  }
  return false;
}

}  // namespace symshape::detail
