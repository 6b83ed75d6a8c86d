// Why a model does not accept the sizes of --set or the shapes of --input-shape.
#pragma once

#include "acceptance.hpp"
#include "job.hpp"

namespace symshape::command {

/// Holds the sizes of --set against the model's symbolic requirements. It prints nothing.
struct SizeVerdict {
  explicit SizeVerdict(const Job& job, const Sizes& sizes);

  Inference symbolic;
  const Requirement* broken = nullptr;
  Sizes culprits;
  /// Of each variant that passes, the sizes that differ.
  std::vector<Sizes> nearest;
  /// The model may run with these sizes, but the formulas do not hold for them.
  const Assumption* unmet = nullptr;

  /// As in "height=100 breaks height % 8 == 0, which /up1/Concat requires".
  std::string reason() const;
  /// As in "height=96 or height=104".
  std::string nearest_text() const;
};

/// What a subcommand does first with an inference: prints the diagnostics, and what the options have to do with them.
/// A failure if the shapes contradict each other.
std::optional<Failure> diagnose(Console& console, const Job& job, const Inference& inference,
                                const SizeVerdict* known_verdict = nullptr);

}  // namespace symshape::command
