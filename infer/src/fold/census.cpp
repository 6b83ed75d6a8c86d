// What a model has, before folding and after.
#include "fold/fold_data.hpp"

namespace symshape::detail {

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
