// Single elements and the extremes of positions of any length.
#include "infer/support.hpp"

namespace symshape::test {
namespace {

// `p` is 0 to n - 1.
Inferred with_positions(const std::string& nodes, const std::string& length = "n") {
  return graph_of(18,
                  "float[" + length +
                      "] x, float[63] table | int64 zero = {0}, int64 one = {1}, int64 two = {2}, int64[1] v0 = {0}, "
                      "int64[1] v1 = {1}, int64[1] v2 = {2}, int64[1] last = {-1}, float[1] seven = {7}, "
                      "int64[1] end = {9223372036854775807}",
                  "s = Shape(x) n = Squeeze(s) p = Range(zero, n, one) " + nodes);
}

std::string element_of(const std::string& nodes, const std::string& length = "n") {
  return with_positions(nodes + " i = Cast<to=7>(e) y = ConstantOfShape(i)", length)["y"];
}

TEST_CASE("one element of a Range") {
  CHECK(element_of("e = Gather(p, last)") == "float[n - 1]");
  CHECK(element_of("e = Gather(p, v2)") == "float[2]");
  CHECK(element_of("e = Slice(p, last, end)") == "float[n - 1]");
  CHECK(element_of("m = Mul(p, two) d = Sub(n, m) e = Gather(d, v0)") == "float[n]");
  CHECK(element_of("u = Unsqueeze(p, v0) g = Gather<axis=1>(u, last) e = Gather(g, zero)") == "float[n - 1]");
  CHECK(element_of("u = Unsqueeze(p, v0) g = Gather(u, zero) e = Gather(g, last)") == "float[n - 1]");
  CHECK(
      element_of("a = Cast<to=1>(zero) b = Cast<to=1>(n) c = Cast<to=1>(one) r = Range(a, b, c) e = Gather(r, last)") ==
      "float[n - 1]");
  // These have the ends of a Range, and other elements between them.
  CHECK(element_of("d = Div(p, two) e = Gather(d, v1)") == "float[constantofshape_0]");
  CHECK(element_of("t = Tile(p, v2) e = Gather(t, s)") == "float[constantofshape_0]");
}

TEST_CASE("positions that are cast, cut and joined") {
  const std::string joined = "f = Cast<to=1>(p) c = Slice(f, v0, end, v0, v2) j = Concat<axis=0>(seven, c) ";
  CHECK(element_of(joined + "e = Gather(j, v0)") == "float[7]");
  CHECK(element_of(joined + "e = Gather(j, v2)") == "float[2]");
  CHECK(element_of(joined + "k = Slice(j, v1, end) e = Gather(k, v0)") == "float[0]");
  for (const int length : {1, 6, 41, 100, 301}) {
    CHECK(element_of(joined + "e = Gather(j, last)", std::to_string(length)) ==
          "float[" + std::to_string((length - 1) / 2 * 2) + "]");
  }
}

TEST_CASE("positions that a loop or a branch changes are forgotten") {
  const Inferred loop = with_positions(R"(l = Loop(n, "", p) <body = b(t, c, v) => (c, next) {
      next = Add(v, one) g = Gather(v, v0) inner = ConstantOfShape(g) }> e = Gather(l, v0) y = ConstantOfShape(e))");
  CHECK(contains(loop["inner"], "constantofshape"));
  CHECK(contains(loop["y"], "constantofshape"));
  CHECK(contains(element_of(R"(c = Less(n, two) k = If(c) <then_branch = t() => (a) { a = Add(p, one) },
      else_branch = f() => (b) { b = Add(p, two) }> e = Gather(k, v0))"),
                 "constantofshape"));
}

TEST_CASE("indices that follow from sizes must lie in their table") {
  const auto required = [](const std::string& nodes) {
    return with_positions("q = Unsqueeze(p, v1) " + nodes + " y = Gather(table, i)").requirements();
  };
  CHECK(required("d = Sub(q, p) m = Sub(n, one) i = Add(d, m)") == "n <= 32");
  CHECK(required("i = Add(q, p)") == "n <= 32");
  CHECK(required("i = Neg(p)") == "n <= 64");
  CHECK(required("i = Div(p, two)") == "n <= 126");
  CHECK(required("i = Clip(p, two)") == "n <= 63");
  CHECK(required("i = Min(p, two)").empty());
  // Along one axis, the greatest of one operand never meets the least of the other.
  CHECK(required("i = Sub(p, p)").empty());
}

TEST_CASE("OneHot's elements") {
  const auto hot = [](int opset, const std::string& index) {
    return y_of(opset, "float[n] x | int64[1] one = {1}, int64 depth = {3}, int64 i = {" + index + "}",
                "s = Shape(x) v = Concat<axis=0>(one, s) h = OneHot(i, depth, v) y = ConstantOfShape(h)");
  };
  CHECK(hot(11, "1") == "float[1, n, 1]");
  CHECK(hot(11, "-1") == "float[1, 1, n]");
  CHECK(hot(11, "3") == "float[1, 1, 1]");
  CHECK(hot(11, "-4") == "float[1, 1, 1]");
  CHECK(contains(hot(9, "-1"), "constantofshape_0"));
}

}  // namespace
}  // namespace symshape::test
