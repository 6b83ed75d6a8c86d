// Local functions.
#pragma once

#include "context/context.hpp"
#include "engine/engine.hpp"

namespace symshape::detail {

/// Infers the function's body on this node's inputs and attributes.
void call_function(Context& op);

}  // namespace symshape::detail
