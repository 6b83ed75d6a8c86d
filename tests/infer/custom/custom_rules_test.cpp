#include "infer/support.hpp"
#include "symshape/rules.hpp"
#include "symshape/single_node.hpp"

using namespace symshape;
using namespace symshape::test;

namespace {

Inferred with_rules(std::string_view text, std::string_view inputs, std::string_view nodes) {
  Rules rules;
  const Status status = rules.add_text(text);
  REQUIRE_MESSAGE(status.ok(), std::string(status.message()));
  return graph_of(17, inputs, nodes, {.rules = &rules});
}

std::string mistake_in(std::string_view text) { return Rules().add_text(text).message(); }

void pair_up(const RuleContext& node, void* calls) {
  ++*static_cast<int*>(calls);
  const std::span<const Expr> dims = node.dims(0, 2);
  const int64_t group = node.attribute("group").integer(2);
  node.require_equal(mod(dims[1], group), 0);
  node.set_output(0, node.input(0).dtype(), {dims[0], floor_div(dims[1], group), group});
}

// The rule that custom-rules.md shows.
void grid_of(const RuleContext& node, void* /*user*/) {
  const auto dims = node.dims(0, 2);
  using enum Comparison::Kind;
  node.require_any({{dims[0], equal, dims[1]}, {dims[0], equal, node.constant(1)}}, "it must be square or a row");
  const Expr grid[] = {ceil_div(dims[0], 8), ceil_div(dims[1], 8)};
  node.set_output(0, DataType::int64, {2}, grid);
}

Inferred with_rule(void (*rule)(const RuleContext&, void*), std::string_view inputs, std::string_view nodes) {
  Rules rules;
  REQUIRE(rules.add({"vendor", "Op", rule}).ok());
  return graph_of(17, inputs, nodes, {.rules = &rules});
}

}  // namespace

TEST_CASE("a rule in C++ gives shapes, requirements and errors") {
  int calls = 0;
  Rules rules;
  REQUIRE(rules.add({"vendor", "Pair", pair_up, &calls}).ok());
  const Inferred model = graph_of(17, "float[b, n] x", "y = vendor.Pair<group=4>(x)", {.rules = &rules});
  CHECK(model["y"] == "float[b, n // 4, 4]");
  CHECK(model.requirements() == "n % 4 == 0");
  CHECK(calls == 1);
  CHECK(contains(graph_of(17, "float[n] x", "y = vendor.Pair(x)", {.rules = &rules}).errors(), "has rank 1"));
  CHECK(rules.add({"vendor", "Pair", nullptr}).code() == Code::invalid_argument);
}

TEST_CASE("a rule in C++ requires alternatives") {
  CHECK(with_rule(grid_of, "float[h, w] x", "y = vendor.Op(x)").requirements() == "h == w or h == 1");
  CHECK(with_rule(grid_of, "float[3, w] x", "y = vendor.Op(x)").requirements() == "w == 3");
  CHECK(contains(with_rule(grid_of, "float[3, 4] x", "y = vendor.Op(x)").errors(), "it must be square or a row"));
  const auto none_at_all = [](const RuleContext& node, void*) { node.require_any({}, "it never runs"); };
  CHECK(contains(with_rule(none_at_all, "float[n] x", "y = vendor.Op(x)").errors(), "it never runs"));
  const auto one_unknown = [](const RuleContext& node, void*) {
    node.require_any({{node.dims(0, 1)[0], Comparison::Kind::equal, node.constant(2)}, {}}, "");
  };
  CHECK(with_rule(one_unknown, "float[n] x", "y = vendor.Op(x)").requirements().empty());
}

TEST_CASE("a rule in C++ sets elements, which later nodes read") {
  const std::string_view fill = "s = vendor.Op(x) y = ConstantOfShape(s)";
  CHECK(with_rule(grid_of, "float[1, w] x", fill)["y"] == "float[1, (w + 7) // 8]");
  const auto pair_of_dims = [](const RuleContext& node, void*) {
    node.set_output(0, node.input(0).dtype(), {2}, node.dims(0));
  };
  CHECK(contains(with_rule(pair_of_dims, "int64[a, b, c] x", fill).errors(), "gives 3 elements to a tensor of 2"));
  CHECK(with_rule(pair_of_dims, "float[a, b, c] x", "y = vendor.Op(x)")["y"] == "float[2]");
}

