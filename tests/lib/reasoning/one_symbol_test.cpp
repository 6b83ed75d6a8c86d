#include <random>

#include "lib/workbench.hpp"
#include "symshape/detail/program.hpp"

namespace symshape::detail {
namespace {

// The solved form of the conditions, without their sources.
std::string solved_text(std::initializer_list<std::string_view> conditions) {
  Workbench bench;
  for (const std::string_view condition : conditions) bench.assume(condition);
  std::string text = bench.requirements();
  for (size_t at = text.find(" #"); at != text.npos; at = text.find(" #")) text.erase(at, text.find(';', at) - at);
  return text;
}

TEST_CASE("a condition on one symbol is solved, whatever cases it has") {
  CHECK(solved_text({"2*max(n, 511) + max(n, 510) <= 1532"}) == "n <= 510");
  CHECK(solved_text({"8*((7*n + 7) // 8)*min(1, max(0, n - 7)) == 7*n"}) == "n % 8 == 0");
  CHECK(solved_text({"2*max(h // 2, 1) == h"}) == "h % 2 == 0");
  CHECK(solved_text({"2*max(h // 4, 1) == max(h // 2, 1)"}) == "4 <= h; h % 4 in (0, 1)");
  CHECK(solved_text({"h % 32 >= 29 or h % 32 == 0 or h <= 4"}) == "h % 32 in (0, 29, 30, 31) or h <= 4");
  CHECK(solved_text({"min(n, 8) == n or n == 20"}) == "n <= 8 or 20 <= n; n <= 20");
  CHECK(solved_text({"max(n, 3) != 7"}) == "n != 7");
  CHECK(solved_text({"min(n, 9) in (1, 3, 8)"}) == "n in (1, 3, 8)");
  CHECK(solved_text({"n % 4 == 0 or n <= 2", "n >= 3"}) == "n % 4 == 0");
}

TEST_CASE("a long run of remainders is a bound") {
  CHECK(solved_text({"h % 32 == 0 or h % 32 >= 17"}) == "(h + 15) % 32 <= 15");
  CHECK(solved_text({"h % 32 <= 15"}) == "h % 32 <= 15");
}

TEST_CASE("a tautology on one symbol teaches nothing") {
  Workbench bench;
  CHECK(bench.assume("n <= 4 or max(n, 2) >= 5") == Lesson::Kind::nothing_new);
  CHECK(bench.assume("n % 2 == 0 or (n + 1) % 2 == 0") == Lesson::Kind::nothing_new);
}

TEST_CASE("a floor goes inside a clamp") {
  Workbench bench;
  CHECK(bench.polished(bench.parse("max(max(max(h // 2, 1) // 2, 1) // 8, 1)")) == "max(h // 32, 1)");
}

std::string random_formula_in_n(std::mt19937& random, int depth) {
  const auto number = [&](uint32_t most) { return std::to_string(1 + random() % most); };
  if (depth == 0) return random() % 4 ? "n" : number(12);
  const std::string a = random_formula_in_n(random, depth - 1);
  const std::string b = random_formula_in_n(random, static_cast<int>(random() % static_cast<uint32_t>(depth)));
  switch (random() % 8) {
    case 0: return "(" + a + " + " + b + ")";
    case 1: return "(" + a + " - " + b + " + " + number(9) + ")";
    case 2: return "(" + a + " // " + number(5) + "*" + number(5) + ")";
    case 3: return "(" + a + " % " + number(6) + ")";
    case 4: return "max(" + a + ", " + b + ")";
    case 5: return "min(" + a + ", " + number(40) + ")";
    case 6: return "(" + a + "*min(1, max(0, " + b + " - " + number(9) + ")))";
    default: return "((" + a + " + " + number(5) + ") // " + number(4) + ")";
  }
}

// A character for each size from 1 on: whether all the clauses hold there.
std::string truth_table(Workbench& bench, std::span<const Clause> clauses) {
  Program program(bench.arena, bench.algebra);
  for (const Clause clause : clauses) {
    for (const Relation& relation : clause) program.add(relation.value);
  }
  std::vector<int64_t> slots(program.slot_count());
  std::string table;
  for (slots[0] = 1; slots[0] <= 200; ++slots[0]) {
    program.run(slots);
    bool all = true;
    for (const Clause clause : clauses) {
      bool any = false;
      for (const Relation& relation : clause) any |= is_satisfied(relation.kind, slots[program.add(relation.value)]);
      all &= any;
    }
    table += all ? '1' : '0';
  }
  return table;
}

TEST_CASE("remainders that share their lines keep exactly their solutions") {
  for (uint32_t seed = 0; seed < (SYMSHAPE_IS_SLOWED ? 20 : 200); ++seed) {
    std::mt19937 random(seed);
    const auto number = [&](uint32_t most) { return std::to_string(1 + random() % most); };
    const auto clamped_floor = [&] {
      constexpr const char* divisors[] = {"12", "20", "30", "60"};
      std::string text = random() % 2 ? "max((" : "min((";
      text += number(7) + "*n + ";
      text += number(60) + ") // ";
      text += divisors[random() % 4];
      return text + ", " + number(6) + ")";
    };
    std::string text = "n >= " + number(50);
    text += " and n <= 140 + " + number(55);
    text += " and " + clamped_floor();
    text += random() % 2 ? " == " : " + n % 4 <= ";
    text += clamped_floor();
    INFO(text);
    Workbench bench;
    bench.symbol("n");
    const Vec<Clause> given = bench.condition(text);
    Vec<SolvedClause> solved(bench.arena);
    solve_clauses(bench.algebra, given, solved);
    std::vector<Clause> clauses;
    for (const SolvedClause& line : solved) clauses.push_back(line.clause);
    CHECK(truth_table(bench, clauses) == truth_table(bench, given));
  }
}

TEST_CASE("solving random conditions on one symbol keeps exactly their solutions") {
  const uint32_t seeds = SYMSHAPE_IS_SLOWED ? 40 : 600;
  uint32_t solvable = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    std::mt19937 random(seed);
    const auto comparison = [&] {
      constexpr const char* signs[] = {" == ", " != ", " <= ", " >= "};
      const std::string left = random_formula_in_n(random, 3) + signs[random() % 4];
      return left + random_formula_in_n(random, 1);
    };
    Workbench bench;
    bench.symbol("n");
    std::string text = "(" + comparison() + ")";
    for (uint32_t more = random() % 4; more > 0; --more) {
      text += random() % 2 ? " or " : " and ";
      text += comparison();
    }
    INFO(text);
    const Vec<Clause> given = bench.condition(text);
    const std::string expected = truth_table(bench, given);

    const Algebra::Mark start = bench.algebra.mark();
    std::vector<Clause> learned;
    bool is_possible = true;
    for (const Clause clause : given) {
      const Lesson lesson = bench.algebra.assume(clause);
      is_possible &= lesson.kind != Lesson::Kind::contradiction;
      if (lesson.kind == Lesson::Kind::learned) learned.push_back(lesson.clause);
    }
    if (!is_possible) {
      CHECK(expected.find('1') == expected.npos);
      continue;
    }
    for (int64_t n = 1; n <= 40; ++n) {
      if (expected[static_cast<size_t>(n - 1)] == '1') CHECK(!bench.algebra.proves(unequal(bench.symbol("n"), n)));
    }
    bench.algebra.roll_back(start);
    Vec<SolvedClause> solved(bench.arena);
    solve_clauses(bench.algebra, learned, solved);
    std::vector<Clause> lines;
    for (const SolvedClause& line : solved) lines.push_back(line.clause);
    CHECK(truth_table(bench, lines) == expected);
    ++solvable;
  }
  CHECK(solvable > seeds / 2);
}

}  // namespace
}  // namespace symshape::detail
