// Evaluates formulas at points, in checked 64-bit arithmetic.
#include <algorithm>

#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {
namespace {

// Stands for a value that overflows or is not defined.
constexpr int64_t no_sample = INT64_MIN;

class Sampler {
 public:
  explicit Sampler(int point) : point_(point) {}
  /// One symbol has this value instead. It is the newest in every formula that is asked for.
  Sampler(int point, SymbolId symbol, int64_t value) : point_(point), fixed_symbol_(symbol), fixed_(value) {}

  int64_t value(Poly poly) const {
    if (!poly || !poly->constant.is_small()) return no_sample;
    int64_t sum = poly->constant.clamped();
    for (const Term& term : poly->terms) {
      if (!term.coefficient.is_small()) return no_sample;
      int64_t product = term.coefficient.clamped();
      for (const Atom* atom : term.monomial->atoms) {
        const int64_t factor = value(atom);
        if (factor == no_sample || multiply_overflows(product, factor, product)) return no_sample;
      }
      if (add_overflows(sum, product, sum)) return no_sample;
    }
    return sum;
  }

  bool gives(Claim claim, bool truth) const {
    const int64_t result = value(claim.value);
    return result != no_sample && is_satisfied(claim.kind, result) == truth;
  }

 private:
  int64_t value(const Atom* atom) const {
    if (atom->summary.newest == fixed_symbol_) return atom->is_symbol() ? fixed_ : value_afresh(atom);
    const SampleValues* samples = atom->samples;
    const bool is_known =
        samples && samples->version == atom->self->state->version && (samples->known >> point_ & 1U) != 0;
    return is_known ? samples->at[point_] : value_to_remember(atom);
  }

  // Out of line, which keeps the loop over the terms short.
  SYMSHAPE_NEVER_INLINE int64_t value_to_remember(const Atom* atom) const {
    AlgebraState& state = *atom->self->state;
    if (!atom->samples) atom->samples = state.arena.make<SampleValues>();
    if (!atom->samples) return no_sample;
    SampleValues& samples = *atom->samples;
    if (std::exchange(samples.version, state.version) != state.version) samples.known = 0;
    const Nesting nesting(state);
    samples.known |= 1U << point_;
    samples.at[point_] = no_sample;  // ends a cycle through replacements and bounds
    if (!nesting.too_deep()) samples.at[point_] = Sampler(point_).value_afresh(atom);
    return samples.at[point_];
  }

  int64_t value_afresh(const Atom* atom) const {
    if (atom->is_symbol()) return chosen_value(atom);
    int64_t result = value(atom->arguments[0]);
    if (result == no_sample) return no_sample;
    if (atom->kind == AtomKind::step) return result >= 0 ? 1 : 0;
    for (const Poly argument : atom->arguments.subspan(1)) {
      const int64_t next = value(argument);
      if (next == no_sample) return no_sample;
      if (atom->kind == AtomKind::floor) return next == 0 ? no_sample : floor_quotient(result, next);
      if (next > result) result = next;
    }
    return result > 0 ? result : 0;
  }

  // Each listed polynomial may move its newest symbol. Few points would meet `total <= past + seq` and its like by
  // chance.
  int64_t chosen_value(const Atom* symbol) const {
    if (symbol->facts.replacement) return value(symbol->facts.replacement);
    const Interval range = range_here(symbol);
    int64_t result = range.low > range.high ? no_sample : scattered_value(symbol, range);
    for (const Fact& fact : symbol->self->state->recent_facts()) {
      if ((fact.mask & symbol->summary.mask) == 0 || fact.retired || !fact.claim.value || result == no_sample) continue;
      if (fact.claim.value->summary.newest != symbol->id() || fact.claim.value->summary.depth > 0) continue;
      const int64_t moved = moved_to_meet(fact.claim, symbol->id(), result);
      const AtomFacts& own = symbol->facts;
      if (moved >= range.low && moved <= range.high && own.stretches.empty() &&
          (!own.residues || own.residues->allows(moved)))
        result = moved;
    }
    return result;
  }

  // The nearest value that meets the claim, if that is linear in the symbol. Otherwise it is only a guess.
  int64_t moved_to_meet(Claim claim, SymbolId symbol, int64_t start) const {
    const int64_t here = Sampler(point_, symbol, start).value(claim.value);
    if (here == no_sample || is_satisfied(claim.kind, here) || start == INT64_MAX) return start;
    if (claim.kind == Claim::Kind::nonzero) return start + 1;
    const int64_t next = Sampler(point_, symbol, start + 1).value(claim.value);
    int64_t slope = 0;
    if (next == no_sample || subtract_overflows(next, here, slope) || slope == 0 || slope == INT64_MIN) return start;
    const int64_t step = slope > 0 ? -floor_quotient(here, slope) : floor_quotient(here, -slope);
    int64_t moved = 0;
    return add_overflows(start, step, moved) ? start : moved;
  }

