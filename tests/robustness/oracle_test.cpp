// Plants faults in rules, and sees the rules harness catch each.
#include <doctest/doctest.h>

#include <fstream>

#include "context/context.hpp"
#include "harnesses.hpp"
#include "symshape/rules.hpp"

using namespace symshape;

namespace {

// A rule for Neg on a vector of size `n`. Each is right where `n` is a constant, as the oracle trusts that side.
using Plant = void (*)(const RuleContext& node, Expr n);

struct PlantedFault {
  const char* name;
  Plant with_symbols;
  const char* complaint;
};

void give_vector(const RuleContext& node, Expr size) { node.set_output(0, DataType::float32, {size}); }

constexpr PlantedFault planted_faults[] = {
    {"a wrong dim", [](const RuleContext& node, Expr n) { give_vector(node, n + 1); }, "the dim n + 1"},
    {"a dim that is wrong at size 1 alone", [](const RuleContext& node, Expr n) { give_vector(node, max(n, 2)); },
     "the dim max("},
    {"a wrong rank", [](const RuleContext& node, Expr n) { node.set_output(0, DataType::float32, {n, 1}); },
     "is float[n, 1]"},
    {"a wrong element type", [](const RuleContext& node, Expr n) { node.set_output(0, DataType::int32, {n}); },
     "is int32[n]"},
    {"a low bound that is too high",
     [](const RuleContext& node, Expr n) { give_vector(node, node.opaque(n + 1, n + 2)); }, "the dim neg_"},
    {"a high bound that is too low", [](const RuleContext& node, Expr n) { give_vector(node, node.opaque(0, n - 1)); },
     "the dim neg_"},
    {"a requirement that is too strict",
     [](const RuleContext& node, Expr n) {
       node.require_at_least(n, 4);
       give_vector(node, n);
     },
     "good sizes are rejected"},
    {"an error that quotes one about types",
     [](const RuleContext& node, Expr) { node.fail("its input must be a tensor"); }, "only with symbols"},
};

struct Verdict {
  std::string fault;  // the first
  fuzz::Tally tally;
};

// The harness draws sizes and options from its input's bytes, so trailing blanks give other draws.
Verdict verdict_on(std::string model, const Rules* rules = nullptr) {
  Verdict verdict;
  for (int draw = 0; draw < 24 && verdict.fault.empty(); ++draw, model += ' ')
    verdict.fault = fuzz::try_rules_with(model, rules, verdict.tally);
  return verdict;
}

Verdict verdict_with(Plant with_symbols, const std::string& model) {
  const auto rule = [](const RuleContext& node, void* user) {
    const Expr n = node.dims(0, 1)[0];
    const Plant plant = n.known() && !n.constant() ? *static_cast<Plant*>(user) : give_vector;
    plant(node, n);
  };
  Rules rules;
  REQUIRE(rules.add({.domain = "", .op = "Neg", .infer = rule, .user = &with_symbols}).ok());
  return verdict_on(model, &rules);
}

bool mentions(const Verdict& verdict, std::string_view words) { return verdict.fault.find(words) != std::string::npos; }

std::string graph_with_neg(const std::string& inputs = "", const std::string& constants = "",
                           const std::string& nodes = "") {
  return "<opset_import: [\"\": 21]> g (float[n] x" + inputs + ") => (y) <int64 zero = {0}" + constants + "> { " +
         nodes + " y = Neg(x) }";
}

std::string saved_finding(const std::string& name) {
  std::string line;
  REQUIRE(std::getline(std::ifstream("fuzz/regressions/rules/" + name), line).good());
  return line + '\n';
}

}  // namespace

TEST_CASE("the oracle catches each planted fault") {
  const Verdict sound = verdict_with(give_vector, graph_with_neg());
  CHECK(sound.fault == "");
  CHECK(sound.tally.formulas > 0);
  for (const PlantedFault& planted : planted_faults) {
    const Verdict verdict = verdict_with(planted.with_symbols, graph_with_neg());
    INFO(std::string(planted.name), ": ", verdict.fault);
    CHECK(mentions(verdict, planted.complaint));
  }
}

