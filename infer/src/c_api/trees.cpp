// Formulas as trees. Apart, so that only a program that asks for one links the code that builds them.
#include "c_api/bridge.hpp"

namespace symshape::detail::c_api {
namespace {

static_assert(SYMSHAPE_TREE_MAX == static_cast<int>(ExprTree::Kind::max));

ExprTree tree_from(symshape_tree tree) { return ExprTree(static_cast<const TreeNode*>(tree.internal)); }

}  // namespace

extern "C" {

SYMSHAPE_API symshape_status symshape_tree_of(symshape_expr expr, symshape_tree* tree) {
  if (!tree) return bad_argument;
  const ExprTree found = from_c(expr).tree();
  *tree = {found.node()};
  return from_c(expr).known() && found.kind() == ExprTree::Kind::unknown ? SYMSHAPE_OUT_OF_MEMORY : SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_get_tree(symshape_tree tree, symshape_tree_info* info) {
  const ExprTree found = tree_from(tree);
  return fill(info, {0, static_cast<int32_t>(found.kind()), found.operands().size(), to_c(found.leaf())});
}

SYMSHAPE_API symshape_status symshape_get_operand(symshape_tree tree, size_t index, symshape_tree* operand) {
  const std::span<const ExprTree> operands = tree_from(tree).operands();
  return index < operands.size() ? give(operand, {operands[index].node()}) : bad_argument;
}

}  // extern "C"
}  // namespace symshape::detail::c_api
