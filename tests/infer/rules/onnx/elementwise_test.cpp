#include "infer/semantics.hpp"

using namespace symshape::test;

namespace {

// The size that `nodes` compute as `r` from `s`, the shape of float[n].
std::string computed(const std::string& constants, const std::string& nodes) {
  return y_of(18, "float[n] x" + (constants.empty() ? "" : " | " + constants),
              "s = Shape(x) " + nodes + " y = ConstantOfShape(r)");
}

}  // namespace

TEST_CASE("opset 28 adds SwiGLU, signed shifts and a floored Mod of floats") {
  const Inferred gated = graph_of(28, "float[n, 4] a, float[n, m] b", "y = SwiGLU(a, b)");
  CHECK(gated["y"] == "float[n, 4]");
  CHECK(gated.warnings() == "");
  CHECK(y_of(28, "float[] a, float[n, 4] b", "y = SwiGLU(a, b)") == "float[n, 4]");
  check_error(28, "float[n, 4] a, float[n, 1] b", "y = SwiGLU(a, b)", "must have 4");
  CHECK(y_of(28, "float x | int64[1] a = {-7}, int64[1] b = {1}",
             R"(s = BitShift<direction = "RIGHT">(a, b) t = Neg(s) y = Expand(x, t))") == "float[4]");
  CHECK(y_of(28, "float x | float[1] a = {-7}, float[1] b = {5}",
             "m = Mod(a, b) t = Cast<to = 7>(m) y = Expand(x, t)") == "float[expand_0]");
}

TEST_CASE("a broadcast takes the dim that cannot be 1") {
  const Inferred model = graph_of(17, "float[n, 1] a, float[4, m] b", "y = Add(a, b)");
  CHECK(model["y"] == "float[4, m]");
  CHECK(model.requirements() == "n in (1, 4)");
  check_error(17, "float[3] a, float[4] b", "y = Add(a, b)", "dims 3 and 4 do not broadcast");
}

TEST_CASE("a broadcast does not make two symbols equal") {
  CHECK(y_of(17, "float[a] x, float[b] z", "y = Mul(x, z)") == "float[max(a, b)]");
}

TEST_CASE("0 against 1 broadcasts to 0") {
  const std::string_view may_be_empty[] = {"a >= 0"};
  const Inferred model = graph_of(17, "float[a] x, float[b] z", "y = Mul(x, z)", {.assumptions = may_be_empty});
  CHECK(model["y"] == "float[min(a, 1)*max(a, b)]");
}

TEST_CASE("auto_merge assumes that broadcast symbols are equal, and says so") {
  const Inferred model = graph_of(17, "float[a] x, float[b] z", "y = Mul(x, z)", {.auto_merge = true});
  CHECK(model["y"] == "float[a]");
  CHECK(contains(model.assumptions(), "a == b"));
  CHECK(model.requirements() == "");
}

TEST_CASE("before opset 7 the first input gives the shape") {
  CHECK(y_of(6, "float[n, 3, 4] a, float[3] b", "y = Add<broadcast=1, axis=1>(a, b)") == "float[n, 3, 4]");
  check_error(6, "float[n, 3] a, float[3] b", "y = Add(a, b)", "one rank");
  CHECK(graph_of(6, "float[3] a, float[n] b", "y = Add<broadcast=1, axis=4>(a, b)").requirements() == "n == 1");
  check_error(6, "float[3] a, float[3] b", "y = Add<broadcast=1, axis=4>(a, b)", "must have one element");
}

TEST_CASE("integer division truncates, and Mod takes the sign that it is told to") {
  CHECK(computed("int64 two = {2}", "r = Div(s, two)") == "float[n // 2]");
  CHECK(computed("int64 two = {2}", "m = Neg(s)  q = Div(m, two)  r = Neg(q)") == "float[n // 2]");
  CHECK(computed("int64[1] a = {-7}, int64 b = {3}", "r = Mod(a, b)") == "float[2]");
  CHECK(computed("int64[1] a = {-7}, int64 b = {3}", "m = Mod<fmod=1>(a, b)  r = Abs(m)") == "float[1]");
}

