#include <vector>

#include "infer/support.hpp"

namespace symshape::test {
namespace {

// As "dims: elements".
std::string constant_named(const Inferred& graph, std::string_view name) {
  const Tensor tensor = graph.model().find_value(name).constant();
  if (!tensor) return "none";
  const auto count = static_cast<size_t>(tensor.element_count().value());
  const bool is_real = tensor.dtype() == DataType::float32;
  std::vector<double> reals(is_real ? count : 0);
  std::vector<int64_t> elements(is_real ? 0 : count);
  REQUIRE((is_real ? tensor.read(std::span(reals)) : tensor.read(std::span(elements))).ok());
  for (const double real : reals) elements.push_back(static_cast<int64_t>(real));
  std::string text(name_of(tensor.dtype()));
  for (const int64_t dim : tensor.dims()) text += " " + std::to_string(dim);
  text += ":";
  for (const int64_t element : elements) text += " " + std::to_string(element);
  return text;
}

TEST_CASE("a value's constant is its initializer, or its Constant in any form") {
  const Inferred graph = graph_of(17, "float[n] x | int32[2] given = {1, 2}", R"(
      tensor = Constant<value = float[1, 2] {3, 4}>()
      integer = Constant<value_int = -5>()
      integers = Constant<value_ints = [6, 7]>()
      empty = Constant<value_ints: ints = []>()
      real = Constant<value_float = 8.0>()
      reals = Constant<value_floats = [9.0]>()
      word = Constant<value_string = "a">()
      y = Identity(tensor))");
  CHECK(constant_named(graph, "given") == "int32 2: 1 2");
  CHECK(constant_named(graph, "tensor") == "float 1 2: 3 4");
  CHECK(constant_named(graph, "integer") == "int64: -5");
  CHECK(constant_named(graph, "integers") == "int64 2: 6 7");
  CHECK(constant_named(graph, "empty") == "int64 0:");
  CHECK(constant_named(graph, "real") == "float: 8");
  CHECK(constant_named(graph, "reals") == "float 1: 9");
  for (const char* name : {"x", "y", "word", "missing"}) CHECK(constant_named(graph, name) == "none");
}

TEST_CASE("a malformed Constant, and one of another domain, give no constant") {
  for (const char* node : {"y = Constant()", "y = Constant<value = 1>()", "y = Constant<value_int = 1.0>()",
                           "y = Constant<value_int = 1, value_float = 2.0>()", "y = vendor.Constant<value_int = 1>()"})
    CHECK_MESSAGE(constant_named(graph_of(17, "float[n] x", node), "y") == "none", std::string(node));
}

}  // namespace
}  // namespace symshape::test
