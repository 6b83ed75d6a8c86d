#include "infer/semantics.hpp"

using namespace symshape::test;

TEST_CASE("Gather picks sizes out of a shape") {
  CHECK(y_of(17, "float[v, 8] t, int64[b, s] i", "y = Gather(t, i)") == "float[b, s, 8]");
  CHECK(y_of(17, "float[a, b, c] x | int64[2] i = {-1, 0}", "s = Shape(x)  g = Gather(s, i)  y = ConstantOfShape(g)") ==
        "float[c, a]");
  check_error(17, "float[3] x | int64 i = {3}", "y = Gather(x, i)", "an index is 3, but must be at most 2");
  check_error(17, "float[3] x, int64 i", "y = Gather<axis=1>(x, i)", "out of range");
}

TEST_CASE("positions from a Range limit the length, through reshaping and an offset") {
  const Inferred model = graph_of(
      17, "float[seq] x, float[24, 8] table | int64 zero = {0}, int64 one = {1}, int64 two = {2}, int64[1] axes = {0}",
      "n = Size(x)  r = Range(zero, n, one)  u = Unsqueeze(r, axes)  p = Add(u, two)"
      "  y = Gather(table, p)");
  CHECK(model["y"] == "float[1, seq, 8]");
  CHECK(model.requirements() == "seq <= 22");
}

TEST_CASE("GatherND counts its batch axes once") {
  CHECK(y_of(17, "float[b, n, 5, 6] x, int64[b, m, 2] i", "y = GatherND<batch_dims=1>(x, i)") == "float[b, m, 6]");
  CHECK(y_of(17, "float[n, 5] x, int64[m, k] i", "y = GatherND(x, i)") == "float[...]");
  check_error(17, "float[4] x, int64[3, 2] i", "y = GatherND(x, i)", "must be at most 1");
  check_error(17, "float[4] x, int64[3, 1] i", "y = GatherND<batch_dims=-1>(x, i)", "batch_dims");
}

TEST_CASE("scattering keeps the shape, and can edit one") {
  CHECK(y_of(17, "float[a, b] x | int64[1] i = {1}, int64[1] u = {7}",
             "s = Shape(x)  e = ScatterElements(s, i, u)  y = ConstantOfShape(e)") == "float[a, 7]");
  CHECK(y_of(17, "float[a, b] x | int64[1,1] i = {0}, int64[1] u = {7}",
             "s = Shape(x)  e = ScatterND(s, i, u)  y = ConstantOfShape(e)") == "float[7, b]");
  check_error(17, "float[4, 5] x, int64[2, 1] i, float[2, 6] u", "y = ScatterND(x, i, u)", "are 6 and 5");
}

TEST_CASE("OneHot takes its depth from any number type") {
  CHECK(y_of(17, "int64[n] i, float[2] v | float d = {10}", "y = OneHot<axis=0>(i, d, v)") == "float[10, n]");
}

TEST_CASE("counts that depend on contents stay distinct, and have bounds") {
  const Inferred model = graph_of(17, "float[a, b] x, float[a, b] v", "p = NonZero(v)  y = NonZero(x)");
  CHECK(model["p"] == "int64[2, nonzero_0]");
  CHECK(model["y"] == "int64[2, nonzero_1]");
  CHECK(model.inference().symbols().back().low.text() == "0");
  CHECK(model.inference().symbols().back().high.text() == "a*b");
}

TEST_CASE("a count that follows from a shape is exact") {
  CHECK(y_of(17, "float[n] x", "s = Shape(x)  o = ConstantOfShape<value=int64[1] {1}>(s)  y = NonZero(o)") ==
        "int64[1, n]");
  CHECK(y_of(17, "float[n, 3] x | bool[3] c = {1, 0, 1}", "y = Compress<axis=1>(x, c)") == "float[n, 2]");
}

