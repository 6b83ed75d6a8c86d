// ATen nodes.
#include "infer/support.hpp"

namespace symshape::test {
namespace {

std::string aten(const std::string& name, const std::string& arguments, const std::string& outputs = "y") {
  return outputs + " = org.pytorch.aten.ATen<operator = \"" + name + "\">(" + arguments + ")";
}

}  // namespace

TEST_CASE("ATen reductions") {
  const char* inputs = "float[n, m] x, float[m] k, int64 a | int64 last = {-1}, bool yes = {1}, bool no = {0}";
  CHECK(outputs_of(17, inputs, aten("argmax", "x, , no")) == "int64[]");
  CHECK(outputs_of(17, inputs, aten("argmax", "x, , yes")) == "int64[1, 1]");
  CHECK(outputs_of(17, inputs, aten("argmax", "x, a, no")) == "int64[aten_0]");
  CHECK(outputs_of(17, inputs, aten("max", "x")) == "float[]");
  CHECK(outputs_of(17, inputs, aten("max", "x, k")) == "float[n, m]");
  CHECK(outputs_of(17, inputs, aten("min", "x, last, yes", "y, z")) == "float[n, 1]; int64[n, 1]");
  check_error(17, "float[n] x | int64 a = {1}", aten("argmax", "x, a"), "out of range");
}

TEST_CASE("a function's caller may name the ATen operator") {
  const Inferred model(17, R"((float[n, m] x) => (y, z, w) {
        y = local.f<which = "numpy_T">(x)  z = local.f<which = "max">(x)  w = local.f(x)
      }
      <domain: "local", opset_import: ["org.pytorch.aten": 1]>
      f <which> (a) => (b) { b = org.pytorch.aten.ATen<operator: string = @which>(a) })");
  CHECK(model["y"] == "float[m, n]");
  CHECK(model["z"] == "float[]");
  CHECK(model["w"] == "?");
}

TEST_CASE("ATen views") {
  const char* inputs = "float[n, m, 4] x | int64 zero = {0}, int64 one = {1}, int64 two = {2}, int64 back = {-1}";
  CHECK(outputs_of(17, inputs, aten("diagonal", "x")) == "float[4, min(n, m)]");
  CHECK(outputs_of(17, inputs, aten("diagonal", "x, back, two, zero")) == "float[m, min(n, 3)]");
  CHECK(outputs_of(17, inputs, aten("numpy_T", "x")) == "float[4, m, n]");
  CHECK(outputs_of(17, inputs, aten("unfold", "x, one, two, two")) == "float[n, m // 2, 4, 2]");
  check_error(17, inputs, aten("diagonal", "x, zero, two, back"), "must differ");
  check_error(17, inputs, aten("unfold", "x, one, two, zero"), "the step");
}

TEST_CASE("ATen pools and upsampling") {
  const char* inputs =
      "float[n, 3, h, w] x, int64[2] unseen | int64[1] two = {2}, int64[0] none = {}, int64[2] size = {5, 7}, "
      "int64[1] zero = {0}, bool yes = {1}, float[2] scales = {1.5, 2}";
  CHECK(outputs_of(17, inputs, aten("max_pool2d_with_indices", "x, two, none", "y, z")) ==
        "float[n, 3, h // 2, w // 2]; int64[n, 3, h // 2, w // 2]");
  CHECK(outputs_of(17, inputs, aten("avg_pool2d", "x, two, two, zero, yes")) ==
        "float[n, 3, (h + 1) // 2, (w + 1) // 2]");
  CHECK(outputs_of(17, inputs, aten("avg_pool2d", "x, unseen")) == "float[n, 3, aten_0, aten_1]");
  CHECK(outputs_of(17, inputs, aten("_adaptive_avg_pool2d", "x, size")) == "float[n, 3, 5, 7]");
  CHECK(outputs_of(17, inputs, aten("upsample_nearest2d", "x, size")) == "float[n, 3, 5, 7]");
  CHECK(outputs_of(17, inputs, aten("upsample_bicubic2d", "x, , yes, scales")) == "float[n, 3, 3*h // 2, 2*w]");
  check_error(17, inputs, aten("upsample_nearest2d", "x, two"), "for each spatial axis");
  check_error(17, inputs, aten("avg_pool2d", "x, two, zero"), "at least 1");
}

TEST_CASE("ATen layers") {
  CHECK(outputs_of(17, "float16[v, 6] e, int64[b, s] i", aten("embedding", "e, i")) == "float16[b, s, 6]");
  CHECK(outputs_of(17, "int32[n, 1] x, int32[m] k", aten("bitwise_or", "x, k")) == "int32[n, m]");
  CHECK(outputs_of(17, "float[n, 4] x | int64 k = {3}", aten("multinomial", "x, k")) == "int64[n, 3]");
  CHECK(outputs_of(17, "float[n, 4, m] x, int64 a | int64 c = {4}, int64 g = {2}",
                   aten("native_group_norm", "x, , , a, c, a, g", "y, z")) == "float[n, 4, m]; float[n, 2]");
  check_error(17, "float[n, 4] x | int64 k = {5}", aten("multinomial", "x, k"), "more samples");
}

TEST_CASE("native_group_norm takes N for the batch size") {
  check_error(17, "float[3, 4, 4] x | int64 two = {2}, int64 four = {4}",
              R"(y, z = org.pytorch.aten.ATen<operator = "native_group_norm">(x, , , two, four, four, two))",
              "the batch size and N");
}

TEST_CASE("ATen arguments may be attributes") {
  const auto with = [](const std::string& name, const std::string& attributes) {
    return y_of(12, "float[c, n, m] x", "y = org.pytorch.aten.ATen<operator = \"" + name + "\"" + attributes + ">(x)");
  };
  CHECK(with("unfold", ", dimension = 2, size = 4, step = 2") == "float[c, n, m // 2 - 1, 4]");
  CHECK(with("argmax", ", dim = 1, keepdim = 1") == "int64[c, 1, m]");
  CHECK(with("diagonal", ", offset = 0, dim1 = 1, dim2 = 2") == "float[c, min(n, m)]");
  CHECK(with("avg_pool2d", ", kernel_size = [2, 2], ceil_mode = 0") == "float[c, n // 2, m // 2]");
  CHECK(with("_adaptive_avg_pool2d", ", output_size = [3, 4]") == "float[c, 3, 4]");
  CHECK(with("upsample_nearest1d", ", output_size = [7]") == "float[c, n, 7]");
  CHECK(contains(with("unfold", ", dimension = 2, size = 4"), "(step) is required"));
}

}  // namespace symshape::test
