// Normalisation, quantisation, losses, recurrences and attention.
#include "infer/semantics.hpp"

namespace symshape::test {

TEST_CASE("normalisations keep the shape, and statistics drop the normalised axes") {
  CHECK(outputs_of(17, "float16[b, s, 4, 8] x, float16[4, 8] g", "y, z, w = LayerNormalization<axis = 2>(x, g)") ==
        "float16[b, s, 4, 8]; float[b, s, 1, 1]; float[b, s, 1, 1]");
  CHECK(outputs_of(17, "float[b, 4, 8] x, float[32] g", "y = LayerNormalization<axis = 1>(x, g)") == "float[b, 4, 8]");
  CHECK(outputs_of(23, "float[b, s, 8] x, float[8] g", "y = RMSNormalization(x, g)") == "float[b, s, 8]");
  CHECK(outputs_of(15, "float[n, c, h] x, float[3] p",
                   "y, z, w = BatchNormalization<training_mode = 1>(x, p, p, p, p)") ==
        "float[n, 3, h]; float[3]; float[3]");
  CHECK(outputs_of(15, "float[n] x, float[1] p", "y = BatchNormalization(x, p, p, p, p)") == "float[n]");
  CHECK(outputs_of(9, "float[n] x", "y = Softmax(x)") == "float[n]");
  check_error(13, "float[n, 4] x", "y = Softmax<axis = 2>(x)", "axis 2 is out of range");
  check_error(17, "float[n, 8] x, float[7] g", "y = LayerNormalization(x, g)", "the scale");
  check_error(17, "float[n, 4, h] x, float[3] p", "y = InstanceNormalization(x, p, p)",
              "(scale) has 3 on axis 0, but must have 4");
  check_error(21, "float[n, 4, h] x, float[4] p", "y = GroupNormalization<num_groups = 3>(x, p, p)", "multiple of 3");
  check_error(21, "float[n, 4, h] x, float[4] p", "y = GroupNormalization(x, p, p)", "'num_groups' is required");
}

TEST_CASE("quantisation takes its type from the attribute, then the operands") {
  CHECK(outputs_of(13, "float[n, 4] x, float s", "y = QuantizeLinear(x, s)") == "uint8[n, 4]");
  CHECK(outputs_of(13, "float[n, c] x, float[4] s, int8[4] p", "y = QuantizeLinear(x, s, p)") == "int8[n, 4]");
  CHECK(outputs_of(13, "float[n] x, float[1] s", "y = QuantizeLinear(x, s)") == "uint8[n]");
  CHECK(graph_of(13, "float[n] x, float[k] s", "y = QuantizeLinear(x, s)").requirements() == "k == 1");
  CHECK(outputs_of(21, "float[n, 7] x, float[n, 2] s", "y = QuantizeLinear<block_size = 4, output_dtype = 5>(x, s)") ==
        "int16[n, 7]");
  CHECK(outputs_of(19, "int8[n] x, float16 s", "y = DequantizeLinear(x, s)") == "float16[n]");
  CHECK(outputs_of(11, "float[n] x", "y, z, w = DynamicQuantizeLinear(x)") == "uint8[n]; float[]; uint8[]");
  check_error(21, "float[n, 9] x, float[n, 2] s", "y = QuantizeLinear<block_size = 4>(x, s)", "blocks");
  check_error(13, "int8[n, 3] x, float[4] s", "y = DequantizeLinear(x, s)", "the scale's length");
}

TEST_CASE("a loss is a scalar, or has the labels' shape") {
  CHECK(outputs_of(13, "float[n, 5, d] x, int64[n, d] t", "y, z = SoftmaxCrossEntropyLoss(x, t)") ==
        "float[]; float[n, 5, d]");
  CHECK(outputs_of(13, "float[n, 5, d] x, int64[n, d] t",
                   R"(y = NegativeLogLikelihoodLoss<reduction = "none">(x, t))") == "float[n, d]");
  check_error(13, "float[n, 5] x, int64[n, 2] t", "y = SoftmaxCrossEntropyLoss(x, t)", "has rank 2");
  check_error(13, "float[n, 5] x, int64[n] t", R"(y = SoftmaxCrossEntropyLoss<reduction = "max">(x, t))", "one of");
}

TEST_CASE("recurrent layers follow their direction and layout") {
  CHECK(outputs_of(14, "float[s, b, 5] x, float[2, 12, 5] k, float[2, 12, 3] r",
                   R"(y, z, w = LSTM<direction = "bidirectional", hidden_size = 3>(x, k, r))") ==
        "float[s, 2, b, 3]; float[2, b, 3]; float[2, b, 3]");
  CHECK(outputs_of(14, "float[b, s, 5] x, float[1, 9, 5] k, float[1, 9, 3] r", "y, z = GRU<layout = 1>(x, k, r)") ==
        "float[b, s, 1, 3]; float[b, 1, 3]");
  CHECK(outputs_of(7, "float[s, b, 5] x, float[1, 3, 5] k, float[1, 3, 3] r, float[1, 2, 3] h",
                   "y = RNN<hidden_size = 3>(x, k, r, , , h)") == "float[s, 1, 2, 3]");
  check_error(14, "float[s, b, 4] x, float[1, 3, 5] k, float[1, 3, 3] r", "y = RNN(x, k, r)",
              "(W) has 5 on axis 2, but must have 4");
  check_error(14, "float[s, 5] x, float[1, 3, 5] k, float[1, 3, 3] r", "y = RNN(x, k, r)", "has rank 2");
}

TEST_CASE("attention appends to its cache, with heads apart or packed") {
  CHECK(outputs_of(
            23,
            "float[b, 4, s, 8] q, float[b, 2, t, 8] k, float[b, 2, t, 6] v, float[b, 2, p, 8] pk, float[b, 2, p, 6] pv",
            "y, z, w, u = Attention(q, k, v, , pk, pv)") ==
        "float[b, 4, s, 6]; float[b, 2, p + t, 8]; float[b, 2, p + t, 6]; float[b, 4, s, p + t]");
  CHECK(outputs_of(23, "float[b, s, 32] q, float[b, t, 16] k, float[b, t, 12] v, bool[s, t] m",
                   "y = Attention<q_num_heads = 4, kv_num_heads = 2>(q, k, v, m)") == "float[b, s, 24]");
  CHECK(outputs_of(24, "float[b, 2, 3, 8] q, float[3, 2] m", "y = Attention(q, q, q, m)") == "float[b, 2, 3, 8]");
  check_error(24, "float[b, 2, 3, 8] q, float[3, 4] m", "y = Attention(q, q, q, m)", "the mask is longer");
  check_error(23, "float[b, s, 32] q", "y = Attention(q, q, q)", "'q_num_heads' is required");
  check_error(23, "float[b, 3, s, 8] q, float[b, 2, s, 8] k", "y = Attention(q, k, k)", "multiple of 2");
}

TEST_CASE("rotary embedding needs a cache of half the rotated dim") {
  CHECK(outputs_of(23, "float[b, s, 16] x, float[50, 4] c, int64[b, s] p",
                   "y = RotaryEmbedding<num_heads = 2>(x, c, c, p)") == "float[b, s, 16]");
  CHECK(outputs_of(23, "float[b, 2, s, 8] x, float[b, s, 2] c",
                   "y = RotaryEmbedding<rotary_embedding_dim = 4>(x, c, c)") == "float[b, 2, s, 8]");
  check_error(23, "float[b, 2, s, 8] x, float[b, s, 3] c", "y = RotaryEmbedding(x, c, c)", "the cache's width");
}

TEST_CASE("layers with a state of fixed size") {
  CHECK(outputs_of(27, "float[b, s, 16] q, float[b, s, 8] k, float[b, s, 12] v",
                   R"(y, z = LinearAttention<q_num_heads = 4, kv_num_heads = 2, update_rule = "linear">(q, k, v))") ==
        "float[b, s, 24]; float[b, 2, 4, 6]");
  CHECK(outputs_of(27, "float[b, 6, s] x, float[6, 1, 4] k", "y, z = CausalConvWithState(x, k)") ==
        "float[b, 6, s]; float[b, 6, 3]");
  check_error(27, "float[b, 6, s] x, float[6, 1, 4] k, float[b, 6, 4] p", "y, z = CausalConvWithState(x, k, , p)",
              "(past_state) has 4 on axis 2");
}

TEST_CASE("a normalisation's scale may broadcast or be flat, and a requirement allows both") {
  CHECK(graph_of(17, "float[b, c] x, float[8] s", "y = LayerNormalization(x, s)").requirements() == "c == 8");
  CHECK(graph_of(17, "float[b, 2, c] x, float[2, 3] s", "y = LayerNormalization(x, s)").requirements() ==
        "c in (3, 6)");
}

TEST_CASE("a recurrent layer does not take its element type from the lengths") {
  CHECK(graph_of(17, "x, w, r, int32[b] lengths", "y = RNN<hidden_size = 4>(x, w, r, , lengths)")
            .inference()
            .type_of("y")
            .dtype() == symshape::DataType::unknown);
}

TEST_CASE("ONNX Runtime lets weights, labels and packed values have elements to spare") {
  const char* lstm = "y = LSTM<hidden_size = 2>(x, k, r)";
  const char* any_width = "float[s, b, f] x, float[1, 8, 5] k, float[1, 8, 2] r";
  CHECK(graph_of(17, any_width, lstm).requirements() == "f <= 5");
  CHECK(graph_of(17, any_width, lstm, by_specification).requirements() == "f == 5");
  check_only_runtime(17, "float[s, b, 5] x, float[1, 8, 5] k, float[1, 8, 3] r", lstm, "float[s, 1, b, 2]",
                     "hidden_size");
  check_error(17, "float[s, b, 6] x, float[1, 8, 5] k, float[1, 8, 2] r", lstm, "the number of weights");

  const char* loss = R"(y = NegativeLogLikelihoodLoss<reduction = "none">(x, t))";
  CHECK(y_of(13, "float[4, 5] x, int64[n] t", loss) == "float[n]");
  CHECK(specified_y_of(13, "float[4, 5] x, int64[n] t", loss) == "float[4]");
  check_error(13, "float[4, 5] x, int64[6] t", loss, "a dim of the labels");
  check_only_runtime(13, "float[n, 5] x, int64[n] t, float[6] k", "y = SoftmaxCrossEntropyLoss(x, t, k)", "float[]",
                     "the weights' length");

  const char* packed = "y = Attention<q_num_heads = 2, kv_num_heads = 2>(q, k, v)";
  check_only_runtime(23, "float[b, s, 8] q, float[b, 5, 8] k, float[b, 6, 8] v", packed, "float[b, s, 8]",
                     "the key's dims");
  check_error(23, "float[b, s, 8] q, float[b, 5, 8] k, float[b, 4, 8] v", packed, "the value's length");

  const char* groups = "y = GroupNormalization<num_groups = 2>(x, p, p)";
  check_only_runtime(21, "float[n, 4, h] x, float[1] p", groups, "float[n, 4, h]", "(scale) has 1");
  check_error(21, "float[n, 4, h] x, float[2] p", groups, "one for each channel");
}

TEST_CASE("layers warn of the sizes that only ONNX Runtime refuses") {
  const char* masked = "float[b, 2, 3, 8] q, float[3, 2] m";
  CHECK(contains(graph_of(24, masked, "y = Attention(q, q, q, m)").warnings(), "refuses a mask that is shorter"));
  CHECK(graph_of(24, masked, "y = Attention(q, q, q, m)", by_specification).warnings() == "");
  const auto rotated = [](const std::string& rest) {
    return graph_of(23, "float[2, 1, 5, 8] x, " + rest, "y = RotaryEmbedding(x, c, c, p)").warnings();
  };
  CHECK(rotated("float[9, 4] c, int64[2, 5] p") == "");
  CHECK(contains(rotated("float[9, 4] c, int64[1, 5] p"), "positions that are broadcast"));
  CHECK(contains(rotated("float[3, 4] c, int64[2, 5] p"), "longer than the cache"));
  CHECK(contains(graph_of(17, "float[2, 0] x, float[0] g", "y = LayerNormalization(x, g)").warnings(), "no elements"));
}

}  // namespace symshape::test
