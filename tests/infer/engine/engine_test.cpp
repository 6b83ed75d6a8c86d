#include "infer/support.hpp"
#include "symshape/text_format.hpp"

using namespace symshape;
using namespace symshape::test;

namespace {

// The message with which these options are refused.
std::string refusal(const Options& options) {
  Result<Model> model = Model::load(*read_text_model(model_text(17, "(float[n, 4] x) => (y) { y = Relu(x) }")));
  const Result<Inference> inference = infer(*model, options);
  CHECK(inference.status().code() == Code::invalid_argument);
  return inference.status().message();
}

}  // namespace

TEST_CASE("nodes that differ only in a constant's elements are not taken for alike") {
  const std::string inputs = "float[n] x | float[1] two = {2}, float[1] three = {3}, float[1] four = {4}";
  CHECK(outputs_of(18, inputs, "y = Resize(x, , two)  z = Resize(x, , three)") == "float[2*n]; float[3*n]");
  CHECK(outputs_of(
            18, inputs,
            "a = Identity(two)  b = Identity(three)  c = Identity(four)  y = Resize(x, , b)  z = Resize(x, , c)") ==
        "float[3*n]; float[4*n]");
  // The first Mul reads no element, since its result is no size.
  CHECK(
      outputs_of(18, inputs,
                 "w = Mul(x, two)  a = Mul(two, two)  b = Mul(three, three)  y = Resize(x, , a)  z = Resize(x, , b)") ==
      "float[4*n]; float[n]; float[9*n]");
}

TEST_CASE("the second pass knows the opaque sizes that later nodes fixed") {
  CHECK(y_of(17, "int64[n] x, bool[n] keep, int64[3, 1] w",
             "s = Compress(x, keep) y = ConstantOfShape(s) z = MatMul(s, w)") ==
        "float[constantofshape_0, constantofshape_1, constantofshape_2]");
}

TEST_CASE("nodes may come in any order") {
  CHECK(y_of(17, "float[n] x", "y = Concat<axis=0>(a, a)  a = Relu(x)") == "float[2*n]");
}

TEST_CASE("an error names the node, the operator, the opset and the inputs") {
  CHECK(graph_of(17, "float[2, 3] a, float[n, 4] b", "[join] y = Concat<axis=0>(a, b)").errors() ==
        "node 'join' (Concat, opset 17): the inputs' dims beside the axis must be equal, but are 3 and 4; inputs: "
        "float[2, 3], float[n, 4]");
}

TEST_CASE("independent errors are all reported, and none cascades") {
  const Inferred model = graph_of(17, "float[2] a, float[3] b", "p = Add(a, b)  q = MatMul(p, a)  y = Mul(b, a)");
  CHECK(model.inference().diagnostics().size() == 2);
  CHECK(model.inference().status().code() == Code::contradiction);
  CHECK(model.inference().to_bytes().status().code() == Code::contradiction);
}

TEST_CASE("an unknown operator does not stop inference") {
  const Inferred model = graph_of(17, "float[n] x", "a = vendor.Magic(x)  b = Cast<to=7>(a)  y = Relu(x)");
  CHECK(model["a"] == "?");
  CHECK(model["b"] == "int64[...]");
  CHECK(model["y"] == "float[n]");
  REQUIRE(model.inference().unknowns().size() == 1);
  const Unknown& unknown = model.inference().unknowns()[0];
  CHECK(unknown.text == "no rule for vendor::Magic (opset 1)");
  CHECK(unknown.first_value.name() == "a");
  CHECK(unknown.value_count == 2);
}

TEST_CASE("guess_output_rank is listed as a guess") {
  const Inferred model =
      graph_of(17, "float[n, 3] x", "y = vendor.Magic(x)", {.guess_output_rank = true, .symbol_prefix = "u"});
  CHECK(model["y"] == "float[u0, u1]");
  CHECK(contains(model.assumptions(), "guessed"));
}

TEST_CASE("a newer opset gets the newest rule and a warning") {
  const Inferred model = graph_of(99, "float[n] x", "y = Relu(x)");
  CHECK(model["y"] == "float[n]");
  CHECK(contains(model.warnings(), "opset 99"));
}

TEST_CASE("anonymous dims get names of their own, and give way to real ones") {
  const Inferred model = graph_of(17, R"(float[?, "?", -1] x, float[n, 2, 3] z)", "y = Concat<axis=2>(x, z)");
  CHECK(model["x"] == "float[x_dim0, x_dim1, x_dim2]");
  CHECK(model["y"] == "float[n, 2, x_dim2 + 3]");
  CHECK(Inferred(model.written()).written() == model.written());
}

