#include "fold/listing.hpp"

namespace symshape::test {
namespace {

// The nodes may use `s`, the shape of x; `a`, `b` and `c`, its dims as vectors; and the constants k0 to k4.
std::string with_dims_of_x(int opset, std::string_view inputs, std::string_view nodes, const Options& options = {}) {
  return folded_listing(opset,
                        std::string("(").append(inputs).append(
                            ") => (y) <int64[1] k0 = {0}, int64[1] k1 = {1}, int64[1] k2 = {2}, int64[1] k4 = {4}> {"
                            " s = Shape(x) a = Gather(s, k0) b = Gather(s, k1) c = Gather(s, k2) ") +
                            std::string(nodes) + "}",
                        options);
}

}  // namespace

TEST_CASE("a Reshape's target becomes constant where 0 and -1 can say it") {
  CHECK(with_dims_of_x(17, "float[n, m, 8] x", "t = Concat<axis=0>(a, b, k2, k4) y = Reshape(x, t)") ==
        "y = Reshape(x, [0 0 2 4])");
  CHECK(with_dims_of_x(17, "float[n, m, 8] x", "p = Mul(a, b) t = Concat<axis=0>(p, c) y = Reshape(x, t)") ==
        "y = Reshape(x, [-1 8])");
  CHECK(with_dims_of_x(17, "float[n, m, 8] x", "t = Concat<axis=0>(a, c, b) y = Reshape<allowzero=1>(x, t)") ==
        "y = Reshape(x, [0 8 -1])");
  CHECK(with_dims_of_x(17, "float[n, m, 8] x", "t = Concat<axis=0>(c, b, k1, a) y = Reshape(x, t)") ==
        "y = Reshape(x, [8 0 1 -1])");
}

TEST_CASE("-1 never stands beside a size that may be 0") {
  const std::string_view nodes = "p = Mul(b, c) t = Concat<axis=0>(a, p) y = Reshape<allowzero=1>(x, t)";
  CHECK(with_dims_of_x(17, "float[n, m, 8] x", nodes) == "y = Reshape(x, [0 -1])");
  const std::string_view empty_rows[] = {"m >= 0"};
  CHECK(with_dims_of_x(17, "float[n, m, 8] x", nodes, {.assumptions = empty_rows}) == "y = Reshape(x, [0 -1])");
  const std::string_view empty_batch[] = {"n >= 0"};
  CHECK(with_dims_of_x(17, "float[n, m, 8] x", nodes, {.assumptions = empty_batch}) ==
        "b = Shape<start=1 end=2>(x); p = Mul(b, [8]); sizes = Concat([0], p); y = Reshape(x, sizes)");
}

TEST_CASE("an Expand names only the sizes that it changes") {
  CHECK(with_dims_of_x(17, "float[n, m, 1] x", "t = Concat<axis=0>(a, b, k4) y = Expand(x, t)") ==
        "y = Expand(x, [1 1 4])");
}

TEST_CASE("a Slice's bounds count from the end") {
  const auto sliced = [](std::string_view bounds, const Options& options = {}) {
    return with_dims_of_x(17, "float[n, m, 8] x", std::string(bounds) + " y = Slice(x, from, to, k1)", options);
  };
  CHECK(sliced("from = Identity(k1) to = Identity(b)") == "y = Slice(x, [1], [end], [1])");
  CHECK(sliced("from = Identity(k0) to = Sub(b, k1)") == "y = Slice(x, [0], [-1], [1])");
  CHECK(sliced("from = Identity(k0) to = Min(b, k4)") == "y = Slice(x, [0], [4], [1])");
  // At m == 3, `m - 4` is the last row, but -4 is the first.
  CHECK(sliced("from = Sub(b, k4) to = Identity(b)") ==
        "b = Shape<start=1 end=2>(x); from = Sub(b, [4]); y = Slice(x, from, [end], [1])");
  const std::string_view long_enough[] = {"m >= 4"};
  CHECK(sliced("from = Sub(b, k4) to = Identity(b)", {.assumptions = long_enough}) == "y = Slice(x, [-4], [end], [1])");
}

TEST_CASE("the last index is -1 where the opset allows") {
  const std::string_view nodes = "i = Sub(b, k1) y = Gather<axis=1>(x, i)";
  CHECK(with_dims_of_x(11, "float[n, m, 8] x", nodes) == "y = Gather(x, [-1])");
  CHECK(with_dims_of_x(10, "float[n, m, 8] x", nodes) ==
        "s = Shape(x); b = Gather(s, [1]); i = Sub(b, [1]); y = Gather(x, i)");
}

TEST_CASE("a Split into equal parts needs no lengths") {
  const std::string_view nodes = "h = Div(b, k2) l = Concat<axis=0>(h, h) y, z = Split<axis=1>(x, l)";
  CHECK(with_dims_of_x(13, "float[n, m, 8] x", nodes) == "y, z = Split(x)");
  CHECK(with_dims_of_x(18, "float[n, m, 8] x", nodes) == "y, z = Split<num_outputs=2>(x)");
  CHECK(contains(
      with_dims_of_x(13, "float[n, m, 8] x", "h = Sub(b, k1) l = Concat<axis=0>(h, k1) y, z = Split<axis=1>(x, l)"),
      "Split(x, l)"));
}

TEST_CASE("a Resize gets scales only where they are exact") {
  CHECK(with_dims_of_x(13, "float[n, m, 8] x", "d = Mul(b, k2) t = Concat<axis=0>(a, d, k4) y = Resize(x, , , t)") ==
        "y = Resize(x, , [1.00 2.00 0.50])");
  CHECK(contains(with_dims_of_x(13, "float[n, m, 12] x", "t = Concat<axis=0>(a, b, k4) y = Resize(x, , , t)"), ", t)"));
}

TEST_CASE("what provably does nothing goes") {
  for (const std::string_view idle :
       {"v = Reshape(x, s)", "v = Expand(x, s)", "v = Slice(x, k0, b, k1)", "v = Cast<to=1>(x)", "v = Identity(x)",
        "p = Sub(s, s) q = Concat<axis=0>(p, p) v = Pad(x, q)", "v = Transpose<perm=[0, 1, 2]>(x)",
        "e = Slice(x, k0, k0, k1) v = Concat<axis=1>(e, x)", "u = Unsqueeze(x, k1) v = Reshape(u, s)"}) {
    CAPTURE(idle);
    CHECK(with_dims_of_x(17, "float[n, m, 8] x", std::string(idle) + " y = Relu(v)") == "y = Relu(x)");
  }
  CHECK(with_dims_of_x(17, "float[n, m, 8] x", "y = Reshape(x, s)") == "y = Identity(x)");
}

TEST_CASE("a node that keeps the shape but moves the elements stays") {
  CHECK(folded_listing(
            17,
            "(float[n] x) => (y) <int64[1] last = {-1}, int64[1] far = {-9223372036854775807}, int64[1] k0 = {0}>"
            "{ v = Slice(x, last, far, k0, last) y = Relu(v) }")
            .starts_with("v = Slice("));
  CHECK(folded_listing(17, "(float[n] x) => (y) <int64[2] shift = {1, -1}> { v = Pad(x, shift) y = Relu(v) }") ==
        "v = Pad(x, [1 -1]); y = Relu(v)");
  CHECK(folded_listing(17, "(float[n, n] x) => (y) { v = Transpose<perm=[1, 0]>(x) y = Relu(v) }") ==
        "v = Transpose(x); y = Relu(v)");
}

TEST_CASE("an Expand goes if its reader broadcasts anyway") {
  CHECK(with_dims_of_x(17, "float[n, m, 8] x, float[m, 1] w", "e = Expand(w, s) y = Add(x, e)") == "y = Add(x, w)");
  CHECK(with_dims_of_x(17, "float[n, m, 8] x, float[m, 1] w", "e = Expand(w, s) y = Add(w, e)") ==
        "s = Shape(x); e = Expand(w, s); y = Add(w, e)");
}

TEST_CASE("a ScatterND over the whole grid in order is its updates") {
  const auto scattered = [](std::string_view order) {
    return folded_listing(
        17, std::string(
                "(float[n, n] x, float[n, n] u) => (y) <int64 zero = {0}, int64 one = {1}, int64[1] k1 = {1}, "
                "int64[1] k2 = {2}> { s = Shape(x) n = Gather(s, zero) r = Range(zero, n, one) c = Unsqueeze(r, k1) "
                "rows = Expand(c, s) columns = Expand(r, s) i = Unsqueeze(rows, k2) j = Unsqueeze(columns, k2) "
                "grid = Concat<axis=2>(")
                .append(order)
                .append(") v = ScatterND(x, grid, u) y = Relu(v) }"));
  };
  CHECK(scattered("i, j") == "y = Relu(u)");
  CHECK(contains(scattered("j, i"), "ScatterND"));
}

}  // namespace symshape::test
