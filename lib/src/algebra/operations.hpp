// What Expr and Algebra offer, on Poly: each simplifies its operands and its result, and remembers the result.
#pragma once

#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {

/// These three only fold halves.
Poly sum_of(Poly a, Poly b);
Poly difference_of(Poly a, Poly b);
Poly product_of(Poly a, Poly b);

Poly floor_of(Poly dividend, Poly divisor);
Poly maximum_of(Poly a, Poly b);
Poly minimum_of(Poly a, Poly b);
Poly indicator_of(Claim claim);
Poly selection_of(Poly condition, Poly if_true, Poly if_false);
Poly truncated_quotient_of(Poly dividend, Poly divisor);
Poly exact_quotient_of(Poly dividend, Poly divisor);
Poly exact_root_of(Poly square);
Poly with_substitution(Poly poly, const Atom* symbol, Poly value);

/// Counts an overrun if the result of an operation on known operands is unknown.
inline Expr counted(AlgebraState& state, Poly result) {
  if (!result) ++state.overruns;
  return result.expr();
}

}  // namespace symshape::detail::symbolic
