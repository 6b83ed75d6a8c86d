// Turns an equality into a rule that removes one of its symbols or terms.
#include "reasoning/learner.hpp"

namespace symshape::detail::symbolic {
namespace {

struct Elimination {
  const Atom* symbol = nullptr;
  Poly value;
  int rank = -1;
};

bool has_negative_term(Poly poly) {
  for (const Term& term : poly->terms) {
    if (term.coefficient.is_negative()) return true;
  }
  return false;
}

// Solves zero == 0 for the symbol in one term, which may be spelled H//m. Of several solutions the highest rank wins:
// `total == past + seq` replaces `total`, since the others would need a subtraction.
Elimination solve_for(Poly zero, const Term& term) {
  const Atom* atom = term.linear_atom();
  if (!atom || !term.coefficient.is_unit()) return {};
  const Atom* symbol = atom->is_symbol() ? atom : symbol_behind(atom);
  if (!symbol || symbol->facts.replacement) return {};
  Poly value = atom->self - zero * term.coefficient;
  if (symbol != atom) value = value * atom->divisor() + symbol->facts.residues->members[0];
  if (!value || mentions(value, symbol)) return {};
  const SymbolKind kind = zero->state->symbols[symbol->id()].record.kind;
  if (kind != SymbolKind::opaque && value->summary.has(Summary::opaque)) return {};
  return {symbol, value, 2 * static_cast<int>(kind) + (has_negative_term(value) ? 0 : 1)};
}

Elimination best_elimination(Poly zero) {
  Elimination best;
  for (const Term& term : zero->terms) {
    const Elimination next = solve_for(zero, term);
    if (next.symbol && (next.rank > best.rank || (next.rank == best.rank && next.symbol->id() > best.symbol->id()))) {
      best = next;
    }
  }
  return best;
}

// Rewriting the term that is greatest in this order cannot go on for ever, and keeps closed forms closed.
bool is_better_rewritten(const Term& a, const Term& b) {
  const Summary& first = a.monomial->summary;
  const Summary& second = b.monomial->summary;
  if (first.has(Summary::opaque) != second.has(Summary::opaque)) return first.has(Summary::opaque);
  if (first.depth != second.depth) return first.depth > second.depth;
  if (a.monomial->atoms.size() != b.monomial->atoms.size()) return a.monomial->atoms.size() > b.monomial->atoms.size();
  if (a.coefficient.is_unit() != b.coefficient.is_unit()) return a.coefficient.is_unit();
  return compare_monomials(a.monomial, b.monomial) > 0;
}

}  // namespace

bool Learner::learn_equality(Poly value) {
  if (const Elimination best = best_elimination(value); best.symbol) return replace_symbol(best.symbol, best.value);
  const Atom* only = value->terms.size() == 1 ? value->terms[0].linear_atom() : nullptr;
  if (only && only->is_floor_by_constant() && !periodic_symbol(value)) {
    // Ranges say more than a rewrite of x//c to a constant.
    if (!learn(nonnegative(value)) || !learn(nonnegative(-value))) return false;
    value = simplify(value);
    if (!value.varies()) return decide({value, Claim::Kind::zero}) != Answer::no;
  }
  learn_rewrite(value);
  return true;
}

// `(a*b) % 6 == 0` is `a*b - 6*(a*b//6) == 0`, and gives no symbol's value. Its deepest term is rewritten, so that
// `12*(a*b//6)` simplifies to `2*a*b`.
void Learner::learn_rewrite(Poly value) {
  const Term* best = &value->terms[0];
  for (const Term& term : value->terms.subspan(1)) {
    if (is_better_rewritten(term, *best)) best = &term;
  }
  // The rewrite must not undo the spelling of H as m*(H//m).
  const bool is_safe = !best->linear_atom() || !symbol_behind(best->linear_atom());
  add_fact({{value, Claim::Kind::zero}, {}, is_safe ? best : nullptr});
}

bool Learner::learn_own_bounds(const Atom* symbol, Poly value) {
  const SymbolRecord record = state_.symbols[symbol->id()].record;
  return learn(nonnegative(value - Poly(record.low))) && learn(nonnegative(Poly(record.high) - value));
}

// The value inherits what was known of the symbol: after `n <= 512`, replacing `n` by `a + b` learns `a + b <= 512`.
bool Learner::replace_symbol(const Atom* symbol, Poly value) {
  const AtomFacts before = symbol->facts;
  set_facts(symbol, {before.range, value, nullptr});
  if (before.range.low != INT64_MIN && !learn(nonnegative(value - before.range.low))) return false;
  // The default bound would be tried in every later proof, and settle none.
  if (before.range.high < INT32_MAX && !learn(nonnegative(-value + before.range.high))) return false;
  if (!learn_own_bounds(symbol, value)) return false;
  if (before.residues) {
    const Atom* heir = value.as_atom();
    if (heir && heir->is_symbol() && !heir->facts.replacement) {
      if (!narrow(heir, {}, before.residues)) return false;
    } else if (value.is_constant() && value->constant.is_small() &&
               !before.residues->allows(value->constant.clamped())) {
      return false;
    }
  }
  return restate_facts(symbol);
}

}  // namespace symshape::detail::symbolic
