// Operations that follow from structure alone, and consult no fact. Past a budget their result is unknown.
#pragma once

#include <initializer_list>

#include "algebra/state.hpp"

namespace symshape::detail::symbolic {

// Interning (intern.cpp).

/// Negative if `a` comes first. The order depends on neither addresses nor history.
int compare_atoms(const Atom* a, const Atom* b);
/// By degree, then lexicographic, so that multiplying keeps the order.
int compare_monomials(const Monomial* a, const Monomial* b);

Poly intern_constant(AlgebraState& state, Integer value);
inline Poly constant(AlgebraState& state, Integer value) {
  const Poly recent = state.recent_constant(value.clamped());
  return recent && recent->constant == value && !state.arena.failed() ? recent : intern_constant(state, value);
}
/// The terms are in order, and none is zero.
Poly intern_sum(AlgebraState& state, Integer constant, std::span<const Term> terms);
/// The atoms are in order. Null on failure.
const Monomial* intern_product(AlgebraState& state, std::span<const Atom* const> atoms);
/// Takes the arguments as they are. There is at least one.
Poly intern_atom(AtomKind kind, std::span<const Poly> arguments);
inline Poly intern_atom(AtomKind kind, std::initializer_list<Poly> arguments) {
  return intern_atom(kind, std::span(arguments.begin(), arguments.size()));
}
Poly new_symbol(AlgebraState& state, const SymbolRecord& record);

// Sums and products (polynomial.cpp).

/// Collects terms in any order.
class Sum {
 public:
  explicit Sum(AlgebraState& state) : state_(state), spilled_(state.arena) {}

  void add(Integer value) { constant_ = plus(state_.arena, constant_, value); }
  void add(Integer coefficient, const Monomial* monomial);
  void add(const Term& term) { add(term.coefficient, term.monomial); }
  void add(Poly poly, Integer factor = 1) { add(poly, factor, &state_.unit); }
  void add(Poly poly, Integer factor, const Monomial* monomial);
  Poly finish() const;

 private:
  static constexpr size_t inline_terms = 6;  // nearly every sum has fewer
  /// To the term at this place, or as a new one before it.
  void add_at(size_t at, Integer coefficient, const Monomial* monomial);
  bool make_room();

  AlgebraState& state_;
  alignas(Term) char inline_[inline_terms * sizeof(Term)];
  Vec<Term> spilled_;
  Term* terms_ = reinterpret_cast<Term*>(inline_);
  size_t size_ = 0;
  Integer constant_;  // invalid once anything has failed
};

Poly operator+(Poly a, Poly b);
Poly operator-(Poly a, Poly b);
Poly operator*(Poly a, Poly b);
Poly operator+(Poly a, Integer b);
Poly operator*(Poly a, Integer b);
inline Poly operator-(Poly a, Integer b) { return a + -b; }
inline Poly operator-(Poly a) { return a * Integer(-1); }
Poly poly_of(AlgebraState& state, const Term& term);
inline Poly variable_part(Poly poly) { return poly ? poly - poly->constant : poly; }
inline bool leads_negative(Poly poly) { return poly.varies() && poly->terms[0].coefficient.is_negative(); }

const Monomial* multiply(AlgebraState& state, const Monomial* a, const Monomial* b);
/// Null unless `divisor` divides `dividend`.
const Monomial* cofactor(AlgebraState& state, const Monomial* dividend, const Monomial* divisor);
/// 0 if there is no such term.
Integer coefficient_of(Poly known, const Monomial* monomial);
inline bool same_terms(Poly a, Poly b) { return a && b && same_items(a->terms, b->terms); }

/// The gcd of the coefficients, without the constant.
Integer content(Poly known);
/// Divides the coefficients, which it divides exactly, and rounds the constant down.
Poly divide_terms(Poly poly, Integer divisor);
/// The greatest term, with a positive coefficient, that divides all of these. They are known, and not all 0.
Term common_factor(std::span<const Poly> polys);

/// dividend == whole*divisor + rest.
struct Division {
  Poly whole;
  Poly rest;
};
/// `whole` takes the terms that the monomial divides.
Division split(Poly poly, const Monomial* monomial);
/// By a factor from common_factor().
Poly without_factor(Poly poly, const Term& factor);
/// Polynomial division over the integers. The divisor is not 0.
Division divide(Poly dividend, Poly divisor);

/// Replaces each atom at the top level by `image(atom)`.
template <typename Image>
Poly map_atoms(Poly poly, Image image) {
  if (!poly.varies()) return poly;
  Sum change(*poly->state);
  bool changed = false;
  for (const Term& term : poly->terms) {
    Poly product;
    size_t kept = 0;
    const auto atoms = term.monomial->atoms;
    while (kept < atoms.size() && (product = image(atoms[kept])) == atoms[kept]->self) ++kept;
    if (kept == atoms.size()) {
      change.add(term);
      continue;
    }
    for (size_t i = kept + 1; i < atoms.size(); ++i) product = product * image(atoms[i]);
    change.add(product, term.coefficient, intern_product(*poly->state, atoms.first(kept)));
    changed = true;
  }
  change.add(poly->constant);
  return changed ? change.finish() : poly;
}

/// At the top level only.
Poly replace_atom(Poly poly, const Atom* atom, Poly value);
/// Whether the formula varies with exactly one symbol.
inline bool has_one_symbol(Poly poly) { return poly.varies() && poly->summary.lowest == poly->summary.newest; }
inline const Atom* only_symbol(Poly poly) { return poly->state->symbols[poly->summary.lowest].atom; }
/// At any depth.
bool mentions(Poly poly, const Atom* atom);
/// The deepest atom at the top level, and of those the last in order. Null for a constant.
const Atom* deepest_atom(Poly known);
/// The term with the deepest atom of this kind that stands alone in it. Null if there is none.
const Term* linear_term(Poly known, AtomKind kind);
/// The atoms at the top level, deepest first.
Vec<const Atom*> atoms_of(Poly known);

// Floors by constants (floor.cpp).

/// The divisor is positive.
Poly floor_by(Poly dividend, Integer divisor);
/// A formula that is negative just where this one is, without common factors and floors that have a unit coefficient.
Poly tighten(Poly poly);
/// Applies x//(2a) + (x + a)//(2a) == x//a wherever that removes terms.
Poly fold_halves(Poly poly);

// The form of maxima and steps (extremum.cpp).

/// Sorts a maximum's arguments, subtracts the first from each, and returns it: max(n, 5) is 5 + max(0, n - 5).
Poly take_out_base(Vec<Poly>& arguments);
/// 1 where the formula is not negative, else 0. It varies.
Poly step_of(Poly poly);

}  // namespace symshape::detail::symbolic
