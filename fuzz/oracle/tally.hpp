// How much the oracle compared, and how often it looked away.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace symshape::fuzz {

/// Why a difference, an error or a rejection is no fault. docs/fuzzing.md says what each covers.
enum class Exemption : uint8_t {
  broken_assumption,
  unchecked_guess,
  overflow,
  limit,
  lost_rank,
  type_error,
  mixed_types,
  no_trips,
  plain_for_optional,
};
inline constexpr size_t exemption_count = static_cast<size_t>(Exemption::plain_for_optional) + 1;

struct Tally {
  size_t trials = 0;        // pairs of inferences
  size_t valid_trials = 0;  // those in which inference on the sizes succeeded
  size_t values = 0;        // that agreed, with a rank or a container on both sides
  size_t formulas = 0;      // dims and elements that are not constant, and whose one value was confirmed
  /// An exemption counts only where something would be a fault without it.
  std::array<size_t, exemption_count> exemptions = {};

  size_t& operator[](Exemption exemption) { return exemptions[static_cast<size_t>(exemption)]; }
};

/// Two lines, which start with "oracle:".
std::string text_of(const Tally& tally);

}  // namespace symshape::fuzz
