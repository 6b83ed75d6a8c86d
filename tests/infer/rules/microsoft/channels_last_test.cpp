// The domain com.ms.internal.nhwc.
#include "infer/support.hpp"

namespace symshape::test {

namespace {

std::string nhwc_y(const std::string& other_inputs, const std::string& node) {
  return y_of(17, "float[n, h, w, 8] x" + other_inputs, "y = com.ms.internal.nhwc." + node);
}

}  // namespace

TEST_CASE("the channels-last domain has the standard's opsets") {
  const auto warnings = [](const std::string& opset) {
    return Inferred(R"(<ir_version: 10, opset_import: ["": 17, "com.ms.internal.nhwc": )" + opset +
                    "]> g (float[n, h, 8] x) => (y) { y = com.ms.internal.nhwc.LRN(x) }")
        .warnings();
  };
  CHECK(warnings("28") == "");
  CHECK(contains(warnings("29"), "the rules of opset 28"));
}

TEST_CASE("channels-last convolutions keep the weights' layout") {
  CHECK(nhwc_y(", float[6, 8, 3, 5] k", "Conv(x, k)") == "float[n, h - 2, w - 4, 6]");
  CHECK(nhwc_y(", uint8[6, 8, 3, 5] k, float s, uint8 p", "QLinearConv(x, s, p, k, s, p, s, p)") ==
        "uint8[n, h - 2, w - 4, 6]");
  CHECK(nhwc_y(", float[8, 3, 2, 3] k", "ConvTranspose<group = 2, strides = [2, 2]>(x, k)") ==
        "float[n, 2*h, 2*w + 1, 6]");
  CHECK(nhwc_y(", float[8, 3, 1, 3] k", R"(ConvTranspose<auto_pad = "SAME_UPPER", strides = [2, 2]>(x, k))") ==
        "float[n, 2*h - 1, 2*w, 3]");
  CHECK(nhwc_y(", float[8, 3, 2, 3] k", "ConvTranspose<output_shape = [7, 9]>(x, k)") == "float[n, 7, 9, 3]");
  CHECK(nhwc_y(", uint8[8, 3, 2, 3] k, float s, uint8 p", "QLinearConvTranspose(x, s, p, k, s, p, s, p)") ==
        "uint8[n, h + 1, w + 2, 3]");
  CHECK(contains(nhwc_y(", float[6, 4, 3, 5] k", "Conv(x, k)"), "channels"));
}

TEST_CASE("channels-last pools") {
  const std::string window = "<kernel_shape = [1, 1], strides = [2, 1]>";
  for (const std::string pool : {"AveragePool", "LpPool", "MaxPool"}) {
    CHECK(nhwc_y("", pool + window + "(x)") == "float[n, (h + 1) // 2, w, 8]");
    CHECK(nhwc_y("", "Global" + pool + "(x)") == "float[n, 1, 1, 8]");
  }
  CHECK(nhwc_y(", float s", "QLinearAveragePool" + window + "(x, s, , s)") == "float[n, (h + 1) // 2, w, 8]");
  CHECK(y_of(17, "float[n, h, 8] x", "t, y = com.ms.internal.nhwc.MaxPool<kernel_shape = [1]>(x)") ==
        "int64[maxpool_0, maxpool_1, maxpool_2]");
  CHECK(nhwc_y(", int64[n, h, w, 8] i", "MaxUnpool<kernel_shape = [2, 2], strides = [2, 2]>(x, i)") ==
        "float[n, 2*h, 2*w, 8]");
}

TEST_CASE("the other channels-last layers") {
  for (const char* node : {"BatchNormalization(x, c, c, c, c)", "InstanceNormalization(x, c, c)", "LRN<size = 3>(x)"}) {
    CHECK(nhwc_y(", float[8] c", node) == "float[n, h, w, 8]");
  }
  CHECK(nhwc_y("", "SpaceToDepth<blocksize = 2>(x)") == "float[n, h // 2, w // 2, 32]");
  CHECK(nhwc_y("", "DepthToSpace<blocksize = 2>(x)") == "float[n, 2*h, 2*w, 2]");
  CHECK(nhwc_y(", float[n, p, q, 2] g", "GridSample(x, g)") == "float[n, p, q, 8]");
  CHECK(nhwc_y(" | float[4] s = {1, 2, 2, 1}", "Resize(x, , s)") == "float[n, 2*h, 2*w, 8]");
}

}  // namespace symshape::test
