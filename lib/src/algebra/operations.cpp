#include "algebra/operations.hpp"

namespace symshape::detail::symbolic {
namespace {

Poly select_afresh(Poly condition, Poly if_true, Poly if_false) {
  AlgebraState& state = *condition->state;
  const Poly difference = if_true - if_false;
  bool at_least[2] = {};  // whether if_true >= if_false, by the condition's value
  bool at_most[2] = {};
  Poly sides[] = {if_false, if_true};
  for (const int truth : {1, 0}) {
    const Trial trial(state);
    const bool possible = learn({condition - truth, Claim::Kind::zero});
    at_least[truth] = confirm(nonnegative(difference));
    at_most[truth] = confirm(nonnegative(-difference));
    if (!possible || (at_least[truth] && at_most[truth])) return truth == 1 ? if_false : if_true;
    const Poly here = polish(sides[truth]);
    if (here.is_constant() || here->summary.weight < sides[truth]->summary.weight) sides[truth] = here;
  }
  if (at_least[1] && at_most[0]) return maximum_of(if_true, if_false);
  if (at_most[1] && at_least[0]) return minimum_of(if_true, if_false);
  return sides[0] + condition * (sides[1] - sides[0]);
}

Poly indicator_afresh(Claim claim) {
  claim = reduce(claim);
  const Answer answer = decide(claim);
  if (answer == Answer::unknown) return make_indicator(claim);
  return constant(*claim.value->state, answer == Answer::yes ? 1 : 0);
}

Poly compute(Operation operation, const Poly (&operands)[3]) {
  switch (operation) {
    case Operation::add: return operands[0] + operands[1];
    case Operation::subtract: return operands[0] - operands[1];
    case Operation::multiply: return operands[0] * operands[1];
    case Operation::floor: return make_floor(operands[0], operands[1]);
    case Operation::maximum: return make_max({operands, 2});
    case Operation::minimum: return make_min({operands, 2});
    case Operation::zero: return indicator_afresh({operands[0], Claim::Kind::zero});
    case Operation::nonzero: return indicator_afresh({operands[0], Claim::Kind::nonzero});
    case Operation::nonnegative: return indicator_afresh(nonnegative(operands[0]));
    case Operation::select: return select_afresh(operands[0], operands[1], operands[2]);
  }
  return {};
}

// Operations with fewer operands repeat the last one.
Poly memoised(Operation operation, Poly a, Poly b, Poly c) {
  if (!a || !b || !c) return {};
  AlgebraState& state = *a->state;
  const uint64_t hash =
      mix(mix(mix(static_cast<uint64_t>(operation), a->summary.hash), b->summary.hash), c->summary.hash);
  const auto* found = state.memos.find(hash, [&](const Memo* memo) {
    return memo->operation == operation && memo->operands[0] == a && memo->operands[1] == b && memo->operands[2] == c;
  });
  Memo* memo = found ? *found : state.arena.make<Memo>(Memo{operation, {a, b, c}, 0, {}});
  if (!memo || state.arena.failed() || (!found && !state.memos.insert(hash, memo))) return {};
  if (operation <= Operation::multiply) {
    if (!found) memo->result = fold_halves(compute(operation, memo->operands));
  } else if (memo->version != state.version) {
    const Poly operands[] = {simplify(a), simplify(b), simplify(c)};
    memo->result = without_idle_cases(simplify(compute(operation, operands)));
    memo->version = state.version;
  }
  return memo->result;
}

Poly truncated_by_positive(Poly dividend, Poly divisor) {
  if (confirm(nonnegative(dividend))) return floor_of(dividend, divisor);
  const Poly zero = constant(*divisor->state, 0);
  const Poly above = floor_of(maximum_of(dividend, zero), divisor);
  return difference_of(above, floor_of(maximum_of(-dividend, zero), divisor));
}

}  // namespace

// A constant summand leaves nothing new to fold.
Poly sum_of(Poly a, Poly b) { return a.varies() && b.varies() ? memoised(Operation::add, a, b, b) : a + b; }
Poly difference_of(Poly a, Poly b) { return b.varies() && a != b ? memoised(Operation::subtract, a, b, b) : a - b; }

Poly product_of(Poly a, Poly b) {
  const bool is_plain = (a.is_constant() && b.is_constant()) || a.is(1) || b.is(1);
  return is_plain ? a * b : memoised(Operation::multiply, a, b, b);
}

Poly floor_of(Poly dividend, Poly divisor) {
  if (dividend.is_constant() && divisor.is_constant() && !divisor.is(0)) {
    return constant(*dividend->state, quotient(arena_of(dividend), dividend->constant, divisor->constant));
  }
  return divisor.is(1) ? simplify(dividend) : memoised(Operation::floor, dividend, divisor, divisor);
}

Poly maximum_of(Poly a, Poly b) {
  if (a.is_constant() && b.is_constant()) return compare(a->constant, b->constant) < 0 ? b : a;
  return memoised(Operation::maximum, a, b, b);
}

Poly minimum_of(Poly a, Poly b) {
  if (a.is_constant() && b.is_constant()) return compare(a->constant, b->constant) < 0 ? a : b;
  return memoised(Operation::minimum, a, b, b);
}

Poly indicator_of(Claim claim) {
  const Poly value = claim.value;
  if (value.is_constant()) return constant(*value->state, is_satisfied(claim.kind, value->constant.clamped()) ? 1 : 0);
  const Operation of_equation = claim.kind == Claim::Kind::zero ? Operation::zero : Operation::nonzero;
  return memoised(claim.kind == Claim::Kind::nonnegative ? Operation::nonnegative : of_equation, value, value, value);
}

Poly selection_of(Poly condition, Poly if_true, Poly if_false) {
  condition = simplify(condition);
  if (condition.is_constant()) return condition.is(0) ? if_false : if_true;
  return if_true == if_false ? if_true : memoised(Operation::select, condition, if_true, if_false);
}

Poly truncated_quotient_of(Poly dividend, Poly divisor) {
  if (!dividend || !divisor) return {};
  if (confirm(nonnegative(divisor))) return truncated_by_positive(dividend, divisor);
  const Poly magnitude = maximum_of(divisor, -divisor);
  if (!magnitude) return {};
  const Poly sign = indicator_of(nonnegative(divisor)) * 2 - 1;
  return product_of(sign, truncated_by_positive(dividend, magnitude));
}

// As by hand: the root of the greatest term, and then what is left over twice that. n*n - 2*n + 1 gives n, then -1.
Poly exact_root_of(Poly square) {
  square = simplify(square);
  if (!square) return {};
  const int64_t coefficient = (square.varies() ? square->terms[0].coefficient : square->constant).clamped();
  int64_t factor = 0;
  for (int64_t bit = int64_t{1} << 30; bit > 0; bit /= 2) {
    if ((factor + bit) * (factor + bit) <= coefficient) factor += bit;
  }
  if (factor * factor != coefficient) return {};
  Poly first = constant(*square->state, factor);
  if (!square.varies()) return first;
  const auto atoms = square->terms[0].monomial->atoms;
  for (size_t i = 0; i < atoms.size(); i += 2) first = first * atoms[i]->self;
  if (!first) return {};

  Poly root = first;
  for (size_t terms = 0; terms <= square->terms.size(); ++terms) {
    const Poly rest = square - root * root;
    if (rest.is(0)) return root;
    if (!rest.varies()) break;
    const Division next = divide(poly_of(*square->state, rest->terms[0]), first * Integer(2));
    if (!next.rest.is(0)) break;
    root = root + next.whole;
  }
  return {};
}

Poly exact_quotient_of(Poly dividend, Poly divisor) {
  dividend = simplify(dividend);
  divisor = simplify(divisor);
  if (!dividend || !divisor || divisor.is(0)) return {};
  if (dividend == divisor) return constant(*divisor->state, 1);
  if (const Division parts = divide(dividend, divisor); parts.rest.is(0)) return simplify(parts.whole);
  if (dividend->state->trail.empty() || !prove_nonzero(divisor)) return {};
  const Poly whole = floor_of(dividend, divisor);
  return simplify(whole * divisor - dividend).is(0) ? whole : Poly();
}

Poly with_substitution(Poly poly, const Atom* symbol, Poly value) {
  return map_atoms(poly, [&](const Atom* atom) {
    if (atom == symbol) return value;
    if (!mentions(atom->self, symbol)) return atom->self;
    Vec<Poly> arguments(arena_of(poly));
    for (const Poly argument : atom->arguments)
      arguments.push_back(simplify(with_substitution(argument, symbol, value)));
    return rebuild(atom, arguments.view());
  });
}

}  // namespace symshape::detail::symbolic
