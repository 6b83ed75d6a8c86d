// Maxima, minima and indicators.
#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {
namespace {

constexpr size_t most_extremum_arguments = 16;

bool is_linear_max0(const Term& term) { return term.linear_atom() && term.linear_atom()->kind == AtomKind::max0; }

// The sign of a difference in a total order that adding a formula to both sides keeps. A Max0 counts first and as
// negative, so that the arguments of a new Max0 are never ones that would be flattened.
bool is_positive_in_order(Poly difference) {
  if (!difference) return false;
  for (const Term& term : difference->terms) {
    if (is_linear_max0(term)) return term.coefficient.is_negative();
  }
  return (difference.varies() ? difference->terms[0].coefficient : difference->constant).is_positive();
}

// The argument's only Max0, if it is added and is not a summand that all the arguments share.
const Term* inner_maximum(Poly argument, std::span<const Poly> arguments) {
  const Term* found = nullptr;
  for (const Term& term : argument->terms) {
    if (!is_linear_max0(term)) continue;
    if (found || term.coefficient.is_negative()) return nullptr;
    found = &term;
  }
  if (!found) return nullptr;
  for (const Poly other : arguments) {
    if (coefficient_of(other, found->monomial) != found->coefficient) return found;
  }
  return nullptr;
}

// Adds an argument to those that no other one dominates. False if it is unknown.
bool add_undominated(Vec<Poly>& kept, Poly argument) {
  if (!argument) return false;
  for (const Poly other : kept) {
    if (prove_nonnegative(fold_halves(other - argument))) return true;
  }
  for (size_t i = kept.size(); i-- > 0;) {
    if (prove_nonnegative(fold_halves(argument - kept[i]))) kept.erase(i);
  }
  return kept.size() < most_extremum_arguments && kept.push_back(argument);
}

bool sort_in_order(Vec<Poly>& arguments) {
  for (size_t i = 1; i < arguments.size(); ++i) {
    for (size_t j = i; j > 0; --j) {
      const Poly difference = arguments[j - 1] - arguments[j];
      if (!difference) return false;
      if (!is_positive_in_order(difference)) break;
      std::swap(arguments[j - 1], arguments[j]);
    }
  }
  return true;
}

Term nonnegative_common_factor(std::span<const Poly> arguments) {
  AlgebraState& state = *arguments[0]->state;
  const Term factor = common_factor(arguments);
  Vec<const Atom*> atoms(state.arena);
  for (const Atom* atom : factor.monomial->atoms) {
    if (interval_of(atom).low >= 0) atoms.push_back(atom);
  }
  const Monomial* monomial = intern_product(state, atoms.view());
  return {factor.coefficient, monomial ? monomial : &state.unit};
}

// Of two or more arguments, none of which dominates another.
Poly max_of_rivals(Vec<Poly>& arguments) {
  const Poly base = take_out_base(arguments);
  if (!base) return {};
  const Term factor = nonnegative_common_factor(arguments.view());
  for (Poly& argument : arguments) argument = without_factor(argument, factor);
  const bool is_final = factor.monomial->atoms.empty();
  const Poly rest = is_final ? intern_atom(AtomKind::max0, arguments.view().subspan(1)) : make_max(arguments.view());
  return base + rest * poly_of(*base->state, factor);
}

Poly make_step(Poly poly) {
  poly = reduce_inequality(poly);
  if (!poly) return {};
  if (prove_nonnegative(poly)) return constant(*poly->state, 1);
  if (prove_nonnegative(-poly - 1)) return constant(*poly->state, 0);
  const Interval range = interval_of(poly);
  if (range.low == -1 && range.high == 0) return poly + 1;
  return step_of(poly);
}

}  // namespace

Poly take_out_base(Vec<Poly>& arguments) {
  if (arguments.empty() || !sort_in_order(arguments)) return {};
  const Poly base = arguments[0];
  for (Poly& argument : arguments) {
    argument = fold_halves(argument - base);
    if (!argument) return {};
  }
  return base;
}

Poly step_of(Poly poly) {
  return leads_negative(poly) ? -intern_atom(AtomKind::step, {-poly - 1}) + 1 : intern_atom(AtomKind::step, {poly});
}

Vec<Poly> extremum_values(Poly poly, const Term& max0_term) {
  Vec<Poly> values(arena_of(poly));
  const Poly rest = poly - poly_of(*poly->state, max0_term);
  values.push_back(rest);
  for (const Poly argument : max0_term.linear_atom()->arguments) {
    values.push_back(fold_halves(rest + argument * max0_term.coefficient));
  }
  return values;
}

Poly make_max(std::span<const Poly> arguments) {
  for (const Poly argument : arguments) {
    if (!argument) return {};
  }
  if (arguments.empty()) return {};
  Vec<Poly> whole(arena_of(arguments[0]));
  for (const Poly argument : arguments) {
    if (!add_undominated(whole, argument)) return {};
  }
  if (whole.size() == 1) return whole[0];
  Vec<Poly> flat(whole.arena());
  for (const Poly argument : whole) {
    if (const Term* inner = inner_maximum(argument, whole.view())) {
      for (const Poly value : extremum_values(argument, *inner)) {
        if (!add_undominated(flat, value)) return {};
      }
    } else if (!add_undominated(flat, argument)) {
      return {};
    }
  }
  if (flat.arena().failed()) return {};
  return flat.size() == 1 ? flat[0] : max_of_rivals(flat);
}

Poly make_max(Poly a, Poly b) {
  const Poly both[] = {a, b};
  return make_max(both);
}

Poly make_min(std::span<const Poly> arguments) {
  if (arguments.empty() || !arguments[0]) return {};
  Vec<Poly> negations(arena_of(arguments[0]));
  for (const Poly argument : arguments) negations.push_back(-argument);
  return -make_max(negations.view());
}

Poly make_indicator(Claim claim) {
  if (claim.kind == Claim::Kind::nonnegative) return make_step(claim.value);
  const Poly from_zero = make_step(claim.value);
  const Poly is_zero = from_zero - make_step(claim.value - 1);
  return claim.kind == Claim::Kind::zero ? is_zero : -is_zero + 1;
}

}  // namespace symshape::detail::symbolic
