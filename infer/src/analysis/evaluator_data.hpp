// What an Evaluator holds. It outlives its model and its inference, so it never follows a pointer into them.
#pragma once

#include "analysis/compact.hpp"
#include "results/results.hpp"
#include "symshape/detail/program.hpp"
#include "symshape/evaluator.hpp"

namespace symshape::detail {

struct EvaluatorData : Compacted {
  /// A dim or an element. Constants take no slot, so that a request does not pay for them.
  struct Number {
    static constexpr Program::Slot in_constants = none - 1;

    bool is_constant() const { return bound == in_constants; }

    Program::Slot exact = 0;     // or an index into `constants`
    Program::Slot bound = none;  // counts while an opaque symbol is unset
  };
  /// The dims and then the elements of the values that have the same.
  struct Row {
    uint32_t first = 0;  // in `numbers`
    uint32_t rank = none;
    uint32_t element_count = 0;
  };
  struct NamedSymbol {
    std::string_view name;
    Number size;
    Number low;
  };
  /// A constant, or else a symbol.
  struct InputDim {
    int64_t size = 0;
    SymbolId symbol = none;
  };
  struct InputName {
    std::string_view name;
    InputDim dim;
  };
  struct Alternative {
    Program::Slot slot = 0;
    Relation::Kind kind = Relation::Kind::zero;
  };
  struct Condition {
    const Requirement* requirement = nullptr;  // one of these two
    const Assumption* assumption = nullptr;
    std::string_view refusal;
    std::span<const Alternative> alternatives;
    std::span<const Program::Slot> steps;  // that compute the alternatives
    std::span<const SymbolId> symbols;     // in ascending order

    /// True if it needs a symbol that is unset.
    bool may_hold(const int64_t* slots) const {
      for (const auto [slot, kind] : alternatives) {
        const int64_t value = slots[slot];
        if (value == Program::no_value || (value != Program::overflowed && is_satisfied(kind, value))) return true;
      }
      return false;
    }
  };
  /// A condition that mentions a symbol, in that symbol's ascending list.
  struct Use {
    uint32_t condition = 0;
    uint32_t next = none;
  };
  /// A distinct closed dim of the main graph, with the first value that has it.
  struct Watched {
    Program::Slot slot = 0;
    std::string_view value;
  };

  void move_with(Compactor& compactor);

  /// One without a rank for an index past the values.
  const Row& row_of(size_t value) const {
    if (value >= value_count) return rows[0];
    size_t row = row_of_value[value * row_width];
    for (size_t i = 1; i < row_width; ++i) row |= size_t{row_of_value[value * row_width + i]} << (8 * i);
    return rows[row];
  }
  /// Null if the inputs have no such name.
  const InputDim* find_name(std::string_view name) const;

  const ModelData* model = nullptr;
  ProgramCode program;  // its first symbols are those of the inputs

  std::span<const Value> inputs;
  std::span<const std::string_view> input_names;  // as `inputs`
  std::span<const InputDim> input_dims;           // of all inputs, in order
  std::span<const InputName> dim_names;           // sorted
  std::span<const Interval> ranges;               // by SymbolId, of the inputs' symbols
  std::span<const NamedSymbol> symbols;           // as in the report
  std::span<const Condition> conditions;
  std::span<const uint32_t> first_use;  // by SymbolId
  std::span<const Use> uses;
  std::span<const Watched> watched;

  size_t value_count = 0;
  size_t row_width = 0;  // the bytes of an index in `row_of_value`, the lowest first
  std::span<const uint8_t> row_of_value;
  std::span<const Row> rows;
  std::span<const Number> numbers;
  std::span<const int64_t> constants;
};

/// It fails for lack of memory.
Result<EvaluatorData*> compile_evaluator(const Results& results);

}  // namespace symshape::detail
