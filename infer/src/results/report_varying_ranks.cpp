// A declared rank stays in a written model where none is inferred. This finds those that cannot hold in every run.
#include "engine/declarations.hpp"
#include "results/conclude.hpp"

namespace symshape::detail {
namespace {

class VaryingRankReporter {
 public:
  explicit VaryingRankReporter(Engine& engine) : engine_(engine) {}

  void report() {
    bool has_any = false;
    for (ValueId id = 0; id < model_.values.size() && !has_any; ++id) has_any = is_undecided(id) && declares_rank(id);
    if (!has_any || !varies_.resize(model_.values.size()) || !findings_.resize(engine_.causes.size())) return;
    for (const GraphRecord& graph : model_.graphs) {
      for (const NodeId node : graph.nodes) visit(node);
      if (graph.owner != none) doubt(graph.outputs);
    }
    for (CauseId cause = 0; cause < findings_.size(); ++cause) {
      if (findings_[cause].count > 0 && !findings_[cause].is_in_doubt) warn(engine_.causes[cause], findings_[cause]);
    }
  }

 private:
  struct Finding {
    ValueId first = none;
    size_t count = 0;
    bool is_in_doubt = false;  // a later node may accept only one of the ranks, as an LSTM does
  };

  bool is_undecided(ValueId id) const {
    const InferredValue* value = results_.values[id];
    return value && !value->type->has_rank && !value->type->is_container() && value->cause < engine_.causes.size() &&
           engine_.causes[value->cause].reason == Reason::undecided;
  }

  bool declares_rank(ValueId id) const { return model_.values[id].declared && model_.values[id].declared->has_rank; }

  void visit(NodeId id) {
    const NodeRecord& node = model_.nodes[id];
    bool is_passed_on = false;
    for (const ValueId output : model_.outputs_of(node)) {
      if (output == none || !is_undecided(output)) continue;
      const CauseId cause = results_.values[output]->cause;
      varies_[output] = engine_.causes[cause].node == id ? makes_rank_vary(node) : passes_rank_on(node);
      if (varies_[output] && declares_rank(output) && findings_[cause].count++ == 0) findings_[cause].first = output;
      is_passed_on |= varies_[output] && engine_.causes[cause].node != id;
    }
    if (!is_passed_on) doubt(model_.inputs_of(node));
  }

  void doubt(std::span<const ValueId> values) {
    for (const ValueId id : values) {
      if (id != none && varies_[id]) findings_[results_.values[id]->cause].is_in_doubt = true;
    }
  }

  // Branches of different ranks do, and so does a view unless the length of its second operand fixes the rank.
  bool makes_rank_vary(const NodeRecord& node) const {
    if (model_.has_subgraph(node)) return true;
    const std::span<const ValueId> inputs = model_.inputs_of(node);
    const TypeNode* second = inputs.size() > 1 && inputs[1] != none ? results_.type_of(inputs[1]) : nullptr;
    const bool has_fixed_length = second && second->dims.size() == 1 && second->dims[0].constant() > 0;
    return results_.traits_of(node.op).has(OperatorTraits::view) && !has_fixed_length;
  }

  // An operand with axes, or an attribute about them, may hide the difference or rule out all ranks but one.
  bool passes_rank_on(const NodeRecord& node) const {
    for (const AttributeId id : model_.attributes_of(node)) {
      const AttributeRecord& attribute = model_.attributes[id];
      if (attribute.kind == AttributeKind::integers || !attribute.graphs().empty() || attribute.name == "axis")
        return false;
    }
    ValueId source = none;
    for (const ValueId input : model_.inputs_of(node)) {
      const TypeNode* type = input == none ? nullptr : results_.type_of(input);
      if (!type || (type->has_rank && type->dims.empty())) continue;
      if (!varies_[input] || (source != none && results_.values[source]->cause != results_.values[input]->cause))
        return false;
      source = input;
    }
    return source != none && results_.has_built_in_rule[node.op];
  }

  void warn(const Cause& cause, const Finding& finding) {
    const ValueRecord& value = model_.values[finding.first];
    Text text(engine_.arena);
    text << '\'' << abridged(value.name) << "' is declared as "
         << DeclarationReader(engine_).type_of(value.declared, Reading::names_first)
         << ", but its rank differs from run to run: " << cause.text;
    if (finding.count > 1)
      text << "; likewise " << finding.count - 1 << (finding.count > 2 ? " more values" : " more value");
    engine_.ledger.add_warning(Diagnostic::Kind::declaration, value.producer, text);
  }

  Engine& engine_;
  const Results& results_ = engine_.results;
  const ModelData& model_ = engine_.model;
  Vec<bool> varies_{engine_.arena};       // by ValueId
  Vec<Finding> findings_{engine_.arena};  // by CauseId
};

}  // namespace

void report_varying_ranks(Engine& engine) { VaryingRankReporter(engine).report(); }

}  // namespace symshape::detail
