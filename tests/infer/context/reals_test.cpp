// Floating-point arithmetic on sizes that rounds more than once, roots and powers.
#include <cmath>

#include "infer/support.hpp"

namespace symshape::test {
namespace {

// `nodes` make `r` of `f`, which is x's number of elements as a float. Then y has the length `r`.
Inferred through_floats(const std::string& dims, const std::string& constants, const std::string& nodes) {
  return graph_of(
      18, "float[" + dims + "] x | int64[1] all = {-1}, " + constants,
      "v = Reshape(x, all) s = Shape(v) f = Cast<to=1>(s) " + nodes + " i = Cast<to=7>(r) y = ConstantOfShape(i)");
}

bool is_lost(const Inferred& model, Reason reason) {
  return model.inference().unknowns().size() == 1 && model.inference().unknowns()[0].reason == reason;
}

TEST_CASE("exactness is not assumed where that would rule out everyday sizes") {
  CHECK(is_lost(through_floats("n", "float k = {16777216}", "d = Sub(f, k) r = Neg(d)"), Reason::inexact_float));
}

TEST_CASE("a quotient plus a constant") {
  const std::string constants = "float k = {5}, float one = {1}, float half = {0.5}, float fifth = {0.2}";
  const Inferred model = through_floats("n", constants, "d = Sub(f, k) q = Div(d, k) a = Add(q, one) r = Ceil(a)");
  CHECK(model["y"] == "float[(n + 4) // 5]");
  CHECK(contains(model.assumptions(), "n <= 8388602"));
  int64_t misses = 0;
  for (int64_t n = 8388602; n > 0; n -= n > 8300000 ? 1 : 101)
    misses += static_cast<int64_t>(std::ceil((static_cast<float>(n) - 5) / 5 + 1)) != (n + 4) / 5;
  CHECK(misses == 0);

  CHECK(through_floats("n", constants, "q = Div(f, k) r = Add(half, q)")["y"] == "float[(n + 2) // 5]");
  // The sum can be whole though neither term is exact.
  CHECK(is_lost(through_floats("n", constants, "q = Div(f, k) r = Add(q, fifth)"), Reason::inexact_float));
  CHECK(is_lost(through_floats("n", constants, "q = Div(f, k) a = Sub(fifth, q) r = Sign(a)"), Reason::inexact_float));
}

TEST_CASE("a scale with a margin") {
  const std::string constants = "float side = {37}, float margin = {0.1}";
  const Inferred model = through_floats("n", constants, "a = Add(f, margin) q = Div(a, side) r = Mul(q, side)");
  CHECK(model["y"] == "float[n]");
  CHECK(contains(model.assumptions(), "n <= 419430"));
  int64_t misses = 0;
  for (int64_t n = 1; n <= 419430; ++n) misses += static_cast<int64_t>((static_cast<float>(n) + 0.1F) / 37 * 37) != n;
  CHECK(misses == 0);

  CHECK(is_lost(through_floats("n", constants, "q = Div(f, side) r = Mul(q, side)"), Reason::inexact_float));
  CHECK(is_lost(through_floats("n", constants, "a = Add(f, margin) r = Ceil(a)"), Reason::inexact_float));
  CHECK(is_lost(through_floats("n", constants, "r = Sub(f, margin)"), Reason::inexact_float));
}

TEST_CASE("a wider type does not undo a rounding") {
  const Inferred model =
      through_floats("n", "float k = {3}, double by = {1024}", "q = Div(f, k) w = Cast<to=11>(q) r = Mul(w, by)");
  CHECK(contains(model.assumptions(), "n <= 8191"));
}

TEST_CASE("the root of a square") {
  const std::string half = "float half = {0.5}";
  CHECK(through_floats("n, n", half, "r = Sqrt(f)")["y"] == "float[n]");
  CHECK(through_floats("n, n", half, "r = Pow(s, half)")["y"] == "float[n]");
  CHECK(through_floats("a, b, 9, b, a", half, "r = Pow(f, half)")["y"] == "float[3*a*b]");
  CHECK(through_floats("n", "float k = {1}", "d = Sub(k, f) p = Mul(d, d) r = Sqrt(p)")["y"] == "float[n - 1]");
  for (const char* dims : {"n", "a, b", "n, n, 2", "n, n, n"})
    CHECK(is_lost(through_floats(dims, half, "r = Sqrt(f)"), Reason::inexact_float));
  CHECK(is_lost(through_floats("n, n", "float k = {1}", "a = Add(f, k) r = Sqrt(a)"), Reason::inexact_float));
}

TEST_CASE("a power of constants is computed unless its last place decides") {
  const auto power = [](const std::string& base, const std::string& exponent) {
    return through_floats(base, "float e = {" + exponent + "}", "r = Pow(f, e)");
  };
  CHECK(power("190", "0.5")["y"] == "float[13]");
  CHECK(power("196", "0.5")["y"] == "float[14]");
  CHECK(power("16", "1.5")["y"] == "float[64]");
  CHECK(power("1000", "0.75")["y"] == "float[177]");
  // The root is 2896 less 0.7 of the last place.
  CHECK(is_lost(power("8386815", "0.5"), Reason::runtime_rounding));
}

TEST_CASE("rounding is blamed on sizes only if fixing them helps") {
  CHECK(is_lost(through_floats("102", "float16 by = {14541}", "h = Cast<to=10>(s) r = Div(h, by)"),
                Reason::runtime_rounding));
  const Inferred model = graph_of(18, "float[n] x",
                                  "z = NonZero(x) s = Shape<start=1>(z) f = Cast<to=1>(s) r = Sqrt(f) "
                                  "i = Cast<to=7>(r) y = ConstantOfShape(i)");
  REQUIRE(model.inference().unknowns().size() == 2);
  CHECK(model.inference().unknowns()[1].reason == Reason::contents);
}

}  // namespace
}  // namespace symshape::test
