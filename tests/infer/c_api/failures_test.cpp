// Failed allocations and null arguments in C.
#include "failing_allocator.hpp"
#include "infer/c_api/repeat_rule.hpp"
#include "infer/c_api/session.hpp"

namespace symshape::test {
namespace {

symshape_status run_analyses_in_c(Session& session) {
  session.buffer.resize(1024);
  REQUIRE(session.evaluate({{"w", 5}}) == SYMSHAPE_OK);
  symshape_live_value largest[2];
  auto peak = sized<symshape_peak_info>();
  symshape_derivation steps[4];
  auto explanation = sized<symshape_explanation_info>();
  symshape_status status = symshape_footprint_create(session.inference, &session.footprint, nullptr);
  if (!status) status = symshape_get_peak(session.footprint, session.request, largest, 2, &peak, nullptr);
  if (!status) status = symshape_explain(session.inference, session.value("y"), 1, steps, 4, &explanation, nullptr);
  const symshape_symbol_range ranges[] = {{"n", 1, 4}, {"w", 1, 9}};
  auto fixed = sized<symshape_plan_options>();
  fixed.ranges = ranges;
  fixed.range_count = 2;
  if (!status) status = symshape_plan_create(session.inference, &fixed, &session.plan, nullptr);
  symshape_plan_free(std::exchange(session.plan, nullptr));
  if (!status) status = symshape_plan_create(session.inference, nullptr, &session.plan, nullptr);
  symshape_tree tree{};
  if (!status) status = symshape_tree_of(steps[explanation.step_count - 1].formula, &tree);
  return status;
}

symshape_status run_everything(const symshape_allocator& allocator, const std::string& bytes) {
  Session session(bytes);
  int calls = 0;
  const symshape_rule rule = repeat(calls);
  const char* assumption = "w <= 9";
  auto load_options = sized<symshape_load_options>();
  load_options.allocator = allocator;
  symshape_rules* rules = nullptr;
  symshape_status status = symshape_rules_create(&allocator, &rules);
  auto options = sized<symshape_options>();
  options.rules = rules;
  options.assumptions = &assumption;
  options.assumption_count = 1;
  const auto discard = [](void*, const void*, size_t) { return true; };
  if (!status) status = symshape_rules_add(rules, &rule, nullptr);
  if (!status) status = session.load(&load_options);
  if (!status) status = session.infer(&options);
  if (!status) status = symshape_evaluator_create(session.inference, &session.evaluator, nullptr);
  if (!status) status = symshape_write(session.inference, discard, nullptr, nullptr);
  if (!status) status = run_analyses_in_c(session);
  symshape_rules_free(rules);
  return status;
}

TEST_CASE("C: each failed allocation is reported, and leaks nothing") {
  const std::string bytes = binary(repeats);
  for (size_t failing = 0;; ++failing) {
    FailingAllocator heap{failing};
    const symshape_status status =
        run_everything({FailingAllocator::allocate, FailingAllocator::release, &heap}, bytes);
    CHECK(heap.held == 0);
    CHECK(status == (heap.has_failed() ? SYMSHAPE_OUT_OF_MEMORY : SYMSHAPE_OK));
    if (heap.has_failed()) continue;
    CHECK(failing > 8);
    break;
  }
}

template <typename... Arguments>
symshape_status with_zeros(symshape_status (*function)(Arguments...)) {
  return function(Arguments{}...);
}

template <typename Handle, typename... Arguments>
symshape_status with_zeros(symshape_status (*function)(const Handle*, Arguments...), const Handle* handle) {
  return function(handle, Arguments{}...);
}

TEST_CASE("C: null arguments are refused") {
  Session session(binary(pairs));
  REQUIRE(session.infer() == SYMSHAPE_OK);
  REQUIRE(symshape_evaluator_create(session.inference, &session.evaluator, nullptr) == SYMSHAPE_OK);
  const auto alone = [](auto... functions) { return ((with_zeros(functions) == refused) && ...); };
  const auto after = [&](const auto* handle, auto... functions) {
    return alone(functions...) && ((with_zeros(functions, handle) == refused) && ...);
  };
  CHECK(after(session.model, symshape_get_model, symshape_get_graph, symshape_get_node, symshape_get_value,
              symshape_find_value, symshape_get_attribute, symshape_get_attribute_string, symshape_get_attribute_tensor,
              symshape_get_tensor, symshape_read_tensor, symshape_infer));
  CHECK(after(session.inference, symshape_write, symshape_type_of, symshape_type_text, symshape_get_report,
              symshape_get_symbol, symshape_get_requirement, symshape_get_assumption, symshape_get_unknown,
              symshape_get_diagnostic, symshape_evaluator_create, symshape_footprint_create, symshape_explain,
              symshape_requirement_alternatives, symshape_assumption_alternatives, symshape_diagnostic_kind,
              symshape_elements_of, symshape_role_of, symshape_may_run));
  CHECK(after(session.evaluator, symshape_get_evaluator, symshape_evaluate, symshape_evaluate_sizes,
              symshape_get_refusal, symshape_nearest_sizes));
  REQUIRE(symshape_footprint_create(session.inference, &session.footprint, nullptr) == SYMSHAPE_OK);
  CHECK(after(session.footprint, symshape_get_footprint, symshape_bytes_of, symshape_get_peak));
  REQUIRE(symshape_plan_create(session.inference, nullptr, &session.plan, nullptr) == SYMSHAPE_OK);
  CHECK(after(session.plan, symshape_get_plan, symshape_get_planned_value, symshape_plan_layout));
  CHECK(alone(symshape_plan_create, symshape_layout_bytes, symshape_layout_place, symshape_request_dims,
              symshape_request_elements, symshape_request_formula, symshape_request_set_symbol));
  CHECK(alone(symshape_model_load, symshape_model_load_text, symshape_inference_status, symshape_get_type,
              symshape_get_dim, symshape_get_expr, symshape_request_rank, symshape_request_dim, symshape_request_symbol,
              symshape_rules_create, symshape_rules_add, symshape_rules_add_text, symshape_next_operator,
              symshape_tree_of, symshape_get_tree, symshape_get_operand));
  CHECK(alone(symshape_rule_node, symshape_rule_attribute, symshape_rule_model, symshape_rule_input, symshape_rule_dims,
              symshape_rule_elements, symshape_rule_require_equal, symshape_rule_require_at_least,
              symshape_rule_set_shape, symshape_rule_set_dtype, symshape_rule_set_type, symshape_rule_fail,
              symshape_rule_require_any, symshape_rule_set_tensor));
#ifndef SYMSHAPE_NO_FILES
  CHECK((alone(symshape_model_open) && after(session.inference, symshape_save)));
#endif
  symshape_model* model = session.model;
  CHECK(symshape_model_load(nullptr, 1, nullptr, &model, &session.error) == refused);
  CHECK((model == nullptr && contains(session.error.message, "null")));
  CHECK(symshape_rule_constant(nullptr, 1).internal == nullptr);
  CHECK(std::string(symshape_dtype_name(-5)) == "?");
  symshape_rules_free(nullptr);
}

}  // namespace
}  // namespace symshape::test
