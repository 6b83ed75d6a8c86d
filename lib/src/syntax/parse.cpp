// Reads formulas and conditions by recursive descent. Values are exact ratios, because SymPy writes floor(w/2 - 1/2).
#include "symshape/detail/formula_text.hpp"
#include "symshape/detail/strings.hpp"
#include "syntax/print.hpp"

namespace symshape::detail {
namespace {

struct Quotient {
  Expr numerator;
  Expr denominator;
};

class FormulaParser {
 public:
  FormulaParser(Algebra& algebra, std::string_view text, const NameResolver& names)
      : algebra_(algebra), arena_(algebra.arena()), text_(text), names_(names) {}

  Expr whole_formula() {
    const Quotient value = sum();
    // A size is an integer, so rounding a ratio that is left over changes nothing.
    const Expr result = rounded_down(value);
    const auto numerator = value.numerator.constant();
    if (numerator && value.denominator.constant() && !(result * value.denominator).is(*numerator)) {
      fail("the value is not an integer");
    }
    return result;
  }

  Vec<Clause> disjunction() {
    Vec<Clause> clauses = conjunction();
    while (accept_word("or")) clauses = either(clauses, conjunction());
    return clauses;
  }

  Status finish() {
    skip_spaces();
    if (at_ < text_.size()) fail("expected an operator or the end");
    if (arena_.failed()) return arena_.status();
    if (!problem_) return {};
    const bool has_name = !culprit_.empty();
    return {Code::invalid_argument,
            {problem_, has_name ? " '" : "", culprit_, has_name ? "'" : "", " at column ", Decimal(column_ + 1)}};
  }

 private:
  static constexpr int deepest_nesting = 200;
  static constexpr int64_t largest_exponent = 1024;
  static constexpr size_t most_relations = 8192;

  // Keeps the first problem, and skips the rest of the text.
  Quotient fail(const char* problem, std::string_view culprit = {}) {
    if (!problem_) {
      problem_ = problem;
      culprit_ = culprit;
      column_ = at_;
    }
    at_ = text_.size();
    return {};
  }

  // A name with letters beyond ASCII needs no backticks here, as in Python.
  static bool is_word_character(char c) { return is_name_character(c) || static_cast<unsigned char>(c) >= 0x80; }
  char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  void skip_spaces() {
    while (peek() == ' ' || peek() == '\t' || peek() == '\r' || peek() == '\n') ++at_;
  }

  bool accept(Words token) {
    skip_spaces();
    if (peek() != token[0] || !starts_with(slice(text_, at_), token)) return false;
    at_ += token.size();
    return true;
  }

  std::string_view word() {
    skip_spaces();
    const size_t start = at_;
    while (is_word_character(peek())) ++at_;
    return slice(text_, start, at_ - start);
  }

  bool accept_word(Words expected) {
    const size_t start = at_;
    if (word() == expected) return true;
    at_ = start;
    return false;
  }

  void close() {
    if (!accept(")")) fail("expected ')'");
  }

  Quotient integer(Expr value) { return {value, algebra_.constant(1)}; }

  static Expr rounded_down(Quotient a) {
    return a.denominator.is(1) ? a.numerator : floor_div(a.numerator, a.denominator);
  }
  static Quotient negative(Quotient a) { return {-a.numerator, a.denominator}; }

  static Quotient add(Quotient a, Quotient b) {
    if (a.denominator == b.denominator) return {a.numerator + b.numerator, a.denominator};
    const Expr first = a.numerator * b.denominator;
    return {first + b.numerator * a.denominator, a.denominator * b.denominator};
  }

  static Quotient multiply(Quotient a, Quotient b) {
    return {a.numerator * b.numerator, a.denominator * b.denominator};
  }

  Quotient divide(Quotient a, Quotient b) {
    if (b.numerator.is(0)) return fail("division by zero");
    return multiply(a, {b.denominator, b.numerator});
  }

  // Both over one denominator, which is positive.
  void align(Quotient& a, Quotient& b) {
    if (a.denominator != b.denominator) {
      const Quotient scaled = multiply(a, {b.denominator, b.denominator});
      b = multiply(b, {a.denominator, a.denominator});
      a = scaled;
    }
    if (algebra_.proves(at_least(a.denominator, 0))) return;
    const Quotient same{a.denominator, a.denominator};
    a = multiply(a, same);
    b = multiply(b, same);
  }

