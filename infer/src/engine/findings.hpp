// What the engine notes down as it goes. The report is made from it.
#pragma once

#include "symshape/detail/algebra.hpp"
#include "symshape/report.hpp"
#include "values/types.hpp"

namespace symshape::detail {

/// A root cause of something unknown.
struct Cause {
  Reason reason = Reason::contents;
  NodeId node = none;
  std::string_view text;
};

/// Where an opaque symbol was born.
struct Origin {
  NodeId node = none;
  CauseId cause = none;
};

struct RequirementRecord {
  NodeId node = none;
  Clause clause;             // with an alternative for each condition on sizes under which the node does not run
  uint32_t conditional = 0;  // how many of the enclosing scopes run only if contents say so
};

struct AssumptionRecord {
  Assumption::Kind kind = Assumption::Kind::given;
  NodeId node = none;
  Clause clause;          // empty if it is not a claim about sizes
  std::string_view text;  // if empty, the clause is printed
};

struct DiagnosticRecord {
  Diagnostic::Kind kind = Diagnostic::Kind::malformed;
  NodeId node = none;
  std::string_view text;
};

struct Findings {
  explicit Findings(Arena& arena)
      : causes(arena), origins(arena), requirements(arena), assumptions(arena), errors(arena), warnings(arena) {}

  /// Of each severity, no more are kept.
  static constexpr size_t most_diagnostics = 100;

  Vec<Cause> causes;
  Vec<Origin> origins;  // by SymbolId
  Vec<RequirementRecord> requirements;
  Vec<AssumptionRecord> assumptions;
  Vec<DiagnosticRecord> errors;
  Vec<DiagnosticRecord> warnings;
  size_t error_count = 0;  // those not kept included
};

}  // namespace symshape::detail