TEST_CASE("a power of a size is assumed to be exact in a double") {
  const Inferred model =
      graph_of(17, "float[n] x | int64 two = {2}", "s = Shape(x) p = Pow(s, two) y = ConstantOfShape(p)");
  CHECK(model["y"] == "float[n*n]");
  CHECK(model.assumptions() == "n >= 1; n <= 94906265");
}

TEST_CASE("operands must broadcast even beside one without a rank") {
  const Inferred model = graph_of(17, "float[] a, float[2] b, float[n] c", "y = Sum(a, b, c)");
  CHECK(model["y"] == "float[...]");
  CHECK(model.requirements() == "n <= 2");
}

TEST_CASE("integers wrap in their own type") {
  CHECK(computed("int64[1] big = {4294967301}", "c = Cast<to=6>(big)  r = Cast<to=7>(c)") == "float[5]");
  CHECK(computed("", "c = Cast<to=2>(s)  r = Cast<to=7>(c)") == "float[n % 256]");
  CHECK(computed("", "c = Cast<to=6>(s)  r = Cast<to=7>(c)") == "float[n]");
}

TEST_CASE("a large product of sizes is taken not to overflow") {
  const std::string count = "s = Shape(x)  p = ReduceProd(s) ";
  CHECK(y_of(13, "float[a, b, 151936] x", count + "y = ConstantOfShape(p)") == "float[151936*a*b]");
  CHECK(y_of(13, "float[a, 150528] x", count + "c = Cast<to=6>(p)  r = Cast<to=7>(c)  y = ConstantOfShape(r)") ==
        "float[150528*a]");
}

TEST_CASE("comparisons and Where select sizes") {
  CHECK(computed("int64 cap = {8}", "c = Less(s, cap)  r = Where(c, s, cap)") == "float[min(n, 8)]");
  CHECK(computed("int64 minus = {-1}, int64 one = {1}", "c = Equal(s, minus)  r = Where(c, one, s)") == "float[n]");
}

TEST_CASE("a size survives exact float arithmetic and one rounding") {
  const std::string as_float = "f = Cast<to=1>(s) ";
  CHECK(computed("float k = {2}", as_float + "h = Div(f, k)  c = Ceil(h)  r = Cast<to=7>(c)") == "float[(n + 1) // 2]");
  CHECK(computed("float k = {3}", as_float + "h = Div(f, k)  r = Cast<to=7>(h)") == "float[n // 3]");
  CHECK(computed("float k = {0.7}", as_float + "h = Mul(f, k)  r = Cast<to=7>(h)") == "float[7*n // 10]");
}

TEST_CASE("a size that float rounding could move is opaque") {
  const std::string scale = "s = Shape(x)  f = Cast<to=1>(s)  h = Mul(f, k)  r = Cast<to=7>(h)  y = ConstantOfShape(r)";
  const Inferred symbolic = graph_of(18, "float[n] x | float k = {1.3}", scale);
  CHECK(symbolic["y"] == "float[constantofshape_0]");
  CHECK(contains(symbolic.unknowns(), "floating-point"));
  CHECK(y_of(18, "float[90] x | float k = {1.3}", scale) == "float[116]");
  CHECK(y_of(18, "float[10] x | float k = {0.7}", scale) == "float[7]");
}

TEST_CASE("the bound for exact floats is listed only when a size comes of it") {
  const std::string inputs = "float[n] x | float k = {2}";
  const std::string halve = "s = Shape(x)  f = Cast<to=1>(s) ";
  CHECK(graph_of(18, inputs, halve + "y = Div(f, k)").assumptions() == "n >= 1");
  CHECK(graph_of(18, inputs, halve + "h = Div(f, k)  y = Cast<to=7>(h)").assumptions() == "n >= 1; n <= 8388607");
}

