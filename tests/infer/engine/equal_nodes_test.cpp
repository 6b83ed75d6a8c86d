// Which nodes share the symbols that they make.
#include "infer/support.hpp"

namespace symshape::test {
namespace {

bool share_a_count(const std::string& nodes) {
  const Inferred model = graph_of(18, "float[n] x, float[n] other", nodes + " y = NonZero(a) z = NonZero(b)");
  CHECK(model.errors().empty());
  return model["y"] == model["z"];
}

TEST_CASE("equal operators on equal values share a symbol") {
  CHECK(share_a_count("a = Relu(x) b = Relu(x)"));
  CHECK(share_a_count("k = Constant<value_float=1.0>() l = Constant<value_float=1.0>() a = Less(x, k) b = Less(x, l)"));
  CHECK(outputs_of(18, "float[n] x", "y = Unique(x) z = Unique(x)") == "float[unique_0]; float[unique_0]");
}

TEST_CASE("values that only look alike share none") {
  CHECK(!share_a_count("a = Relu(x) b = Relu(other)"));
  CHECK(!share_a_count("a = Less(x, other) b = Less(other, x)"));
  CHECK(!share_a_count("a = Elu<alpha=0.0>(x) b = Elu<alpha=1.0>(x)"));
  CHECK(!share_a_count("c = Concat<axis=0>(x, other) a, b = Split<num_outputs=2>(c)"));
  CHECK(!share_a_count("r = Bernoulli(x) s = Bernoulli(x) a = Relu(r) b = Relu(s)"));
}

TEST_CASE("two calls of a function share no symbol") {
  const Inferred model(18, R"((float[n] x, float[n] other) => (y, z) { y = local.Hits(x) z = local.Hits(other) }
    <domain: "local", opset_import: ["": 18]>
    Hits(v) => (both) { a = NonZero(v) b = NonZero(v) both = Add(a, b) })");
  CHECK(model["y"] == "int64[1, hits_0]");
  CHECK(model["z"] == "int64[1, hits_1]");
}

TEST_CASE("a branch's symbol stays in the branch") {
  const Inferred model(18, R"((float[n] x, bool c) => (y, z) {
    y = If(c) <then_branch = t() => (a) { a = NonZero(x) }, else_branch = e() => (b) { b = NonZero(x) }>
    z = NonZero(x) })");
  CHECK(model["a"] != model["b"]);
  CHECK(model["a"] != model["z"]);
}

}  // namespace
}  // namespace symshape::test
