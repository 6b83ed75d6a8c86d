#include "infer/support.hpp"

namespace symshape::test {
namespace {

const std::string loop_inputs =
    "float[n, 3] x, float[m] w, int64 count, bool flag | int64 zero = {0}, int64 one = {1}, int64 two = {2}, "
    "int64 three = {3}, bool yes = {1}, int64[1] front = {0}";
const std::string stays = " again = Identity(go) ";
const std::string grows = " next = Concat<axis = 0>(s, x) slice = Neg(w) ";
const std::string keeps = " next = Neg(s) slice = Neg(s) ";

// `y` is the final state and `z` the scan output. `m` holds the size of that name.
Inferred loop_of(const std::string& arguments, const std::string& body, const std::string& after = "",
                 const Options& options = {}) {
  return graph_of(
      17, loop_inputs,
      "m = Size(w) y, z = Loop(" + arguments + ") <body = b(i, go, s) => (again, next, slice) {" + body + "}> " + after,
      options);
}

const Symbol& symbol_in(const Inferred& model, const std::string& type) {
  const Symbol* found = nullptr;
  for (const Symbol& symbol : model.inference().symbols()) {
    if (symbol.cause && contains(type, symbol.name)) found = &symbol;
  }
  REQUIRE(found);
  return *found;
}

std::string nested_loops(int depth, std::string nodes, const std::string& trips) {
  for (int level = 0; level < depth; ++level) {
    const std::string own = std::to_string(level);
    const std::string outer = std::to_string(level + 1);
    const bool is_top = level + 1 == depth;
    nodes = (is_top ? "y" : "out" + outer) + " = Loop(" + trips + ", yes, " + (is_top ? "x" : "in" + outer) +
            ") <body = b(i" + own + ", go" + own + ", in" + own + ") => (go" + own + ", out" + own + ") {" + nodes +
            "}>";
  }
  return nodes;
}

}  // namespace

TEST_CASE("the condition under which a loop runs says nothing of its state when it does not") {
  const std::string runs_if_one = "n = Size(x)  go = Equal(n, one) ";
  const std::string body = "<body = b(i, c, s) => (c, t) { t = Identity(s) }>";
  CHECK(y_of(17, "float[n] x | int64 one = {1}", runs_if_one + "y = Loop(one, go, x) " + body) == "float[n]");
  CHECK(y_of(17, "float[n] x | int64 one = {1}",
             runs_if_one + "d = Shape(x)  e = Loop(one, go, d) " + body + " y = ConstantOfShape(e)") == "float[n]");
}

TEST_CASE("a loop with a stable state") {
  const Inferred model = loop_of("m, yes, x", stays + keeps);
  CHECK(model["y"] == "float[n, 3]");
  CHECK(model["z"] == "float[m, n, 3]");
  CHECK(model["s"] == "float[n, 3]");
  CHECK(model["i"] == "int64[]");
  CHECK(model.unknowns().empty());
  CHECK(loop_of("three, \"\", x", stays + keeps)["z"] == "float[3, n, 3]");
}

TEST_CASE("steady growth has a closed form") {
  CHECK(loop_of("three, yes, x", stays + grows)["y"] == "float[4*n, 3]");
  const Inferred model = loop_of("m, yes, x", stays + grows);
  CHECK(model["y"] == "float[n*(m + 1), 3]");
  // The body's values hold for every iteration.
  CHECK(symbol_in(model, model["s"]).high.text() == "m - 1");

  const std::string counts = stays + "next = Add(s, two) slice = Neg(w)";
  CHECK(loop_of("m, yes, one", counts, "r = Range(zero, y, one)")["r"] == "int64[2*m + 1]");

  const Inferred list = graph_of(17, loop_inputs,
                                 "m = Size(w) e = SequenceEmpty() l = Loop(m, yes, e) <body = b(i, go, s) => (go, t) {"
                                 "t = SequenceInsert(s, x) }> y = ConcatFromSequence<axis = 1, new_axis = 1>(l)");
  CHECK(list["y"] == "float[n, m, 3]");
}

TEST_CASE("other changes of a carried size") {
  const std::string doubles = stays + "next = Concat<axis = 0>(s, s) slice = Neg(w)";
  CHECK(loop_of("three, yes, x", doubles)["y"] == "float[8*n, 3]");
  CHECK(loop_of("one, yes, x", doubles)["y"] == "float[2*n, 3]");
  const Inferred open = loop_of("m, yes, x", doubles);
  CHECK(symbol_in(open, open["y"]).low.text() == "n");
  CHECK(symbol_in(open, open["y"]).cause->reason == Reason::control_flow);
  CHECK(open["y"] != open["s"]);
  CHECK(open["y"] != open["next"]);

  CHECK(loop_of("m, yes, w", stays + "next = ReduceSum(s) slice = Neg(w)")["y"] == "float[1]");
  CHECK(loop_of("m, yes, x", stays + "next = Unsqueeze(s, front) slice = Neg(w)")["y"] == "float[...]");
}

TEST_CASE("a condition on the iteration number or a counter gives the trip count") {
  CHECK(loop_of("\"\", yes, x", "again = Less(i, m)" + keeps)["z"] == "float[m + 1, n, 3]");
  CHECK(loop_of("three, yes, x", "again = Less(i, one)" + keeps)["z"] == "float[2, n, 3]");
  const std::string counts = "next = Add(s, two) slice = Neg(x) ";
  CHECK(loop_of("\"\", yes, zero", counts + "again = Less(next, m)")["z"] == "float[(m + 1) // 2, n, 3]");
  CHECK(loop_of("\"\", yes, m", "next = Sub(s, one) slice = Neg(x) e = Equal(next, zero) again = Not(e)")["z"] ==
        "float[m, n, 3]");
}

TEST_CASE("contents leave the trip count open, with bounds") {
  const Inferred model = loop_of("m, yes, x", "again = Less(i, count)" + keeps);
  const Symbol& trips = symbol_in(model, model["z"]);
  CHECK(model["y"] == "float[n, 3]");
  CHECK(trips.low.text() == "1");
  CHECK(trips.high.text() == "m");
  CHECK(trips.cause->reason == Reason::contents);

  const Inferred both = loop_of("\"\", yes, x", "less = Less(i, m) again = And(less, flag)" + keeps);
  CHECK(symbol_in(both, both["z"]).high.text() == "m + 1");
  const Inferred unstarted = loop_of("m, flag, x", stays + keeps);
  CHECK(symbol_in(unstarted, unstarted["z"]).low.text() == "0");
  // Runtimes obey a condition that the specification ignores.
  const Inferred disputed = loop_of("m, \"\", x", "again = Less(i, one)" + keeps);
  CHECK(symbol_in(disputed, disputed["z"]).high.text() == "m");
}

TEST_CASE("a loop of no trips") {
  const Inferred model = loop_of("zero, yes, x", stays + grows);
  CHECK(model["y"] == "float[n, 3]");
  CHECK(model["z"] == "float[0, m]");
  CHECK(model["next"] == "?");
}

TEST_CASE("the requirements of a body") {
  CHECK(loop_of("three, yes, x", stays + "next = Neg(s) slice = Gather(w, i)").requirements() == "3 <= m");
  const std::string multiplies = stays + "next = Neg(s) slice = MatMul(x, w)";
  CHECK(loop_of("three, yes, x", multiplies).requirements() == "m == 3");
  const Inferred maybe = loop_of("count, yes, x", multiplies, "after = Neg(w)");
  CHECK(maybe["after"] == "float[m]");
  REQUIRE(maybe.inference().requirements().size() == 1);
  CHECK(maybe.inference().requirements()[0].conditional);

  const std::string fails = stays + "next = Neg(s) slice = Transpose<perm = [4]>(w)";
  CHECK(contains(loop_of("three, yes, x", fails).errors(), "Transpose"));
  CHECK(contains(loop_of("count, yes, x", fails).warnings(), "Transpose"));
}

TEST_CASE("nested loops take few passes") {
  Options options;
  options.limits.node_visits = 0;
  CHECK(graph_of(17, loop_inputs, nested_loops(24, "out0 = Relu(in0)", "count"), options)["y"] == "float[n, 3]");
  options.limits.node_visits = 10'000;
  const std::string adds_rows = "out0 = Concat<axis = 0>(in0, x)";
  CHECK(contains(graph_of(17, loop_inputs, nested_loops(24, adds_rows, "count"), options)["y"], ", 3]"));
  CHECK(graph_of(17, loop_inputs, nested_loops(20, adds_rows, "two"), options)["y"] == "float[1048577*n, 3]");
}

TEST_CASE("a body past the limits leaves no values") {
  Options options;
  options.limits.nesting = 0;
  const Inferred model = loop_of("m, yes, x", stays + keeps, "", options);
  CHECK(model["y"] == "float[...]");
  CHECK(model["s"] == "?");
  CHECK(model.inference().unknowns()[0].reason == Reason::limit);
}

TEST_CASE("Scan") {
  const std::string body = "body = b(s, row) => (t, u) { t = Add(s, row) u = Concat<axis = 0>(row, row) }>";
  const Inferred model = graph_of(17, "float[n] s0, float[n, m] x",
                                  "f, y = Scan(s0, x) <num_scan_inputs = 1, scan_input_axes = [-1], "
                                  "scan_output_axes = [1], " +
                                      body);
  CHECK(model["f"] == "float[n]");
  CHECK(model["y"] == "float[2*n, m]");

  for (const std::string lengths : {"\"\"", "lengths"}) {
    const Inferred batched = graph_of(8, "float[b, n] s0, float[b, m, n] x, int64[b] lengths",
                                      "f, y = Scan(" + lengths + ", s0, x) <num_scan_inputs = 1, " + body);
    CHECK(batched["f"] == "float[b, n]");
    CHECK(batched["y"] == "float[b, m, 2*n]");
  }
  CHECK(
      graph_of(17, "float[m, 2] x, float[5, 2] w", "y, z = Scan(x, w) <num_scan_inputs = 2, " + body).requirements() ==
      "m == 5");
}

TEST_CASE("each of a constant number of iterations must suit the body") {
  const std::string loop =
      "y = Loop(three, \"\", x) <body = b(i, go, s) => (go, t) "
      "{ t = Conv<strides = [2]>(s, w) }>";
  const Inferred model = graph_of(17, "float[1, 1, n] x, float[1, 1, 3] w | int64 three = {3}", loop);
  CHECK(model["y"] == "float[1, 1, (n - 7) // 8]");
  CHECK(model.requirements() == "15 <= n");
  check_error(17, "float[1, 1, 14] x, float[1, 1, 3] w | int64 three = {3}", loop, "in iteration 2");
}

TEST_CASE("a batched Scan of no rows keeps its state") {
  const std::string_view may_be_empty[] = {"b >= 0"};
  const Inferred model =
      graph_of(8, "float[b, 1] s0, float[b, 5, 8] x",
               "y = Scan(\"\", s0, x) <num_scan_inputs = 1, body = g(s, row) => (t) { t = Add(s, row) }>",
               {.assumptions = may_be_empty});
  CHECK(model["y"] == "float[b, 7*min(1, b) + 1]");
}

TEST_CASE("a Scan that may not run guesses nothing in its body") {
  const char* nodes = R"(y = Scan(x) <num_scan_inputs = 1, body = b (row) => (out) { out = Add(row, w) }>)";
  CHECK(graph_of(17, "float[t, n] x, float[m] w", nodes, {.auto_merge = true})["y"] == "float[t, n]");
  const Inferred open = graph_of(17, "float[t, n] x, float[m] w", nodes, {.auto_merge = true, .allow_empty = true});
  CHECK(!contains(open.assumptions(), "n == m"));
}

TEST_CASE("an optional that the body returns as a plain value is plain after no trips too") {
  CHECK(y_of(17, "optional(float[n]) x, float[2] w | int64 zero = {0}",
             "y = Loop(zero, \"\", x) <body = b(i, go, s) => (go, t) { t = Neg(w) }>") == "float[n]");
}

TEST_CASE("sizes that feed each other are unrolled together") {
  CHECK(outputs_of(
            17, "float[n] x, float[m] v | int64 five = {5}",
            "y, z = Loop(five, \"\", x, v) <body = b(i, go, s, t) => (go, t, r) { r = Concat<axis = 0>(s, t) }>") ==
        "float[5*m + 3*n]; float[8*m + 5*n]");
}

TEST_CASE("a loop of one trip at most gives its body the initial state") {
  const std::string inputs = "float[n] x, float[m] w | int64[1] one = {1}, int64[1] two = {2}";
  const std::string loop =
      "f, g = Loop(trips, \"\", x, two) <body = b(i, go, s, k) => (go, t, l) "
      "{ t = Concat<axis = 0>(s, s) l = Mul(k, k) }> y = ConstantOfShape(g)";
  const Inferred once = graph_of(17, inputs, "trips = Identity(one) " + loop);
  CHECK(once["t"] == "float[2*n]");
  CHECK(once["f"] == "float[2*n]");
  CHECK(once["y"] == "float[4]");
  const Inferred maybe = graph_of(17, inputs, "d = Shape(w) e = Sub(d, one) trips = Min(e, one) " + loop);
  CHECK(maybe["f"] == "float[n*min(m, 2)]");
  CHECK(maybe["y"] == "float[2*min(m, 2)]");
}

TEST_CASE("a body whose condition has several elements never runs") {
  const std::string inputs = "float[n] x, bool[3] three, bool starts | bool yes = {1}";
  const std::string body = ", x) <body = b(i, go, s) => (c, s) { c = Not(three) }>";
  const Inferred avoided = graph_of(17, inputs, "y = Loop(\"\", starts" + body);
  CHECK(avoided["y"] == "float[n]");
  CHECK(contains(avoided.warnings(), "its body's condition has 3 elements"));
  check_error(17, inputs, "y = Loop(\"\", yes" + body, "its body's condition has 3 elements");
}

TEST_CASE("a body whose condition has another type never runs") {
  const Inferred model = graph_of(17, "float[n] x, int64 trips",
                                  R"(y = Loop(trips, "", x) <body = b(i, go, s) => (t, t) { t = Neg(s) }>)");
  CHECK(model["y"] == "float[n]");
  CHECK(contains(model.warnings(), "must be bool"));
}

TEST_CASE("the rows of a loop that may not run have no negative dim") {
  CHECK(y_of(17, "float[n] x, int64 trips | int64[2] cut = {0, -3}",
             R"(y = Loop(trips, "") <body = b(i, go) => (go, row) { row = Pad(x, cut) }>)") ==
        "float[loop_0, max(n - 3, 0)]");
}

TEST_CASE("a loop is solved again once a later node has fixed its trips") {
  const std::string doubling = R"(trips = Size(x)
      y = Loop(trips, "", x) <body = b(i, go, s) => (go, t) { t = Concat<axis = 0>(s, s) }> z = MatMul(x, w))";
  CHECK(y_of(17, "float[n] x, float[3, 1] w", doubling) == "float[24]");
}

