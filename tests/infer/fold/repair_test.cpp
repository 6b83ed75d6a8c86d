// Freeing the dims of a static model.
#include "infer/fold/listing.hpp"

namespace symshape::test {
namespace {

struct Repaired {
  /// `dims` are those of `x`, and of `z` if there is one.
  Repaired(std::string_view graph, std::string_view dims, std::string_view z_dims = "") {
    const Inferred original(17, graph);
    const InputShape shapes[] = {{"x", dims}, {"z", z_dims}};
    const Result<Folding> folding =
        fold(original.model(), {.input_shapes = std::span(shapes, z_dims.empty() ? 1U : 2U)}, {.repair = true});
    REQUIRE_MESSAGE(folding.ok(), std::string(folding.status().message()));
    for (const FoldNote& note : folding->notes()) {
      if (note.kind == FoldNote::Kind::guess) guesses.append(guesses.empty() ? "" : "; ").append(change_in(note.text));
      if (note.kind == FoldNote::Kind::pin) pins.append(note.text).append("\n");
    }
    const Result<Bytes> bytes = folding->to_bytes();
    CHECK(folding->status().code() == (pins.empty() ? Code::ok : Code::rejected));
    CHECK(bytes.status().code() == folding->status().code());
    if (!bytes) return;
    const Inferred written(bytes->view());
    y = written["y"];
    requirements = written.requirements();
    listing = listing_of(written.model().graph());
  }

  static std::string_view change_in(std::string_view guess) { return guess.substr(guess.find("): ") + 3); }

  std::string guesses;
  std::string pins;
  std::string y;
  std::string requirements;
  std::string listing;
};

void check_pin(std::string_view graph, std::string_view dims, std::string_view words) {
  const Repaired repaired(graph, dims);
  CHECK_MESSAGE(contains(repaired.pins, words), std::string(graph), " has the pins: ", repaired.pins);
}

TEST_CASE("repair: a batch of 1 is written into a Reshape's target") {
  const Repaired flat("(float[1, 2, 3] x) => (y) <int64[2] s = {1, 6}> { y = Reshape(x, s) }", "n,2,3");
  CHECK(flat.guesses == "'s' [1, 6] becomes [n, 6]");
  CHECK(flat.y == "float[n, 6]");
  CHECK(flat.requirements == "");
  CHECK(flat.listing == "y = Reshape(x, [0 6])");
  CHECK(Repaired("(float[1, 2, 3] x) => (y) <int64[2] s = {1, -1}> { y = Reshape(x, s) }", "?,2,3").y ==
        "float[x_dim0, 6]");
  CHECK(Repaired("(float[1, 3] x) => (y) { y = Relu(x) }", "n,3").guesses == "");
}

TEST_CASE("repair: a shared constant changes only for the node that needs it") {
  const Repaired repaired(R"((float[1, 2] x) => (y) <int64[3] s = {1, 2, 1}, float[2] w = {1, 2}> {
      a = Reshape(x, s) b = Reshape(w, s) y = Add(a, b) })",
                          "n,2");
  CHECK(repaired.listing == "a = Reshape(x, [0 2 1]); b = Reshape([1.00 2.00], [1 2 1]); y = Add(a, b)");
}

TEST_CASE("repair: the samples keep their place in the order of the elements") {
  const Repaired repaired(R"((float[1, 5, 6] x) => (y) <int64[3] heads = {5, 2, 3}, int64[3] back = {5, 1, 6}> {
      t = Transpose<perm = [1, 0, 2]>(x) h = Reshape(t, heads) w = Softmax<axis = 0>(h) y = Reshape(w, back) })",
                          "n,5,6");
  CHECK(repaired.guesses == "'heads' [5, 2, 3] becomes [5, 2*n, 3]; 'back' [5, 1, 6] becomes [5, n, 6]");
}

