// A formula in one symbol, made of sums and floors by constants, has a period p with f(x + p) == f(x) + rise.
// Walking one period therefore answers any question about it.
#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {
namespace {

constexpr int64_t most_walked_leaves = 1 << 16;

std::optional<int64_t> rise_over(Poly poly, int64_t period) {
  const auto start = value_at(poly, 0);
  const auto end = value_at(poly, period);
  int64_t rise = 0;
  if (!start || !end || subtract_overflows(*end, *start, rise) || rise == INT64_MIN) return std::nullopt;
  return rise;
}

// A floor repeats once its dividend has risen by a multiple of the divisor: `h//2` after 2, `h//3` after 3, and their
// sum after 6, over which it rises by 5.
int64_t period_of(Poly poly) {
  int64_t period = 1;
  for (const Term& term : poly->terms) {
    const Atom* atom = term.linear_atom();
    if (atom->is_symbol()) continue;
    const int64_t divisor = atom->divisor().clamped();
    const int64_t inner = divisor <= longest_period ? period_of(atom->arguments[0]) : 0;
    const auto rise = inner != 0 ? rise_over(atom->arguments[0], inner) : std::nullopt;
    if (!rise) return 0;
    period = joint_period(period, inner * (divisor / small_gcd(residue_of(*rise, divisor), divisor)));
  }
  return period * poly->summary.weight <= most_walked_leaves ? period : 0;
}

bool afford_walk(Poly poly, int64_t period) { return poly->state->spend(static_cast<uint64_t>(period / 16)); }

Integer ceiling_quotient(Arena& arena, Integer a, Integer b) { return -quotient(arena, -a, b); }

// The integers from `first` to `last`.
struct Run {
  Integer first;
  Integer last;

  bool empty() const { return compare(first, last) > 0; }
  void start_by(Integer bound) { first = compare(bound, first) > 0 ? bound : first; }
  void end_by(Integer bound) { last = compare(bound, last) < 0 ? bound : last; }
};

// The k in `run` for which value + rise*k is zero, or is not negative.
Run solutions_in(Arena& arena, Run run, Claim::Kind kind, Integer value, Integer rise) {
  if (rise.is(0)) return is_satisfied(kind, value.clamped()) ? run : Run{1, 0};
  if (kind == Claim::Kind::zero || rise.is_positive()) run.start_by(ceiling_quotient(arena, -value, rise));
  if (kind == Claim::Kind::zero || rise.is_negative()) run.end_by(quotient(arena, -value, rise));
  return run;
}

struct Survey {
  bool any = false;
  bool all = true;
  int64_t rise = 0;
  Interval hull{INT64_MAX, INT64_MIN};  // of the solutions
};

// Over the values in `range` that the symbol's residues allow. The claim is not a disequality. Each start within a
// period gives a linear question: `h + h%3 >= 10` is `3*k >= 10` at `h == 3*k`, `3*k + 2 >= 10` at `3*k + 1`, and
// `3*k + 4 >= 10` at `3*k + 2`. Their solutions begin at h = 12, 10 and 8, so the hull begins at 8.
std::optional<Survey> survey(Claim claim, const Atom* symbol, Interval range, bool stop_when_mixed) {
  Arena& arena = arena_of(claim.value);
  const Residues* residues = symbol->facts.residues;
  const int64_t period = joint_period(period_of(claim.value), residues ? residues->modulus() : 1);
  const auto rise = period != 0 ? rise_over(claim.value, period) : std::nullopt;
  if (!rise || !afford_walk(claim.value, period)) return std::nullopt;
  const Integer low = Integer::exactly(arena, range.low);
  Survey result;
  result.rise = *rise;
  for (int64_t start = 0; start < period && !(stop_when_mixed && result.any && !result.all); ++start) {
    if (residues && !residues->allows(start)) continue;
    const Run allowed{ceiling_quotient(arena, plus(arena, low, -start), period),
                      quotient(arena, plus(arena, range.high, -start), period)};
    if (allowed.empty()) continue;
    const auto value = value_at(claim.value, start);
    if (!value) return std::nullopt;
    const Run run = solutions_in(arena, allowed, claim.kind, *value, *rise);
    result.all = result.all && run.first == allowed.first && run.last == allowed.last;
    if (run.empty()) continue;
    result.any = true;
    const int64_t first = plus(arena, times(arena, run.first, period), start).to_int64().value_or(INT64_MIN);
    const int64_t last = plus(arena, times(arena, run.last, period), start).to_int64().value_or(INT64_MAX);
    if (first < result.hull.low) result.hull.low = first;
    if (last > result.hull.high) result.hull.high = last;
  }
  return arena.failed() ? std::nullopt : std::optional(result);
}

// Null unless no alternative rises.
const Residues* residues_from(std::span<const Claim> clause) {
  int64_t period = 1;
  for (const Claim& claim : clause) {
    period = joint_period(period, period_of(claim.value));
    if (period == 0 || rise_over(claim.value, period) != 0) return nullptr;
  }
  if (period * static_cast<int64_t>(clause.size()) > most_walked_leaves || !afford_walk(clause[0].value, period))
    return nullptr;
  Arena& arena = arena_of(clause[0].value);
  const std::span<bool> allowed = arena.make_array<bool>(static_cast<size_t>(period));
  for (size_t i = 0; i < allowed.size(); ++i) {
    for (const Claim& claim : clause) {
      const auto value = value_at(claim.value, static_cast<int64_t>(i));
      if (!value) return nullptr;
      allowed[i] = allowed[i] || is_satisfied(claim.kind, *value);
    }
  }
  return make_residues(arena, allowed);
}

}  // namespace

