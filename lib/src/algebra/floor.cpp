// The identities of division by a positive constant.
#include "algebra/polynomial.hpp"

namespace symshape::detail::symbolic {
namespace {

const Term* unit_floor_term(Poly poly) {
  const Term* found = nullptr;
  if (poly->summary.depth == 0) return found;
  for (const Term& term : poly->terms) {
    const Atom* atom = term.linear_atom();
    if (!atom || !term.coefficient.is_unit() || !atom->is_floor_by_constant()) continue;
    if (!found || atom->summary.depth > found->monomial->summary.depth) found = &term;
  }
  return found;
}

// A + B//a == (a*A + B)//a, and A - B//a == (a*A - B + a - 1)//a. This gives the new dividend.
Poly open_floor(Poly poly, const Term& unit_floor) {
  const Atom* atom = unit_floor.linear_atom();
  Sum sum(*poly->state);
  sum.add(poly, atom->divisor());
  sum.add(unit_floor.coefficient.is_positive() ? -atom->divisor() : atom->divisor(), atom->monomial);
  sum.add(atom->arguments[0], unit_floor.coefficient);
  if (unit_floor.coefficient.is_negative()) sum.add(plus(arena_of(poly), atom->divisor(), -1));
  return sum.finish();
}

// Leaves coefficients in (-c/2, c/2], and the constant in [0, c).
Division take_out_multiples(Poly poly, Integer divisor) {
  Arena& arena = arena_of(poly);
  const Integer below_half = quotient(arena, plus(arena, divisor, -1), 2);
  Sum whole(*poly->state);
  for (const Term& term : poly->terms) {
    whole.add(quotient(arena, plus(arena, term.coefficient, below_half), divisor), term.monomial);
  }
  whole.add(quotient(arena, poly->constant, divisor));
  const Poly multiples = whole.finish();
  if (multiples.is(0)) return {multiples, poly};
  Sum rest(*poly->state);
  rest.add(poly);
  rest.add(multiples, -divisor);
  return {multiples, rest.finish()};
}

// A coefficient of c/2 is its own negation, so the first other one decides.
bool is_mirrored(Poly reduced, Integer divisor) {
  for (const Term& term : reduced->terms) {
    if (times(arena_of(reduced), term.coefficient, 2) != divisor) return term.coefficient.is_negative();
  }
  return false;
}

Poly mirror_of(const Atom* atom) {
  if (atom->mirror || !atom->is_floor_by_constant()) return atom->mirror;
  const Poly dividend = atom->arguments[0];
  if (!divides(arena_of(dividend), 2, atom->divisor())) return {};
  const Integer half = quotient(arena_of(dividend), atom->divisor(), 2);
  const Poly parent = floor_by(dividend, half);
  atom->mirror = parent - floor_by(dividend + half, atom->divisor());
  return atom->mirror;
}

bool shares_an_atom(Poly poly, Poly mirror) {
  for (const Term& part : mirror->terms) {
    for (const Term& term : poly->terms) {
      for (const Atom* atom : term.monomial->atoms) {
        if (atom == part.monomial->atoms[0]) return true;
      }
    }
  }
  return false;
}

// The sum with one atom of one term replaced by its mirror, if that has fewer terms.
Poly fold_term(Poly poly, const Term& term, const Atom* atom) {
  AlgebraState& state = *poly->state;
  const Poly mirror = mirror_of(atom);
  if (!mirror || !shares_an_atom(poly, mirror)) return {};
  const Monomial* others = cofactor(state, term.monomial, atom->monomial);
  if (!others) return {};
  // Terms go only if one cancels.
  bool cancels = false;
  for (const Term& part : mirror->terms) {
    const Integer present = coefficient_of(poly, multiply(state, part.monomial, others));
    cancels = cancels || present == -times(state.arena, part.coefficient, term.coefficient) ||
              (!present.is(0) && mirror->terms.size() == 1);
  }
  if (!cancels) return {};
  Sum sum(state);
  sum.add(poly);
  sum.add(-term.coefficient, term.monomial);
  sum.add(mirror, term.coefficient, others);
  const Poly folded = sum.finish();
  return folded && folded->terms.size() < poly->terms.size() ? folded : Poly();
}

Poly fold_once(Poly poly) {
  if (!poly || poly->terms.size() < 2 || !poly->summary.has(Summary::even_floor)) return {};
  for (const Term& term : poly->terms) {
    for (const Atom* atom : term.monomial->atoms) {
      if (const Poly folded = fold_term(poly, term, atom)) return folded;
    }
  }
  return {};
}

}  // namespace

Poly floor_by(Poly dividend, Integer divisor) {
  if (!dividend) return {};
  AlgebraState& state = *dividend->state;
  Sum result(state);
  Integer sign = 1;
  while (dividend.varies() && divisor.valid() && !divisor.is(1)) {
    const Integer common = gcd(state.arena, content(dividend), divisor);
    if (!common.is(1)) {
      dividend = divide_terms(dividend, common);
      divisor = quotient(state.arena, divisor, common);
    } else if (const Term* inner = unit_floor_term(dividend)) {
      dividend = open_floor(dividend, *inner);
      divisor = times(state.arena, divisor, inner->linear_atom()->divisor());
    } else if (const Division parts = take_out_multiples(dividend, divisor); !parts.whole.is(0)) {
      result.add(parts.whole, sign);
      dividend = parts.rest;
    } else if (is_mirrored(dividend, divisor)) {  // x//c == -((c - 1 - x)//c)
      dividend = -dividend + plus(state.arena, divisor, -1);
      sign = -sign;
    } else {
      dividend = intern_atom(AtomKind::floor, {dividend, constant(state, divisor)});
      divisor = 1;
    }
  }
  result.add(divide_terms(dividend, divisor), sign);
  return result.finish();
}

Poly tighten(Poly poly) {
  while (poly.varies()) {
    poly = divide_terms(poly, content(poly));
    const Term* inner = poly ? unit_floor_term(poly) : nullptr;
    const Poly opened = inner ? open_floor(poly, *inner) : Poly();
    if (!opened) break;
    poly = opened;
  }
  return poly;
}

Poly fold_halves(Poly poly) {
  while (const Poly folded = fold_once(poly)) poly = folded;
  return poly;
}

}  // namespace symshape::detail::symbolic