TEST_CASE("repair: what all samples share is repeated where it does not broadcast") {
  const Repaired token("(float[1, 4, 2] x) => (y) <float[1, 1, 2] token = {1, 2}> { y = Concat<axis = 1>(token, x) }",
                       "n,4,2");
  CHECK(token.guesses == "'token' of shape [1, 1, 2] is repeated to [n, 1, 2]");
  CHECK(token.y == "float[n, 5, 2]");
  CHECK(Repaired("(float[1, 1, 2] x) => (y) <int64[3] s = {1, 4, 2}> { y = Expand(x, s) }", "n,1,2").y ==
        "float[n, 4, 2]");
}

TEST_CASE("repair: sizes, bounds and indices on the samples' axis follow it") {
  CHECK(Repaired(R"((float[1, 2, 4] x) => (y) <int64[3] s = {1, 2, 8}> { y = Resize(x, "", "", s) })", "n,2,4").y ==
        "float[n, 2, 8]");
  CHECK(Repaired("(float[1, 4] x) => (y) <int64[2] a = {0, 1}, int64[2] b = {1, 3}> { y = Slice(x, a, b) }", "n,4").y ==
        "float[n, 2]");
  const Repaired halves(R"((float[1, 4] x, float[1, 4] z) => (y, w) <int64[2] s = {1, 1}> {
      both = Concat<axis = 0>(x, z) r = Relu(both) y, w = Split(r, s) })",
                        "n,4", "n,4");
  CHECK(halves.guesses == "'s' [1, 1] becomes [n, n]");
  const Repaired picked(R"((float[1, 5, 2] x, int64[1] z) => (y) <int64[2] s = {5, 2}> {
      rows = Reshape(x, s) y = Gather(rows, z) })",
                        "n,5,2", "n");
  CHECK(picked.guesses == "'s' [5, 2] becomes [5*n, 2]; 'z' is made to index each sample's own data");
  CHECK(picked.y == "float[n, 2]");
}

TEST_CASE("repair: a node that fits every batch and would mix its samples is a pin") {
  const auto check = [](const std::string& nodes, std::string_view words) {
    check_pin("(float[1, 4] x) => (y) <int64[1] zero = {0}, int64[1] one = {1}, int64[1] four = {4}> {" + nodes + "}",
              "n,4", words);
  };
  check("y = Softmax<axis = 0>(x)", "would mix the samples");
  check("y = ReduceSum(x, zero)", "constant 'zero' = [0]) would mix the samples");
  check("y = Gather(x, zero)", "would mix the samples");
  check("y = Slice(x, zero, one)", "would mix the samples");
  check("t = Transpose(x) y = MatMul(x, t)", "would mix the samples");
  check("y = NonZero(x)", "is not known to keep the samples apart");
  check("y = vendor.Mystery(x)", "is not known to keep the samples apart");
  check("s = Size(x) f = Cast<to = 1>(s) y = Div(x, f)", "computes with the count of samples");
}

TEST_CASE("repair: an output must show where its samples are") {
  check_pin("(float[1, 4] x) => (y) <int64[3] s = {1, 1, 4}> { y = Reshape(x, s) }", "n,4", "fit on several axes");
  check_pin("(float[1, 4] x) => (y) <int64[2] s = {2, 2}> { y = Reshape(x, s) }", "n,4", "without an axis");
  check_pin("(float[1, 4] x) => (y) <int64[2] s = {4, 4}> { y = ConstantOfShape(s) }", "n,4", "may have lost");
  check_pin("(float[8, 4] x) => (y) <float[2] w = {1, 2}> { y = Neg(w) }", "n,4", "the constant output 'y'");
}

TEST_CASE("repair: every pin is named") {
  const Repaired repaired(R"((float[1, 2, 2] x) => (y) <int64[1] first = {0}, int64[1] last = {-1}> {
      a = Gather(x, first) y = Gather(a, last) })",
                          "n,2,2");
  CHECK(contains(repaired.pins, "constant 'first' = [0]"));
  CHECK(contains(repaired.pins, "constant 'last' = [-1]"));
}

