// Sound, text and encoded images.
#include "infer/semantics.hpp"

namespace symshape::test {

TEST_CASE("DFT's default axis depends on the opset") {
  CHECK(outputs_of(17, "float[b, n, m, 1] x", "y = DFT<onesided = 1>(x)") == "float[b, n // 2 + 1, m, 2]");
  CHECK(outputs_of(20, "float[b, n, m, 1] x", "y = DFT<onesided = 1>(x)") == "float[b, n, m // 2 + 1, 2]");
  CHECK(outputs_of(20, "float[b, 5, 2] x", "y = DFT<onesided = 1, inverse = 1>(x)") == "float[b, 8, 1]");
  CHECK(outputs_of(20, "float[b, n, 2] x | int64 l = {16}, int64 a = {0}", "y = DFT(x, l, a)") == "float[16, n, 2]");
  CHECK(outputs_of(20, "float[b, n, 1] x, int64 a", "y = DFT(x, , a)") == "float[b, n, 2]");
  check_error(17, "float[b, n, 1] x", "y = DFT<axis = -1>(x)", "the last axis");
  check_error(17, "float[b, n, 3] x", "y = DFT(x)", "must be 1");
}

TEST_CASE("STFT takes its frame from the window or the length") {
  CHECK(outputs_of(17, "float[b, n, 1] x, float[16] k | int64 s = {8}", "y = STFT(x, s, k)") ==
        "float[b, n // 8 - 1, 9, 2]");
  CHECK(outputs_of(17, "float[b, n] x | int64 s = {1}, int64 l = {4}", "y = STFT<onesided = 0>(x, s, , l)") ==
        "float[b, n - 3, 4, 2]");
  check_error(17, "float[b, 8, 1] x, float[16] k | int64 s = {8}", "y = STFT(x, s, k)", "the signal's length");
  check_error(17, "float[b, n, 1] x, float[16] k | int64 s = {0}", "y = STFT(x, s, k)", "frame_step");
}

TEST_CASE("windows and mel weights are sized by their operands") {
  CHECK(outputs_of(17, "float[n] x", "s = Size(x) y = HannWindow<output_datatype = 11>(s)") == "double[n]");
  CHECK(outputs_of(17, "float x | int64 m = {8}, int64 l = {16}, int64 r = {8000}",
                   "y = MelWeightMatrix(m, l, r, x, x)") == "float[9, 8]");
  check_error(17, "int64[2] x", "y = HammingWindow(x)", "must have 1");
}

TEST_CASE("only what depends on the text or the image is opaque") {
  CHECK(outputs_of(10, "string[1, n] x", "y = StringNormalizer(x)") == "string[1, n]");
  CHECK(outputs_of(10, "string[n] x", R"(y = StringNormalizer<stopwords = ["a"]>(x))") == "string[stringnormalizer_0]");
  CHECK(outputs_of(20, "string[n, 2] x", "y, z = StringSplit(x)") == "string[n, 2, stringsplit_0]; int64[n, 2]");
  CHECK(outputs_of(9, "int64[b, n] x", "y = TfIdfVectorizer<ngram_indexes = [0, 6, 2]>(x)") == "float[b, 7]");
  CHECK(outputs_of(20, "uint8[n] x", R"(y = ImageDecoder<pixel_format = "Grayscale">(x))") ==
        "uint8[imagedecoder_0, imagedecoder_1, 1]");
  check_error(10, "string[2, n] x", "y = StringNormalizer(x)", "rows");
  check_error(9, "int64[a, b, n] x", "y = TfIdfVectorizer<ngram_indexes = [0]>(x)", "rank 1 or 2");
}

TEST_CASE("ranks of signals and texts that only ONNX Runtime takes") {
  check_only_runtime(17, "float[b, 8] x", "y = DFT<onesided = 1>(x)", "float[b, 5, 2]", "the last dim");
  check_only_runtime(20, "float[b, 2] x | int64 a = {-1}", "y = DFT(x, , a)", "float[b, 2, 2]", "the last axis");
  CHECK(y_of(20, "float[n, 1] x", "y = DFT(x)") == "float[n, 2]");
  check_only_runtime(17, "float[b, 16, 1] x, float[8, 1] k | int64 s = {4}", "y = STFT(x, s, k)", "float[b, 3, 5, 2]",
                     "has rank 2");
  const char* counted = "y = TfIdfVectorizer<ngram_indexes = [0, 1]>(x)";
  check_only_runtime(17, "int64 x", counted, "float[2]", "has rank 0");
  CHECK(contains(graph_of(17, "int64[0, 3] x", counted).warnings(), "an empty batch"));
  CHECK(contains(graph_of(17, "string[0] x", "y = StringNormalizer(x)").warnings(), "without strings"));
}

}  // namespace symshape::test
