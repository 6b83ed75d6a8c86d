#include "infer/support.hpp"

namespace symshape::test {
namespace {

// Each branch gives its result as `a` or `b`.
std::string branches(const std::string& yes, const std::string& no) {
  return " y = If(c) <then_branch = yes() => (a) {" + yes + "}, else_branch = no() => (b) {" + no + "}>";
}

const std::string is_long = "size = Size(x) ten = Constant<value_int = 10>() c = Greater(size, ten)";
const std::string doubled = "a = Concat<axis = 0>(x, x)";
const std::string in_pairs = "pairs = Constant<value_ints = [-1, 2]>() a = Reshape(x, pairs)";

}  // namespace

TEST_CASE("a decided If infers one branch alone") {
  const Inferred model = graph_of(17, "float[12] x", is_long + branches(doubled, "b = MatMul(x, ten)"));
  CHECK(model["y"] == "float[24]");
  CHECK(model["a"] == "float[24]");
  CHECK(model["b"] == "?");
  CHECK(model.warnings().empty());
}

TEST_CASE("an If on sizes selects by formula") {
  const std::string cut =
      "from = Constant<value_ints = [0]>() to = Constant<value_ints = [10]>() a = Slice(x, from, to)";
  CHECK(y_of(17, "float[n] x", is_long + branches(cut, "b = Relu(x)")) == "float[min(n, 10)]");
}

TEST_CASE("an If on sizes selects contents") {
  const Inferred model =
      graph_of(17, "float[n] x | int64 zero = {0}, int64 one = {1}",
               is_long + branches("a = Constant<value_int = 10>()", "b = Identity(size)") + " r = Range(zero, y, one)");
  CHECK(model["r"] == "int64[min(n, 10)]");
}

TEST_CASE("a branch's requirement keeps its condition") {
  const std::string nodes = branches(in_pairs, "column = Constant<value_ints = [-1, 1]>() b = Reshape(x, column)");
  const Inferred on_sizes = graph_of(17, "float[n] x", is_long + nodes);
  CHECK(contains(on_sizes.requirements(), "n % 2 == 0"));
  CHECK(contains(on_sizes.requirements(), " or "));

  const Inferred on_contents = graph_of(17, "float[n] x, bool c", nodes);
  REQUIRE(on_contents.inference().requirements().size() == 1);
  CHECK(on_contents.inference().requirements()[0].conditional);
}

TEST_CASE("where contents choose the branch, one branch's requirements must hold") {
  const auto in_rows = [](const std::string& name, int length) {
    return "t" + name + " = Constant<value_ints = [-1, " + std::to_string(length) + "]>() " + name + " = Reshape(x, t" +
           name + ")";
  };
  const auto certain = [&](int yes, int no) {
    const Inferred model = graph_of(17, "float[n] x, bool c", branches(in_rows("a", yes), in_rows("b", no)));
    std::string texts;
    for (const Requirement& requirement : model.inference().requirements())
      texts += requirement.conditional ? "?" : requirement.text;
    return texts;
  };
  CHECK(certain(2, 2) == "n % 2 == 0");
  CHECK(certain(4, 2) == "n % 2 == 0?");
  CHECK(certain(2, 3) == "n % 6 in (0, 2, 3, 4)??");
  CHECK(certain(2, 1) == "?");
}

TEST_CASE("a branch with an error is not taken") {
  const std::string bad = "= MatMul(w, w)";
  const Inferred first = graph_of(17, "float[n] x, float[2, 3] w", is_long + branches("a " + bad, "b = Relu(x)"));
  CHECK(first["y"] == "float[n]");
  CHECK(first["a"] == "?");
  CHECK(first.requirements() == "n <= 10");
  CHECK(contains(first.warnings(), "then_branch"));

  const Inferred second = graph_of(17, "float[n] x, float[2, 3] w", is_long + branches(doubled, "b " + bad));
  CHECK(second["y"] == "float[2*n]");
  CHECK(second.requirements() == "11 <= n");

  CHECK(contains(graph_of(17, "bool c, float[2, 3] w", branches("a " + bad, "b " + bad)).errors(), "MatMul"));
}

TEST_CASE("where one branch has an error, what the other requires always binds") {
  const std::string inputs = "float[n] x, float[2, 3] w, bool c, int64[3] lengths";
  for (const std::string& nodes :
       {branches("a = MatMul(x, w)", "b = MatMul(w, w)"), branches("a = MatMul(w, w)", "b = MatMul(x, w)")}) {
    const Inferred model = graph_of(17, inputs, nodes + " z = Neg(x)");
    CHECK(model["z"] == "float[2]");
    REQUIRE(model.requirements() == "n == 2");
    CHECK_FALSE(model.inference().requirements()[0].conditional);
  }
  const std::string pieces = branches("a = SplitToSequence(x, lengths)", "b = MatMul(w, w)");
  CHECK(graph_of(17, inputs, pieces + " z = ConcatFromSequence<axis = 0>(y)")["z"] == "float[n]");
}

TEST_CASE("an If on contents joins its branches") {
  CHECK(y_of(17, "float[n] x, bool c", branches("a = Neg(x)", "b = Relu(x)")) == "float[n]");
  // The first branch spells n as 4, which is right only there.
  CHECK(y_of(17, "float[n] x, float[4, 4] w, bool c", branches("a = MatMul(x, w)", "b = Relu(x)")) == "float[n]");

  const Inferred sizes = graph_of(17, "float[n] x, bool c", branches(doubled, "b = Relu(x)"));
  CHECK(sizes["y"] == "float[if_0]");
  CHECK(sizes.inference().symbols().back().low.text() == "n");
  CHECK(sizes.inference().symbols().back().high.text() == "2*n");
  CHECK(sizes.inference().unknowns()[0].reason == Reason::control_flow);

  const Inferred ranks = graph_of(17, "float[n] x, bool c", branches("a = Flatten(x)", "b = Relu(x)"));
  CHECK(ranks["y"] == "float[...]");
  CHECK(ranks.inference().unknowns()[0].reason == Reason::undecided);
}

TEST_CASE("a symbol that is born in a branch stays inside") {
  const Inferred model = graph_of(17, "float[n] x, bool c", branches("a = NonZero(x)", "b = NonZero(x)"));
  CHECK(model["y"] != model["a"]);
  CHECK(model["y"] != model["b"]);
  for (const Symbol& symbol : model.inference().symbols()) {
    if (symbol.cause) CHECK(symbol.high.text() == "n");
  }
}

TEST_CASE("malformed If nodes") {
  const std::string plain = branches("a = Neg(x)", "b = Relu(x)");
  check_error(17, "float[n] x, float c", plain, "must be bool");
  check_error(17, "float[n] x, bool[2] c", plain, "must have 1");
  check_error(17, "float[n] x, bool c", branches("a = Shape(x)", "b = Relu(x)"), "of one type");
  check_error(17, "float[n] x, bool c", "y = If(c) <then_branch = yes() => (a) { a = Neg(x) }>", "else_branch");
  check_error(
      17, "float[n] x, bool c",
      "y = If(c) <then_branch = yes() => (a, d) { a = Neg(x) d = Neg(x) }, else_branch = no() => (b) { b = Neg(x) }>",
      "has 2 outputs");
}

TEST_CASE("a condition must have one element") {
  const std::string nodes =
      "y = If(c) <then_branch = t() => (a) { a = Neg(x) }, else_branch = e() => (b) { b = Abs(x) }>";
  CHECK(graph_of(17, "float[n] x, bool[k] c", nodes).requirements() == "k == 1");
  check_error(17, "float[n] x, bool[k, 2] c", nodes, "has 2*k elements, but must have 1");
}

}  // namespace symshape::test