TEST_CASE("Unique and NonMaxSuppression") {
  const Inferred unique = graph_of(17, "float[a, b] x", "y, first, inverse, counts = Unique(x)");
  CHECK(unique["y"] == "float[unique_0]");
  CHECK(unique["counts"] == "int64[unique_0]");
  CHECK(unique["inverse"] == "int64[a*b]");
  const Inferred boxes =
      graph_of(17, "float[1, n, 4] b, float[1, 2, n] s | int64[1] m = {10}", "y = NonMaxSuppression(b, s, m)");
  CHECK(boxes["y"] == "int64[nonmaxsuppression_0, 3]");
  CHECK(boxes.inference().symbols().back().high.text() == "2*min(n, 10)");
  check_error(17, "float[1, n, 5] b, float[1, 2, n] s", "y = NonMaxSuppression(b, s)", "are 5 and 4");
}

TEST_CASE("no index lies on an empty axis") {
  check_error(17, "float[0] x, int64[n] i", "y = Gather(x, i)", "an empty axis has no indices");
  CHECK(y_of(17, "float[0] x, int64[0] i", "y = Gather(x, i)") == "float[0]");
}

TEST_CASE("ONNX Runtime checks no index of GatherND where the slices are empty") {
  const char* node = "y = GatherND(x, at)";
  const char* empty_slices = "float[2, 0] x | int64[2, 1] at = {5, 5}";
  CHECK(y_of(17, empty_slices, node) == "float[2, 0]");
  CHECK(contains(specified_y_of(17, empty_slices, node), "an index"));
  CHECK(y_of(17, "float[0, 0] x, int64[2, 1] at", node) == "float[2, 0]");
  check_error(17, "float[0, 3] x | int64[2, 1] at = {5, 5}", node, "an index");
  CHECK(graph_of(17, "float[n, k] x | int64[2, 1] at = {5, 5}", node).requirements() == "6 <= n");
}

TEST_CASE("ONNX Runtime deals GatherND's tuples out among the batches") {
  const char* node = "y = GatherND<batch_dims = 1>(x, at)";
  CHECK(y_of(17, "float[1, 3, 4] x, int64[n, 1] at", node) == "float[n, 4]");
  CHECK(specified_y_of(17, "float[1, 3, 4] x, int64[n, 1] at", node) == "float[1, 4]");
  CHECK(graph_of(17, "float[2, 3, 4] x, int64[n, 1] at", node).requirements() == "n % 2 == 0");
  CHECK(graph_of(17, "float[n, 3, 4] x, int64[n, k, 1] at", node).requirements() == "");
  check_only_runtime(17, "float[2, 3, 4] x, int64[3, 2, 1] at", node, "float[3, 2, 4]", "the batch dims");
  check_only_runtime(17, "float[2, 3, 0] x, int64[3, 1] at", node, "float[3, 0]", "the batch dims");
  check_error(17, "float[2, 3, 4] x, int64[3, 1] at", node, "must divide");
  const char* as_shape = "s = GatherND<batch_dims = 1>(x, at) y = ConstantOfShape(s)";
  CHECK(y_of(17, "| int64[1, 2] x = {5, 6}, int64[2, 1] at = {1, 0}", as_shape) == "float[6, 5]");
  CHECK(
      contains(y_of(17, "| int64[2, 1] x = {5, 6}, int64[4, 1] at = {0, 0, 0, 0}", as_shape), "[constantofshape_0, "));
}

TEST_CASE("selections where ONNX Runtime departs from the specification") {
  check_only_runtime(17, "float[n, 2] x | bool[2, 1] c = {1, 0}", "y = Compress<axis = 1>(x, c)", "float[n, 1]",
                     "has rank 2");
  CHECK(y_of(17, "| float x = {2}", "y = NonZero(x)") == "int64[1, 1]");
  CHECK(specified_y_of(17, "| float x = {2}", "y = NonZero(x)") == "int64[0, 1]");
  CHECK(contains(graph_of(17, "int64[n] x, float[2] v | int64 d = {0}", "y = OneHot(x, d, v)").warnings(),
                 "a depth of 0"));
}