TEST_CASE("the oracle catches a wrong element, and an opaque symbol with two values") {
  const auto counts = [](const RuleContext& node, void*) {
    const Expr n = node.dims(0, 1)[0];
    node.set_output(0, DataType::int64, {1});
    node.context().output(0).set_integers(node.context().dims({n.constant() ? n : 2 * n}));
  };
  const auto reuses_a_symbol = [](const RuleContext& node, void*) {
    const Expr n = node.dims(0, 1)[0];
    const Expr first = n.constant() ? n : node.opaque(0, Expr());
    node.set_output(0, DataType::int64, {first, n.constant() ? n + 1 : first});
  };
  Rules rules;
  REQUIRE(rules.add({.domain = "", .op = "Neg", .infer = counts}).ok());
  CHECK(mentions(verdict_on(graph_with_neg(), &rules), "the element 2*n"));
  REQUIRE(rules.add({.domain = "", .op = "Neg", .infer = reuses_a_symbol}).ok());
  CHECK(mentions(verdict_on(graph_with_neg(), &rules), "the dim neg_"));
}

TEST_CASE("the oracle catches a fault that needs another option") {
  const Plant needs_auto_merge = [](const RuleContext& node, Expr n) {
    give_vector(node, node.is_equal(n, node.dims(1, 1)[0]) == Answer::yes ? n + 1 : n);
  };
  const Verdict merged = verdict_with(needs_auto_merge, R"(<opset_import: ["": 21]>
      g (float[n] x, float[m] w) => (y) { s = Add(x, w) y = Neg(x, w) })");
  CHECK(mentions(merged, "auto_merge"));

  const Plant needs_large_sizes = [](const RuleContext& node, Expr n) {
    give_vector(node, node.is_at_least(INT32_MAX, n) == Answer::yes ? n : n + 1);
  };
  CHECK(mentions(verdict_with(needs_large_sizes, graph_with_neg()), "int_max"));
}

TEST_CASE("the oracle's exemptions do not hide a fault in another value") {
  // Wherever n > 1, the nodes before Neg lose a rank, reach a limit or overflow. Only there are the rules wrong.
  const std::string models[] = {
      graph_with_neg(", float[m] w", ", int64 two = {2}, int64[1] one = {1}", R"(
          count = Size(x) go = Less(count, two)
          last, rows = Loop<body = b (i, c, s) => (c, s, row) { row = Reshape(x, one) }>(count, go, w) t = Abs(rows))"),
      graph_with_neg(", float[m] w", ", int64[1] rank = {65}",
                     "l = ConstantOfShape<value = int64[1] {1}>(rank) t = Expand(w, l)"),
      graph_with_neg("", ", int64 huge = {1073741824}", "s = Size(x) t = Mul(s, huge) u = Cast<to = 6>(t)"),
  };
  const Plant wrong_dim = [](const RuleContext& node, Expr n) { give_vector(node, 2 * n - 1); };
  for (const std::string& model : models) {
    INFO(model);
    CHECK(verdict_with(give_vector, model).fault == "");
    const Verdict verdict = verdict_with(wrong_dim, model);
    CHECK(mentions(verdict, "y of Neg"));
    // With a constant withheld, nothing would be exempt.
    CHECK_FALSE(mentions(verdict, "with less known"));
  }
}

TEST_CASE("the oracle counts each exemption that it grants") {
  using enum fuzz::Exemption;
  const std::pair<fuzz::Exemption, std::string> cases[] = {
      {broken_assumption, graph_with_neg(", float[m] w", "", "t = Add(x, w)")},
      {unchecked_guess, graph_with_neg(", float[m] w, bool[m] keep", "", "c = Compress(w, keep) t = Add(x, c)")},
      {overflow, graph_with_neg("", ", int64 huge = {1073741824}", "s = Size(x) t = Mul(s, huge) u = Cast<to = 6>(t)")},
      {limit, saved_finding("rank-past-the-limit")},
      {lost_rank, saved_finding("loop-of-no-trips-hides-a-rank")},
      {type_error, saved_finding("branches-of-two-types")},
      {mixed_types, saved_finding("operands-of-two-types")},
      {no_trips, saved_finding("scan-output-of-no-trips")},
      {plain_for_optional, saved_finding("plain-branch-beside-an-optional")},
  };
  CHECK(std::size(cases) == fuzz::exemption_count);
  for (const auto& one : cases) {
    Verdict verdict = verdict_on(one.second);
    INFO(one.second, "\n", text_of(verdict.tally));
    CHECK(verdict.fault == "");
    CHECK(verdict.tally[one.first] > 0);
  }
}
