// Intervals of formulas. An end that overflows moves outward, or stops short of the value that means no bound.
#include "reasoning/piecewise.hpp"

namespace symshape::detail::symbolic {
namespace {

constexpr int64_t no_low = INT64_MIN;
constexpr int64_t no_high = INT64_MAX;
constexpr int interval_eliminations = 6;

int64_t smaller_of(int64_t a, int64_t b) { return a < b ? a : b; }
int64_t larger_of(int64_t a, int64_t b) { return a < b ? b : a; }
bool is_endless(int64_t end) { return end == no_low || end == no_high; }

Interval between(int64_t low, int64_t high) { return {smaller_of(low, no_high - 1), larger_of(high, no_low + 1)}; }
Interval overlap_of(Interval a, Interval b) { return {larger_of(a.low, b.low), smaller_of(a.high, b.high)}; }

Interval around(Integer value) {
  if (value.is_small()) return between(value.clamped(), value.clamped());
  return value.is_positive() ? Interval{no_high - 1, no_high} : Interval{no_low, no_low + 1};
}

int64_t add_ends(int64_t a, int64_t b, int64_t none) {
  int64_t sum = 0;
  if (a == none || b == none) return none;
  return add_overflows(a, b, sum) ? (a < 0 ? no_low : no_high) : sum;
}

int64_t multiply_ends(int64_t a, int64_t b) {
  int64_t product = 0;
  if (a == 0 || b == 0) return 0;
  const bool overflows = is_endless(a) || is_endless(b) || multiply_overflows(a, b, product);
  return overflows ? ((a < 0) != (b < 0) ? no_low : no_high) : product;
}

Interval add_intervals(Interval a, Interval b) {
  return between(add_ends(a.low, b.low, no_low), add_ends(a.high, b.high, no_high));
}

Interval multiply_intervals(Interval a, Interval b) {
  if (0 <= a.low && a.low <= a.high && 0 <= b.low && b.low <= b.high)
    return between(multiply_ends(a.low, b.low), multiply_ends(a.high, b.high));
  const int64_t ends[] = {multiply_ends(a.low, b.low), multiply_ends(a.low, b.high), multiply_ends(a.high, b.low),
                          multiply_ends(a.high, b.high)};
  return between(smaller_of(smaller_of(ends[0], ends[1]), smaller_of(ends[2], ends[3])),
                 larger_of(larger_of(ends[0], ends[1]), larger_of(ends[2], ends[3])));
}

// Rounds down. A divisor of 0 counts as 1.
Interval divide_intervals(Interval a, Interval divisor) {
  if (divisor.low < 0 || divisor.high < divisor.low) {
    const Interval mirrored = multiply_intervals(a, {-1, -1});
    return {smaller_of(a.low, mirrored.low), larger_of(a.high, mirrored.high)};
  }
  const int64_t least = larger_of(divisor.low, 1);
  const int64_t most = larger_of(divisor.high, 1);
  Interval result;
  if (a.low != no_low) result.low = floor_quotient(a.low, a.low < 0 ? least : most);
  if (a.high != no_high) result.high = floor_quotient(a.high, a.high < 0 ? most : least);
  return result;
}

Interval sum_of_terms(Poly poly, Interval (*of_atom)(const Atom*)) {
  Interval sum = around(poly->constant);
  for (const Term& term : poly->terms) {
    Interval product = of_atom(term.monomial->atoms[0]);
    for (const Atom* atom : term.monomial->atoms.subspan(1)) product = multiply_intervals(product, of_atom(atom));
    if (!term.coefficient.is(1)) product = multiply_intervals(product, around(term.coefficient));
    sum = add_intervals(sum, product);
  }
  return sum;
}

Interval from_arguments(const Atom* atom, Interval (*of_poly)(Poly)) {
  if (atom->kind == AtomKind::step) return {0, 1};
  if (atom->kind == AtomKind::floor) {
    const Interval dividend = of_poly(atom->arguments[0]);
    return divide_intervals(dividend, of_poly(atom->arguments[1]));
  }
  if (atom->kind != AtomKind::max0) return {};
  Interval result{0, 0};
  for (const Poly argument : atom->arguments) {
    const Interval range = of_poly(argument);
    result = {larger_of(result.low, range.low), larger_of(result.high, range.high)};
  }
  return result;
}

Interval declared_atom_interval(const Atom* atom) {
  if (!atom->is_symbol()) return from_arguments(atom, declared_interval);
  const Interval range = atom->self->state->symbols[atom->id()].record.range;
  return between(range.low, range.high);
}

Interval from_symbol_bounds(const Atom* symbol) {
  const SymbolRecord& record = symbol->self->state->symbols[symbol->id()].record;
  if (symbol->facts.replacement) return interval_of(symbol->facts.replacement);
  return {interval_of(Poly(record.low)).low, interval_of(Poly(record.high)).high};
}

// The operands' intervals say little of a quotient whose sides rise together, such as `4*min(n, 32)//n`.
Interval by_walking_quotient(const Atom* atom) {
  if (atom->kind != AtomKind::floor || atom->is_floor_by_constant() || !has_one_symbol(atom->self)) return {};
  const Claim claim = nonnegative(atom->self);
  PiecewiseWalk walk({&claim, 1});
  const Interval range = walk.cost() <= cheap_walk && walk.start() ? walk.range_of(atom->self) : Interval();
  return between(range.low, range.high);
}

Interval by_elimination(Poly poly, int eliminations);

// With P == R + k*(N//c), c*P == c*R + k*N - k*(N % c).
Interval without_floor(Poly poly, const Term& term, int eliminations) {
  const Atom* atom = term.linear_atom();
  if (!atom->is_floor_by_constant() || !atom->divisor().is_small()) return {};
  const int64_t divisor = atom->divisor().clamped();
  const Poly scaled_rest = (poly - poly_of(*poly->state, term)) * divisor;
  const Interval exact = by_elimination(scaled_rest + atom->arguments[0] * term.coefficient, eliminations - 1);
  const Interval error = multiply_intervals(around(-term.coefficient), {0, divisor - 1});
  const Interval scaled = add_intervals(add_intervals(exact, error), {divisor - 1, 0});  // the low end rounds up
  return divide_intervals(scaled, {divisor, divisor});
}

Interval without_max0(Poly poly, const Term& term, int eliminations) {
  const bool is_maximum = term.coefficient.is_positive();
  const auto pick = is_maximum ? larger_of : smaller_of;
  std::optional<Interval> result;
  for (const Poly value : extremum_values(poly, term)) {
    const Interval range = by_elimination(value, eliminations - 2);
    result = result ? Interval{pick(result->low, range.low), pick(result->high, range.high)} : range;
  }
  return result.value_or(Interval());
}

Interval by_elimination(Poly poly, int eliminations) {
  if (!poly) return {};
  const Interval rough = rough_interval(poly);
  if (poly->terms.size() < 2 || poly->summary.depth == 0 || eliminations <= 0) return rough;
  const Term* floor = linear_term(poly, AtomKind::floor);
  const Term* max0 = linear_term(poly, AtomKind::max0);
  if (max0 && (!floor || max0->monomial->summary.depth >= floor->monomial->summary.depth)) {
    return overlap_of(rough, without_max0(poly, *max0, eliminations));
  }
  return floor ? overlap_of(rough, without_floor(poly, *floor, eliminations)) : rough;
}

}  // namespace

Interval interval_of(const Atom* atom) {
  AlgebraState& state = *atom->self->state;
  if (atom->interval_version == state.version) return atom->interval;
  const Interval assumed = between(atom->facts.range.low, atom->facts.range.high);
  const Nesting nesting(state);
  if (nesting.too_deep()) return assumed;
  atom->interval_version = state.version;
  atom->interval = assumed;  // ends a cycle through replacements and bounds
  atom->interval =
      overlap_of(assumed, atom->is_symbol() ? from_symbol_bounds(atom) : from_arguments(atom, interval_of));
  atom->interval = overlap_of(atom->interval, by_walking_quotient(atom));
  return atom->interval;
}

Interval rough_interval(Poly known) { return sum_of_terms(known, interval_of); }
Interval declared_interval(Poly known) { return sum_of_terms(known, declared_atom_interval); }

Interval interval_of(Poly poly) {
  if (!poly) return {};
  if (poly.is_constant()) return around(poly->constant);
  ExprNode::Cache& cache = cache_of(poly);
  if (!cache.has_interval) {
    cache.interval = by_elimination(poly, interval_eliminations);
    cache.has_interval = true;
  }
  return cache.interval;
}

}  // namespace symshape::detail::symbolic