TEST_CASE("ONNX Runtime stacks a Loop's slices if they have as many elements as the first") {
  const std::string count = " | int64 count = {3}";
  const std::string loop =
      "f, y = Loop(count, \"\", x) <body = b(i, go, s) => (go, t, s) { t = Concat<axis = 1>(s, x) }>";
  CHECK(y_of(17, "float[0, 2] x" + count, loop) == "float[3, 0, 2]");
  const Inferred specified = graph_of(17, "float[0, 2] x" + count, loop, {.semantics = Semantics::specification});
  CHECK(contains(specified.errors(), "must keep its shape"));
  CHECK(contains(graph_of(17, "float[1, 2] x" + count, loop).errors(), "must keep its shape"));
  const std::string turns = "f, y = Loop(count, \"\", x) <body = b(i, go, s) => (go, t, s) { t = Transpose(s) }>";
  const Inferred turned = graph_of(17, "float[2, 3] x | int64 count = {2}", turns);
  CHECK(turned.errors() == "");
  CHECK(contains(turned["y"], "float[2, "));
}

TEST_CASE("an index into a scan output shows that the loop ran") {
  const std::string inputs = "float[2, 4] x, float[a, b] w, int64 count | int64 first = {0}";
  const std::string loop = "y, z = Loop(count, \"\", x) <body = b(i, go, s) => (go, t, t) { t = MatMul(s, w) }> ";
  CHECK(y_of(17, inputs, loop) == "float[2, (b - 4)*min(1, loop_0) + 4]");
  CHECK(y_of(17, inputs, loop + "u = Gather(z, first)") == "float[2, b]");
}

TEST_CASE("malformed loops") {
  const std::string body = "body = b(i, go, s) => (go, t) { t = Neg(s) }>";
  check_error(17, loop_inputs, "y = Loop(one, yes, x, x) <" + body, "an output for each");
  check_error(17, loop_inputs, "y = Loop(one, yes) <" + body, "has 3 inputs");
  check_error(17, loop_inputs, "y = Loop(x, yes, x) <" + body, "must be int64");
  check_error(17, loop_inputs, "y = Loop(one, yes, \"\") <" + body, "is required");
  check_error(17, loop_inputs, "y = Loop(two, yes, x) <body = b(i, go, s) => (go, t) { t = Shape(s) }>", "of one type");
  check_error(17, loop_inputs, "y = Loop(two, yes, x) <body = b(i, go, s) => (t, t) { t = Neg(s) }>", "must be bool");
  check_error(17, loop_inputs, "y = Scan(x) <num_scan_inputs = 2, " + body, "num_scan_inputs");
  check_error(17, loop_inputs, "y = Scan(one) <num_scan_inputs = 1, body = b(s) => (s) { t = Neg(s) }>",
              "out of range");
}

}  // namespace symshape::test
