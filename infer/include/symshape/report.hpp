// What inference has to say beside the types. Every text is followed by a zero byte, and may quote the model's names.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "symshape/expr.hpp"
#include "symshape/model.hpp"

namespace symshape {

/// Why something has no closed form. Later releases may add reasons.
enum class Reason : uint8_t {
  contents,          ///< It depends on what a tensor holds.
  no_rule,           ///< The operator is unknown.
  undeclared_input,  ///< An input lacks its element type or its rank.
  undecided,         ///< A rank differs from one size or branch to another.
  control_flow,      ///< Branches or iterations give different sizes.
  external_data,     ///< A constant could not be read.
  inexact_float,     ///< It depends on floating-point rounding.
  limit,             ///< It is past one of the limits.
  error,             ///< The node has an error.
  runtime_rounding,  ///< Its operands are constants, but runtimes may round them differently.
};

/// One root cause of unknown sizes, ranks or element types.
struct Unknown {
  Reason reason = Reason::contents;
  std::string_view text;
  Node node;          ///< Where it arose. Null for an input.
  Value first_value;  ///< The first value that it leaves inexact.
  size_t value_count = 0;
  /// A condition on the inputs' sizes that would decide it, for Options::assumptions. Empty if none is known.
  std::string_view deciding_condition = {};
};

/// A name that formulas use.
struct Symbol {
  std::string_view name;
  Expr expr;
  /// Bounds over the inputs' symbols, which hold in every successful run. `high` is unknown if there is none.
  Expr low;
  Expr high;
  /// Null for a size of an input. For an opaque symbol, why it has no closed form.
  const Unknown* cause = nullptr;
  /// The node that gave an opaque symbol its value.
  Node node;
  /// For a size of an input, what the conditions make of it: a constant if it can take only one size, a formula over
  /// the others if it follows from them, and otherwise `expr`. Unknown for an opaque symbol.
  Expr determined = {};
};

/// A condition on the inputs' sizes, without which the model fails.
struct Requirement {
  std::string_view text;        ///< A Python expression.
  std::span<const Node> nodes;  ///< Those that demand it, the decisive one first.
  /// It binds only if its node runs, which the tensors' contents decide. So it is not checked.
  bool conditional = false;
  /// What the text says: at least one of these holds.
  std::span<const Comparison> alternatives = {};
};

/// Something that the results rest on, and that the model does not guarantee.
struct Assumption {
  enum class Kind : uint8_t {
    range,          ///< The default range of the inputs' symbols.
    given,          ///< From Options::assumptions.
    exact_float,    ///< A size is small enough for floating-point arithmetic on it to be exact.
    declaration,    ///< A declaration is right: that of an unknown operator's output, or by Declared::trust.
    guess,          ///< From Options::auto_merge or Options::guess_output_rank.
    stored,         ///< From the model's metadata: the shapes that it declares were written under it.
    open_slice,     ///< A dim is no larger than the bound, such as 10**9, that a Slice gives for "to the end".
    default_value,  ///< An input whose default a size rests on is not overridden.
    input_value,    ///< From Options::input_values, or stored from there.
  };
  Kind kind = Kind::range;
  std::string_view text;
  Node node;  ///< Null if no node brought it in.
  /// It is assumed only if its node runs, which the tensors' contents decide. So it is not checked.
  bool conditional = false;
  /// At least one of these holds. Empty for a type, for an input's elements, and for the default range, which the
  /// symbols' bounds give.
  std::span<const Comparison> alternatives = {};
};

struct Diagnostic {
  enum class Severity : uint8_t { warning, error };
  /// Later releases may add kinds.
  enum class Kind : uint8_t {
    malformed,    ///< A node's attributes, or the number or the ranks of its operands, do not suit its operator.
    type,         ///< A value has the wrong element type, or is the wrong kind of container.
    sizes,        ///< No sizes meet what a node requires.
    declaration,  ///< A declared type conflicts with the inferred one.
    subgraph,     ///< A branch or a loop's body fails whenever it runs.
    opset,        ///< The rules of another opset were used than the model names.
    runtime,      ///< The specification allows these sizes, but ONNX Runtime refuses them.
  };
  Severity severity = Severity::warning;
  std::string_view text;  ///< It names the node or the value.
  Node node;
  Kind kind = Kind::malformed;
};

}  // namespace symshape
