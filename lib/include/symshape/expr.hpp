// Formulas for sizes.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "symshape/export.h"

namespace symshape {

namespace detail {
struct ExprNode;
}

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

  /// Whether the normal forms are the same. Different ones may still be equal in every run.
  friend bool operator==(Expr, Expr) = default;

 private:
  const detail::ExprNode* node_ = nullptr;
};

/// An Expr or an integer, so that either can be an argument. Of two operands, at least one must be an Expr.
class Operand {
 public:
  Operand(Expr expr) : expr_(expr) {}
  Operand(int64_t value) : value_(value), is_integer_(true) {}

  /// Internal, all three.
  bool is_integer() const { return is_integer_; }
  int64_t integer() const { return value_; }
  Expr expr() const { return expr_; }

 private:
  Expr expr_;
  int64_t value_ = 0;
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
