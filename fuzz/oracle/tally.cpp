#include "oracle/tally.hpp"

#include <iterator>

namespace symshape::fuzz {

std::string text_of(const Tally& tally) {
  constexpr const char* names[] = {"broken assumption", "unchecked guess", "overflow",    "limit",
                                   "lost rank",         "type error",      "mixed types", "no trips",
                                   "plain for optional"};
  static_assert(std::size(names) == exemption_count);
  std::string text = "oracle: " + std::to_string(tally.trials) + " trials, " + std::to_string(tally.valid_trials) +
                     " on valid sizes; " + std::to_string(tally.values) + " values and " +
                     std::to_string(tally.formulas) + " formulas agreed\noracle: exempt";
  for (size_t i = 0; i < exemption_count; ++i)
    text.append(i ? ", " : ": ").append(names[i]).append(" ").append(std::to_string(tally.exemptions[i]));
  return text + '\n';
}

}  // namespace symshape::fuzz
