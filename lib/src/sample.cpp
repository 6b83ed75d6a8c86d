// Evaluates formulas at points, in checked 64-bit arithmetic.
#include "reasoning.hpp"

namespace symshape::detail::symbolic {
namespace {

// Stands for a value that overflows or is not defined.
constexpr int64_t no_sample = INT64_MIN;
constexpr int sample_points = 5;

class Sampler {
 public:
  /// With a negative `point`, every symbol is `fixed`.
  Sampler(int point, int64_t fixed) : point_(point), fixed_(fixed) {}

  int64_t value(Poly poly) const {
    if (!poly || !poly->constant.is_small()) return no_sample;
    int64_t sum = poly->constant.clamped();
    for (const Term& term : poly->terms) {
      if (!term.coefficient.is_small()) return no_sample;
      int64_t product = term.coefficient.clamped();
      for (const Atom* atom : term.monomial->atoms) {
        const int64_t factor = value(atom);
        if (factor == no_sample || __builtin_mul_overflow(product, factor, &product)) return no_sample;
      }
      if (__builtin_add_overflow(sum, product, &sum)) return no_sample;
    }
    return sum;
  }

  bool gives(Claim claim, bool truth) const {
    const int64_t result = value(claim.value);
    return result != no_sample && is_satisfied(claim.kind, result) == truth;
  }

 private:
  int64_t value(const Atom* atom) const {
    if (atom->is_symbol()) return point_ < 0 ? fixed_ : chosen_value(atom);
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

  // The first point has every symbol at its least. The others come in pairs, in which the symbols' order is reversed.
  int64_t chosen_value(const Atom* symbol) const {
    const SymbolRecord& record = symbol->self->state->symbols[symbol->id()].record;
    const Interval range = interval_of(symbol);
    if (record.low.known() || record.high.known() || range.low == INT64_MIN) return no_sample;
    const uint64_t bits = symbol->summary.hash >> (point_ > 2 ? 40 : 20);
    const auto offset = static_cast<int64_t>((point_ % 2 == 0 ? bits : ~bits) & (point_ > 2 ? 0xF : 0x3FFF));
    int64_t result = range.low;
    if (point_ > 0 && (__builtin_add_overflow(range.low, offset, &result) || result > range.high)) result = range.high;
    while (symbol->facts.residues && result < range.high && !symbol->facts.residues->allows(result)) ++result;
    return result;
  }

  int point_;
  int64_t fixed_;
};

}  // namespace

bool is_satisfied(Claim::Kind kind, int64_t value) {
  return kind == Claim::Kind::nonnegative ? value >= 0 : (value == 0) == (kind == Claim::Kind::zero);
}

std::optional<int64_t> value_at(Poly known, int64_t symbol_value) {
  const int64_t result = Sampler(-1, symbol_value).value(known);
  return result == no_sample ? std::nullopt : std::optional(result);
}

bool has_counterexample(Claim claim) {
  for (int point = 0; point < sample_points; ++point) {
    const Sampler sampler(point, 0);
    bool refutes = sampler.gives(claim, false);
    for (const Fact& fact : claim.value->state->recent_facts()) {
      if (!refutes) break;
      const bool matters = !fact.retired && fact.claim.value && (fact.mask & claim.value->summary.mask) != 0;
      refutes = !matters || sampler.gives(fact.claim, true);
    }
    if (refutes) return true;
  }
  return false;
}

}  // namespace symshape::detail::symbolic
