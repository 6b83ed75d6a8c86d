#pragma once

#include "engine/scope.hpp"
#include "rules/joining.hpp"

namespace symshape::detail {

/// A graph attribute of the node that is being inferred.
class Subgraph {
 public:
  /// Demands that the graph has so many inputs and outputs.
  Subgraph(Context& op, Words attribute, int64_t input_count, int64_t output_count);

  GraphId id() const { return id_; }
  /// `none` if there is no such one.
  ValueId input_id(int64_t index) const;
  ValueId output_id(int64_t index) const;

  void set_input(int64_t index, const InferredValue* value) const;
  /// Past the limits it gives up on the node. False if the node is no longer usable.
  bool run() const;
  /// From the last run. Never null.
  const InferredValue* output(int64_t index) const;
  InferredValues outputs() const;

  /// Records that the graph runs only where this holds.
  void runs_only_if(Relation condition) const { Engine::of(op_).note_entry_condition({id_, condition, {}}); }
  void runs(Expr trips) const { Engine::of(op_).note_entry_condition({id_, at_least(trips, 1), trips}); }
  void never_runs() const { runs_only_if(unequal(op_.constant(0), 0)); }

  /// Gives up on the node, since the graph always runs and has an error.
  void give_up() const;
  /// Tells the user that the results hold for runs which avoid the graph, because it has this error.
  void warn_of_failure(std::string_view error) const;

 private:
  Context& op_;
  std::string_view attribute_;
  GraphId id_;
  std::span<const ValueId> inputs_;
  std::span<const ValueId> outputs_;
};

/// The value of a condition or a count, which must have one element of this type. Possibly unknown.
Expr control_value(const Input& input, DataType dtype);

}  // namespace symshape::detail
