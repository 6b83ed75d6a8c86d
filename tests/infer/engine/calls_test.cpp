#include "infer/support.hpp"

namespace symshape::test {
namespace {

std::string function(const std::string& text, const std::string& more = "") {
  return R"( <domain: "local", opset_import: ["": 17, "local": 1])" + more + "> " + text;
}

Inferred calling(const std::string& nodes, const std::string& functions, const Options& options = {}) {
  return {17, "(float[n, 4] x, bool c) => (y) {" + nodes + "}" + functions, options};
}

}  // namespace

TEST_CASE("a function is inferred at each call") {
  const Inferred model =
      calling("t = local.twice(x) y = local.twice(t)", function("twice(a) => (b) { b = Concat<axis = 0>(a, a) }"));
  CHECK(model["t"] == "float[2*n, 4]");
  CHECK(model["y"] == "float[4*n, 4]");
}

TEST_CASE("attributes are passed by reference, and have defaults") {
  const std::string functions = function("join<along: int = 1>(a) => (b) { b = Concat<axis: int = @along>(a, a) }") +
                                function("outer<which>(a) => (b) { b = local.join<along: int = @which>(a) }");
  const Inferred model = calling(
      "y = local.join(x) z = local.join<along = 0>(x) u = local.outer<which = 0>(x) "
      "v = local.outer(x)",
      functions);
  CHECK(model["y"] == "float[n, 8]");
  CHECK(model["z"] == "float[2*n, 4]");
  CHECK(model["u"] == "float[2*n, 4]");
  CHECK(model["v"] == "float[n, 8]");
}

TEST_CASE("overloads are separate functions") {
  const Inferred model = calling(
      "y = local.f:flip(x) z = local.f(x)",
      function("f(a) => (b) { b = Neg(a) }") + function("f(a) => (b) { b = Transpose(a) }", R"(, overload: "flip")"));
  CHECK(model["y"] == "float[4, n]");
  CHECK(model["z"] == "float[n, 4]");
}

TEST_CASE("two calls count separately") {
  const Inferred model =
      calling("w = Neg(x) y = local.hits(x) z = local.hits(w)", function("hits(a) => (b) { b = NonZero(a) }"));
  CHECK(contains(model["y"], "int64[2, "));
  CHECK(model["y"] != model["z"]);
}

TEST_CASE("an absent input of a call is absent inside") {
  const std::string sum = function("sum(a, axes) => (b) { b = ReduceSum(a, axes) }");
  const Inferred model = calling("k = Constant<value_ints = [1]>() z = local.sum(x, k) y = local.sum(x)", sum);
  CHECK(model["z"] == "float[n, 1]");
  CHECK(model["y"] == "float[1, 1]");
}

TEST_CASE("a subgraph in a function sees the call's attributes") {
  const std::string pick = function(
      "pick<along>(a, k) => (b) { b = If(k) <then_branch = p() => (d) { d = Concat<axis: int = @along>(a, a) },"
      " else_branch = q() => (e) { e = Concat<axis: int = @along>(a, a) }> }");
  const Inferred model = calling("y = local.pick<along = 0>(x, c) z = local.pick<along = 1>(x, c)", pick);
  CHECK(model["y"] == "float[2*n, 4]");
  CHECK(model["z"] == "float[n, 8]");
}

TEST_CASE("a graph that is passed to a function is inferred where it runs") {
  const std::string either = function(
      "either<body, along: int = 1>(k) => (b) { b = If(k) <then_branch: graph = @body, else_branch: graph = @body> }");
  const Inferred direct = calling("y = local.either<body = p() => (d) { d = Concat<axis = 0>(x, x) }>(c)", either);
  CHECK(direct["y"] == "float[2*n, 4]");
  CHECK(direct.inference().type_of(direct.model().graph().nodes()[0].attribute("body").graph().outputs()[0]).kind() ==
        TypeKind::unknown);
  CHECK(contains(calling("y = local.either<body = p() => (d) { d = Concat<axis = 2>(x, x) }>(c)", either).errors(),
                 "called by the node of 'y'"));

  // Its references and its values are those of the function that it is written in.
  const std::string outer = function(
      "outer<along>(a, k) => (b) { b = local.either<body = p() => (d) { d = Concat<axis: int = @along>(a, a) }>(k) }");
  const Inferred nested = calling("y = local.outer<along = 0>(x, c) z = local.outer<along = 0>(y, c)", either + outer);
  CHECK(nested["y"] == "float[2*n, 4]");
  CHECK(nested["z"] == "float[4*n, 4]");

  const Inferred again = calling(
      "y = local.either<body = p() => (d) { d = local.either<body = q() => (e) { e = Neg(x) }>(c) }>(c)", either);
  CHECK(again.inference().unknowns()[0].reason == Reason::limit);
}

TEST_CASE("faults of calls") {
  const std::string join = function("join<along>(a) => (b) { b = Concat<axis: int = @along>(a, a) }");
  CHECK(contains(calling("y = local.join<along = 0>(x, x)", join).errors(), "only 1 inputs"));
  CHECK(contains(calling("y = local.join(x)", join).errors(), "called by the node of 'y'"));
  Options options;
  options.limits.nesting = 0;
  const Inferred cut_off = calling("y = local.join<along = 0>(x)", join, options);
  CHECK(cut_off.inference().unknowns()[0].reason == Reason::limit);
}

}  // namespace symshape::test
