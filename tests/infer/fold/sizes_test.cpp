#include "fold/listing.hpp"

namespace symshape::test {

TEST_CASE("a constant size tensor becomes an initializer under its own name") {
  const Inferred folded = written_fold(Inferred(17, R"((float[n, 6] x) => (y) <int64[1] k1 = {1}> {
    s = Shape(x) width = Gather(s, k1) y = ConstantOfShape(width) })"));
  CHECK(folded.model().find_value("width").initializer());
  CHECK(folded.model().node_count() == 1);
  CHECK(folded_listing(17, "(float[n, 6] x) => (s) { s = Shape<start=1>(x) }") == "s = Constant([6])");
}

TEST_CASE("with every size set, only sizes that depend on contents are read") {
  const SymbolSize sizes[] = {{"n", 3}};
  CHECK(folded_listing(17, R"((float[n] x) => (y, z) {
    s = Shape(x) y = ConstantOfShape(s) i = NonZero(x) t = Shape(i) z = ConstantOfShape(t) })",
                       {.sizes = sizes}) ==
        "y = ConstantOfShape([3]); i = NonZero(x); t = Shape(i); z = ConstantOfShape(t)");
}

TEST_CASE("a size is computed once, from the earliest shape that has it") {
  CHECK(folded_listing(13, R"((float[n, m] x) => (y) <int64 k1 = {1}, int64[1] k0 = {0}> {
    p = Relu(x) s = Shape(p) a = Gather(s, k1) u = Unsqueeze(a, k0) ones = ConstantOfShape(u)
    q = Exp(p) t = Shape(q) b = Gather(t, k1) v = Unsqueeze(b, k0) again = ConstantOfShape(v)
    y = Sum(q, ones, again) })") ==
        "p = Relu(x); s = Shape(x); u = Gather(s, [1]); ones = ConstantOfShape(u); q = Exp(p); "
        "y = Sum(q, ones, ones)");
}

TEST_CASE("nodes that are there only for their shape go") {
  CHECK(folded_listing(17, "(float[n, m] x) => (s) { t = Transpose(x) r = Relu(t) s = Shape<end=1>(r) }") ==
        "s = Shape<start=1 end=2>(x)");
}

TEST_CASE("sizes that went through floats are computed with integers") {
  CHECK(folded_listing(17, R"((float[n] x) => (y) <float two = {2}> {
    s = Shape(x) f = Cast<to=1>(s) h = Div(f, two) l = Floor(h) y = Cast<to=7>(l) })") ==
        "s = Shape(x); y = Div(s, [2])");
}

TEST_CASE("a quotient that rounds down from below 0 is not left to Div alone") {
  const std::string listing = folded_listing(17, R"((float[n] x, float[m] z) => (y) <float two = {2}> {
    s = Shape(x) t = Shape(z) d = Sub(s, t) f = Cast<to=1>(d) h = Div(f, two) l = Floor(h) i = Cast<to=7>(l) y = Identity(i) })");
  CHECK(
      listing ==
      "s = Shape(x); t = Shape(z); d = Sub(s, t); sizes = Mod(d, [2]); sizes_1 = Sub(d, sizes); y = Div(sizes_1, [2])");
}

TEST_CASE("new nodes keep to the model's opset") {
  const std::string_view graph = R"((float[n, m] x) => (y) <int64[1] k1 = {1}> {
    t = Transpose(x) s = Shape(t) y = Gather(s, k1) })";
  CHECK(folded_listing(15, graph) == "y = Shape<start=0 end=1>(x)");
  CHECK(folded_listing(14, graph) == "sizes = Shape(x); y = Gather(sizes, [0])");
}

TEST_CASE("a scale that follows from a constant size becomes a constant") {
  CHECK(folded_listing(17, R"((float[n, 16] x) => (y) {
    s = Shape<start=1>(x) f = Cast<to=1>(s) r = Sqrt(f) y = Div(x, r) })") == "y = Div(x, [4.00])");
}

TEST_CASE("equal nodes are merged, but not random ones, nor weights") {
  CHECK(folded_listing(17, "(float[n] x) => (y) { a = Exp(x) b = Exp(x) y = Add(a, b) }") ==
        "a = Exp(x); y = Add(a, a)");
  CHECK(folded_listing(17, "(float[n] x) => (y) { a = RandomNormalLike(x) b = RandomNormalLike(x) y = Add(a, b) }") ==
        "a = RandomNormalLike(x); b = RandomNormalLike(x); y = Add(a, b)");
  const Inferred biased = written_fold(Inferred(
      17,
      "(float[n] x) => (y) <float[1] v = {0}, float[1] w = {0}, float[1] dead = {1}> { a = Add(x, v) y = Mul(a, w) }"));
  CHECK(biased.model().graph().initializers().size() == 2);
}

