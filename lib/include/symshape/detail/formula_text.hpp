// Formulas and relations as text. Expr::text() prints a formula.
#pragma once

#include <span>
#include <string_view>

#include "symshape/detail/algebra.hpp"
#include "symshape/status.hpp"

namespace symshape::detail {

inline Text& operator<<(Text& text, Expr expr) { return text << expr.text(); }

/// In solved form, as a Python expression: `height % 8 == 0`, `seq <= 512`, `total == past + seq or total == 1`.
void print_clause(Text& text, Algebra& algebra, Clause clause);

/// The alternatives that print_clause() writes, in its order: `h % 4 in (0, 3)` is two equalities, and an empty clause
/// is `0 == 1`. The sides are ordinary formulas, whatever the current facts. They live in the arena; none if it fails.
std::span<const Comparison> comparisons_of(Algebra& algebra, Clause clause);
Relation relation_of(Comparison comparison);

/// Gives each name in a formula its value. It returns an unknown Expr for a name that does not exist.
struct NameResolver {
  Expr (*resolve)(void* user, std::string_view name) = nullptr;
  void* user = nullptr;
};

/// Fails with Code::invalid_argument and the column. `result` may be unknown on success, past a budget.
Status parse_formula(Algebra& algebra, std::string_view text, const NameResolver& names, Expr& result);

/// Reads comparisons (`== != <= >= < >`, `in (…)`), chained or joined by `and` and `or`, as clauses that must all hold.
/// Their relations live in the arena.
Status parse_condition(Algebra& algebra, std::string_view text, const NameResolver& names, Vec<Clause>& clauses);

}  // namespace symshape::detail
