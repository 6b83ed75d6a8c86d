#include <vector>

#include "infer/support.hpp"
#include "symshape/evaluator.hpp"

namespace symshape::test {
namespace {

Value value_named(const Inferred& model, std::string_view name) {
  for (size_t i = 0; i < model.model().value_count(); ++i) {
    if (model.model().value(i).name() == name) return model.model().value(i);
  }
  FAIL("no such value");
  return {};
}

std::string elements_in(const Inferred& model, std::string_view name) {
  std::string text;
  for (const Expr element : model.inference().elements_of(value_named(model, name))) {
    text.append(text.empty() ? "" : ", ").append(element.text());
  }
  return text;
}

Role role_in(const Inferred& model, std::string_view output) {
  return model.inference().role_of(value_named(model, output).producer());
}

bool may_make(const Inferred& model, std::string_view value) {
  return model.inference().may_run(value_named(model, value).graph());
}

TEST_CASE("small integer and boolean tensors show their elements") {
  const Inferred model = graph_of(
      17, "float[n, m] x, int64[1] free | int64[2] k = {2, 1}, int32[3] unused = {7, 8, 9}, float[1] f = {1}",
      "s = Shape(x) t = Mul(s, k) u = Concat<axis = 0>(t, free) b = Equal(k, k) c = Size(x) "
      "ones = ConstantOfShape<value = int64[1] {5}>(k) many = ConstantOfShape<value = int64[1] {5}>(s) y = Neg(free)");
  CHECK(elements_in(model, "t") == "2*n, m");
  CHECK(elements_in(model, "u") == "2*n, m, ?");
  CHECK(elements_in(model, "b") == "1, 1");
  CHECK(elements_in(model, "c") == "n*m");
  CHECK(elements_in(model, "ones") == "5, 5");
  CHECK(elements_in(model, "unused") == "7, 8, 9");
  for (const char* name : {"x", "f", "free", "many", "y"}) CHECK(elements_in(model, name) == "");
  CHECK(model.inference().elements_of(Value()).empty());
}

TEST_CASE("elements gain from what later nodes require") {
  const Inferred model = graph_of(17, "float[n, k] x, float[4, 2] w", "s = Shape(x) y = MatMul(x, w)");
  CHECK(elements_in(model, "s") == "n, 4");
}

TEST_CASE("requirements that rule each other out are an error, in either order") {
  const char* inputs = "float[a, b] x, float[3, 1] w | int64[1] two = {2}";
  CHECK(graph_of(17, inputs, "y = Reshape(x, two) z = MatMul(x, w)").errors() != "");
  CHECK(graph_of(17, inputs, "z = MatMul(x, w) y = Reshape(x, two)").errors() != "");
  const Inferred bounded = graph_of(17, "float[a, b] x | int64[1] two = {2}, int64[1] last = {2}",
                                    "y = Reshape(x, two) z = Gather(x, last)");
  CHECK(bounded.errors() == "the node of 'y' requires a*b == 2, which the other requirements rule out");
}

TEST_CASE("a formula that an opaque size must equal keeps to that size's bounds") {
  const Inferred product =
      graph_of(17, "float[n] x, float[m, 2] w", "a = NonZero(x) b = Cast<to = 1>(a) y = MatMul(b, w)");
  CHECK(product["a"] == "int64[1, m]");
  CHECK(product.requirements() == "m <= n");
  const Inferred twice =
      graph_of(17, "float[n, 2] x, bool[4] keep",
               "a = Compress<axis = 0>(x, keep) b = Compress<axis = 0>(x, a) y = Concat<axis = 1>(b, x)");
  CHECK(twice.requirements() == "n <= 8");
}

TEST_CASE("elements are not copied from an operand of another type") {
  const Inferred model = graph_of(17, "float[n] x | bool[1] no = {0}, int64[1] eight = {8}, int64[1] first = {0}",
                                  "a = Where(no, no, eight) b = Concat<axis = 0>(no, eight) "
                                  "c = ScatterElements(no, first, eight) d = Or(no, eight) y = Neg(x)");
  for (const char* name : {"a", "b", "c", "d"}) CHECK(elements_in(model, name) == "");
}

TEST_CASE("an element has no symbol that the report lacks") {
  const Inferred model = graph_of(17, "float[n] x, int64 trips", R"(a = NonZero(x) s = Shape(a)
      y = Loop(trips, "") <body = b (int64 i, bool go) => (more, out) { more = Identity(go) out = Neg(i) }>)");
  CHECK(elements_in(model, "s") == "1, nonzero_0");
  CHECK(elements_in(model, "out") == "");
}

TEST_CASE("a node's role follows from what it depends on") {
  const Inferred model = graph_of(
      17, "float[n, 4] x | float[4] w = {1, 2, 3, 4}, int64[1] flat = {-1}",
      "a = Neg(w) b = Reshape(a, flat) c = Shape(w) like = CastLike(w, x) s = Shape(x) t = Mul(s, flat) "
      "zeros = ConstantOfShape(s) v = Reshape(x, flat) r = RandomUniformLike(w) o = vendor.Foo(w) y = Add(x, zeros)");
  for (const char* name : {"a", "b", "c", "like"}) CHECK(role_in(model, name) == Role::constant);
  for (const char* name : {"s", "t", "zeros"}) CHECK(role_in(model, name) == Role::sizes);
  CHECK(role_in(model, "v") == Role::view);
  for (const char* name : {"r", "o", "y"}) CHECK(role_in(model, name) == Role::compute);
  CHECK(model.inference().role_of(Node()) == Role::compute);
}

TEST_CASE("a role counts what subgraphs capture, and what functions do") {
  const Inferred model(17, R"((float[n] x) => (y) <int64 k = {3}> {
      s = Size(x) big = Greater(s, k)
      a = If(big) <then_branch = t () => (p) { p = Neg(s) }, else_branch = e () => (q) { q = Neg(k) }>
      b = If(big) <then_branch = t () => (p2) { p2 = Neg(x) }, else_branch = e () => (q2) { q2 = Abs(x) }>
      c = Loop(k, "", k) <body = l (int64 i, bool go, int64 sum) => (more, next) { more = Identity(go) next = Add(sum, i) }>
      d = local.Twice(k) e = local.Noisy(k) y = local.Reshape(x) }
    <domain: "local", opset_import: ["" : 17]> Twice(v) => (o) { o = Add(v, v) }
    <domain: "local", opset_import: ["" : 17]> Noisy(v) => (o2) { o2 = RandomNormalLike<dtype = 1>(v) }
    <domain: "local", opset_import: ["" : 17]> Reshape(v) => (o3) { o3 = Neg(v) })");
  CHECK(role_in(model, "a") == Role::sizes);
  CHECK(role_in(model, "q") == Role::constant);
  CHECK(role_in(model, "c") == Role::constant);
  CHECK(role_in(model, "d") == Role::constant);
  for (const char* name : {"b", "next", "e", "y", "o"}) CHECK(role_in(model, name) == Role::compute);
}

TEST_CASE("a branch that never runs is known as such") {
  const std::string branches = R"(s = Size(x) c = Greater(s, k)
      y = If(c) <then_branch = t () => (big) { big = Neg(x) }, else_branch = e () => (small) {
        small = If(flag) <then_branch = t () => (inner) { inner = Abs(x) }, else_branch = e () => (other) { other = Neg(x) }> }>)";
  const Inferred open = graph_of(17, "float[n] x, bool flag | int64 k = {3}", branches);
  for (const char* name : {"y", "big", "small", "inner"}) CHECK(may_make(open, name));