TEST_CASE("a single node is inferred without a model") {
  SingleNode resize;
  resize.input().tensor(DataType::float32, {"n", "h"});
  resize.skip_input();
  resize.constant_input(DataType::float32, {1}).reals({2});
  CHECK(resize.infer().status().code() == Code::invalid_argument);
  resize.op("", "Resize", 18).integers("axes", {1});
  const Result<Inference> inference = resize.infer();
  REQUIRE(inference.ok());
  CHECK(inference->text_of(inference->type_of(resize.output(0))) == "float[n, 2*h]");
}

TEST_CASE("a signature binds names and computes with them") {
  CHECK(with_rules("vendor::Halve(T[b, c, w]) -> T[b, c, (w + 1) // 2]", "float16[n, 3, t] x",
                   "y = vendor.Halve(x)")["y"] == "float16[n, 3, (t + 1) // 2]");
  CHECK(with_rules("vendor::Wide(T[..., w]) -> T[..., max(w, 2)*factor]", "float[a, b, 4] x",
                   "y = vendor.Wide<factor=3>(x)")["y"] == "float[a, b, 12]");
}

TEST_CASE("repeated names and formulas among the inputs are requirements") {
  const Inferred model = with_rules("vendor::Fit(float[2*k], ?[k, _], T?) -> (int64[?, k], bool[])",
                                    "float[n] a, int8[m, 3] b", "y, ok = vendor.Fit(a, b)");
  CHECK(model["y"] == "int64[fit_0, m]");
  CHECK(model["ok"] == "bool[]");
  CHECK(model.requirements() == "n == 2*m");
}

TEST_CASE("a later rule overrides an earlier one and a built-in one, within its opsets") {
  const std::string rules = "Relu(T) -> T[1]\nai.onnx::Relu@13+(T) -> T[2]\nRelu@1-12(T) -> T[3]";
  CHECK(with_rules(rules, "float[n] x", "y = Relu(x)")["y"] == "float[2]");
}

TEST_CASE("a node that does not fit its signature is an error") {
  const std::string rule = "vendor::Op(float[n]) -> float[n*scale]";
  CHECK(contains(with_rules(rule, "float[n] x", "y = vendor.Op(x)").errors(), "'scale', which is neither"));
  CHECK(contains(with_rules(rule, "int64[n] x", "y = vendor.Op<scale=1>(x)").errors(), "its rule wants float"));
  CHECK(contains(with_rules(rule, "float[n] x", "y = vendor.Op<scale=1>(x, x)").errors(), "only 1 inputs"));
}

TEST_CASE("a rules file may have comments, a byte-order mark and any line ending") {
  CHECK(with_rules("\xEF\xBB\xBF# ours\r\n\r\n\tvendor::A(T[n])->T[n+1]  # grows\rvendor::B(T[n]) -> T[n, n]\n",
                   "float[k] x", "a = vendor.A(x)  y = vendor.B(a)")["y"] == "float[k + 1, k + 1]");
}

TEST_CASE("a mistake in a rules file gives its place, and adds nothing") {
  CHECK(mistake_in("\nvendor::A(T[n]) T[n]") == "line 2, column 17: expected '->'");
  CHECK(contains(mistake_in("vendor::A(T[n]) -> T[n +]"), "line 1, column 22: in this dim"));
  CHECK(contains(mistake_in("vendor::A(T[n]) -> flaot[n]"), "'flaot' is no element type"));
  CHECK(contains(mistake_in("vendor::A(T[n]) -> T[...]"), "no required input does"));
  CHECK(contains(mistake_in(std::string_view("\xFF\xFEv\0", 4)), "UTF-16"));
  Rules rules;
  CHECK_FALSE(rules.add_text("vendor::A(T) -> T[1]\nbroken").ok());
  CHECK(graph_of(17, "float[n] x", "y = vendor.A(x)", {.rules = &rules})["y"] == "?");
}
