// What inference has found beside the types: requirements, assumptions, diagnostics, and which graphs run.
//
// Each entry is made on a path: the branches and bodies that are being inferred. A condition is stored with that path's
// ways out, so that it is true of the whole model. In the branch of `If(n > 4)`, the claim `a == b` is stored as
// `n <= 4 or a == b`. Where contents choose the branch there is no such formula, and the entry is marked instead.
#pragma once

#include <optional>

#include "symshape/detail/algebra.hpp"
#include "symshape/detail/records.hpp"
#include "symshape/report.hpp"
#include "values/entry_condition.hpp"

namespace symshape::detail {

/// A requirement or an assumption.
struct Condition {
  std::optional<Assumption::Kind> assumed_as;  // absent for a requirement
  NodeId node = none;
  Clause clause;                  // the path's skip conditions, then the claim; empty if there is no claim on sizes
  uint32_t skip_count = 0;        // how many of the alternatives are skip conditions
  uint32_t content_branches = 0;  // how many of the path's scopes run only if contents say so
  std::string_view text;          // if empty, the clause is printed

  bool is_requirement() const { return !assumed_as; }
  Clause skip_conditions() const { return clause.first(skip_count); }
  Clause claim() const { return clause.subspan(skip_count); }
};

struct DiagnosticRecord {
  Diagnostic::Kind kind = Diagnostic::Kind::malformed;
  NodeId node = none;
  std::string_view text;
};

class Ledger {
 public:
  /// Of each severity, no more are kept.
  static constexpr size_t most_diagnostics = 100;

  /// How much there was of everything at one moment.
  struct Mark {
    size_t conditions = 0;
    size_t requirements = 0;
    size_t errors = 0;  // those not kept included
    size_t warnings = 0;
    size_t inferred_graphs = 0;
    size_t entry_conditions = 0;
  };
  struct Path {
    size_t skip_count = 0;
    uint32_t content_branches = 0;
  };

  explicit Ledger(Arena& arena) : arena_(arena) {}

  Mark mark() const;
  /// Forgets all that was entered since.
  void roll_back(const Mark& mark);
  /// Forgets only what was entered about graphs.
  void roll_back_graphs(const Mark& mark);
  /// Forgets what a second pass over the model will enter again. What has become a fact stays, since that pass starts
  /// from the facts and would find nothing new in it.
  void start_again(const Mark& start);

  Path path() const { return {skip_conditions_.size(), content_branches_}; }
  void return_to(Path path);
  /// From here on, the code is skipped where this holds.
  void skip_where(Relation relation) { skip_conditions_.push_back(relation); }
  /// From here on, contents decide whether the code runs that follows `outer`.
  void branch_on_contents(Path outer) { content_branches_ = outer.content_branches + 1; }
  /// A branch on contents turned out to be the only one, so the conditions between the marks lose it.
  void remove_content_branch(const Mark& first, const Mark& end);

  void add_requirement(NodeId node, Clause claim);
  /// Either the claim or the text may be empty. The text must outlive the results.
  void add_assumption(Assumption::Kind kind, NodeId node, Clause claim, std::string_view text = {});
  /// Gives a condition of one claim another.
  void replace_claim(const Condition& condition, Relation claim);
  /// Whether one of the latest assumptions says this on the current path, or on one that leads to it.
  bool has_just_assumed(Assumption::Kind kind, Relation claim) const;
  void add_error(Diagnostic::Kind kind, NodeId node, const Text& text);
  void add_warning(Diagnostic::Kind kind, NodeId node, const Text& text);
  /// The values of this graph hold.
  void add_inferred_graph(GraphId graph) { inferred_graphs_.push_back(graph); }
  void add_entry_condition(EntryCondition condition) { entry_conditions_.push_back(condition); }

  std::span<const Condition> conditions() const { return conditions_; }
  std::span<const Condition> conditions_since(const Mark& mark) const { return conditions().subspan(mark.conditions); }
  /// Guesses count too, since they are facts as well.
  size_t requirement_count() const { return requirement_count_; }
  size_t error_count() const { return error_count_; }
  std::span<const DiagnosticRecord> errors() const { return errors_; }
  std::span<const DiagnosticRecord> warnings() const { return warnings_; }
  std::span<const GraphId> inferred_graphs() const { return inferred_graphs_; }
  std::span<const EntryCondition> entry_conditions() const { return entry_conditions_; }

 private:
  void add_condition(std::optional<Assumption::Kind> kind, NodeId node, Clause claim, std::string_view text);

  Arena& arena_;
  Vec<Relation> skip_conditions_{arena_};
  uint32_t content_branches_ = 0;

  Vec<Condition> conditions_{arena_};
  size_t requirement_count_ = 0;
  Vec<DiagnosticRecord> errors_{arena_};
  size_t error_count_ = 0;
  Vec<DiagnosticRecord> warnings_{arena_};
  Vec<GraphId> inferred_graphs_{arena_};
  Vec<EntryCondition> entry_conditions_{arena_};
};

}  // namespace symshape::detail
