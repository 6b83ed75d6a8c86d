#include <algorithm>

#include "fold/rounds.hpp"
#include "fold/size_facts.hpp"
#include "registry/row.hpp"

namespace symshape::detail {
namespace {

class BranchInliner {
 public:
  BranchInliner(const Results& results, Arena& scratch, Patch& patch)
      : results_(results), scratch_(scratch), patch_(patch) {}

  bool inline_in(GraphId graph) {
    bool has_changed = false;
    for (const NodeId id : model_.graphs[graph].nodes) {
      if (const Graph branch = only_branch(id); branch && can_replace(id, branch.index())) {
        patch_.inline_graph({&model_, id}, branch);
        has_changed = true;
        continue;
      }
      model_.for_each_subgraph(model_.nodes[id], [&](GraphId inner) { has_changed |= inline_in(inner); });
    }
    return has_changed;
  }

 private:
  // Null unless the node is an If with one branch that may run.
  Graph only_branch(NodeId id) const {
    const Node node(&model_, id);
    if (!results_.has_built_in_rule[model_.nodes[id].op] || node.domain() != onnx_domain || node.op_type() != "If")
      return {};
    const Graph then_branch = node.attribute("then_branch").graph();
    const Graph else_branch = node.attribute("else_branch").graph();
    if (!then_branch || !else_branch || results_.may_run(then_branch.index()) == results_.may_run(else_branch.index()))
      return {};
    return results_.may_run(then_branch.index()) ? then_branch : else_branch;
  }

  // An output that the branch only passes on, or lists twice, may take an Identity.
  bool can_replace(NodeId id, GraphId branch) {
    if (!facts_) facts_.emplace(results_, scratch_);
    const auto is_open = [&](ValueId condition) { return facts_->is_open(condition); };
    if (!is_listed_.resize(model_.values.size()) || std::ranges::any_of(model_.inputs_of(model_.nodes[id]), is_open))
      return false;
    return std::ranges::all_of(model_.graphs[branch].outputs, [&](ValueId output) {
      return output == none || facts_->identity_takes(output) ||
             (model_.values[output].graph == branch && !std::exchange(is_listed_[output], true));
    });
  }

  const Results& results_;
  const ModelData& model_ = results_.model;
  Arena& scratch_;
  Patch& patch_;
  std::optional<SizeFacts> facts_;
  Vec<bool> is_listed_{scratch_};  // by ValueId
};

}  // namespace

bool inline_decided_branches(const Results& results, Arena& scratch, Patch& patch) {
  return BranchInliner(results, scratch, patch).inline_in(main_graph);
}

}  // namespace symshape::detail
