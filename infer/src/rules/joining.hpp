// What holds of a value that is one of several: either branch's result, any iteration's state, any member.
#pragma once

#include "context/context.hpp"

namespace symshape::detail {

using InferredValues = List<const InferredValue*>;

/// The length of a sequence, or 0 or 1 for an optional. Possibly unknown.
Expr length_of(const InferredValue* container);
/// What is known of each member of a container. Empty unless all are listed.
std::span<const InferredValue* const> listed_members(const InferredValue* container);
/// An optional that holds this value.
const InferredValue* optional_of(Context& op, const InferredValue* value);

/// The type that fits both, with an unknown dim wherever they may differ. Different element types are an error.
const TypeNode* common_type(Context& op, const TypeNode* a, const TypeNode* b);
/// The type with an unknown dim in place of each that has a symbol from `first` on.
const TypeNode* without_symbols_since(Context& op, const TypeNode* type, SymbolId first);
/// The value, made comparable to one of the other type: an empty container fits any type of member, and a plain value
/// may stand for an optional.
const InferredValue* aligned(Context& op, const InferredValue* value, const TypeNode* other);

/// The numbers that describe a value, in a layout that `form`, a common type, decides: a container's length and its
/// members' dims, or a tensor's dims and, if it is small and holds integers, its elements.
Dims numbers_of(Context& op, const InferredValue* value, const TypeNode& form);
/// The value that such numbers describe.
const InferredValue* value_from_numbers(Context& op, const Dims& numbers, const TypeNode* form, CauseId cause);
/// Whether the number at this place is never negative and deserves a symbol: a tensor's dim or a sequence's length.
bool is_size(const TypeNode& form, int64_t place);

/// Why this value's type is not exact. `none` if it is.
CauseId cause_of_type(const InferredValue* value);

/// Joins pairs of values, of which a condition chooses the first or the second.
class Join {
 public:
  /// `condition` is 0, 1 or unknown. The symbols from `first_inner` on stay out of the results. `subject` names the
  /// two sides, as in "the branches".
  Join(Context& op, Expr condition, SymbolId first_inner, Words subject);

  const InferredValue* of(const InferredValue* first, const InferredValue* second);

 private:
  struct Made {
    Expr a;
    Expr b;
    Expr size;
  };

  Expr by_formula(Expr a, Expr b);
  Expr by_symbol(Expr a, Expr b, CauseId cause);
  const Contents* members(const InferredValue* a, const InferredValue* b, const InferredValue* joined);
  const Contents* reals(const InferredValue* a, const InferredValue* b);
  CauseId cause_once(CauseId& kept, Reason reason, Words difference);

  Context& op_;
  Expr condition_;
  SymbolId first_inner_;
  std::string_view subject_;
  List<Made> made_;  // so that sizes which are equal on both sides stay equal
  CauseId size_cause_ = none;
  CauseId rank_cause_ = none;
};

}  // namespace symshape::detail
