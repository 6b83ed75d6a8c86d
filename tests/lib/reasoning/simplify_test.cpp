// Assume, parse, simplify, expect.
#include "lib/workbench.hpp"

namespace symshape::detail {
namespace {

// The formula is read before the facts arrive and after, because inference does both.
void expect(std::string_view facts, std::string_view formula, const std::string& expected) {
  INFO(std::string(facts), " | ", std::string(formula));
  Workbench bench;
  const Expr early = bench.parse(formula);
  REQUIRE(bench.assume(facts) != Lesson::Kind::contradiction);
  CHECK(bench.polished(early) == expected);
  CHECK(bench.polished(bench.parse(formula)) == expected);
  CHECK(bench.polished(bench.parse(expected)) == expected);
}

void expect(std::string_view formula, const std::string& expected) { expect("", formula, expected); }
void expect_kept(const std::string& formula) { expect(formula, formula); }

TEST_CASE("sums and products") {
  expect("(a + b)*(a - b) + b*b", "a*a");
  expect("a + a - 3 + 1", "2*a - 2");
  expect("9223372036854775807*a*4 - 1", "36893488147419103228*a - 1");
  for (const char* formula : {"past + seq", "512 - seq", "-a - 1", "(h + 1)*(w + 1)", "(h - 2)*(w - 2)",
                              "batch*(past + seq)", "3*batch*(h + 1)*(w + 2)*(d + 3)", "(h - 1)*(w - 1) + 1"}) {
    expect_kept(formula);
  }
}

TEST_CASE("floors by constants") {
  expect("(((((h + 1)//2 + 1)//2 + 1)//2 + 1)//2 + 1)//2", "(h + 31) // 32");
  expect("(h + 2 - 3)//2 + 1", "(h + 1) // 2");
  expect("(6*h + 4)//4", "3*h // 2 + 1");
  expect("h//2 + (h + 1)//2", "h");
  expect("h - h//2", "(h + 1) // 2");
  expect("w*((h + 1)//2) + w*(h//2)", "w*h");
  expect("h + h % 2", "2*((h + 1) // 2)");
  expect("h + (7 - h % 7) % 7", "7*((h + 6) // 7)");
  expect("(7 - h % 7) % 7", "(-h) % 7");
  expect("x // -2", "-((x + 1) // 2)");
  expect("(h % 7)//8", "0");
  expect("(h + 4294967295)//4294967296", "1");
  for (const char* formula : {"7*x // 10", "x % 8", "(h - 1) // 2", "(a*b) % 6", "(h % 7)*(w % 7)",
                              "((h - 3) // 2)*((w - 3) // 2)", "(h // 4 + 1)*(w // 4 + 1)", "(h + w) // 2"}) {
    expect_kept(formula);
  }
}

TEST_CASE("floors by formulas") {
  expect("(h + 1)*(w + 1)*b // ((h + 1)*(w + 1))", "b");
  expect("(h + 1)*b // (2*h + 2)", "b // 2");
  expect("a*b*6 // (4*b)", "3*a // 2");
  expect("(a*b + b - 1) // b", "a");
  expect("a // (a + b)", "0");
  expect("(a % b) // b", "0");
  expect("a // (b - 1)", "a // max(b - 1, 1)");
  expect("b >= 2", "a*(b - 1) // (b - 1)", "a");
  expect_kept("a % b");
}

TEST_CASE("minima and maxima") {
  expect("min(a, b) + max(a, b)", "a + b");
  expect("max(a, max(b, c), a - 1)", "max(a, b, c)");
  expect("min(min(seq, 512), 600)", "min(seq, 512)");
  expect("min(batch*seq, 512*batch)", "batch*min(seq, 512)");
  expect("min(seq, 9223372036854775807)", "seq");
  expect("max(a, min(a, b))", "a");
  expect("max(a, b)*min(a, b, 1)", "max(a, b)");
  expect("min(h//2, h)", "h // 2");
  for (const char* formula : {"max(seq - 5, 0)", "min(a, b, c)", "min(h, 5)*min(w, 7)", "min(max(x, 0), n)",
                              "min(past + seq, 128)", "min((seq + 1) // 2, 256)"}) {
    expect_kept(formula);
  }
}

TEST_CASE("ranges and inequalities simplify") {
  expect("seq <= 512", "min(seq, 512)", "seq");
  expect("min(seq, 512) == seq", "min(seq, 600)", "seq");
  expect("max(total, past + seq) == past + seq", "max(total, past + seq)", "past + seq");
  expect("a <= b and b <= c", "max(a, c)", "c");
  expect("h//8 == 3", "(h + 8)//16", "2");
  expect("a*b <= 100", "min(a*b*c, 100*c)", "a*b*c");
}

TEST_CASE("residues simplify") {
  expect("h % 8 == 0", "8*(h//8)", "h");
  expect("h % 8 == 0", "(h + 1)//2", "h // 2");
  expect("h % 8 == 0 and w % 8 == 0", "3*(h//2)*(w//2)", "3*(h // 2)*(w // 2)");
  expect("h % 8 == 0 and w % 8 == 0", "h*w // (h//8)", "8*w");
  expect("h % 2 == 0 and h % 3 == 0", "h % 6", "0");
  expect("h % 4 == 1", "4*(h//4) + 1", "h");
  expect("h % 2 == 1", "h*w", "h*w");
  expect("h % 32 in (0, 26, 28, 30)", "4*((h + 30)//32)", "(h + 7) // 8");
  expect("h % 32 in (0, 26, 28, 30)", "(h + 1)//2", "h // 2");
  expect("h % 32 in (0, 26, 28, 30)", "w*((h + 7)//8) - 2*w*((h + 14)//16)", "0");
}

TEST_CASE("equalities simplify") {
  expect("total == past + seq", "total", "past + seq");
  expect("_anonymous == n", "_anonymous + n", "2*n");
  expect("k == 2*n", "k + n", "3*n");
  expect("2*k == n", "n", "n");
  expect("(a*b) % 6 == 0", "6*(a*b//6)", "a*b");
  expect("n % d == 0", "d*(n//d)", "n");
  expect("h*w == 49", "b*h*w", "49*b");
  expect("h % 8 == 0 and w % 8 == 0 and h == w", "h + w", "2*h");
  expect("a <= b and b <= a", "a - b", "0");
  expect("(a == b or a == 1 or b == 1) and a >= 2 and b >= 2", "a + b", "2*a");
}

TEST_CASE("indicators") {
  Workbench bench;
  const auto indicator = [&](std::string_view text) { return bench.algebra.indicator(bench.relation(text)); };
  CHECK(bench.polished(indicator("x >= 0")) == "min(1, max(0, x + 1))");
  CHECK(bench.polished(indicator("n > 1")) == "min(1, n - 1)");
  CHECK(bench.polished(indicator("n % 2 == 1")) == "n % 2");
  CHECK(indicator("n == -1").is(0));
  CHECK(indicator("x == y") * indicator("y == x") == indicator("x == y"));
  CHECK((indicator("x < y") + indicator("2*x >= 2*y")).is(1));
  CHECK(bench.algebra.indicator(equal(indicator("x == 3"), 0)) == indicator("x != 3"));

  bench.algebra.assume(equal(indicator("a == b") * indicator("c > 4"), 1));
  CHECK(bench.algebra.proves(bench.relation("a == b")));
  CHECK(bench.algebra.proves(bench.relation("c >= 5")));
}

TEST_CASE("selections") {
  Workbench bench;
  const auto select = [&](std::string_view condition, std::string_view if_true, std::string_view if_false) {
    const Expr flag = bench.algebra.indicator(bench.relation(condition));
    return bench.polished(bench.algebra.select(flag, bench.parse(if_true), bench.parse(if_false)));
  };
  CHECK(select("a < b", "a", "b") == "min(a, b)");
  CHECK(select("a < b", "b", "a") == "max(a, b)");
  CHECK(select("x < 0", "0", "x") == "max(x, 0)");
  CHECK(select("k == 0", "2*k", "k") == "k");
  CHECK(select("a >= 4", "7", "a // 4") == "7*min(1, max(0, a - 3))");
  const Expr area = bench.parse("(a//2 + 1)*(b//2 + 1)");
  const Expr flag = bench.algebra.indicator(equal(area, bench.parse("2*b + 3")));
  CHECK(bench.algebra.proves(at_least(bench.algebra.select(flag, bench.algebra.constant(6), area), 1)));
  CHECK(select("x == y", "x", "y") == "y");
  CHECK(select("a % 2 == 1", "a + 1", "a") == "2*((a + 1) // 2)");
}

TEST_CASE("other divisions") {
  Workbench bench;
  Algebra& algebra = bench.algebra;
  CHECK(algebra.truncating_div(algebra.constant(-7), algebra.constant(2)).is(-3));
  CHECK(algebra.truncating_div(algebra.constant(7), algebra.constant(-2)).is(-3));
  CHECK(bench.polished(algebra.truncating_div(bench.parse("-n"), algebra.constant(2))) == "-(n // 2)");
  CHECK(bench.polished(algebra.exact_quotient(bench.parse("6*k*n"), bench.parse("2*k"))) == "3*n");
  CHECK_FALSE(algebra.exact_quotient(bench.parse("n"), algebra.constant(2)).known());
  CHECK_FALSE(floor_div(bench.parse("n"), 0).known());
  CHECK(algebra.overruns() == 0);
  CHECK(bench.polished(algebra.substitute(bench.parse("min(n, 8)//2 + m"), 0, algebra.constant(5))) == "m + 2");
}

TEST_CASE("growth ends at a budget") {
  for (const char* start : {"n", "m + n - 1", "3"}) {
    Workbench bench;
    Expr value = bench.parse(start);
    for (int i = 0; i < 200; ++i) value = value * value;
    CHECK_FALSE(value.known());
    CHECK(bench.algebra.overruns() == 1);
  }
  Workbench bench;
  Expr sum = bench.algebra.constant(0);
  for (int i = 0; i < 1000; ++i) sum = sum + bench.symbol("n" + std::to_string(i));
  CHECK_FALSE(sum.known());

  Expr side = bench.symbol("h");
  for (int i = 0; i < 200; ++i) side = floor_div(side - 1, 2) + 1;
  CHECK(side.is(1));
}

}  // namespace
}  // namespace symshape::detail
