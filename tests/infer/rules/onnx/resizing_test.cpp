#include "infer/semantics.hpp"

using namespace symshape::test;

TEST_CASE("Pad adds and crops, on the axes that it is given") {
  CHECK(y_of(2, "float[h, w] x", "y = Pad<pads=[1, 0, 2, 0]>(x)") == "float[h + 3, w]");
  CHECK(y_of(18, "float[c, h, w] x | int64[4] p = {1, -1, 1, 0}, int64[2] a = {-1, 0}", R"(y = Pad(x, p, "", a))") ==
        "float[c - 1, h, w + 2]");
  check_error(18, "float[h, w] x | int64[2] p = {1, 1}", "y = Pad(x, p)", "2 pads for 2 axes");
}

TEST_CASE("pad amounts pass through a matrix") {
  CHECK(
      y_of(17,
           "float[h, w] x | int64[4] last_first = {1, 2, 3, 4}, int64[2] pairs = {-1, 2}, int64[1] back = {-1},"
           " int64[1] end = {-9223372036854775807}, int64[1] axis = {0}",
           "m = Reshape(last_first, pairs)  r = Slice(m, back, end, axis, back)  t = Transpose(r)  f = Reshape(t, back)"
           "  y = Pad(x, f)") == "float[h + 7, w + 3]");
}

TEST_CASE("padding to whole windows and cropping again leaves the size as it was") {
  std::string nodes = "v0 = Identity(x) ";
  for (int i = 0; i < 6; ++i) {
    std::string layer =
        "s# = Shape(v#)  m# = Mod(s#, four)  d# = Sub(four, m#)  e# = Mod(d#, four)  p# = Concat<axis=0>(zero, e#)"
        "  q# = Pad(v#, p#)  w# = Reshape(q#, windows)  u# = Reshape(w#, flat)  c# = Slice(u#, zero, s#)  v@ = Add(c#, "
        "v#) ";
    for (char& c : layer) c = c == '#' ? static_cast<char>('0' + i) : c == '@' ? static_cast<char>('1' + i) : c;
    nodes += layer;
  }
  const Inferred model = graph_of(
      17, "float[n] x | int64 four = {4}, int64[1] zero = {0}, int64[2] windows = {-1, 4}, int64[1] flat = {-1}",
      nodes + "y = Identity(v6)");
  CHECK(model["w5"] == "float[(n + 3) // 4, 4]");
  CHECK(model["y"] == "float[n]");
  CHECK(model.requirements() == "");
}

TEST_CASE("Resize by scales and by sizes") {
  CHECK(y_of(13, "float[n, h] x | float[2] s = {1, 2}", R"(y = Resize(x, "", s))") == "float[n, 2*h]");
  CHECK(y_of(10, "float[n, h] x | float[2] s = {1, 0.5}", "y = Resize(x, s)") == "float[n, h // 2]");
  CHECK(y_of(7, "float[n, h] x", "y = Upsample<scales=[1.0, 3.0]>(x)") == "float[n, 3*h]");
  CHECK(y_of(18, "float[n, h] x | int64[1] s = {9}", R"(y = Resize<axes=[1]>(x, "", "", s))") == "float[n, 9]");
  CHECK(y_of(18, "float[4, 6] x | int64[2] s = {3, 9}",
             R"(y = Resize<keep_aspect_ratio_policy="not_larger">(x, "", "", s))") == "float[3, 5]");
  CHECK(y_of(13, "float[n, h] x, float[2] s", R"(y = Resize(x, "", s))") == "float[resize_0, resize_1]");
  check_error(13, "float[n, h] x", "y = Resize(x)", "either scales or sizes");
  check_error(13, "float[n, h] x | float[1] s = {2}", R"(y = Resize(x, "", s))", "a scale for each axis");
}

TEST_CASE("sampling operators") {
  CHECK(y_of(20, "float[n, c, h, w] x, float[n, p, q, 2] g", "y = GridSample(x, g)") == "float[n, c, p, q]");
  CHECK(y_of(20, "float[2, 2, 3] t | int64[4] s = {2, 3, 5, 6}", "y = AffineGrid(t, s)") == "float[2, 5, 6, 2]");
  CHECK(y_of(17, "float[n, c, h, w] x, float[r, 4] b, int64[r] i",
             "y = RoiAlign<output_height=7, output_width=5>(x, b, i)") == "float[r, c, 7, 5]");
  CHECK(y_of(18, "float[h, w, 3] x | int64[1] s = {8}", "y = CenterCropPad<axes=[1]>(x, s)") == "float[h, 8, 3]");
  check_error(20, "float[n, c, h, w] x, float[n, p, q, 3] g", "y = GridSample(x, g)", "are 3 and 2");
}

