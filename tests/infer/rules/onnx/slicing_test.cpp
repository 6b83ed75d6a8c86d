#include "infer/semantics.hpp"

using namespace symshape::test;

namespace {

std::string sliced(const std::string& dim, int64_t start, int64_t end, int64_t step) {
  const auto vector = [](const char* name, int64_t value) {
    return std::string("int64[1] ") + name + " = {" + std::to_string(value) + "}";
  };
  return y_of(17, "float[" + dim + "] x | " + vector("a", start) + ", " + vector("b", end) + ", " + vector("s", step),
              R"(y = Slice(x, a, b, "", s))");
}

int64_t length_by_walking(int64_t size, int64_t start, int64_t end, int64_t step) {
  const auto place = [&](int64_t bound, int64_t low, int64_t high) {
    return std::min(std::max(bound < 0 ? bound + size : bound, low), high);
  };
  const int64_t last = step > 0 ? size : size - 1;
  const int64_t stop = place(end, step > 0 ? 0 : -1, last);
  int64_t count = 0;
  for (int64_t at = place(start, 0, last); step > 0 ? at < stop : at > stop; at += step) ++count;
  return count;
}

}  // namespace

TEST_CASE("Slice clamps its bounds") {
  CHECK(sliced("n", 0, INT64_MAX, 1) == "float[n]");
  CHECK(sliced("n", 1, INT64_MAX, 2) == "float[n // 2]");
  CHECK(sliced("n", 0, -1, 1) == "float[n - 1]");
  CHECK(sliced("n", -3, INT64_MAX, 1) == "float[min(n, 3)]");
  CHECK(sliced("n", 2, INT64_MAX, 1) == "float[max(n - 2, 0)]");
  CHECK(sliced("n", -1, INT64_MIN, -1) == "float[n]");
  CHECK(y_of(9, "float[n, 8] x", "y = Slice<starts=[2], ends=[-1], axes=[1]>(x)") == "float[n, 5]");
}

TEST_CASE("Slice agrees with walking the indices") {
  for (const int64_t size : {0, 1, 5}) {
    for (const int64_t start : {-7, -2, 0, 3, 6}) {
      for (const int64_t end : {-7, -1, 0, 4, 6}) {
        for (const int64_t step : {-2, 1, 3}) {
          CHECK(sliced(std::to_string(size), start, end, step) ==
                "float[" + std::to_string(length_by_walking(size, start, end, step)) + "]");
        }
      }
    }
  }
}

TEST_CASE("a large end is past the end of a product of sizes") {
  CHECK(y_of(17, "float[a, b, c] x | int64[1] all = {-1}, int64[1] from = {0}, int64[1] to = {9223372036854775807}",
             "f = Reshape(x, all)  y = Slice(f, from, to)") == "float[a*b*c]");
}

TEST_CASE("a table that is sliced to a length and added limits that length") {
  const Inferred model = graph_of(17, "float[seq] x, float[32] table | int64[1] zero = {0}",
                                  "s = Shape(x)  p = Slice(table, zero, s)  y = Add(x, p)");
  CHECK(model["y"] == "float[seq]");
  CHECK(model.requirements() == "seq <= 32");
}

TEST_CASE("Split divides, evenly or not") {
  CHECK(y_of(13, "float[n] x", "y, z = Split(x)") == "float[n // 2]");
  CHECK(y_of(11, "float[5] x", "z, y = Split<split=[2, 3]>(x)") == "float[3]");
  const Inferred uneven = graph_of(18, "float[n] x", "a, b, y = Split<num_outputs=3>(x)");
  CHECK(uneven["a"] == "float[(n + 2) // 3]");
  CHECK(uneven["y"] == "float[n - 2*((n + 2) // 3)]");
  check_error(11, "float[5] x", "y, z = Split<split=[2, 2]>(x)", "are 4 and 5");
  check_only_runtime(18, "float[5] x", "y, z = Split<num_outputs=3>(x)", "float[3]", "num_outputs");
  const Inferred empty_part = graph_of(18, "float[4] x", "a, b, y = Split<num_outputs=3>(x)");
  CHECK(empty_part["y"] == "float[0]");
  CHECK(empty_part.warnings() == "the node of 'a' (Split): ONNX Runtime refuses a last part that is empty");
}

