#include "symshape/footprint.hpp"

#include <vector>

#include "failing_allocator.hpp"
#include "infer/support.hpp"
#include "symshape/explain.hpp"
#include "symshape/text_format.hpp"

namespace symshape::test {
namespace {

std::string bytes_of_y(std::string_view inputs, std::string_view nodes, int opset = 17) {
  const Inferred model = graph_of(opset, inputs, nodes);
  const Result<Footprint> footprint = Footprint::create(model.inference());
  if (!footprint) return footprint.status().message();
  const ByteCount bytes = footprint->bytes_of(model.model().find_value("y"));
  return (bytes.is_bound ? "<= " : "") + std::string(bytes.formula.text());
}

// As in "96 at y: a 64, y 32".
std::string peak_of(std::string_view inputs, std::string_view nodes, const std::vector<SymbolSize>& sizes = {}) {
  const Inferred model = graph_of(17, inputs, nodes);
  const Result<Footprint> footprint = Footprint::create(model.inference());
  const Result<Evaluator> evaluator = Evaluator::create(model.inference());
  REQUIRE_MESSAGE((footprint && evaluator), footprint.status().message());
  std::vector<int64_t> buffer(evaluator->buffer_size());
  LiveValue largest[2];
  const Result<Peak> peak = footprint->peak(evaluator->for_sizes(sizes, buffer), largest);
  if (!peak) return peak.status().message();
  std::string text = (peak->is_bound ? "<= " : "") + std::to_string(peak->bytes) + " at ";
  text += peak->node.outputs()[0].name();
  for (size_t i = 0; i < 2 && i < peak->live_count; ++i) {
    text += (i ? ", " : ": ") + std::string(largest[i].value.name()) + " " + std::to_string(largest[i].bytes.value);
  }
  return peak->unsized_count ? text + "; " + std::to_string(peak->unsized_count) + " unsized" : text;
}

TEST_CASE("a function's weights count once") {
  const Inferred model(17, R"((float[2] x) => (y) { a = local.Outer(x) y = local.Outer(a) }
      <domain: "local", opset_import: ["" : 17, "local" : 1]> Outer(v) => (o) {
        w = Constant<value = float[2] {1, 2}>() k = Constant<value_ints = [1, 2, 3]>()
        t = Add(v, w) o = local.Scale<by = float[1] {2}>(t) }
      <domain: "local", opset_import: ["" : 17]> Scale<by>(v) => (o) { w = Constant<value: tensor = @by>() o = Mul(v, w) }
      <domain: "local", opset_import: ["" : 17]> Unused(v) => (o) { o = Constant<value = float[1] {1}>() })");
  const Weights weights = Footprint::create(model.inference())->weights();
  CHECK(weights.count == 3);
  CHECK(weights.bytes == 8 + 24 + 4);
}

TEST_CASE("a value's bytes are a formula") {
  CHECK(bytes_of_y("float16[n, 3] x", "y = Relu(x)") == "6*n");
  CHECK(bytes_of_y("bool x", "y = Not(x)") == "1");
  CHECK(bytes_of_y("int4[n] x", "y = Identity(x)", 21) == "(n + 1) // 2");
  CHECK(bytes_of_y("int4[3, 3] x", "y = Identity(x)", 21) == "5");
  CHECK(bytes_of_y("float6e2m3[n] x", "y = Identity(x)", 28) == "n - n // 4");
  CHECK(bytes_of_y("uint2[5] x", "y = Identity(x)", 25) == "2");
  CHECK(bytes_of_y("float[n] x", "y = NonZero(x)") == "<= 8*n");
  CHECK(bytes_of_y("float[n] a, float[3] b", "y = SequenceConstruct(a, b)") == "4*n + 12");
  CHECK(bytes_of_y("string[n] x", "y = Identity(x)") == "?");
  CHECK(bytes_of_y("int64[1] shape", "y = ConstantOfShape(shape)") == "?");
}

TEST_CASE("initializers and constants are weights") {
  const Inferred model = graph_of(17, R"(float[3] x | float[3] w = {1, 2, 3}, string[1] s = {"a"})",
                                  "c = Constant<value = float[1] {1}>() t = Add(x, w) y = Add(t, c)");
  const Result<Footprint> footprint = Footprint::create(model.inference());
  REQUIRE(footprint);
  CHECK(footprint->weights().bytes == 16);
  CHECK(footprint->weights().count == 3);
  CHECK(footprint->weights().unsized_count == 1);
  CHECK(footprint->activations().size() == 3);
}

TEST_CASE("the peak frees a value after its last use") {
  const std::string_view grow = "a = Concat<axis = 0>(x, x) b = Concat<axis = 0>(a, a) c = ReduceSum(b) ";
  CHECK(peak_of("float[n] x", std::string(grow) + "y = Relu(c)", {{"n", 10}}) == "240 at b: b 160, a 80");
  CHECK(peak_of("float[n] x", std::string(grow) + "y = Add(c, x)", {{"n", 10}}) == "280 at b: b 160, a 80");
  CHECK(peak_of("float[10] x", "y = Relu(x) late = Concat<axis = 0>(x, x)") == "160 at late: late 80, x 40");
  CHECK(peak_of("float[10] x", "y = NonZero(x)") == "<= 120 at y: y 80, x 40");
  CHECK(peak_of("float[10] x", "y = vendor.Op(x)") == "40 at y: x 40; 1 unsized");
  CHECK(contains(peak_of("float[a, b] x", "y = Relu(x)", {{"a", INT32_MAX}, {"b", INT32_MAX}}), "do not fit"));
}

TEST_CASE("the peak counts what subgraphs capture and make") {
  const auto branching = [](const std::string& branch) {
    return "a = Relu(x) wide = Concat<axis = 0>(a, a) sum = ReduceSum(wide) y = If(c) <then_branch = t () => (r) { " +
           branch + " }, else_branch = e () => (s) { s = Identity(sum) }>";
  };
  CHECK(peak_of("float[10] x, bool c", branching("r = Relu(sum)")) == "121 at wide: wide 80, a 40");
  CHECK(peak_of("float[10] x, bool c", branching("r = ReduceSum(x)")) == "161 at wide: wide 80, x 40");
  CHECK(peak_of("float[10] x, bool c", branching("u = Concat<axis = 0>(x, x, x, x) r = ReduceSum(u)")) ==
        "<= 209 at r: u 160, x 40");
}

Status run_analyses(const Model& model, const Inference& inference, const FailingAllocator& allocator) {
  const Result<Evaluator> evaluator = Evaluator::create(inference);
  if (!evaluator) return evaluator.status();
  std::vector<int64_t> buffer(evaluator->buffer_size());
  const SymbolSize sizes[] = {{"n", 4}, {"m", 4}};
  const size_t calls = allocator.calls;
  const Evaluation request = evaluator->for_sizes(sizes, buffer);
  CHECK(request.dim(model.find_value("y"), 1).value == 8);
  CHECK(allocator.calls == calls);

  const Result<Footprint> footprint = Footprint::create(inference);
  if (!footprint) return footprint.status();
  if (const Result<Peak> peak = footprint->peak(request); !peak) return peak.status();
  Derivation steps[8];
  return explain(inference, model.find_value("y"), 1, steps).status();
}

TEST_CASE("the analyses survive the failure of each allocation, and a request makes none") {
  std::string nodes = "t0 = Add(a, b)\n";
  for (int i = 0; i < 300; ++i) nodes += "t" + std::to_string(i + 1) + " = Relu(t" + std::to_string(i) + ")\n";
  const Result<Bytes> bytes = read_text_model(
      model_text(17, "(float[n] a, float[m] b) => (y) { " + nodes + "c = Concat<axis = 0>(t300, b) y = NonZero(c) }"));
  REQUIRE(bytes);
  size_t failures = 0;
  for (bool has_failed = true; has_failed; failures += has_failed) {
    FailingAllocator allocator;
    {
      const Result<Model> model = Model::load(bytes->view(), {allocator.memory(), {}, {}});
      const Result<Inference> inference = infer(*model);
      REQUIRE(inference);
      allocator.failing_call = allocator.calls + failures;
      const Status status = run_analyses(*model, *inference, allocator);
      has_failed = allocator.has_failed();
      CHECK(status.code() == (has_failed ? Code::out_of_memory : Code::ok));
    }
    CHECK(allocator.held == 0);
  }
  CHECK(failures >= 4);
}

}  // namespace
}  // namespace symshape::test
