#include "symshape/model.hpp"

#include <iterator>

#include "ir/wire.hpp"
#include "symshape/detail/data_type_names.hpp"

using namespace symshape;
using namespace symshape::test::wire;

static_assert(std::forward_iterator<HandleList<Node>::Iterator>);

TEST_SUITE_BEGIN("model");

TEST_CASE("a model can be walked from its handles") {
  ModelBuilder builder;
  builder.ir_version(9).opset("", 17).opset("vendor", 2);
  const GraphBuilder source = builder.graph("main");
  source.input("x").tensor(DataType::float32, {"batch", 3, {}});
  source.initializer("w", DataType::int64, {2}).integers({8, -1});
  source.node("Reshape", {"x", "w"}, {"t"}).name("first").integer("allowzero", 1);
  source.node("Split", {"t", "", "x"}, {"", "y"}).domain("vendor");
  source.output("y").sequence().tensor(DataType::int32, {});
  Model moved = loaded(builder.finish());
  const Graph graph = moved.graph();
  const Model model = std::move(moved);

  CHECK(model.ir_version() == 9);
  REQUIRE(model.opsets().size() == 2);
  CHECK(model.opsets()[1].domain == "vendor");
  CHECK(graph.name() == "main");
  CHECK(names(graph.inputs()) == "x");
  CHECK(names(graph.initializers()) == "w");
  CHECK(names(graph.outputs()) == "y");

  const Node first = graph.nodes()[0];
  const Node second = graph.nodes()[1];
  CHECK(first.name() == "first");
  CHECK(first.op_type() == "Reshape");
  CHECK(first.opset() == 17);
  CHECK(first.attribute("allowzero").integer() == 1);
  CHECK(second.domain() == "vendor");
  CHECK(second.opset() == 2);
  CHECK(names(second.inputs()) == "t,-,x");
  CHECK(names(second.outputs()) == "-,y");
  CHECK(second.inputs()[0].producer() == first);
  CHECK(model.node(second.index()) == second);
  CHECK(model.value(model.find_value("t").index()) == first.outputs()[0]);
  CHECK(model.value_count() == 4);
  CHECK(items(model.find_value("w").initializer().dims()) == std::vector<int64_t>{2});

  const DeclaredType x = model.find_value("x").declared_type();
  CHECK(x.dtype() == DataType::float32);
  CHECK(x.rank() == 3U);
  CHECK(x.dim(0).name == "batch");
  CHECK(x.dim(1).size == 3);
  CHECK(!x.dim(2).size);
  const DeclaredType y = model.find_value("y").declared_type();
  CHECK(y.kind() == TypeKind::sequence);
  CHECK(!y.rank());
  CHECK(y.element().rank() == 0U);
}

TEST_CASE("what is absent is a null handle, and harmless") {
  Model source = loaded(model(node("Relu", {"x"}, {"y"}) + input("x")));
  CHECK(!source.node(1));
  CHECK(!source.value(2));
  CHECK(!source.function(0));
  CHECK(!source.find_value("x").producer());
  CHECK(!source.find_value("x").initializer());
  CHECK(source.node(0).inputs()[1] == Value());

  const Node nothing = source.find_value("z").producer();
  CHECK(nothing.index() == UINT32_MAX);
  CHECK(nothing.op_type().empty());
  CHECK(nothing.attribute("axis").integer(-1) == -1);
  CHECK(nothing.attribute("body").graph().nodes().empty());
  CHECK(!nothing.function().body().find_value("x"));
  CHECK(!nothing.outputs()[0].declared_type().element().dim(0).size);
  const Tensor tensor = nothing.attribute("value").tensor();
  CHECK(!tensor.element_count());
  CHECK(tensor.raw_data().empty());
  CHECK(tensor.read(std::span<int64_t>()).code() == Code::invalid_argument);

  const Model taken = std::move(source);
  CHECK(taken.node_count() == 1);
  // NOLINTBEGIN(bugprone-use-after-move)
  CHECK(source.node_count() == 0);
  CHECK(!source.find_value("x"));
  // NOLINTEND(bugprone-use-after-move)
}

