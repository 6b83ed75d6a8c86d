// The state that a loop carries from one iteration to the next.
//
// Each number of the state (see numbers_of) has a hypothesis: a formula over the iteration number, which is right for
// the first iteration. A pass over the body under the hypotheses either yields them again for the next iteration, which
// proves them by induction, or is discarded, and those that failed are weakened.
#pragma once

#include "control/subgraph.hpp"

namespace symshape::detail {

/// What earlier visits found out about a nested loop. Without it, N levels could take 2**N passes.
struct LoopHistory {
  GraphId body = none;
  uint32_t passes = 0;    // over its body, and over the bodies inside it
  uint64_t changing = 0;  // a bit for each number of the state, modulo 64
};

/// An outermost loop, and all inside it.
struct LoopNest {
  HashTable<LoopHistory*> histories;
  uint32_t passes = 0;
};

class Recurrence {
 public:
  /// The state lies among the body's inputs from `first_input` on, and among its outputs from `first_output` on.
  Recurrence(Context& op, const Subgraph& body, const InferredValues& initial, int64_t first_input,
             int64_t first_output);
  Recurrence(const Recurrence&) = delete;
  Recurrence& operator=(const Recurrence&) = delete;
  ~Recurrence();

  // Inside the scope of an iteration.
  /// Starts afresh, and returns the iteration number. `most_trips` may be unknown.
  Expr start(const Scope& scope, Expr most_trips);
  /// Infers the body, whose other inputs are set, in a way that holds for every iteration. It stops at an error.
  void solve(const Scope& scope, bool must_run);
  /// Whether there have been so many passes that none should be spent on precision.
  bool is_hurried() const;

  /// Whether the formula is known, and the same in every iteration.
  bool is_invariant(Expr expr) const;
  /// The formula's value in that iteration. Unknown if it depends on more than the iteration number.
  Expr at(Expr expr, Operand iteration) const;
  Expr iteration() const { return iteration_; }
  /// The cause of whatever differs between iterations.
  CauseId cause_of_change();

  // After that scope.
  /// Requires of the first and the last iteration what the body requires of each, and unrolls a few trips.
  void conclude(Expr trips);
  const InferredValue* final_state(int64_t index, Expr trips);
  /// A state as the node gives it: an optional is plain if the body returns it so.
  const InferredValue* as_returned(int64_t index, const InferredValue* state) const;
  /// The type of each slice of a scan output, from what the body gives for it.
  /// With `counts_alone`, later slices need only as many elements as the first.
  const InferredValue* slice_type(const InferredValue* slice, Expr trips, bool counts_alone = false);

 private:
  enum class Stage : uint8_t { constant, formula, refined, arbitrary };
  struct Number {
    Expr initial;
    Expr current;  // the hypothesis; if arbitrary, a symbol of its own or unknown
    Expr next;     // what the last pass made of it
    Stage stage = Stage::constant;
    uint64_t bit = 0;             // in the history
    Expr last = {};               // after the last iteration, if the loop was unrolled
    bool differs_at_end = false;  // the hypothesis holds in each iteration, but perhaps not after the last
  };
  struct State {
    const InferredValue* initial = &unknown_type.plain;
    const TypeNode* form = &unknown_type;
    std::span<Number> numbers;
    CauseId cause = none;
    bool is_realigned = false;
  };

  struct Binding {
    SymbolId symbol = 0;
    Expr value;
    Number* number = nullptr;
  };
  /// An iteration, and what arbitrary numbers are in it.
  struct Moment {
    Expr iteration;
    std::span<const Binding> bindings;
  };

  /// With one trip at most, what holds for the first iteration needs no induction.
  bool runs_once() const { return is_invariant(iteration_); }
  bool may_sum() const;
  Expr at_moment(Expr expr, const Moment& moment) const;
  void restate(const Condition& record, const Moment& moment);
  void reset(State& state, const InferredValue* initial);
  bool advance(State& state, const InferredValue* result);
  bool is_inductive(Number& number);
  Expr guess_for(const Number& number, bool has_symbol) const;
  void weaken(State& state, int64_t place, bool may_guess);
  Expr when_repeated(Expr expr) const;
  void generalize_bounds(const Scope& scope);
  void unroll(int64_t trips);
  Expr final_number(const Number& number, bool is_size, Expr trips, CauseId cause);
  const InferredValue* with_pieces(int64_t index, const InferredValue* sequence, Expr trips);

  Context& op_;
  Algebra& algebra_;
  const Subgraph& body_;
  const InferredValues& initial_;
  int64_t first_input_;
  int64_t first_output_;
  LoopNest own_nest_;
  LoopHistory spare_history_;  // the outermost loop's
  LoopHistory* history_ = &spare_history_;
  List<State> states_;
  List<Condition> requirements_;  // of the last pass, over the iteration number
  Expr iteration_;
  Expr most_trips_;  // possibly unknown
  SymbolId first_inner_ = 0;
  uint32_t next_bit_ = 0;
  CauseId cause_of_change_ = none;
};

}  // namespace symshape::detail
