// What folding leaves, and why.
#include "infer/support.hpp"
#include "symshape/fold.hpp"
#include "symshape/text_format.hpp"

namespace symshape::test {
namespace {

struct Surveyed {
  explicit Surveyed(const std::string& graph, const Options& options = {}, const FoldOptions& fold_options = {})
      : model(Model::load(*read_text_model(model_text(17, graph)))), folding(fold(*model, options, fold_options)) {
    REQUIRE(folding.status().ok());
  }

  /// Of the first node of this operator.
  const Leftover& why(std::string_view op_type, std::string_view domain = "") const {
    Node node;
    REQUIRE(folding->count_remaining(domain, op_type, {&node, 1}) > 0);
    REQUIRE(folding->leftover_of(node));
    return *folding->leftover_of(node);
  }

  Result<Model> model;
  Result<Folding> folding;
};

std::string surveyed_function(std::string_view name, int opset, std::string_view body) {
  return R"( <domain: "local", opset_import: ["": )" + std::to_string(opset) + R"(, "local": 1]> )" +
         std::string(name) + " (a) => (b) { " + std::string(body) + " }";
}

TEST_CASE("leftovers name the symbols that keep them, and go when those are set") {
  const std::string graph = "(float[n, m, k] x) => (y, r) { s = Shape<end = 2>(x) y = ConstantOfShape(s) r = Relu(x) }";
  const Surveyed dynamic(graph);
  CHECK(dynamic.folding->leftovers().size() == 2);
  CHECK(dynamic.why("Shape").kind == Leftover::Kind::symbols);
  CHECK(dynamic.why("Shape").text == "sizes that follow n, m");
  CHECK(dynamic.why("ConstantOfShape").kind == Leftover::Kind::tensor);
  CHECK(dynamic.why("ConstantOfShape").node_count == 1);
  CHECK(dynamic.why("ConstantOfShape").first_node.op_type() == "ConstantOfShape");
  Node relu;
  CHECK(dynamic.folding->count_remaining("", "Relu", {&relu, 1}) == 1);
  CHECK(!dynamic.folding->leftover_of(relu));
  CHECK(!dynamic.folding->leftover_of(dynamic.model->node(0)));
  CHECK(!dynamic.folding->leftover_of({}));
  CHECK(dynamic.folding->count_remaining("vendor", "Relu") == 0);

  const SymbolSize sizes[] = {{"n", 2}, {"m", 3}};
  CHECK(Surveyed(graph, {.sizes = sizes}).folding->leftovers().empty());
}

TEST_CASE("a leftover names only so many symbols") {
  std::string inputs;
  for (int i = 0; i < 70; ++i) inputs += "float[n" + std::to_string(i) + "] x" + std::to_string(i) + ", ";
  const Surveyed many("(" + inputs + "float[n1, last] x) => (y) { y = Shape(x) }");
  CHECK(many.why("Shape").text == "sizes that follow n1, further symbols");
}

TEST_CASE("a leftover without a closed form has its cause") {
  const Surveyed found("(float[n] x) => (y) { f = NonZero(x) s = Shape(f) y = ConstantOfShape(s) }");
  REQUIRE(found.folding->leftovers().size() == 1);
  CHECK(found.why("Shape").kind == Leftover::Kind::contents);
  CHECK(found.why("Shape").node_count == 2);
  CHECK(found.why("Shape").cause->node.op_type() == "NonZero");

  const Surveyed custom("(float[n] x) => (y) { v = vendor.Op(x) s = Shape(v) y = Neg(s) }");
  CHECK(custom.why("Neg").kind == Leftover::Kind::unknown);
  CHECK(custom.why("Neg").cause->reason == Reason::no_rule);
}

TEST_CASE("an If that remains says what chooses its branch") {
  const std::string branches =
      " y = If(c) <then_branch = t () => (a) { a = Relu(x) }, else_branch = e () => (b) { b = Neg(x) }> }";
  const Surveyed by_size("(float[n] x) => (y) <int64 k = {4}> { s = Size(x) c = Greater(s, k)" + branches);
  CHECK(by_size.why("If").kind == Leftover::Kind::branch);
  CHECK(by_size.why("If").text == "branches that follow n");
  CHECK(by_size.folding->count_remaining("", "Neg") == 1);
  CHECK(Surveyed("(float[n] x, bool c) => (y) {" + branches).why("If").kind == Leftover::Kind::contents);
}

TEST_CASE("functions count while they are called") {
  const std::string model =
      "(float[n] x) => (y) { y = local.Outer(x) }" + surveyed_function("Outer", 17, "b = local.Inner(a)") +
      surveyed_function("Inner", 17, "b = Shape(a)") + surveyed_function("Unused", 17, "b = Size(a)");
  const Surveyed kept(model);
  CHECK(kept.why("Shape").kind == Leftover::Kind::call);
  CHECK(kept.why("Shape").first_node.op_type() == "Outer");
  CHECK(kept.why("Shape").node_count == 1);
  CHECK(kept.folding->count_remaining("", "Size") == 0);
  CHECK(Surveyed(model, {}, {.inline_functions = true}).why("Shape").kind == Leftover::Kind::symbols);

  const Surveyed older("(float[n] x) => (y) { y = local.Old(x) }" + surveyed_function("Old", 13, "b = Relu(a)"), {},
                       {.inline_functions = true});
  CHECK(older.why("Old", "local").kind == Leftover::Kind::not_inlined);
  CHECK(contains(older.why("Relu").text, "other opsets"));
}

}  // namespace
}  // namespace symshape::test
