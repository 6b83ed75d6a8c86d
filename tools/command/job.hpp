// What every subcommand that reads a model starts with.
#pragma once

#include "console.hpp"
#include "symshape/inference.hpp"
#include "symshape/rules.hpp"

namespace symshape::command {

/// The model at this path, under the arguments' limits.
Model open_operand(Console& console, const char* path);

bool is_declared_dynamic(Value input);
/// Whether callers supply this input: it has no default, a dim that they may choose, or its elements from
/// --input-value.
bool is_fed(const Arguments& arguments, Value input);

/// The opened model, and the options to infer it with.
class Job {
 public:
  explicit Job(Console& console);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  const Model& model() const { return model_; }
  /// The main graph's inputs that callers supply.
  std::vector<Value> inputs() const { return inputs_of(model_); }
  /// The same, of a model that was made from this one.
  std::vector<Value> inputs_of(const Model& model) const;

  /// With the sizes of --set, or with these. It prints nothing, and throws on wrong options.
  Inference infer() const { return infer(console_.arguments.sizes); }
  Inference infer(std::span<const SymbolSize> sizes) const;

  /// With the sizes of --set, and those of --range as assumptions.
  Inference infer_in_ranges() const;
  PlanOptions plan_options() const;

  /// With CoveringOptions.
  Inference infer_covering(std::span<const SymbolSize> sizes) const;

  /// Leaves the symbols free, and puts these shapes after those of --input-shape.
  Result<Inference> infer_reshaped(std::span<const InputShape> shapes) const;

  /// With the sizes of --set.
  Result<Folding> fold(const FoldOptions& fold_options) const;

  /// As infer(), under --declared trust.
  Result<Inference> infer_trusting() const;
  Declared declared_policy() const { return console_.arguments.inference.declared; }

  /// A failure if the shapes contradict each other.
  std::optional<Failure> print_diagnostics(const Inference& inference) const;
  /// The failure, which it prints, if --require-dynamic or --require-complete is not met.
  std::optional<Failure> check_demands(const Inference& inference) const;

  /// Without the sizes of --set.
  Options options() const;
  Options options_with_sizes() const;

 private:
  std::string suggest_names() const;

  Console& console_;
  Rules rules_;
  Model model_;
};

/// Options that leave the symbols free, but widen their default ranges to hold some sizes.
class CoveringOptions {
 public:
  CoveringOptions(const Options& options, std::span<const SymbolSize> sizes);
  CoveringOptions(const CoveringOptions&) = delete;
  CoveringOptions& operator=(const CoveringOptions&) = delete;

  const Options& options() const { return options_; }

 private:
  Options options_;
  std::vector<std::string> may_be_zero_;
  std::vector<std::string_view> assumptions_;
};

/// Counts the nodes' outputs, except those in functions and in branches that never run.
struct ValueCounts {
  ValueCounts(const Model& model, const Inference& inference);

  size_t exact = 0;
  size_t all = 0;
};

/// False in a function, and in a branch that never runs.
bool was_inferred(const Inference& inference, Value value);

}  // namespace symshape::command
