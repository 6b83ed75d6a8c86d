// What a model has, before folding and after.
#include <algorithm>

#include "fold/fold_data.hpp"
#include "symshape/detail/text.hpp"

namespace symshape::detail {
namespace {

/// What keeps something from being constant.
struct Variation {
  static constexpr SymbolId last_bit = 63;  // stands for all later symbols

  void add(const Variation& other) {
    symbols |= other.symbols;
    if (!cause) cause = other.cause;
  }
  bool is_empty() const { return symbols == 0 && !cause; }

  uint64_t symbols = 0;  // a bit for each of the inputs' symbols
  const Unknown* cause = nullptr;
};

class Census {
 public:
  Census(FoldData& data, Arena& scratch, bool has_inlined) : data_(data), arena_(scratch), has_inlined_(has_inlined) {}

  void take() {
    if (!data_.leftover_of_node.resize(model_.nodes.size(), none) ||
        !data_.leftover_of_function.resize(model_.functions.size(), none) || !of_value_.resize(model_.values.size()) ||
        !has_other_opset_.resize(model_.functions.size())) {
      return;
    }
    if (has_inlined_) find_other_opsets();
    visit_graph(main_graph);
    for (size_t i = 0; i < called_.size();) {
      const Called next = called_[i++];
      reach_calls_in(next.graph, next.leftover);
    }
    for (size_t i = 0; i < grounds_.size(); ++i) data_.leftovers[i].text = text_of(grounds_[i]);
  }

 private:
  using Kind = Leftover::Kind;

  /// Nodes are grouped by the words and the cause. The text is the words, and then the cause or all their symbols.
  struct Ground {
    Kind kind = Kind::other;
    std::string_view words;
    Variation variation = {};
  };
  /// Calls may be nested as deeply as the file is long, so the graphs that they reach wait in a list.
  struct Called {
    GraphId graph;
    uint32_t leftover;
  };
  struct KnownFormula {
    Expr formula;
    Variation variation;
  };

  // In the standard domain, runtimes prefer their own kernels.
  FunctionId callee_of(NodeId id) const {
    const OperatorId op = model_.nodes[id].op;
    return model_.operators[op].domain.empty() && results_.has_built_in_rule[op] ? none : model_.operators[op].function;
  }

  void find_other_opsets() {
    HashTable<OpsetRecord> imports(arena_);
    for (const OpsetRecord& import : model_.opsets) imports.insert(model_.hash(import.domain), import);
    for (const NodeRecord& node : model_.nodes) {
      const FunctionId function = model_.graphs[node.graph].function;
      const OperatorRecord& op = model_.operators[node.op];
      if (function == none || op.opset == 0) continue;
      const auto differs = [&](const OpsetRecord& it) { return it.domain == op.domain && it.version != op.opset; };
      if (imports.find(model_.hash(op.domain), differs)) has_other_opset_[function] = true;
    }
  }

  void reach(FunctionId function, uint32_t leftover) {
    if (function == none || leftover == none || data_.leftover_of_function[function] != none) return;
    data_.leftover_of_function[function] = leftover;
    called_.push_back({model_.functions[function].body, leftover});
    for (const AttributeId id : model_.functions[function].defaults) {
      for (const GraphId graph : model_.attributes[id].graphs()) called_.push_back({graph, leftover});
    }
  }

  void reach_calls_in(GraphId graph, uint32_t leftover) {
    for (const NodeId id : model_.graphs[graph].nodes) {
      reach(callee_of(id), leftover);
      model_.for_each_subgraph(model_.nodes[id], [&](GraphId inner) { reach_calls_in(inner, leftover); });
    }
  }

  // It gives what the size nodes in the graph vary with.
  Variation visit_graph(GraphId graph) {
    Variation all;
    for (const NodeId id : model_.graphs[graph].nodes) {
      if (!arena_.failed()) all.add(visit_node(id));
    }
    return all;
  }

  Variation visit_node(NodeId id) {
    const NodeRecord& node = model_.nodes[id];
    const OperatorRecord& op = model_.operators[node.op];
    const bool is_if = op.domain.empty() && op.name == "If" && node.input_count == 1;
    const FunctionId callee = callee_of(id);
    if (is_if) enter(id, ground_of_branch(model_.inputs_of(node)[0]));
    if (callee != none) reach(callee, enter(id, ground_of_call(callee)));
    Variation inherited;
    model_.for_each_subgraph(node, [&](GraphId inner) { inherited.add(visit_graph(inner)); });
    if (results_.role_of(id) != Role::sizes) return {};

    for (const ValueId input : model_.inputs_of(node)) {
      if (input != none) inherited.add(computes_sizes(input) ? of_value_[input] : of_shape(input));
    }
    Variation all;
    bool builds_tensor = false;
    for (const ValueId output : model_.outputs_of(node)) {
      if (output == none) continue;
      // Its formulas are more exact: one dim of a shape follows only its own symbols.
      const Variation own = of_elements(output);
      const Variation of_dims = of_shape(output);
      of_value_[output] = own.is_empty() ? inherited : own;
      of_value_[output].add(of_dims);
      all.add(of_value_[output]);
      builds_tensor |= !of_dims.is_empty() || is_large(output);
    }
    if (is_if || callee != none) return all;
    enter(id, builds_tensor ? ground_of(all, Kind::tensor, "tensors whose shapes follow ")
                            : ground_of(all, Kind::symbols, "sizes that follow "));
    return all;
  }

  bool computes_sizes(ValueId value) const {
    const NodeId producer = model_.values[value].producer;
    return producer != none && results_.role_of(producer) == Role::sizes;
  }

