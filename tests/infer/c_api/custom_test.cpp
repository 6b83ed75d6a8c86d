// Custom rules in C.
#include "infer/c_api/repeat_rule.hpp"
#include "infer/c_api/session.hpp"

namespace symshape::test {
namespace {

TEST_CASE("C: custom rules, in code and in text") {
  symshape_rules* rules = nullptr;
  int calls = 0;
  const symshape_rule rule = repeat(calls);
  REQUIRE(symshape_rules_create(nullptr, &rules) == SYMSHAPE_OK);
  CHECK(symshape_rules_add(rules, &rule, nullptr) == SYMSHAPE_OK);
  CHECK(symshape_rules_add_text(rules, "vendor::Halve(T[a, b]) -> T[a // 2, b]", nullptr) == SYMSHAPE_OK);
  CHECK(symshape_rules_add_text(rules, "vendor::(", nullptr) == refused);
  auto options = sized<symshape_options>();
  options.rules = rules;
  Session session(binary(repeats));
  Session lacking(binary("(float[n, w] x) => (y) { y = vendor.Repeat (x, x) }"));
  REQUIRE(session.infer(&options) == SYMSHAPE_OK);
  REQUIRE(lacking.infer(&options) == SYMSHAPE_OK);
  symshape_rules_free(rules);

  CHECK(calls >= 2);
  CHECK(session["z"] == "float[2, 3*w]");
  CHECK(session["second"].starts_with("int64[5, repeat"));
  CHECK(session["third"] == "int64[2]");
  CHECK(session["fourth"].starts_with("bool"));
  CHECK(session.finding(symshape_get_requirement, 1) != "none");
  CHECK(contains(lacking.finding(symshape_get_diagnostic), "it lacks times"));
}

// Gives the sizes of a matrix that is square or has one column, in reverse.
void reversed_sizes_rule(symshape_rule_context* context, void*) {
  symshape_expr dims[2];
  symshape_rule_dims(context, 0, dims, 2);
  symshape_comparison alternatives[] = {{dims[0], SYMSHAPE_COMPARISON_EQUAL, dims[1]},
                                        {dims[1], SYMSHAPE_COMPARISON_AT_MOST, symshape_rule_constant(context, 1)}};
  CHECK(symshape_rule_require_any(context, alternatives, 2, "it must be square or a column") == SYMSHAPE_OK);
  alternatives[1].kind = 3;
  CHECK(symshape_rule_require_any(context, alternatives, 2, "") == refused);
  const symshape_expr two = symshape_rule_constant(context, 2);
  const symshape_expr reversed[] = {dims[1], dims[0]};
  CHECK(symshape_rule_set_tensor(context, 0, 7, &two, 1, reversed, 2) == SYMSHAPE_OK);
  CHECK(symshape_rule_set_tensor(context, 0, 7, &two, 1, nullptr, 2) == refused);
}

TEST_CASE("C: a custom rule sets elements, and requires alternatives") {
  symshape_rules* rules = nullptr;
  const symshape_rule rule{sizeof rule, "vendor", "Sizes", reversed_sizes_rule, nullptr, 0, 0};
  REQUIRE(symshape_rules_create(nullptr, &rules) == SYMSHAPE_OK);
  CHECK(symshape_rules_add(rules, &rule, nullptr) == SYMSHAPE_OK);
  auto options = sized<symshape_options>();
  options.rules = rules;
  Session session(binary("(float[n, w] x) => (y) { s = vendor.Sizes (x) y = ConstantOfShape (s) }"));
  Session oblong(binary("(float[2, 3] x) => (s) { s = vendor.Sizes (x) }"));
  CHECK(session.infer(&options) == SYMSHAPE_OK);
  CHECK(oblong.infer(&options) == SYMSHAPE_OK);
  symshape_rules_free(rules);

  CHECK(session["y"] == "float[w, n]");
  CHECK(session.finding(symshape_get_requirement) == "n == w or w == 1");
  CHECK(contains(oblong.finding(symshape_get_diagnostic), "it must be square or a column"));
}

}  // namespace
}  // namespace symshape::test
