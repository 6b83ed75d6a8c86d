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
  const Inferred model(
      17, "(float[n] x, float[n] v) => (int64[1, hits] a, int64[1, hits] b) { a = NonZero(x)  b = NonZero(v) }");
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

TEST_CASE("a written formula is no conflict, though it parses to another normal form") {
  const Inferred model(21, R"((float[n] x) => (y) <int64[1] three = {3}, int64[1] five = {5}>
      { s = Shape(x)  long = Greater(s, three)  k = Where(long, five, three)  y = ConstantOfShape(k) })");
  CHECK(Inferred(model.written(), {.declared = Declared::strict}).errors() == "");
}

TEST_CASE("a dim conflicts only if some sizes that run show it") {
  const auto warnings = [](const std::string& declared, const Options& options = {}) {
    return Inferred(21, "(float[n] x, float[m] z) => (float[\"" + declared + "\"] y) { y = Relu(x) }", options)
        .warnings();
  };
  CHECK(warnings("n*min(1, max(0, n - 3)) + n*min(1, max(0, 4 - n))") == "");
  CHECK(warnings("(n*n + n) % 2 + n") == "");
  for (const char* wrong : {"m", "min(n, 512)", "max(n, 2)", "max(n, m)", "min(n, m)", "8*(n // 8)", "min(n, 100000)"})
    CHECK_MESSAGE(warnings(wrong) != "", wrong);
  const std::string_view multiple[] = {"n % 128 == 0"};
  CHECK(warnings("8*(n // 8)", {.assumptions = multiple}) == "");
  CHECK(warnings("min(n, 512)", {.assumptions = multiple}) != "");
}

TEST_CASE("in a branch, a declaration is held against what is true there") {
  const auto warnings = [](const std::string& condition, const std::string& declared) {
    return Inferred(21, R"((float[n] x, float[m] z, bool flag) => (y) <int64 four = {4}> {
        size = Size(x)  is_four = Equal(size, four)
        y = If()" + condition +
                            ") <then_branch = a () => (float[" + declared + R"(] t) {
              u = Unsqueeze(x, axes)  v = Unsqueeze(z, axes)  both = Concat<axis = 0>(u, v)  t = Relu(x) },
            else_branch = b () => (e) { e = Relu(x) }>
        axes = Constant<value = int64[1] {0}>() })")
        .warnings();
  };
  CHECK(warnings("is_four", "4") == "");
  CHECK(warnings("is_four", "n") == "");
  CHECK(warnings("is_four", "5") != "");
  CHECK(warnings("flag", "m") == "");
  CHECK(warnings("flag", "4") != "");
}

TEST_CASE("conflicts of one cause give one warning, with a count") {
  const Inferred model(17, R"((float[batch, 4] x, float[n] z) => (float[2, 4] y, float[1, 4] w, int64[n] u, float[7] v)
      <float[1, 4] a> { a = Relu(x)  b = Neg(a)  y = Concat<axis = 0>(b, b)  w = Abs(x)  u = Relu(z)  v = Neg(z) })");
  CHECK(model.warnings() ==
        "'a' is declared as float[1, 4], but is float[batch, 4]; likewise 2 more values; "
        "'u' is declared as int64[n], but is float[n]; 'v' is declared as float[7], but is float[n]");
}

TEST_CASE("a kept rank that cannot always hold gets a warning, and never an error") {
  const std::string graph = "(float[batch, 1] x) => (float y) { s = Squeeze(x)  y = Sigmoid(s) }";
  const Inferred model(16, graph, {.declared = Declared::strict});
  CHECK(model.errors() == "");
  CHECK(contains(model.warnings(), "'y' is declared as float[], but its rank differs from run to run: Squeeze"));
  CHECK(Inferred(model.written()).model().find_value("y").declared_type().rank() == 0);
  CHECK(contains(Inferred(16, R"((float[n] x, bool c) => (float[k] y) { y = If(c) <
      then_branch = a () => (t) { t = Relu(x) }, else_branch = b () => (e) { e = Flatten(x) }> })")
                     .warnings(),
                 "its rank differs"));
  // Only the runs in which `y` is a matrix get past Gemm.
  CHECK(Inferred(16, "(float[n, 4] x, float[4, 4] w) => (float[n, 4] y, z) { y = Squeeze(x)  z = Gemm(y, w) }")
            .warnings() == "");
  // Whatever Squeeze leaves, the sum has rank 2.
  CHECK(
      Inferred(16, "(float[n, 1] x, float[1, 1] z) => (float[1, n] y) { s = Squeeze(x)  y = Add(s, z) }").warnings() ==
      "");
}

