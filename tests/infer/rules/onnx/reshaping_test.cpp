#include "infer/semantics.hpp"

using namespace symshape::test;

TEST_CASE("Reshape merges symbols and finds them again") {
  const Inferred model = graph_of(17, "float[b, s, 8] x | int64[2] flat = {-1, 8}, int64[2] rest = {-1, 8}",
                                  "m = Reshape(x, flat)  b = Shape<end=1>(x)  t = Concat<axis=0>(b, rest)"
                                  "  y = Reshape(m, t)");
  CHECK(model["m"] == "float[b*s, 8]");
  CHECK(model["y"] == "float[b, s, 8]");
  CHECK(model.requirements() == "");
}

TEST_CASE("Reshape requires the elements to divide") {
  const Inferred model = graph_of(17, "float[n] x | int64[2] t = {-1, 6}", "y = Reshape(x, t)");
  CHECK(model["y"] == "float[n // 6, 6]");
  CHECK(model.requirements() == "n % 6 == 0");
  check_error(17, "float[7] x | int64[2] t = {-1, 6}", "y = Reshape(x, t)", "must be a multiple of 6");
  check_error(17, "float[7] x | int64[2] t = {2, 3}", "y = Reshape(x, t)", "are 7 and 6");
  check_error(17, "float[6] x | int64[2] t = {-1, -1}", "y = Reshape(x, t)", "-1 twice");
}

TEST_CASE("a target that contents give keeps the number of elements") {
  CHECK(y_of(17, "float[n, 6] x, int64[2] t", "m = Reshape(x, t)  y = Flatten<axis=0>(m)") == "float[1, 6*n]");
  check_error(17, "float[2] x, int64[2] t, float[8, 1] w", "m = Reshape(x, t)  y = MatMul(m, w)", "8");
}

TEST_CASE("a 0 in Reshape's target copies, unless allowzero") {
  CHECK(y_of(17, "float[n, 6] x | int64[3] t = {0, 2, 3}", "y = Reshape(x, t)") == "float[n, 2, 3]");
  CHECK(y_of(17, "float[3, 0] x | int64[2] t = {0, 5}", "y = Reshape<allowzero=1>(x, t)") == "float[0, 5]");
  CHECK(y_of(1, "float[n, 6] x", "y = Reshape<shape=[0, 2, 3]>(x)") == "float[n, 2, 3]");
}

TEST_CASE("a computed 0 copies too") {
  const std::string nodes = "s = Shape(w)  t = Concat<axis=0>(s, rest)  y = Reshape(x, t)";
  CHECK(y_of(17, "float[5, 12] x, float[0] w | int64[1] rest = {-1}", nodes) == "float[5, 12]");
  const std::string_view may_be_empty[] = {"p >= 0"};
  const Inferred model =
      graph_of(17, "float[5, 12] x, float[p] w | int64[1] rest = {-1}", nodes, {.assumptions = may_be_empty});
  CHECK(model.inference().type_of("y").is_exact());
  CHECK(model.inference().type_of("y").dims()[0].text() != "p");
}

TEST_CASE("a computed 0 is ruled out where copying would change the number of elements") {
  const Inferred windows =
      graph_of(17, "float[h, w, 8] x | int64[1] two = {2}, int64[1] c = {8}",
               "a = Shape<end=1>(x)  b = Shape<start=1, end=2>(x)  p = Div(a, two)  q = Div(b, two) "
               "s = Concat<axis=0>(p, two, q, two, c)  y = Reshape(x, s)");
  CHECK(windows["y"] == "float[h // 2, 2, w // 2, 2, 8]");
  CHECK(windows.requirements() == "h % 2 == 0; w % 2 == 0");
  // At n == 1 the 0 copies the 1, and the model runs.
  const Inferred runs =
      graph_of(17, "float[n, 2] x | int64[1] two = {2}, int64[1] rest = {-1}",
               "a = Shape<end=1>(x)  p = Div(a, two)  s = Concat<axis=0>(p, rest)  y = Reshape(x, s)");
  CHECK(runs["y"] == "float[max(n // 2, 1), 2*n // max(n // 2, 1)]");
}

