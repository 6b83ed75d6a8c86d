// Questions, scopes, bounds and the solved form.
#include "lib/workbench.hpp"

namespace symshape::detail {
namespace {

Answer answer(std::string_view facts, std::string_view question) {
  Workbench bench;
  bench.assume(facts);
  return bench.algebra.holds(bench.relation(question));
}

std::string solved(std::string_view facts) {
  Workbench bench;
  bench.assume(facts);
  return bench.requirements();
}

TEST_CASE("a sample point that moves to meet tight facts refutes nothing true") {
  const char* facts = "t <= p + s and t >= p + s - 1 and 3*q >= 2*t + 1000";
  CHECK(answer(facts, "t >= p") == Answer::yes);
  CHECK(answer(facts, "q >= 334") == Answer::yes);
  CHECK(answer(facts, "t > p + s") == Answer::no);
  CHECK(answer(facts, "t == p + s") == Answer::unknown);
  CHECK(answer(facts, "q >= t") == Answer::unknown);
}

TEST_CASE("the prover finds what holds") {
  for (const char* truth :
       {"x % 7 <= 6", "a % b < b", "a // b <= a", "h*w + 1 >= h + w", "min(a, b) <= max(b, c)", "7*((h + 6)//7) >= h",
        "2*x != 2*y + 1", "((h + 1)//2)*((w + 1)//2) <= h*w", "h//3 + (h + 1)//3 + (h + 2)//3 == h", "n*n >= n",
        "batch*min(seq, 512) <= batch*seq", "max(x, 0) + max(y, 0) >= max(x + y, 0)"}) {
    INFO(std::string(truth));
    CHECK(answer("", truth) == Answer::yes);
  }
  CHECK(answer("", "h//2 > h") == Answer::no);
  CHECK(answer("", "h//2 >= 1") == Answer::unknown);
  CHECK(answer("", "a == b") == Answer::unknown);
  CHECK(answer("a != b", "2*b == 2*a") == Answer::no);
  CHECK(answer("n != 1", "n >= 2") == Answer::yes);
  CHECK(answer("h % 8 == 0", "h >= 8") == Answer::yes);
  CHECK(answer("h % 32 in (0, 25, 26)", "(h + 15)//16 == 2*((h + 31)//32)") == Answer::yes);
  CHECK(answer("total == past + seq and total <= 100", "seq < 100") == Answer::yes);
}

TEST_CASE("intervals") {
  Workbench bench;
  const auto ends = [&](std::string_view formula) {
    const Interval range = bench.algebra.interval(bench.parse(formula));
    return std::pair(range.low, range.high);
  };
  CHECK(ends("x % 7") == std::pair<int64_t, int64_t>(0, 6));
  CHECK(ends("min(seq, 512)") == std::pair<int64_t, int64_t>(1, 512));
  CHECK(ends("a*b*c") == std::pair<int64_t, int64_t>(1, INT64_MAX));
  CHECK(ends("-k") == std::pair<int64_t, int64_t>(INT64_MIN, 0));
}

TEST_CASE("facts hold only in their scope") {
  Workbench bench;
  const Expr clamped = bench.parse("min(seq, 512)");
  const Algebra::Mark mark = bench.algebra.mark();
  CHECK(bench.assume("seq <= 100") == Lesson::Kind::learned);
  CHECK(bench.assume("seq <= 200") == Lesson::Kind::nothing_new);
  const uint32_t inner = bench.algebra.version();
  CHECK(bench.assume("seq > 100") == Lesson::Kind::contradiction);
  CHECK(bench.algebra.version() == inner);
  CHECK(bench.polished(clamped) == "seq");
  bench.algebra.roll_back(mark);
  CHECK(bench.algebra.version() == mark.version);
  CHECK(bench.algebra.simplify(clamped) == clamped);
  bench.assume("seq >= 600");
  CHECK(bench.algebra.version() != inner);
  CHECK(bench.polished(clamped) == "512");
}

TEST_CASE("a divisor that leaves its scope is guarded") {
  Workbench bench;
  const Algebra::Mark mark = bench.algebra.mark();
  bench.assume("b >= 2");
  const Expr quotient = bench.parse("a // (b - 1)");
  CHECK(bench.polished(quotient) == "a // (b - 1)");
  bench.algebra.roll_back(mark);
  CHECK(bench.polished(quotient) == "a // max(b - 1, 1)");
}

TEST_CASE("contradictions") {
  for (const char* facts : {"h % 4 == 0 and h % 2 == 1", "a < b and b < a", "2*a == 2*b + 1", "n <= 7 and n % 8 == 0",
                            "(a == 2 or b == 2) and a > 2 and b > 2", "h % 3 != 0 and h == 6"}) {
    INFO(std::string(facts));
    CHECK(Workbench().assume(facts) == Lesson::Kind::contradiction);
  }
}

TEST_CASE("bounds on opaque symbols") {
  Workbench bench;
  const Expr count = bench.declare("count", {"", SymbolKind::opaque, {0, INT64_MAX}, {}, bench.parse("h*w")});
  bench.declare("kept", {"", SymbolKind::opaque, {0, INT64_MAX}, {}, count});
  const auto upper = [&](std::string_view formula) {
    return bench.polished(bench.algebra.upper_bound(bench.parse(formula)));
  };
  CHECK_FALSE(count.is_closed());
  CHECK(upper("4*kept + 1") == "4*h*w + 1");
  CHECK(upper("min(count, 100)") == "min(h*w, 100)");
  CHECK(upper("min(k, n)") == "n");
  CHECK(upper("k") == "?");
  CHECK(bench.polished(bench.algebra.lower_bound(bench.parse("h*w + 3 - count"))) == "3");
  CHECK(bench.algebra.upper_bound(bench.parse("kept"), *bench.algebra.as_symbol(count) + 1) == count);
  CHECK(bench.algebra.proves(bench.relation("kept <= h*w")));
  bench.assume("count == 9");
  CHECK(bench.algebra.proves(bench.relation("h*w >= 9")));
}

TEST_CASE("the solved form") {
  CHECK(solved("h % 2 == 0 and (h//2) % 2 == 0 and (h//4) % 2 == 0") == "h % 8 == 0 #2 #0 #1");
  CHECK(solved("h//8 >= 1 and h % 8 == 0") == "h % 8 == 0 #1");
  CHECK(solved("n >= 3 and (n - 5)//4 >= 2 and n <= 512") == "13 <= n #1 #0; n <= 512 #2");
  CHECK(solved("(h + 15)//16 == 2*((h + 31)//32) and (h + 7)//8 == 2*((h + 15)//16)") ==
        "h % 32 in (0, 25, 26, 27, 28, 29, 30, 31) #1 #0");
  CHECK(solved("(total == past + seq or total == 1 or past + seq == 1) and max(total, past + seq) == past + seq") ==
        "total == past + seq or total == 1 #0");
  CHECK(solved("(a*b) % 6 == 0") == "(a*b) % 6 == 0 #0");
  CHECK(solved("min(seq, 512) == seq") == "seq <= 512 #0");
  CHECK(solved("min(a, b) >= 3") == "3 <= a #0; 3 <= b #0");
  CHECK(solved("h % 8 == 0 and w % 8 == 0 and h//8 == w//8") == "h % 8 == 0 #0; w % 8 == 0 #1; h == w #2");
  CHECK(solved("(w % 8 == 0 or w <= 8) and w >= 57") == "64 <= w #1; w % 8 == 0 #0");
  CHECK(solved("n >= 2 and 5 // (n - 1) + 7 <= n*m and n*n >= 4 + m").starts_with("2 <= n #0; "));
  CHECK(solved("n == 1") == "n == 1 #0");
  CHECK(solved("n % 4 != 0") == "n % 4 != 0 #0");
  CHECK(solved("h*w == 49") == "h*w == 49 #0");
  CHECK(solved("past + seq <= 1024") == "past + seq <= 1024 #0");
}

TEST_CASE("a long chain of facts stays sound") {
  Workbench bench;
  const auto size = [&](int i) { return bench.symbol("n" + std::to_string(i)); };
  constexpr int count = 2000;
  for (int i = 0; i <= count; ++i) size(i);
  for (int i = count; i > 0; --i)
    CHECK(bench.algebra.assume(equal(size(i), size(i - 1))).kind == Lesson::Kind::learned);
  CHECK(bench.algebra.simplify(size(20)) == size(0));
  CHECK(bench.algebra.holds(equal(size(count), size(0))) != Answer::no);
}

}  // namespace
}  // namespace symshape::detail
