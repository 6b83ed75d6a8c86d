// Clauses as alternatives of comparisons.
#include "lib/workbench.hpp"

namespace symshape::detail {
namespace {

std::string joined_comparisons(Workbench& bench, Clause clause) {
  constexpr const char* signs[] = {" == ", " != ", " <= "};
  Text text(bench.arena);
  for (const auto& [left, kind, right] : comparisons_of(bench.algebra, clause)) {
    text << (text.empty() ? "" : " or ") << left << signs[static_cast<size_t>(kind)] << right;
  }
  return std::string(text.view());
}

TEST_CASE("comparisons are spelled as their clause is, and give its relations back") {
  for (const std::string condition :
       {"seq <= 512", "3 <= n", "a + 1 <= b", "a != c + 1", "h % 8 == 0", "(a*b) % 6 == 0", "a % b == 0", "h*w == 49",
        "total == past + seq or total == 1", "min(a, 512) <= max(b, c)", "(h + 1) // 2 == w % 3",
        "min(1, max(0, n - 4)) <= m"}) {
    INFO(condition);
    Workbench bench;
    const Clause clause = bench.condition(condition)[0];
    Text printed(bench.arena);
    print_clause(printed, bench.algebra, clause);
    CHECK(joined_comparisons(bench, clause) == std::string(printed.view()));
    const std::span<const Comparison> comparisons = comparisons_of(bench.algebra, clause);
    REQUIRE(comparisons.size() == clause.size());
    for (size_t i = 0; i < clause.size(); ++i) {
      const Relation back = relation_of(comparisons[i]);
      const bool is_turned =
          back.kind != Relation::Kind::nonnegative && back == Relation{-clause[i].value, clause[i].kind};
      CHECK((back == clause[i] || is_turned));
    }
  }
}

TEST_CASE("a membership is equalities in rising order") {
  Workbench bench;
  CHECK(joined_comparisons(bench, bench.condition("x % 4 in (3, 0)")[0]) == "x % 4 == 0 or x % 4 == 3");
}

TEST_CASE("an empty clause is a comparison that fails") {
  Workbench bench;
  CHECK(joined_comparisons(bench, {}) == "0 == 1");
}

TEST_CASE("a comparison's sides are in the normal form") {
  Workbench bench;
  const Comparison comparison = comparisons_of(bench.algebra, bench.condition("h % 8 <= min(w, 5)")[0])[0];
  CHECK(comparison.left == bench.parse("h % 8"));
  CHECK(comparison.right == bench.parse("min(w, 5)"));
}

TEST_CASE("comparisons do not depend on the facts") {
  Workbench bench;
  const Clause clause = bench.condition("h % 8 == 0 or min(n, 512) == m")[0];
  bench.assume("h % 8 == 0 and n <= 100");
  CHECK(joined_comparisons(bench, clause) == "h % 8 == 0 or min(n, 512) == m");
}

TEST_CASE("a comparison gives its relation") {
  Workbench bench;
  const Expr a = bench.symbol("a");
  const Expr b = bench.symbol("b");
  CHECK(relation_of({a, Comparison::Kind::equal, b}) == equal(a, b));
  CHECK(relation_of({a, Comparison::Kind::unequal, b}) == unequal(a, b));
  CHECK(relation_of({a, Comparison::Kind::at_most, b}) == at_least(b, a));
  CHECK_FALSE(relation_of({a, Comparison::Kind::equal, Expr()}).value.known());
}

TEST_CASE("there are no comparisons once the arena has failed") {
  Workbench bench;
  const Clause clause = bench.condition("h % 8 in (0, 1)")[0];
  REQUIRE(bench.arena.allocate(SIZE_MAX) == nullptr);
  CHECK(comparisons_of(bench.algebra, clause).empty());
}

}  // namespace
}  // namespace symshape::detail
