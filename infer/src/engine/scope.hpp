#pragma once

#include "engine/engine.hpp"

namespace symshape::detail {

/// Code that may not run, such as a branch or a loop's body. The facts that it teaches hold only inside it, and its
/// requirements are kept with their conditions.
class Scope {
 public:
  explicit Scope(Engine& engine);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

  /// The code runs only where this holds. False if it never does. An unknown relation is make_conditional().
  bool assume(Relation condition);
  /// Tensors' contents decide whether the code runs.
  void make_conditional() { engine_.conditional_ = outer_conditional_ + 1; }
  /// Assumes what the same code required in an earlier scope, whose requirements had these places in the findings.
  void recall(size_t first, size_t end);
  /// The code of a scope that has ended turns out to run always, so what it required binds and is known here.
  static void make_certain(Engine& engine, size_t first, size_t end, bool was_conditional);
  /// Whether a requirement found inside binds whenever the code around this scope runs, whatever the contents.
  bool binds_outside(const RequirementRecord& requirement) const {
    return requirement.conditional <= outer_conditional_;
  }

  /// Whether a node inside had an error.
  bool failed() const { return engine_.findings.error_count > error_count_; }
  /// The first of those errors. Empty if it was not kept.
  std::string_view first_error() const;
  /// Symbols from this one on were born inside, and have no value outside.
  SymbolId first_symbol() const { return first_symbol_; }
  /// The place in the findings of the first requirement found inside.
  size_t first_requirement() const { return requirements_; }
  /// Forgets the diagnostics, requirements, assumptions and values found inside: it was a trial, or it never runs.
  void discard();

 private:
  Engine& engine_;
  Algebra::Mark facts_;
  SymbolId first_symbol_;
  uint32_t outer_conditional_;
  size_t skip_conditions_;
  size_t requirements_;
  size_t assumptions_;
  size_t errors_;
  size_t error_count_;
  size_t warnings_;
  size_t graphs_;
};

}  // namespace symshape::detail
