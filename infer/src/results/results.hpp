// What an Inference holds: the engine's state after its last node, and the report made from it.
#pragma once

#include "engine/engine.hpp"
#include "symshape/sink.hpp"

namespace symshape::detail {

/// A condition on the inputs' sizes that can be evaluated.
struct Check {
  Clause clause;
  const Requirement* requirement = nullptr;  // one of these two
  const Assumption* assumption = nullptr;
};

struct Results : Engine {
  using Engine::Engine;

  /// Makes everything below. Afterwards the algebra's facts are the caller's assumptions and the guesses alone.
  void conclude();

  /// Code::contradiction, with the first error, if there is one.
  Status verdict() const {
    return findings.errors.empty() ? Status() : Status(Code::contradiction, {findings.errors[0].text});
  }

  /// Adds the requirements to the facts again, for work on the final types.
  void restore_facts();

  Vec<const TypeNode*> final_types{arena};  // by ValueId; null for a value that was not inferred
  Vec<Symbol> symbols{arena};
  Vec<Requirement> requirements{arena};
  Vec<Assumption> assumptions{arena};
  Vec<Unknown> unknowns{arena};
  Vec<Diagnostic> diagnostics{arena};
  /// The given assumptions and guesses, then the requirements, then the bounds for exact floats.
  Vec<Check> checks{arena};

  Vec<uint32_t> unknown_of_value{arena};    // by ValueId: an index into `unknowns`; empty if all values are exact
  Vec<std::string_view> type_texts{arena};  // by type id, on demand
  bool declarations_are_stale = false;
};

/// Names the opaque symbols that the final types use, and lists all symbols and the causes of what is unknown.
void report_unknowns(Results& results);
/// Lists the requirements and assumptions, in solved form.
void report_conditions(Results& results);
/// Writes the model with the final types.
Status write_annotated(Results& results, const Sink& sink);
Status write_annotated(Results& results, Bytes& out);

}  // namespace symshape::detail
