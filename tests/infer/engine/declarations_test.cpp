#include "infer/support.hpp"

using namespace symshape;
using namespace symshape::test;

namespace {

std::string written_dim(const Inferred& model, std::string_view value, size_t axis) {
  const Inferred written(model.written());
  const DeclaredDim dim = written.model().find_value(value).declared_type().dim(axis);
  return dim.size ? std::to_string(*dim.size) : std::string(dim.name);
}

constexpr const char* stale = "(float[time] x) => (float16[time] y) { y = Concat<axis=0>(x, x) }";

}  // namespace

TEST_CASE("what is inferred wins over a stale declaration") {
  const Inferred model(17, stale);
  CHECK(model["y"] == "float[2*time]");
  CHECK(model.warnings() == "'y' is declared as float16[time], but is float[2*time]");
  CHECK(written_dim(model, "y", 0) == "2*time");
  CHECK(Inferred(model.written()).warnings() == "");
}

TEST_CASE("strict makes a conflict an error, and ignore says nothing") {
  CHECK(contains(Inferred(17, stale, {.declared = Declared::strict}).errors(), "is declared as"));
  CHECK(Inferred(17, stale, {.declared = Declared::ignore}).warnings() == "");
}

TEST_CASE("a declaration in another tool's spelling is no conflict") {
  CHECK(Inferred(17, R"x((float[1, 1, w] x) => (float[1, 1, "floor(w/2 - 1/2) + 1"] y)
                        { y = MaxPool<kernel_shape=[1], strides=[2]>(x) })x")
            .warnings() == "");
}

TEST_CASE("a declared name that is both an input's dim and a formula may mean either") {
  const std::string inputs = R"((float[p] k, float[s] x, float["p + s"] mask) => (float["p + s"] y) )";
  CHECK(Inferred(17, inputs + "{ y = Concat<axis=0>(k, x) }").warnings() == "");
  CHECK(Inferred(17, inputs + "{ y = Relu(mask) }").warnings() == "");
  CHECK(Inferred(17, inputs + "{ y = Relu(x) }").warnings() != "");
}

TEST_CASE("stale sizes are replaced without a warning when the caller fixes a symbol") {
  const SymbolSize sizes[] = {{"batch", 2}};
  const Inferred model(17, "(float[batch] x) => (float[batch] y) { y = Relu(x) }", {.sizes = sizes});
  CHECK(model.warnings() == "");
  CHECK(written_dim(model, "x", 0) == "2");
  CHECK(written_dim(model, "y", 0) == "2");
}

TEST_CASE("an unknown operator's output takes its declared formula, as an assumption") {
  const std::string graph = R"((float[n] x) => (y) <float["2*n"] a> { a = vendor.Twice(x)  y = Concat<axis=0>(a, x) })";
  const Inferred model(17, graph);
  CHECK(model["y"] == "float[3*n]");
  CHECK(contains(model.assumptions(), "a is float[2*n], as declared"));
  CHECK(Inferred(17, graph, {.declared = Declared::ignore})["a"] == "?");
}

TEST_CASE("a declared name names one opaque symbol, and never makes two equal") {
  const Inferred model(17, "(float[n] x) => (int64[1, hits] a, int64[1, hits] b) { a = NonZero(x)  b = NonZero(x) }");
  CHECK(model["a"] == "int64[1, hits]");
  CHECK(model["b"] == "int64[1, nonzero_1]");
  CHECK(Inferred(model.written()).written() == model.written());
}

TEST_CASE("keep_output_names writes the declared names on the outputs alone") {
  const Inferred model(17, "(float[n] x) => (float[twice] y) { a = Concat<axis=0>(x, x)  y = Relu(a) }",
                       {.keep_output_names = true});
  CHECK(written_dim(model, "y", 0) == "twice");
  CHECK(written_dim(model, "a", 0) == "2*n");
}

TEST_CASE("a declaration that says more than inference can is kept, unless it may be stale") {
  const std::string graph = "(float[n, 1] x) => (float[k] y) { y = Squeeze(x) }";
  CHECK(written_dim(Inferred(17, graph), "y", 0) == "k");
  CHECK(written_dim(Inferred(17, graph, {.declared = Declared::ignore}), "y", 0) == "");
}