TEST_CASE("a name is a name, whatever it looks like") {
  const Inferred model = graph_of(17, R"(float[p] a, float["p + 1"] b, float[1] one)",
                                  "c = Concat<axis=0>(a, one)  y = Concat<axis=0>(b, a)");
  CHECK(model["c"] == "float[(p + 1)]");
  CHECK(model["y"] == "float[p + `p + 1`]");
}

TEST_CASE("an opaque symbol never takes an input's name") {
  CHECK(y_of(17, "float[nonzero_0] x", "y = NonZero(x)") == "int64[1, nonzero_0_]");
}

TEST_CASE("sizes and input shapes replace what the inputs declare") {
  const SymbolSize sizes[] = {{"n", 0}};
  CHECK(graph_of(17, "float[n, m] x", "y = Transpose(x)", {.sizes = sizes})["y"] == "float[m, 0]");
  const InputShape shapes[] = {{"x", "batch, 4"}};
  CHECK(graph_of(17, "float[1, 4] x", "y = Transpose(x)", {.input_shapes = shapes})["y"] == "float[4, batch]");
}

TEST_CASE("an assumption replaces a default bound, and others only narrow") {
  const auto range_of = [](std::string_view assumption) {
    const Inferred model = graph_of(17, "float[n] x", "y = Relu(x)", {.assumptions = {&assumption, 1}, .int_max = 100});
    const Symbol& n = model.inference().symbols()[0];
    return std::string(n.low.text()) + ".." + std::string(n.high.text());
  };
  CHECK(range_of("n >= 0") == "0..100");
  CHECK(range_of("n <= 5000") == "1..5000");
  CHECK(range_of("n % 8 == 0") == "1..100");
  CHECK(range_of("n in (0, 4)") == "0..4");
}

TEST_CASE("wrong options are refused with the names that exist") {
  const SymbolSize misspelt[] = {{"m", 1}};
  CHECK(refusal({.sizes = misspelt}) == "no symbol is named 'm'; the model's symbols are n");
  const InputShape absent[] = {{"z", "1"}};
  CHECK(refusal({.input_shapes = absent}) == "no input is named 'z'; the model's inputs are x");
  const InputShape short_shape[] = {{"x", "1"}};
  CHECK(contains(refusal({.input_shapes = short_shape}), "has rank 2"));
  const std::string_view crossed[] = {"n > 5", "n < 3"};
  CHECK(contains(refusal({.assumptions = crossed}), "no size for 'n'"));
  const std::string_view odd_and_even[] = {"n % 2 == 0", "n % 4 == 1"};
  CHECK(contains(refusal({.assumptions = odd_and_even}), "contradicts"));
}

TEST_CASE("past the limit on terms a size is opaque, with that reason") {
  Options options;
  options.limits.formula_terms = 2;
  const Inferred model = graph_of(17, "float[a] p, float[b] q, float[c] r", "y = Concat<axis=0>(p, q, r)", options);
  CHECK(model["y"] == "float[concat_0]");
  CHECK(model.inference().cause_of(model.model().find_value("y"))->reason == Reason::limit);
}

TEST_CASE("a constant in a missing file is unknown, and weights there are never missed") {
  const std::string header = R"(ir_version: 10 opset_import { version: 17 } graph {
      node { op_type: "Reshape" input: "x" input: "s" output: "y" } output { name: "y" }
      input { name: "x" type { tensor_type { elem_type: 1 shape { dim { dim_param: "n" } } } } }
      initializer { name: "s" data_type: 7 dims: 2 data_location: EXTERNAL
                    external_data { key: "location" value: "gone.data" } } })";
  const Inferred model(header);
  CHECK(model["y"] == "float[reshape_0, reshape_1]");
  REQUIRE(model.inference().unknowns().size() == 1);
  CHECK(model.inference().unknowns()[0].reason == Reason::external_data);
}

TEST_CASE("an opaque size whose bounds cross is an error") {
  const std::string inputs = "float[8] x, bool[8] keep | int64[1] first = {0}, int64 third = {2}";
  const std::string nodes = "k = Compress(keep, keep) y = Compress(x, k) s = Gather(y, third) ";
  CHECK(graph_of(17, inputs, nodes).errors().empty());
  check_error(17, inputs, nodes + "t = Squeeze(k, first)", "at least 3, but at most 1");
}
