// What a runtime's kernels read through C: parameters, attributes, constants and where external data lies.
#include <array>

#include "failing_allocator.hpp"
#include "infer/c_api/session.hpp"

namespace symshape::test {
namespace {

constexpr std::string_view strided_conv = R"((float[1, 1, n] x) => (y)
    <float[1, 1, 4] k = ["location": "weights.bin", "offset": "4096"], float[2] cut = ["location": "f", "length": "4"],
     float[2] outside = ["location": "../weights.bin"]> {
    c = Conv <auto_pad = "SAME_UPPER", strides = [2]> (x, k)
    y = LeakyRelu (c)
    half = Constant <value_float = 0.5> () })";

TEST_CASE("C: resolves a node's parameters for each request") {
  Session session(binary(strided_conv));
  session.prepare();
  symshape_parameters* parameters = nullptr;
  REQUIRE(symshape_parameters_create(session.inference, &parameters, nullptr) == SYMSHAPE_OK);
  auto info = sized<symshape_parameters_info>();
  REQUIRE(symshape_get_parameters(parameters, &info) == SYMSHAPE_OK);
  std::vector<int64_t> buffer(info.buffer_size);
  const symshape_resolved* resolved = nullptr;
  const int64_t* pads = nullptr;
  size_t count = 0;
  for (const int64_t n : {8, 9}) {
    REQUIRE(session.evaluate({{"n", n}}) == SYMSHAPE_OK);
    REQUIRE(symshape_resolve(parameters, session.request, buffer.data(), buffer.size(), &resolved, nullptr) ==
            SYMSHAPE_OK);
    REQUIRE(symshape_resolved_parameter(resolved, 0, SYMSHAPE_PARAMETER_PADS, &pads, &count) == SYMSHAPE_OK);
    CHECK((count == 2 && pads[0] == 1 && pads[1] == n - 7));
  }
  CHECK(symshape_resolved_parameter(resolved, 1, SYMSHAPE_PARAMETER_PADS, &pads, &count) == refused);
  CHECK(symshape_resolved_parameter(resolved, SYMSHAPE_NONE, SYMSHAPE_PARAMETER_PADS, &pads, &count) == refused);
  CHECK(symshape_resolved_parameter(resolved, 0, 256 + SYMSHAPE_PARAMETER_PADS, &pads, &count) == refused);
  CHECK(symshape_resolved_parameter(resolved, 0, SYMSHAPE_PARAMETER_PADS, nullptr, &count) == refused);

  symshape_expr formula{};
  CHECK(symshape_parameter_formulas(parameters, 0, SYMSHAPE_PARAMETER_PADS, &formula, 1, &count) == SYMSHAPE_OK);
  CHECK((count == 2 && formula.internal != nullptr));
  CHECK(symshape_parameter_formulas(parameters, 0, SYMSHAPE_PARAMETER_AXIS, &formula, 1, &count) == refused);

  CHECK(symshape_resolve(parameters, session.request, buffer.data(), buffer.size() - 1, &resolved, &session.error) ==
        refused);
  CHECK((resolved == nullptr && contains(session.error.message, "the buffer needs")));
  CHECK(symshape_resolve(parameters, nullptr, buffer.data(), buffer.size(), &resolved, nullptr) == refused);
  CHECK(symshape_get_parameters(nullptr, &info) == refused);
  symshape_parameters_free(parameters);
  CHECK(symshape_parameters_create(nullptr, &parameters, nullptr) == refused);
  CHECK(parameters == nullptr);
  symshape_parameters_free(nullptr);
}

TEST_CASE("C: each allocation that fails for the parameters is reported, and leaks nothing") {
  for (size_t failing = 0;; ++failing) {
    FailingAllocator heap;
    {
      Session session(binary(strided_conv));
      auto options = sized<symshape_load_options>();
      options.allocator = {FailingAllocator::allocate, FailingAllocator::release, &heap};
      REQUIRE(session.load(&options) == SYMSHAPE_OK);
      REQUIRE(session.infer() == SYMSHAPE_OK);
      heap.failing_call = heap.calls + failing;
      symshape_parameters* parameters = nullptr;
      const symshape_status status = symshape_parameters_create(session.inference, &parameters, nullptr);
      CHECK(status == (heap.has_failed() ? SYMSHAPE_OUT_OF_MEMORY : SYMSHAPE_OK));
      CHECK((parameters == nullptr) == heap.has_failed());
      symshape_parameters_free(parameters);
    }
    CHECK(heap.held == 0);
    if (heap.has_failed()) continue;
    CHECK(failing > 1);
    break;
  }
}

TEST_CASE("C: attributes by name, with their defaults") {
  Session session(binary(strided_conv));
  REQUIRE(session.load() == SYMSHAPE_OK);
  int64_t integer = 0;
  float real = 0;
  symshape_string string{};
  CHECK((symshape_integer_attribute(session.model, 0, "strides", 0, &integer) == SYMSHAPE_OK && integer == 2));
  CHECK((symshape_integer_attribute(session.model, 0, "group", 0, &integer) == SYMSHAPE_OK && integer == 1));
  CHECK((symshape_integer_attribute(session.model, 0, "strides", 1, &integer) == refused && integer == 1));
  CHECK((symshape_real_attribute(session.model, 1, "alpha", 0, &real) == SYMSHAPE_OK && real == 0.01F));
  CHECK(symshape_string_attribute(session.model, 0, "auto_pad", 0, &string) == SYMSHAPE_OK);
  CHECK(text(string) == "SAME_UPPER");
  CHECK(symshape_real_attribute(session.model, 3, "alpha", 0, &real) == refused);
  CHECK(symshape_real_attribute(session.model, 1, nullptr, 0, &real) == refused);
  CHECK(symshape_real_attribute(session.model, 1, "alpha", 0, nullptr) == refused);
  CHECK(symshape_string_attribute(nullptr, 0, "auto_pad", 0, &string) == refused);

  symshape_id id = 0;
  auto attribute = sized<symshape_attribute_info>();
  REQUIRE(symshape_find_attribute(session.model, 0, "strides", &id) == SYMSHAPE_OK);
  REQUIRE(symshape_get_attribute(session.model, id, &attribute) == SYMSHAPE_OK);
  CHECK(text(attribute.name) == "strides");
  CHECK(symshape_find_attribute(session.model, 0, "group", &id) == refused);
}

TEST_CASE("C: a value's constant, and where external data lies") {
  Session session(binary(strided_conv));
  REQUIRE(session.load() == SYMSHAPE_OK);
  const auto constant = [&](const char* name) {
    const symshape_tensor* tensor = nullptr;
    REQUIRE(symshape_constant_of(session.model, session.value(name), &tensor) == SYMSHAPE_OK);
    return tensor;
  };
  CHECK((constant("x") == nullptr && constant("y") == nullptr));
  std::array<unsigned char, 4> half{};
  CHECK(symshape_read_tensor(session.model, constant("half"), half.data(), half.size(), nullptr) == SYMSHAPE_OK);
  CHECK(half == std::array<unsigned char, 4>{0, 0, 0, 0x3f});
  const symshape_tensor* tensor = nullptr;
  CHECK(symshape_constant_of(session.model, SYMSHAPE_NONE, &tensor) == refused);
  CHECK(symshape_constant_of(session.model, 0, nullptr) == refused);

  auto location = sized<symshape_location_info>();
  REQUIRE(symshape_get_location(session.model, constant("k"), &location, nullptr) == SYMSHAPE_OK);
  CHECK((text(location.path) == "weights.bin" && location.offset == 4096 && location.length == 16));
  CHECK(symshape_get_location(session.model, constant("outside"), &location, nullptr) == SYMSHAPE_INVALID_MODEL);
  CHECK(symshape_get_location(session.model, constant("cut"), &location, nullptr) == SYMSHAPE_INVALID_MODEL);
  CHECK(symshape_get_location(session.model, constant("half"), &location, &session.error) == refused);
  CHECK(contains(session.error.message, "not external"));
  CHECK(symshape_get_location(session.model, nullptr, &location, nullptr) == refused);
  location.struct_size = 0;
  CHECK(symshape_get_location(session.model, constant("k"), &location, nullptr) == refused);
}

}  // namespace
}  // namespace symshape::test
