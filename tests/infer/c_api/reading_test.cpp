// Reading what was inferred through C.
#include "infer/c_api/session.hpp"
#include "symshape/operators.hpp"

namespace symshape::test {
namespace {

TEST_CASE("C: gives types, formulas and the report") {
  Session session(binary(pairs));
  REQUIRE(session.infer() == SYMSHAPE_OK);
  CHECK(symshape_inference_status(session.inference, nullptr) == SYMSHAPE_OK);
  CHECK(session["y"] == "float[n, w // 2, 2]");
  auto type = sized<symshape_type_info>();
  REQUIRE(symshape_get_type(session.type("y"), &type) == SYMSHAPE_OK);
  CHECK((type.kind == SYMSHAPE_TYPE_TENSOR && type.dtype == 1 && type.has_rank && type.is_exact && type.rank == 3));
  symshape_expr n{};
  symshape_expr two{};
  REQUIRE(symshape_get_dim(session.type("y"), 0, &n) == SYMSHAPE_OK);
  REQUIRE(symshape_get_dim(session.type("y"), 2, &two) == SYMSHAPE_OK);
  CHECK(symshape_get_dim(session.type("y"), 3, &two) == refused);
  auto expr = sized<symshape_expr_info>();
  CHECK((symshape_get_expr(two, &expr) == SYMSHAPE_OK && expr.is_constant && expr.value == 2));
  CHECK((symshape_get_expr(n, &expr) == SYMSHAPE_OK && expr.is_closed && !expr.is_constant));
  std::string formulas;
  for (const auto operation : {symshape_add, symshape_subtract, symshape_multiply, symshape_floor_div, symshape_mod}) {
    formulas += symshape_expr_text(operation(n, two)) + std::string("; ");
    CHECK(std::string(symshape_expr_text(operation({}, {}))) == "?");
  }
  CHECK(formulas == "n + 2; n - 2; 2*n; n // 2; n % 2; ");
  CHECK(symshape_min(n, symshape_add(n, two)).internal == n.internal);
  CHECK(symshape_max(n, symshape_subtract(n, two)).internal == n.internal);

  auto report = sized<symshape_report_info>();
  REQUIRE(symshape_get_report(session.inference, &report) == SYMSHAPE_OK);
  CHECK((report.symbol_count == 3 && report.requirement_count == 1 && report.unknown_count == 1));
  CHECK(session.finding(symshape_get_requirement) == "w % 2 == 0");
  CHECK(session.finding(symshape_get_requirement, 1) == "none");
  CHECK(contains(session.finding(symshape_get_assumption), "w"));
  auto symbol = sized<symshape_symbol_info>();
  REQUIRE(symshape_get_symbol(session.inference, 2, &symbol) == SYMSHAPE_OK);
  CHECK(symbol.cause == session.finding(symshape_get_unknown));
  CHECK(std::string(symshape_expr_text(symbol.low)) == "0");
  CHECK(symshape_get_symbol(session.inference, 3, &symbol) == refused);
  symshape_type absent{};
  CHECK(symshape_type_of(session.inference, 5, &absent) == refused);
}

TEST_CASE("C: gives elements and roles") {
  Session session(binary(R"((float[n, 3] x) => (y) {
    zero = Constant <value_int = 0> () sizes = Shape (x) flat = Flatten <axis = 0> (x) y = Relu (flat) })"));
  REQUIRE(session.infer() == SYMSHAPE_OK);
  symshape_expr elements[2] = {};
  size_t count = 0;
  REQUIRE(symshape_elements_of(session.inference, session.value("sizes"), elements, 1, &count) == SYMSHAPE_OK);
  CHECK((count == 2 && std::string(symshape_expr_text(elements[0])) == "n" && !elements[1].internal));
  CHECK((symshape_elements_of(session.inference, session.value("x"), nullptr, 0, &count) == SYMSHAPE_OK && count == 0));
  CHECK(symshape_elements_of(session.inference, session.value("sizes"), nullptr, 2, &count) == refused);
  CHECK(symshape_elements_of(session.inference, 5, elements, 2, &count) == refused);

  std::vector<int32_t> roles;
  int32_t role = 0;
  for (symshape_id node = 0; symshape_role_of(session.inference, node, &role) == SYMSHAPE_OK; ++node)
    roles.push_back(role);
  CHECK(roles ==
        std::vector<int32_t>{SYMSHAPE_ROLE_CONSTANT, SYMSHAPE_ROLE_SIZES, SYMSHAPE_ROLE_VIEW, SYMSHAPE_ROLE_COMPUTE});
}

TEST_CASE("C: says which branches may run, and what is assumed only inside one") {
  const std::string nodes =
      "{ y = If (c) <then_branch = t () => (r) { r = Add (x, z) }, else_branch = e () => (s) { s = Relu (x) }> }";
  Session decided(binary("(float[a] x, float[b] z) => (y) <bool c = {1}> " + nodes));
  REQUIRE(decided.infer() == SYMSHAPE_OK);
  std::string running;
  bool may_run = false;
  for (symshape_id id = 1; symshape_may_run(decided.inference, id, &may_run) == SYMSHAPE_OK; ++id) {
    auto graph = sized<symshape_graph_info>();
    REQUIRE(symshape_get_graph(decided.model, id, &graph) == SYMSHAPE_OK);
    if (may_run) running += text(graph.name);
  }
  CHECK(running == "t");

  Session open(binary("(float[a] x, float[b] z, bool c) => (y) " + nodes));
  auto options = sized<symshape_options>();
  options.auto_merge = true;
  REQUIRE(open.infer(&options) == SYMSHAPE_OK);
  auto finding = sized<symshape_finding>();
  CHECK((symshape_get_assumption(open.inference, 0, &finding) == SYMSHAPE_OK && !finding.is_conditional));
  CHECK((symshape_get_assumption(open.inference, 1, &finding) == SYMSHAPE_OK && finding.is_conditional));
}

TEST_CASE("C: explains a dim") {
  Session session(binary("(float[n] a, float[m] b) => (y) { both = Concat <axis = 0> (a, b) y = NonZero (both) }"));
  REQUIRE(session.infer() == SYMSHAPE_OK);
  symshape_derivation steps[4] = {};
  auto info = sized<symshape_explanation_info>();
  const auto trace = [&](symshape_id value, size_t axis, size_t capacity) {
    return symshape_explain(session.inference, value, axis, steps, capacity, &info, &session.error);
  };
  REQUIRE(trace(session.value("both"), 0, 4) == SYMSHAPE_OK);
  REQUIRE((info.step_count == 3 && info.is_complete));
  CHECK((steps[0].kind == SYMSHAPE_DERIVATION_DIM && steps[0].node == SYMSHAPE_NONE && steps[0].position == 0));
  CHECK((steps[2].node == 0 && steps[2].value == session.value("both")));
  CHECK(std::string(symshape_expr_text(steps[2].formula)) == "m + n");
  REQUIRE(trace(session.value("both"), 0, 1) == SYMSHAPE_OK);
  CHECK((info.step_count == 1 && !info.is_complete && steps[0].node == 0));

  REQUIRE(trace(session.value("y"), 1, 4) == SYMSHAPE_OK);
  const symshape_derivation& last = steps[info.step_count - 1];
  CHECK((last.kind == SYMSHAPE_DERIVATION_OPAQUE && last.value == SYMSHAPE_NONE && last.node == 1));
  auto symbol = sized<symshape_symbol_info>();
  REQUIRE(symshape_get_symbol(session.inference, last.position, &symbol) == SYMSHAPE_OK);
  CHECK(symbol.expr.internal == last.formula.internal);

  CHECK(trace(session.value("y"), 2, 4) == refused);
  CHECK(trace(SYMSHAPE_NONE, 0, 4) == refused);
  info.struct_size = 0;
  CHECK((trace(session.value("y"), 1, 4) == refused && contains(session.error.message, "struct_size")));
}

TEST_CASE("C: lists the operators that C++ does") {
  auto info = sized<symshape_operator_info>();
  size_t count = 0;
  for (auto op = next_operator(); op; op = next_operator(*op), ++count) {
    REQUIRE(symshape_next_operator(&info) == SYMSHAPE_OK);
    CHECK((info.domain == op->domain && info.op_type == op->name && info.first_opset == op->first_opset &&
           info.last_opset == op->last_opset && info.is_checked_by_execution == op->checked_by_execution));
  }
  CHECK(count > 100);
  CHECK(symshape_next_operator(&info) == refused);
}

}  // namespace
}  // namespace symshape::test
