#include "reasoning/piecewise.hpp"

#include <algorithm>
#include <numeric>

namespace symshape::detail::symbolic {
namespace {

constexpr int64_t most_piecewise_cost = 1 << 16;
constexpr size_t most_lines = 4096;
constexpr size_t most_kept_lines = 256;  // from one remainder to the next
constexpr int64_t most_stairs = 256;
// A symbol's low end is above this, so that the arithmetic on k cannot overflow.
constexpr int64_t lowest_walked = -(int64_t{1} << 62);

// Over `period`, each of the formula's lines rises by a multiple of `rise`. A period of 0 is too long, or none.
struct Cadence {
  int64_t period = 1;
  int64_t rise = 0;
};

// The same over a multiple of the period. Any divisor of the rise will do, so one that overflows is kept.
int64_t rise_within(Cadence cadence, int64_t period, int64_t factor = 1) {
  int64_t rise = 0;
  const bool fits =
      !multiply_overflows(cadence.rise, period / cadence.period, rise) && !multiply_overflows(rise, factor, rise);
  return fits ? rise : cadence.rise;
}

Cadence joined(Cadence a, Cadence b, int64_t factor_of_b = 1) {
  const int64_t period = joint_period(a.period, b.period);
  if (period == 0) return {0, 0};
  return {period, small_gcd(rise_within(a, period), rise_within(b, period, factor_of_b))};
}

Cadence cadence_of(Poly poly);

Cadence cadence_of(const Atom* atom) {
  if (atom->is_symbol()) return {1, 1};
  Cadence cadence;
  for (const Poly argument : atom->arguments) cadence = joined(cadence, cadence_of(argument));
  if (atom->kind == AtomKind::step) cadence.rise = 0;
  if (atom->kind != AtomKind::floor || cadence.period == 0) return cadence;
  if (!atom->is_floor_by_constant()) return {cadence.period, 1};
  if (!atom->divisor().is_small()) return {0, 0};
  const int64_t common = small_gcd(cadence.rise, atom->divisor().clamped());
  const int64_t repeats = atom->divisor().clamped() / common;
  return {repeats <= longest_period / cadence.period ? cadence.period * repeats : 0, cadence.rise / common};
}

Cadence cadence_of(Poly poly) {
  Cadence cadence;
  for (const Term& term : poly->terms) {
    const int64_t factor = term.coefficient.is_small() ? term.coefficient.abs().clamped() : 1;
    for (const Atom* atom : term.monomial->atoms) cadence = joined(cadence, cadence_of(atom), factor);
  }
  return cadence;
}

bool is_linear_floor(const Atom* atom) {
  if (!atom->is_floor_by_constant() || !atom->divisor().is_small()) return false;
  const Poly dividend = atom->arguments[0];
  if (dividend->summary.depth != 0 || dividend->terms.size() != 1 || !dividend->constant.is_small()) return false;
  const Term& term = dividend->terms[0];
  return term.linear_atom() && term.coefficient.is_small() && term.coefficient.is_positive();
}

int64_t ceiling_of(int64_t a, int64_t b) { return -floor_quotient(-a, b); }

}  // namespace

PiecewiseWalk::PiecewiseWalk(std::span<const Claim> claims)
    : state_(*claims[0].value->state), symbol_(only_symbol(claims[0].value)), range_(interval_of(symbol_)) {
  if (range_.low < lowest_walked || range_.low > range_.high) return;
  const AtomFacts& facts = symbol_->facts;
  int64_t period = facts.residues ? facts.residues->modulus() : 1;
  for (const Stretch& stretch : facts.stretches)
    period = joint_period(period, stretch.residues ? stretch.residues->modulus() : 1);
  int64_t weight = 0;
  for (const Claim& claim : claims) {
    period = joint_period(period, cadence_of(claim.value).period);
    weight += claim.value->summary.weight;
  }
  period_ = period;
  const int64_t remainders =
      facts.residues ? period / facts.residues->modulus() * std::ssize(facts.residues->members) : period;
  cost_ = weight * (range_.high - remainders < range_.low ? range_.high - range_.low + 1 : remainders);
}

bool PiecewiseWalk::start() {
  return period_ != 0 && cost_ <= most_piecewise_cost && state_.spend(static_cast<uint64_t>(cost_ / 32));
}

int64_t PiecewiseWalk::sum(int64_t a, int64_t b) {
  int64_t result = 0;
  has_failed_ |= add_overflows(a, b, result) || result == INT64_MIN;
  return has_failed_ ? 0 : result;
}

int64_t PiecewiseWalk::product(int64_t a, int64_t b) {
  int64_t result = 0;
  has_failed_ |= multiply_overflows(a, b, result) || result == INT64_MIN;
  return has_failed_ ? 0 : result;
}

// A line that ends before it would start is dropped.
void PiecewiseWalk::emit(Line line) {
  if (lines_.size() > open_ && line.last <= lines_.back().last) return;
  if (line.last < next_k_) return;
  if (lines_.size() > open_ && lines_.back().slope == line.slope && lines_.back().intercept == line.intercept &&
      lines_.back().curve == line.curve) {
    lines_.back().last = line.last;
  } else {
    has_failed_ |= lines_.size() == most_lines || !lines_.push_back(line);
  }
  if (line.last < k_.high) next_k_ = line.last + 1;
}

void PiecewiseWalk::emit_by_sign(Line test, Line if_negative, Line otherwise) {
  if_negative.last = otherwise.last = test.last;
  if (test.slope == 0) return emit(test.intercept < 0 ? if_negative : otherwise);
  const bool rises = test.slope > 0;
  Line before = rises ? if_negative : otherwise;
  before.last = std::min(
      test.last, rises ? ceiling_of(-test.intercept, test.slope) - 1 : floor_quotient(test.intercept, -test.slope));
  emit(before);
  emit(rises ? otherwise : if_negative);
}

int PiecewiseWalk::sign_at(Line line, int64_t k) {
  const int64_t factor = sum(product(line.curve, k), line.slope);
  int64_t value = 0;
  // What overflows is larger than any intercept, which is all that its sign needs.
  if (multiply_overflows(factor, k, value)) return (factor < 0) == (k < 0) ? 1 : -1;
  return value > -line.intercept ? 1 : (value < -line.intercept ? -1 : 0);
}

// Emits flat lines of -1, 0 and 1. A curve is monotonic on each side of its turn, so halving finds where a sign ends.
void PiecewiseWalk::emit_signs(Line line) {
  if (line.curve == 0) {
    const int64_t rise = line.slope < 0 ? -1 : 1;
    if (line.slope == 0) return emit({line.last, 0, sign_at(line, 0)});
    const int64_t above = -line.intercept * rise;
    emit({std::min(line.last, ceiling_of(above, line.slope * rise) - 1), 0, -rise});
    emit({std::min(line.last, floor_quotient(above, line.slope * rise)), 0, 0});
    return emit({line.last, 0, rise});
  }
  const int64_t twice = product(line.curve, 2);
  const int64_t turn = has_failed_ ? 0 : floor_quotient(-line.slope, twice);
  for (int64_t first = next_k_; !has_failed_;) {
    const int sign = sign_at(line, first);
    int64_t last = first;
    for (int64_t most = first <= turn ? std::min(turn, line.last) : line.last; last < most;) {
      const int64_t middle = std::midpoint(most, last);
      sign_at(line, middle) == sign ? last = middle : most = middle - 1;
    }
    emit({last, 0, sign});
    if (last == line.last) return;
    first = last + 1;
  }
}

// By a rising divisor, a quotient is a staircase that soon levels out: from n == 33 on, `128//n` has four stairs.
void PiecewiseWalk::emit_quotient(Line a, Line b) {
  if (b.slope == 0) {
    has_failed_ |= b.intercept == 0 || a.slope % b.intercept != 0;
    if (!has_failed_) emit({a.last, a.slope / b.intercept, floor_quotient(a.intercept, b.intercept)});
    return;
  }
  const auto at = [&](Line line, int64_t k) { return sum(product(line.slope, k), line.intercept); };
  has_failed_ |= b.slope < 0 || at(b, next_k_) < 1;
  for (int64_t k = next_k_, stairs = 0; !has_failed_; has_failed_ |= ++stairs == most_stairs) {
    const int64_t divisor = at(b, k);
    const int64_t level = has_failed_ ? 0 : floor_quotient(at(a, k), divisor);
    // The stair lasts while neither the remainder nor what it lacks of the divisor is negative.
    const Line rest{0, sum(a.slope, -product(level, b.slope)), sum(a.intercept, -product(level, b.intercept))};
    const Line lack{0, sum(b.slope, -rest.slope), sum(sum(b.intercept, -rest.intercept), -1)};
    int64_t last = a.last;
    for (const Line& bound : {rest, lack}) {
      if (bound.slope < 0) last = std::min(last, floor_quotient(bound.intercept, -bound.slope));
    }
    emit({last, 0, level});
    if (last == a.last) return;
    k = last + 1;
  }
}

PiecewiseWalk::Function PiecewiseWalk::line(int64_t slope, int64_t intercept, int64_t last_remainder) {
  const size_t first = lines_.size();
  has_failed_ |= !lines_.push_back({k_.high, slope, intercept});
  return {first, lines_.size(), last_remainder};
}

bool PiecewiseWalk::take_lines(Function& a, Function& b, Line (&both)[2]) {
  if (a.first >= a.end || b.first >= b.end || has_failed_) return false;
  both[0] = lines_[a.first];
  both[1] = lines_[b.first];
  const int64_t last = std::min(both[0].last, both[1].last);
  a.first += both[0].last == last;
  b.first += both[1].last == last;
  for (Line& part : both) {
    part.last = last;
    if (next_k_ == last)
      part = {last, 0, sum(product(sum(product(part.curve, last), part.slope), last), part.intercept)};
  }
  return true;
}

// `on_lines` gets two lines that end together, and emits the result up to there. Where they cover one point, both are
// flat, so that either can be a factor or a divisor.
template <typename Combine>
PiecewiseWalk::Function PiecewiseWalk::combine(Function a, Function b, Combine on_lines) {
  open_ = lines_.size();
  next_k_ = k_.low;
  for (Line both[2]; take_lines(a, b, both);) on_lines(both[0], both[1]);
  return {open_, lines_.size(), std::min(a.last_remainder, b.last_remainder)};
}

PiecewiseWalk::Function PiecewiseWalk::evaluate(Poly poly) {
  has_failed_ |= !poly->constant.is_small();
  Function total = line(0, poly->constant.clamped());
  for (const Term& term : poly->terms) {
    has_failed_ |= !term.coefficient.is_small();
    if (has_failed_) return {};
    Function factors = evaluate(term.monomial->atoms[0]);
    for (const Atom* atom : term.monomial->atoms.subspan(1)) {
      factors = combine(factors, evaluate(atom), [&](Line a, Line b) {
        has_failed_ |= a.curve != 0 && b.slope != 0;
        emit({a.last, sum(product(a.slope, b.intercept), product(b.slope, a.intercept)),
              product(a.intercept, b.intercept), sum(product(a.slope, b.slope), product(a.curve, b.intercept))});
      });
    }
    const int64_t scale = term.coefficient.clamped();
    const auto plus_term = [&](Line a, Line b) {
      return Line{a.last, sum(a.slope, product(b.slope, scale)), sum(a.intercept, product(b.intercept, scale)),
                  sum(a.curve, product(b.curve, scale))};
    };
    if (has_failed_) return {};
    if (factors.end - factors.first > 1) {
      total = combine(total, factors, [&](Line a, Line b) { emit(plus_term(a, b)); });
      continue;
    }
    // Nothing else refers to the total's lines, and a single line adds no break to them.
    for (size_t i = total.first; i < total.end; ++i) lines_[i] = plus_term(lines_[i], lines_[factors.first]);
    total.last_remainder = std::min(total.last_remainder, factors.last_remainder);
  }
  return total;
}

PiecewiseWalk::Function PiecewiseWalk::evaluate_straight(Poly poly) {
  const Function function = evaluate(poly);
  for (size_t i = function.first; i < function.end; ++i) has_failed_ |= lines_[i].curve != 0;
  return function;
}

template <typename Compute>
PiecewiseWalk::Function PiecewiseWalk::remembered(const void* subject, Compute compute) {
  size_t place = 0;
  while (place < memos_.size() && memos_[place].subject != subject) ++place;
  if (place == memos_.size()) has_failed_ |= !memos_.push_back({subject, {0, 0, -1}});
  if (has_failed_) return {};
  if (memos_[place].function.last_remainder < remainder_) {
    const Function function = compute();
    memos_[place].function = function;
  }
  return memos_[place].function;
}

PiecewiseWalk::Function PiecewiseWalk::evaluate(const Atom* atom) {
  return remembered(atom, [&] { return evaluate_afresh(atom); });
}

// The dividend is a*x + b with a > 0, and the divisor divides a*period.
PiecewiseWalk::Function PiecewiseWalk::evaluate_linear_floor(Poly dividend, int64_t divisor) {
  const int64_t rise = dividend->terms[0].coefficient.clamped();
  const int64_t start = sum(product(rise, remainder_), dividend->constant.clamped());
  const int64_t room = std::min((divisor - 1 - residue_of(start, divisor)) / rise, period_);
  return line(product(rise, period_) / divisor, floor_quotient(start, divisor), remainder_ + room);
}

PiecewiseWalk::Function PiecewiseWalk::evaluate_afresh(const Atom* atom) {
  if (atom->is_symbol()) return line(period_, remainder_, remainder_);
  if (is_linear_floor(atom)) return evaluate_linear_floor(atom->arguments[0], atom->divisor().clamped());
  if (atom->kind == AtomKind::floor) {
    const Function dividend = evaluate_straight(atom->arguments[0]);
    return combine(dividend, evaluate_straight(atom->arguments[1]), [&](Line a, Line b) { emit_quotient(a, b); });
  }
  Function result = line(0, 0);
  for (const Poly argument : atom->arguments) {
    result = combine(result, evaluate_straight(argument), [&](Line a, Line b) {
      const Line excess{a.last, sum(b.slope, -a.slope), sum(b.intercept, -a.intercept)};
      emit_by_sign(excess, a, atom->kind == AtomKind::step ? Line{0, 0, 1} : b);
    });
  }
  return result;
}

void PiecewiseWalk::add_allowed(int64_t first_k, int64_t last_k, int sign, Vec<Run>& runs) const {
  const auto add = [&](int64_t first, int64_t last) {
    if (first <= last) runs.push_back({first * period_ + remainder_, last * period_ + remainder_, sign});
  };
  if (symbol_->facts.stretches.empty()) return add(first_k, last_k);
  for (const Stretch& stretch : symbol_->facts.stretches) {
    if (stretch.residues && !stretch.residues->allows(remainder_)) continue;
    add(std::max(first_k, ceiling_of(stretch.low - remainder_, period_)),
        std::min(last_k, floor_quotient(stretch.high - remainder_, period_)));
  }
}

bool PiecewiseWalk::turn_to(int64_t remainder) {
  if (symbol_->facts.residues && !symbol_->facts.residues->allows(remainder)) return false;
  remainder_ = remainder;
  const Interval k{ceiling_of(range_.low - remainder, period_), floor_quotient(range_.high - remainder, period_)};
  if (k.low != k_.low || k.high != k_.high || lines_.size() > most_kept_lines) {
    lines_.clear();
    memos_.clear();
  }
  k_ = k;
  return k_.low <= k_.high;
}

// A line's extremes are at the ends of its allowed runs.
Interval PiecewiseWalk::range_of(Poly poly) {
  Interval range = SignHulls::nowhere;
  Vec<Run> runs(state_.arena);
  for (int64_t remainder = 0; remainder < period_ && !has_failed_; ++remainder) {
    if (!turn_to(remainder)) continue;
    const Function values = evaluate_straight(poly);
    for (size_t i = values.first; i < values.end && !has_failed_; ++i) {
      runs.clear();
      add_allowed(i == values.first ? k_.low : lines_[i - 1].last + 1, lines_[i].last, 0, runs);
      for (const Run& run : runs) {
        for (const int64_t end : {run.first, run.last}) {
          const int64_t value = sum(product(lines_[i].slope, floor_quotient(end, period_)), lines_[i].intercept);
          range = {std::min(range.low, value), std::max(range.high, value)};
        }
      }
    }
  }
  return has_failed_ || state_.arena.failed() || range.low > range.high ? Interval() : range;
}

bool PiecewiseWalk::add_runs(Poly poly, int64_t remainder, Vec<Run>& runs) {
  if (!turn_to(remainder)) return true;
  const Function signs = remembered(poly.node(), [&] {
    const Function values = evaluate(poly);
    return combine(values, values, [&](Line a, Line) { emit_signs(a); });
  });
  if (has_failed_) return false;
  int64_t first_k = k_.low;
  for (size_t i = signs.first; i < signs.end; ++i) {
    add_allowed(first_k, lines_[i].last, static_cast<int>(lines_[i].intercept), runs);
    if (i + 1 < signs.end) first_k = lines_[i].last + 1;
  }
  return !state_.arena.failed();
}

Interval SignHulls::where(Claim::Kind kind, bool truth) const {
  Interval hull = nowhere;
  for (const int sign : {-1, 0, 1}) {
    const Interval part = by_sign[sign + 1];
    if (is_satisfied(kind, sign) == truth) hull = {std::min(hull.low, part.low), std::max(hull.high, part.high)};
  }
  return hull;
}

const SignHulls* sign_hulls(Poly poly, int64_t most_cost) {
  if (!has_one_symbol(poly)) return nullptr;
  if (cache_of(poly).was_walked) return cache_of(poly).signs;
  const Claim claim = nonnegative(poly);
  PiecewiseWalk walk({&claim, 1});
  if (walk.cost() > most_cost) return nullptr;
  cache_of(poly).was_walked = true;
  if (!walk.start()) return nullptr;
  SignHulls hulls;
  Vec<PiecewiseWalk::Run> runs(arena_of(poly));
  for (int64_t remainder = 0; remainder < walk.period(); ++remainder) {
    runs.clear();
    if (!walk.add_runs(poly, remainder, runs)) return nullptr;
    for (const auto [first, last, sign] : runs) {
      Interval& hull = hulls.by_sign[sign + 1];
      hull = {std::min(hull.low, first), std::max(hull.high, last)};
    }
  }
  return cache_of(poly).signs = arena_of(poly).make<SignHulls>(hulls);
}

}  // namespace symshape::detail::symbolic
