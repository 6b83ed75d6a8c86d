#include <algorithm>
#include <numeric>
#include <random>

#include "ir/wire.hpp"
#include "symshape/detail/records.hpp"

using namespace symshape;
using namespace symshape::test::wire;
using namespace std::string_literals;

namespace {

std::string op_types(Graph graph) {
  std::string text;
  for (const Node op : graph.nodes()) text += op.op_type();
  return text;
}

// A function in the domain "local", from `a` to `b`.
std::string local_function(std::string_view name, const std::string& body_node) {
  const std::string renumbered = "\x3a" + body_node.substr(1);
  return sized(25, sized(1, name) + sized(4, "a") + sized(5, "b") + renumbered + sized(10, "local"));
}

std::string call(std::string_view name, std::string_view result) {
  return node(name, {"a"}, {result}, sized(7, "local"));
}

}  // namespace

TEST_SUITE_BEGIN("decoder");

TEST_CASE("every encoding of an attribute means the same") {
  const auto only = [](const std::string& fields) { return loaded(model(node("Op", {}, {}, attribute("a", fields)))); };
  for (const std::string& fields : {
           number(8, 1) + number(8, -2) + number(8, 3) + number(20, 7),
           number(20, 7) + sized(8, varint(1) + varint(UINT64_MAX - 1) + varint(3)),
           number(8, 1) + unknown_fields() + sized(8, varint(UINT64_MAX - 1) + varint(3)),
       }) {
    const Model result = only(fields);
    CHECK(result.node(0).attribute("a").kind() == AttributeKind::integers);
    CHECK(items(result.node(0).attribute("a").integers()) == std::vector<int64_t>{1, -2, 3});
  }
  CHECK(only(number(20, 2)).node(0).attribute("a").integer(5) == 0);
  CHECK(only(number(20, 3)).node(0).attribute("a").string("absent").empty());
  CHECK(only(number(3, 1) + number(3, 2)).node(0).attribute("a").integer() == 2);
  CHECK(only(sized(7, little_endian({0x3F800000, 0x40000000}, 4))).node(0).attribute("a").reals()[1] == 2);
  CHECK(only(sized(5, number(1, 2)) + sized(5, number(1, 3))).node(0).attribute("a").tensor().element_count() == 6U);
  CHECK(only(number(3, 1) + number(20, 99)).node(0).attribute("a").kind() == AttributeKind::unknown);
}

TEST_CASE("a message in several parts is merged") {
  const std::string type = sized(2, tensor_type(1, dim(2))) + sized(2, sized(1, sized(2, dim("n")) + sized(2, dim(4))));
  const Model result = loaded(model(node("B", {"t"}, {"y"}) + output("y")) +
                              sized(7, node("A", {"x"}, {"t"}) + sized(11, type + sized(1, "x"))));
  CHECK(op_types(result.graph()) == "AB");
  const DeclaredType x = result.find_value("x").declared_type();
  CHECK(x.dtype() == DataType::float32);
  CHECK(x.rank() == 3U);
  CHECK(x.dim(1).name == "n");

  const Model replaced = loaded(model(input("x", tensor_type(1, dim(2)) + sequence_type("") + tensor_type(7))));
  CHECK(replaced.find_value("x").declared_type().dtype() == DataType::int64);
  CHECK(!replaced.find_value("x").declared_type().rank());
}

TEST_CASE("imports") {
  const std::string graph = sized(7, node("A", {}, {}, sized(7, "ai.onnx")) + node("B", {}, {}, sized(7, "other")));
  const Model twice =
      loaded(number(1, 8) + graph + sized(8, sized(1, "ai.onnx") + number(2, 13)) + sized(8, number(2, 11)));
  CHECK(twice.node(0).domain().empty());
  CHECK(twice.node(0).opset() == 11);
  CHECK(twice.node(1).opset() == 0);
  CHECK(loaded(number(1, 2) + graph).node(0).opset() == 1);
  check_refused(number(1, 3) + graph, "opset_import");
}

TEST_CASE("an initializer and an input of one name are one value") {
  const Model result = loaded(model(initializer("a", number(2, 1)) + input("a", tensor_type(1)) + input("b") +
                                    initializer("b", number(2, 6)) + initializer("b", number(2, 7))));
  CHECK(result.value_count() == 2);
  CHECK(names(result.graph().initializers()) == "a,b");
  CHECK(result.graph().inputs()[0].initializer());
  CHECK(result.graph().inputs()[1].initializer().dtype() == DataType::int64);
}