TEST_CASE("a main output keeps its rank where its sizes are stale") {
  const Inferred model(17, "(float[n] x) => (float[n, 3] y) { y = vendor.Op(x) }", {.declared = Declared::ignore});
  const Inferred written(model.written());
  CHECK(written.model().find_value("y").declared_type().rank() == 2);
  CHECK(written_dim(model, "y", 1) == "");
}

TEST_CASE("a subgraph that is not inferred keeps its interface") {
  const auto declared = [](const Inferred& model, std::string_view name) {
    const Inferred written(model.written());
    for (size_t i = 0; i < written.model().value_count(); ++i) {
      const Value value = written.model().value(i);
      if (value.name() != name || !value.declared_type().rank()) continue;
      return "rank " + std::to_string(*value.declared_type().rank()) + ", last " +
             std::to_string(value.declared_type().dim(1).size.value_or(-1));
    }
    return std::string("no shape");
  };
  const std::string search = R"((float[n, 4] x) => (y) {
      y = vendor.Search(x) <decoder = d (float[b, 4] state) => (float[b, 4] next) { next = Relu(state) }> })";
  const std::string loop = R"((float[n, 4] x) => (y) <int64 four = {4}, bool go = {1}> {
      size = Size(x)  trips = Sub(size, four)
      y = Loop(trips, go, x) <body = b (int64 i, bool c, float[k, 4] state) => (bool d, float[l, 4] next) {
        d = Identity(c)  next = Concat<axis = 0>(state, x) }> })";
  const SymbolSize sizes[] = {{"n", 1}};
  const InputShape shapes[] = {{"x", "1,4"}};
  for (const char* name : {"state", "next"}) {
    CHECK(declared(Inferred(21, search, {.sizes = sizes}), name) == "rank 2, last 4");
    CHECK(declared(Inferred(21, search, {.input_shapes = shapes}), name) == "rank 2, last 4");
    CHECK(declared(Inferred(21, search, {.declared = Declared::ignore}), name) == "rank 2, last 4");
    CHECK(declared(Inferred(21, loop, {.sizes = sizes}), name) == "rank 2, last 4");
    CHECK(declared(Inferred(21, loop, {.input_shapes = shapes}), name) == "rank 2, last -1");
  }
}

TEST_CASE("sizes that ONNX Runtime runs but does not load are not written") {
  const std::string graph = "(float[n, k] a, float[2, 3] b) => (y) { y = Concat<axis = 0>(a, b) }";
  const SymbolSize other_width[] = {{"n", 0}, {"k", 5}};
  const Inferred model(21, graph, {.sizes = other_width});
  CHECK(model["y"] == "float[2, 3]");
  CHECK(contains(model.warnings(), "keeps its shapes as they were"));
  CHECK(written_dim(model, "a", 1) == "k");
  const SymbolSize same_width[] = {{"n", 0}, {"k", 3}};
  CHECK(written_dim(Inferred(21, graph, {.sizes = same_width}), "a", 1) == "3");
}

TEST_CASE("the assumption that would mend a declaration is given in solved form") {
  const Inferred model(
      17,
      "(float[seq] x) => (y) <int64[1] size = {96}, int64[1] end = {9223372036854775807}, float[seq] tail> {"
      " table = ConstantOfShape(size)  n = Shape(x)  start = Sub(size, n)  tail = Slice(table, start, end)  y = Add(x, "
      "tail) }");
  CHECK(model.warnings().ends_with("assume seq <= 96"));
}

