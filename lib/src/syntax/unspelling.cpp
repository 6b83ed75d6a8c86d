// Takes shown_ atoms back to the normal form. Expr's operations would not do, since they consult the facts: under
// `h % 8 == 0` they turn the left side of that very condition into 0.
#include "syntax/print.hpp"

namespace symshape::detail::symbolic {
namespace {

// The divisor comes from a floor, so it is a positive constant or a formula that is not 0.
Poly unspelled_quotient(Poly dividend, Poly divisor) {
  if (divisor.is_constant()) return floor_by(dividend, divisor->constant);
  const Division parts = divide(dividend, divisor);
  return parts.whole + intern_atom(AtomKind::floor, {parts.rest, divisor});
}

// The maximum for the sign 1, and the minimum for -1: min(n, 512) is -max(-n, -512), which is n - Max0(n - 512).
Poly unspelled_extremum(const Atom* atom, Integer sign) {
  Vec<Poly> arguments(arena_of(atom->self));
  for (const Poly argument : atom->arguments) arguments.push_back(without_shown_atoms(argument) * sign);
  const Poly base = take_out_base(arguments);
  return base ? (base + intern_atom(AtomKind::max0, arguments.view().subspan(1))) * sign : base;
}

// Only a Step is spelled with its constant first: as min(1, max(0, x + 1)), or as min(1, x + 1) where x >= -1.
bool is_spelled_step(const Atom* minimum) { return minimum->arguments[0].is(1); }

Poly unspelled_step(const Atom* minimum) {
  const Atom* inner = minimum->arguments[1].as_atom();
  const bool has_maximum = inner && inner->kind == AtomKind::shown_max;
  return step_of((has_maximum ? inner : minimum)->arguments[1] - 1);
}

Poly unspelled_atom(const Atom* atom) {
  const auto arguments = atom->arguments;
  switch (atom->kind) {
    case AtomKind::shown_floor: return unspelled_quotient(without_shown_atoms(arguments[0]), arguments[1]);
    case AtomKind::shown_mod: return arguments[0] - arguments[1] * unspelled_quotient(arguments[0], arguments[1]);
    case AtomKind::shown_min: return is_spelled_step(atom) ? unspelled_step(atom) : unspelled_extremum(atom, -1);
    case AtomKind::shown_max: return unspelled_extremum(atom, 1);
    case AtomKind::shown_group: return without_shown_atoms(arguments[0]);
    case AtomKind::symbol:
    case AtomKind::floor:
    case AtomKind::max0:
    case AtomKind::step: break;
  }
  return atom->self;
}

}  // namespace

Poly without_shown_atoms(Poly poly) { return fold_halves(map_atoms(poly, unspelled_atom)); }

}  // namespace symshape::detail::symbolic
