// What the user can do about what stayed unknown.
#pragma once

#include <string>

#include "job.hpp"

namespace symshape::command {

struct Advice {
  std::string sentence;
  /// The option that may help, for a line of the summary. Empty if there is none.
  std::string option = {};
};

Advice advice_for(const Inference& inference, const Unknown& unknown);

/// Its text, and the option that may help.
std::string reason_and_advice(const Folding& folding, const Leftover& leftover);

/// What --declared trust would gain, as found by trying it. Empty if nothing.
std::string advice_on_trust(const Job& job, const Inference& inference);

}  // namespace symshape::command
