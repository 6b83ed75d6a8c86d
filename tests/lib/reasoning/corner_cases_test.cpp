#include <functional>
#include <random>

#include "lib/workbench.hpp"

namespace symshape::detail {
namespace {

// What assuming the last condition teaches, part by part.
std::string lesson_of(std::initializer_list<std::string_view> conditions) {
  Workbench bench;
  Lesson lesson;
  for (const std::string_view condition : conditions) lesson = bench.algebra.assume(bench.condition(condition)[0]);
  if (lesson.kind != Lesson::Kind::learned) return lesson.kind == Lesson::Kind::contradiction ? "false" : "nothing";
  Text text(bench.arena);
  if (lesson.parts.empty()) print_clause(text, bench.algebra, lesson.clause);
  for (const Relation& part : lesson.parts) print_clause(text << (text.empty() ? "" : "; "), bench.algebra, {&part, 1});
  return std::string(text.keep());
}

TEST_CASE("an equality that only exact floors can meet falls into one for each") {
  CHECK(lesson_of({"w >= 2", "h*w == 4*(h // 2)*(w // 2)"}) == "h % 2 == 0; w % 2 == 0");
  CHECK(lesson_of({"h*w == 16*((h + 3) // 4)*((w + 3) // 4)"}) == "(-w) % 4 == 0; (-h) % 4 == 0");
}

TEST_CASE("a sum at its greatest has each term at its own") {
  CHECK(lesson_of({"a + b + c == 3"}) == "a == 1; b == 1; c == 1");
  CHECK(lesson_of({"4*min(a, 32) // a + 4*min(b, 32) // b == 8"}) == "a <= 32; b <= 32");
}

TEST_CASE("a product at its least has each factor at its own") {
  CHECK(lesson_of({"a*b*c == 1"}) == "a == 1; b == 1; c == 1");
  CHECK(lesson_of({"a >= 2", "b >= 3", "2*a*b <= 12"}) == "a == 2; b == 3");
  CHECK(lesson_of({"a*b == 2"}) == "a*b == 2");
}

TEST_CASE("a product is 0 where its only factor that can be is") {
  CHECK(lesson_of({"24*a*(b // 8) == b // 8"}) == "b // 8 == 0");
  CHECK(lesson_of({"a*(b // 8) == b // 8"}) != "b // 8 == 0");
}

TEST_CASE("an alternative is simplified where the others fail") {
  CHECK(lesson_of({"min(a + b, t) == a + b or min(a + b, t) == 1"}) == "a + b <= t or t == 1");
  CHECK(lesson_of({"a == b or a == 1 or b == 1", "max(a, b) == b or b == 1"}) == "nothing");
}

TEST_CASE("a remainder is required to be 0, not at most 0") {
  Workbench bench;
  bench.assume("(n*min(t, 6)) % 6 == 0");
  CHECK(bench.requirements() == "(n*min(t, 6)) % 6 == 0 #0");
}

TEST_CASE("a symbol with few values is tried at each") {
  CHECK(lesson_of({"w <= 3", "h*w == 32*(h // 4)"}) == "false");
  CHECK(lesson_of({"w <= 8", "h*w == 32*(h // 4)"}) != "false");
}

TEST_CASE("two clauses together rule out an alternative of a third") {
  Workbench bench;
  bench.assume("t == a + b or t == 1");
  bench.assume("t >= 2 or c == 1");
  CHECK(bench.polished(bench.parse("t")) == "t");
  bench.assume("t >= 2 or c == 2");
  CHECK(bench.polished(bench.parse("t")) == "a + b");
}

TEST_CASE("an equality that every alternative implies reaches the formulas") {
  Workbench bench;
  bench.assume("t == p + s or s == 1");
  bench.assume("t >= p + s");
  CHECK(bench.polished(bench.parse("t - p")) == "t - p");
  bench.assume("t < p + 2*s");
  CHECK(bench.polished(bench.parse("t - p")) == "s");
}

TEST_CASE("cases that never change a value go") {
  Workbench bench;
  Expr size = bench.symbol("n");
  for (int layer = 0; layer < 3; ++layer) size = max(bench.algebra.truncating_div(size - 5, bench.parse("4")) + 1, 1);
  CHECK(bench.polished(size) == "max((n - 21) // 64, 1)");
}

struct Formula {
  std::string text;
  std::function<int64_t(int64_t, int64_t)> at;
};

int64_t floored(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

Formula random_formula(std::mt19937& random, int depth, bool has_two_symbols) {
  const int64_t k = 1 + random() % 6;
  const std::string number = std::to_string(k);
  if (depth == 0 && random() % 5 == 0) return {number, [=](int64_t, int64_t) { return k; }};
  if (depth == 0 && has_two_symbols && random() % 2) return {"w", [](int64_t, int64_t w) { return w; }};
  if (depth == 0) return {"h", [](int64_t h, int64_t) { return h; }};
  const Formula a = random_formula(random, depth - 1, has_two_symbols);
  const Formula b = random_formula(random, static_cast<int>(random() % static_cast<uint32_t>(depth)), has_two_symbols);
  const auto both = [&](const std::string& text, auto combine) {
    return Formula{"(" + text + ")", [=](int64_t h, int64_t w) { return int64_t{combine(a.at(h, w), b.at(h, w))}; }};
  };
  using Int = int64_t;
  switch (random() % 9) {
    case 0: return both(a.text + " + " + b.text, std::plus());
    case 1: return both(a.text + " - " + b.text + " - " + number, [=](Int x, Int y) { return x - y - k; });
    case 2: return both(a.text + "*" + b.text, std::multiplies());
    case 3: return both(a.text + " // " + number, [=](Int x, Int) { return floored(x, k); });
    case 4: return both(a.text + " // " + number + "*" + number, [=](Int x, Int) { return floored(x, k) * k; });
    case 5: return both("max(" + a.text + ", " + b.text + ")", [](Int x, Int y) { return std::max(x, y); });
    case 6: return both("min(" + a.text + ", 3*" + number + ")", [=](Int x, Int) { return std::min(x, 3 * k); });
    case 7: return both("max(" + a.text + " - " + number + ", 0)", [=](Int x, Int) { return std::max<Int>(x - k, 0); });
    default:
      return both("4*" + a.text + " // max(" + b.text + ", 1)",
                  [](Int x, Int y) { return floored(4 * x, std::max<Int>(y, 1)); });
  }
}

int64_t value_of(Workbench& bench, Expr expr, int64_t h, int64_t w) {
  Algebra& algebra = bench.algebra;
  return algebra.substitute(algebra.substitute(expr, 0, algebra.constant(h)), 1, algebra.constant(w))
      .constant()
      .value_or(INT64_MIN);
}

TEST_CASE("a random formula in one symbol keeps its values") {
  for (uint32_t seed = 0; seed < (SYMSHAPE_IS_SLOWED ? 30U : 400U); ++seed) {
    std::mt19937 random(seed);
    const Formula formula = random_formula(random, 4, false);
    INFO(formula.text);
    Workbench bench;
    bench.symbol("h");
    const Expr expr = bench.algebra.shorten(bench.parse(formula.text));
    const Interval range = bench.algebra.interval(expr);
    for (int64_t h = 1; h <= 60; ++h) {
      REQUIRE(value_of(bench, expr, h, 0) == formula.at(h, 0));
      REQUIRE((range.low <= formula.at(h, 0) && formula.at(h, 0) <= range.high));
    }
  }
}

constexpr int64_t grid = 16;

// A character for each pair of sizes: whether all the clauses hold there. A clause counts only where the earlier do.
std::string truth_grid(Workbench& bench, std::span<const Clause> clauses) {
  std::string table;
  for (int64_t point = 0; point < grid * grid; ++point) {
    bool all = true;
    for (const Clause clause : clauses) {
      bool any = false;
      for (const Relation& relation : clause)
        any = any || is_satisfied(relation.kind, value_of(bench, relation.value, 1 + point / grid, 1 + point % grid));
      all = all && any;
    }
    table += all ? '1' : '0';
  }
  return table;
}

TEST_CASE("what random clauses on two symbols teach has exactly their solutions") {
  for (uint32_t seed = 0; seed < (SYMSHAPE_IS_SLOWED ? 15U : 300U); ++seed) {
    std::mt19937 random(seed);
    Workbench bench;
    bench.symbol("h");
    bench.symbol("w");
    const Algebra::Mark start = bench.algebra.mark();
    std::string expected(grid * grid, '1');
    std::string texts;
    std::vector<Clause> learned;
    for (auto clauses = 1 + random() % 3; clauses > 0; --clauses) {
      std::string text;
      std::string holds(grid * grid, '0');
      for (auto alternatives = 1 + random() % 3; alternatives > 0; --alternatives) {
        const Formula left = random_formula(random, 2, true);
        const Formula right = random_formula(random, static_cast<int>(random() % 3), true);
        const bool is_equality = random() % 3 != 0;
        text += (text.empty() ? "" : " or ") + left.text + (is_equality ? " == " : " <= ") + right.text;
        for (int64_t point = 0; point < grid * grid; ++point) {
          const int64_t gap =
              right.at(1 + point / grid, 1 + point % grid) - left.at(1 + point / grid, 1 + point % grid);
          if (is_equality ? gap == 0 : gap >= 0) holds[static_cast<size_t>(point)] = '1';
        }
      }
      texts += text + "; ";
      INFO(texts);
      std::string next = expected;
      for (size_t point = 0; point < next.size(); ++point) next[point] = std::min(next[point], holds[point]);
      const Vec<Clause> parsed = bench.condition(text);
      const Lesson lesson = parsed.empty() ? Lesson() : bench.algebra.assume(parsed[0]);
      if (lesson.kind == Lesson::Kind::contradiction) {
        REQUIRE(next.find('1') == next.npos);
        continue;
      }
      expected = next;
      if (lesson.clause.size() > 1) learned.push_back(lesson.clause);
      for (const Relation& part : lesson.parts) learned.emplace_back(&part, 1);
    }
    INFO(texts);
    bench.algebra.roll_back(start);
    REQUIRE(truth_grid(bench, learned) == expected);
    Vec<SolvedClause> solved(bench.arena);
    solve_clauses(bench.algebra, learned, solved);
    std::vector<Clause> lines;
    for (const SolvedClause& line : solved) lines.push_back(line.clause);
    REQUIRE(truth_grid(bench, lines) == expected);
  }
}

}  // namespace
}  // namespace symshape::detail
