// Formulas as trees of the operations that they print.
#include "syntax/formula_walk.hpp"

namespace symshape {
namespace detail {

struct TreeNode {
  ExprTree::Kind kind = ExprTree::Kind::unknown;
  Expr leaf;
  std::span<const ExprTree> operands;
};

namespace symbolic {
namespace {

// The sink of a FormulaWalk that makes nodes.
class TreeBuilder {
 public:
  explicit TreeBuilder(AlgebraState& state) : state_(state), pending_(state.arena) {}

  void constant(Integer value) { push({ExprTree::Kind::constant, symbolic::constant(state_, value).expr(), {}}); }
  void symbol(const Atom* atom) { push({ExprTree::Kind::symbol, atom->self.expr(), {}}); }
  void mark(std::string_view) {}

  void apply(ExprTree::Kind kind, size_t operand_count) {
    if (state_.arena.failed()) return;
    const std::span<const ExprTree> operands = state_.arena.copy(pending_.view().last(operand_count));
    pending_.truncate(pending_.size() - operand_count);
    push({kind, {}, operands});
  }

  ExprTree finish() const { return state_.arena.failed() ? ExprTree() : pending_.back(); }

 private:
  void push(const TreeNode& node) { pending_.push_back(ExprTree(state_.arena.make<TreeNode>(node))); }

  AlgebraState& state_;
  Vec<ExprTree> pending_;  // the operands of operations that are yet to come
};

ExprTree remembered_tree(Poly poly) {
  Printed* printed = poly ? printed_of(poly) : nullptr;
  if (!printed) return {};
  AlgebraState& state = *poly->state;
  if (printed->tree_version != state.names_version) {  // names decide the order of terms
    TreeBuilder builder(state);
    FormulaWalk(state, builder).walk(poly);
    printed->tree = builder.finish();
    printed->tree_version = state.names_version;
  }
  return printed->tree;
}

}  // namespace
}  // namespace symbolic
}  // namespace detail

ExprTree Expr::tree() const { return detail::symbolic::remembered_tree(detail::symbolic::Poly(node_)); }

ExprTree::Kind ExprTree::kind() const { return node_ ? node_->kind : Kind::unknown; }
std::span<const ExprTree> ExprTree::operands() const { return node_ ? node_->operands : std::span<const ExprTree>(); }
Expr ExprTree::leaf() const { return node_ ? node_->leaf : Expr(); }

}  // namespace symshape