TEST_CASE("attributes of every kind") {
  ModelBuilder builder;
  builder.opset("", 17);
  const NodeBuilder source = builder.graph().node("Op", {}, {"y"});
  source.integer("i", -3).real("f", 0.5F).string("s", "text");
  source.integers("is", {1, -2}).reals("fs", {1.5F, 2}).strings("ss", {"a", ""}).integers("none", {});
  source.tensor("t", DataType::int64, {1}).integers({7});
  source.attribute("sparse", AttributeKind::sparse_tensor).sparse_tensor(DataType::int64, {5}, {1}).integers({7});
  source.attribute("type", AttributeKind::type).type().map(DataType::string).optional().tensor(DataType::float16);
  const AttributeBuilder graphs = source.attribute("gs", AttributeKind::graphs);
  graphs.graph("one");
  graphs.graph("two");
  const Model model = loaded(builder.finish());
  const Node op = model.node(0);

  CHECK(names(op.attributes()) == "i,f,s,is,fs,ss,none,t,sparse,type,gs");
  CHECK(op.attribute("i").integer() == -3);
  CHECK(op.attribute("f").real() == 0.5F);
  CHECK(op.attribute("f").integer(9) == 9);
  CHECK(op.attribute("s").string() == "text");
  CHECK(items(op.attribute("is").integers()) == std::vector<int64_t>{1, -2});
  CHECK(items(op.attribute("fs").reals()) == std::vector<float>{1.5F, 2});
  CHECK(items(op.attribute("ss").strings()) == std::vector<std::string_view>{"a", ""});
  CHECK(op.attribute("none").kind() == AttributeKind::integers);
  CHECK(op.attribute("none").size() == 0);
  CHECK(op.attribute("t").tensor().dtype() == DataType::int64);
  CHECK(op.attribute("sparse").tensor().is_sparse());
  CHECK(op.attribute("sparse").tensor().element_count() == 5U);
  CHECK(op.attribute("type").type().dtype() == DataType::string);
  CHECK(op.attribute("type").type().element().element().dtype() == DataType::float16);
  CHECK(op.attribute("gs").graph(1).name() == "two");
  CHECK(op.attribute("gs").graph(1).owner() == op);
  CHECK(!op.attribute("gs").graph(2));
}

TEST_CASE("functions have overloads, defaults and imports of their own") {
  ModelBuilder builder;
  builder.opset("", 17).opset("local", 1);
  const FunctionBuilder plain = builder.function("local", "f", {"a"}, {"b"}).opset("", 13).attribute("needed");
  plain.attribute("axis", AttributeKind::integer).integer(2);
  plain.node("Softmax", {"a"}, {"b"}).attribute("axis", AttributeKind::integer).reference("axis");
  builder.function("local", "f", {"a"}, {"b"}).overload("twice").node("f", {"a"}, {"b"}).domain("local");
  const GraphBuilder graph = builder.graph();
  graph.input("a");
  graph.node("f", {"a"}, {"b"}).domain("local").overload("twice");
  graph.node("Softmax", {"b"}, {"c"});
  const Model model = loaded(builder.finish());

  const Function outer = model.node(0).function();
  CHECK(outer.overload() == "twice");
  CHECK(outer.body().nodes()[0].opset() == 1);
  const Function inner = outer.body().nodes()[0].function();
  CHECK(inner == model.function(0));
  CHECK(items(inner.parameters()) == std::vector<std::string_view>{"needed"});
  CHECK(inner.defaults()[0].integer() == 2);
  const Node softmax = inner.body().nodes()[0];
  CHECK(softmax.opset() == 13);
  CHECK(model.node(1).opset() == 17);
  CHECK(softmax.attribute("axis").reference() == "axis");
  CHECK(softmax.attribute("axis").size() == 0);
  CHECK(softmax.inputs()[0] == inner.body().inputs()[0]);
  CHECK(softmax.inputs()[0] != model.find_value("a"));
  CHECK(inner.body().outputs()[0].producer() == softmax);
}

TEST_CASE("bytes stay with the caller when loading them fails") {
  Bytes bytes = *Bytes::copy("{}");
  CHECK(!Model::load(std::move(bytes)));
  CHECK(bytes.view() == "{}");  // NOLINT(bugprone-use-after-move)
}

TEST_CASE("element types have names and widths") {
  for (int code = 1; code <= static_cast<int>(DataType::int2); ++code) {
    CHECK(data_type_named(name_of(static_cast<DataType>(code))) == static_cast<DataType>(code));
  }
  CHECK(data_type_named("DOUBLE") == DataType::float64);
  CHECK(data_type_named("float32") == DataType::unknown);
  CHECK(name_of(DataType::float8e5m2fnuz) == "float8e5m2fnuz");
  CHECK(name_of(static_cast<DataType>(-1)) == "?");
  CHECK(bits_of(DataType::complex128) == 128);
  CHECK(bits_of(DataType::int4) == 4);
  CHECK(bits_of(static_cast<DataType>(1000)) == 0);
}

TEST_SUITE_END();
