#include "infer/semantics.hpp"

namespace symshape::test {
namespace {

const std::string tensors =
    "float[n, 4] x, float[m, 4] w, int64 unknown, int64[k] lengths | int64 zero = {0}, int64 one = {1}, "
    "int64 two = {2}, int64 last = {-1}, int64[2] parts = {1, 3}";

std::string of_sequence(const std::string& nodes) { return y_of(18, tensors, nodes); }

}  // namespace

TEST_CASE("a sequence lists its members") {
  const std::string pair = "s = SequenceConstruct(x, w) ";
  CHECK(of_sequence("y = SequenceConstruct(x, w)") == "seq(float[?, 4])");
  CHECK(of_sequence(pair + "y = SequenceAt(s, last)") == "float[m, 4]");
  CHECK(of_sequence(pair + "y = ConcatFromSequence<axis = 0>(s)") == "float[m + n, 4]");
  CHECK(of_sequence(pair + "t = SequenceInsert(s, w, zero) y = SequenceAt(t, one)") == "float[n, 4]");
  CHECK(of_sequence(pair + "t = SequenceInsert(s, x, last) y = SequenceAt(t, last)") == "float[m, 4]");
  CHECK(of_sequence(pair + "y = SequenceErase(s)") == "seq(float[n, 4])");
  CHECK(of_sequence(pair + "l = SequenceLength(s) y = Range(zero, l, one)") == "int64[2]");
  CHECK(of_sequence(pair + "y = SequenceAt(s, unknown)") == "float[sequenceat_0, 4]");
  CHECK(of_sequence("y = SequenceEmpty<dtype = 7>()") == "seq(int64[...])");
  CHECK(of_sequence("e = SequenceEmpty() y = SequenceInsert(e, x, unknown)") == "seq(float[n, 4])");
  CHECK(graph_of(18, tensors, pair + "y = ConcatFromSequence<axis = -1, new_axis = 1>(s)").requirements() == "n == m");
}

TEST_CASE("many unknown lengths still add up to the axis") {
  CHECK(y_of(18, "float[n, 4] x, int64[80] lengths",
             "s = SplitToSequence(x, lengths) y = ConcatFromSequence<axis = 0>(s)") == "float[n, 4]");
}

TEST_CASE("SplitToSequence") {
  const std::string rows = "s = SplitToSequence<keepdims = 0>(x) ";
  CHECK(of_sequence(rows + "y = SequenceAt(s, unknown)") == "float[4]");
  CHECK(of_sequence(rows + "y = ConcatFromSequence<axis = 0>(s)") == "float[4*n]");
  CHECK(of_sequence(rows + "y = ConcatFromSequence<axis = 1, new_axis = 1>(s)") == "float[4, n]");
  CHECK(graph_of(18, tensors, rows + "y = SequenceAt(s, two)").requirements() == "3 <= n");

  const std::string in_twos = "s = SplitToSequence(x, two) ";
  CHECK(of_sequence(in_twos + "y = SequenceAt(s, zero)") == "float[min(n, 2), 4]");
  CHECK(of_sequence(in_twos + "y = SequenceAt(s, last)") == "float[(n + 1) % 2 + 1, 4]");
  CHECK(of_sequence(in_twos + "y = ConcatFromSequence<axis = 0>(s)") == "float[n, 4]");
  CHECK(of_sequence(in_twos + "l = SequenceLength(s) y = Range(zero, l, one)") == "int64[(n + 1) // 2]");

  CHECK(of_sequence("s = SplitToSequence<axis = 1>(x, parts) y = SequenceAt(s, one)") == "float[n, 3]");
  CHECK(of_sequence("s = SplitToSequence(x, lengths) y = ConcatFromSequence<axis = 0>(s)") == "float[n, 4]");
  CHECK(of_sequence("s = SplitToSequence(x, unknown) y = ConcatFromSequence<axis = 0>(s)") == "float[n, 4]");
  CHECK(of_sequence(
            "d = Shape(w) s = SplitToSequence<keepdims = 0>(d) l = SequenceAt(s, zero) y = Range(zero, l, one)") ==
        "int64[m]");
}

TEST_CASE("two members of an undeclared size have symbols of their own") {
  const Inferred model =
      graph_of(18, "seq(float[?, 2]) s, int64 i, int64 j", "y = SequenceAt(s, i) z = SequenceAt(s, j)");
  CHECK(model["y"] == "float[sequenceat_0, 2]");
  CHECK(model["z"] == "float[sequenceat_1, 2]");
}

TEST_CASE("SequenceMap") {
  const std::string widen = "t = SequenceMap(s) <body = b(a) => (c) { c = Concat<axis = 1>(a, a) }> ";
  const Inferred listed = graph_of(18, tensors, "s = SequenceConstruct(x, w) " + widen + "y = SequenceAt(t, one)");
  CHECK(listed["y"] == "float[m, 8]");
  CHECK(listed["c"] == "float[sequencemap_0, 8]");
  CHECK(of_sequence("s = SplitToSequence(x, two) " + widen + "y = ConcatFromSequence<axis = 0>(t)") == "float[n, 8]");
  CHECK(of_sequence("s = SplitToSequence(x) y = SequenceMap(s, w) <body = b(a, d) => (c) { c = Add(a, d) }>") ==
        "seq(float[m, 4])");
  CHECK(of_sequence("s = SplitToSequence(x) y = SequenceMap(s) <body = b(a) => (c) { c = NonZero(a) }>") ==
        "seq(int64[2, ?])");
}

TEST_CASE("optionals") {
  CHECK(of_sequence("y = Optional(x)") == "optional(float[n, 4])");
  CHECK(of_sequence("o = Optional(x) y = OptionalGetElement(o)") == "float[n, 4]");
  CHECK(of_sequence("y = OptionalGetElement(x)") == "float[n, 4]");
  CHECK(y_of(18, "optional(float[n]) o", "y = OptionalGetElement(o)") == "float[n]");
  const std::string count = " c = Cast<to = 7>(h) y = Range(zero, c, one)";
  CHECK(of_sequence("o = Optional(x) h = OptionalHasElement(o)" + count) == "int64[1]");
  CHECK(of_sequence("h = OptionalHasElement()" + count) == "int64[0]");
}

TEST_CASE("malformed nodes on containers") {
  check_error(18, tensors, "y = SequenceAt(x, zero)", "must be a sequence");
  check_error(18, tensors, "s = SequenceConstruct(x, w) y = SequenceAt(s, two)", "the position");
  check_error(18, tensors, "y = SequenceConstruct(x, one)", "of one type");
  check_error(18, tensors, "s = SequenceEmpty() y = SequenceErase(s)", "must not be empty");
  check_error(18, tensors, "s = SequenceEmpty() y = ConcatFromSequence<axis = 0>(s)", "must not be empty");
  check_error(18, tensors, "s = SequenceEmpty() y = SequenceInsert(s, s)", "must be a tensor");
  check_error(18, tensors, "y = SplitToSequence(x, zero)", "at least 1");
  check_error(18, "float[5] x | int64[2] parts = {1, 3}", "y = SplitToSequence(x, parts)", "the sum of the lengths");
  check_error(18, tensors, "y = Optional()", "'type' is required");
  check_error(18, tensors, "y = SequenceMap(x) <body = b(a) => (c) { c = Neg(a) }>", "must be a sequence");
}

TEST_CASE("ONNX Runtime obeys keepdims with a scalar split") {
  const char* nodes = "s = SplitToSequence<keepdims = 0>(x, k) y = SequenceAt(s, at)";
  const auto inputs = [](const std::string& rows, const std::string& split) {
    return "float[" + rows + ", 4] x | int64 at = {0}, " + split;
  };
  CHECK(y_of(17, inputs("n", "int64 k = {1}"), nodes) == "float[4]");
  CHECK(specified_y_of(17, inputs("n", "int64 k = {1}"), nodes) == "float[1, 4]");
  CHECK(y_of(17, inputs("1", "int64 k = {2}"), nodes) == "float[4]");
  CHECK(y_of(17, inputs("n", "int64 k = {2}"), nodes) == "float[...]");
  CHECK(y_of(17, inputs("2", "int64[2] k = {1, 1}"), nodes) == "float[1, 4]");
  const Inferred longer = graph_of(17, inputs("6", "int64 k = {2}"), nodes);
  CHECK(longer["y"] == "float[2, 4]");
  CHECK(contains(longer.warnings(), "ONNX Runtime refuses to drop an axis"));
  check_only_runtime(17, inputs("3", "int64[0] k = {}"), nodes, "float[4]", "must not be empty");
  check_only_runtime(17, inputs("3", "int64[1, 2] k = {2, 1}"), nodes, "float[2, 4]", "a scalar or a vector");
}

TEST_CASE("a list of lengths that may be empty leaves the number of pieces open") {
  const Inferred model =
      graph_of(18, "float[n, 3] x, int64[k] lengths",
               "s = SplitToSequence(x, lengths)  y = ConcatFromSequence<axis=0>(s)", {.allow_empty = true});
  CHECK(model["s"] == "seq(float[?, 3])");
  CHECK(!contains(model.requirements(), "1 <= k"));
}

TEST_CASE("ONNX Runtime reads the first of several positions") {
  const char* nodes = "s = SequenceConstruct(a, b) y = SequenceAt(s, at)";
  check_only_runtime(17, "float[n] a, float[m] b | int64[2] at = {1, 9}", nodes, "float[m]", "must have 1");
  check_error(17, "float[n] a, float[m] b, int64[0] at", nodes, "the number of positions");
}

}  // namespace symshape::test
