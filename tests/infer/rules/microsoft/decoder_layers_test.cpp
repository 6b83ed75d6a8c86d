// ONNX Runtime's fused layers for language models.
#include "infer/support.hpp"

namespace symshape::test {

TEST_CASE("gates and norms keep their input's shape") {
  for (const std::string node :
       {"GatedAdd(x, x, g)", "GatedRMSNorm(x, c, x)", "ScaledSiLU(x)", "BranchwiseRMSNorm(x, c)",
        "MRotaryEmbedding(x, g, c, c)", "HyperConnectionPostMix(x, c, g)"}) {
    CHECK(y_of(21, "float16[b, s, 8] x, float16[b, s, 1] g, float16[4] c", "y = com.microsoft." + node) ==
          "float16[b, s, 8]");
  }
  CHECK(outputs_of(21, "float16[b, s, 4] x, float[4] c", "y, z = com.microsoft.LinearAttentionGate(x, c, c, x)") ==
        "float16[b, s, 4]; float16[b, s, 4]");
  CHECK(y_of(21, "float[b, s, 4, 8] k, float[b, s, 8] v, float[4, 8] c",
             "y = com.microsoft.EngramGate(k, k, v, c, c)") == "float[b, s, 4, 8]");
}

TEST_CASE("mixing branches removes them") {
  CHECK(y_of(21, "float[b, s, 4, 8] x, float[b, s, 4] g", "y = com.microsoft.HyperConnectionPreMix(x, g)") ==
        "float[b, s, 8]");
  CHECK(y_of(21, "float[t, 32] x, float[t, 4] g", "y = com.microsoft.HyperConnectionPreMix<num_branches = 4>(x, g)") ==
        "float[t, 8]");
  check_error(21, "float[t, 30] x, float[t, 4] g", "y = com.microsoft.HyperConnectionPreMix<num_branches = 4>(x, g)",
              "the streams' width");
}

TEST_CASE("quantised projections replace the last dim") {
  constexpr const char* operands = "float16[b, s, 32] x, uint8[5, 16] k, float16[5] c";
  CHECK(y_of(21, operands, "y = com.microsoft.MatMulBlockQuantizedFp4Weight(x, k, c, c)") == "float16[b, s, 5]");
  CHECK(y_of(21, operands, "y = com.microsoft.MatMulBlockQuantizedFp8Weight(x, k, c)") == "float16[b, s, 5]");
  CHECK(outputs_of(21, operands, "y, z = com.microsoft.MatMulNBitsMlp<N = 5>(x, x, c, k, c, , k, c)") ==
        "float16[b, s, 5]; float16[b, s, 32]");
  CHECK(outputs_of(21, operands,
                   "y, z, w, u = com.microsoft.MatMulNBitsQkv<Nq = 10, Nkv = 5>(x, x, c, k, c, , k, c, , k, c)") ==
        "float16[b, s, 10]; float16[b, s, 5]; float16[b, s, 5]; float16[b, s, 32]");
}

TEST_CASE("n-grams have heads for each length") {
  CHECK(outputs_of(21, "int64[b, s] x, int64[3] m, int64[8] v",
                   "y, z = com.microsoft.NGramHashMapping<max_ngram_size = 3, n_head_per_ngram = 4>(x, m, v)") ==
        "int64[b, s, 8]; int64[b, 2]");
  CHECK(
      outputs_of(
          21, "int64[t] x, int64[3] m, int64[8] v, int32[e] o",
          "y, z, later = com.microsoft.VarlenNGramHashMapping<max_ngram_size = 3, n_head_per_ngram = 4>(x, m, v, o)") ==
      "int64[t, 8]; int64[e - 1, 2]");
}

TEST_CASE("a packed causal convolution has a state for each sequence") {
  CHECK(outputs_of(21, "float[t, 6] x, float[6, 1, 4] k, int32[e] o, float[b, 6, 9] s, int32[b] n",
                   "y, z, w = com.microsoft.VarlenCausalConvWithState<dilation = 3, state_update_capacity = 5>(x, k, "
                   "o, , s, n)") == "float[t, 6]; float[e - 1, 6, 9]; float[e - 1, 5, 6]");
}

TEST_CASE("GatedDeltaNet reads every packing") {
  CHECK(outputs_of(21, "float16[b, s, 2, 16] q, float16[b, s, 6, 8] v",
                   "y, z, w = com.microsoft.GatedDeltaNet(q, q, v)") ==
        "float16[b, s, 6, 8]; float[b, 6, 8, 16]; float[b, 0]");
  CHECK(outputs_of(21, "float16[t, 2, 16] q, float16[t, 6, 8] v, int32[e] o",
                   "y, z, w = com.microsoft.GatedDeltaNet<state_update_capacity = 5>(q, q, v, o)") ==
        "float16[t, 6, 8]; float[e - 1, 6, 8, 16]; float[e - 1, 430]");
  CHECK(outputs_of(21, "float16[t, 112] q, float[b, 6, 8, 16] s",
                   "y, z, w = com.microsoft.GatedDeltaNet<state_update_capacity = 5>(q, , , , , , s)") ==
        "float16[t, 6, 8]; float[b, 6, 8, 16]; float[b, 430]");
  check_error(21, "float16[t, 112] q", "y = com.microsoft.GatedDeltaNet(q)", "needs an initial state");
}

}  // namespace symshape::test
