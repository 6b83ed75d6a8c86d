// Brings formulas into the normal form under the current facts, and back into the form that a person would write.
#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {
namespace {

template <typename Image>
Vec<Poly> map_arguments(const Atom* atom, Image image) {
  Vec<Poly> arguments(arena_of(atom->self));
  for (const Poly argument : atom->arguments) arguments.push_back(image(argument));
  return arguments;
}

// Only floor_by() makes floors by constants, so one whose dividend is unchanged is still in the normal form.
bool is_settled_floor(const Atom* atom) {
  return atom->is_floor_by_constant() && !atom->summary.has(Summary::cases) &&
         simplify(atom->arguments[0]) == atom->arguments[0];
}

Poly simplify_atom_afresh(const Atom* atom) {
  AlgebraState& state = *atom->self->state;
  if (atom->facts.replacement) return simplify(atom->facts.replacement);
  const Interval range = interval_of(atom);
  if (range.low == range.high && range.high != INT64_MAX) return constant(state, range.low);
  if (const ShiftedFloor floor = as_shifted_floor(atom); floor.symbol) return coarsest_form(floor);
  if (is_settled_floor(atom)) return atom->self;
  if (!atom->is_symbol()) return rebuild(atom, map_arguments(atom, simplify).view());
  const Residues* residues = atom->facts.residues;
  if (!residues || residues->members.size() != 1) return atom->self;
  return ShiftedFloor{atom, 0, residues->modulus()}.poly() * residues->modulus() + residues->members[0];
}

Poly simplify_atom(const Atom* atom) {
  const uint32_t version = atom->self->state->version;
  if (atom->simplified_version != version) {
    atom->simplified_version = version;
    atom->simplified = atom->self;  // ends a cycle of replacements
    if (const Poly result = simplify_atom_afresh(atom)) atom->simplified = result;
  }
  return atom->simplified;
}

bool has_plain_atoms(Poly poly) {
  for (const Term& term : poly->terms) {
    for (const Atom* atom : term.monomial->atoms) {
      if (simplify_atom(atom) != atom->self) return false;
    }
  }
  return true;
}

// Subtracts the multiple of an equality that removes the multiples of its rewritten term.
Poly apply_rewrite(Poly poly, const Fact& fact) {
  AlgebraState& state = *poly->state;
  const Term& pattern = *fact.rewritten;
  Sum sum(state);
  bool matched = false;
  for (const Term& term : poly->terms) {
    const Monomial* others = cofactor(state, term.monomial, pattern.monomial);
    if (!others || !divides(state.arena, pattern.coefficient, term.coefficient)) continue;
    sum.add(fact.claim.value, -quotient(state.arena, term.coefficient, pattern.coefficient), others);
    matched = true;
  }
  if (!matched) return poly;
  sum.add(poly);
  return sum.finish();
}

Poly apply_rewrites(Poly poly) {
  if (!poly) return poly;
  for (const Fact& fact : poly->state->recent_facts()) {
    if (fact.retired || !fact.rewritten || (fact.rewritten->monomial->summary.mask & ~poly->summary.mask) != 0)
      continue;
    if (const Poly rewritten = apply_rewrite(poly, fact)) poly = rewritten;
  }
  return poly;
}

int64_t least_prime_factor(int64_t value) {
  int64_t factor = 2;
  while (value % factor != 0) ++factor;
  return factor;
}

Poly restore_in_arguments(const Atom* atom) {
  if (atom->is_symbol()) return atom->self;
  const Vec<Poly> arguments = map_arguments(atom, restore_symbols);
  if (arguments.arena().failed()) return {};
  if (atom->is_floor_by_constant()) return floor_by(arguments[0], atom->divisor());
  return intern_atom(atom->kind, arguments.view());
}

// A factor of a term, which is (floor - excess)/scale, where the scale has left the coefficient.
struct Restored {
  const Atom* atom = nullptr;
  ShiftedFloor floor;
  int64_t excess = 0;
};

// Moves the coefficient's primes into floors such as H//8. The factors take turns, so that they share evenly. Where h
// and w are multiples of 4, `8*(h//4)*(w//4)` becomes `4*(h//2)*(w//4)`, then `2*(h//2)*(w//2)`, then `h*(w//2)`.
Poly restore_term(AlgebraState& state, const Term& term) {
  Vec<Restored> factors(state.arena);
  for (const Atom* atom : term.monomial->atoms) factors.push_back({atom, as_shifted_floor(atom)});
  Integer coefficient = term.coefficient;
  for (bool moved = true; moved;) {
    moved = false;
    for (Restored& factor : factors) {
      const int64_t common = gcd(state.arena, coefficient, factor.floor.divisor).clamped();
      const int64_t prime = common > 1 ? least_prime_factor(common) : 1;
      const auto gap = prime > 1 ? refine(factor.floor, prime) : std::nullopt;
      if (!gap) continue;
      coefficient = quotient(state.arena, coefficient, prime);
      factor.excess = factor.excess * prime + *gap;
      moved = true;
    }
  }
  Poly product = constant(state, coefficient);
  for (const auto& [atom, floor, excess] : factors) {
    product = product * (floor.symbol ? floor.poly() - excess : restore_in_arguments(atom));
  }
  return product;
}

bool has_symbol_with_residues(Poly poly) {
  for (const Term& term : poly->terms) {
    for (const Atom* atom : term.monomial->atoms) {
      if (atom->facts.residues) return true;
      for (const Poly argument : atom->arguments) {
        if (has_symbol_with_residues(argument)) return true;
      }
    }
  }
  return false;
}

}  // namespace

