// ONNX Runtime's operators.
#include "infer/semantics.hpp"

namespace symshape::test {

TEST_CASE("fused attention projects its input and grows its cache") {
  CHECK(outputs_of(17, "float[b, s, 8] x, float[8, 24] k, float[24] c, float[2, b, 2, p, 4] past",
                   "y, z = com.microsoft.Attention<num_heads = 2>(x, k, c, , past)") ==
        "float[b, s, 8]; float[2, b, 2, p + s, 4]");
  CHECK(outputs_of(17, "float[b, s, 8] x, float[8, 28] k, float[28] c",
                   "y = com.microsoft.Attention<num_heads = 2, qkv_hidden_sizes = [8, 8, 12]>(x, k, c)") ==
        "float[b, s, 12]");
  CHECK(outputs_of(17, "float[b, 1, 8] x, float[8, 24] k, float[24] c, float[2, b, 2, p, 4] past, int32[1] n",
                   "y, z = com.microsoft.DecoderMaskedSelfAttention<num_heads = 2, past_present_share_buffer = 1>(x, "
                   "k, c, , past, , n)") == "float[b, 1, 8]; float[2, b, 2, p, 4]");
  check_error(17, "float[b, s, 8] x, float[8, 24] k", "y = com.microsoft.Attention<num_heads = 0>(x, k)",
              "must be positive");
  check_error(17, "float[b, 3, 8] x, float[8, 24] k, int32[b, 4] m",
              "y = com.microsoft.Attention<num_heads = 2>(x, k, , m)", "cover all keys");
}

TEST_CASE("multi-head attention reads every packing") {
  CHECK(outputs_of(17, "float[b, s, 8] q, float[b, t, 8] k, float[b, t, 12] v",
                   "y, z, w, u = com.microsoft.MultiHeadAttention<num_heads = 2>(q, k, v)") ==
        "float[b, s, 12]; float[b, 2, t, 4]; float[b, 2, t, 6]; float[b, 2, s, t]");
  CHECK(outputs_of(17, "float[b, s, 8] q, float[b, 2, t, 4] k",
                   "y = com.microsoft.MultiHeadAttention<num_heads = 2>(q, k, k)") == "float[b, s, 8]");
  CHECK(outputs_of(17, "float[b, s, 8] q, float[b, t, 2, 2, 4] k",
                   "y = com.microsoft.MultiHeadAttention<num_heads = 2>(q, k)") == "float[b, s, 8]");
  CHECK(outputs_of(17, "float[b, s, 2, 3, 4] q", "y = com.microsoft.MultiHeadAttention<num_heads = 2>(q)") ==
        "float[b, s, 8]");
  CHECK(outputs_of(17, "float[b, s, 8] q, float[b, 2, p, 4] c",
                   "y, z, w = com.microsoft.MultiHeadAttention<num_heads = 2>(q, q, q, , , , c, c)") ==
        "float[b, s, 8]; float[b, 2, p + s, 4]; float[b, 2, p + s, 4]");
  CHECK(outputs_of(17, "float[b, 1, 64] q, float[b, 2, p, 32] c, int32[b, 1, p] i | int32[1] n = {1}",
                   "y, z, w, u = com.microsoft.MultiHeadAttention<num_heads = 2>(q, q, q, , , , c, c, n, i)") ==
        "float[b, 1, 64]; float[b, 2, p, 32]; float[b, 2, p, 32]; float[b, 2, 1, 2]");
  CHECK(outputs_of(17, "float16[b, s, 8] q", "y, , , z = com.microsoft.MultiHeadAttention<num_heads = 2>(q, q, q)") ==
        "float16[b, s, 8]; ?[b, 2, s, s]");
  const Inferred declared(17,
                          "(float16[b, s, 8] q) => (float[?, ?, ?, ?] z) "
                          "{ y, , , z = com.microsoft.MultiHeadAttention<num_heads = 2>(q, q, q) }");
  CHECK(declared["z"] == "float[b, 2, s, s]");
  check_error(17, "float[b, s, 8] q", "y = com.microsoft.MultiHeadAttention<num_heads = 3>(q, q, q)", "multiple of 3");
}

TEST_CASE("grouped attention keeps a cache that is long enough") {
  CHECK(outputs_of(17, "float[b, 1, 128] q, float[b, 2, p, 16] c, int32[b] l | int32 t = {3}",
                   "y, z, w = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2>(q, , , c, c, l, t)") ==
        "float[b, 1, 64]; float[b, 2, max(p, 3), 16]; float[b, 2, max(p, 3), 16]");
  CHECK(outputs_of(
            17, "float[b, 1, 128] q, float[b, 2, p, 16] c, int32[b] l | int32 t = {3}",
            "y, z, w = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2, sliding_window_cache = 1>"
            "(q, , , c, c, l, t)") == "float[b, 1, 64]; float[b, 2, p, 16]; float[b, 2, p, 16]");
  CHECK(outputs_of(17, "float[b, s, 64] q, float[b, s, 32] k, int32[b] l, int32 t",
                   "y, z, w = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2>(q, k, k, , , l, t)") ==
        "float[b, s, 64]; float[b, 2, groupqueryattention_0, 16]; float[b, 2, groupqueryattention_0, 16]");
  CHECK(outputs_of(17, "float16[n, 128] q, float16[m, 256, 2, 16] c, int32[b] l, int32[b, k] t",
                   "y, z = com.microsoft.PagedAttention<num_heads = 4, kv_num_heads = 2>(q, , , c, c, l, l, t)") ==
        "float16[n, 64]; float16[m, 256, 2, 16]");
  check_error(17, "float[b, s, 64] q, int32[b] l, int32 t",
              "y, z, w = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 3>(q, q, q, , , l, t)",
              "multiple of 3");
}

TEST_CASE("padding is removed and restored") {
  CHECK(outputs_of(17, "float[b, s, 8] x, int32[b] l", "y, z, w, u = com.microsoft.RemovePadding(x, l)") ==
        "float[removepadding_0, 8]; int32[b, s]; int32[b + 1]; int32[1]");
  CHECK(outputs_of(17, "float[n, 8] x, int32[b, s] o", "y = com.microsoft.RestorePadding(x, o)") == "float[b, s, 8]");
  CHECK(outputs_of(17, "float[n, 8] x, float[8, 12] k, float[12] c, int32[b, s] o, int32[m] l",
                   "y = com.microsoft.PackedAttention<num_heads = 2>(x, k, c, o, l)") == "float[n, 4]");
  CHECK(outputs_of(17, "float[n, 2, 3, 4] q, int32[b, s] o, int32[m] l",
                   "y = com.microsoft.PackedMultiHeadAttention<num_heads = 2>(q, , , , o, l)") == "float[n, 8]");
}

TEST_CASE("positions are embedded and biased") {
  CHECK(outputs_of(17, "int32[b, s] x, float[20, 8] e, float[16, 8] p, float[8] g",
                   "y, z = com.microsoft.EmbedLayerNormalization(x, , e, p, , g, g)") == "float[b, s, 8]; int32[b]");
  check_error(17, "int32[b, 17] x, float[20, 8] e, float[16, 8] p, float[8] g",
              "y = com.microsoft.EmbedLayerNormalization(x, , e, p, , g, g)", "at most 16");
  check_error(17, "float[b, 17, 8] x, int64[1] p, float[16, 4] c", "y = com.microsoft.RotaryEmbedding(x, p, c, c)",
              "at most 16");
  CHECK(outputs_of(17, "float[32, 4] t, float[n] x | int64 k = {7}",
                   "q = Size(x) y = com.microsoft.RelativePositionBias<max_distance = 9>(t, q, k)") ==
        "float[1, 4, n, 7]");
  CHECK(outputs_of(
            17, "float[b, s, 8] q, float[8] c, float[1, 2, s, s] r, float[4, 2] k, float[2] d, float[1, 2, 1, 1] e",
            "y = com.microsoft.GatedRelativePositionBias<num_heads = 2>(q, c, r, k, d, e)") == "float[b, 2, s, s]");
}

TEST_CASE("generation is as long as its limit") {
  CHECK(outputs_of(17, "int32[b, s] x | int32[1] most = {20}, int32[1] beams = {4}, int32[1] kept = {2}",
                   "y, z, w = com.microsoft.BeamSearch<vocab_size = 50>(x, most, , beams, kept)") ==
        "int32[b, 2, 20]; float[b, 2]; float[20 - s, b, 4, 50]");
  CHECK(outputs_of(17, "int32[b, s] x | int32[1] most = {20}", "y = com.microsoft.GreedySearch(x, most)") ==
        "int32[b, 20]");
}

TEST_CASE("fused activations and normalisations") {
  CHECK(outputs_of(17, "float[b, s, h] x, float[8] c", "y = com.microsoft.BiasGelu(x, c)") == "float[b, s, 8]");
  CHECK(outputs_of(17, "float[b, s, 8] x, float[8] c", "y = com.microsoft.BiasSplitGelu(x, c)") == "float[b, s, 4]");
  CHECK(outputs_of(17, "float[b, s, 8] x, float[s, 8] k, float[8] g",
                   "y, z, w, u = com.microsoft.SkipLayerNormalization(x, k, g)") ==
        "float[b, s, 8]; float[b, s, 1]; float[b, s, 1]; float[b, s, 8]");
  CHECK(outputs_of(17, "float[n, h, w, 8] x, float[8] g",
                   "y, z = com.microsoft.SkipGroupNorm<groups = 2, activation = 0>(x, g, g, x)") ==
        "float[n, h, w, 8]; float[n, h, w, 8]");
  CHECK(outputs_of(17, "float[5, 7] x", "y, z = com.microsoft.BitmaskDropout(x)") == "float[5, 7]; uint32[2]");
  CHECK(outputs_of(12, "float[n, 8] x, float[8] g", "y, z = LayerNormalization(x, g)") == "float[n, 8]; float[n, 1]");
  CHECK(outputs_of(17, "float[n, 8] x, float[8] g", "y, z = SimplifiedLayerNormalization(x, g)") ==
        "float[n, 8]; float[n, 1]");
  CHECK(outputs_of(17, "float[4, s, 8] x, float[2, s, 8] k, float[8] g",
                   "y = com.microsoft.SkipLayerNormalization(x, k, g)") == "float[4, s, 8]");
  check_error(17, "float[n, 8, h, w] x, float[8] g",
              "y = com.microsoft.GroupNorm<groups = 3, channels_last = 0>(x, g, g)", "multiple of 3");
}

TEST_CASE("fused and quantised products") {
  CHECK(outputs_of(17, "float[m, b, 8] x, float[b, n, 8] k",
                   "y = com.microsoft.FusedMatMul<transBatchA = 1, transB = 1>(x, k)") == "float[b, m, n]");
  CHECK(outputs_of(17, "float[8, b, m] x, float[b, 8, n] k",
                   "y = com.microsoft.FusedMatMul<transBatchA = 1, transA = 1>(x, k)") == "float[b, m, n]");
  CHECK(outputs_of(17, "float[b, s, 32] x, uint8[6, 2, 8] k, float[6, 2] c",
                   "y = com.microsoft.MatMulNBits<K = 32, N = 6, block_size = 16>(x, k, c)") == "float[b, s, 6]");
  CHECK(
      outputs_of(17, "float[s, 6] x, uint8[96] k, float[12] c",
                 "y = com.microsoft.MatMulBnb4<K = 32, N = 6, block_size = 16, quant_type = 1, transB = 0>(x, k, c)") ==
      "float[s, 32]");
  CHECK(outputs_of(17, "uint16[m, 8] x, uint16[8, n] k", "y = com.microsoft.MatMulInteger16(x, k)") == "uint32[m, n]");
  CHECK(outputs_of(17, "uint8[m, 8] x, float s, uint8 p", "y = com.microsoft.QGemm<transB = 1>(x, s, p, x, s, p)") ==
        "float[m, m]");
  CHECK(outputs_of(17, "float[8, m] x, float[8, n] k", "y = com.microsoft.GemmFloat8<transA = 1, dtype = 10>(x, k)") ==
        "float16[m, n]");
  check_error(17, "float[s, 31] x, uint8[6, 2, 8] k, float[6, 2] c",
              "y = com.microsoft.MatMulNBits<K = 32, N = 6>(x, k, c)", "the inner dims");
}

TEST_CASE("windows with the channels last") {
  CHECK(outputs_of(17, "float[n, h, w, 3] x, float[4, 3, 1, 3] k", "y = com.microsoft.NhwcConv(x, k)") ==
        "float[n, h - 2, w, 4]");
  CHECK(outputs_of(17, "float16[n, h, w, 3] x, float16[4, 3, 3, 1] k", "y = com.microsoft.NhwcFusedConv(x, k)") ==
        "float16[n, h - 2, w, 4]");
  CHECK(outputs_of(17, "uint8[n, h, w, 3] x",
                   "y = com.microsoft.NhwcMaxPool<kernel_shape = [2, 1], strides = [2, 1]>(x)") ==
        "uint8[n, max(h // 2, 1), w, 3]");
  CHECK(outputs_of(17, "float[n, 3, h, w] x, float[3, 2, 3, 3] k | int64[4] p = {1, 0, 1, 0}",
                   "y = com.microsoft.ConvTransposeWithDynamicPads(x, k, p)") == "float[n, 2, h, w + 2]");
  check_error(17, "float[n, 3, h, 5] x, float[4, 3, 1, 3] k", "y = com.microsoft.NhwcConv(x, k)", "channels");
}

TEST_CASE("quantised operands lie between their scales") {
  CHECK(outputs_of(17, "uint8[n, 1] x, uint8[m] k, float s, uint8 p",
                   "y = com.microsoft.QLinearAdd(x, s, p, k, s, p, s, p)") == "uint8[n, m]");
  CHECK(outputs_of(17, "uint8[n, 2] x, uint8[m, 2] k, float s, uint8 p",
                   "y = com.microsoft.QLinearConcat<axis = 0>(s, p, x, s, p, k, s, p)") == "uint8[m + n, 2]");
  CHECK(outputs_of(17, "int8[n, m, 2] x", "y = com.microsoft.ReduceSumInteger<axes = [-2], keepdims = 0>(x)") ==
        "int32[n, 2]");
  CHECK(outputs_of(17, "uint8[5, 16] x, int64[n] i, float[5, 2] s",
                   "y = com.microsoft.GatherBlockQuantized<block_size = 16>(x, i, s)") == "float[n, 32]");
  check_error(17, "uint8[n] x, float s, uint8 p", "y = com.microsoft.QLinearConcat<axis = 0>(s, p, x, s)",
              "a scale and a zero point");
}

TEST_CASE("ONNX Runtime's other operators") {
  CHECK(outputs_of(17, "float[n, m] x | int32 a = {-1}", "y = com.microsoft.ExpandDims(x, a)") == "float[n, m, 1]");
  CHECK(outputs_of(17, "float[n, m] x | int64[1, 4] p = {0, 1, 2, 3}", "y = com.microsoft.Pad(x, p)") ==
        "float[n + 2, m + 4]");
  CHECK(outputs_of(17, "float[n] x", "y, z, w = com.microsoft.Unique(x)") ==
        "float[unique_0]; int64[n]; int64[unique_0]");
  CHECK(outputs_of(17, "float[n, m] x", "y = com.microsoft.UnfoldTensor<dim = 0, size = 3>(x)") ==
        "float[n - 2, m, 3]");
  CHECK(outputs_of(17, "float[n, 10] x", "y = com.microsoft.Rfft(x) z = com.microsoft.Irfft<signal_ndim = 1>(y)") ==
        "float[n, 6, 2]; float[n, 10]");
  CHECK(outputs_of(17, "float[n, m] x", "y = com.microsoft.DynamicTimeWarping(x)") == "int32[2, dynamictimewarping_0]");
  CHECK(
      outputs_of(17, "string[n] x",
                 R"(y = com.microsoft.Tokenizer<mark = 0, mincharnum = 1, pad_value = "#", separators = [" "]>(x))") ==
      "string[n, tokenizer_0]");
  CHECK(outputs_of(17, "int32[n, 5] x, float[6, 1, 2, 3] k, float[6] c, float[9, 3] e",
                   "y = com.microsoft.WordConvEmbedding(x, k, c, e)") == "float[n, 6]");
  CHECK(outputs_of(17, "int64[n] x, int64[m] c, int64[1] i", "y, z = com.microsoft.BifurcationDetector(x, c, i)") ==
        "int64[m]; int64[1]");
  CHECK(outputs_of(17, "float[n] x, int64[m, 2] k", "y, z = com.microsoft.AllReduce(x, k)") == "float[n]; int64[m, 2]");
  CHECK(outputs_of(17, "float[n] x",
                   "y, z = com.microsoft.PythonOp<output_tensor_types = [10], output_tensor_ranks = [2]>(x)") ==
        "int64[]; float16[pythonop_0, pythonop_1]");
  check_error(17, "float[n] x", "y, z = com.microsoft.PythonOp<output_tensor_types = [1, 1]>(x)",
              "an element type for each");
  check_error(17, "float[2] x", "y = com.microsoft.UnfoldTensor<size = 3>(x)", "at least 3");
}

TEST_CASE("ONNX Runtime's additions to the default domain") {
  CHECK(outputs_of(17, "float[n, 4] x", "s = Shape(x) t = MemcpyToHost(s) y = ConstantOfShape(t)") == "float[n, 4]");
  CHECK(outputs_of(9, "float[n, 3, h, w] x", "y = Crop<border = [1, 2, 3, 0]>(x)") == "float[n, 3, h - 2, w - 4]");
  CHECK(outputs_of(9, "float[n, 3, h, w] x", "y = Crop<border = [0, 0, 0, 0], scale = [2, 1]>(x)") ==
        "float[n, 3, 2, 1]");
  CHECK(outputs_of(9, "float[n, 4] x | int64[1] s = {1}, int64[1] e = {3}", "y = DynamicSlice(x, s, e, s)") ==
        "float[n, 2]");
  CHECK(outputs_of(17, "float[b, n, 4] x, float[b, n, 9] s",
                   "y, z, w, u = EfficientNMS_TRT<max_output_boxes = 7>(x, s)") ==
        "int32[b, 1]; float[b, 7, 4]; float[b, 7]; int32[b, 7]");
  CHECK(outputs_of(17,
                   "float[b, k, 8, 32] v, int64[4, 2] s, int64[4] i, float[b, q, 8, 4, 4, 2] l, float[b, q, 8, 4, 4] a",
                   "y = MultiScaleDeformableAttnTRT(v, s, i, l, a)") == "float[b, q, 8, 32]");
  check_error(9, "float[n, 3, h, w] x", "y = Crop<border = [1, 2]>(x)", "must have 4");
}

TEST_CASE("a cache has the value's head size, and keeps its length if the used part is given") {
  const char* wide = "y, z = com.microsoft.Attention<num_heads = 2, qkv_hidden_sizes = [8, 8, 12]>";
  const char* projected = "float[b, s, 7] x, float[7, 28] k, float[28] c, float[2, b, 2, p, 6] past";
  CHECK(outputs_of(17, projected, wide + std::string("(x, k, c)")) == "float[b, s, 12]; float[2, b, 2, s, 6]");
  check_error(17, projected, wide + std::string("(x, k, c, , past)"), "cached keys and values");
  CHECK(outputs_of(17, "float[b, s, 8] q, float[b, 2, room, 4] p, int32[1] used",
                   "y, z = com.microsoft.MultiHeadAttention<num_heads = 2>(q, q, q, , , , p, p, used)") ==
        "float[b, s, 8]; float[b, 2, room, 4]");
}

TEST_CASE("a carried state follows its window, dilation and layout") {
  const auto state = [](const std::string& input, const std::string& attribute) {
    return y_of(21, input + " x, float[8, 1, 4] k",
                "z, y = com.microsoft.CausalConvWithState<" + attribute + ">(x, k)");
  };
  CHECK(state("float[b, 8, s]", "state_window = 0") == "float[b, 8, 3]");
  CHECK(state("float[b, 8, s]", "state_window = 2") == "float[2, b, 8, 3]");
  CHECK(state("float[b, 8, s]", "dilation = 3") == "float[b, 8, 9]");
  CHECK(state("float[b, s, 2, 4]", "channels_last = 1") == "float[b, 3, 2, 4]");
  CHECK(y_of(21, "float[b, s, 8] x, float[3, b, 2, 4, 4] p",
             "z, y = com.microsoft.LinearAttention<q_num_heads = 2, kv_num_heads = 2, state_window = 3>(x, x, x, p)") ==
        "float[3, b, 2, 4, 4]");
}

TEST_CASE("rotary positions are one offset, or one for each token") {
  const char* node = "y = com.microsoft.RotaryEmbedding(x, p, c, c)";
  const std::string inputs = "float[b, 4, s, 16] x, float[64, 8] c";
  CHECK(y_of(17, inputs + ", int64[1, s] p", node) == "float[1, 4, s, 16]");
  CHECK(graph_of(17, inputs + " | int64[1] p = {4}", node).requirements() == "s <= 60");
  check_error(17, "float[2, 4, s, 16] x, float[64, 8] c, int64[1, s] p", node, "has 1 on axis 0, but must have 2");
  check_error(17, inputs + ", int64[5] p", node, "must have 1");
}

TEST_CASE("ordered layers take their width from the weights") {
  CHECK(y_of(21, "int8[n, 8] a, float s, int8[1, 8, 16] b", "y = com.microsoft.QOrderedMatMul(a, s, b, s, s)") ==
        "int8[n, 16]");
  check_error(21, "int8[n, 8] a, float s, int8[2, 8, 16] b", "y = com.microsoft.QOrderedMatMul(a, s, b, s, s)",
              "the batch of B");
  CHECK(y_of(21, "int8[b, 16, 64] x, float s, int8[64, 32] k, float[32] v",
             "y = com.microsoft.QOrderedAttention<qkv_hidden_sizes = [32, 32, 32]>"
             "(x, s, s, s, s, k, k, k, v, v, v, v, v, v, s, s, s)") == "int8[b, 16, 32]");
}

TEST_CASE("ONNX Runtime does not check the float16 constants of SkipLayerNormalization") {
  const char* node = "y = com.microsoft.SkipLayerNormalization(x, x, g)";
  check_only_runtime(17, "float16[b, s, 2] x | float16[3] g = {0, 0, 0}", node, "float16[b, s, 2]", "(gamma) has 3");
  check_error(17, "float16[b, s, 2] x, float16[3] g", node, "(gamma) has 3");
  check_error(17, "float[b, s, 2] x | float[3] g = {0, 0, 0}", node, "(gamma) has 3");
}

}  // namespace symshape::test