TEST_CASE("repair: functions are inlined, and subgraphs are not entered") {
  CHECK(Repaired(R"((float[1, 2, 3] x) => (y) { y = local.F(x) }
      <domain: "local", opset_import: ["": 17]> F (a) => (b) { s = Constant<value_ints = [1, 6]>() b = Reshape(a, s) })",
                 "n,2,3")
            .y == "float[n, 6]");
  const std::string branches =
      ", 4] x, bool c) => (y) { y = If<then_branch = t () => (p) { p = Neg(x) }, else_branch = e () => (q) { q = "
      "Abs(x) }>(c) }";
  check_pin("(float[1" + branches, "n,4", "in a subgraph");
  check_pin("(float[8" + branches, "n,4", "in a subgraph");
}

TEST_CASE("repair: a larger dim is followed by its size") {
  const Repaired heads(R"((float[2, 7, 6] x) => (y) <int64[3] in = {14, 2, 3}, int64[3] out = {2, 7, 6}> {
      h = Reshape(x, in) w = Softmax(h) y = Reshape(w, out) })",
                       "n,seq,6");
  CHECK(heads.guesses == "'in' [14, 2, 3] becomes [n*seq, 2, 3]; 'out' [2, 7, 6] becomes [n, seq, 6]");
  CHECK(heads.y == "float[n, seq, 6]");
  CHECK(heads.requirements == "");
  CHECK(Repaired("(float[8, 1] x) => (y) <int64[2] s = {8, 3}> { y = Expand(x, s) }", "n,1").y == "float[n, 3]");
  CHECK(Repaired(R"((float[8, 3] x) => (y) <int64[2] s = {8, 1}, float one = {1}> {
      e = Expand(one, s) y = Concat<axis = 1>(x, e) })",
                 "n,3")
            .y == "float[n, 4]");
  CHECK(Repaired("(float[1, 7, 6] x) => (y) <int64[2] s = {1, 42}> { y = Reshape(x, s) }", "n,seq,6").y ==
        "float[n, 6*seq]");
}

TEST_CASE("repair: a larger dim stays pinned by weights, and by what has two readings") {
  check_pin("(float[3, 2] x) => (y) <float[3, 1] table = {1, 2, 3}> { y = Add(x, table) }", "n,2",
            "constant 'table' of shape [3, 1]) requires n in (1, 3)");
  check_pin("(float[2, 15] x) => (y) <int64[3] s = {2, 3, 5}> { y = Reshape(x, s) }", "2,n", "another reading");
  check_pin("(float[2, 16] x) => (y) <int64[1] a = {8}, int64[1] b = {12}, int64[1] c = {1}> { y = Slice(x, a, b, c) }",
            "2,n", "has a bound that may come from the old size");
  check_pin("(float[2, 16] x) => (y) <int64 i = {15}> { y = Gather<axis = 1>(x, i) }", "2,n", "has indices");
  check_pin("(float[2, 13] x) => (y) <int64[4] p = {0, 0, 0, 3}> { y = Pad(x, p) }", "2,n", "pads by an amount");
  check_pin("(float[2, 16] x) => (y) <int64[1] a = {1}, float count = {16}> { s = ReduceSum(x, a) y = Div(s, count) }",
            "2,n", "computes with a number that may be the old size");
  check_pin("(int64[2, 16] x) => (y) <int64 count = {16}> { y = Min(x, count) }", "2,n", "may be the old size");
  check_pin("(float[0, 2] x) => (y) { y = Neg(x) }", "n,2", "it was 0");
}

TEST_CASE("repair: the input shapes must free a dim, and resize none") {
  const Inferred model(17, "(float[1, 4, m] x) => (y) { y = Neg(x) }");
  const auto refusal = [&](std::string_view dims) {
    const InputShape shapes[] = {{"x", dims}};
    const Status status = fold(model.model(), {.input_shapes = shapes}, {.repair = true}).status();
    CHECK(status.code() == Code::invalid_argument);
    return std::string(status.message());
  };
  CHECK(fold(model.model(), {}, {.repair = true}).status().code() == Code::invalid_argument);
  CHECK(contains(refusal("1,4,k"), "nothing to repair"));
  CHECK(contains(refusal("n,8,m"), "does not resize"));
  CHECK(contains(refusal("n,n,m"), "'n' stands for dims that were 1 and 4"));
}

}  // namespace
}  // namespace symshape::test
