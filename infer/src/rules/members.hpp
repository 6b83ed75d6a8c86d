// Reading and making sequences.
#pragma once

#include "rules/joining.hpp"

namespace symshape::detail {

/// A longer sequence has only its length, and what its members share.
inline constexpr int64_t most_listed_members = 128;

/// An input that must be a sequence.
class Sequence {
 public:
  Sequence(Context& op, int64_t input_index);

  const InferredValue* value() const { return value_; }
  /// What all members share.
  const TypeNode* element() const { return value_->type->is_container() ? value_->type->element : &unknown_type; }
  /// Possibly unknown.
  Expr length() const;
  /// Null unless the members are the pieces of a tensor.
  const Pieces* pieces() const { return value_->contents ? value_->contents->pieces : nullptr; }

  /// Whether the length is a small constant, and members() loses nothing.
  bool has_members() const;
  InferredValues members() const;
  /// The position counts from the front, and may be unknown. Each dim that is not known gets a new symbol.
  const InferredValue* at(Expr position) const;
  /// Why the members' shapes are not known.
  CauseId cause_of_members() const;

 private:
  Context& op_;
  const InferredValue* value_;
};

/// The one axis on which members of this type may differ. Negative if there is none, or more than one.
int64_t varying_axis(const TypeNode& element);
/// Unknown if the value is null or has no such axis.
Expr size_along(const InferredValue* tensor, int64_t axis);
/// The sum of the members' sizes on this axis. Possibly unknown.
Expr total_along(Context& op, const InferredValue* sequence, int64_t axis);

/// A sequence of these members, of which there is at least one.
const InferredValue* sequence_of(Context& op, const InferredValues& members);
const InferredValue* sequence_of(Context& op, const TypeNode* element, const Contents& contents, CauseId cause);

}  // namespace symshape::detail
