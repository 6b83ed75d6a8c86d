// Tells formulas that differ from formulas that are only spelt differently, where the prover cannot.
#pragma once

#include "symshape/detail/algebra.hpp"

namespace symshape::detail {

enum class SearchEffort : uint8_t { one_trial, full };

/// Whether it finds sizes that the facts allow, and at which the closed form is not 0. The facts stay as they are.
bool is_sometimes_nonzero(Algebra& algebra, Expr formula, SearchEffort effort);

}  // namespace symshape::detail
