// A custom rule in C that makes most of the calls that a rule can.
#pragma once

#include "infer/c_api/session.hpp"

namespace symshape::test {

// Repeats its input `times` times, and gives a second output as its second input's elements say.
inline void repeat_rule(symshape_rule_context* context, void* calls) {
  ++*static_cast<int*>(calls);
  const symshape_model* model = nullptr;
  symshape_id attribute = 0;
  auto times = sized<symshape_attribute_info>();
  symshape_rule_model(context, &model);
  symshape_rule_attribute(context, "times", &attribute);
  if (symshape_get_attribute(model, attribute, &times) != SYMSHAPE_OK) symshape_rule_fail(context, "it lacks times");
  symshape_expr dims[2];
  symshape_rule_dims(context, 0, dims, 2);
  symshape_rule_require_equal(context, dims[0], symshape_rule_constant(context, 4));
  symshape_rule_require_at_least(context, dims[1], symshape_rule_constant(context, 3));
  dims[1] = symshape_multiply(dims[1], symshape_rule_constant(context, times.integers ? times.integers[0] : 1));
  symshape_rule_set_shape(context, 0, 1, dims, 2);

  size_t count = 0;
  symshape_rule_elements(context, 1, dims, 2, &count);
  dims[0] = symshape_rule_broadcast(context, symshape_rule_constant(context, 1), dims[0]);
  dims[1] = symshape_rule_opaque(context, dims[0], dims[1]);
  symshape_rule_set_shape(context, 1, 7, dims, count);
  symshape_type input{};
  symshape_rule_input(context, 1, &input);
  symshape_rule_set_type(context, 2, input);
  symshape_rule_set_dtype(context, 3, 9);
}

inline symshape_rule repeat(int& calls) {
  return {sizeof(symshape_rule), "vendor", "Repeat", repeat_rule, &calls, 0, 0};
}

inline constexpr std::string_view repeats = R"((float[n, w] x) => (z) <int64[2] s = {5, 9}> {
    y, second, third, fourth = vendor.Repeat <times = 3> (x, s)
    z = vendor.Halve (y) })";

}  // namespace symshape::test
