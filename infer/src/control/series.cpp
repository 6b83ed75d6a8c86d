#include "control/series.hpp"

namespace symshape::detail {
namespace {

constexpr int64_t most_added_terms = 16;
constexpr size_t most_telescoped_terms = 8;
constexpr size_t most_switches = 4;
// Overlapping windows are cut short in the first iteration, and in the last one or two.
constexpr int64_t most_odd_first_terms = 1;
constexpr int64_t most_odd_last_terms = 2;
constexpr int most_case_splits = 4;

// Identities between nested minima are beyond one proof's steps, but are plain once the innermost are decided.
bool is_zero_by_cases(Algebra& algebra, Expr difference, int splits = most_case_splits) {
  difference = algebra.simplify(difference);
  if (algebra.proves(equal(difference, 0))) return true;
  Vec<Expr> switches(algebra.arena());
  algebra.collect_switches(difference, switches);
  if (splits == 0 || switches.empty()) return false;
  for (const Relation side : {at_least(switches.back(), 0), less(switches.back(), 0)}) {
    const Supposition in_case(algebra, {side});
    if (in_case.is_possible() && !is_zero_by_cases(algebra, difference, splits - 1)) return false;
  }
  return true;
}

}  // namespace

Series::Series(Algebra& algebra, SymbolId iteration, Expr trips)
    : algebra_(algebra), symbol_(iteration), iteration_(algebra.symbol_expr(iteration)), trips_(trips) {}

Expr Series::at(Expr term, Operand iteration) const {
  return algebra_.substitute(term, symbol_, algebra_.expr(iteration));
}

Expr Series::sum(Expr term) const {
  if (!term.known() || algebra_.mentions_since(term, symbol_ + 1)) return {};
  if (!algebra_.mentions_since(term, symbol_)) return term * trips_;
  Expr total = algebra_.constant(0);
  if (const Supposition runs(algebra_, {at_least(trips_, 1)}); runs.is_possible())
    total = algebra_.simplify(sum_of_some(term));
  return total.known() ? algebra_.select(algebra_.indicator(at_least(trips_, 1)), total, algebra_.constant(0)) : total;
}

// There is at least one iteration.
Expr Series::sum_of_some(Expr term) const {
  if (const Expr total = telescoped(term); total.known()) return total;
  for (int64_t head = 0; head <= most_odd_first_terms; ++head) {
    for (int64_t tail = 0; tail <= most_odd_last_terms; ++tail) {
      if (const Expr total = sum_with_odd_ends(term, head, tail); total.known()) return total;
    }
  }
  if (const Expr total = telescoped_at_switch(term); total.known()) return total;
  const int64_t count = trips_.constant().value_or(INT64_MAX);
  if (count > most_added_terms) return {};
  Expr total = algebra_.constant(0);
  for (int64_t i = 0; i < count; ++i) total = total + at(term, i);
  return total;
}

// The terms are in arithmetic progression, but for so many at each end. Of the chunks min(8, n - 8*i) all but the last
// are 8, so they add up to 8*(trips - 1) + min(8, n - 8*(trips - 1)).
Expr Series::sum_with_odd_ends(Expr term, int64_t head, int64_t tail) const {
  // What is found out about the middle may be false where that is empty, but there it is multiplied by 0.
  Expr first = algebra_.constant(0);
  Expr rise = first;
  if (const Supposition inside(
          algebra_, {at_least(trips_, head + tail + 1), at_least(iteration_, head), less(iteration_, trips_ - tail)});
      inside.is_possible()) {
    const Expr plain = algebra_.simplify(term);
    first = at(plain, head);
    if (!algebra_.proves(equal(plain, first))) rise = at(plain, head + 1) - first;
    if (!algebra_.proves(equal(plain, first + rise * (iteration_ - head)))) return {};
  }
  const Expr count = max(trips_ - (head + tail), 0);
  Expr total = first * count + rise * floor_div(count * (count - 1), 2);
  for (int64_t i = 0; i < head; ++i) total = total + algebra_.indicator(less(i, trips_)) * at(term, i);
  for (int64_t back = 1; back <= tail; ++back) {
    total = total + algebra_.indicator(at_least(trips_ - back, head)) * at(term, trips_ - back);
  }
  return total;
}

// The sum of g(i) - g(i - 1) is g(trips - 1) - g(-1). Parts x[n*i // k : n*(i + 1) // k] have such sizes.
Expr Series::telescoped(Expr term) const {
  Vec<Expr> parts(algebra_.arena());
  algebra_.collect_terms(term, parts);
  if (parts.size() > most_telescoped_terms) return {};
  for (const Expr part : parts) {
    if (!algebra_.mentions_since(part, symbol_)) continue;
    const Expr rest = term - part + at(part, iteration_ - 1);
    if (!rest.known() || algebra_.mentions_since(rest, symbol_)) continue;
    return at(part, trips_ - 1) - at(part, -1) + rest * trips_;
  }
  return {};
}

// Chunks that may run past the end have the sizes max(0, min(8, n - 8*i)), which hide g(i) = -max(0, n - 8*i - 8).
Expr Series::telescoped_at_switch(Expr term) const {
  Vec<Expr> switches(algebra_.arena());
  algebra_.collect_switches(term, switches);
  if (switches.size() > most_switches) return {};
  for (const Expr margin : switches) {
    if (!algebra_.mentions_since(margin, symbol_)) continue;
    const Expr later = at(margin, iteration_ + 1);
    for (const Expr part : {-max(margin, 0), -max(-margin, 0), -max(later, 0), -max(-later, 0)}) {
      if (is_zero_by_cases(algebra_, term - part + at(part, iteration_ - 1)))
        return at(part, trips_ - 1) - at(part, -1);
    }
  }
  return {};
}

Expr Series::last_size(Expr initial, SymbolId size, Expr next) const {
  if (!initial.known() || !next.known()) return {};
  if (const Expr change = sum(next - algebra_.symbol_expr(size)); change.known()) return initial + change;
  const Expr last = clamped(initial, size, next);
  return last.known() ? algebra_.select(algebra_.indicator(at_least(trips_, 1)), last, initial) : last;
}

// After one iteration or more. While the steps keep their sign, a size that has reached its limit stays there, so
// min(size + step, cap) ends as min(initial + the sum of the steps, cap). Likewise with max(size - step, floor).
Expr Series::clamped(Expr initial, SymbolId size, Expr next) const {
  const Supposition inside(algebra_, {at_least(trips_, 1)});
  const Expr current = algebra_.symbol_expr(size);
  const Expr from_empty = algebra_.substitute(next, size, algebra_.constant(0));
  const Expr cap = algebra_.upper_bound(next, symbol_);
  const Expr below_cap = [&] {
    const Supposition fits(algebra_, {less(from_empty, cap)});
    return algebra_.simplify(from_empty);
  }();
  for (const Expr step : {below_cap, from_empty}) {
    if (is_zero_by_cases(algebra_, next - min(current + step, cap)) && algebra_.proves(at_least(step, 0)))
      return min(initial + sum(step), cap);
  }
  const Expr fall = algebra_.upper_bound(current - next, symbol_);
  if (!algebra_.mentions_since(from_empty, symbol_) &&
      is_zero_by_cases(algebra_, next - max(current - fall, from_empty)) && algebra_.proves(at_least(fall, 0))) {
    return max(initial - fall * trips_, from_empty);
  }
  return {};
}

}  // namespace symshape::detail
