// Formulas as text. The spelling depends on the symbols' names and own ranges, and never on the facts.
#pragma once

#include "algebra/polynomial.hpp"

namespace symshape::detail::symbolic {

// Choosing a spelling (spelling.cpp). The results hold shown_ atoms, whose arguments are yet to be spelled.

/// Restores `%`, `min`, `max` and summands folded into a floor.
Poly respell_atoms(Poly known);
/// respell_atoms(), then factors. It is remembered.
Poly shown_form(Poly known);
/// Null when the arena fails.
Printed* printed_of(Poly known);

// Undoing it (unspelling.cpp).

/// What respell_atoms() gave, or a part of it, in the normal form again. It consults no fact.
Poly without_shown_atoms(Poly poly);

// Writing it (print.cpp).

void write_formula(Text& text, AlgebraState& state, Poly poly);
/// As it stands alone. It is remembered.
std::string_view text_of(Poly poly);
/// Notes a symbol's new name.
void index_name(AlgebraState& state, SymbolId id);
/// Whether some symbol has this name, and it would need backticks in a formula.
bool is_odd_symbol_name(const AlgebraState& state, std::string_view text);

}  // namespace symshape::detail::symbolic
