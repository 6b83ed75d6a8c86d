// Names, the parser's dialects and its errors.
#include "lib/workbench.hpp"

namespace symshape::detail {
namespace {

std::string reprinted(std::string_view formula) {
  Workbench bench;
  return bench.polished(bench.parse(formula));
}

std::string problem_in(std::string_view text, bool is_condition = false) {
  Workbench bench;
  Expr result;
  Vec<Clause> clauses(bench.arena);
  const Status status = is_condition ? parse_condition(bench.algebra, text, bench.names(), clauses)
                                     : parse_formula(bench.algebra, text, bench.names(), result);
  CHECK(status.code() == Code::invalid_argument);
  CHECK((!result.known() && clauses.empty()));
  return status.message();
}

std::string clauses_of(std::string_view condition) {
  Workbench bench;
  Text text(bench.arena);
  for (const Clause clause : bench.condition(condition)) {
    if (!text.empty()) text << "; ";
    print_clause(text, bench.algebra, clause);
  }
  return std::string(text.view());
}

TEST_CASE("odd names are bare alone, and quoted in a formula") {
  for (const auto& [name, quoted] : {std::pair{"batch size", "`batch size`"},
                                     {"in", "`in`"},
                                     {"min", "`min`"},
                                     {"3d", "`3d`"},
                                     {"a` + `b", "`a`` + ``b`"},
                                     {"input", "input"}}) {
    Workbench bench;
    const Expr symbol = bench.symbol(name);
    CHECK(std::string(symbol.text()) == name);
    CHECK(std::string((symbol * 2).text()) == std::string("2*") + quoted);
    CHECK(bench.parse(symbol.text()) == symbol);
    CHECK(bench.parse((symbol * 2).text()) == symbol * 2);
  }
}

TEST_CASE("a formula never reads as a name") {
  Workbench bench;
  const Expr formula = bench.parse("past + 1");
  CHECK(std::string(formula.text()) == "past + 1");
  const Expr lookalike = bench.symbol("past + 1");
  CHECK(std::string(formula.text()) == "(past + 1)");
  CHECK(bench.parse(formula.text()) == formula);
  CHECK(bench.parse(lookalike.text()) == lookalike);
}

TEST_CASE("renaming changes the text") {
  Workbench bench;
  const Expr formula = bench.parse("2*k");
  CHECK(std::string(formula.text()) == "2*k");
  bench.algebra.rename(0, "count");
  CHECK(std::string(formula.text().data()) == "2*count");
}

TEST_CASE("the parser follows Python, and takes SymPy's forms") {
  CHECK(reprinted("-7 // 2 + -7 % 3 - 2**3**2") == "-514");
  CHECK(reprinted("-2**2") == "-4");
  CHECK(reprinted("floor(w/2 - 1/2) + 1") == "(w + 1) // 2");
  CHECK(reprinted("floor(floor(w/2 - 1/2)/2) + 1") == "(w + 3) // 4");
  CHECK(reprinted("ceiling(w/3)") == "(w + 2) // 3");
  CHECK(reprinted("Min(512, seq)") == "min(seq, 512)");
  CHECK(reprinted("floor(Max(a/2, b/2))") == reprinted("max(a, b) // 2"));
  CHECK(reprinted("Mod(h, 7)") == "h % 7");
  CHECK(reprinted("h**2*w/h") == "h*w");
  CHECK(reprinted(std::string(400, '9')) == "?");
}

TEST_CASE("conditions become clauses") {
  CHECK(clauses_of("1 < n <= 512") == "2 <= n; n <= 512");
  CHECK(clauses_of("a == 1 or (b > 2 and (c + 1) != a)") == "a == 1 or 3 <= b; a == 1 or a != c + 1");
  CHECK(clauses_of("(h % 32 in (0, 25,))") == "h % 32 in (0, 25)");
  CHECK(clauses_of("w/2 == h") == "w == 2*h");
}

TEST_CASE("the parser names the problem and its column") {
  CHECK(problem_in("") == "expected a number, a name or '(' at column 1");
  CHECK(problem_in("(a + 1") == "expected ')' at column 7");
  CHECK(problem_in("a b") == "expected an operator or the end at column 3");
  CHECK(problem_in("1 + sqrt(a)") == "unknown function 'sqrt' at column 5");
  CHECK(problem_in("a // 0").starts_with("division by zero"));
  CHECK(problem_in("1/2").starts_with("the value is not an integer"));
  CHECK(problem_in("2**n").starts_with("expected a small integer exponent"));
  CHECK(problem_in("`a").starts_with("expected a closing backtick"));
  CHECK(problem_in("n = 3", true).starts_with("expected a comparison"));
  CHECK(problem_in(std::string(100000, '(')).starts_with("the nesting is too deep"));
  CHECK(problem_in(std::string(100000, '-')).starts_with("the nesting is too deep"));
  CHECK(problem_in(std::string(10000, '(') + "a > 1", true).starts_with("the nesting is too deep"));
  std::string wide = "a > 1";
  for (int i = 0; i < 40; ++i) wide += " or a > 1 and b > 1";
  CHECK(problem_in(wide, true).starts_with("the condition is too large"));

  Workbench bench;
  Expr result;
  CHECK(std::string(parse_formula(bench.algebra, "2*seq", {}, result).message()) == "unknown name 'seq' at column 3");
}

}  // namespace
}  // namespace symshape::detail
