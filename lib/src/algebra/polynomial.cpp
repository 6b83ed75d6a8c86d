#include "algebra/polynomial.hpp"

namespace symshape::detail::symbolic {
namespace {

// Whether both are steps, and `strong` is 1 only where `weak` is.
bool step_implies(const Atom* strong, const Atom* weak) {
  if (strong->kind != AtomKind::step || weak->kind != AtomKind::step) return false;
  const Poly a = strong->arguments[0];
  const Poly b = weak->arguments[0];
  return same_terms(a, b) && compare(a->constant, b->constant) <= 0;
}

void drop_implied_steps(Vec<const Atom*>& atoms) {
  for (size_t i = atoms.size(); i-- > 0;) {
    bool implied = false;
    for (size_t j = 0; j < atoms.size() && !implied; ++j) implied = j != i && step_implies(atoms[j], atoms[i]);
    if (implied) atoms.erase(i);
  }
}

const Monomial* shared_atoms(AlgebraState& state, const Monomial* a, const Monomial* b) {
  Vec<const Atom*> shared(state.arena);
  size_t at = 0;
  for (const Atom* atom : a->atoms) {
    while (at < b->atoms.size() && compare_atoms(b->atoms[at], atom) < 0) ++at;
    if (at < b->atoms.size() && b->atoms[at] == atom) shared.push_back(b->atoms[at++]);
  }
  const Monomial* result = intern_product(state, shared.view());
  return result ? result : &state.unit;
}

bool is_deeper(const Atom* a, const Atom* b) {
  return a->summary.depth != b->summary.depth ? a->summary.depth > b->summary.depth : compare_atoms(a, b) > 0;
}

Poly add_multiple(Poly a, Poly b, Integer factor) {
  if (!a || !b) return {};
  if (b.is_constant()) return a + times(arena_of(a), b->constant, factor);
  Sum sum(*a->state);
  sum.add(a);
  sum.add(b, factor);
  return sum.finish();
}

}  // namespace

bool Sum::make_room() {
  if (size_ < spilled_.size()) return true;
  // Terms may yet cancel, so there is some room above the budget.
  if (size_ / 2 > state_.budgets.terms) return false;
  if ((spilled_.empty() && !spilled_.append({terms_, size_})) || !spilled_.resize(2 * size_)) return false;
  terms_ = spilled_.data();
  return true;
}

void Sum::add(Integer coefficient, const Monomial* monomial) {
  if (!monomial || !coefficient.valid()) constant_ = Integer::invalid();
  if (!constant_.valid() || coefficient.is(0)) return;
  if (monomial->atoms.empty()) return add(coefficient);
  size_t at = size_;
  while (at > 0 && compare_monomials(terms_[at - 1].monomial, monomial) > 0) --at;
  add_at(at > 0 && terms_[at - 1].monomial == monomial ? at - 1 : at, coefficient, monomial);
}

inline void Sum::add_at(size_t at, Integer coefficient, const Monomial* monomial) {
  if (at < size_ && terms_[at].monomial == monomial) {
    Integer& total = terms_[at].coefficient;
    total = plus(state_.arena, total, coefficient);
    if (!total.is(0)) return;
    for (--size_; at < size_; ++at) terms_[at] = terms_[at + 1];
  } else if (size_ < inline_terms || make_room()) {
    for (size_t i = size_++; i > at; --i) new (terms_ + i) Term(terms_[i - 1]);
    new (terms_ + at) Term{coefficient, monomial};
  } else {
    constant_ = Integer::invalid();
  }
}

Poly Sum::finish() const {
  return size_ == 0 ? constant(state_, constant_) : intern_sum(state_, constant_, {terms_, size_});
}

void Sum::add(Poly poly, Integer factor, const Monomial* monomial) {
  if (!poly || !monomial) return add(Integer::invalid());
  size_t at = 0;  // without a monomial the terms come in order, so one pass merges them
  for (const Term& term : poly->terms) {
    if (!constant_.valid()) return;
    const Integer coefficient = times(state_.arena, term.coefficient, factor);
    if (!monomial->atoms.empty() || !coefficient.valid() || coefficient.is(0)) {
      add(coefficient, multiply(state_, term.monomial, monomial));
      continue;
    }
    while (at < size_ && terms_[at].monomial != term.monomial &&
           compare_monomials(terms_[at].monomial, term.monomial) < 0)
      ++at;
    const size_t size_before = size_;
    add_at(at, coefficient, term.monomial);
    if (size_ >= size_before) ++at;
  }
  if (!poly->constant.is(0)) add(times(state_.arena, poly->constant, factor), monomial);
}

Poly operator+(Poly a, Poly b) { return a.is_constant() ? b + a->constant : add_multiple(a, b, 1); }

Poly operator-(Poly a, Poly b) {
  if (b.is_constant()) return a - b->constant;
  return a && a == b ? constant(*a->state, 0) : add_multiple(a, b, -1);
}

Poly operator+(Poly a, Integer b) {
  if (!a || b.is(0)) return a;
  const Integer sum = plus(arena_of(a), a->constant, b);
  return a.is_constant() ? constant(*a->state, sum) : intern_sum(*a->state, sum, a->terms);
}

Poly operator*(Poly a, Integer b) {
  if (!a || b.is(1)) return a;
  if (a.is_constant()) return constant(*a->state, times(arena_of(a), a->constant, b));
  Sum sum(*a->state);
  sum.add(a, b);
  return sum.finish();
}

Poly operator*(Poly a, Poly b) {
  if (!a || !b) return {};
  if (b.is_constant()) return a * b->constant;
  if (a.is_constant()) return b * a->constant;
  Sum sum(*a->state);
  for (const Term& term : a->terms) sum.add(b, term.coefficient, term.monomial);
  if (!a->constant.is(0)) sum.add(b, a->constant);
  return sum.finish();
}

Poly poly_of(AlgebraState& state, const Term& term) {
  Sum sum(state);
  sum.add(term);
  return sum.finish();
}

const Monomial* multiply(AlgebraState& state, const Monomial* a, const Monomial* b) {
  if (b->atoms.empty()) return a;
  if (a->atoms.empty()) return b;
  Vec<const Atom*> atoms(state.arena);
  size_t at = 0;
  for (const Atom* atom : a->atoms) {
    while (at < b->atoms.size() && compare_atoms(b->atoms[at], atom) < 0) atoms.push_back(b->atoms[at++]);
    atoms.push_back(atom);
  }
  atoms.append(b->atoms.subspan(at));
  if (a->summary.has(Summary::cases) && b->summary.has(Summary::cases)) drop_implied_steps(atoms);
  return intern_product(state, atoms.view());
}

const Monomial* cofactor(AlgebraState& state, const Monomial* dividend, const Monomial* divisor) {
  if (dividend == divisor) return &state.unit;
  if (divisor->atoms.empty()) return dividend;
  if (divisor->atoms.size() >= dividend->atoms.size() || (divisor->summary.mask & ~dividend->summary.mask) != 0) {
    return nullptr;
  }
  Vec<const Atom*> rest(state.arena);
  size_t matched = 0;
  for (const Atom* atom : dividend->atoms) {
    if (matched < divisor->atoms.size() && divisor->atoms[matched] == atom) {
      ++matched;
    } else {
      rest.push_back(atom);
    }
  }
  return matched == divisor->atoms.size() ? intern_product(state, rest.view()) : nullptr;
}

Integer coefficient_of(Poly known, const Monomial* monomial) {
  for (const Term& term : known->terms) {
    if (term.monomial == monomial) return term.coefficient;
  }
  return 0;
}

Integer content(Poly known) {
  Integer result = 0;
  for (const Term& term : known->terms) result = gcd(arena_of(known), term.coefficient, result);
  return result;
}

Poly divide_terms(Poly poly, Integer divisor) {
  if (!poly || divisor.is(1)) return poly;
  Sum sum(*poly->state);
  for (const Term& term : poly->terms) sum.add(quotient(arena_of(poly), term.coefficient, divisor), term.monomial);
  sum.add(quotient(arena_of(poly), poly->constant, divisor));
  return sum.finish();
}

Term common_factor(std::span<const Poly> polys) {
  AlgebraState& state = *polys[0]->state;
  Term factor;
  for (const Poly poly : polys) {
    factor.coefficient = gcd(state.arena, gcd(state.arena, content(poly), poly->constant), factor.coefficient);
    if (!poly->constant.is(0)) factor.monomial = &state.unit;
    for (const Term& term : poly->terms) {
      if (factor.monomial == &state.unit) break;
      factor.monomial = factor.monomial ? shared_atoms(state, factor.monomial, term.monomial) : term.monomial;
    }
  }
  return factor.monomial ? factor : Term{1, &state.unit};
}

Division split(Poly poly, const Monomial* monomial) {
  if (!poly) return {};
  AlgebraState& state = *poly->state;
  Sum whole(state);
  Sum rest(state);
  for (const Term& term : poly->terms) {
    if (const Monomial* others = cofactor(state, term.monomial, monomial)) {
      whole.add(term.coefficient, others);
    } else {
      rest.add(term);
    }
  }
  (monomial->atoms.empty() ? whole : rest).add(poly->constant);
  return {whole.finish(), rest.finish()};
}

Poly without_factor(Poly poly, const Term& factor) {
  return divide_terms(factor.monomial->atoms.empty() ? poly : split(poly, factor.monomial).whole, factor.coefficient);
}

Division divide(Poly dividend, Poly divisor) {
  if (!dividend || !divisor) return {};
  AlgebraState& state = *dividend->state;
  const Term lead = divisor.varies() ? divisor->terms[0] : Term{divisor->constant, &state.unit};
  const auto next_step = [&](Poly rest) -> Poly {
    for (size_t i = 0; i <= rest->terms.size(); ++i) {
      const Term term = i < rest->terms.size() ? rest->terms[i] : Term{rest->constant, &state.unit};
      if (term.coefficient.is(0) || !divides(state.arena, lead.coefficient, term.coefficient)) continue;
      if (const Monomial* others = cofactor(state, term.monomial, lead.monomial)) {
        return poly_of(state, {quotient(state.arena, term.coefficient, lead.coefficient), others});
      }
    }
    return {};
  };
  Division result{constant(state, 0), dividend};
  // Steps that absorb each other can bring a term back, so the rounds are counted.
  for (uint32_t round = 0; round <= state.budgets.terms; ++round) {
    const Poly step = next_step(result.rest);
    const Division next{result.whole + step, result.rest - step * divisor};
    if (!next.whole || !next.rest) break;
    result = next;
  }
  return result;
}

Poly replace_atom(Poly poly, const Atom* atom, Poly value) {
  return map_atoms(poly, [&](const Atom* other) { return other == atom ? value : other->self; });
}

bool mentions(Poly poly, const Atom* atom) {
  if (!poly || (atom->summary.mask & ~poly->summary.mask) != 0 || poly->summary.depth < atom->summary.depth)
    return false;
  for (const Term& term : poly->terms) {
    for (const Atom* factor : term.monomial->atoms) {
      if (factor == atom) return true;
      for (const Poly argument : factor->arguments) {
        if (mentions(argument, atom)) return true;
      }
    }
  }
  return false;
}

const Atom* deepest_atom(Poly known) {
  const Atom* deepest = nullptr;
  for (const Term& term : known->terms) {
    for (const Atom* atom : term.monomial->atoms) {
      if (!deepest || is_deeper(atom, deepest)) deepest = atom;
    }
  }
  return deepest;
}

const Term* linear_term(Poly known, AtomKind kind) {
  const Term* found = nullptr;
  for (const Term& term : known->terms) {
    const Atom* atom = term.linear_atom();
    if (atom && atom->kind == kind && (!found || is_deeper(atom, found->linear_atom()))) found = &term;
  }
  return found;
}

Vec<const Atom*> atoms_of(Poly known) {
  Vec<const Atom*> atoms(arena_of(known));
  for (const Term& term : known->terms) {
    for (const Atom* atom : term.monomial->atoms) {
      size_t at = 0;
      while (at < atoms.size() && is_deeper(atoms[at], atom)) ++at;
      if (at == atoms.size() || atoms[at] != atom) atoms.insert(at, atom);
    }
  }
  return atoms;
}

}  // namespace symshape::detail::symbolic
