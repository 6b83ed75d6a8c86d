// The graph's inputs: their symbols, and what the caller says of them.
#pragma once

#include "engine/engine.hpp"
#include "symshape/detail/formula_text.hpp"

namespace symshape::detail {

/// Gives the main graph's inputs their types, and assumes the caller's conditions.
Status bind_inputs(Engine& engine);

/// Appends the name with `_` for whatever an identifier cannot hold.
void append_identifier(Text& text, std::string_view name);

NameResolver resolver_for(NameTable& names);

}  // namespace symshape::detail
