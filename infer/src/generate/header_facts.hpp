// What a generated header says of a model: its values, their lists of numbers, and the conditions.
#pragma once

#include "generate/c_formulas.hpp"
#include "plan/blueprint.hpp"

namespace symshape::detail {

struct HeaderFacts {
  using Id = CFormulas::Id;
  struct Alternative {
    Id left = 0;
    Comparison::Kind kind = Comparison::Kind::equal;
    Id right = 0;
  };
  struct Condition {
    const Check* check = nullptr;
    std::span<const Alternative> alternatives;
  };

  /// Nothing may be read if the blueprint's arena has failed afterwards.
  HeaderFacts(const Results& inferred, const Blueprint& blueprint);

  const Results& results;
  const Blueprint& plan;
  Arena& arena = plan.arena;

  std::span<const Interval> ranges;                // of the inputs' symbols
  std::span<const std::string_view> symbol_names;  // as Results::symbols
  CFormulas formulas;
  Vec<Condition> conditions{arena};  // without those that the ranges guarantee
  Vec<Id> doubtful_dims{arena};      // of the main graph: they may be negative, or overflow

  /// As the header numbers them: those that have room, as in the plan; size tensors; the unsized; constants.
  Vec<ValueId> values{arena};

  // Each distinct list of formulas has a number. 0 stands for none.
  Vec<Id> list_items{arena};
  Vec<int64_t> list_ends{arena};
  Vec<int64_t> dims_of{arena};      // as `values`
  Vec<int64_t> elements_of{arena};  // of the size tensors
  Vec<int64_t> bounds_of{arena};    // of the opaque symbols: the least and the greatest size
  Vec<int64_t> factors_of{arena};   // as the plan's sizes, unless it is fixed: their product counts the elements
  Vec<int64_t> bits_of_element{arena};
};

}  // namespace symshape::detail
