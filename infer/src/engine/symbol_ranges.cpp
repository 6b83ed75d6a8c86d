#include "engine/symbol_ranges.hpp"

#include "engine/input_symbols.hpp"

namespace symshape::detail {
namespace {

struct Bound : StatedRange {
  SymbolId symbol = none;
};

// What `slope*symbol + offset >= 0`, or `== 0`, says. Nothing for any other relation.
Bound bound_from(Arena& arena, Algebra& algebra, const Relation& relation) {
  Vec<SymbolId> symbols(arena);
  algebra.collect_symbols(relation.value, symbols);
  if (symbols.size() != 1 || relation.kind == Relation::Kind::nonzero) return {};
  const Expr offset = algebra.substitute(relation.value, symbols[0], algebra.constant(0));
  const Expr slope = algebra.exact_quotient(relation.value - offset, algebra.symbol_expr(symbols[0]));
  if (!slope.constant()) return {};

  Bound bound{{}, symbols[0]};
  const bool is_equality = relation.kind == Relation::Kind::zero;
  if (is_equality || *slope.constant() > 0) bound.range.low = ceil_div(-offset, slope).constant().value_or(INT64_MIN);
  bound.has_high = is_equality || *slope.constant() < 0;
  if (bound.has_high) bound.range.high = floor_div(-offset, slope).constant().value_or(INT64_MAX);
  return bound;
}

Bound bound_from(Arena& arena, Algebra& algebra, Clause clause) {
  Bound hull = clause.empty() ? Bound() : bound_from(arena, algebra, clause[0]);
  for (const Relation& relation : clause) {
    const Bound bound = bound_from(arena, algebra, relation);
    if (bound.symbol != hull.symbol) return {};
    if (bound.range.low < hull.range.low) hull.range.low = bound.range.low;
    if (bound.range.high > hull.range.high) hull.range.high = bound.range.high;
    hull.has_high &= bound.has_high;
  }
  return hull;
}

}  // namespace

Status stated_ranges(Engine& engine, std::span<const std::string_view> names, std::span<StatedRange> ranges) {
  if (engine.options.assumptions.empty()) return {};
  Algebra unbounded(engine.arena);
  NameTable symbols(engine.arena);
  for (const std::string_view name : names)
    symbols.add(name, unbounded.add_symbol({name, SymbolKind::named, {}, {}, {}}));

  for (const std::string_view condition : engine.options.assumptions) {
    Vec<Clause> clauses(engine.arena);
    const Status status = parse_condition(unbounded, condition, resolver_for(symbols), clauses);
    if (!status.ok()) return {status.code(), {"in the assumption '", condition, "': ", status.message()}};
    for (const Clause clause : clauses) {
      const Bound bound = bound_from(engine.arena, unbounded, clause);
      if (bound.symbol >= ranges.size()) continue;
      auto& [range, has_high] = ranges[bound.symbol];
      has_high |= bound.has_high;
      if (bound.range.low > range.low) range.low = bound.range.low;
      if (bound.range.high < range.high) range.high = bound.range.high;
    }
  }
  return {};
}

}  // namespace symshape::detail
