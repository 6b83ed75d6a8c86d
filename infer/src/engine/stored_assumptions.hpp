// The assumptions that a written model carries in its metadata. docs/formulas.md has the format.
#pragma once

#include "engine/engine.hpp"

namespace symshape::detail {

namespace stored_key {
inline constexpr std::string_view prefix = "symshape.";
inline constexpr std::string_view assumptions = "symshape.assumptions";  // one condition a line
inline constexpr std::string_view semantics = "symshape.semantics";
inline constexpr std::string_view auto_merge = "symshape.auto_merge";
inline constexpr std::string_view input_values = "symshape.input_values";  // one `input=elements` a line
inline constexpr std::string_view declared = "symshape.declared";
}  // namespace stored_key

inline constexpr std::string_view stored_specification = "specification";
inline constexpr std::string_view stored_trust = "trust";
inline constexpr std::string_view stored_true = "true";

/// As a condition spells it.
void append_name(Text& text, std::string_view name);
/// Whether one of the alternatives is a constant that makes the clause true, as after its symbols were set.
bool is_trivially_true(Clause clause);
/// Without the alternatives that are constants.
std::string_view text_of_condition(Algebra& algebra, Arena& arena, Clause clause);

class StoredAssumptions {
 public:
  explicit StoredAssumptions(Engine& engine) : engine_(engine) {}

  /// Before the engine runs: adds them to its options, in terms of the symbols that those leave. One that the options
  /// contradict is an error in the ledger, and one that cannot be read a warning. It fails on wrong options.
  Status adopt();
  /// The engine's failure, which says so if they may have a part in it.
  Status explain(const Status& failure) const;
  /// Tells them from the caller's in the report.
  void mark_in_results();

 private:
  void adopt_input_values(std::span<const std::string_view> lines);
  Status adopt_conditions(std::span<const std::string_view> lines);

  Engine& engine_;
  Vec<std::string_view> conditions_{engine_.arena};  // one clause each, and then the caller's
  size_t count_ = 0;                                 // without the caller's
  Vec<InputValue> stored_values_{engine_.arena};
  Vec<InputValue> input_values_{engine_.arena};  // the caller's, and the stored ones of other inputs
};

}  // namespace symshape::detail
