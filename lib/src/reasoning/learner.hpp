#pragma once

#include "reasoning/reasoning.hpp"

namespace symshape::detail::symbolic {

/// Adds one claim or clause, and what follows from it, to the facts. It may leave consequences undrawn, which is always
/// sound. Every method that returns bool returns false on a contradiction.
class Learner {
 public:
  /// Without `restates`, the listed facts keep their form when a symbol gets a value.
  explicit Learner(AlgebraState& state, bool restates = true) : state_(state), restates_(restates) {}

  bool learn(Claim claim);
  /// The alternatives are reduced and undecided.
  bool learn_clause(std::span<const Claim> alternatives);
  bool learn_limits(const SymbolLimits& limits) {
    return narrow(limits.symbol, limits.range, limits.residues, limits.stretches);
  }
  /// Looks again at the clauses that the new facts touch.
  bool revisit_clauses();

 private:
  // The trail (facts.cpp).
  void set_facts(const Atom* atom, const AtomFacts& facts);
  void add_fact(Fact fact);
  void retire(size_t index);
  bool record(const Undo& undo, uint64_t mask);

  // Ranges, residues and inequalities (facts.cpp).
  bool learn_undecided(Claim claim);
  bool learn_inequality(Poly value);
  bool narrow(const Atom* symbol, Interval range, const Residues* residues, std::span<const Stretch> stretches = {});
  /// Learns anew the facts that mention a symbol whose normal form has changed.
  bool restate_facts(const Atom* symbol);

  // Equalities (equality.cpp).
  bool learn_equality(Poly value);
  bool replace_symbol(const Atom* symbol, Poly value);
  /// That the value which a symbol turns out to have lies between the formulas that bound the symbol.
  bool learn_own_bounds(const Atom* symbol, Poly value);
  void learn_rewrite(Poly value);

  // Clauses (clauses.cpp).
  bool revisit_clause(size_t index);

  AlgebraState& state_;
  bool restates_;
  uint32_t steps_ = 64;
  uint64_t touched_ = 0;  // the mask of the symbols with new facts
};

}  // namespace symshape::detail::symbolic