TEST_CASE("a model whose dead subgraph fails on its initializers alone keeps its shapes") {
  const Inferred model(21,
                       "(float[n] x) => (y) <int64[5] size = {1, 2, 3, 4, 5}, int64[1] first = {0}, int64 one = {1}> {"
                       " a = Relu(x)  count = Size(a)  never = Less(count, one)"
                       " y = If(never) <then_branch = t () => (u) { u = Squeeze(size, first) }, else_branch = e () => "
                       "(v) { v = Identity(size) }> }");
  CHECK(model.warnings() == "");
  CHECK(Inferred(model.written()).model().find_value("a").declared_type().rank() == 1);
}

TEST_CASE("no shape is written that makes a loader refuse a subgraph that never runs") {
  const auto around = [](const std::string& width, const std::string& nodes) {
    return "(float[n, k] x) => (y) <int64[1] last = {1}, int64[1] five = {5}, int64 one = {1}> {"
           " s = Shape<end = 1>(x)  m = Shape<start = 1>(x)  none = Sub(m, m)  w = " +
           width +
           "  to = Concat<axis = 0>(s, w)  a = ConstantOfShape(to)  b = Relu(a)  beside = Relu(x)"
           " size = Size(x)  never = Less(size, one)"
           " r = If(never) <then_branch = t () => (u) { " +
           nodes + " }, else_branch = e () => (v) { v = Identity(b) }>  y = Relu(r) }";
  };
  const auto has_shape = [](const Inferred& model, std::string_view value) {
    const Inferred written(model.written());
    return written.model().find_value(value).declared_type().rank().has_value();
  };
  const std::string nested = R"(always = Not(never)
    u = If(always) <then_branch = p () => (c) { c = Identity(b) }, else_branch = q () => (d) { d = Squeeze(b, last) }>)";
  for (const std::string& nodes : {std::string("u = Squeeze(b, last)"), nested}) {
    const Inferred model(21, around("Add(none, five)", nodes));
    CHECK(model["b"] == "float[n, 5]");
    CHECK(model.requirements() == "");
    CHECK(contains(model.warnings(), "the values that lead to it get no shapes"));
    CHECK(!has_shape(model, "b"));
    CHECK(!has_shape(model, "a"));
    CHECK(written_dim(model, "beside", 1) == "k");
    CHECK(written_dim(model, "y", 1) == "5");
    CHECK(Inferred(model.written()).written() == model.written());
  }
  // A loader reads no formula, and has nothing against a branch that could run.
  for (const std::string& graph : {around("Add(m, five)", "u = Squeeze(b, last)"),  //
                                   around("Add(none, five)", "u = Neg(b)")}) {
    const Inferred model(21, graph);
    CHECK(model.warnings() == "");
    CHECK(written_dim(model, "b", 0) == "n");
  }
}

TEST_CASE("a declaration that fails only at a size of 1 gets one warning, with what to assume") {
  const auto declaring = [](const std::string& length, const Options& options) {
    return Inferred(17,
                    "(float[past] k, float[seq] x, float[total] mask) => (float[" + length +
                        "] c, float[total] y) "
                        "{ c = Concat<axis = 0>(k, x) y = Add(c, mask) }",
                    options);
  };
  const Inferred corner = declaring("total", {.declared = Declared::strict});
  CHECK(corner.errors() == "");
  CHECK(corner.warnings() ==
        "'c' and 1 more are declared with total, which is right except at a size of 0 or 1; "
        "to rule that out, assume total == past + seq");
  const std::string_view advised[] = {"total == past + seq"};
  CHECK(declaring("total", {.assumptions = advised}).warnings() == "");
  CHECK(contains(declaring("seq", {.declared = Declared::strict}).errors(), "'c' is declared as float[seq]"));
}
