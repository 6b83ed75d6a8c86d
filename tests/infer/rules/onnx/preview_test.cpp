#include "infer/support.hpp"

namespace symshape::test {

TEST_CASE("FlexAttention") {
  const Inferred model =
      graph_of(17, "float16[b, 8, l, 16] q, float16[b, 2, s, 16] k, float16[b, 2, s, 32] v",
               "y = ai.onnx.preview.FlexAttention(q, k, v) <score_mod = m(a) => (c) { c = Neg(a) }>");
  CHECK(model["y"] == "float16[b, 8, l, 32]");
  CHECK(model["c"] == "float[b, 8, l, s]");
  check_error(17, "float[b, 8, l, 16] q, float[b, 3, s, 16] k", "y = ai.onnx.preview.FlexAttention(q, k, k)",
              "multiple of 3");
}

TEST_CASE("the training operators") {
  const std::string inputs = "float r, int64 t, float[n] a, double[m, 2] b";
  const Inferred model = graph_of(17, inputs, "y, z, u, v = ai.onnx.preview.training.Adagrad(r, t, a, b, a, b, a, b)");
  CHECK(model["y"] == "float[n]");
  CHECK(model["z"] == "double[m, 2]");
  CHECK(model["u"] == "float[n]");
  CHECK(model["v"] == "double[m, 2]");
  CHECK(y_of(17, inputs, "z, u, y = ai.onnx.preview.training.Adam(r, t, a, a, a, a)") == "float[n]");
  CHECK(y_of(17, inputs, R"(z, y = ai.onnx.preview.training.Gradient<xs = ["a", "b"], y = "a">(a, b))") ==
        "double[m, 2]");
  check_error(17, inputs, "y = ai.onnx.preview.training.Momentum(r, t, a, a)", "3 equal groups");
}

}  // namespace symshape::test
