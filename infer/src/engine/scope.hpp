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

  /// The code runs only where this holds. False if it never does. With an unknown relation, contents decide.
  bool assume(Relation condition);
  /// Whether a condition found inside is a requirement that binds whenever the code around this scope runs.
  bool binds_outside(const Condition& condition) const {
    return condition.is_requirement() && condition.content_branches <= outer_path_.content_branches;
  }

  /// Whether a node inside had an error.
  bool failed() const { return engine_.ledger.error_count() > start_.errors; }
  /// The first of those errors. Empty if it was not kept.
  std::string_view first_error() const;
  /// Whether that is one of element types, which no sizes mend.
  bool has_type_error() const;
  /// Symbols from this one on were born inside, and have no value outside.
  SymbolId first_symbol() const { return first_symbol_; }
  /// Those found inside.
  std::span<const Condition> conditions() const { return engine_.ledger.conditions_since(start_); }
  /// Forgets the diagnostics, requirements, assumptions and values found inside: it was a trial, or it never runs.
  void discard() { engine_.ledger.roll_back(start_); }

 private:
  Engine& engine_;
  Algebra::Mark facts_;
  SymbolId first_symbol_;
  Ledger::Path outer_path_;
  Ledger::Mark start_;
};

}  // namespace symshape::detail