TEST_CASE("a Constant may repeat a name in the main graph, and nothing else may") {
  const auto constant = [](int dtype) {
    return node("Constant", {}, {"c"}, attribute("value", sized(5, number(2, dtype))));
  };
  const Model result = loaded(model(initializer("c", number(2, 1)) + initializer("w", "") + node("Use", {"c"}, {}) +
                                    constant(6) + constant(7)));
  CHECK(result.find_value("c").producer() == result.node(2));
  CHECK(!result.find_value("c").initializer());
  CHECK(names(result.graph().initializers()) == "w");
  CHECK(names(result.node(1).outputs()) == "-");
  CHECK(op_types(result.graph()) == "ConstantUse");

  const Model with_default = loaded(model(input("c") + constant(6) + constant(7)));
  CHECK(with_default.graph().inputs()[0].initializer().dtype() == DataType::int64);
  CHECK(names(with_default.graph().initializers()) == "c");
  CHECK(with_default.graph().nodes().empty());

  check_refused(model(constant(1) + node("A", {}, {"c"})), "two producers");
  check_refused(model(node("A", {}, {"c"}) + constant(1)), "two producers");
  check_refused(model(constant(1) + node("Constant", {}, {"c"}, sized(7, "other"))), "two producers");
  check_refused(model(node("If", {}, {}, subgraph("g", constant(1) + constant(1)))), "two producers");
}

TEST_CASE("only a dense initializer of the main graph may lack a name") {
  CHECK(loaded(model(initializer("", number(2, 1)))).value_count() == 0);
  check_refused(model(sized(15, "")), "has no name");
  check_refused(model(node("If", {}, {}, subgraph("g", initializer("", "")))), "has no name");
}

TEST_CASE("a group is skipped, if it is sound and not too deep") {
  const auto nested = [](int depth) {
    std::string fields;
    while (depth-- > 0) fields = group(50, fields);
    return fields;
  };
  CHECK(loaded(model(group(1, node("A", {}, {})) + node("B", {}, {}, group(4, ""))) + nested(100)).node_count() == 1);
  check_failure(Model::load(model("") + nested(101)).status(), Code::limit, "groups are nested more than 100 deep");
  const std::string whole = group(50, unknown_fields());
  for (size_t size = 1; size < whole.size(); ++size) check_refused(model(whole.substr(0, size)), "truncated");
  check_refused(model(varint(50 << 3 | 3) + varint(51 << 3 | 4)), "not valid protobuf");
  check_refused(model(varint(50 << 3 | 4)), "not valid protobuf");
  check_refused(model(group(50, "\x0f")), "not valid protobuf");
}

TEST_CASE("a declared type comes from the inputs, else the outputs, else value_info") {
  const Model result =
      loaded(model(value_info("x", tensor_type(3)) + value_info("y", tensor_type(3)) + value_info("z", tensor_type(3)) +
                   value_info("gone", tensor_type(3)) + output("x", tensor_type(2)) + output("y", tensor_type(2)) +
                   output("z") + input("x", tensor_type(1)) + node("Split", {"x"}, {"y", "z"})));
  CHECK(result.find_value("x").declared_type().dtype() == DataType::float32);
  CHECK(result.find_value("y").declared_type().dtype() == DataType::uint8);
  CHECK(result.find_value("z").declared_type().dtype() == DataType::int8);
  CHECK(!result.find_value("gone"));
}

TEST_CASE("equal types, operators and short attributes are shared, and subgraphs are not") {
  const std::string more = attribute("axis", number(3, 1)) + subgraph("body", output("p"));
  const Model result = loaded(model(input("p", tensor_type(1, dim(2))) + input("q", tensor_type(1, dim(2))) +
                                    node("Op", {}, {}, more) + node("Op", {}, {}, more)));
  CHECK(result.data().values[0].declared == result.data().values[1].declared);
  CHECK(result.data().operators.size() == 1);
  CHECK(result.node(0).attribute("axis") == result.node(1).attribute("axis"));
  CHECK(result.node(1).attribute("body").graph().owner() == result.node(1));
}