  Quotient remainder(Quotient a, Quotient b) {
    if (b.numerator.is(0)) return fail("division by zero");
    align(a, b);
    return {mod(a.numerator, b.numerator), a.denominator};
  }

  Quotient sum() {
    Quotient result = product();
    for (bool adds = false; (adds = accept("+")) || accept("-");) {
      const Quotient next = product();
      result = add(result, adds ? next : negative(next));
    }
    return result;
  }

  Quotient product() {
    Quotient result = signed_power();
    while (true) {
      if (accept("*")) {
        result = multiply(result, signed_power());
      } else if (accept("//")) {
        result = integer(rounded_down(divide(result, signed_power())));
      } else if (accept("/")) {
        result = divide(result, signed_power());
      } else if (accept("%")) {
        result = remainder(result, signed_power());
      } else {
        return result;
      }
    }
  }

  Quotient signed_power() {
    if (nesting_ == deepest_nesting) return fail("the nesting is too deep");
    ++nesting_;
    const Quotient result = accept("-") ? negative(signed_power()) : (accept("+") ? signed_power() : power());
    --nesting_;
    return result;
  }

  Quotient power() {
    Quotient base = primary();
    if (!accept("**")) return base;
    const Quotient exponent = signed_power();
    const auto count = exponent.denominator.is(1) ? exponent.numerator.constant() : std::nullopt;
    if (!count || *count > largest_exponent || *count < -largest_exponent)
      return fail("expected a small integer exponent");
    Quotient result = integer(algebra_.constant(1));
    if (*count < 0) base = divide(result, base);
    for (int64_t left = *count < 0 ? -*count : *count; left > 0; left /= 2) {
      if (left % 2 != 0) result = multiply(result, base);
      if (left > 1) base = multiply(base, base);
    }
    return result;
  }

  Quotient primary() {
    if (accept("(")) {
      const Quotient inner = sum();
      close();
      return inner;
    }
    const size_t start = at_;
    if (is_decimal_digit(peek())) return number();
    if (peek() == '`') return resolve(quoted_name(), start);
    const std::string_view name = word();
    if (name.empty()) return fail("expected a number, a name or '('");
    return accept("(") ? call(name, start) : resolve(name, start);
  }

  Quotient number() {
    symbolic::Integer value;
    for (; is_decimal_digit(peek()); ++at_) value = plus(arena_, times(arena_, value, 10), peek() - '0');
    return integer(algebra_.state() ? symbolic::constant(*algebra_.state(), value).expr() : Expr());
  }

  std::string_view quoted_name() {
    Text name(arena_);
    for (++at_; at_ < text_.size(); ++at_) {
      if (peek() == '`') {
        ++at_;
        if (peek() != '`') return name.keep();
      }
      name << peek();
    }
    fail("expected a closing backtick");
    return {};
  }

  Quotient resolve(std::string_view name, size_t start) {
    if (problem_) return {};
    const Expr value = names_.resolve ? names_.resolve(names_.user, name) : Expr();
    if (value.known()) return integer(value);
    at_ = start;
    return fail("unknown name", name);
  }

  Quotient call(std::string_view function, size_t start) {
    const bool is_min = function == "min" || function == "Min";
    const bool is_extremum = is_min || function == "max" || function == "Max";
    const bool is_ceiling = function == "ceiling" || function == "ceil";
    if (!is_extremum && !is_ceiling && function != "floor" && function != "Mod") {
      at_ = start;
      return fail("unknown function", function);
    }
    Quotient result = sum();
    if (is_extremum) {
      while (accept(",")) {
        Quotient next = sum();
        align(result, next);
        result.numerator = is_min ? min(result.numerator, next.numerator) : max(result.numerator, next.numerator);
      }
    } else if (function == "Mod") {
      result = accept(",") ? remainder(result, sum()) : fail("expected ','");
    } else {
      result = integer(is_ceiling ? ceil_div(result.numerator, result.denominator) : rounded_down(result));
    }
    close();
    return result;
  }

  Vec<Clause> conjunction() {
    Vec<Clause> clauses(arena_);
    do {
      if (!opens_condition()) {
        comparisons(clauses);
      } else if (nesting_ == deepest_nesting) {
        fail("the nesting is too deep");
      } else {
        ++nesting_;
        clauses.append(disjunction().view());
        --nesting_;
        close();
      }
    } while (accept_word("and"));
    return clauses;
  }

