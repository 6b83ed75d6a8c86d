#include "infer/support.hpp"

namespace symshape::test {
namespace {

TEST_CASE("a dim that is only appended to may be empty") {
  const auto from_one = [](std::string_view inputs, std::string_view nodes) {
    return graph_of(17, inputs, nodes).assumptions();
  };
  const std::string cache = "float[b, past, 4] k, float[b, seq, 4] x";
  CHECK(from_one(cache, "s = Shape(k) y = Concat<axis = -2>(k, x)") == "b, seq >= 1");
  CHECK(from_one(cache,
                 "t = Transpose<perm = [0, 2, 1]>(k) u = Transpose<perm = [0, 2, 1]>(x) y = Concat<axis = 2>(t, u)") ==
        "b, seq >= 1");
  CHECK(from_one("float[2, b, past, 4] kv, float[b, seq, 4] x | int64 first = {0}",
                 "k = Gather(kv, first) y = Concat<axis = 1>(k, x)") == "b, seq >= 1");
  CHECK(from_one(cache, "y = Concat<axis = 1>(k, x) z = Relu(k)") == "b, past, seq >= 1");
  CHECK(from_one(cache + ", float[past] other", "y = Concat<axis = 1>(k, x) z = Relu(other)") == "b, past, seq >= 1");
  CHECK(from_one(cache, "y = Shape(k) z = Concat<axis = 1>(x, x)") == "b, past, seq >= 1");
}

TEST_CASE("an assumption overrides the range of a cache, and of allow_empty") {
  const std::string_view assumptions[] = {"past >= 2"};
  for (const bool allow_empty : {false, true}) {
    const Inferred model = graph_of(17, "float[past] k, float[seq] x", "y = Concat<axis = 0>(k, x)",
                                    {.assumptions = assumptions, .allow_empty = allow_empty});
    CHECK(model.inference().symbols()[0].low.is(2));
    CHECK(model.inference().symbols()[1].low.is(allow_empty ? 0 : 1));
  }
}

TEST_CASE("an input with a default is a constant, unless it has a symbolic dim") {
  const Inferred fed(17, "(float[n] x) => (y) <float[2] x = {1, 2}> { y = Neg(x) }");
  CHECK(fed["y"] == "float[n]");
  CHECK(fed.inference().role_of(fed.model().node(0)) == Role::compute);

  const Inferred fixed(17,
                       "(float[n, 4] x, int64[1] a = {-1}, int64[1] b = {2}, float[4] w = {1, 2, 3, 4}) => (y) "
                       "{ s = Concat<axis = 0>(a, b) t = Add(x, w) y = Reshape(t, s) }");
  CHECK(fixed["y"] == "float[2*n, 2]");
  CHECK(fixed.assumptions() == "n >= 1; a, b keep their defaults");
}

}  // namespace
}  // namespace symshape::test
