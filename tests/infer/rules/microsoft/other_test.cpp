// Where the rest of ONNX Runtime's operators are laxer than their definitions, and those for several devices.
#include "infer/semantics.hpp"

namespace symshape::test {

TEST_CASE("ONNX Runtime's kernels take more than their definitions") {
  check_only_runtime(17, "float[n, 2, 3] x", "y = com.microsoft.Inverse(x)", "float[n, 2, 3]", "square");
  check_only_runtime(17, "float[n, 3, h, w] x, float[r, 4] b, int32[r] i | int32[3] s = {2, 3, 4}",
                     "y = com.microsoft.CropAndResize(x, b, i, s)", "float[r, 3, 2, 3]", "must have 2");
  check_only_runtime(17, "float[n] x", "y = com.microsoft.UnfoldTensor<size = 0>(x)", "float[n + 1, 0]", "the size");
  check_only_runtime(17, "int32[n, 5, 3] x, float[6, 1, 2, 3] k, float[6] c, float[9, 3] e",
                     "y = com.microsoft.WordConvEmbedding(x, k, c, e)", "float[n, 6]", "rank");
  check_only_runtime(9, "float[n, 3, h, w] x", "y = Crop<border = [0, 0, 0, 0], scale = [2, 1, 5]>(x)",
                     "float[n, 3, 2, 1]", "must have 2");
  CHECK(y_of(17, "int32[n] x", "y = com.microsoft.MurmurHash3<positive = 2>(x)") == "int32[n]");
}

TEST_CASE("BifurcationDetector keeps its tokens, or adds at least one") {
  CHECK(outputs_of(17, "int64[n] x, int64[m, 1] c, int64 i", "y, z = com.microsoft.BifurcationDetector(x, c, i)") ==
        "int64[m, 1]; int64[]");
  CHECK(y_of(17, "int64[n] x, int64[m] c, int64 i, int64[1] p",
             "y, z = com.microsoft.BifurcationDetector(x, c, i, p)") == "int64[m + 1]");
}

TEST_CASE("gathering from several devices multiplies an axis") {
  CHECK(outputs_of(
            17, "float[n, m] x",
            "y = com.microsoft.AllGather<group_size = 4>(x) z = com.microsoft.AllGather<axis = 0, group_size = 4>(x) "
            "w = com.microsoft.AllToAll<group_size = 4>(x)") == "float[n, 4*m]; float[4*n, m]; float[n, m]");
  check_error(17, "float[n] x", "y = com.microsoft.AllGather(x)", "axis");
}

}  // namespace symshape::test
