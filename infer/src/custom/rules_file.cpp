// Reads a rules file.
#include "custom/rule_table.hpp"
#include "custom/text_rule.hpp"
#include "symshape/detail/data_type_names.hpp"
#include "symshape/detail/formula_text.hpp"
#include "symshape/detail/strings.hpp"

namespace symshape {
namespace detail {
namespace {

// Matching compares each name with the others, so a line must stay short.
constexpr size_t most_in_a_list = 64;

bool is_space_or_tab(char c) { return c == ' ' || c == '\t'; }

// Parses one line. After the first mistake it consumes nothing more.
class RuleLineParser {
 public:
  RuleLineParser(RuleTable& table, std::string_view line) : table_(table), arena_(table.arena), line_(line) {}

  Status parse(size_t line_number) {
    if (at_end()) return {};
    CustomRule rule = parse_operator();
    TextRule text;
    expect("(");
    text.inputs = take(")") ? std::span<const TensorPattern>() : parse_list(nullptr, true);
    expect("->");
    text.outputs = parse_list(&text, take("("));
    if (!at_end()) fail("expected a comma or the end of the line");
    if (arena_.failed()) return arena_.status();
    if (!mistake_.ok()) {
      return {Code::invalid_argument,
              {"line ", Decimal(line_number), ", column ", Decimal(at_ + 1), ": ", mistake_.message()}};
    }
    rule.user = arena_.make<TextRule>(text);
    table_.add(rule, apply_text_rule);
    return arena_.status();
  }

 private:
  void fail(Words message, Words more = {}, Words last = {}) {
    if (mistake_.ok()) mistake_ = {Code::invalid_argument, {message, more, last}};
  }

  bool at_end() {
    while (mistake_.ok() && at_ < line_.size() && is_space_or_tab(line_[at_])) ++at_;
    return !mistake_.ok() || at_ == line_.size() || line_[at_] == '#';
  }

  bool take(Words token) {
    if (at_end() || !starts_with(slice(line_, at_), token)) return false;
    at_ += token.size();
    return true;
  }

  void expect(Words token) {
    if (!take(token)) fail("expected '", token, "'");
  }

  std::string_view word(Words what, Words also = {}) {
    const size_t start = at_end() ? line_.size() : at_;
    size_t end = start;
    while (end < line_.size() && (is_name_character(line_[end]) || also.find(line_[end]) != std::string_view::npos))
      ++end;
    if (end == start) fail("expected ", what);
    if (end != start) at_ = end;
    return slice(line_, start, end - start);
  }

  int64_t opset() {
    const int64_t number = parse_integer(word("an opset")).value_or(0);
    if (number < 1) fail("expected an opset");
    return number;
  }

  CustomRule parse_operator() {
    CustomRule rule;
    rule.op = word("an operator, such as vendor::Name", ".-");
    if (take("::")) rule.domain = std::exchange(rule.op, word("an operator's name", ".-"));
    if (take("@")) {
      rule.first_opset = rule.last_opset = opset();
      if (take("+")) rule.last_opset = every_later_opset;
      if (take("-")) rule.last_opset = opset();
      if (rule.last_opset < rule.first_opset) fail("the range of opsets is empty");
    }
    return rule;
  }

  // `inputs_of` is null while the inputs themselves are read.
  std::span<const TensorPattern> parse_list(const TextRule* inputs_of, bool is_enclosed) {
    Vec<TensorPattern> patterns(arena_);
    do {
      patterns.push_back(parse_pattern(inputs_of));
      if (patterns.size() > most_in_a_list) fail("there are too many tensors");
    } while (take(","));
    if (is_enclosed) expect(")");
    return arena_.copy(patterns.view());
  }