TEST_CASE("what Concat joined, Split parts again by the same lengths") {
  CHECK(y_of(15, "float[a, 4] p, float[b, 4] q",
             "j = Concat<axis=0>(p, q)  m = Shape<end=1>(p)  n = Shape<end=1>(q)  l = Concat<axis=0>(m, n)"
             "  z, y = Split(j, l)") == "float[b, 4]");
}

TEST_CASE("Concat adds one axis and merges the others") {
  const Inferred model =
      graph_of(17, "float[b, past] k, float[c, seq] x", "y = Concat<axis=-1>(k, x)", by_specification);
  CHECK(model["y"] == "float[b, past + seq]");
  CHECK(model.requirements() == "b == c");
  CHECK(y_of(1, "float[2, 3] a, float[2, 4] b", "y = Concat(a, b)") == "float[2, 7]");
  check_error(17, "float[2, 3] a, float[3, 3] b", "y = Concat<axis=1>(a, b)", "are 2 and 3");
  check_error(17, "float[2, 3] a, float[3] b", "y = Concat<axis=0>(a, b)", "has rank 1, but must have 2");
  check_error(17, "float[2] a", "y = Concat(a, a)", "attribute 'axis' is required");
}

TEST_CASE("Concat passes over a part that is empty along its axis") {
  check_only_runtime(17, "float[0, 5] a, float[2, 3] b", "y = Concat<axis=0>(a, b)", "float[2, 3]", "are 5 and 3");
  CHECK(y_of(17, "float[2, 3] a, float[0, 5] b", "y = Concat<axis=0>(a, b)") == "float[2, 3]");
  CHECK(y_of(17, "float[0, 3] a, float[0, 5] b", "y = Concat<axis=0>(a, b)") == "float[0, 3]");
  CHECK(y_of(17, "float[0, 3] a, float[0, 5] b, float[1, 7] c", "y = Concat<axis=0>(a, b, c)") == "float[1, 7]");
  check_error(17, "float[2, 0] a, float[2, 5] b", "y = Concat<axis=0>(a, b)", "are 0 and 5");

  const Inferred cache = graph_of(17, "float[b, past] k, float[c, seq] x", "y = Concat<axis=-1>(k, x)");
  CHECK(cache["y"] == "float[c, past + seq]");
  CHECK(cache.requirements() == "b == c or past == 0");
  CHECK(graph_of(17, "float[n, 3] a, float[m, 5] b", "y = Concat<axis=0>(a, b)", {.allow_empty = true})["y"] ==
        "float[m + n, 2*min(1, m) + 3]");
}

TEST_CASE("only a few bounds of a Slice mean the end") {
  const auto sliced = [](const std::string& start, const std::string& end, const Options& options = {},
                         const std::string& step = "1") {
    const Inferred model = graph_of(17,
                                    "float[1, h, w] x | int64[1] s = {" + start + "}, int64[1] e = {" + end +
                                        "}, int64[1] a = {1}, int64[1] t = {" + step + "}",
                                    "f = Flatten(x) y = Slice(f, s, e, a, t)", options);
    return model["y"] + model.assumptions().substr(std::string_view("h, w >= 1").size());
  };
  CHECK(sliced("0", "9223372036854775807") == "float[1, h*w]");
  CHECK(sliced("0", "2147483647") == "float[1, h*w]");
  CHECK(sliced("0", "2147483647", by_specification) == "float[1, h*w]; h*w <= 2147483647");
  CHECK(sliced("0", "1000000000") == "float[1, h*w]; h*w <= 1000000000");
  CHECK(sliced("-1000000000", "9223372036854775807") == "float[1, h*w]; h*w <= 1000000000");
  CHECK(sliced("0", "1000000000", {.int_max = 1000}) == "float[1, h*w]");
  CHECK(sliced("0", "3000000000") == "float[1, min(h*w, 3000000000)]");
  CHECK(sliced("-1024", "9223372036854775807", {.int_max = 1000}) == "float[1, min(h*w, 1024)]");
  for (const char* end : {"2147483647", "9223372036854775807"}) CHECK(sliced("-1", end, {}, "-1") == "float[1, h*w]");
  CHECK(sliced("-1", "9223372036854775807", by_specification, "-1") == "float[1, 0]");
}
