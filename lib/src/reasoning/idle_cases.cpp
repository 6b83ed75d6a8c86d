// Drops the cases of a formula in one symbol that never change its value.
#include "algebra/operations.hpp"
#include "reasoning/piecewise.hpp"

namespace symshape::detail::symbolic {
namespace {

constexpr size_t most_tried_atoms = 12;

// Inner atoms come first.
void collect_atoms_with_cases(Poly poly, Vec<const Atom*>& found) {
  if (!poly->summary.has(Summary::cases)) return;
  for (const Term& term : poly->terms) {
    for (const Atom* atom : term.monomial->atoms) {
      if (found.size() > most_tried_atoms || found.contains(atom)) continue;
      for (const Poly argument : atom->arguments) collect_atoms_with_cases(argument, found);
      if (atom->kind == AtomKind::max0 || atom->kind == AtomKind::step) found.push_back(atom);
    }
  }
}

// By a walk alone, which is exact where a proof may give up.
bool always_holds(Claim claim) {
  const Poly value = claim.value;
  if (!value.varies()) return value && is_satisfied(claim.kind, value->constant.clamped());
  const SignHulls* signs = Witnesses(value).find(claim, false) ? nullptr : sign_hulls(value);
  return signs && signs->always(claim.kind);
}

// What the formula is while each of its cases stays as it is at this value of the symbol.
Poly regime_at(Poly poly, int64_t point) {
  return fold_halves(map_atoms(poly, [&](const Atom* atom) {
    if (!atom->summary.has(Summary::cases)) return atom->self;
    const std::optional<int64_t> value = value_at(atom->self, point);
    if (!value) return Poly();
    if (atom->kind == AtomKind::floor)
      return make_floor(regime_at(atom->arguments[0], point), regime_at(atom->arguments[1], point));
    for (const Poly argument : atom->arguments) {
      if (atom->kind == AtomKind::max0 && *value > 0 && value_at(argument, point) == value)
        return regime_at(argument, point);
    }
    return constant(*poly->state, *value);
  }));
}

// A formula without cases that never exceeds this one, and meets it at the last of these points. If there is just one,
// a plain line through it may do, which turns `min(h//2 + 112, 224)` from 223 on into `min(h, 224)`.
Poly regime_below(Poly poly, Interval points) {
  const std::optional<int64_t> value = value_at(poly, points.high);
  if (!value) return {};
  const Poly level = constant(*poly->state, *value);
  const Poly regime = simplify(regime_at(poly, points.high));
  const bool has_floor = regime && regime->summary.depth > 0;
  const Poly line = has_floor && points.low == points.high ? level + points.high - only_symbol(poly)->self : Poly();
  for (const Poly candidate : {line, regime, level}) {
    const Poly plain = simplify(candidate);
    if (plain && always_holds(nonnegative(poly - plain))) return plain;
  }
  return {};
}

// The formula as the greatest of a few regimes, none of which may exceed it anywhere. Each next one is taken at the
// last point where the earlier ones fall short. Unknown if there are none such.
Poly as_maximum_of_regimes(Poly poly) {
  constexpr int most_regimes = 5;
  const Poly symbol = only_symbol(poly)->self;
  const SignHulls* values = sign_hulls(symbol);
  Interval lacking = values ? values->where(Claim::Kind::nonnegative, true) : SignHulls::nowhere;
  Poly greatest;
  for (int count = 0; count < most_regimes && lacking.low <= lacking.high; ++count) {
    const Poly regime = regime_below(poly, lacking);
    if (!regime) return {};
    greatest = greatest ? simplify(make_max(greatest, regime)) : regime;
    const Poly lack = poly - greatest;
    const SignHulls* signs = lack.varies() ? sign_hulls(lack) : nullptr;
    if (lack.is(0) || (signs && signs->always(Claim::Kind::zero))) return greatest;
    lacking = signs ? signs->where(Claim::Kind::zero, false) : SignHulls::nowhere;
  }
  return {};
}

// Fewer cases count for more than fewer leaves, since a maximum's normal form repeats its first value in the others.
bool is_plainer(Poly candidate, Poly poly, size_t atom_count) {
  if (!candidate) return false;
  Vec<const Atom*> atoms(arena_of(poly));
  collect_atoms_with_cases(candidate, atoms);
  const uint32_t weight = poly->summary.weight;
  return atoms.size() <= atom_count && candidate->summary.weight < (atoms.size() < atom_count ? 3 * weight : weight);
}

Poly as_plainer_extremum(Poly poly, size_t atom_count) {
  for (const int64_t sign : {1, -1}) {
    const Poly signed_poly = poly * sign;
    const Poly plainer = signed_poly ? as_maximum_of_regimes(signed_poly) * sign : Poly();
    if (is_plainer(plainer, poly, atom_count)) return plainer;
  }
  return {};
}

// The formula as a choice between its two sides of a Step, each as plain as it can be there.
Poly chosen_by_step(Poly poly, const Atom* step) {
  Poly sides[2];
  for (const size_t truth : {size_t{0}, size_t{1}}) {
    const Trial trial(*poly->state);
    if (!learn(nonnegative(truth == 1 ? step->arguments[0] : -step->arguments[0] - 1))) return {};
    const Poly here = simplify(poly);
    if (!here || mentions(here, step)) return {};
    // Over a part of the range even a lone maximum may have a plainer form.
    const Poly plainer =
        has_one_symbol(here) && here->summary.has(Summary::cases) ? as_plainer_extremum(here, 1) : Poly();
    sides[truth] = plainer ? plainer : without_idle_cases(here);
  }
  const Poly chosen = sides[0] + step->self * (sides[1] - sides[0]);
  return chosen && !may_divide_by_zero(chosen) ? chosen : Poly();
}

// A truth value such as `64 <= w <= 71` is a sum of Steps, which is as plain as it gets.
bool is_sum_of_steps(Poly poly) {
  for (const Term& term : poly->terms) {
    if (!term.linear_atom() || term.linear_atom()->kind != AtomKind::step) return false;
  }
  return true;
}

// A formula that is made of its regimes already would only give them again.
Poly plainer_form(Poly poly, bool& is_of_regimes) {
  if (is_sum_of_steps(poly)) return {};
  Vec<const Atom*> atoms(arena_of(poly));
  collect_atoms_with_cases(poly, atoms);
  const bool is_plain =
      atoms.empty() || (atoms.size() == 1 && atoms[0]->kind == AtomKind::max0 && case_count(atoms[0]) <= 3);
  if (is_plain || atoms.size() > most_tried_atoms || !poly->state->spend(poly->summary.weight)) return {};
  const Poly extremum = is_of_regimes ? Poly() : as_plainer_extremum(poly, atoms.size());
  is_of_regimes = static_cast<bool>(extremum);
  if (extremum) return extremum;
  for (const Atom* atom : atoms) {
    for (size_t i = 0; i < case_count(atom); ++i) {
      const Poly plainer = simplify(fold_halves(with_substitution(poly, atom, case_of(atom, i).value)));
      if (is_plainer(plainer, poly, atoms.size()) && always_holds({poly - plainer, Claim::Kind::zero})) return plainer;
    }
  }
  for (const Atom* atom : atoms) {
    if (atom->kind != AtomKind::step) continue;
    const Poly plainer = chosen_by_step(poly, atom);
    return is_plainer(plainer, poly, atoms.size()) ? plainer : Poly();
  }
  return {};
}

Poly plainest_form(Poly poly, bool is_of_regimes) {
  if (!has_one_symbol(poly) || !poly->summary.has(Summary::cases)) return poly;
  if (const Poly known = cache_of(poly).shortened) return known;
  const Nesting nesting(*poly->state);
  const Poly plainer = nesting.too_deep() ? Poly() : plainer_form(poly, is_of_regimes);
  const Poly result = plainer ? plainest_form(plainer, is_of_regimes) : poly;
  return cache_of(poly).shortened = result;
}

}  // namespace

// A quotient that rounds toward zero has a case for a negative dividend. In `max(trunc((n - 5)/4) + 1, 1)` the maximum
// hides it, and `max((n - 1)//4, 1)` is left.
Poly without_idle_cases(Poly poly) { return plainest_form(poly, false); }

}  // namespace symshape::detail::symbolic
