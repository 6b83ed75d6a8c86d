// How many iterations the condition that a loop's body computes allows.
#pragma once

#include "control/recurrence.hpp"

namespace symshape::detail {

/// Of a loop that runs at least once.
struct TripBound {
  Expr most;             // unknown if there is no bound
  bool is_exact = true;  // nothing else ends the loop
};

/// Narrows the bound by the condition, a value of the body that has just been solved.
void apply_condition(Context& op, const Recurrence& recurrence, ValueId condition, TripBound& bound);

}  // namespace symshape::detail
