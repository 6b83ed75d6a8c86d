#include "symshape/expr.hpp"

#include "algebra/operations.hpp"
#include "syntax/print.hpp"

namespace symshape {
namespace {

namespace symbolic = detail::symbolic;

using Binary = symbolic::Poly (*)(symbolic::Poly, symbolic::Poly);

symbolic::Poly operand_poly(detail::AlgebraState& state, const Operand& operand) {
  if (!operand.is_integer()) return symbolic::Poly(operand.expr());
  return symbolic::constant(state, symbolic::Integer::exactly(state.arena, operand.integer()));
}

// Unknown unless both operands are known.
Expr apply_to_operands(const Operand& a, const Operand& b, Binary function) {
  const detail::ExprNode* node = a.is_integer() ? b.expr().node() : a.expr().node();
  if (!node || (!b.is_integer() && !b.expr().known())) return {};
  detail::AlgebraState& state = *node->state;
  const symbolic::Poly first = operand_poly(state, a);
  return symbolic::counted(state, function(first, operand_poly(state, b)));
}

// Invalid unless it is a constant.
symbolic::Integer number_of(const Operand& operand) {
  if (operand.is_integer()) return operand.integer();
  const symbolic::Poly poly(operand.expr());
  return poly.is_constant() ? poly->constant : symbolic::Integer::invalid();
}

// Most of a rule's arithmetic is on constants, such as strides and pads.
SYMSHAPE_INLINE_FOR_SPEED inline Expr compute(const Operand& a, const Operand& b, Binary function,
                                              symbolic::Integer (*on_numbers)(detail::Arena&, symbolic::Integer,
                                                                              symbolic::Integer)) {
  const symbolic::Integer x = number_of(a);
  const symbolic::Integer y = number_of(b);
  const detail::ExprNode* node = a.is_integer() ? b.expr().node() : a.expr().node();
  if (!node || !x.is_small() || !y.is_small()) return apply_to_operands(a, b, function);
  return symbolic::counted(*node->state, symbolic::constant(*node->state, on_numbers(node->state->arena, x, y)));
}

symbolic::Integer minus(detail::Arena& arena, symbolic::Integer a, symbolic::Integer b) { return plus(arena, a, -b); }

bool is_zero_operand(Operand operand) { return operand.is_integer() ? operand.integer() == 0 : operand.expr().is(0); }

}  // namespace

std::optional<int64_t> Expr::constant() const {
  if (!node_ || !node_->terms.empty()) return std::nullopt;
  return node_->constant.is_small() ? node_->constant.clamped() : node_->constant.to_int64();
}

bool Expr::is(int64_t value) const {
  return value == INT64_MIN ? constant() == value : symbolic::Poly(node_).is(value);
}
bool Expr::is_closed() const { return node_ && !node_->summary.has(symbolic::Summary::opaque); }
std::string_view Expr::text() const { return symbolic::text_of(symbolic::Poly(node_)); }

Expr operator+(Operand a, Operand b) { return compute(a, b, symbolic::sum_of, symbolic::plus); }
Expr operator-(Operand a, Operand b) { return compute(a, b, symbolic::difference_of, minus); }
Expr operator*(Operand a, Operand b) { return compute(a, b, symbolic::product_of, symbolic::times); }
Expr operator-(Expr a) { return a * -1; }

Expr floor_div(Operand a, Operand b) {
  return is_zero_operand(b) ? Expr() : apply_to_operands(a, b, symbolic::floor_of);
}

Expr ceil_div(Operand a, Operand b) {
  if (is_zero_operand(b)) return {};
  return apply_to_operands(a, b, [](symbolic::Poly x, symbolic::Poly y) {
    // With a positive divisor, this is the form that people write.
    const bool is_positive = y.varies() && confirm(nonnegative(y - 1));
    return is_positive ? floor_of(x - 1, y) + 1 : -floor_of(-x, y);
  });
}

Expr mod(Operand a, Operand b) {
  if (is_zero_operand(b)) return {};
  return apply_to_operands(a, b, [](symbolic::Poly x, symbolic::Poly y) {
    const symbolic::Poly divisor = nonzero_divisor(simplify(y));
    return simplify(difference_of(x, product_of(divisor, floor_of(x, divisor))));
  });
}

Expr min(Operand a, Operand b) { return apply_to_operands(a, b, symbolic::minimum_of); }
Expr max(Operand a, Operand b) { return apply_to_operands(a, b, symbolic::maximum_of); }

}  // namespace symshape
