// Closed forms for what a loop accumulates.
#pragma once

#include "symshape/detail/algebra.hpp"

namespace symshape::detail {

/// The iterations of one loop, numbered by a symbol. Newer symbols belong to a single iteration.
class Series {
 public:
  Series(Algebra& algebra, SymbolId iteration, Expr trips);

  /// The sum of the term over all iterations. Unknown if it has no closed form.
  Expr sum(Expr term) const;
  /// A size that starts as `initial`, and that each iteration takes from the symbol `size` to `next`: what it is after
  /// the last. Unknown unless it grows or shrinks by a sum, perhaps up to a cap or down to a floor.
  Expr last_size(Expr initial, SymbolId size, Expr next) const;

 private:
  Expr at(Expr term, Operand iteration) const;
  Expr sum_of_some(Expr term) const;
  Expr sum_with_odd_ends(Expr term, int64_t head, int64_t tail) const;
  Expr telescoped(Expr term) const;
  Expr telescoped_at_switch(Expr term) const;
  Expr clamped(Expr initial, SymbolId size, Expr next) const;

  Algebra& algebra_;
  SymbolId symbol_;
  Expr iteration_;
  Expr trips_;
};

/// Facts that last as long as this object.
class Supposition {
 public:
  Supposition(Algebra& algebra, std::initializer_list<Relation> relations) : algebra_(algebra), mark_(algebra.mark()) {
    for (const Relation& relation : relations) {
      is_possible_ = is_possible_ && algebra.assume(relation).kind != Lesson::Kind::contradiction;
    }
  }
  Supposition(const Supposition&) = delete;
  Supposition& operator=(const Supposition&) = delete;
  ~Supposition() { algebra_.roll_back(mark_); }

  bool is_possible() const { return is_possible_; }

 private:
  Algebra& algebra_;
  Algebra::Mark mark_;
  bool is_possible_ = true;
};

}  // namespace symshape::detail