  // Takes a parenthesis if it encloses a comparison, not a formula.
  bool opens_condition() {
    const size_t start = at_;
    if (!accept("(")) return false;
    const size_t inside = at_;
    bool is_quoted = false;
    for (int open = 1; open > 0 && at_ < text_.size(); ++at_) {
      const char next = peek();
      if (next == '`') is_quoted = !is_quoted;
      if (is_quoted) continue;
      open += (next == '(' ? 1 : 0) - (next == ')' ? 1 : 0);
      const bool starts_word = is_word_character(next) && !is_word_character(text_[at_ - 1]);
      if (next == '=' || next == '<' || next == '>' || (starts_word && accept_word("in"))) {
        at_ = inside;
        return true;
      }
    }
    at_ = start;
    return false;
  }

  // Of the same sign as a - b.
  Expr difference(Quotient a, Quotient b) {
    align(a, b);
    return a.numerator - b.numerator;
  }

  void comparisons(Vec<Clause>& clauses) {
    Quotient left = sum();
    if (accept_word("in")) return membership(left, clauses);
    bool found = false;
    for (std::string_view sign; !(sign = comparison_sign()).empty(); found = true) {
      const Quotient right = sum();
      const Expr excess = sign[0] == '<' ? difference(right, left) : difference(left, right);
      Relation relation = at_least(excess, sign.size() == 1 ? 1 : 0);
      if (sign == "==") relation.kind = Relation::Kind::zero;
      if (sign == "!=") relation.kind = Relation::Kind::nonzero;
      clauses.push_back(arena_.copy(Clause(&relation, 1)));
      left = right;
    }
    if (!found) fail("expected a comparison: ==, !=, <=, >=, <, > or in");
  }

  std::string_view comparison_sign() {
    for (const char* sign : {"==", "!=", "<=", ">=", "<", ">"}) {
      if (accept(sign)) return sign;
    }
    return {};
  }

  void membership(Quotient value, Vec<Clause>& clauses) {
    if (!accept("(")) fail("expected '('");
    Vec<Relation> alternatives(arena_);
    do {
      skip_spaces();
      if (peek() == ')' && !alternatives.empty()) break;
      alternatives.push_back(equal(difference(value, sum()), 0));
    } while (accept(","));
    close();
    clauses.push_back(arena_.copy(alternatives.view()));
  }

  // Distributes `or` over `and`.
  Vec<Clause> either(const Vec<Clause>& first, const Vec<Clause>& second) {
    Vec<Clause> clauses(arena_);
    for (const Clause a : first) {
      for (const Clause b : second) {
        relations_ += a.size() + b.size();
        if (relations_ > most_relations) {
          fail("the condition is too large");
          return clauses;
        }
        Vec<Relation> joined(arena_, a);
        joined.append(b);
        clauses.push_back(arena_.copy(joined.view()));
      }
    }
    return clauses;
  }

  Algebra& algebra_;
  Arena& arena_;
  std::string_view text_;
  NameResolver names_;
  size_t at_ = 0;
  int nesting_ = 0;
  size_t relations_ = 0;
  const char* problem_ = nullptr;
  std::string_view culprit_;
  size_t column_ = 0;
};

}  // namespace

Status parse_formula(Algebra& algebra, std::string_view text, const NameResolver& names, Expr& result) {
  // A name that stands alone is printed bare, whatever it looks like.
  if (algebra.state() && names.resolve && symbolic::is_odd_symbol_name(*algebra.state(), text)) {
    result = names.resolve(names.user, text);
    if (result.known()) return {};
  }
  FormulaParser parser(algebra, text, names);
  const Expr value = parser.whole_formula();
  const Status status = parser.finish();
  result = status.ok() ? value : Expr();
  return status;
}

Status parse_condition(Algebra& algebra, std::string_view text, const NameResolver& names, Vec<Clause>& clauses) {
  FormulaParser parser(algebra, text, names);
  const Vec<Clause> parsed = parser.disjunction();
  if (const Status status = parser.finish(); !status.ok()) return status;
  return clauses.append(parsed.view()) ? Status() : clauses.arena().status();
}

}  // namespace symshape::detail
