// The graph's inputs: their symbols, and what the caller says of them.
#pragma once

#include "engine/engine.hpp"
#include "symshape/detail/formula_text.hpp"

namespace symshape::detail {

/// Gives the main graph's inputs their types and given elements, and assumes the caller's conditions.
Status bind_inputs(Engine& engine);

/// Appends the name with `_` for whatever an identifier cannot hold.
void append_identifier(Text& text, std::string_view name);

/// Without the spaces around it.
std::string_view trimmed(std::string_view text);
/// A list in an option may stand in brackets.
std::string_view without_brackets(std::string_view list);

NameResolver resolver_for(const NameTable& names);

}  // namespace symshape::detail
