// Bounds on formulas with opaque symbols, through those symbols' own bounds.
#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {
namespace {

class BoundFinder {
 public:
  BoundFinder(AlgebraState& state, SymbolId first) : state_(state), first_(first), steps_(state.budgets.proof_steps) {}

  Poly find(Poly poly, bool upper) {
    poly = simplify(poly);
    if (!poly || is_clear(poly->summary)) return poly;
    const Nesting nesting(state_);
    if (!nesting.too_deep() && steps_ > 0) {
      --steps_;
      const Term* max0 = linear_term(poly, AtomKind::max0);
      const bool by_cases = max0 && !is_clear(max0->monomial->summary);
      if (const Poly bound = by_cases ? of_extremum(poly, *max0, upper) : of_terms(poly, upper)) return simplify(bound);
    }
    return end_of(interval_of(poly), upper);
  }

 private:
  bool is_clear(const Summary& summary) const { return !summary.has(Summary::opaque) || summary.newest < first_; }

  Poly end_of(Interval range, bool upper) {
    const int64_t end = upper ? range.high : range.low;
    return end == INT64_MAX ? Poly() : constant(state_, end);
  }

  // A minimum is at most any one of its values, and a maximum at least any one; the other bound needs them all. If the
  // opaque k has no upper bound, `min(k, n)` still has n, but `max(k, n)` has none.
  Poly of_extremum(Poly poly, const Term& term, bool upper) {
    const bool is_maximum = term.coefficient.is_positive();
    Vec<Poly> bounds(state_.arena);
    for (const Poly value : extremum_values(poly, term)) {
      const Poly bound = find(value, upper);
      if (bound || is_maximum == upper) bounds.push_back(bound);
    }
    return is_maximum ? make_max(bounds.view()) : make_min(bounds.view());
  }

  Poly of_terms(Poly poly, bool upper) {
    Sum sum(state_);
    sum.add(poly->constant);
    for (const Term& term : poly->terms) {
      if (is_clear(term.monomial->summary)) {
        sum.add(term);
      } else {
        sum.add(of_product(term.monomial, upper == term.coefficient.is_positive()), term.coefficient);
      }
    }
    return sum.finish();
  }

  Poly of_product(const Monomial* monomial, bool upper) {
    if (monomial->atoms.size() == 1) return of_atom(monomial->atoms[0], upper);
    Poly product = constant(state_, 1);
    for (const Atom* atom : monomial->atoms) {
      if (interval_of(atom).low < 0) return {};
      const Poly bound = of_atom(atom, upper);
      product = product * (upper ? bound : make_max(bound, constant(state_, 0)));
    }
    return product;
  }

  Poly of_atom(const Atom* atom, bool upper) {
    if (is_clear(atom->summary)) return atom->self;
    if (atom->is_symbol()) return of_symbol(atom, upper);
    if (atom->kind == AtomKind::max0) return find(atom->self, upper);
    const Poly bound = atom->kind == AtomKind::floor ? of_floor(atom, upper) : Poly();
    return bound ? bound : end_of(interval_of(atom), upper);
  }

  Poly of_floor(const Atom* atom, bool upper) {
    const Poly dividend = atom->arguments[0];
    const Poly divisor = atom->arguments[1];
    if (!prove_nonnegative(divisor - 1)) return {};
    const Poly dividend_bound = find(dividend, upper);
    if (!is_clear(divisor->summary) && !prove_nonnegative(dividend_bound)) return {};
    const Poly divisor_bound = find(divisor, !upper);
    return make_floor(dividend_bound, make_max(divisor_bound, constant(state_, 1)));
  }

  Poly of_symbol(const Atom* symbol, bool upper) {
    const SymbolRecord& record = state_.symbols[symbol->id()].record;
    if (record.kind != SymbolKind::opaque) return symbol->self;
    const Poly both[] = {find(Poly(upper ? record.high : record.low), upper), end_of(symbol->facts.range, upper)};
    if (!both[0] || !both[1]) return both[0] ? both[0] : both[1];
    const bool is_narrowed =
        upper ? symbol->facts.range.high < record.range.high : symbol->facts.range.low > record.range.low;
    if (!is_narrowed) return both[0];
    return upper ? make_min(both) : make_max(both);
  }

  AlgebraState& state_;
  SymbolId first_;
  uint32_t steps_;
};

}  // namespace

Poly bound_of(Poly poly, SymbolId first, bool upper) {
  return poly ? BoundFinder(*poly->state, first).find(poly, upper) : poly;
}

}  // namespace symshape::detail::symbolic
