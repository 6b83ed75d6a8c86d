// TensorRT's plugins and quantisation.
#include "infer/support.hpp"

namespace symshape::test {

TEST_CASE("TensorRT's operators are found in each domain that exporters use") {
  for (const std::string domain : {"", "TRT.", "trt.", "trt.plugins."}) {
    CHECK(outputs_of(13, "float[b, n, 4] x, float[b, n, 80] s",
                     "y, z, w, u = " + domain + "EfficientNMS_TRT<max_output_boxes = 100>(x, s)") ==
          "int32[b, 1]; float[b, 100, 4]; float[b, 100]; int32[b, 100]");
  }
}

TEST_CASE("TensorRT's detection plugins pad their results") {
  constexpr const char* operands = "float[b, n, 1, 4] x, float[b, n, 80] s";
  CHECK(y_of(13, operands, "y = EfficientNMS_ONNX_TRT<max_output_boxes_per_class = 7>(x, s)") == "int32[7*b, 3]");
  CHECK(outputs_of(13, operands, "y, z, w, u = BatchedNMSDynamic_TRT<keepTopK = 7>(x, s)") ==
        "int32[b, 1]; float[b, 7, 4]; float[b, 7]; float[b, 7]");
  CHECK(y_of(13, operands, "y, z, w, u = BatchedNMS_TRT<keepTopK = 7>(x, s)") == "int32[b]");
  check_error(13, operands, "y, z, w, u = BatchedNMS_TRT<keepTopK = -1>(x, s)", "must be positive");
  CHECK(y_of(13, "float[b, n, 4] x, float[b, 16, h, w] f", "y = PyramidROIAlign_TRT<pooled_size = 7>(x, f, f, f, f)") ==
        "float[b, n, 16, 7, 7]");
}

TEST_CASE("TensorRT's quantisation changes only the element type") {
  const auto converted = [](const std::string& node) {
    return y_of(17, "float[n, 64] x, float16 s", "y = trt.TRT_" + node + "(x, s)");
  };
  for (const char* node : {"FP8QuantizeLinear", "MXFP8QuantizeLinear", "BlockQuantize"})
    CHECK(converted(node) == "float8e4m3fn[n, 64]");
  for (const char* node : {"FP8DequantizeLinear", "INT4DequantizeLinear", "BlockDequantize"})
    CHECK(converted(node) == "float16[n, 64]");
  CHECK(converted("INT4QuantizeLinear") == "int4[n, 64]");
  CHECK(converted("MXFP8DequantizeLinear") == "float[n, 64]");
  CHECK(converted("MXFP8DequantizeLinear<output_dtype = 16>") == "bfloat16[n, 64]");

  const Inferred declared(17, "(float[n, 64] x, float s) => (uint8[?, ?] y) { y = trt.TRT_FP8QuantizeLinear(x, s) }");
  CHECK(declared["y"] == "uint8[n, 64]");
  CHECK(contains(graph_of(17, "float x", "y = trt.TRT_FP8QuantizeLinear(x, x)").unknowns(), "a quantised scalar"));
}

TEST_CASE("TensorRT's dynamic quantisation gives a scale for each block") {
  CHECK(outputs_of(17, "float[n, 64] x, float s", "y, z = trt.TRT_FP4DynamicQuantize(x, s)") ==
        "float4e2m1[n, 64]; float8e4m3fn[n, 4]");
  CHECK(outputs_of(17, "float[b, n, 64] x", "y, z = trt.TRT_MXFP8DynamicQuantize(x)") ==
        "float8e4m3fn[b, n, 64]; float8e8m0[b, n, 2]");
  check_error(17, "float[n, 40] x", "y, z = trt.TRT_MXFP8DynamicQuantize(x)", "the quantised dim");
}

}  // namespace symshape::test
