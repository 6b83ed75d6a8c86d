// Formulas as trees.
#include "lib/reference.hpp"
#include "lib/workbench.hpp"

namespace symshape::detail {
namespace {

static_assert(sizeof(ExprTree) == sizeof(void*) && std::is_trivially_copyable_v<ExprTree>);

// The formula is one that prints as it is given.
std::string operations_of(const std::string& formula) {
  Workbench bench;
  const Expr expr = bench.parse(formula);
  CHECK(std::string(expr.text()) == formula);
  return reference::operations_in(expr.tree());
}

TEST_CASE("a tree has the operations that are printed") {
  CHECK(operations_of("2*a - b - 1") == "subtract(subtract(multiply(2, a), b), 1)");
  CHECK(operations_of("1 - a") == "subtract(1, a)");
  CHECK(operations_of("3*a*b") == "multiply(multiply(3, a), b)");
  CHECK(operations_of("a*(b + c)") == "multiply(a, add(b, c))");
  CHECK(operations_of("(h + 1) // 2") == "floor_div(add(h, 1), 2)");
  CHECK(operations_of("a*b // c") == "floor_div(multiply(a, b), c)");
  CHECK(operations_of("h % 7") == "mod(h, 7)");
  CHECK(operations_of("min(n, 512) + 1") == "add(min(n, 512), 1)");
  CHECK(operations_of("max(a, b, c)") == "max(a, b, c)");
}

TEST_CASE("a minus sign belongs to a number, or else to the first factor") {
  CHECK(operations_of("-5") == "-5");
  CHECK(operations_of("-2*a") == "multiply(-2, a)");
  CHECK(operations_of("-a*b") == "multiply(negate(a), b)");
  CHECK(operations_of("-(a // 2)") == "negate(floor_div(a, 2))");
}

TEST_CASE("an indicator is a tree of minima and maxima") {
  Workbench bench;
  const Expr indicator = bench.algebra.indicator(bench.relation("n >= 5"));
  CHECK(reference::operations_in(indicator.tree()) == "min(1, max(0, subtract(n, 4)))");
}

TEST_CASE("a tree's leaves are formulas") {
  Workbench bench;
  const Expr symbol = bench.symbol("batch size");
  const ExprTree tree = (symbol * 3).tree();
  REQUIRE(tree.operands().size() == 2);
  CHECK_FALSE(tree.leaf().known());
  const ExprTree factor = tree.operands()[0];
  CHECK(factor.kind() == ExprTree::Kind::constant);
  CHECK(factor.leaf().constant() == 3);
  const ExprTree name = tree.operands()[1];
  CHECK(name.kind() == ExprTree::Kind::symbol);
  CHECK(name.leaf() == symbol);
  CHECK(std::string(name.leaf().text()) == "batch size");
  CHECK(name.operands().empty());
}

TEST_CASE("a constant past 64 bits has its digits") {
  Workbench bench;
  CHECK(bench.algebra.constant(INT64_MIN).tree().leaf().constant() == INT64_MIN);
  const ExprTree large = bench.parse("n + 2**64").tree().operands()[1];
  CHECK(large.kind() == ExprTree::Kind::constant);
  CHECK_FALSE(large.leaf().constant());
  CHECK(std::string(large.leaf().text()) == "18446744073709551616");
}

TEST_CASE("a tree is remembered until a name changes") {
  Workbench bench;
  const Expr sum = bench.parse("a + b");
  const ExprTree first = sum.tree();
  CHECK(sum.tree().node() == first.node());
  bench.algebra.rename(0, "c");
  CHECK(std::string(sum.text()) == "b + c");
  CHECK(reference::operations_in(sum.tree()) == "add(b, c)");
  CHECK(reference::operations_in(first) == "add(c, b)");
}

TEST_CASE("an unknown formula has an unknown tree") {
  const ExprTree tree = Expr().tree();
  CHECK(tree.kind() == ExprTree::Kind::unknown);
  CHECK(tree.operands().empty());
  CHECK_FALSE(tree.leaf().known());
}

TEST_CASE("once the arena has failed, only remembered trees are known") {
  Workbench bench;
  const Expr seen = bench.parse("a + 1");
  const Expr unseen = bench.parse("a % 7 + 2");
  REQUIRE(seen.tree().kind() == ExprTree::Kind::add);
  REQUIRE(bench.arena.allocate(SIZE_MAX) == nullptr);
  CHECK(seen.tree().kind() == ExprTree::Kind::add);
  CHECK(unseen.tree().kind() == ExprTree::Kind::unknown);
}

}  // namespace
}  // namespace symshape::detail