  const Inferred decided = graph_of(17, "float[n] x, bool flag | int64 k = {0}", branches);
  const Inferred pinned =
      graph_of(17, "float[n] x, bool flag, float[8] w | int64 k = {3}", branches + " z = MatMul(x, w)");
  for (const Inferred* model : {&decided, &pinned}) {
    CHECK(may_make(*model, "big"));
    CHECK(!may_make(*model, "small"));
    CHECK(!may_make(*model, "inner"));
  }
}

TEST_CASE("a body without trips never runs, but one past a limit may") {
  const std::string_view loop =
      R"(y = Loop(k, "", x) <body = l (int64 i, bool go, v) => (more, next) { more = Identity(go) next = Neg(v) }>)";
  CHECK(!may_make(graph_of(17, "float[n] x | int64 k = {0}", loop), "next"));
  CHECK(may_make(graph_of(17, "float[n] x, int64 k", loop), "next"));
  CHECK(may_make(graph_of(17, "float[n] x | int64 k = {2}", loop, {.limits = {.nesting = 0}}), "next"));
}

TEST_CASE("an assumption in a branch keeps the branch's condition") {
  const std::string branches = R"(y = If(c) <then_branch = t () => (p) { p = Add(x, z) },
      else_branch = e () => (q) { longer = Concat<axis = 0>(x, one) q = Add(longer, z) }>)";
  const auto accepts = [](const Inferred& model, int64_t a, int64_t b, int64_t n) {
    const Result<Evaluator> evaluator = Evaluator::create(model.inference());
    std::vector<int64_t> buffer(evaluator->buffer_size());
    const SymbolSize sizes[] = {{"a", a}, {"b", b}, {"n", n}};
    return evaluator->for_sizes(sizes, buffer).ok();
  };
  const Inferred by_size = graph_of(17, "float[a] x, float[b] z, float[n] w, float[1] one | int64 k = {3}",
                                    "s = Size(w) c = Greater(s, k) " + branches, {.auto_merge = true});
  CHECK(by_size.assumptions() == "a, b, n >= 1; n <= 3 or a == b; 4 <= n or b == a + 1");
  CHECK((accepts(by_size, 5, 5, 4) && accepts(by_size, 5, 6, 3)));
  CHECK((!accepts(by_size, 5, 5, 3) && !accepts(by_size, 5, 6, 4)));

  const Inferred by_contents =
      graph_of(17, "float[a] x, float[b] z, float[n] w, float[1] one, bool c", branches, {.auto_merge = true});
  CHECK(by_contents.assumptions() == "a, b, n >= 1; a == b; b == a + 1; a == b or b == a + 1");
  CHECK((by_contents.inference().assumptions()[1].conditional && by_contents.inference().assumptions()[2].conditional));
  CHECK((accepts(by_contents, 5, 5, 1) && accepts(by_contents, 5, 6, 1)));
  CHECK(!accepts(by_contents, 5, 1, 1));
}

}  // namespace
}  // namespace symshape::test
