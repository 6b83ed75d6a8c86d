#pragma once

#include "results/results.hpp"

namespace symshape::detail {

/// Takes the requirements for facts while it lives, for a reader that speaks only of runs which meet them.
class RequirementScope {
 public:
  explicit RequirementScope(const Results& results) : algebra_(results.algebra), before_(algebra_.mark()) {
    for (const Check& check : results.checks) {
      if (check.requirement) algebra_.assume(check.clause);
    }
  }
  RequirementScope(const RequirementScope&) = delete;
  RequirementScope& operator=(const RequirementScope&) = delete;
  ~RequirementScope() { algebra_.roll_back(before_); }

 private:
  Algebra& algebra_;
  Algebra::Mark before_;
};

}  // namespace symshape::detail
