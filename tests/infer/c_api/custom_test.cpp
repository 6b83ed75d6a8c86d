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

}  // namespace
}  // namespace symshape::test
