// Changes that look right by the formulas, but that a runtime refuses or runs differently.
#include "infer/support.hpp"
#include "symshape/fold.hpp"
#include "symshape/text_format.hpp"

namespace symshape::test {
namespace {

/// The operators in order, with each subgraph's in braces. A Shape is followed by its operand.
std::string operators_in(Graph graph) {
  std::string text;
  for (const Node node : graph.nodes()) {
    text.append(text.empty() ? "" : " ").append(node.op_type());
    if (node.op_type() == "Shape") text.append(":").append(node.inputs()[0].name());
    for (const char* name : {"then_branch", "else_branch", "body"}) {
      if (const Graph inner = node.attribute(name).graph()) text.append("{").append(operators_in(inner)).append("}");
    }
  }
  return text;
}

std::string operators_left(const std::string& text, const Options& options = {}) {
  const Result<Bytes> bytes = read_text_model(text);
  REQUIRE_MESSAGE(bytes.ok(), std::string(bytes.status().message()));
  const Result<Model> model = Model::load(bytes->view());
  REQUIRE_MESSAGE(model.ok(), std::string(model.status().message()));
  const Result<Folding> folding = fold(*model, options);
  REQUIRE_MESSAGE(folding.ok(), std::string(folding.status().message()));
  for (const FoldNote& note : folding->notes())
    CHECK_MESSAGE(note.kind != FoldNote::Kind::unfinished, std::string(note.text));
  return operators_in(folding->outline().graph());
}

std::string operators_left(int opset, const std::string& graph, const Options& options = {}) {
  return operators_left(model_text(opset, graph), options);
}

TEST_CASE("the later dims of a scan output count only if the loop surely runs") {
  const auto with_trips = [](const std::string& trips, const std::string& outputs, const std::string& nodes) {
    return operators_left(17, "(float[n] x, int64 t) => (" + outputs + R"()
        <int64 three = {3}, int64[1] two = {2}, int64[1] zero = {0}, bool go = {1}> {
      rows = Loop<body = b (i, c) => (c, row) { row = Concat<axis = 0>(x, x) }>()" +
                                  trips + ", go) s = Shape(x) size = Mul(s, two) " + nodes + "}");
  };
  SUBCASE("a size is not read from there") {
    CHECK(with_trips("t", "rows, size", "") == "Loop{Concat} Shape:x Mul");
    CHECK(with_trips("three", "rows, size", "") == "Loop{Concat} Shape:rows");
  }
  SUBCASE("a Reshape to them is not idle, however late") {
    const std::string nodes = "a = Neg(rows) target = Concat<axis = 0>(zero, size) r = Reshape(a, target) y = Abs(r)";
    CHECK(contains(with_trips("t", "y", nodes), "Reshape"));
    CHECK(with_trips("three", "y", nodes) == "Loop{Concat} Neg Abs");
  }
  SUBCASE("they decide no branch") {
    const std::string nodes = R"(width = Shape<start = 1>(rows) is_empty = Equal(width, zero)
        y = If<then_branch = p () => (u) { u = Neg(x) }, else_branch = q () => (v) { v = Abs(x) }>(is_empty))";
    CHECK(contains(with_trips("t", "y", nodes), "If"));
    CHECK(with_trips("three", "y", nodes) == "Abs");
  }
}

TEST_CASE("a scan output's open dims are followed out of a call") {
  CHECK(operators_left(17, R"((float[n] x, int64 t) => (rows, size) <int64[1] two = {2}> {
      rows = local.f(x, t) s = Shape(x) size = Mul(s, two) }
    <domain: "local", opset_import: ["": 17]> f (x, t) => (rows) {
      rows = Loop<body = b (i, c) => (c, row) { row = Concat<axis = 0>(x, x) }>(t, "") })") == "f Shape:x Mul");
}

TEST_CASE("no node comes to rest on a guess that cannot be checked") {
  const Inferred source(
      17, "(float[32] x, int64[2] target, float[m] w) => (y, z) { y = Reshape(x, target) z = Add(y, w) }");
  const Result<Folding> folding = fold(source.model(), {.auto_merge = true});
  REQUIRE(folding.ok());
  CHECK(folding->outline().graph().nodes()[0].inputs()[1].name() == "target");
  REQUIRE(folding->notes().size() == 1);
  CHECK(contains(folding->notes()[0].text, "cannot be checked"));
}

TEST_CASE("an Identity is added only where the opset has one for the type") {
  const std::string sequences = "(float[n] x) => (a, b) { a = SequenceConstruct(x) b = SequenceConstruct(x) }";
  CHECK(operators_left(13, sequences) == "SequenceConstruct SequenceConstruct");
  CHECK(operators_left(14, sequences) == "SequenceConstruct Identity");

  const std::string optionals = "(float[n] x) => (a, b) { a = Optional(x) b = Optional(x) }";
  CHECK(operators_left(15, optionals) == "Optional Optional");
  CHECK(operators_left(16, optionals) == "Optional Identity");

  const std::string listed_twice = R"((float[n] x) => (a, b) <bool c = {1}> {
      a, b = If<then_branch = t () => (p, p) { p = SequenceConstruct(x) },
                else_branch = e () => (q, q) { q = SequenceConstruct(x, x) }>(c) })";
  CHECK(operators_left(13, listed_twice) == "If{SequenceConstruct}{SequenceConstruct}");
  CHECK(operators_left(14, listed_twice) == "SequenceConstruct Identity");
}

TEST_CASE("before opset 9, no Constant node is made for integers") {
  const auto in_opset = [](const std::string& opset) {
    return operators_left(R"(<ir_version: 3, opset_import: ["": )" + opset + R"(]>
      g (float[2, 4] x, bool c) => (s, y) {
        s = Shape(x)
        y = If<then_branch = t () => (p) { f = Flatten<axis = 0>(x) u = Shape(f) p = Reshape(x, u) },
               else_branch = e () => (q) { q = Neg(x) }>(c) })");
  };
  CHECK(in_opset("8") == "If{Reshape}{Neg} Identity");
  CHECK(in_opset("9") == "If{Constant Reshape}{Neg} Constant");
}

TEST_CASE("an empty tensor of fixed dims becomes a constant, so that no optimiser drops its Expand") {
  const std::string graph = "(float[1, 4] x, float[m, 4] w) => (y) { s = Shape(w) y = Expand(x, s) }";
  const SymbolSize none[] = {{"m", 0}};
  CHECK(operators_left(17, graph, {.sizes = none, .allow_empty = true}) == "Constant");
  CHECK(operators_left(17, graph, {.allow_empty = true}) == "Shape:w Expand");
  CHECK(operators_left(17, "(float16[0, 4] x) => (y) { y = Neg(x) }") == "Constant");
}

}  // namespace
}  // namespace symshape::test
