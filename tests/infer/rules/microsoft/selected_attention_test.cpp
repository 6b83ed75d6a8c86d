// ONNX Runtime's attention over selected keys, and its indexers.
#include "infer/support.hpp"

namespace symshape::test {

TEST_CASE("attention over selected keys writes its cache in place") {
  CHECK(outputs_of(21, "float[b, s, 256] q, float[b, 2, p, 32] c, int32[n] i",
                   "y, z, w = com.microsoft.DynamicSparseAttention<num_heads = 4, kv_num_heads = 2>(q, , , c, c, , , "
                   "i, i, i, i)") == "float[b, s, 128]; float[b, 2, p, 32]; float[b, 2, p, 32]");
  CHECK(outputs_of(21, "float[b, s, 128] q, float[b, s, 64] k, int32[n] i",
                   "y, z = com.microsoft.DynamicSparseAttention<num_heads = 4, kv_num_heads = 2>(q, k, k, , , , , i, "
                   "i, i, i)") == "float[b, s, 128]; float[b, 2, s, 32]");
  CHECK(outputs_of(21, "float16[t, 256] q, int8[p, 8, 2, 32] c, int32[n] i",
                   "y, z, w = com.microsoft.SparsePagedAttention<num_heads = 4, kv_num_heads = 2>(q, , , c, c, i, i, "
                   "i, , i, i)") == "float16[t, 128]; int8[p, 8, 2, 32]; int8[p, 8, 2, 32]");
}

TEST_CASE("an indexer of tokens grows its cache unless it is told the used length") {
  const std::string operands = "float[b, s, 160] q, float[32] c, float[b, p, 32] k, int32[1] n";
  const std::string node = R"(y, z = com.microsoft.SparseAttentionIndexer<policy_mode = "qsa", compress_ratio = 4, )"
                           "token_budget = 8>(q, , c, c, c, c, , k";
  CHECK(outputs_of(21, operands, node + ")") == "int32[b, s, 11]; float[b, p + s, 32]");
  CHECK(outputs_of(21, operands, node + ", , , , , n)") == "int32[b, s, 11]; float[b, p, 32]");
  check_error(21, operands, R"(y, z = com.microsoft.SparseAttentionIndexer<policy_mode = "x">(q, , c, c, c, c, , k))",
              "policy_mode");
}

TEST_CASE("an indexer of windows adds an entry for each that closes") {
  const auto step = [](const std::string& buffered, const std::string& length) {
    return outputs_of(
        21, "float[b, " + length + ", 128] q, float[32] c, float[b, p, 32] k, float[2, b, " + buffered + ", 64] f",
        R"(y, z, w = com.microsoft.SparseAttentionIndexer<policy_mode = "csa", compress_ratio = 4, )"
        "index_topk = 5>(q, q, c, c, c, c, , k, q, c, q, q, , f)");
  };
  CHECK(step("0", "3") == "int32[b, 3, 5]; float[b, p, 32]; float[2, b, 3, 64]");
  CHECK(step("4", "1") == "int32[b, 1, 5]; float[b, p, 32]; float[2, b, 5, 64]");
  CHECK(step("6", "7") == "int32[b, 7, 5]; float[b, p + 2, 32]; float[2, b, 5, 64]");
  CHECK(step("4", "s") == "int32[b, s, 5]; float[b, s // 4 + p, 32]; float[2, b, s % 4 + 4, 64]");
}

TEST_CASE("a packed indexer's states keep their shapes") {
  const Inferred model = graph_of(
      21, "float[t, 160] q, float[32] c, int32[e] i, float[b, 64, 32] k, float[b, 7, 32] f, int32[b, 2] n",
      R"(y, counts, keys, buffer, , lengths, update = com.microsoft.PackedSparseAttentionIndexer<policy_mode = "qsa", )"
      "compress_ratio = 4, token_budget = 8, state_update_capacity = 3>(q, , c, c, c, c, i, i, , , , , k, f, , n, i)");
  CHECK(model["y"] == "int32[t, 11]");
  CHECK(model["counts"] == "int32[t]");
  CHECK(model["keys"] == "float[b, 64, 32]");
  CHECK(model["buffer"] == "float[b, 7, 32]");
  CHECK(model["lengths"] == "int32[b, 2]");
  CHECK(model["update"] == "float[b, 3, 32]");
}

}  // namespace symshape::test
