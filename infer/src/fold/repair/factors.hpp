// Which factor of which axis a freed dim is, through the Reshapes that merge axes and split them again.
#pragma once

#include "fold/repair/old_sizes.hpp"

namespace symshape::detail {

/// A question that shapes do not answer where it arises. Each pass takes one side, and later nodes may refute it.
struct RepairChoice {
  bool side = false;
  bool was_asked = false;

  bool ask() {
    was_asked = true;
    return side;
  }
};

class AxisFactors {
 public:
  /// When 56 is split into 8 and 7, `frees_last_part` says which of them grows with it.
  AxisFactors(OldSizes& old, Algebra& algebra, Arena& arena, RepairChoice& frees_last_part)
      : old_(old), algebra_(algebra), arena_(arena), frees_last_part_(frees_last_part) {}

  /// The new dims of a view of `from` whose dims were `old_dims`. False if they are in doubt.
  bool regroup(std::span<const Expr> from, std::span<const Expr> old_dims, Vec<Expr>& dims);

 private:
  /// The factors of a merged axis, outermost first. None if axes of this size were merged in several orders.
  struct Merge {
    Expr size;
    std::span<const Expr> factors;
  };

  Merge* find_merge(Expr size) const;
  void remember(Expr size, std::span<const Expr> factors);
  bool take(Expr wanted, Vec<Expr>& taken);
  bool split_free(std::span<const Expr> old_dims, Vec<Expr>& dims);
  Expr whole_quotient(Expr a, Expr b) const;

  OldSizes& old_;
  Algebra& algebra_;
  Arena& arena_;
  RepairChoice& frees_last_part_;
  HashTable<Merge*> merges_{arena_};
  Vec<Expr> pending_{arena_};  // the factors that no new axis has yet; the outermost is last
};

}  // namespace symshape::detail