  bool is_large(ValueId value) const {
    const TypeNode* type = results_.type_of(value);
    const int64_t most = most_folded_elements(DataType::int64);
    int64_t count = 1;
    for (const Expr dim : type ? type->dims : std::span<const Expr>())
      count = std::min(count * std::clamp<int64_t>(dim.constant().value_or(1), 0, most + 1), most + 1);
    return count > most;
  }

  Variation of_formula(Expr formula) {
    if (!formula.known() || formula.constant()) return {};
    const uint64_t hash = mix(0, formula.node());
    const KnownFormula* known = formulas_.find(hash, [&](const KnownFormula& it) { return it.formula == formula; });
    if (known) return known->variation;
    Variation variation;
    mentioned_.truncate(0);
    results_.algebra.collect_symbols(formula, mentioned_);
    for (const SymbolId id : mentioned_) {
      if (id < results_.input_symbol_count) {
        variation.symbols |= uint64_t{1} << std::min(id, Variation::last_bit);
      } else if (const Symbol* opaque = results_.find_symbol(id)) {
        variation.add({0, opaque->cause});
      }
    }
    formulas_.insert(hash, {formula, variation});
    return variation;
  }

  Variation of_shape(ValueId value) {
    const TypeNode* type = results_.type_of(value);
    Variation variation{0, data_.stage->inference.cause_of(Value(&model_, value))};
    for (const Expr dim : type ? type->dims : std::span<const Expr>()) variation.add(of_formula(dim));
    return variation;
  }

  // Empty unless each has a formula.
  Variation of_elements(ValueId value) {
    Variation variation;
    for (const Expr element : results_.elements_of(value)) {
      if (!element.known()) return {};
      variation.add(of_formula(element));
    }
    return variation;
  }

  static Ground ground_of(const Variation& variation, Kind kind, std::string_view words) {
    if (const Unknown* cause = variation.cause)
      return {cause->reason == Reason::contents ? Kind::contents : Kind::unknown, "no closed form: ", {0, cause}};
    if (variation.symbols == 0) return {Kind::other, "no symbol is involved, but folding has no constant for them"};
    return {kind, words, variation};
  }

  Ground ground_of_branch(ValueId condition) {
    if (condition == none) return ground_of({}, Kind::other, {});
    const Variation variation = computes_sizes(condition) ? of_value_[condition] : of_elements(condition);
    const NodeId producer = model_.values[condition].producer;
    const bool reads_contents =
        producer == none ? !results_.is_initialized(condition) : results_.role_of(producer) > Role::sizes;
    if (variation.is_empty() && reads_contents) return {Kind::contents, "a tensor's contents choose the branch"};
    return ground_of(variation, Kind::branch, "branches that follow ");
  }

  Ground ground_of_call(FunctionId function) const {
    if (!has_inlined_) return {Kind::call, "functions are not folded"};
    if (has_other_opset_[function]) return {Kind::not_inlined, "the function imports other opsets than the model"};
    return {Kind::not_inlined, "inlining would pass a limit, or the call does not fit its function"};
  }

  std::string_view text_of(const Ground& ground) const {
    Text text(arena_);
    text << ground.words << (ground.variation.cause ? ground.variation.cause->text : "");
    const char* separator = "";
    for (SymbolId id = 0; id <= Variation::last_bit; ++id) {
      if ((ground.variation.symbols >> id & 1) == 0) continue;
      text << std::exchange(separator, ", ");
      text << (id == Variation::last_bit ? "further symbols" : abridged(results_.algebra.symbol(id).name));
    }
    return data_.arena.copy(text.view());
  }

  // It gives the index of the node's leftover, or `none` if memory ran out.
  uint32_t enter(NodeId id, const Ground& ground) {
    const Unknown* cause = ground.variation.cause;
    const uint64_t hash = mix(ground.words.size(), cause);
    const uint32_t* earlier = indices_.find(hash, [&](uint32_t other) {
      return grounds_[other].words == ground.words && grounds_[other].variation.cause == cause;
    });
    const uint32_t index = earlier ? *earlier : static_cast<uint32_t>(grounds_.size());
    if (!earlier && (arena_.failed() || !data_.leftovers.push_back({ground.kind, {}, Node(&model_, id), 0, cause}) ||
                     !grounds_.push_back(ground) || !indices_.insert(hash, index))) {
      return none;
    }
    grounds_[index].variation.add(ground.variation);
    ++data_.leftovers[index].node_count;
    return data_.leftover_of_node[id] = index;
  }

  FoldData& data_;
  Arena& arena_;
  bool has_inlined_;
  const Results& results_ = data_.stage->results();
  const ModelData& model_ = results_.model;
  Vec<Variation> of_value_{arena_};    // of the size nodes' outputs
  Vec<bool> has_other_opset_{arena_};  // by FunctionId
  Vec<Called> called_{arena_};
  Vec<SymbolId> mentioned_{arena_};
  HashTable<KnownFormula> formulas_{arena_};
  Vec<Ground> grounds_{arena_};  // as the leftovers
  HashTable<uint32_t> indices_{arena_};
};

}  // namespace

Status find_leftovers(FoldData& data, const FoldOptions& fold_options) {
  Arena scratch(data.stage->results().arena.remaining());
  Census(data, scratch, fold_options.inline_functions || fold_options.repair).take();
  return data.stage->results().memory_status(scratch);
}

NodeCounts count_nodes(const Results& results) {
  NodeCounts counts;
  for (const GraphRecord& graph : results.model.graphs) {
    if (graph.function != none) continue;
    for (const NodeId id : graph.nodes) {
      const OperatorRecord& op = results.model.operators[results.model.nodes[id].op];
      counts.nodes += op.domain.empty() && op.name == "Constant" ? 0U : 1U;
      counts.size_nodes += results.role_of(id) == Role::sizes ? 1U : 0U;
    }
  }
  return counts;
}

}  // namespace symshape::detail