int64_t joint_period(int64_t a, int64_t b) {
  if (a == 0 || b == 0 || b > longest_period) return 0;
  const int64_t joint = a / small_gcd(a, b) * b;
  return joint <= longest_period ? joint : 0;
}

const Residues* make_residues(Arena& arena, std::span<const bool> allowed) {
  if (allowed.empty()) return nullptr;
  size_t modulus = 1;
  const auto repeats = [&] {
    return residue_of(std::ssize(allowed), static_cast<int64_t>(modulus)) == 0 &&
           std::memcmp(allowed.data(), allowed.data() + modulus, (allowed.size() - modulus) * sizeof(bool)) == 0;
  };
  while (2 * modulus <= allowed.size() && !repeats()) ++modulus;
  if (2 * modulus > allowed.size()) modulus = allowed.size();
  Vec<int64_t> members(arena);
  for (size_t i = 0; i < modulus; ++i) {
    if (allowed[i]) members.push_back(static_cast<int64_t>(i));
  }
  const Residues* residues = arena.make<Residues>(allowed.first(modulus), arena.copy(members.view()));
  return arena.failed() ? nullptr : residues;
}

const Atom* periodic_symbol(Poly poly) {
  if (!has_one_symbol(poly) || poly->summary.has(Summary::not_periodic)) {
    return nullptr;
  }
  return poly->state->symbols[poly->summary.lowest].atom;
}

Answer decide_by_walking(Claim claim) {
  const Atom* symbol = periodic_symbol(claim.value);
  const bool is_negated = claim.kind == Claim::Kind::nonzero;
  if (is_negated) claim.kind = Claim::Kind::zero;
  const auto found = symbol ? survey(claim, symbol, interval_of(symbol), true) : std::nullopt;
  if (!found || (found->any && !found->all)) return Answer::unknown;
  return found->any != is_negated ? Answer::yes : Answer::no;
}

SymbolLimits periodic_limits(std::span<const Claim> clause) {
  const Atom* symbol = clause.empty() ? nullptr : periodic_symbol(clause[0].value);
  if (!symbol) return {};
  for (const Claim& claim : clause) {
    if (periodic_symbol(claim.value) != symbol) return {};
  }
  if (const Residues* residues = residues_from(clause)) return {symbol, {}, residues, true};
  const Claim claim = clause[0];
  if (clause.size() > 1 || claim.kind == Claim::Kind::nonzero) return {};
  const Interval range = interval_of(symbol);
  const auto found = survey(claim, symbol, range, false);
  if (!found || !found->any || found->rise == 0) return {};
  SymbolLimits limits{symbol, {}};
  const bool has_low = claim.kind == Claim::Kind::zero || found->rise > 0;
  const bool has_high = claim.kind == Claim::Kind::zero || found->rise < 0;
  if (has_low) limits.range.low = found->hull.low;
  if (has_high) limits.range.high = found->hull.high;
  const Interval narrowed{has_low ? found->hull.low : range.low, has_high ? found->hull.high : range.high};
  const auto within = survey(claim, symbol, narrowed, true);
  limits.exact = within && within->all;
  return limits;
}

Interval snapped(Interval range, const Residues& residues) {
  while (range.low != INT64_MIN && range.low < INT64_MAX && !residues.allows(range.low)) ++range.low;
  while (range.high != INT64_MAX && range.high > INT64_MIN && !residues.allows(range.high)) --range.high;
  return range;
}

const Residues* intersect(Arena& arena, const Residues* a, const Residues* b) {
  if (!a || !b) return a ? a : b;
  const std::span<bool> allowed = arena.make_array<bool>(static_cast<size_t>(joint_period(a->modulus(), b->modulus())));
  for (size_t i = 0; i < allowed.size(); ++i) {
    allowed[i] = a->allows(static_cast<int64_t>(i)) && b->allows(static_cast<int64_t>(i));
  }
  return make_residues(arena, allowed);
}

}  // namespace symshape::detail::symbolic
