// Rules for your own operators.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "symshape/inference.hpp"
#include "symshape/memory.hpp"
#include "symshape/operators.hpp"

namespace symshape {

namespace detail {
class Context;
struct RuleTable;
}  // namespace detail

/// What a rule sees of its node, during the call.
///
/// A rule needs no early returns. A call that finds the node malformed records the error, and one that needs an unknown
/// rank gives up on the node. Either returns something harmless, and later writes are ignored. An unknown Expr may go
/// anywhere; in an output's shape it becomes an opaque symbol.
class SYMSHAPE_API RuleContext {
 public:
  /// Internal.
  explicit RuleContext(detail::Context& context) : context_(context) {}
  /// Internal.
  detail::Context& context() const { return context_; }

  /// For its operator, its opset, and which inputs and outputs it has.
  Node node() const;
  /// Null if the node has none of that name. In a function's body, a reference is resolved.
  Attribute attribute(std::string_view name) const;

  /// Nothing is known of an absent input.
  Type input(size_t index) const;
  /// Demands this rank, which is 64 at most, and always gives that many dims.
  std::span<const Expr> dims(size_t index, size_t rank) const;
  /// Gives up if the rank is unknown.
  std::span<const Expr> dims(size_t index) const;
  /// The elements of a small integer input, each possibly unknown. Gives up if their count is unknown.
  std::span<const Expr> elements(size_t index) const;

  /// An integer as a formula.
  Expr constant(int64_t value) const;
  /// A new size that depends on contents. Either bound may be unknown.
  Expr opaque(Operand low, Operand high) const;

  /// Whether `a == b`, in every successful run.
  Answer is_equal(Operand a, Operand b) const;
  /// Whether `a >= b`.
  Answer is_at_least(Operand a, Operand b) const;
  /// Records that the node runs only if `a == b`, and returns that size.
  Expr require_equal(Operand a, Operand b) const;
  /// Records that it runs only if `a >= b`.
  void require_at_least(Operand a, Operand b) const;
  /// Records that it runs only if one of the comparisons holds. If none can, `message` is the node's error.
  void require_any(std::span<const Comparison> alternatives, std::string_view message) const;
  void require_any(std::initializer_list<Comparison> alternatives, std::string_view message) const;
  /// Records that it runs only if the two sizes broadcast, and returns the result.
  Expr broadcast(Operand a, Operand b) const;

  /// Makes an output a tensor of this shape. A write to an absent output is ignored.
  void set_output(size_t index, DataType dtype, std::span<const Expr> dims) const;
  void set_output(size_t index, DataType dtype, std::initializer_list<Operand> dims) const;
  /// The same, with its elements in row-major order, each possibly unknown. They are kept for an integer or boolean
  /// tensor of constant dims and up to 128 elements, and it is the node's error if their count is not that tensor's.
  void set_output(size_t index, DataType dtype, std::span<const Expr> dims, std::span<const Expr> elements) const;
  void set_output(size_t index, DataType dtype, std::initializer_list<Operand> dims,
                  std::span<const Expr> elements) const;
  /// Makes it a tensor of unknown rank.
  void set_output(size_t index, DataType dtype) const;
  /// Gives it an input's type.
  void set_output(size_t index, Type type) const;

  /// Records an error. The node's name and its inputs' shapes are added.
  void fail(std::string_view message) const;

 private:
  detail::Context& context_;
};

struct CustomRule {
  std::string_view domain;  ///< "" for ai.onnx.
  std::string_view op;
  /// Must not throw.
  void (*infer)(const RuleContext& node, void* user) = nullptr;
  void* user = nullptr;
  int64_t first_opset = 1;
  int64_t last_opset = every_later_opset;
};

/// Rules for Options::rules. They override built-in rules and the model's functions, and a later one an earlier one.
/// Threads may share a set that no longer changes.
class SYMSHAPE_API Rules {
 public:
  explicit Rules(const Memory& memory = {}) : memory_(memory) {}
  Rules(Rules&& other) noexcept;
  Rules& operator=(Rules&& other) noexcept;
  ~Rules();

  /// The names are copied.
  Status add(const CustomRule& rule);
  /// Adds a rules file's signatures, one a line: `vendor::Halve(T[b, c, w]) -> T[b, c, (w + 1) // 2]`.
  /// A mistake gives Code::invalid_argument with its line and column, and adds nothing.
  Status add_text(std::string_view text);

  /// Internal.
  const detail::RuleTable* table() const { return table_; }

 private:
  Memory memory_;
  detail::RuleTable* table_ = nullptr;
};

}  // namespace symshape