TEST_CASE("float arithmetic that rounds at everyday sizes has no closed form") {
  const auto size_of = [](const std::string& product) {
    return y_of(18, "float[n] x | float k = {4}",
                "s = Shape(x)  f = Cast<to=1>(s) " + product + " i = Cast<to=7>(p)  y = ConstantOfShape(i)");
  };
  CHECK(size_of("p = Mul(f, f)") == "float[n*n]");
  CHECK(size_of("q = Mul(f, k)  p = Mul(q, f)") == "float[constantofshape_0]");
}

TEST_CASE("malformed elementwise nodes") {
  check_error(17, "float[n] x", "y = Add(x)", "the number of inputs is 1, but must be 2");
  check_error(17, "float[n] x", "y, z = Relu(x)", "the number of outputs is 2");
  check_error(17, "float[n] x", "y = Cast(x)", "attribute 'to' is required");
  check_error(17, "float[n] x", "y = Cast<to=1.0>(x)", "is of type float, but must be int");
  check_error(17, "uint8[n] x", R"(y = BitShift<direction="UP">(x, x))", "must be one of LEFT RIGHT");
  check_error(17, "seq(float[n]) x", "y = Relu(x)", "must be a tensor");
}

TEST_CASE("an integer divisor must not be 0") {
  const std::string inputs =
      "float[n] x, int64[m] many | int64[1] one = {1}, int64[1] eight = {8}, int64[1] zero = {0}";
  const std::string less = "s = Shape(x) d = Sub(s, one) ";
  const Inferred model = graph_of(17, inputs, less + "q = Div(eight, d) y = ConstantOfShape(q)");
  CHECK(model["y"] == "float[8 // (n - 1)]");
  CHECK(model.requirements() == "2 <= n");
  CHECK(graph_of(17, inputs, less + "y = Mod(many, d)").requirements() == "2 <= n");
  check_error(17, inputs, "y = Div(eight, zero)", "divisor must not be 0");
  CHECK(y_of(17, "int64[0] x | int64[1] zero = {0}", "y = Div(x, zero)") == "int64[0]");
  CHECK(y_of(17, "float[n] x | float[1] zero = {0}", "y = Div(x, zero)") == "float[n]");
}

TEST_CASE("ONNX Runtime broadcasts PRelu both ways") {
  check_only_runtime(17, "float[n, 1] x, float[1, 1, 4] k", "y = PRelu(x, k)", "float[1, n, 4]", "the slope");
}

TEST_CASE("float16 arithmetic gives a size only where ONNX Runtime's float32 would give the same") {
  // 14541 is 0.6. The quotient of 102 is 169.97, which float16 rounds to 170.
  const char* divided =
      "s = Shape(x) h = Cast<to=10>(s) q = Div(h, by) f = Floor(q) n = Cast<to=7>(f) y = ConstantOfShape(n)";
  CHECK(y_of(21, "float[102] x | float16 by = {14541}", divided) == "float[constantofshape_0]");
  CHECK(specified_y_of(21, "float[102] x | float16 by = {14541}", divided) == "float[170]");
  CHECK(y_of(21, "float[100] x | float16 by = {14541}", divided) == "float[166]");

  const char* cast = "s = Shape(x) h = Cast<to=10>(s) a = Abs(h) n = Cast<to=7>(a) y = ConstantOfShape(n)";
  CHECK(y_of(21, "float[2049] x", cast) == "float[constantofshape_0]");
  CHECK(specified_y_of(21, "float[2049] x", cast) == "float[2048]");
  CHECK(y_of(21, "float[2050] x", cast) == "float[2050]");

  // 10273 is a little under 1/31. In float16 31 times that is 1, and in float32 it is less.
  const char* scaled =
      "s = Shape(x) m = Min(s, most) h = Cast<to=10>(m) p = Mul(h, by) n = Cast<to=7>(p) y = ConstantOfShape(n)";
  const char* bounded = "float[n] x | int64 most = {50}, float16 by = {10273}";
  CHECK(y_of(21, bounded, scaled) == "float[constantofshape_0]");
  CHECK(specified_y_of(21, bounded, scaled) == "float[min(n // 31, 1)]");
}
