// The operators of onnxruntime-extensions.
#include "infer/support.hpp"

namespace symshape::test {

namespace {

std::string extension_outputs(const std::string& inputs, const std::string& outputs, const std::string& node) {
  return outputs_of(17, inputs, outputs + " = ai.onnx.contrib." + node);
}

}  // namespace

TEST_CASE("a tokenizer's outputs share one length") {
  for (const std::string name : {"GPT2Tokenizer", "CLIPTokenizer", "RobertaTokenizer", "SpmTokenizer"}) {
    CHECK(extension_outputs("string[n] x", "y, z, w", name + "<padding_length = 77>(x)") ==
          "int64[n, 77]; int64[n, 77]; int64[n, 77, 2]");
  }
  CHECK(extension_outputs("string[n] x", "y, z", "GPT2Tokenizer(x)") ==
        "int64[n, gpt2tokenizer_0]; int64[n, gpt2tokenizer_0]");
  CHECK(extension_outputs("string[n] x", "y, a, b, z", "BertTokenizer(x)") ==
        "int64[berttokenizer_0]; int64[berttokenizer_0, 2]");
  CHECK(extension_outputs("string[2] x", "a, b, y", "HfBertTokenizer(x)") == "int64[1, hfberttokenizer_0]");
  CHECK(extension_outputs("string[n] x, int64[1] k, float[1] a, bool[1] f", "y, z",
                          "SentencepieceTokenizer(x, k, a, f, f, f)") ==
        "int32[sentencepiecetokenizer_0]; int64[n + 1]");
}

TEST_CASE("decoders and joins never give a scalar") {
  CHECK(extension_outputs("int64[b, k, s] x", "y", "BpeDecoder(x)") == "string[b, k]");
  CHECK(extension_outputs("int64[s] x", "y", "BpeDecoder(x)") == "string[1]");
  CHECK(extension_outputs("int64[s] x", "y", "SentencepieceDecoder(x)") == "string[1]");
  CHECK(extension_outputs("int64[s] x, int64[n, 2] p", "y", "BertTokenizerDecoder(x, p)") ==
        "string[berttokenizerdecoder_0]");
  CHECK(extension_outputs("string[n, m] x, string[1] s | int64[1] a = {0}", "y", "StringJoin(x, s, a)") == "string[m]");
  CHECK(extension_outputs("string[n] x, string[1] s, int64[1] a", "y", "StringJoin(x, s, a)") == "string[1]");
  CHECK(extension_outputs("string[n, m] x, string[1] s, int64[1] a", "y", "StringJoin(x, s, a)") ==
        "string[stringjoin_0]");
}

TEST_CASE("operators on each string") {
  constexpr const char* operands = "string[n, m] x, string[1] s, int64[1] k";
  for (const char* node : {"StringLower(x)", "StringUpper(x)", "StringStrip(x)", "StringMapping(x)",
                           "StringConcat(x, x)", "StringRegexReplace(x, s, s)", "StringECMARegexReplace(x, s, s)"}) {
    CHECK(extension_outputs(operands, "y", node) == "string[n, m]");
  }
  for (const char* node : {"StringLength(x)", "StringToHashBucket(x, k)", "StringToHashBucketFast(x, k)"}) {
    CHECK(extension_outputs(operands, "y", node) == "int64[n, m]");
  }
  CHECK(extension_outputs(operands, "y", "StringEqual(x, s)") == "bool[n, m]");
}

TEST_CASE("splits and ragged tensors") {
  CHECK(extension_outputs("string[n] x, string[1] s, bool[1] f", "y, z, w", "StringSplit(x, s, f)") ==
        "int64[stringsplit_0, 2]; string[stringsplit_0]; int64[2]");
  CHECK(extension_outputs("string[n] x, string[1] s", "a, b, y, z", "StringRegexSplitWithOffsets(x, s, s)") ==
        "int64[stringregexsplitwithoffsets_0]; int64[n + 1]");
  CHECK(extension_outputs("int64[e] o", "y, z", "RaggedTensorToSparse(o)") ==
        "int64[raggedtensortosparse_0, 2]; int64[2]");
  CHECK(extension_outputs("int64[t] v, int64[1] k, int64[e] o", "y", "RaggedTensorToDense(k, v, k, o)") ==
        "int64[e - 1, raggedtensortodense_0]");
}

TEST_CASE("codecs, in either domain") {
  CHECK(y_of(17, "uint8[n] x", "y = com.microsoft.extensions.DecodeImage(x)") ==
        "uint8[decodeimage_0, decodeimage_1, 3]");
  CHECK(extension_outputs("uint8[n] x", "y", "ImageDecoder(x)") == "uint8[imagedecoder_0, imagedecoder_1, 3]");
  CHECK(extension_outputs("uint8[h, w, 3] x", "y", "EncodeImage(x)") == "uint8[encodeimage_0]");
  CHECK(extension_outputs("uint8[h, w, 3] x, float[n, 6] b", "y", "DrawBoundingBoxes(x, b)") == "uint8[h, w, 3]");
  CHECK(extension_outputs("uint8[1, n] x", "y", "AudioDecoder(x)") == "float[1, audiodecoder_0]");
  CHECK(extension_outputs("float[1, n] x, int64 k, float[400] h", "y", "StftNorm(x, k, k, h, k)") ==
        "float[1, stftnorm_0, stftnorm_1]");
}

TEST_CASE("fusions take the shape of the larger operand") {
  constexpr const char* operands = "float[n, 4] x, float[1] c, float[n, 2, 4] l, float[4] r";
  for (const char* node : {"FastGelu(x, r)", "MulSigmoid(x)", "NegXPlus1(x)", "MulMulSigmoid(c, x)"}) {
    CHECK(extension_outputs(operands, "y", node) == "float[n, 4]");
  }
  for (const char* node : {"AddSharedInput(x, c, l)", "MulSharedInput(x, c, l)"}) {
    CHECK(extension_outputs(operands, "y, z", node) == "float[n, 4]; float[n, 2, 4]");
  }
  // With one row the counts tie, and the result is a vector.
  CHECK(contains(graph_of(17, operands, "y = ai.onnx.contrib.MulMulSigmoid(x, r)").unknowns(), "more elements"));
  CHECK(extension_outputs(operands, "y", "Transpose2DCastFP16(x)") == "float16[4, n]");
  CHECK(extension_outputs("float16[n, 4] x", "y", "Transpose2DCastFP32(x)") == "float[4, n]");
  CHECK(y_of(17, "float[n, 4] x, int64[k, 1] i, float[k, 4] v",
             "s = Shape(x) y = ai.onnx.contrib.ScatterNDOfShape(s, i, v)") == "float[n, 4]");
}

}  // namespace symshape::test
