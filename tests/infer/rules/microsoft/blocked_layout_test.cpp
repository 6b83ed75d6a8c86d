// The domain com.microsoft.nchwc.
#include "infer/support.hpp"

namespace symshape::test {

TEST_CASE("blocked channels are exact only where every block size agrees") {
  CHECK(y_of(17, "float[n, 32, h, w] x", "y = com.microsoft.nchwc.ReorderInput(x)") == "float[n, 32, h, w]");
  CHECK(y_of(17, "float[n, h, w, 16] x", "y = com.microsoft.nchwc.ReorderInput<channels_last = 1>(x)") ==
        "float[n, 16, h, w]");
  const Inferred padded = graph_of(17, "float[n, 24, h, w] x", "y = com.microsoft.nchwc.ReorderInput(x)");
  CHECK(padded["y"] == "float[n, reorderinput_0, h, w]");
  CHECK(contains(padded.unknowns(), "depends on the processor"));
  check_error(17, "float[n, 24, h, w] x",
              "t = com.microsoft.nchwc.ReorderInput(x) y = com.microsoft.nchwc.ReorderOutput<channels = 33>(t)",
              "at least 33");
  check_error(17, "float[n, 16, w] x", "y = com.microsoft.nchwc.ReorderInput(x)", "rank");
}

TEST_CASE("leaving the blocked layout drops the padding") {
  CHECK(outputs_of(17, "float[n, 32, h, w] x",
                   "y = com.microsoft.nchwc.ReorderOutput<channels = 20>(x) "
                   "z = com.microsoft.nchwc.ReorderOutput<channels = 20, channels_last = 1>(x)") ==
        "float[n, 20, h, w]; float[n, h, w, 20]");
  check_error(17, "float[n, 32, h, w] x", "y = com.microsoft.nchwc.ReorderOutput(x)", "must be positive");
}

TEST_CASE("blocked layers have the standard shapes") {
  CHECK(y_of(17, "float[n, 3, h, w] x, float[16, 3, 3, 3] k", "y = com.microsoft.nchwc.Conv(x, k)") ==
        "float[n, 16, h - 2, w - 2]");
  check_error(17, "float[n, 16, 5, 5] x, float[16, 16, 3, 3] k", "y = com.microsoft.nchwc.Conv(x, k, , x)",
              "must have 3");
  CHECK(outputs_of(17, "float[n, 16, h, w] x",
                   "y = com.microsoft.nchwc.MaxPool<kernel_shape = [1, 1], strides = [2, 1]>(x) "
                   "z = com.microsoft.nchwc.AveragePool<kernel_shape = [3, 3], pads = [1, 1, 1, 2]>(x) "
                   "u = com.microsoft.nchwc.GlobalMaxPool(x)") ==
        "float[n, 16, (h + 1) // 2, w]; float[n, 16, h, w + 1]; float[n, 16, 1, 1]");
  CHECK(y_of(17, "float[n, 16, h, w] x", "y = com.microsoft.nchwc.GlobalAveragePool(x)") == "float[n, 16, 1, 1]");
  CHECK(y_of(17, "float[n, 16, h, w] x", "y = com.microsoft.nchwc.Upsample<scales = [1, 1, 2, 3]>(x)") ==
        "float[n, 16, 2*h, 3*w]");
  check_error(17, "float[n, 16, h, w] x", "y = com.microsoft.nchwc.Upsample<scales = [2, 3]>(x)", "must have 4");
}

}  // namespace symshape::test
