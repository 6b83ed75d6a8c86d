// tests/schemas holds every default against the schemas.
#include "infer/support.hpp"
#include "symshape/attributes.hpp"

namespace symshape::test {
namespace {

Node producer_of_y(const Inferred& graph) { return graph.model().find_value("y").producer(); }

TEST_CASE("attributes: a stated one comes before its default") {
  const Inferred graph = graph_of(17, "float[n, n] x", "y = Gemm<transB = 1, beta = 0.5>(x, x)");
  const Node gemm = producer_of_y(graph);
  CHECK(integer_attribute(gemm, "transB") == 1);
  CHECK(integer_attribute(gemm, "transA") == 0);
  CHECK(real_attribute(gemm, "beta") == 0.5F);
  CHECK(real_attribute(gemm, "alpha") == 1.0F);
  CHECK(!integer_attribute(gemm, "transA", 1));
  CHECK(!integer_attribute(gemm, "transB", 1));
  CHECK(!integer_attribute(gemm, "alpha"));
  CHECK(!integer_attribute(gemm, "axis"));
  CHECK(!integer_attribute(Node(), "axis"));
}

TEST_CASE("attributes: a default is that of the node's opset and domain") {
  const auto axis = [](int opset, std::string_view node) {
    return integer_attribute(producer_of_y(graph_of(opset, "float[n, n] x", node)), "axis");
  };
  CHECK(axis(12, "y = Softmax(x)") == 1);
  CHECK(axis(13, "y = Softmax(x)") == -1);
  CHECK(!axis(13, "y = vendor.Softmax(x)"));
  CHECK(!axis(13, "y = Soft(x)"));
  CHECK(!axis(13, "y = Softmax<axis = 1.0>(x)"));
  CHECK(string_attribute(producer_of_y(graph_of(16, "float[n] x", "y = GridSample(x, x)")), "mode") == "bilinear");
  CHECK(string_attribute(producer_of_y(graph_of(20, "float[n] x", "y = GridSample(x, x)")), "mode") == "linear");
}

TEST_CASE("attributes: a stated list is not filled up from the default") {
  const Inferred plain = graph_of(13, "float[a, b, c, d] x", "y = MeanVarianceNormalization(x)");
  CHECK(integer_attribute(producer_of_y(plain), "axes", 2) == 3);
  CHECK(!integer_attribute(producer_of_y(plain), "axes", 3));
  const Inferred stated = graph_of(13, "float[a, b, c, d] x", "y = MeanVarianceNormalization<axes = [1]>(x)");
  CHECK(integer_attribute(producer_of_y(stated), "axes") == 1);
  CHECK(!integer_attribute(producer_of_y(stated), "axes", 1));
}

TEST_CASE("attributes: a call has its function's defaults, and a reference has no value") {
  const Inferred graph(17, R"((float[n] x) => (y) { y = local.Leak(x) }
      <domain: "local", opset_import: ["": 17]>
      Leak <slope: float = 0.25> (a) => (b) { b = LeakyRelu<alpha: float = @slope>(a) })");
  CHECK(real_attribute(producer_of_y(graph), "slope") == 0.25F);
  CHECK(!real_attribute(producer_of_y(graph).function().body().nodes()[0], "alpha"));
}

}  // namespace
}  // namespace symshape::test
