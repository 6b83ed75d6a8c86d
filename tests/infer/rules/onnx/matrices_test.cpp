#include "infer/semantics.hpp"

using namespace symshape::test;

TEST_CASE("MatMul broadcasts its leading axes and drops a vector's") {
  CHECK(y_of(17, "float[b, 1, m, k] p, float[h, k, n] q", "y = MatMul(p, q)") == "float[b, h, m, n]");
  CHECK(y_of(17, "float[k] p, float[b, k, n] q", "y = MatMul(p, q)") == "float[b, n]");
  CHECK(y_of(17, "float[k] p, float[k] q", "y = MatMul(p, q)") == "float[]");
  CHECK(graph_of(17, "float[m, k] p, float[8, n] q", "y = MatMul(p, q)").requirements() == "k == 8");
  check_error(17, "float[2, 3] p, float[4, 5] q", "y = MatMul(p, q)", "the inner dims must be equal, but are 3 and 4");
  check_error(17, "float p, float[4] q", "y = MatMul(p, q)", "scalar");
}

TEST_CASE("a product removes the maximum that a mask brought in") {
  const std::string_view may_be_empty[] = {"past >= 0"};
  const Inferred model = graph_of(17, "float[past, 4] cache, float[seq, 4] x, float[1, total] mask",
                                  "k = Concat<axis=0>(cache, x)  t = Transpose(k)  s = MatMul(x, t)  m = Add(s, mask)"
                                  "  y = MatMul(m, k)",
                                  {.assumptions = may_be_empty});
  CHECK(model["m"] == "float[seq, past + seq]");
  CHECK(model.requirements() == "total == past + seq or total == 1");
}

TEST_CASE("Gemm") {
  CHECK(y_of(17, "float[k, m] a, float[n, k] b, float[n] c", "y = Gemm<transA=1, transB=1>(a, b, c)") == "float[m, n]");
  check_error(17, "float[2, 3] a, float[3, 4] b, float[5] c", "y = Gemm(a, b, c)", "does not broadcast to 4");
  check_error(9, "float[2, 3] a, float[3, 4] b", "y = Gemm(a, b)", "must be 3");
}

TEST_CASE("Einsum") {
  const auto einsum = [](const std::string& equation) { return "y = Einsum<equation=\"" + equation + "\">(p, q)"; };
  CHECK(y_of(17, "float[b, i, k] p, float[b, k, j] q", einsum("bik, bkj -> bij")) == "float[b, i, j]");
  CHECK(y_of(17, "float[b, i, k] p, float[k, j] q", einsum("...ik,kj")) == "float[b, i, j]");
  CHECK(y_of(17, "float[n, n] p, float[m] q", einsum("ii,A")) == "float[m]");
  check_error(17, "float[2] p, float[2] q", einsum("i->i"), "one term for each input");
  check_error(17, "float[2] p, float[2] q", einsum("i,i->j"), "in no input");
  check_error(17, "float[2, 3] p, float[2] q", einsum("ii,i"), "diagonal");
}

TEST_CASE("to ONNX Runtime, Gemm's vector is one row") {
  check_only_runtime(17, "float[4] a, float[4, n] b", "y = Gemm(a, b)", "float[1, n]", "has rank 1");
  check_only_runtime(17, "float[4] a, float[1, n] b", "y = Gemm<transA = 1>(a, b)", "float[4, n]", "has rank 1");
}

TEST_CASE("spaces mean nothing anywhere in an equation") {
  const char* node = R"(y = Einsum<equation = ". . .i j - > j ...i">(x))";
  CHECK(y_of(17, "float[b, n, m] x", node) == "float[m, b, n]");
  CHECK(specified_y_of(17, "float[b, n, m] x", node) == "float[m, b, n]");
}
