// From the algebra's symbols to those of the report.
#pragma once

#include "results/results.hpp"

namespace symshape::detail {

class SymbolIndex {
 public:
  SymbolIndex(Arena& arena, Results& results) : results_(results), symbols_(arena) {
    if (!symbols_.resize(results.algebra.symbol_count())) return;
    for (const Symbol& symbol : results.symbols) {
      if (const std::optional<SymbolId> id = results.algebra.as_symbol(symbol.expr)) symbols_[*id] = &symbol;
    }
  }

  /// Null for an opaque symbol that no final type mentions.
  const Symbol* find(SymbolId id) const { return id < symbols_.size() ? symbols_[id] : nullptr; }

  /// A closed form that is no less than the size. Unknown if there is none.
  Expr upper_bound(Expr size) const {
    if (size.is_closed() || !size.known()) return size;
    Algebra& algebra = results_.algebra;
    // The report's bound was found under all facts, those about opaque symbols included.
    const Symbol* symbol = find(algebra.as_symbol(size).value_or(none));
    const Expr bound = symbol ? symbol->high : algebra.polish(algebra.upper_bound(size));
    return bound.is_closed() ? bound : Expr();
  }

 private:
  Results& results_;
  Vec<const Symbol*> symbols_;  // by SymbolId
};

/// False for a null value, and for one of another model.
inline bool belongs_to(Value value, const ModelData& model) { return value && value == Value(&model, value.index()); }

/// The failure of either arena.
inline Status status_of(const Arena& own, const Results& results) {
  return own.failed() ? own.status() : results.arena.failed() ? results.arena.status() : Status();
}

}  // namespace symshape::detail
