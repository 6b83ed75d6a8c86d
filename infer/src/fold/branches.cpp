#include "fold/rounds.hpp"
#include "registry/row.hpp"

namespace symshape::detail {
namespace {

// Null unless the node is an If with one branch that may run.
Graph only_branch(const Results& results, NodeId id) {
  const OperatorId op = results.model.nodes[id].op;
  const Node node(&results.model, id);
  if (!results.has_built_in_rule[op] || node.domain() != onnx_domain || node.op_type() != "If") return {};
  const Graph then_branch = node.attribute("then_branch").graph();
  const Graph else_branch = node.attribute("else_branch").graph();
  if (!then_branch || !else_branch || results.may_run(then_branch.index()) == results.may_run(else_branch.index()))
    return {};
  return results.may_run(then_branch.index()) ? then_branch : else_branch;
}

bool inline_in(const Results& results, GraphId graph, Patch& patch) {
  bool has_changed = false;
  for (const NodeId id : results.model.graphs[graph].nodes) {
    if (const Graph branch = only_branch(results, id)) {
      patch.inline_graph({&results.model, id}, branch);
      has_changed = true;
      continue;
    }
    results.model.for_each_subgraph(results.model.nodes[id],
                                    [&](GraphId inner) { has_changed |= inline_in(results, inner, patch); });
  }
  return has_changed;
}

}  // namespace

bool inline_decided_branches(const Results& results, Patch& patch) { return inline_in(results, main_graph, patch); }

}  // namespace symshape::detail
