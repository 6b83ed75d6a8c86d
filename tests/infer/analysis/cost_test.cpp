#include "symshape/cost.hpp"

#include <vector>

#include "infer/support.hpp"
#include "symshape/evaluator.hpp"

namespace symshape::test {
namespace {

std::string work_of(const Inferred& model) {
  const Result<Cost> cost = Cost::create(model.inference());
  REQUIRE(cost);
  std::string text = (cost->total().is_bound ? "<= " : "") + std::string(cost->total().formula.text());
  for (const UncountedNode& node : cost->uncounted()) text += "; " + std::string(node.reason);
  return text;
}

std::string work_of(const std::string& inputs, const std::string& nodes, int opset = 23) {
  return work_of(graph_of(opset, inputs, nodes));
}

TEST_CASE("the work of convolutions and products") {
  CHECK(work_of("float[n, 6, 9, 9] x, float[4, 3, 3, 3] w", "y = Conv<group = 2, strides = [2, 2]>(x, w)") == "1728*n");
  CHECK(work_of("float[n, 6, h] x, float[6, 2, 4] w", "y = ConvTranspose<strides = [2]>(x, w)") == "48*n*h");
  CHECK(work_of("uint8[n, 2, 5] x, uint8[3, 2, 5] w, float s, uint8 z", "y = QLinearConv(x, s, z, w, s, z, s, z)") ==
        "30*n");
  CHECK(work_of("float[b, 1, m, k] x, float[3, k, 5] w", "y = MatMul(x, w)") == "15*b*m*k");
  CHECK(work_of("float[k] x, float[k] w", "y = MatMul(x, w)") == "k");
  CHECK(work_of("float[7, m] x, float[5, 7] w", "y = Gemm<transA = 1, transB = 1>(x, w)") == "35*m");
  CHECK(work_of("float[n] x", "y = Softmax(x)") == "0");
}

TEST_CASE("the work of Einsum") {
  const auto einsum = [](const std::string& equation, const std::string& operands) {
    return work_of("float[2, 3] a, float[3, 5] b, float[5, 7] c, float[n, 1, 2, 3] d, float[4, 3, 5] e",
                   "y = Einsum<equation = \"" + equation + "\">(" + operands + ")");
  };
  CHECK(einsum("ij, jk -> ik", "a, b") == "30");
  CHECK(einsum("ij->ji", "a") == "0");
  CHECK(einsum("ij,jk,kl", "a, b, c") == "100");
  CHECK(einsum("ij,jk,kl->ijl", "a, b, c") == "240");
  CHECK(einsum("...ij,...jk->...ik", "d, e") == "120*n");
}

TEST_CASE("attention costs as much as its two products, and a recurrent layer as its gates") {
  const std::string heads = "float[b, 4, s, 8] q, float[b, 2, s, 8] k, float[b, 2, s, 6] v";
  CHECK(work_of(heads, "y = Attention(q, k, v)") == "56*b*s*s");
  CHECK(work_of(heads + ", float[b, 2, 10, 8] pk, float[b, 2, 10, 6] pv", "y, a, c = Attention(q, k, v, , pk, pv)") ==
        "56*b*s*(s + 10)");
  CHECK(work_of("float[t, b, 5] x, float[2, 12, 5] w, float[2, 12, 3] r",
                "y = LSTM<hidden_size = 3, direction = \"bidirectional\">(x, w, r)") == "192*t*b");
}

#ifndef SYMSHAPE_NO_MICROSOFT
TEST_CASE("the work of fused operators") {
  CHECK(work_of("float[k, 3, m] x, float[3, k, 5] w",
                "y = com.microsoft.FusedMatMul<transA = 1, transBatchA = 1>(x, w)") == "15*k*m");
  CHECK(work_of("float[1, s, 8] x, float[8, 20] w, float[20] c",
                "y = com.microsoft.Attention<num_heads = 2, qkv_hidden_sizes = [8, 8, 4]>(x, w, c)") ==
        "4*s*(3*s + 40)");
  CHECK(work_of("float[1, s, 8] q, float[1, t, 8] k, float[1, t, 4] v",
                "y = com.microsoft.MultiHeadAttention<num_heads = 2>(q, k, v)") == "12*s*t");
  const Inferred packed =
      graph_of(17, "float[n, 32] x", R"(w = Constant<value = uint8[1, 1, 16] {0, 0, 0, 0, 0, 0, 0, 0,
      0, 0, 0, 0, 0, 0, 0, 0}>()  s = Constant<value_floats = [1.0]>()  sizes = Constant<value_ints = [1, 2]>()
      y = com.microsoft.MatMulNBits<K = 32, N = 1, bits = 4, block_size = 32>(x, w, s))");
  CHECK(work_of(packed) == "32*n");
  CHECK(Cost::create(packed.inference())->parameter_count() == 33);
}
#endif

TEST_CASE("branches and loops count as often as they run") {
  const std::string inputs = "float[n, 2] x, float[2, 2] w, float[2, 5] v, bool flag, int64 some";
  const std::string branches =
      "y = If(c) <then_branch = t() => (a) { a = MatMul(x, w) }, else_branch = e() => (b) { b = MatMul(x, v) }>";
  CHECK(work_of(inputs, "c = Identity(flag) " + branches) == "<= 10*n");
  const Inferred by_size =
      graph_of(17, inputs, "s = Size(x) ten = Constant<value_int = 10>() c = Greater(s, ten) " + branches);
  const Result<Evaluator> evaluator = Evaluator::create(by_size.inference());
  std::vector<int64_t> buffer(evaluator->buffer_size());
  for (const auto& [n, expected] : {std::pair(5, 50), std::pair(6, 24)}) {
    const SymbolSize size[] = {{"n", n}};
    CHECK(evaluator->for_sizes(size, buffer).value_of(Cost::create(by_size.inference())->total().formula).value ==
          expected);
  }

  const auto loop = [&](const std::string& trips, const std::string& more) {
    return work_of(inputs, "s = Size(x) go = Constant<value = bool {1}>() y = Loop(" + trips +
                               ", go, x) <body = b(i, on, h) => (next, g) { next = Identity(" + more +
                               ") g = MatMul(h, w) }>");
  };
  CHECK(loop("s", "on") == "8*n*n");
  CHECK(loop("s", "flag") == "<= 8*n*n");
  CHECK(loop("some", "on") == "0; its loop's trips have no bound");
}

TEST_CASE("cost says what it does not count, and puts the costliest first") {
  CHECK(work_of("float[n, 2] x, bool[n] keep, float[2, 3] w", "k = Compress<axis = 0>(x, keep) y = MatMul(k, w)") ==
        "<= 6*n");
  CHECK(work_of("float[n, 2] x, float[2, 3] w", "u = vendor.Mystery(x) y = MatMul(u, w)") ==
        "0; there is no count for this operator; a size has no bound");
  const Inferred model =
      graph_of(17, "float[n, 2] x, float[2, 3] w, float[3, 9] v", "a = MatMul(x, w) b = MatMul(a, v) y = MatMul(w, v)");
  const Result<Cost> cost = Cost::create(model.inference());
  std::string order;
  for (const NodeCost& each : cost->nodes()) order += each.node.outputs()[0].name();
  CHECK(order == "bay");
}

}  // namespace
}  // namespace symshape::test