TEST_CASE("operators stay apart that differ only in their middle, domain or overload") {
  const Model source =
      loaded(model(node("Min", {}, {"a"}) + node("Mxn", {}, {"b"}) + node("Min", {}, {"c"}, sized(7, "d")) +
                   node("Min", {}, {"d"}, sized(8, "o")) + node("Min", {}, {"e"})));
  std::vector<detail::OperatorId> ids;
  for (const detail::NodeRecord& record : source.data().nodes) ids.push_back(record.op);
  CHECK(ids == std::vector<detail::OperatorId>{0, 1, 2, 3, 0});
}

TEST_CASE("a name means the value of the nearest graph") {
  const std::string inner = node("Add", {"x", "late"}, {"y"}) + output("y") + output("late", tensor_type(7));
  const std::string body = input("x") + node("If", {}, {"y"}, subgraph("branch", inner)) + output("y");
  const Model result =
      loaded(model(node("Loop", {}, {"y"}, subgraph("body", body)) + node("Relu", {"x"}, {"late"}) + input("x")));
  const Graph middle = result.node(0).attribute("body").graph();
  const Graph innermost = middle.nodes()[0].attribute("branch").graph();
  const Node add = innermost.nodes()[0];
  CHECK(add.inputs()[0] == middle.inputs()[0]);
  CHECK(add.inputs()[0] != result.find_value("x"));
  CHECK(add.inputs()[1] == result.find_value("late"));
  CHECK(innermost.outputs()[0].producer() == add);
  CHECK(innermost.find_value("late") == result.find_value("late"));
  CHECK(!result.find_value("late").declared_type());
  CHECK(op_types(result.graph()) == "ReluLoop");
}

TEST_CASE("a subgraph's output makes its owner wait") {
  const Model result = loaded(model(node("If", {}, {"y"}, subgraph("g", output("late"))) + node("Late", {}, {"late"})));
  CHECK(op_types(result.graph()) == "LateIf");
}

TEST_CASE("shuffled nodes are put in dependency order, and ordered ones stay") {
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    std::vector<std::string> nodes{node("Op", {}, {"0"})};
    for (unsigned i = 1; i < 50; ++i) {
      nodes.push_back(node("Op", {std::to_string(random() % i), std::to_string(random() % i)}, {std::to_string(i)}));
    }
    if (round > 0) std::shuffle(nodes.begin(), nodes.end(), random);
    const Model result = loaded(model(std::accumulate(nodes.begin(), nodes.end(), ""s)));
    std::vector<bool> done(nodes.size());
    for (uint32_t position = 0; const Node op : result.graph().nodes()) {
      for (const Value value : op.inputs()) CHECK(done[value.producer().index()]);
      if (round == 0) CHECK(op.index() == position++);
      done[op.index()] = true;
    }
    CHECK(done == std::vector<bool>(nodes.size(), true));
  }
}

TEST_CASE("a long reversed chain is sorted, in little memory") {
  constexpr uint32_t count = 50'000;
  std::string graph = input("0");
  for (uint32_t i = count; i > 0; --i) graph += node("Relu", {std::to_string(i - 1)}, {std::to_string(i)});
  const Model result = loaded(model(graph));
  CHECK(result.graph().nodes()[0].index() == count - 1);
  CHECK(result.graph().nodes()[count - 1].index() == 0);
  CHECK(result.data().arena.bytes_held() < 170 * count);
}

TEST_CASE("names that do not resolve are refused") {
  check_refused(model(node("Add", {"x", "nowhere"}, {"y"}, sized(3, "sum")) + input("x")),
                "'nowhere' is an undefined input of node 'sum' (Add)");
  check_refused(model(output("y")), "'y' is an undefined output of the main graph");
  check_refused(model(node("A", {}, {"y"}) + node("B", {}, {"y"})), "'y' has two producers: node 0 (A) and node 1 (B)");
  check_refused(model(node("A", {}, {"x"}) + input("x")), "two producers: an input and");
  check_refused(model(input("x") + input("x")), "listed twice");
  check_refused(model(input("")), "has no name");
  check_refused(
      model(node("If", {}, {}, subgraph("a", node("A", {}, {"t"})) + subgraph("b", sized(2, "b") + output("t")))),
      "undefined output of subgraph 'b'");
  check_refused(model(input("x")) + local_function("f", node("Relu", {"x"}, {"b"})), "node 0 (Relu) in function 'f'");
}

