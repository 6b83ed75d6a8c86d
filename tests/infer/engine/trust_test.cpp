#include "infer/support.hpp"

namespace symshape::test {
namespace {

constexpr Options trusting{.declared = Declared::trust};
constexpr const char* named_mask =
    R"((float[past] k, float[seq] x, float["past + seq"] mask) => (y) { c = Concat<axis = 0>(k, x) y = Add(c, mask) })";

TEST_CASE("trusted declarations fill ranks and sizes, and are listed") {
  const std::string graph = "(float[n] x, int64[r] s) => (y) <float[n, 4] t> { t = Reshape(x, s) y = Transpose(t) }";
  CHECK(Inferred(17, graph)["y"] == "float[...]");
  const Inferred model(17, graph, trusting);
  CHECK(model["y"] == "float[4, n]");
  CHECK(model.assumptions() == "n, r >= 1; t is float[n, 4], as declared");
  const Inferred again(model.written(), {.declared = Declared::strict});
  CHECK(again["y"] == "float[4, n]");
  CHECK(again.written() == model.written());
}

TEST_CASE("a trusted size reaches every value that has its opaque symbol") {
  const Inferred model(17, "(float[n] x) => (int64[3, 1] y) { z = NonZero(x) y = Transpose(z) }", trusting);
  CHECK(model["z"] == "int64[1, 3]");
  CHECK(model.unknowns() == "");
}

TEST_CASE("equal declared names are one trusted size") {
  const Inferred model(17,
                       "(float[n] x, int64[r] s, int64[r] u) => (y) <float[k, 2] a, float[k, 1] b> "
                       "{ a = Reshape(x, s) b = Reshape(x, u) y = Add(a, b) }",
                       trusting);
  CHECK(model["y"] == "float[k, 2]");
}

TEST_CASE("trust never overrides what is inferred") {
  const Inferred closed(17, "(float[n] x) => (float[3] y) { y = Relu(x) }", trusting);
  CHECK(closed["y"] == "float[n]");
  CHECK(closed.assumptions() == "n >= 1");
  CHECK(contains(closed.warnings(), "is declared as float[3]"));
  const Inferred bounded(17, "(float[4] x) => (int64[1, 5] y) { y = NonZero(x) }", trusting);
  CHECK(bounded["y"] == "int64[1, nonzero_0]");
  const InputShape shapes[] = {{"x", "m"}};
  const Inferred stale(17, "(float[4] x) => (int64[1, 3] y) { y = NonZero(x) }",
                       {.input_shapes = shapes, .declared = Declared::trust});
  CHECK(stale["y"] == "int64[1, nonzero_0]");
}

TEST_CASE("an input's dim that is named like a formula is trusted to equal it") {
  const Inferred model(17, named_mask, trusting);
  CHECK(model["y"] == model["c"]);
  CHECK(model.requirements() == "");
  CHECK(model.assumptions() == "seq >= 1; `past + seq` == past + seq");
  CHECK(Inferred(model.written()).requirements() == "");
  CHECK(Inferred(model.written()).written() == model.written());

  const SymbolSize sizes[] = {{"past", 2}, {"seq", 3}, {"past + seq", 1}};
  CHECK(Inferred(17, named_mask, {.sizes = {sizes, 2}, .declared = Declared::trust})["mask"] == "float[5]");
  CHECK(contains(Inferred(17, named_mask, {.sizes = sizes, .declared = Declared::trust}).errors(), "is trusted"));
  CHECK(Inferred(17, R"((float["a-b", "7", a] x) => (y) { y = Relu(x) })", trusting).assumptions() == "a-b, 7, a >= 1");
}

}  // namespace
}  // namespace symshape::test
