// The sizes that a plan must serve: how large a formula can get, and what it typically is.
#pragma once

#include "results/requirement_scope.hpp"
#include "symshape/detail/program.hpp"
#include "symshape/plan.hpp"

namespace symshape::detail {

/// While it lives, the requirements and the ranges are facts of the results' algebra.
class SizeRanges {
 public:
  SizeRanges(const Results& results, Arena& arena) : results_(results), arena_(arena) {}

  /// It fails as Plan::create() does.
  Status assume(std::span<const SymbolRange> ranges);
  /// By SymbolId; without bounds where none was given.
  std::span<const Interval> given() const { return given_; }

  /// A proven bound on a value's bytes. It fails if only the default range bounds a symbol that they need.
  /// It may differ for two values with one formula, since it looks at the dims too.
  Result<int64_t> most_bytes(Expr bytes, ValueId value);

  /// Calls `visit` with the formulas' values at a few likely sizes, from short requests to long ones.
  template <typename Visit>
  void for_samples(std::span<const Expr> formulas, Visit visit) {
    Program program(arena_, results_.algebra);
    Vec<Program::Slot> slots(arena_);
    for (const Expr formula : formulas) slots.push_back(program.add(formula));
    Vec<int64_t> numbers(arena_);
    Vec<int64_t> values(arena_);
    if (!numbers.resize(program.slot_count(), Program::no_value) || !values.resize(slots.size())) return;
    for (size_t sample = 0; sample < sample_count && !arena_.failed(); ++sample) {
      for (SymbolId id = 0; id < results_.input_symbol_count; ++id) numbers[id] = sample_size(sample, id);
      program.run(numbers);
      for (size_t i = 0; i < slots.size(); ++i) values[i] = numbers[slots[i]];
      visit(values.view());
    }
  }

 private:
  static constexpr size_t sample_count = 6;

  int64_t sample_size(size_t sample, SymbolId symbol);

  const Results& results_;
  Arena& arena_;
  RequirementScope facts_{results_};
  Vec<Interval> given_{arena_};
  Vec<std::optional<int64_t>> most_of_type_{arena_};
};

}  // namespace symshape::detail
