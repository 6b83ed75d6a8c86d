// Where the two sides may differ without a fault, and why.
#pragma once

#include <map>
#include <optional>

#include "oracle/dataflow.hpp"
#include "oracle/tally.hpp"
#include "oracle/valuation.hpp"

namespace symshape::fuzz {

/// Its nodes are those of the general side.
class Exemptions {
 public:
  /// Finds what inference on the sizes left unchecked, and what overflows at them.
  Exemptions(const Inferred& general, const Inferred& specific, Valuation& at_sizes);

  std::optional<Exemption> for_outputs_of(Node node) const;
  std::optional<Exemption> for_requirement_of(std::span<const Node> nodes) const;
  std::optional<Exemption> for_error(const Diagnostic& error) const;

  /// The node's outputs have no one right type, so neither has what is computed from them.
  void cover_downstream(Node node, Exemption why);
  /// What the node made a fact is false at these sizes, and may have rewritten any formula with the same symbols.
  void cover_connected(Node node, Exemption why);

 private:
  using Cover = std::map<size_t, Exemption>;  // by place

  void find_lost_ranks();
  void find_limits();
  void find_overflows(Valuation& at_sizes);
  void find_guesses();
  void cover_unchecked(const Places& places, Exemption why);
  static void add(Cover& cover, const Places& places, Exemption why);
  static std::optional<Exemption> find(const Cover& cover, const Places& places);

  const Inferred& general_;
  const Inferred& specific_;
  Dataflow flow_;
  Cover may_differ_;  // their outputs
  Cover unchecked_;   // success on the sizes does not show that these nodes run
  Cover guessing_;    // they made a fact of a guess
};

}  // namespace symshape::fuzz
