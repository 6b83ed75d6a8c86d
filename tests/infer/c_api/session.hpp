// What the tests of the C interface share.
#pragma once

#include <vector>

#include "infer/support.hpp"
#include "symshape/symshape.h"
#include "symshape/text_format.hpp"

namespace symshape::test {

inline constexpr symshape_status refused = SYMSHAPE_INVALID_ARGUMENT;

template <typename Struct>
Struct sized() {
  Struct result{};
  result.struct_size = sizeof result;
  return result;
}

inline std::string text(symshape_string string) { return {string.data, string.size}; }

inline std::string binary(std::string_view graph) {
  return std::string(read_text_model(model_text(17, graph))->view());
}

/// Owns the handles of one model.
struct Session {
  explicit Session(std::string model_bytes) : bytes(std::move(model_bytes)) {}
  ~Session() {
    symshape_plan_free(plan);
    symshape_footprint_free(footprint);
    symshape_evaluator_free(evaluator);
    symshape_inference_free(inference);
    symshape_model_free(model);
  }

  symshape_status load(const symshape_load_options* options = nullptr) {
    return symshape_model_load(bytes.data(), bytes.size(), options, &model, &error);
  }
  symshape_status infer(const symshape_options* options = nullptr) {
    symshape_inference_free(inference);
    if (!model) REQUIRE(load() == SYMSHAPE_OK);
    return symshape_infer(model, options, &inference, &error);
  }
  /// Infers, and makes the evaluator and its buffer.
  void prepare(const symshape_options* options = nullptr) {
    REQUIRE(infer(options) == SYMSHAPE_OK);
    REQUIRE_MESSAGE(symshape_evaluator_create(inference, &evaluator, &error) == SYMSHAPE_OK,
                    std::string(error.message));
    auto info = sized<symshape_evaluator_info>();
    REQUIRE(symshape_get_evaluator(evaluator, &info) == SYMSHAPE_OK);
    buffer.resize(info.buffer_size);
  }
  symshape_status evaluate(const std::vector<symshape_symbol_size>& sizes) {
    return symshape_evaluate_sizes(evaluator, sizes.data(), sizes.size(), buffer.data(), buffer.size(), &request,
                                   &error);
  }
  symshape_id value(const char* name) const {
    symshape_id id = 0;
    REQUIRE(symshape_find_value(model, name, &id) == SYMSHAPE_OK);
    return id;
  }
  symshape_type type(const char* name) const {
    symshape_type found{};
    REQUIRE(symshape_type_of(inference, value(name), &found) == SYMSHAPE_OK);
    return found;
  }
  std::string operator[](const char* name) const {
    const char* found = nullptr;
    REQUIRE(symshape_type_text(inference, type(name), &found) == SYMSHAPE_OK);
    return found;
  }
  std::string finding(decltype(symshape_get_requirement) get, size_t index = 0) const {
    auto found = sized<symshape_finding>();
    return get(inference, index, &found) == SYMSHAPE_OK ? found.text : "none";
  }

  std::string bytes;
  symshape_model* model = nullptr;
  symshape_inference* inference = nullptr;
  symshape_evaluator* evaluator = nullptr;
  symshape_footprint* footprint = nullptr;
  symshape_plan* plan = nullptr;
  std::vector<int64_t> buffer;
  const symshape_request* request = nullptr;
  symshape_error error{};
};

inline constexpr std::string_view pairs = R"((float[n, w] x) => (y, found) <int64[3] shape = {0, -1, 2}> {
    [pair] y = Reshape <allowzero = 0> (x, shape)
    flat = Flatten <axis = 0> (y)
    found = NonZero (flat) })";

}  // namespace symshape::test
