// Local functions.
#pragma once

#include "context/context.hpp"
#include "engine/engine.hpp"

namespace symshape::detail {

/// Infers the function's body on this node's inputs and attributes.
void call_function(Context& op);

/// As Engine::run_nested(), for a graph that a call or a default gave to the current function. It may run several
/// times, so its values are not reported, like a function's own.
bool run_passed_graph(Engine& engine, GraphId graph);

}  // namespace symshape::detail