TEST_CASE("cycles and recursion are refused") {
  check_refused(model(node("A", {"a"}, {"a"})), "cycle");
  check_refused(model(node("Z", {"a"}, {}) + node("A", {"b"}, {"a"}) + node("B", {"a"}, {"b"})), "cycle: node 1 (A)");
  check_refused(model(node("If", {}, {"y"}, subgraph("g", node("A", {"y"}, {})))), "cycle");
  check_refused(model("") + local_function("f", call("f", "b")), "function 'f' is recursive");
  const std::string calls_f_inside = node("If", {}, {"b"}, subgraph("then", call("f", "t")));
  check_refused(model("") + local_function("f", call("g", "b")) + local_function("g", calls_f_inside), "recursive");
  check_refused(model("") + local_function("f", call("g", "b")) + local_function("f", call("h", "b")), "defined twice");
}

TEST_CASE("each limit is exact, named and adjustable") {
  const auto check_limit = [](auto make, uint32_t LoadLimits::* limit, std::string_view name) {
    LoadOptions options;
    const auto most = static_cast<int>(options.limits.*limit);
    CHECK(Model::load(make(most)).ok());
    check_failure(Model::load(make(most + 1)).status(), Code::limit, name);
    ++(options.limits.*limit);
    CHECK(Model::load(make(most + 1), options).ok());
  };
  const auto repeated = [](const std::string& field, int count) {
    std::string fields;
    while (count-- > 0) fields += field;
    return fields;
  };
  const auto nested_type = [](int depth) {
    std::string type = tensor_type(1);
    while (depth-- > 0) type = sequence_type(type);
    return model(input("x", type));
  };
  check_limit(nested_model, &LoadLimits::graph_nesting, "graph_nesting");
  check_limit(nested_type, &LoadLimits::type_nesting, "type_nesting");
  check_limit([&](int rank) { return model(input("x", tensor_type(1, repeated(dim(1), rank)))); }, &LoadLimits::rank,
              "rank");
  check_limit([&](int rank) { return model(initializer("w", repeated(number(1, 1), rank))); }, &LoadLimits::rank,
              "rank");
}

TEST_CASE("a model that is cut short anywhere is refused") {
  const std::string whole = number(1, 8) + sized(7, node("Relu", {"x"}, {"y"}) + input("x")) + sized(8, number(2, 17));
  CHECK(Model::load(whole).ok());
  for (size_t size = 1; size < whole.size(); ++size) check_refused(whole.substr(0, size), "truncated");
  check_refused(preamble() + header(7, (uint64_t{1} << 32) + 2) + sized(2, ""), "truncated");
  check_refused(preamble() + header(7, UINT64_MAX) + sized(2, ""), "truncated");
}

TEST_CASE("damage is reported with its place") {
  check_refused(model("\x0f"), "the field at byte 8 is not valid protobuf");
  check_refused(model("\0\0"s), "the field at byte 8 is not valid protobuf");
  check_refused(model(node("Op", {}, {}, attribute("a", sized(8, "\x80")))), "not valid protobuf");
}

TEST_CASE("other kinds of files are named") {
  check_refused("", "empty");
  check_refused("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 3\n", "Git LFS");
  check_refused("\n<!DOCTYPE html>\n<html></html>", "HTML");
  check_refused("\x1f\x8b\x08\0\0\0"s, "gzip");
  check_refused("PK\x03\x04\0\0model/data.pkl"s, "a PyTorch checkpoint;");
  check_refused("PK\x03\x04\0\0model.onnx"s, "zip archive");
  check_refused("\x80\x02\x8a\x0a", "pickle");
  check_refused(little_endian({2}, 8) + "{}", "safetensors");
  check_refused(little_endian({20}, 4) + "ORTM" + std::string(8, '\0'), ".ort");
  check_refused("\xef\xbb\xbf{\"model_type\": \"bert\"}", "JSON");
  check_refused("ir_version: 8\n", "text readers");
  check_refused(number(1, 1) + number(2, 7) + sized(7, "") + sized(8, ""), "TensorProto");
  check_refused(node("Relu", {"x"}, {"y"}) + input("x") + output("y"), "GraphProto");
}

TEST_SUITE_END();
