// The exact set of values of one symbol that meet a clause, as stretches: intervals with residues.
#include <algorithm>

#include "reasoning/piecewise.hpp"

namespace symshape::detail::symbolic {
namespace {

constexpr size_t most_stretches = 16;
// A pattern of residues that repeats less often than this reads better as a list of intervals.
constexpr int64_t fewest_repeats = 3;

class SolutionSet {
 public:
  explicit SolutionSet(std::span<const Claim> clause)
      : clause_(clause), arena_(arena_of(clause[0].value)), walk_(clause), symbol_(only_symbol(clause[0].value)) {}

  SymbolLimits find() {
    if (!walk_.start()) return {};
    for (int64_t remainder = 0; remainder < period_; ++remainder) {
      if (!add_solutions(remainder)) return {};
    }
    Vec<Stretch> stretches(arena_);
    for (int64_t top = greatest_up_to(range_.high); top >= range_.low; top = greatest_up_to(stretches[0].low - 1)) {
      if (stretches.size() == most_stretches || !stretches.insert(0, longest_stretch(top))) return {};
    }
    return arena_.failed() ? SymbolLimits() : limits_of(stretches);
  }

 private:
  using Run = PiecewiseWalk::Run;

  // Keeps the runs of one remainder in order, and apart.
  bool add_solutions(int64_t remainder) {
    Vec<Run> found(arena_);
    for (const Claim& claim : clause_) {
      Vec<Run> runs(arena_);
      if (!walk_.add_runs(claim.value, remainder, runs)) return false;
      for (const Run& run : runs) {
        size_t place = found.size();
        while (place > 0 && found[place - 1].first > run.first) --place;
        if (is_satisfied(claim.kind, run.sign)) found.insert(place, run);
      }
    }
    const size_t start = runs_.size();
    for (const Run& run : found) {
      if (runs_.size() > start && run.first - period_ <= runs_.back().last) {
        runs_.back().last = std::max(runs_.back().last, run.last);
      } else {
        runs_.push_back(run);
      }
    }
    return runs_by_remainder_.push_back({start, runs_.size()}) && !arena_.failed();
  }

  // The last run that has this value's remainder and starts no later. Null if there is none.
  const Run* run_before(int64_t value) const {
    const auto [start, end] = runs_by_remainder_[static_cast<size_t>(residue_of(value, period_))];
    for (size_t i = end; i-- > start;) {
      if (runs_[i].first <= value) return &runs_[i];
    }
    return nullptr;
  }

  bool has(int64_t value) const { return run_before(value) && run_before(value)->last >= value; }

  // Below the range if there is no solution up to there.
  int64_t greatest_up_to(int64_t bound) const {
    int64_t greatest = range_.low - 1;
    for (int64_t back = 0; back < period_; ++back) {
      if (const Run* run = run_before(bound - back)) greatest = std::max(greatest, std::min(run->last, bound - back));
    }
    return greatest;
  }

  // How far down the solutions go on as the last `modulus` values up to `top` do.
  int64_t reach_of_pattern(int64_t top, int64_t modulus) const {
    int64_t low = range_.low;
    for (int64_t back = 0; back < period_ && top - back >= low; ++back) {
      const int64_t value = top - back;
      const Run* run = run_before(value);
      if (!has(top - back % modulus)) {
        if (run) low = std::max(low, std::min(run->last, value) + 1);
      } else {
        low = std::max(low, (has(value) ? run->first - period_ : value) + 1);
      }
    }
    return low;
  }

  Stretch longest_stretch(int64_t top) const {
    int64_t best = 1;
    int64_t low = reach_of_pattern(top, 1);
    for (int64_t modulus = 2; modulus <= period_ && low > range_.low; ++modulus) {
      if (period_ % modulus != 0) continue;
      const int64_t reach = reach_of_pattern(top, modulus);
      if (reach >= low || top - (fewest_repeats - 1) * modulus < reach) continue;
      best = modulus;
      low = reach;
    }
    if (best == 1) return {low, top, nullptr};
    const std::span<bool> allowed = arena_.make_array<bool>(static_cast<size_t>(best));
    for (int64_t back = 0; back < std::ssize(allowed); ++back)
      allowed[static_cast<size_t>(residue_of(top - back, best))] = has(top - back);
    return {low, top, make_residues(arena_, allowed)};
  }

  // The residues of the last stretch, and those that the others add.
  const Residues* residues_of_all(std::span<const Stretch> stretches) const {
    const Residues* last = stretches.back().residues;
    if (!last || stretches.size() == 1) return last;
    const std::span<bool> allowed = arena_.make_array<bool>(last->allowed.size());
    for (const Run& run : allowed.empty() ? std::span<const Run>() : runs_.view()) {
      allowed[static_cast<size_t>(residue_of(run.first, last->modulus()))] = true;
    }
    return make_residues(arena_, allowed);
  }

  SymbolLimits limits_of(Vec<Stretch>& stretches) const {
    if (stretches.empty()) return {symbol_, {1, 0}, nullptr, true};
    // An end that the residues or the earlier facts explain is not the clause's doing.
    const auto first_from = [](const Stretch& stretch, int64_t value) {
      return stretch.residues ? snapped({value, INT64_MAX}, *stretch.residues).low : value;
    };
    Stretch& last = stretches.back();
    const bool is_cut = last.high < range_.high && first_from(last, last.high + 1) <= range_.high &&
                        (!last.residues || first_from(last, last.high + 1) < INT64_MAX);
    if (!is_cut) last.high = range_.high;
    const Interval range{stretches[0].low > range_.low ? first_from(stretches[0], stretches[0].low) : INT64_MIN,
                         is_cut ? last.high : INT64_MAX};
    return {symbol_, range, residues_of_all(stretches), stretches.size() == 1, arena_.copy(stretches.view())};
  }

  std::span<const Claim> clause_;
  Arena& arena_;
  PiecewiseWalk walk_;
  const Atom* symbol_;
  Interval range_ = interval_of(symbol_);
  int64_t period_ = walk_.period();
  Vec<Run> runs_{arena_};
  struct RunRange {
    size_t start;
    size_t end;
  };
  Vec<RunRange> runs_by_remainder_{arena_};
};

}  // namespace

const Atom* symbol_of_clause(std::span<const Claim> clause) {
  for (const Claim& claim : clause) {
    if (!has_one_symbol(claim.value) || claim.value->summary.lowest != clause[0].value->summary.lowest) return nullptr;
  }
  return clause.empty() ? nullptr : only_symbol(clause[0].value);
}

SymbolLimits limits_from(std::span<const Claim> clause) {
  const Atom* symbol = symbol_of_clause(clause);
  if (!symbol) return {};
  const SymbolLimits periodic = periodic_limits(clause);
  if ((periodic.exact && symbol->facts.stretches.empty()) || symbol->facts.replacement) return periodic;
  const SymbolLimits solved = SolutionSet(clause).find();
  return solved.symbol ? solved : periodic;
}

int64_t next_in_stretches(std::span<const Stretch> stretches, int64_t value) {
  for (const Stretch& stretch : stretches) {
    const Interval rest{std::max(value, stretch.low), stretch.high};
    const int64_t next = stretch.residues && rest.low <= rest.high ? snapped(rest, *stretch.residues).low : rest.low;
    if (next <= stretch.high) return next;
  }
  return value;
}

}  // namespace symshape::detail::symbolic