Poly rebuild(const Atom* atom, std::span<const Poly> arguments) {
  AlgebraState& state = *atom->self->state;
  if (state.arena.failed()) return {};
  if (atom->kind == AtomKind::floor) return make_floor(arguments[0], arguments[1]);
  if (atom->kind == AtomKind::step) return make_indicator(nonnegative(arguments[0]));
  Vec<Poly> with_zero(state.arena, arguments);
  with_zero.insert(0, constant(state, 0));
  return make_max(with_zero.view());
}

const Atom* symbol_behind(const Atom* atom) {
  const Atom* symbol = atom->is_floor_by_constant() ? atom->arguments[0].as_atom() : nullptr;
  const Residues* residues = symbol ? symbol->facts.residues : nullptr;
  return residues && residues->members.size() == 1 && atom->divisor().is(residues->modulus()) ? symbol : nullptr;
}

Poly simplify(Poly poly) {
  if (!poly.varies()) return poly;
  ExprNode::Cache& cache = cache_of(poly);
  if (cache.simplified) return cache.simplified;
  const Nesting nesting(*poly->state);
  if (nesting.too_deep()) return poly;
  cache.simplified = poly;  // ends a cycle of rewrites
  const Poly next = fold_halves(apply_rewrites(has_plain_atoms(poly) ? poly : map_atoms(poly, simplify_atom)));
  if (next && next != poly) cache.simplified = simplify(next);
  return cache.simplified;
}

Poly restore_symbols(Poly simplified) {
  if (!simplified || simplified->summary.depth == 0 || !has_symbol_with_residues(simplified)) return simplified;
  Sum sum(*simplified->state);
  for (const Term& term : simplified->terms) sum.add(restore_term(*simplified->state, term));
  sum.add(simplified->constant);
  const Poly restored = fold_halves(sum.finish());
  return restored ? restored : simplified;
}

Poly polish(Poly poly) {
  if (!poly.varies()) return poly;
  ExprNode::Cache& cache = cache_of(poly);
  if (cache.polished) return cache.polished;
  const Nesting nesting(*poly->state);
  if (nesting.too_deep()) return poly;
  // A restored symbol can bring a rewrite into play, so this too goes on to a fixed point.
  cache.polished = poly;
  cache.polished = polish(restore_symbols(simplify(poly)));
  return cache.polished;
}

}  // namespace symshape::detail::symbolic
