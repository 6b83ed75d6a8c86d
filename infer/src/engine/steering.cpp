// A pass over the main graph that its caller takes node by node, and whose values it may change in between.
#include "engine/engine.hpp"

namespace symshape::detail {

Status Engine::start_steered() {
  prepare();
  visits_left_ = options.limits.node_visits + model.nodes.size();
  if (!stopped()) set_initializers(model.graphs[main_graph]);
  return status();
}

// Nothing is remembered, since the caller may take back the facts on which it rests. No fork is settled.
void Engine::run_steered(NodeId node) {
  cache_.open_scope();
  run_node(node);
  cache_.close_scope();
  forks.pending_ = nullptr;
}

}  // namespace symshape::detail
