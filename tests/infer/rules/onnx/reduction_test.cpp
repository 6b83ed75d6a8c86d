#include "infer/semantics.hpp"

using namespace symshape;
using namespace symshape::test;

TEST_CASE("a total reduction in an old model is written as a scalar, not as an unknown rank") {
  for (const std::string op : {"ReduceMax", "ReduceMin"}) {
    const Inferred model(R"(<ir_version: 3, opset_import: ["": 9]> g (float[n, 3] x) => (y) { y = )" + op +
                         "<keepdims=0>(x) }");
    CHECK(model["y"] == "float[]");
    const Inferred written(model.written());
    CHECK(written.model().find_value("y").declared_type().rank() == 0);
  }
}

TEST_CASE("reductions take axes from an attribute or an input") {
  CHECK(y_of(17, "float[n, 3, h] x", "y = ReduceMean<axes=[-1]>(x)") == "float[n, 3, 1]");
  CHECK(y_of(18, "float[n, 3, h] x | int64[2] a = {0, 2}", "y = ReduceMean<keepdims=0>(x, a)") == "float[3]");
  CHECK(y_of(18, "float[n, 3] x | int64[0] a = {}", "y = ReduceL2(x, a)") == "float[1, 1]");
  CHECK(y_of(18, "float[n, 3] x | int64[0] a = {}", "y = ReduceSum<noop_with_empty_axes=1>(x, a)") == "float[n, 3]");
  CHECK(y_of(18, "float[] x", "y = ReduceSum<keepdims=0>(x)") == "float[]");
  CHECK(y_of(18, "float[n, 3] x, int64[1] a", "y = ReduceSum<keepdims=0>(x, a)") == "float[reducesum_0]");
  check_error(17, "float[n] x", "y = ReduceMax<axes=[1]>(x)", "axis 1 is out of range");
}

TEST_CASE("reductions of sizes are sizes") {
  const auto reduced = [](const std::string& op) {
    return y_of(13, "float[a, b] x", "s = Shape(x)  r = " + op + "(s)  y = ConstantOfShape(r)");
  };
  CHECK(reduced("ReduceProd") == "float[a*b]");
  CHECK(reduced("ReduceSum") == "float[a + b]");
  CHECK(reduced("ReduceMin") == "float[min(a, b)]");
  CHECK(y_of(17, "float[a, b] x | int64 axis = {0}", "s = Shape(x)  c = CumSum(s, axis)  y = ConstantOfShape(c)") ==
        "float[a, a + b]");
}

TEST_CASE("ArgMax and TopK") {
  CHECK(y_of(17, "float[n, 3] x", "y = ArgMax<axis=1, keepdims=0>(x)") == "int64[n]");
  const Inferred top = graph_of(17, "float[b, n] x | int64[1] k = {5}", "v, y = TopK(x, k)");
  CHECK(top["y"] == "int64[b, 5]");
  CHECK(top.requirements() == "5 <= n");
  const Inferred open = graph_of(17, "float[b, n] x, int64[1] k", "v, y = TopK(x, k)");
  CHECK(open["v"] == "float[b, topk_0]");
  CHECK(open["y"] == "int64[b, topk_0]");
  CHECK(open.inference().symbols().back().high.text() == "n");
  check_error(9, "float[3] x", "y, i = TopK<k=4>(x)", "k is 4, but must be at most 3");
}

TEST_CASE("to ONNX Runtime's reductions, only 1 is true") {
  const auto check_both = [](const char* nodes, std::string_view by_default, std::string_view specified) {
    const char* inputs = "float[n, m] x | int64[1] a = {1}, int64 first = {0}";
    CHECK(y_of(18, inputs, nodes) == by_default);
    CHECK(specified_y_of(18, inputs, nodes) == specified);
  };
  check_both("y = ReduceSum<keepdims = 2>(x, a)", "float[n]", "float[n, 1]");
  check_both("y = ArgMax<keepdims = 2>(x)", "int64[m]", "int64[1, m]");
  check_both("y = ReduceSum<noop_with_empty_axes = 2>(x)", "float[1, 1]", "float[n, m]");
  check_both("s = Shape(x) c = CumSum<exclusive = 2>(s, first) y = ConstantOfShape(c)", "float[n, m + n]",
             "float[0, n]");
  check_both("s = Shape(x) c = CumSum<reverse = 2>(s, first) y = ConstantOfShape(c)", "float[n, m + n]",
             "float[m + n, m]");
}

TEST_CASE("ONNX Runtime reduces a scalar along any axis") {
  check_only_runtime(18, "float x | int64[1] a = {0}", "y = ReduceMax(x, a)", "float[]", "out of range");
  check_only_runtime(18, "float x", "y = ArgMin(x)", "int64[]", "out of range");
}