  // The first point has every symbol at its least. The others come in pairs, in which the symbols' order is reversed.
  int64_t scattered_value(const Atom* symbol, Interval range) const {
    if (point_ == 0 && range.low != INT64_MIN) return next_in_stretches(symbol->facts.stretches, range.low);
    constexpr uint64_t spreads[] = {0x3FFF, 0xF, 0x3, 0xFF, 0x1F, 0x7};
    const int pair = (point_ + 11) / 2 % 6;
    const uint64_t bits = mix(symbol->summary.hash, static_cast<uint64_t>(pair)) >> 32;
    const auto offset = static_cast<int64_t>((point_ % 2 == 0 ? bits : ~bits) & spreads[pair]);
    const auto below_zero = -static_cast<int64_t>(spreads[pair] / 2);
    const int64_t start = range.low < below_zero ? below_zero : range.low;
    int64_t result = 0;
    if (add_overflows(start, offset, result) || result > range.high) result = range.high;
    while (symbol->facts.residues && result < range.high && !symbol->facts.residues->allows(result)) ++result;
    if (symbol->facts.stretches.empty()) return result;
    result = next_in_stretches(symbol->facts.stretches, std::min(result, symbol->facts.stretches.back().high));
    return result <= range.high ? result : no_sample;
  }

  // Empty if a bound has no value at this point.
  Interval range_here(const Atom* symbol) const {
    const SymbolRecord& record = symbol->self->state->symbols[symbol->id()].record;
    Interval range = interval_of(symbol);
    const int64_t low = record.low.known() ? value(Poly(record.low)) : range.low;
    const int64_t high = record.high.known() ? value(Poly(record.high)) : range.high;
    if ((record.low.known() && low == no_sample) || high == no_sample) return {1, 0};
    return {low > range.low ? low : range.low, high < range.high ? high : range.high};
  }

  int point_;
  SymbolId fixed_symbol_ = UINT32_MAX;
  int64_t fixed_ = 0;
};

}  // namespace

std::optional<int64_t> value_at(Poly known, int64_t symbol_value) {
  const int64_t result = Sampler(0, known->summary.newest, symbol_value).value(known);
  return result == no_sample ? std::nullopt : std::optional(result);
}

// Only facts that a proof could reach count: those that share a symbol with the question, or with one of those.
bool Witnesses::meets_facts(int point) {
  AlgebraState& state = *question_->state;
  if (state.facts.empty()) return true;
  const uint8_t foreign = foreign_traits(question_);
  const auto is_usable = [&](const Fact& fact, uint64_t symbols) {
    return (fact.mask & symbols) != 0 && !fact.retired && fact.claim.value &&
           (fact.claim.value->summary.traits & foreign) == 0;
  };
  if (reach_ == 0) {
    reach_ = question_->summary.mask;
    for (const Fact& fact : state.recent_facts()) reach_ |= is_usable(fact, question_->summary.mask) ? fact.mask : 0;
  }
  CheckedPoints& known = state.checked_points;
  if (known.version != state.version || known.reach != reach_ || known.foreign_traits != foreign)
    known = {state.version, reach_, foreign};
  const uint32_t bit = 1U << point;
  if ((known.checked & bit) == 0) {
    known.checked |= bit;
    for (const Fact& fact : state.recent_facts()) {
      if (!is_usable(fact, reach_) || Sampler(point).gives(fact.claim, true)) continue;
      known.failed |= bit;
      break;
    }
  }
  candidates_ &= ~known.failed;
  return (known.failed & bit) == 0;
}

void Witnesses::restrict_to(Poly hypothesis) {
  for (int point = 0; point < SampleValues::points; ++point) {
    const bool is_candidate = (candidates_ >> point & 1U) != 0;
    if (is_candidate && !Sampler(point).gives(nonnegative(hypothesis), true)) candidates_ &= ~(1U << point);
  }
}

bool Witnesses::find(Claim claim, bool truth, int points) {
  for (int point = 0; point < points; ++point) {
    if ((candidates_ >> point & 1U) != 0 && Sampler(point).gives(claim, truth) && meets_facts(point)) return true;
  }
  return false;
}

}  // namespace symshape::detail::symbolic
