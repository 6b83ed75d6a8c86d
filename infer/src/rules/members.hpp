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

  const Known* known() const { return known_; }
  /// What all members share.
  const TypeNode* element() const { return known_->type->is_container() ? known_->type->element : &unknown_type; }
  /// Possibly unknown.
  Expr length() const;
  /// Null unless the members are the pieces of a tensor.
  const Pieces* pieces() const { return known_->contents ? known_->contents->pieces : nullptr; }

  /// Whether the length is a small constant, and members() loses nothing.
  bool has_members() const;
  Knowns members() const;
  /// The position counts from the front, and may be unknown. Each dim that is not known gets a new symbol.
  const Known* at(Expr position) const;
  /// Why the members' shapes are not known.
  GapId gap() const;

 private:
  Context& op_;
  const Known* known_;
};

/// A sequence of these members, of which there is at least one.
const Known* sequence_of(Context& op, const Knowns& members);
const Known* sequence_of(Context& op, const TypeNode* element, const Contents& contents, GapId gap);

}  // namespace symshape::detail