  TensorPattern parse_pattern(const TextRule* inputs_of) {
    TensorPattern pattern;
    pattern.element_type =
        take("?") ? TensorPattern::anything : arena_.copy(word("an element type, such as T or float"));
    const auto any_input = [&](auto matches) {
      for (const TensorPattern& input : inputs_of->inputs) {
        if (matches(input)) return true;
      }
      return false;
    };
    if (inputs_of && data_type_named(pattern.element_type) == DataType::unknown &&
        !any_input([&](const TensorPattern& input) { return input.element_type == pattern.element_type; })) {
      fail("'", pattern.element_type, "' is no element type, and no input has it");
    }
    pattern.has_shape = take("[");
    if (pattern.has_shape && !take("]")) parse_dims(pattern);
    if (inputs_of && pattern.ellipsis != TensorPattern::no_ellipsis && !any_input([](const TensorPattern& input) {
          return input.ellipsis != TensorPattern::no_ellipsis && !input.is_optional;
        })) {
      fail("an output has '...', but no required input does");
    }
    pattern.is_optional = take("?");
    return pattern;
  }

  void parse_dims(TensorPattern& pattern) {
    Vec<std::string_view> dims(arena_);
    do {
      if (!take("...")) {
        dims.push_back(take("?") ? TensorPattern::anything : parse_size());
      } else if (std::exchange(pattern.ellipsis, dims.size()) != TensorPattern::no_ellipsis) {
        fail("a shape has '...' twice");
      }
      if (dims.size() > most_in_a_list) fail("there are too many dims");
    } while (take(","));
    expect("]");
    pattern.dims = arena_.copy(dims.view());
  }

  std::string_view parse_size() {
    if (at_end()) return fail("expected a dim"), TensorPattern::anything;
    size_t end = at_;
    for (ptrdiff_t depth = 0; end < line_.size() && line_[end] != ']' && (line_[end] != ',' || depth > 0); ++end) {
      depth += (line_[end] == '(') - (line_[end] == ')');
    }
    while (end > at_ && is_space_or_tab(line_[end - 1])) --end;
    const std::string_view formula = slice(line_, at_, end - at_);
    check_formula(formula);
    if (mistake_.ok()) at_ = end;
    return formula == "_" ? TensorPattern::anything : arena_.copy(formula);
  }

  // Names get their meaning from the node, so here each is a symbol of its own.
  void check_formula(std::string_view formula) {
    Arena scratch(arena_.remaining());
    Algebra algebra(scratch);
    const auto any_name = [](void* user, std::string_view name) {
      return static_cast<Algebra*>(user)->add_symbol({name, SymbolKind::named, {1, INT64_MAX}, {}, {}});
    };
    Expr ignored;
    const Status status = parse_formula(algebra, formula, {any_name, &algebra}, ignored);
    if (scratch.failed()) arena_.fail_as(scratch);
    if (!status.ok()) fail("in this dim: ", status.message());
  }

  RuleTable& table_;
  Arena& arena_;
  std::string_view line_;
  size_t at_ = 0;
  Status mistake_;
};

Status read_rules(RuleTable& table, std::string_view text) {
  if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF") || text.find('\0') != std::string_view::npos) {
    return {Code::invalid_argument, {"the rules are UTF-16 or binary; save them as UTF-8"}};
  }
  if (starts_with(text, "\xEF\xBB\xBF")) text.remove_prefix(3);
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = slice(text, 0, text.find_first_of("\r\n"));
    text = slice(text, line.size());
    text = slice(text, starts_with(text, "\r\n") ? 2 : 1);
    if (const Status status = RuleLineParser(table, line).parse(number); !status.ok()) return status;
  }
  return {};
}

}  // namespace
}  // namespace detail

Status Rules::add_text(std::string_view text) {
  if (!table_) table_ = detail::create<detail::RuleTable>(memory_);
  if (!table_) return detail::out_of_memory();
  const size_t count = table_->rows.size();
  const Status status = detail::read_rules(*table_, text);
  if (!status.ok()) table_->rows.truncate(count);
  return status;
}

}  // namespace symshape
