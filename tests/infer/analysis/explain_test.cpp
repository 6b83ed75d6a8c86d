#include "symshape/explain.hpp"

#include <vector>

#include "infer/support.hpp"

namespace symshape::test {
namespace {

// As in "x.0 n; t#1 2*n": a dot marks a dim, and # an element.
std::string steps_to_y(std::string_view inputs, std::string_view nodes, size_t axis, size_t capacity = 16) {
  const Inferred model = graph_of(17, inputs, nodes);
  std::vector<Derivation> buffer(capacity);
  const Result<Explanation> found = explain(model.inference(), model.model().find_value("y"), axis, buffer);
  if (!found) return found.status().message();
  std::string text = found->is_complete ? "" : "...";
  for (const Derivation& step : found->steps) {
    text += text.empty() ? "" : "; ";
    if (step.kind == Derivation::Kind::opaque) {
      text += step.node.op_type();
    } else if (step.kind == Derivation::Kind::pinned) {
      text += "pinned by " + std::string(step.node.op_type());
    } else {
      text += std::string(step.value.name()) + (step.kind == Derivation::Kind::dim ? "." : "#");
      text += std::to_string(step.position);
    }
    text += " " + std::string(step.formula.text());
  }
  return text;
}

TEST_CASE("explain keeps only the nodes that change a formula") {
  const std::string_view nodes =
      "a = Relu(x) b = MaxPool<kernel_shape = [2], strides = [2]>(a) c = Relu(b) d = Concat<axis = 2>(c, z) "
      "y = Transpose(d)";
  const std::string_view inputs = "float[n, 3, w] x, float[n, 3, k] z";
  CHECK(steps_to_y(inputs, nodes, 0) == "x.2 w; z.2 k; b.2 max(w // 2, 1); d.2 max(w // 2, 1) + k");
  CHECK(steps_to_y(inputs, nodes, 1) == "x.1 3");
  CHECK(steps_to_y(inputs, nodes, 2) == "x.0 n");
  CHECK(steps_to_y(inputs, nodes, 0, 2) == "...; z.2 k; d.2 max(w // 2, 1) + k");
  CHECK(steps_to_y(inputs, nodes, 3) == "'y' has no known axis 3");
}

TEST_CASE("explain follows arithmetic on shapes") {
  CHECK(steps_to_y("float[n, m] x | int64[2] k = {1, 3}", "s = Shape(x) t = Mul(s, k) y = ConstantOfShape(t)", 1) ==
        "x.1 m; t#1 3*m");
  CHECK(steps_to_y("float[b, h, w] x | int64[2] s = {0, -1}", "y = Reshape(x, s)", 1) == "x.1 h; x.2 w; y.1 h*w");
}

TEST_CASE("explain is not misled by constants that are equal by chance") {
  const std::string_view inputs = "float[1, 4, 8] x, float[4, 4, 2] w";
  CHECK(steps_to_y(inputs, "y = Conv<strides = [2]>(x, w)", 1) == "w.0 4");
  CHECK(steps_to_y(inputs, "y = Conv<strides = [2]>(x, w)", 2) == "x.2 8; y.2 4");
  CHECK(steps_to_y("float[n, 4] x, float[4, 4] w", "y = MatMul(x, w)", 1) == "w.1 4");
}

TEST_CASE("explain knows which operand gives an axis") {
  const std::string_view squares = "float[4, 4] a, float[4, 4] b, float[4, 4] c";
  CHECK(steps_to_y(squares, "y = Gemm(a, b, c)", 1) == "b.1 4");
  CHECK(steps_to_y(squares, "y = Gemm<transB = 1>(a, b, c)", 1) == "b.0 4");
  CHECK(steps_to_y(squares, "y = Gemm<transA = 1>(a, b, c)", 0) == "a.1 4");
  CHECK(steps_to_y(squares, "y = Transpose(a)", 0) == "a.1 4");
  CHECK(steps_to_y("float[4, 4] a, float[4] v", "y = MatMul(a, v)", 0) == "a.0 4");
  CHECK(steps_to_y("float[1, 4, 8] x, float[4, 4, 1] w", "y = ConvTranspose(x, w)", 1) == "w.1 4");
}

TEST_CASE("explain does not take a function for the operator that its name resembles") {
  const Inferred model(17, R"((float[n, m] x) => (y) { y = local.Convert(x) }
      <domain: "local", opset_import: ["" : 17]> Convert(v) => (o) { o = Neg(v) })");
  Derivation buffer[4];
  const Result<Explanation> found = explain(model.inference(), model.model().find_value("y"), 1, buffer);
  REQUIRE(found->steps.size() == 1);
  CHECK((found->steps[0].value.name() == "x" && found->steps[0].position == 1));
}

TEST_CASE("explain names the node that pinned a symbol") {
  CHECK(steps_to_y("float[n, k] x, float[4, 2] w", "y = Neg(x) z = MatMul(x, w)", 1) == "x.1 k; pinned by MatMul 4");
  CHECK(steps_to_y("float[n, a] x, float[n, b] z", "y = Neg(z) u = Concat<axis = 0>(x, z)", 1) ==
        "z.1 b; pinned by Concat a");
}

TEST_CASE("explain finds the root of an opaque dim") {
  CHECK(steps_to_y("float[n] x", "a = NonZero(x) b = Neg(a) y = Concat<axis = 1>(b, b)", 1) ==
        "NonZero nonzero_0; y.1 2*nonzero_0");
}

TEST_CASE("explain enters subgraphs") {
  CHECK(steps_to_y("float[n] x, bool c",
                   "y = If(c) <then_branch = t () => (r) { r = Concat<axis = 0>(x, x) }, "
                   "else_branch = e () => (s) { s = Concat<axis = 0>(x, x) }>",
                   0) == "x.0 n; r.0 2*n");
}

TEST_CASE("explain walks a long chain of diamonds once") {
  std::string nodes = "t0 = Relu(x)\n";
  for (int i = 0; i < 20'000; ++i) {
    const std::string last = "t" + std::to_string(i);
    nodes += "t" + std::to_string(i + 1) + " = Add(" + last + ", " + last + ")\n";
  }
  CHECK(steps_to_y("float[n] x", nodes + "y = Relu(t20000)", 0) == "x.0 n");
}

}  // namespace
}  // namespace symshape::test
