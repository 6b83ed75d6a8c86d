// The types that a model declares for its outputs and inner values. They are often stale, so they are not trusted.
#pragma once

#include "context/context.hpp"
#include "engine/engine.hpp"

namespace symshape::detail {

/// Stands in for the rule of an unknown operator: its outputs take their declared types, or a guess, or stay unknown.
void use_declarations(Context& op);

/// Reports the declarations that differ from the final types, and returns whether there are any.
bool report_conflicts(Engine& engine);

}  // namespace symshape::detail
