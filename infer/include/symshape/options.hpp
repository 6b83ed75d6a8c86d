// What a caller can tell inference.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace symshape {

class Rules;

/// A size for one of the inputs' symbols.
struct SymbolSize {
  std::string_view name;
  int64_t size = 0;
};

/// A shape that replaces what the model declares for an input.
struct InputShape {
  std::string_view input;
  /// Sizes and names between commas, such as "batch,3,h,w". "?" is an anonymous dim, and "" is a scalar.
  std::string_view dims;
};

/// What a small input holds in every run. It replaces the input's default, and settles a dim that its shape leaves
/// open.
struct InputValue {
  std::string_view input;
  /// In row-major order between commas, such as "1,3,h,w", "true" or "0.5". In an integer or boolean input, an
  /// identifier is a symbol, and so never negative. "?" leaves an element unknown.
  std::string_view elements;
};

/// What to do with the types that the model declares for its outputs and inner values.
enum class Declared : uint8_t {
  refine,  ///< What is inferred wins, with a warning. Only an unknown operator's outputs take their declared types.
  strict,  ///< As refine, but a conflict is an error.
  ignore,  ///< They are not read, nor are the assumptions that were stored with them.
  /// As refine, but they fill every gap, and an input's dim that is named like a formula over the other inputs'
  /// symbols, such as `past + seq`, equals it. Each is a listed assumption.
  trust,
};

/// What counts as a run, where ONNX Runtime and the specification disagree.
enum class Semantics : uint8_t {
  runtime,        ///< Whatever either of them runs. Where both do, and the shapes differ, they are ONNX Runtime's.
  specification,  ///< Only what the specification allows, with its shapes.
};

/// Past one of these, a size or a rank stays unknown, with that reason.
struct InferenceLimits {
  uint32_t rank = 64;
  /// Subgraphs and function calls inside each other.
  uint32_t nesting = 128;
  /// Visits to the nodes of subgraphs and functions, beyond 16 for each node of the model.
  uint32_t node_visits = 200'000;
  /// Terms in one sum.
  uint32_t formula_terms = 64;
  /// Numbers and symbols in one formula.
  uint32_t formula_size = 4096;
};

/// What the views and spans refer to is needed only during the call.
struct Options {
  /// Fixes symbols to sizes.
  std::span<const SymbolSize> sizes = {};
  std::span<const InputShape> input_shapes = {};
  /// Conditions on the symbols, such as "past >= 0" or "height % 32 == 0".
  std::span<const std::string_view> assumptions = {};
  /// For custom operators; see <symshape/rules.hpp>.
  const Rules* rules = nullptr;
  Declared declared = Declared::refine;
  /// Write the names that the graph's outputs declare for their dims, in place of formulas.
  bool keep_output_names = false;
  /// Assume that two symbolic sizes which meet in a broadcast are equal.
  bool auto_merge = false;
  /// Assume that an unknown operator's outputs have its first input's rank and element type.
  bool guess_output_rank = false;
  /// The largest size of a symbol, unless an assumption gives another. The smallest is 1, or 0 for the length of
  /// a cache: a dim that the model only appends to.
  int64_t int_max = INT32_MAX;
  /// Starts the names of opaque symbols. By default they are named after their operator.
  std::string_view symbol_prefix = {};
  InferenceLimits limits = {};
  Semantics semantics = Semantics::runtime;
  /// Every symbol may be 0, unless an assumption says otherwise.
  bool allow_empty = false;
  std::span<const InputValue> input_values = {};
};

}  // namespace symshape
