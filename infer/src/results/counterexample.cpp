#include "results/counterexample.hpp"

namespace symshape::detail {
namespace {

/// The symbols are tried near `first`, `first + step`, and so on.
struct SizeTrial {
  int64_t first;
  int64_t step;
};

// Small, odd and large sizes, in both orders: `min(seq, 512)` differs from `seq` only far out, and `max(a, b)` from
// `a` only where b is the larger. None is past the usual bound for exact rounding, outside which no formula holds.
constexpr SizeTrial size_trials[] = {{2, 3},  {1, 0},   {0, 0},     {9, -4},       {3, 1},        {4, 2},
                                     {37, 6}, {64, 32}, {331, -90}, {1, 5000},     {5003, -5002}, {70'001, 10},
                                     {6, 1},  {15, 16}, {1024, 0},  {4'000'037, 2}};

// Takes the first size that the facts allow: one of the next few, or else a multiple of a power of two.
void pin_near(Algebra& algebra, Expr symbol, int64_t wanted) {
  constexpr int64_t neighbours = 16;
  constexpr int64_t longest_stride = 1024;
  const Interval range = algebra.interval(symbol);
  const auto pins = [&](int64_t size) {
    return size >= range.low && size <= range.high &&
           algebra.assume(equal(symbol, size)).kind != Lesson::Kind::contradiction;
  };
  if (wanted < range.low) wanted = range.low;
  if (wanted < range.high && wanted < INT32_MAX) {
    for (int64_t offset = 0; offset < neighbours; ++offset) {
      if (pins(wanted + offset)) return;
    }
    for (int64_t stride = neighbours; stride <= longest_stride; stride *= 2) {
      if (pins((wanted / stride + 1) * stride)) return;
    }
  }
  pins(range.high);
}

}  // namespace

bool is_sometimes_nonzero(Algebra& algebra, Expr formula, SearchEffort effort) {
  formula = algebra.simplify(formula);
  Vec<SymbolId> symbols(algebra.arena());
  algebra.collect_symbols(formula, symbols);
  for (const SizeTrial trial : size_trials) {
    const Algebra::Mark facts = algebra.mark();
    int64_t size = trial.first;
    for (const SymbolId symbol : symbols) {
      pin_near(algebra, algebra.symbol_expr(symbol), size);
      size += trial.step;
    }
    const bool differs = algebra.simplify(formula).constant().value_or(0) != 0;
    algebra.roll_back(facts);
    if (differs || effort == SearchEffort::one_trial) return differs;
  }
  return false;
}

}  // namespace symshape::detail
