// A formula in one symbol, as straight lines.
//
// Take a period p that every floor's divisor divides, and write the symbol as p*k + r. For each remainder r the floors
// are then linear in k, and each maximum or step cuts the line in two. `max(h//2, 1)` at h == 2*k + 1 is 1 up to k ==
// 0, and k from there on. So any question about one symbol is a few linear ones, however many cases the formula has.
// Neighbouring remainders mostly share their lines: with p == 64, `(h + 43)//64` is k up to r == 20, and then k + 1.
#pragma once

#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {

/// Up to this cost, a walk is quicker than the search for a proof.
inline constexpr int64_t cheap_walk = 512;

/// Walks the values that the facts allow a symbol, one remainder at a time.
class PiecewiseWalk {
 public:
  /// The values `first`, `first + period` and so on to `last`, at which a formula has one sign.
  struct Run {
    int64_t first = 0;
    int64_t last = 0;
    int sign = 0;
  };

  /// The claims have one symbol, the same in each.
  explicit PiecewiseWalk(std::span<const Claim> claims);

  /// 0 if the formulas have none that is short enough.
  int64_t period() const { return period_; }
  /// About how many leaves a whole walk visits.
  int64_t cost() const { return cost_; }
  /// Charges the walk to the allowance that all questions share. False if it is not to be made.
  bool start();

  /// Appends, in rising order, the runs that cover the allowed values with this remainder, which is no less than the
  /// last one. False if the formula is not made of lines there, as `n*n//2` is not, or if a number overflows.
  bool add_runs(Poly poly, int64_t remainder, Vec<Run>& runs);
  /// The least and the greatest value. Without ends where add_runs() would fail.
  Interval range_of(Poly poly);

 private:
  /// `curve*k*k + slope*k + intercept`, up to and including k == last. Only a whole formula may have a curve.
  struct Line {
    int64_t last = 0;
    int64_t slope = 0;
    int64_t intercept = 0;
    int64_t curve = 0;
  };
  /// Lines in `lines_`, which cover the walk's k in order.
  struct Function {
    size_t first = 0;
    size_t end = 0;
    int64_t last_remainder = INT64_MAX;  // that has the same lines
  };
  struct Memo {
    const void* subject;  // an atom for its values, or a formula for its signs
    Function function;
  };

  /// False if no allowed value has this remainder.
  bool turn_to(int64_t remainder);
  Function evaluate(Poly poly);
  Function evaluate_straight(Poly poly);
  Function evaluate(const Atom* atom);
  Function evaluate_afresh(const Atom* atom);
  Function evaluate_linear_floor(Poly dividend, int64_t divisor);
  template <typename Compute>
  Function remembered(const void* subject, Compute compute);
  Function line(int64_t slope, int64_t intercept, int64_t last_remainder = INT64_MAX);
  bool take_lines(Function& a, Function& b, Line (&both)[2]);
  template <typename Combine>
  Function combine(Function a, Function b, Combine on_lines);
  void emit(Line line);
  void emit_by_sign(Line test, Line if_negative, Line otherwise);
  void emit_signs(Line line);
  int sign_at(Line line, int64_t k);
  void emit_quotient(Line a, Line b);
  void add_allowed(int64_t first_k, int64_t last_k, int sign, Vec<Run>& runs) const;
  int64_t sum(int64_t a, int64_t b);
  int64_t product(int64_t a, int64_t b);

  AlgebraState& state_;
  const Atom* symbol_;
  Interval range_;
  int64_t period_ = 0;
  int64_t cost_ = 0;

  int64_t remainder_ = 0;
  Interval k_;
  int64_t next_k_ = 0;  // where the line that is being emitted starts
  size_t open_ = 0;     // the first line of the function that is being emitted
  bool has_failed_ = false;
  Vec<Line> lines_{state_.arena};
  Vec<Memo> memos_{state_.arena};
};

/// Where a formula in one symbol has each sign, as far as that symbol's own facts allow.
struct SignHulls {
  static constexpr Interval nowhere{INT64_MAX, INT64_MIN};
  Interval by_sign[3] = {nowhere, nowhere, nowhere};  // negative, zero, positive

  /// From the least to the greatest value at which such a claim has this truth. Its ends cross if there is none.
  Interval where(Claim::Kind kind, bool truth) const;
  bool always(Claim::Kind kind) const { return where(kind, false).low > where(kind, false).high; }
};

/// Null if the formula has other than one symbol, or its walk would cost more. It is remembered.
const SignHulls* sign_hulls(Poly poly, int64_t most_cost = INT64_MAX);

}  // namespace symshape::detail::symbolic
