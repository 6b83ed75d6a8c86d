// Finds the shortest of the equal ways to write a formula, by trying substitutions on P == Q*t + R.
#include <algorithm>

#include "reasoning/reasoning.hpp"
#include "syntax/print.hpp"

namespace symshape::detail::symbolic {
namespace {

// Larger sums are written out as they are.
constexpr size_t most_respelled_terms = 32;

uint32_t spelling_cost(Poly poly);

uint32_t atom_cost(const Atom* atom) {
  if (atom->is_symbol()) return 4;
  uint32_t cost = atom->kind == AtomKind::max0 ? 6 : (atom->kind == AtomKind::shown_mod ? 2 : 0);
  for (const Poly argument : atom->arguments) {
    // Spelling every argument of every candidate would take exponential time.
    const bool is_small = argument->summary.depth == 1 && argument->terms.size() <= 3;
    const bool may_shrink = atom->kind == AtomKind::shown_floor && argument->summary.has(Summary::cases);
    cost += spelling_cost(is_small && may_shrink ? shown_form(argument) : argument);
  }
  return cost;
}

// Four for each leaf, and a little for each plus and minus sign.
uint32_t spelling_cost(Poly poly) {
  uint32_t cost = poly.is_constant() || !poly->constant.is(0) ? 4 : 0;
  bool has_positive = poly.is_constant() || poly->constant.is_positive();
  for (const Term& term : poly->terms) {
    has_positive = has_positive || term.coefficient.is_positive();
    cost += (term.coefficient.is_unit() ? 0U : 4U) + (term.coefficient.is_negative() ? 1U : 0U);
    for (const Atom* atom : term.monomial->atoms) cost += atom_cost(atom);
  }
  if (poly->terms.size() > 1) cost += static_cast<uint32_t>(poly->terms.size()) - 1;
  return has_positive ? cost : cost + 2;
}

class Cheapest {
 public:
  explicit Cheapest(Poly first) : best_(first), cost_(spelling_cost(first)) {}

  void offer(Poly other) {
    const uint32_t cost = other ? spelling_cost(other) : cost_;
    if (cost >= cost_) return;
    best_ = other;
    cost_ = cost;
  }
  Poly best() const { return best_; }

