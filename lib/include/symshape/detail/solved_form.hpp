// Turns the requirements that nodes recorded into the few that a person wants to read.
#pragma once

#include <cstdint>
#include <span>

#include "symshape/detail/algebra.hpp"

namespace symshape::detail {

struct SolvedClause {
  Clause clause;
  std::span<const uint32_t> sources;  // indices of the given clauses that it stands for; the decisive one is first
};

/// Appends clauses whose conjunction equals that of `clauses`, given the current facts, without repeated or implied
/// ones. `clauses` are in the order learned, each simplified under the earlier ones. The facts are left as they were.
/// Evaluate the result in order: a clause may divide by zero where an earlier one fails.
void solve_clauses(Algebra& algebra, std::span<const Clause> clauses, Vec<SolvedClause>& solved);

}  // namespace symshape::detail
