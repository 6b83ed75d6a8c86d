#include "fold/open_dims.hpp"

#include <algorithm>

#include "registry/row.hpp"

namespace symshape::detail {
namespace {

class OpenDimFinder {
 public:
  OpenDimFinder(const Results& results, Vec<bool>& is_open) : results_(results), is_open_(is_open) {}

  void run() {
    if (model_.graphs.size() == 1 ||
        std::ranges::none_of(model_.nodes, [&](const NodeRecord& node) { return has_scan_outputs(node); }))
      return;
    if (is_open_.resize(model_.values.size()) && survey_functions()) visit_graph(main_graph, false);
  }

 private:
  bool has_scan_outputs(const NodeRecord& node) const {
    const OperatorRecord& op = model_.operators[node.op];
    return op.domain == onnx_domain && op.name == "Loop" && node.output_count + 2U > node.input_count;
  }

  // A function's values have no types to go by. Once one has such a Loop, any that calls another may reach it.
  bool survey_functions() {
    if (!may_scan_.resize(model_.functions.size())) return false;
    const auto mark_functions_with = [&](const auto& is_wanted) {
      for (const NodeRecord& node : model_.nodes) {
        const FunctionId function = model_.graphs[node.graph].function;
        if (function != none && is_wanted(node)) may_scan_[function] = true;
      }
    };
    mark_functions_with([&](const NodeRecord& node) { return has_scan_outputs(node); });
    if (may_scan_.contains(true))
      mark_functions_with([&](const NodeRecord& node) { return model_.operators[node.op].function != none; });
    return true;
  }

  bool has_open(std::span<const ValueId> values) const {
    return std::ranges::any_of(values, [&](ValueId id) { return id != none && is_open_[id]; });
  }

  void mark(std::span<const ValueId> values) {
    for (const ValueId id : values) {
      if (id != none) is_open_[id] = true;
    }
  }

  bool may_be_left_open(ValueId scan_output) const {
    const TypeNode* type = scan_output == none ? nullptr : results_.type_of(scan_output);
    return type && !type->dims.empty() && !results_.algebra.proves(at_least(type->dims[0], 1)) &&
           !std::ranges::all_of(type->dims.subspan(1), [](Expr dim) { return dim.constant().has_value(); });
  }

  void visit_graph(GraphId graph, bool is_all_open) {
    if (is_all_open) mark(model_.graphs[graph].inputs);
    for (const NodeId id : model_.graphs[graph].nodes) visit_node(model_.nodes[id], is_all_open);
  }

  // A subgraph's facts rest on its node's inputs, and an iteration gets what the last one gave.
  void visit_node(const NodeRecord& node, bool is_all_open) {
    const FunctionId callee = model_.operators[node.op].function;
    const bool is_given_open = is_all_open || has_open(model_.inputs_of(node)) || (callee != none && may_scan_[callee]);
    bool is_open = is_given_open;
    model_.for_each_subgraph(node, [&](GraphId graph) {
      visit_graph(graph, is_given_open);
      if (is_given_open || !has_open(model_.graphs[graph].outputs)) return;
      is_open = true;
      if (!model_.graphs[graph].inputs.empty()) visit_graph(graph, true);
    });
    const std::span<const ValueId> outputs = model_.outputs_of(node);
    if (is_open) return mark(outputs);
    if (!has_scan_outputs(node) || node.input_count < 2) return;
    for (const ValueId output : outputs.subspan(node.input_count - 2U)) {
      if (may_be_left_open(output)) is_open_[output] = true;
    }
  }

  const Results& results_;
  const ModelData& model_ = results_.model;
  Vec<bool>& is_open_;
  Vec<bool> may_scan_{is_open_.arena()};  // by FunctionId
};

}  // namespace

void find_open_dims(const Results& results, Vec<bool>& is_open) { OpenDimFinder(results, is_open).run(); }

}  // namespace symshape::detail