TEST_CASE("an aspect policy rounds as float32 does, and with symbols assumes that there is no tie") {
  const char* node = R"(y = Resize<keep_aspect_ratio_policy = "not_larger">(x, , , s))";
  CHECK(y_of(18, "float[192, 105] x | int64[2] s = {224, 224}", node) == "float[224, 122]");
  CHECK(specified_y_of(18, "float[192, 105] x | int64[2] s = {224, 224}", node) == "float[224, 122]");
  const std::string assumed = graph_of(18, "float[h, w] x | int64[2] s = {224, 224}", node).assumptions();
  CHECK(contains(assumed, "1 <= (h + 448*w) % (2*h)"));
  CHECK(contains(assumed, "w <= 18724"));
}

TEST_CASE("ONNX Runtime counts the ratio of an empty axis as 1") {
  const char* least = R"(y = Resize<keep_aspect_ratio_policy = "not_larger">(x, , , s))";
  const char* greatest = R"(y = Resize<keep_aspect_ratio_policy = "not_smaller">(x, , , s))";
  check_only_runtime(18, "float[0, 4] x | int64[2] s = {0, 8}", least, "float[0, 4]", "at least 1");
  check_only_runtime(18, "float[0, 4] x | int64[2] s = {0, 2}", greatest, "float[0, 4]", "at least 1");
  check_error(18, "float[0, 4] x | int64[2] s = {3, 8}", least, "an empty axis");
  const char* stretched = "y = Resize(x, , , s)";
  CHECK(contains(graph_of(18, "float[0] x | int64[1] s = {3}", stretched).warnings(), "to resize an empty axis"));
  CHECK(contains(graph_of(18, "float[3] x | int64[1] s = {0}", stretched).warnings(), "an axis to 0"));
}

TEST_CASE("ONNX Runtime scales the whole axis, whatever the region of interest") {
  const char* inputs = "float[n] x | float[2] r = {0.25, 0.75}, float[1] s = {2}";
  const char* node = R"(y = Resize<coordinate_transformation_mode = "tf_crop_and_resize">(x, r, s))";
  CHECK(y_of(18, inputs, node) == "float[2*n]");
  CHECK(specified_y_of(18, inputs, node) == "float[resize_0]");
}

TEST_CASE("pads, sizes and images in forms that only ONNX Runtime takes") {
  check_only_runtime(18, "float[n] x | int64[1, 2] p = {1, 2}", "y = Pad(x, p)", "float[n + 3]", "has rank 2");
  check_error(18, "float[n] x | int64[2, 1] p = {1, 2}", "y = Pad(x, p)", "has rank 2");
  check_only_runtime(18, "float[n] x | int64[4] p = {1, 1, 1, 2}, int64[2] a = {0, -1}", "y = Pad(x, p, , a)",
                     "float[n + 3]", "given twice");
  check_only_runtime(18, "float[n, m] x | int64[2, 1] s = {4, 5}", "y = Resize(x, , , s)", "float[4, 5]", "has rank 2");
  check_only_runtime(18, "float[n, m] x | int64[1] s = {4}", "y = CenterCropPad(x, s)", "float[4, 4]",
                     "a size for each axis");
  check_only_runtime(18, "float[n, c, h, w, 1] x, float[r, 4] b, int64[r] i", "y = RoiAlign(x, b, i)",
                     "float[r, c, 1, 1]", "has rank 5");
}

TEST_CASE("padding from too short an axis is a warning, and no requirement") {
  const auto padded = [](const std::string& dims, const std::string& mode) {
    return graph_of(19, "float[" + dims + "] x | int64[4] p = {0, 3, 0, -1}", "y = Pad<mode = \"" + mode + "\">(x, p)");
  };
  CHECK(padded("1, n", "reflect").requirements() == "");
  CHECK(padded("1, 5", "reflect").warnings() == "");
  CHECK(padded("1, 4", "reflect")["y"] == "float[1, 6]");
  CHECK(contains(padded("1, 4", "reflect").warnings(), "ONNX Runtime refuses to reflect"));
  CHECK(padded("0, 4", "reflect").warnings() == "");
  CHECK(padded("1, 2", "edge").warnings() == "");
  CHECK(contains(padded("1, 1", "edge").warnings(), "an empty axis"));
}

TEST_CASE("a scale is above 0") {
  check_error(17, "float[n] x | float[1] s = {0}", "y = Resize(x, , s)", "above 0");
  check_error(17, "float[n] x | float[1] s = {-0.5}", "y = Resize(x, , s)", "above 0");
}
