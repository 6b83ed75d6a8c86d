// What an Evaluator holds. A request reads nothing that printing a formula could change.
#pragma once

#include "results/results.hpp"
#include "symshape/detail/program.hpp"
#include "symshape/evaluator.hpp"

namespace symshape::detail {

struct SizeSlot {
  Program::Slot slot = 0;
  bool is_bound = false;

  Size read(const int64_t* slots) const {
    if (slots[slot] < 0) return {};
    return {is_bound ? Size::Kind::at_most : Size::Kind::exact, slots[slot]};
  }
};

struct EvaluatorData {
  /// A constant, or else a symbol.
  struct InputDim {
    int64_t size = 0;
    SymbolId symbol = none;
  };
  struct Alternative {
    Program::Slot slot = 0;
    Relation::Kind kind = Relation::Kind::zero;
  };
  struct Condition {
    const Check* check = nullptr;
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
  /// A distinct dim of the main graph, with the first value that has it.
  struct Watched {
    Program::Slot slot = 0;
    ValueId value = none;
  };

  EvaluatorData(const Memory& memory, const Results& inferred)
      : arena(memory),
        results(inferred),
        program(arena, inferred.algebra),
        all_symbols(inferred.algebra.symbol_count()) {}

  Arena arena;
  const Results& results;
  Program program;
  size_t all_symbols;  // the first slots, of which the inputs' symbols are the first

  Vec<Value> inputs{arena};
  Vec<InputDim> input_dims{arena};  // of all inputs, in order
  Vec<Interval> ranges{arena};      // by SymbolId, of the inputs' symbols
  Vec<Condition> conditions{arena};
  Vec<uint32_t> first_use{arena};  // by SymbolId
  Vec<Use> uses{arena};
  Vec<Watched> watched{arena};
  Vec<const SizeSlot*> dims{arena};            // by type id
  Vec<std::span<const Expr>> elements{arena};  // by ValueId
  Vec<SizeSlot> symbols{arena};                // as in the report
};

}  // namespace symshape::detail
