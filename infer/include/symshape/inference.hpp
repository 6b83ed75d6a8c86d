// Shape inference, and its results.
#pragma once

#include <span>
#include <string_view>

#include "symshape/bytes.hpp"
#include "symshape/data_type.hpp"
#include "symshape/expr.hpp"
#include "symshape/model.hpp"
#include "symshape/options.hpp"
#include "symshape/report.hpp"
#include "symshape/sink.hpp"
#include "symshape/status.hpp"

namespace symshape {

namespace detail {
struct Results;
struct TypeNode;
}  // namespace detail

/// A value's type in every successful run. It is a handle, valid as long as its Inference.
class SYMSHAPE_API Type {
 public:
  /// Nothing is known.
  Type() = default;
  /// Internal.
  explicit Type(const detail::TypeNode* node) : node_(node) {}
  /// Internal.
  const detail::TypeNode* node() const { return node_; }

  /// Whether it is a tensor, a sequence, and so on.
  TypeKind kind() const;
  /// Of a tensor's elements, or of a map's keys.
  DataType dtype() const;
  /// Whether it is a tensor whose rank is known.
  bool has_rank() const;
  /// Empty for a scalar, and without a rank. Only in a container's element can a dim be unknown: members may differ.
  std::span<const Expr> dims() const;
  /// What a sequence, an optional or a map holds.
  Type element() const;
  /// Whether the element type and the rank are known and every dim is a closed form. A container needs only the first.
  bool is_exact() const;

  /// Whether both say the same, within one Inference.
  friend bool operator==(Type, Type) = default;

 private:
  const detail::TypeNode* node_ = nullptr;
};

/// What a node's outputs depend on, and so what a runtime must do for it. The first that fits counts.
enum class Role : uint8_t {
  constant,  ///< It has only constant inputs, and gives the same outputs in every run.
  sizes,     ///< It computes from constants and from tensors' shapes alone, as Shape does and what follows it.
  view,      ///< Its output is its first input's bytes under another shape, as with Reshape.
  compute,   ///< Anything else, random operators and those without a built-in rule included.
};

/// What was inferred of one model, which must outlive it. Formulas are printed on first use, so use it and its
/// formulas from one thread at a time.
class SYMSHAPE_API Inference {
 public:
  Inference(Inference&& other) noexcept;
  Inference& operator=(Inference&& other) noexcept;
  ~Inference();

  /// Code::contradiction, with the first error, if no run of the model can succeed. diagnostics() has the others.
  Status status() const;

  /// Nothing is known of a null value, of those in functions, and of those in a branch that never runs.
  Type type_of(Value value) const;
  /// Of the main graph's value with this name.
  Type type_of(std::string_view name) const;
  /// As in `float[batch, 3, (height + 1) // 2]`, followed by a zero byte.
  std::string_view text_of(Type type) const;
  /// The elements of an integer or boolean tensor of up to 128, in row-major order; a boolean is 0 or 1. Some may be
  /// unknown, and if all are it is empty.
  std::span<const Expr> elements_of(Value value) const;
  /// Role::compute for a node in a function, since calls differ.
  Role role_of(Node node) const;
  /// False for a branch or a loop's body that no successful run enters, and for the graphs inside it.
  bool may_run(Graph graph) const;
  /// Why the value's type is not exact. Null if it is, or if the value was not inferred.
  const Unknown* cause_of(Value value) const;

  /// The inputs' symbols in order of appearance, then the opaque ones.
  std::span<const Symbol> symbols() const;
  /// What the inputs' sizes must meet, without repeated or implied lines.
  std::span<const Requirement> requirements() const;
  /// What the results rest on.
  std::span<const Assumption> assumptions() const;
  /// The root causes of all that is not exact.
  std::span<const Unknown> unknowns() const;
  /// Errors, then warnings; at most 100 of each.
  std::span<const Diagnostic> diagnostics() const;

  /// Writes the model with these types, and every other byte as it was. What the options assumed goes into its
  /// metadata, from where infer() reads it back. It fails if status() does.
  Status write(const Sink& sink) const;
  /// The same, into memory.
  Result<Bytes> to_bytes() const;

  /// Internal.
  explicit Inference(detail::Results* results) : results_(results) {}
  /// Internal.
  const detail::Results& results() const { return *results_; }

 private:
  detail::Results* results_;
};

/// Infers every value's type, with the model's allocator and under what is left of its memory limit.
/// It fails on wrong options, on a malformed constant and for lack of memory. A contradiction is no failure of this
/// call: see Inference::status().
SYMSHAPE_API Result<Inference> infer(const Model& model, const Options& options = {});

}  // namespace symshape
