#include "symshape/builder.hpp"

#include <doctest/doctest.h>

#include <vector>

#include "failing_allocator.hpp"
#include "ir/proto_dump.hpp"

namespace symshape::test {
namespace {

void build_with_subgraph(ModelBuilder& model) {
  model.opset("", 21);
  const GraphBuilder graph = model.graph("g");
  const GraphBuilder branch = graph.node("If", {"c"}, {"y"}).name("choice").graph("then_branch");
  graph.input("c").tensor(DataType::boolean, {});
  branch.node("Identity", {"w"}, {"t"});
  graph.initializer("w", DataType::int64, {2}).integers({0, -1});
  branch.output("t");
  model.graph().output("y");
}

}  // namespace

TEST_CASE("the builder's handles can be used in any order") {
  ModelBuilder model;
  build_with_subgraph(model);
  CHECK(dump(model.finish()) == dump_text(R"(<opset_import: ["": 21]> g (bool c) => (y) <int64[2] w = {0, -1}> {
    [choice] y = If(c) <then_branch = then_branch () => (t) { t = Identity(w) }> })"));
}

TEST_CASE("the builder writes protobuf's wire format") {
  ModelBuilder model;
  model.graph("g").node("A", {"x"}, {});
  CHECK(std::string(model.finish()->view()) ==
        "\x08\x0d\x3a\x0b\x12\x01g\x0a\x06\x0a\x01x\x22\x01"
        "A");
}

TEST_CASE("the builder states every kind of type") {
  ModelBuilder model;
  const GraphBuilder graph = model.graph("g");
  const std::vector<DimArgument> dims = {"n", 0, {}, int64_t{-1}};
  graph.input("a").tensor(DataType::float32, dims);
  graph.input("b").tensor(DataType::uint8);
  graph.input("c").optional().sequence().tensor(DataType::int64, {0});
  graph.output("d").map(DataType::string).tensor(DataType::float64, {});
  graph.value_info("e").sparse_tensor(DataType::float32, {2, 3});
  graph.value_info("f").sparse_tensor(DataType::float32);
  CHECK(dump(model.finish()) == dump_text(R"(g (float[n, 0, ?, -1] a, uint8[] b, optional(seq(int64[0])) c)
    => (map(string, double) d) <sparse_tensor(float[2, 3]) e, sparse_tensor(float[]) f> {})"));
}

TEST_CASE("the builder writes every kind of attribute") {
  ModelBuilder model;
  const NodeBuilder node = model.graph("g").node("Op", {"", "x"}, {"y"}).domain("a.b").overload("v2");
  node.integer("i", -3)
      .real("f", 0.5F)
      .string("s", "t")
      .integers("is", {})
      .reals("fs", {1, 2})
      .strings("ss", {"a", "b"});
  node.tensor("t", DataType::float32, {1}).reals({0.1});
  const AttributeBuilder tensors = node.attribute("ts", AttributeKind::tensors);
  tensors.tensor(DataType::float64, {}).reals({0.1});
  tensors.tensor(DataType::string, {1}).strings({"s"});
  tensors.tensor(DataType::uint32, {1}).integers({7});
  node.attribute("gs", AttributeKind::graphs).graph("b").output("x");
  node.attribute("tp", AttributeKind::type).type().tensor(DataType::int8);
  node.attribute("tps", AttributeKind::types).type().tensor(DataType::int8, {});
  CHECK(dump(model.finish()) == dump_text(R"(g () => () { y = a.b.Op:v2 <i = -3, f = 0.5, s = "t", is: ints = [],
    fs = [1.0, 2], ss = ["a", "b"], t = float[1] {0.1}, ts = [double {0.1}, string[1] {"s"}, uint32[1] {7}],
    gs = [b () => (x) {}], tp = int8[], tps = [int8]> ("", x) })"));
}

TEST_CASE("the builder writes raw, external and sparse tensors") {
  ModelBuilder model;
  const GraphBuilder graph = model.graph("g");
  graph.initializer("r", DataType::uint8, {2}).raw("ab");
  graph.initializer("e", DataType::float32, {}).external("w.bin", 8, 4);
  graph.sparse_initializer("s", DataType::int32, {2, 3}, {5}).integers({9});
  CHECK(dump(model.finish()) ==
        "ir_version:13 graph{name:'g' initializer{dims:2 data_type:2 name:'r' raw_data:'ab'} "
        "initializer{data_type:1 name:'e' external_data{key:'location' value:'w.bin'} "
        "external_data{key:'offset' value:'8'} external_data{key:'length' value:'4'} data_location:1} "
        "sparse_initializer{values{dims:1 data_type:6 int32_data:9 name:'s'} "
        "indices{dims:1 data_type:7 int64_data:5} dims:2 dims:3}}");
}

TEST_CASE("the builder writes functions") {
  ModelBuilder model;
  model.graph("g");
  const FunctionBuilder function =
      model.function("local", "F", {"x"}, {"y"}).opset("", 18).overload("o").attribute("a");
  function.attribute("b", AttributeKind::integer).integer(2);
  function.value_info("x").tensor(DataType::float32);
  function.node("Flatten", {"x"}, {"y"}).attribute("axis", AttributeKind::integer).reference("b");
  CHECK(dump(model.finish()) == dump_text(R"(g () => () {} <domain: "local", overload: "o", opset_import: ["": 18]>
    F <a, b = 2> (float[] x) => (y) { y = Flatten <axis: int = @b> (x) })"));
}

TEST_CASE("the builder reports its first failure") {
  ModelBuilder model;
  model.graph().initializer("w", DataType::float32, {1}).integers({1});
  model.graph().node("Op", {}, {}).attribute("a", AttributeKind::integer).string("s");
  CHECK(model.finish().status().code() == Code::invalid_argument);
  CHECK(dump(model.finish()) == "a tensor of float does not take integers");

  ModelBuilder other;
  other.graph().node("Op", {}, {}).attribute("a", static_cast<AttributeKind>(200)).string("s");
  CHECK(dump(other.finish()) == "an attribute was given a value of another kind than its own");
}

TEST_CASE("the builder nests without recursion") {
  ModelBuilder model;
  TypeBuilder type = model.graph().input("x");
  for (int i = 0; i < 100000; ++i) type = type.sequence();
  const Result<Bytes> bytes = model.finish();
  REQUIRE(bytes.ok());
  CHECK(bytes->view().ends_with(std::string_view("\x22\x04\x0a\x02\x22\x00", 6)));
}

TEST_CASE("the builder survives the failure of each allocation") {
  size_t failing = 0;
  for (bool done = false; !done; ++failing) {
    FailingAllocator allocator{failing};
    {
      ModelBuilder model(allocator.memory());
      for (int i = 0; i < 100; ++i) build_with_subgraph(model);
      const Code code = model.finish().status().code();
      done = !allocator.has_failed();
      CHECK(code == (done ? Code::ok : Code::out_of_memory));
    }
    CHECK(allocator.held == 0);
  }
  CHECK(failing > 5);
}

}  // namespace symshape::test
