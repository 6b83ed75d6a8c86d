// Concrete shapes for each request of a model that was inferred once.
//
//     std::vector<int64_t> buffer(evaluator.buffer_size());
//     const Evaluation request = evaluator.for_shapes(input_shapes, buffer);
//     if (!request.ok()) return refuse(request.status().message());
//     const int64_t rows = request.dim(output, 0).value;
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "symshape/inference.hpp"

namespace symshape {

namespace detail {
struct EvaluatorData;

/// Why a request was refused.
struct RequestFault {
  enum class Kind : uint8_t { ok, buffer, input_count, name, rank, dim, two_sizes, range, check, negative, overflow };
  Kind kind = Kind::ok;
  size_t subject = 0;  // an index of what the kind is about
  size_t axis = 0;
  int64_t given = 0;
  int64_t expected = 0;
};
}  // namespace detail

/// A size in one request.
struct Size {
  enum class Kind : uint8_t {
    unknown,  ///< It needs a symbol that is unset, or has no bound.
    exact,
    at_most,  ///< It needs an opaque symbol that is unset, and `value` is its upper bound.
  };
  Kind kind = Kind::unknown;
  int64_t value = 0;

  friend bool operator==(const Size&, const Size&) = default;
};

/// Describes the dims or the elements that a call gave.
struct SizeList {
  Size::Kind kind = Size::Kind::unknown;  ///< The least certain of theirs. One that is unknown is given as -1.
  size_t count = 0;                       ///< Of all, even if fewer fit.

  friend bool operator==(const SizeList&, const SizeList&) = default;
};

/// The result of one request. It is a view, valid while its Evaluator lives and its buffer is not used again.
class SYMSHAPE_API Evaluation {
 public:
  /// Whether the sizes are accepted. If they are not, every size below is unknown.
  bool ok() const { return fault_.kind == detail::RequestFault::Kind::ok; }
  /// Code::rejected with the reason, Code::overflow, or Code::invalid_argument for a malformed call.
  Status status() const;
  /// The first requirement that these sizes break, so that the model cannot run. Null if that is not the reason.
  /// It belongs to the Inference.
  const Requirement* broken_requirement() const;
  /// Likewise for an assumption. The model may run then, but the formulas do not hold.
  const Assumption* broken_assumption() const;

  /// Absent unless the value is a tensor of known rank.
  std::optional<size_t> rank(Value value) const;
  /// A value inside a subgraph has this size if the subgraph runs. Unknown past the rank.
  Size dim(Value value, size_t axis) const;
  /// Of Inference::symbols()[index].
  Size symbol(size_t index) const;
  /// All dims of the value of this Value::index(), as far as they fit. Absent unless it is a tensor of known rank.
  std::optional<SizeList> dims(size_t value, std::span<int64_t> out) const;
  /// Likewise the elements of a size tensor, in row-major order; a boolean is 0 or 1. Absent unless the value comes
  /// from a node of Role::sizes and all its elements have formulas. They are exact or unknown, and may be negative.
  std::optional<SizeList> elements(size_t value, std::span<int64_t> out) const;
  /// Of any formula of the Inference, which must still live. It is exact or unknown, and may be negative. It takes time
  /// in proportion to the formula's length.
  Size value_of(Expr formula) const;

  /// Gives the opaque Inference::symbols()[index] the size that it has now that its node has run, so that all that
  /// depends on it becomes exact. It writes to the buffer, and may be called again, as in a loop. It fails, and changes
  /// nothing, with Code::rejected outside the symbol's bounds and with Code::invalid_argument for another index.
  Status set_symbol(size_t index, int64_t size) const;

  /// Internal.
  std::span<const int64_t> symbol_slots() const;
  /// Internal.
  Evaluation(const detail::EvaluatorData* data, int64_t* slots, const detail::RequestFault& fault)
      : data_(data), slots_(slots), fault_(fault) {}

 private:
  const detail::EvaluatorData* data_;
  int64_t* slots_;
  detail::RequestFault fault_;
};

/// An Inference's formulas and conditions, compiled so that each distinct part is computed once a request. It is
/// immutable and allocates nothing, so threads may share it, each with a buffer of its own.
///
/// It keeps its own tables, and may outlive its Inference and its model. A Value's index() stays good then.
class SYMSHAPE_API Evaluator {
 public:
  /// It fails if Inference::status() does, and for lack of memory.
  static Result<Evaluator> create(const Inference& inference);

  Evaluator(Evaluator&& other) noexcept;
  Evaluator& operator=(Evaluator&& other) noexcept;
  ~Evaluator();

  /// The elements that a request's buffer needs.
  size_t buffer_size() const;
  /// The main graph's inputs that have no initializer, in their order.
  std::span<const Value> inputs() const;

  /// Takes a shape for each of inputs(), and checks the ranks, the constant dims, that equal names have equal sizes,
  /// and then all that for_sizes() does. The shape of an input that is no tensor of known rank is not read.
  Evaluation for_shapes(std::span<const std::span<const int64_t>> shapes, std::span<int64_t> buffer) const;
  /// Checks the symbols' ranges, the assumptions and the requirements. Symbols may stay unset; a condition that needs
  /// one is skipped.
  Evaluation for_sizes(std::span<const SymbolSize> sizes, std::span<int64_t> buffer) const;
  /// As for_shapes(), with sizes for the symbols that no shape gives: the names in Options::input_values. No
  /// request sees what an input holds. That it holds the numbers given there is for the caller to check, against
  /// Inference::elements_of() if they are integers.
  Evaluation for_request(std::span<const std::span<const int64_t>> shapes, std::span<const SymbolSize> sizes,
                         std::span<int64_t> buffer) const;

  /// Internal.
  const detail::EvaluatorData& data() const { return *data_; }

 private:
  explicit Evaluator(detail::EvaluatorData* data) : data_(data) {}

  detail::EvaluatorData* data_;
};

}  // namespace symshape