TEST_CASE("a decided If is replaced by its branch, at any depth") {
  const std::string_view graph = R"((float[n, 4] x) => (y) <int64[1] k4 = {4}> {
    w = Shape<start=1>(x) wide = Equal(w, k4) h = Shape<end=1>(x) tall = Greater(h, k4)
    y = If(wide) <then_branch = a () => (p) {
                    p = If(tall) <then_branch = b () => (q) { q = Relu(x) }, else_branch = c () => (r) { r = Neg(x) }> },
                  else_branch = d () => (t) { t = Exp(x) }> })";
  CHECK(folded_listing(17, graph) ==
        "h = Shape<end=1>(x); tall = Greater(h, [4]); y = If<{q = Relu(x)}{r = Neg(x)}>(tall)");
  const std::string_view small[] = {"n <= 4"};
  CHECK(folded_listing(17, graph, {.assumptions = small}) == "y = Neg(x)");
}

TEST_CASE("a loop's body is folded, and nothing moves into it") {
  CHECK(folded_listing(
            17, R"((float[n, m, 4] x, int64 trips) => (y) <int64[1] k0 = {0}, int64[1] k4 = {4}, int64[1] rest = {-1}> {
    rows = Shape<end=1>(x)
    y = Loop(trips, , x) <body = b (i, go, float[n, m, 4] v) => (on, w) {
      on = Identity(go) s = Shape(v) a = Gather(s, k0) t = Concat<axis=0>(a, rest) f = Reshape(v, t)
      e = Softmax(f) z = ConstantOfShape(rows) u = Reshape(e, s) r = ReduceSum<keepdims=0>(z) w = Add(u, r) }> })") ==
        "rows = Shape<end=1>(x); y = Loop<{f = Reshape(v, [0 -1]); e = Softmax(f); z = ConstantOfShape(rows); "
        "u = Reshape(e, [0 -1 4]); r = ReduceSum<keepdims=0>(z); w = Add(u, r); on = Constant(1)}>(trips, , x)");
}

TEST_CASE("a size that grows with a loop comes from its counter") {
  CHECK(folded_listing(17, R"((float[8] x) => (y) <int64 trips = {3}> {
    y = Loop(trips, , x) <body = b (i, go, v) => (on, w) {
      on = Identity(go) s = Shape(v) n = Squeeze(s) f = Cast<to=1>(n) more = Mul(x, f) w = Concat<axis=0>(v, more) }> })")
            .find("Shape") == std::string::npos);
}

TEST_CASE("the requirements of nodes that are gone are stored") {
  const Inferred original(17, "(float[n] x, float[m] z) => (y) { s = Shape(z) v = Reshape(x, s) y = Relu(v) }");
  const Inferred folded = written_fold(original);
  CHECK(listing_of(folded.model().graph()) == "y = Relu(x)");
  const SymbolSize unequal[] = {{"n", 3}, {"m", 4}};
  CHECK(contains(Inferred(folded.model().bytes(), {.sizes = unequal}).errors(), "fails for"));
  // One that a remaining node demands is not.
  const Inferred kept =
      written_fold(Inferred(17, "(float[n] x) => (y) <int64[2] t = {-1, 8}> { u = Identity(x) y = Reshape(u, t) }"));
  CHECK(kept.requirements() == "n % 8 == 0");
  CHECK(!contains(kept.model().bytes(), "symshape."));
}

TEST_CASE("inputs and outputs keep their names and order") {
  const Inferred folded = written_fold(Inferred(
      17, "(float[n] unused, float[n] x) => (b, a, x, s) { a = Exp(x) b = Exp(x) s = Shape(b) dead = Neg(unused) }"));
  std::string names;
  for (const HandleList<Value> values : {folded.model().graph().inputs(), folded.model().graph().outputs()}) {
    for (const Value value : values) names.append(value.name()) += ' ';
  }
  CHECK(names == "unused x b a x s ");
  CHECK(listing_of(folded.model().graph()) == "a = Exp(x); b = Identity(a); s = Shape(unused)");
}

}  // namespace symshape::test