TEST_CASE("broadcasting again with an operand changes nothing") {
  const Inferred model = graph_of(17, "float[a] p, float[b] q", "z = Add(p, q)  y = Add(z, q)", {.allow_empty = true});
  CHECK(model["y"] == model["z"]);
  CHECK(model.requirements().find(';') == std::string::npos);
}

TEST_CASE("Squeeze and Unsqueeze take axes from the attribute before opset 13, and from the input after") {
  CHECK(y_of(11, "float[n, 1, 1] x", "y = Squeeze<axes=[-1]>(x)") == "float[n, 1]");
  CHECK(y_of(13, "float[n, 1, 1] x | int64[1] a = {-1}", "y = Squeeze(x, a)") == "float[n, 1]");
  CHECK(y_of(12, "float[n, 3] x", "y = Unsqueeze<axes=[3, 0]>(x)") == "float[1, n, 3, 1]");
  CHECK(y_of(13, "float[n, 3] x | int64[2] a = {3, 0}", "y = Unsqueeze(x, a)") == "float[1, n, 3, 1]");
  check_error(13, "float[n] x", "y = Unsqueeze<axes=[0]>(x)", "the number of inputs is 1");
  check_error(12, "float[n] x | int64[1] a = {0}", "y = Unsqueeze(x, a)", "the number of inputs is 2");
  check_error(12, "float[n] x", "y = Unsqueeze<axes=[0, 0]>(x)", "given twice");
  check_error(11, "float[2] x", "y = Squeeze<axes=[0]>(x)", "are 2 and 1");
}

TEST_CASE("Squeeze without axes has no rank while a dim may be 1") {
  CHECK(y_of(13, "float[3, 1] x", "y = Squeeze(x)") == "float[3]");
  CHECK(y_of(13, "float[n, 1] x", "y = Squeeze(x)") == "float[...]");
}

TEST_CASE("a later requirement decides an earlier rank") {
  const Inferred model = graph_of(13, "float[n, 1] x, float[5, 1] z", "y = Squeeze(x)  c = Concat<axis=1>(x, z)");
  CHECK(model["y"] == "float[5]");
  CHECK(model.requirements() == "n == 5");
}

TEST_CASE("Flatten, Transpose, Tile and the block operators") {
  CHECK(y_of(17, "float[n, c, h] x", "y = Flatten<axis=-1>(x)") == "float[n*c, h]");
  CHECK(y_of(17, "float[n, c, h] x", "y = Transpose(x)") == "float[h, c, n]");
  CHECK(y_of(17, "float[n, 3] x | int64[2] r = {2, 4}", "y = Tile(x, r)") == "float[2*n, 12]");
  CHECK(y_of(17, "float[n, 3, h, w] x", "y = SpaceToDepth<blocksize=2>(x)") == "float[n, 12, h // 2, w // 2]");
  CHECK(y_of(17, "float[n, 12, h, w] x", "y = DepthToSpace<blocksize=2>(x)") == "float[n, 3, 2*h, 2*w]");
  check_error(17, "float[n, 3] x", "y = Transpose<perm=[0, 2]>(x)", "axis 2 is out of range for rank 2");
  check_error(17, "float[n, 3, h, w] x", "y = SpaceToDepth<blocksize=0>(x)", "must be positive");
}

TEST_CASE("Expand's target resolves through Equal and Where") {
  CHECK(y_of(17, "float[1, 8] x, float[b] z | int64[1] keep = {-1}, int64 minus = {-1}",
             "b = Shape(z)  t = Concat<axis=0>(b, keep)  n = Shape(t)  ones = ConstantOfShape<value=int64[1] {1}>(n)"
             "  m = Mul(ones, minus)  e = Equal(t, m)  w = Where(e, ones, t)  y = Expand(x, w)") == "float[b, 8]");
}

TEST_CASE("ONNX Runtime flattens Expand's shape, and allows zero only with 1") {
  check_only_runtime(17, "float[n, 1] x | int64 s = {3}", "y = Expand(x, s)", "float[n, 3]", "has rank 0");
  check_only_runtime(17, "float[1] x | int64[1, 2] s = {2, 3}", "y = Expand(x, s)", "float[2, 3]", "has rank 2");
  check_only_runtime(17, "float[2, 3] x | int64[2] s = {0, 3}", "y = Reshape<allowzero = 2>(x, s)", "float[2, 3]",
                     "the numbers of elements");
}