 private:
  Poly best_;
  uint32_t cost_;
};

// For each monomial, the greatest of 0 and its coefficients in sign*argument. Of `a - b` and `2*c - 5` it is `a + 2*c`.
// As the base of an extremum, it leaves no argument with a minus sign.
Poly positive_envelope(std::span<const Poly> arguments, Integer sign) {
  AlgebraState& state = *arguments[0]->state;
  Poly envelope = constant(state, 0);
  for (const Poly argument : arguments) {
    const Poly excess = argument * sign - envelope;
    if (!excess) return {};
    Sum sum(state);
    sum.add(envelope);
    for (const Term& term : excess->terms) {
      if (term.coefficient.is_positive()) sum.add(term);
    }
    if (excess->constant.is_positive()) sum.add(excess->constant);
    envelope = sum.finish();
  }
  return envelope;
}

// max(0, d...) == max(B, B + d...) - B == B - min(B, B - d...). With the base n and the sign -1, `Max0(n - 512)` is
// `n - min(n, 512)`.
Poly max0_as_extremum(const Atom* max0, Poly base, Integer sign) {
  Vec<Poly> arguments(arena_of(max0->self));
  arguments.push_back(base);
  for (const Poly argument : max0->arguments) {
    const Poly value = fold_halves(base + argument * sign);
    if (!value.varies()) {
      arguments.push_back(value);
      continue;
    }
    size_t at = 0;  // in the symbols' order, with a constant last
    while (at < arguments.size() && arguments[at].varies() && arguments[at]->summary.lowest <= value->summary.lowest)
      ++at;
    arguments.insert(at, value);
  }
  return (intern_atom(sign.is_positive() ? AtomKind::shown_max : AtomKind::shown_min, arguments.view()) - base) * sign;
}

void offer_extrema(Cheapest& cheapest, const Division& parts, const Atom* max0) {
  const Poly summand = divide(parts.rest, parts.whole).whole;
  for (const Integer sign : {1, -1}) {
    const Poly envelope = positive_envelope(max0->arguments, -sign);
    const Poly shifted = summand ? variable_part(envelope) + (summand * sign - variable_part(summand * sign)) : Poly();
    // The first wins a tie: max(n - 5, 0), but min(n, 512) + 1.
    const Poly bases[] = {sign.is_positive() ? summand : envelope, sign.is_positive() ? envelope : -summand, shifted};
    for (const Poly& base : bases) {
      if (std::find(bases, &base, base) == &base)
        cheapest.offer(parts.whole * max0_as_extremum(max0, base, sign) + parts.rest);
    }
  }
}

// A multiple of the divisor gives a remainder: `h - 8*(h//8)` is `h % 8`. A summand may go into the dividend:
// `(h + 1)//2 + 1` is `(h + 3)//2`.
void offer_floors(Cheapest& cheapest, const Division& parts, const Atom* floor) {
  const Poly divisor = floor->arguments[1];
  const Poly summand = divide(parts.rest, parts.whole).whole;
  const Division multiples = parts.rest.varies() ? divide(parts.whole, divisor) : Division();
  for (const Integer sign : {1, -1}) {
    const bool may_turn = parts.rest.varies() || parts.whole.varies() || parts.whole->constant.is_negative();
    if (sign.is_negative() && (!may_turn || declared_interval(divisor).low < 1)) break;
    // N//D == -((D - 1 - N)//D) for a positive D.
    const Poly dividend = sign.is_positive() ? floor->arguments[0] : divisor - 1 - floor->arguments[0];
    if (multiples.rest.is(0)) {
      const Poly remainder = intern_atom(AtomKind::shown_mod, {dividend, divisor});
      cheapest.offer(multiples.whole * sign * (dividend - remainder) + parts.rest);
    }
    if (summand.is(0)) continue;
    if (summand.is_constant() && parts.whole.varies() && sign.is_positive()) {  // a factor reads as it does alone
      cheapest.offer(parts.whole * (intern_atom(AtomKind::shown_group, {floor->self + summand}) - summand) +
                     parts.rest);
    }
    Poly tried = constant(*divisor->state, 0);
    for (const Poly folded : {variable_part(summand), summand}) {
      if (!folded || folded == std::exchange(tried, folded) || folded->summary.has(Summary::cases)) continue;
      const Poly whole = intern_atom(AtomKind::shown_floor, {dividend + folded * sign * divisor, divisor});
      cheapest.offer(parts.whole * (whole * sign - folded) + parts.rest);
    }
  }
}

// [x >= 0] is min(1, max(0, x + 1)), where the symbols' ranges may spare the maximum.
Poly clamped_to_unit(Poly value) {
  if (!value) return {};
  AlgebraState& state = *value->state;
  if (declared_interval(value).low < 0) value = intern_atom(AtomKind::shown_max, {constant(state, 0), value});
  return intern_atom(AtomKind::shown_min, {constant(state, 1), value});
}

Poly respell_atom(Poly poly, const Atom* atom) {
  if (atom->kind == AtomKind::step) {
    const Poly direct = replace_atom(poly, atom, clamped_to_unit(atom->arguments[0] + 1));
    if (!direct) return poly;
    Cheapest cheapest(direct);
    cheapest.offer(replace_atom(poly, atom, -clamped_to_unit(-atom->arguments[0]) + 1));
    return cheapest.best();
  }
  const bool is_lone_floor = atom->kind == AtomKind::floor && poly->terms.size() == 1 && poly->constant.is(0);
  if (is_lone_floor || (atom->kind != AtomKind::floor && atom->kind != AtomKind::max0)) return poly;
  Cheapest cheapest(poly);
  // A power of the atom takes one round for each factor.
  for (uint32_t round = 0; round < poly->state->budgets.degree; ++round) {
    const Poly before = cheapest.best();
    const Division parts = split(before, atom->monomial);
    if (!parts.whole || !parts.rest || parts.whole.is(0)) break;
    (atom->kind == AtomKind::floor ? offer_floors : offer_extrema)(cheapest, parts, atom);
    if (cheapest.best() == before) break;
  }
  return cheapest.best();
}

Poly grouped(Poly poly) {
  if (!poly.varies() || (poly->terms.size() == 1 && poly->constant.is(0))) return poly;
  Term factor = common_factor({&poly, 1});
  if (leads_negative(poly) && !poly->constant.is_positive()) factor.coefficient = -factor.coefficient;
  const Poly group = intern_atom(AtomKind::shown_group, {without_factor(poly, factor)});
  return group * poly_of(*poly->state, factor);
}

// Puts the factors of a group that is itself a product among the others, so that all come in order.
Poly with_groups_opened(Poly poly) {
  const Poly opened = map_atoms(poly, [](const Atom* atom) {
    const Poly inner = atom->kind == AtomKind::shown_group ? shown_form(atom->arguments[0]) : Poly();
    return inner && inner->terms.size() == 1 && inner->constant.is(0) ? inner : atom->self;
  });
  return opened ? opened : poly;
}

// Tries a factor of all the terms, as in `a*(b + c)`, then what multiplies an atom of the first term: in
// `a*b + 2*a + b + 2` that is `b + 2`, and dividing by it gives `(a + 1)*(b + 2)`.
Poly factored(Poly poly) {
  if (poly->terms.size() < 2 && (poly.is_constant() || poly->constant.is(0) || poly->terms[0].linear_atom()))
    return poly;
  Cheapest cheapest(poly);
  cheapest.offer(grouped(poly));
  if (poly->terms[0].linear_atom()) return cheapest.best();
  cheapest.offer(grouped(variable_part(poly)) + poly->constant);
  for (const Atom* atom : poly->terms[0].monomial->atoms) {
    const Poly others = split(poly, atom->monomial).whole;
    if (!others.varies()) continue;
    const Poly factor = without_factor(others, common_factor({&others, 1}));
    if (!factor.varies()) continue;
    const Division parts = divide(poly, factor);
    const Poly first = grouped(factor);
    if (parts.whole.varies()) cheapest.offer(first * grouped(parts.whole) + parts.rest);
  }
  return cheapest.best();
}

}  // namespace

Poly respell_atoms(Poly known) {
  if (known->summary.depth == 0 || known->terms.size() > most_respelled_terms) return known;
  Poly poly = known;
  for (const Atom* atom : atoms_of(known)) poly = respell_atom(poly, atom);
  return poly;
}

Printed* printed_of(Poly known) {
  if (!known->printed) known->printed = arena_of(known).make<Printed>();
  return known->printed;
}

Poly shown_form(Poly known) {
  if (known.is_constant() || (known->summary.depth == 0 && known->terms.size() == 1)) return known;
  Printed* printed = printed_of(known);
  if (!printed) return known;
  if (!printed->shown) {
    printed->shown = known;
    printed->shown = with_groups_opened(factored(respell_atoms(known)));
  }
  return printed->shown;
}

}  // namespace symshape::detail::symbolic
