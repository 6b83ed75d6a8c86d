// Builds random formulas and facts, and holds all that the algebra says of them against their values at sample points.
#pragma once

#include <string>

#include "random_formulas.hpp"

namespace symshape::reference {

struct TrialOutcome {
  std::string fault;  // the first one, after the steps that led to it; empty if there was none
  size_t values_compared = 0;
  bool ran_out_of_memory = false;
};

TrialOutcome run_algebra_trial(Choices& choices, const Memory& memory = {});

}  // namespace symshape::reference
