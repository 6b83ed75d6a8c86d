// Formulas for sizes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "symshape/export.h"

namespace symshape {

namespace detail {
struct ExprNode;
struct TreeNode;
}  // namespace detail

class ExprTree;

/// An integer formula over symbols, in a normal form. It is an immutable handle, valid as long as the Inference that
/// made it. Arithmetic on an unknown Expr gives an unknown one, as does a result that is past the size limits.
class SYMSHAPE_API Expr {
 public:
  /// Unknown.
  Expr() = default;
  /// Internal.
  explicit Expr(const detail::ExprNode* node) : node_(node) {}
  /// Internal.
  const detail::ExprNode* node() const { return node_; }

  bool known() const { return node_ != nullptr; }
  /// The value, if this is a constant that fits.
  std::optional<int64_t> constant() const;
  /// Whether this is that constant.
  bool is(int64_t value) const;
  /// Whether this is a closed form: known, and free of opaque symbols.
  bool is_closed() const;
  /// A Python integer expression, followed by a zero byte. "?" if unknown. The spelling may improve between releases.
  std::string_view text() const;
  /// The operations that text() spells, for a program to translate. Like text(), it is made on first use and then
  /// remembered, so neither may run in two threads for one Inference.
  ExprTree tree() const;

  /// Whether the normal forms are the same. Different ones may still be equal in every run.
  friend bool operator==(Expr, Expr) = default;

 private:
  const detail::ExprNode* node_ = nullptr;
};

/// A formula as Python would read its text: `2*a - b - 1` is subtract(subtract(multiply(2, a), b), 1). It is an
/// immutable handle, valid as long as its Expr. The operations are on exact integers, so a part may exceed 64 bits
/// where the whole does not.
class SYMSHAPE_API ExprTree {
 public:
  enum class Kind : uint8_t {
    unknown,    ///< The Expr is unknown, or memory ran out. No operand is ever of this kind.
    constant,   ///< See leaf(). It may be negative: `-2*a` is multiply(-2, a).
    symbol,     ///< See leaf().
    negate,     ///< One operand.
    add,        ///< Two operands, as for the next four.
    subtract,   ///< The first less the second.
    multiply,   ///< Their product.
    floor_div,  ///< Rounds down, unlike C's `/`.
    mod,        ///< Takes the divisor's sign, unlike C's `%`.
    min,        ///< Two operands or more.
    max,        ///< Two operands or more.
  };

  /// Unknown.
  ExprTree() = default;
  /// Internal.
  explicit ExprTree(const detail::TreeNode* node) : node_(node) {}
  /// Internal.
  const detail::TreeNode* node() const { return node_; }

  Kind kind() const;
  /// From left to right. A constant or a symbol has none.
  std::span<const ExprTree> operands() const;
  /// The constant or the symbol; unknown for other kinds. A symbol's text() is its name, without backticks. A
  /// constant's constant() is its value, or nothing past 64 bits, where its text() still has all the digits.
  Expr leaf() const;

 private:
  const detail::TreeNode* node_ = nullptr;
};

/// `left == right`, `left != right` or `left <= right`. For `a >= b` write `{b, Comparison::Kind::at_most, a}`.
struct Comparison {
  enum class Kind : uint8_t { equal, unequal, at_most };

  Expr left;
  Kind kind = Kind::equal;
  Expr right;
};

/// An Expr or an integer, so that either can be an argument. Of two operands, at least one must be an Expr.
class Operand {
 public:
  Operand(Expr expr) : expr_(expr) {}
  Operand(int64_t value) : value_(value), is_integer_(true) {}

  /// Internal, all three.
  bool is_integer() const { return is_integer_; }
  int64_t integer() const { return is_integer_ ? value_ : 0; }
  Expr expr() const { return is_integer_ ? Expr() : expr_; }

 private:
  // Two words are passed in registers.
  union {
    Expr expr_;
    int64_t value_;
  };
  bool is_integer_ = false;
};

SYMSHAPE_API Expr operator+(Operand a, Operand b);
SYMSHAPE_API Expr operator-(Operand a, Operand b);
SYMSHAPE_API Expr operator*(Operand a, Operand b);
SYMSHAPE_API Expr operator-(Expr a);
/// Rounds down, as Python's `//` does. Unknown for the divisor 0; a divisor that may be 0 counts as 1 there.
SYMSHAPE_API Expr floor_div(Operand a, Operand b);
/// Rounds up.
SYMSHAPE_API Expr ceil_div(Operand a, Operand b);
/// Takes the divisor's sign, as Python's `%` does.
SYMSHAPE_API Expr mod(Operand a, Operand b);
SYMSHAPE_API Expr min(Operand a, Operand b);
SYMSHAPE_API Expr max(Operand a, Operand b);

/// The answer to a question about sizes: what holds in every successful run. It does not convert to bool.
enum class Answer : uint8_t { no, yes, unknown };

}  // namespace symshape
