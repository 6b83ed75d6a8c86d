#include "infer/support.hpp"

namespace symshape::test {
namespace {

// `n`, `k` and `t` hold those sizes, and `chunks` is ceil(n / 8).
Inferred chunked_graph(const std::string& nodes) {
  return graph_of(
      17,
      "float[n] x, float[k] w, float[t] z, float[4] four, bool flag | int64[1] v0 = {0}, int64[1] v1 = {1}, "
      "int64[1] v2 = {2}, int64[1] v8 = {8}, int64[1] last10 = {-10}, int64 s1 = {1}, int64 s7 = {7}, "
      "int64[1] end = {9223372036854775807}, int64 s8 = {8}, bool yes = {1}",
      "n = Size(x) k = Size(w) t = Size(z) nv = Shape(x) kv = Shape(w) tv = Shape(z) none = Slice(x, v0, v0) "
      "more = Add(n, s7) chunks = Div(more, s8) empty = SequenceEmpty() " +
          nodes);
}

std::string carrying(const std::string& trips, const std::string& initial, const std::string& body) {
  return " last = Loop(" + trips + ", yes, " + initial + ") <body = b(i, go, s) => (go, next) {" + body + "}> ";
}

std::string last_state(const std::string& trips, const std::string& initial, const std::string& body) {
  return chunked_graph(carrying(trips, initial, body) + "y = Identity(last)")["y"];
}

const std::string joins_last = "y = ConcatFromSequence<axis = 0>(last)";

// The body makes `p`.
std::string joined_parts(const std::string& trips, const std::string& body, const std::string& before = "") {
  return chunked_graph(before + carrying(trips, "empty", body + " next = SequenceInsert(s, p)") + joins_last)["y"];
}

std::string chunk_of(const std::string& size) {
  return " from = Mul(i, " + size + ") to = Add(from, " + size + ") p = Slice(x, from, to) ";
}

bool is_opaque_vector(const std::string& type) { return type.starts_with("float[") && type.ends_with("_0]"); }

}  // namespace

TEST_CASE("chunks that a loop cuts and joins add up") {
  CHECK(joined_parts("chunks", chunk_of("v8")) == "float[n]");
  CHECK(joined_parts("t", chunk_of("v8")) == "float[min(n, 8*t)]");
  CHECK(joined_parts("t", chunk_of("kv")) == "float[min(n, k*t)]");
  CHECK(last_state("chunks", "x", chunk_of("v8") + "next = Concat<axis = 0>(p, s)") == "float[2*n]");
  CHECK(joined_parts("count", "q = SequenceAt(parts, i) p = Slice(q, v0, end, v0, v2)",
                     "parts = SplitToSequence(x, s8) count = SequenceLength(parts)") == "float[(n + 1) // 2]");
}

TEST_CASE("sums telescope or progress") {
  CHECK(joined_parts("t", "a = Mul(i, nv) c = Add(a, nv) from = Div(a, tv) to = Div(c, tv) p = Slice(x, from, to)") ==
        "float[n]");
  CHECK(joined_parts("n", "to = Add(i, v1) p = Slice(x, v0, to)") == "float[n*(n + 1) // 2]");
}

TEST_CASE("members keep their sum after the loop") {
  const std::string loop = carrying("chunks", "empty", chunk_of("v8") + "next = SequenceInsert(s, p)");
  CHECK(chunked_graph(loop + "all = SequenceInsert(last, four) y = ConcatFromSequence<axis = 0>(all)")["y"] ==
        "float[n + 4]");
  CHECK(chunked_graph(loop + "y = SequenceAt(last, s1)")["y"] == "float[min(n, 16) - 8]");
}

TEST_CASE("members that are not simply added have no sum") {
  CHECK(is_opaque_vector(joined_parts("t", "found = NonZero(x) to = Shape<start = 1>(found) p = Slice(x, v0, to)")));
  CHECK(is_opaque_vector(joined_parts("t", "root = Mul(i, v1) to = Mul(root, root) p = Slice(x, v0, to)")));
  const std::string sometimes = chunk_of("v8") +
                                "next = If(flag) <then_branch = p() => (a) { a = SequenceInsert(s, p) },"
                                " else_branch = q() => (c) { c = Identity(s) }>";
  CHECK(is_opaque_vector(chunked_graph(carrying("chunks", "empty", sometimes) + joins_last)["y"]));
}

TEST_CASE("a cache grows up to its cap, or shrinks to its floor") {
  const std::string trims = " next = Slice(longer, last10, end)";
  CHECK(last_state("t", "x", "longer = Concat<axis = 0>(s, four)" + trims) == "float[min(n + 4*t, 10)]");
  CHECK(last_state("t", "none", "longer = Concat<axis = 0>(s, w)" + trims) == "float[min(k*t, 10)]");
  CHECK(last_state("chunks", "none", chunk_of("v8") + "longer = Concat<axis = 0>(s, p)" + trims) ==
        "float[min(n, 10)]");
  CHECK(last_state("t", "none", "longer = Concat<axis = 0>(four, s) next = Slice(longer, v0, kv)") ==
        "float[min(k, 4*t)]");
  CHECK(last_state("t", "x", "next = Slice(s, kv, end)") == "float[max(n - k*t, 0)]");
  CHECK(is_opaque_vector(last_state("t", "x", "longer = Concat<axis = 0>(s, s)" + trims)));
}

TEST_CASE("a counter that is compared as a float ends the loop under a bound") {
  const auto counting = [](const std::string& type) {
    return chunked_graph("limit = Cast<to = " + type +
                         ">(n) y = Loop(\"\", yes) <body = b(i, go) => (again, out) { j = Add(i, s1) f = Cast<to = " +
                         type + ">(j) again = Less(f, limit) out = Neg(four) }>");
  };
  const Inferred single = counting("1");
  CHECK(single["y"] == "float[n, 4]");
  CHECK(single.assumptions() == "n, k, t >= 1; n <= 8388607");
  CHECK(counting("10")["y"] == "float[loop_0, 4]");
}

TEST_CASE("the pieces of a uniform tensor are uniform") {
  const std::string twice_each =
      "ones = Expand(v1, nv) twos = Expand(v2, nv) times = SplitToSequence(twos, ones) rows = SplitToSequence(x, ones)";
  CHECK(joined_parts("n", "row = SequenceAt(rows, i) count = SequenceAt(times, i) p = Expand(row, count)",
                     twice_each) == "float[2*n]");
}

}  // namespace symshape::test
