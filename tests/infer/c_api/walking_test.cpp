// Reading a model's graph through C.
#include "infer/c_api/session.hpp"

namespace symshape::test {
namespace {

TEST_CASE("C: walks graphs, nodes, values and initializers") {
  Session session(binary(pairs));
  REQUIRE(session.load() == SYMSHAPE_OK);
  auto model = sized<symshape_model_info>();
  auto graph = sized<symshape_graph_info>();
  auto node = sized<symshape_node_info>();
  auto value = sized<symshape_value_info>();
  auto tensor = sized<symshape_tensor_info>();
  REQUIRE(symshape_get_model(session.model, &model) == SYMSHAPE_OK);
  CHECK((model.graph_count == 1 && model.node_count == 3 && model.value_count == 5));
  REQUIRE(symshape_get_graph(session.model, SYMSHAPE_MAIN_GRAPH, &graph) == SYMSHAPE_OK);
  REQUIRE((graph.nodes.count == 3 && graph.inputs.count == 1 && graph.outputs.count == 2));
  REQUIRE(symshape_get_node(session.model, graph.nodes.ids[0], &node) == SYMSHAPE_OK);
  CHECK(text(node.name) + " " + text(node.op_type) + text(node.domain) == "pair Reshape");
  CHECK((node.opset == 17 && node.function_body == SYMSHAPE_NONE && node.outputs.ids[0] == session.value("y")));
  REQUIRE(symshape_get_value(session.model, node.inputs.ids[1], &value) == SYMSHAPE_OK);
  CHECK((text(value.name) == "shape" && value.producer == SYMSHAPE_NONE));
  REQUIRE(symshape_get_tensor(session.model, value.initializer, &tensor) == SYMSHAPE_OK);
  CHECK(std::string(symshape_dtype_name(tensor.dtype)) == "int64");
  CHECK((tensor.rank == 1 && tensor.dims[0] == 3 && tensor.byte_size == 24));
  unsigned char raw[24] = {};
  CHECK(symshape_read_tensor(session.model, value.initializer, raw, 24, nullptr) == SYMSHAPE_OK);
  CHECK((raw[0] == 0 && raw[15] == 255 && raw[16] == 2));
  CHECK(symshape_read_tensor(session.model, value.initializer, raw, 23, nullptr) == refused);

  CHECK(symshape_get_graph(session.model, 1, &graph) == refused);
  CHECK(symshape_get_node(session.model, 3, &node) == refused);
  CHECK(symshape_get_value(session.model, SYMSHAPE_NONE, &value) == refused);
  symshape_id id = 0;
  CHECK(symshape_find_value(session.model, "z", &id) == refused);
}

TEST_CASE("C: reads attributes of each kind") {
  Session session(binary(R"(() => (y) {
    y = vendor.Op <i = [4, 5], f = 0.5, s = ["a", "bc"], t = float[2] {1, 2}, g = inner () => (z) { z = vendor.Op () }> () })"));
  REQUIRE(session.load() == SYMSHAPE_OK);
  auto y = sized<symshape_value_info>();
  auto node = sized<symshape_node_info>();
  REQUIRE(symshape_get_value(session.model, session.value("y"), &y) == SYMSHAPE_OK);
  REQUIRE(symshape_get_node(session.model, y.producer, &node) == SYMSHAPE_OK);
  REQUIRE(node.attributes.count == 5);
  const auto attribute = [&](size_t index) {
    auto info = sized<symshape_attribute_info>();
    REQUIRE(symshape_get_attribute(session.model, node.attributes.ids[index], &info) == SYMSHAPE_OK);
    return info;
  };
  CHECK((text(attribute(0).name) == "i" && attribute(0).kind == 7 && attribute(0).count == 2));
  CHECK((attribute(0).integers[1] == 5 && !attribute(0).reals && attribute(1).reals[0] == 0.5F));
  symshape_string string{};
  REQUIRE(symshape_get_attribute_string(session.model, node.attributes.ids[2], 1, &string) == SYMSHAPE_OK);
  CHECK(text(string) == "bc");
  CHECK(symshape_get_attribute_string(session.model, node.attributes.ids[2], 2, &string) == refused);
  const symshape_tensor* tensor = nullptr;
  CHECK(symshape_get_attribute_tensor(session.model, node.attributes.ids[0], 0, &tensor) == refused);
  REQUIRE(symshape_get_attribute_tensor(session.model, node.attributes.ids[3], 0, &tensor) == SYMSHAPE_OK);
  auto elements = sized<symshape_tensor_info>();
  CHECK((symshape_get_tensor(session.model, tensor, &elements) == SYMSHAPE_OK && elements.byte_size == 8));
  auto graph = sized<symshape_graph_info>();
  REQUIRE(symshape_get_graph(session.model, attribute(4).graphs[0], &graph) == SYMSHAPE_OK);
  CHECK(text(graph.name) == "inner");
}

}  // namespace
}  // namespace symshape::test
