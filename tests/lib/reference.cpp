#include "reference.hpp"

#include <algorithm>
#include <utility>

namespace symshape::reference {
namespace {

class Cursor {
 protected:
  explicit Cursor(std::string_view text) : rest_(text) {}

  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string_view rest_;
};

class Reader : Cursor {
 public:
  Reader(std::string_view text, const Point& point) : Cursor(text), point_(point) {}

  bool ended_well() const { return rest_.empty() && !failed_; }

  Big sum() {
    Big value = product();
    for (bool adds = false; (adds = take(" + ")) || take(" - ");) value = adds ? value + product() : value - product();
    return value;
  }

  bool clause() {
    bool truth = comparison();
    while (take(" or ")) truth = comparison() || truth;
    return truth;
  }

 private:
  Big fail() {
    failed_ = true;
    return 1;
  }

  Big divisor() {
    const Big value = factor();
    return value == 0 ? fail() : value;
  }

  Big product() {
    Big value = factor();
    while (true) {
      if (take("*")) {
        value = value * factor();
      } else if (take(" // ")) {
        value = value / divisor();
      } else if (take(" % ")) {
        value = value % divisor();
      } else {
        return value;
      }
    }
  }

  // Up to the closing parenthesis.
  std::vector<Big> list() {
    std::vector<Big> values{sum()};
    while (take(", ")) values.push_back(sum());
    if (!take(")")) fail();
    return values;
  }

  Big factor() {
    if (take("-")) return 0 - factor();
    if (take("(")) return list().front();
    if (const bool is_min = take("min("); is_min || take("max(")) {
      const std::vector<Big> values = list();
      return is_min ? *std::min_element(values.begin(), values.end()) : *std::max_element(values.begin(), values.end());
    }
    if (const std::string digits(rest_.substr(0, rest_.find_first_not_of("0123456789"))); !digits.empty()) {
      take(digits);
      return Big(digits);
    }
    const size_t index = rest_.empty() ? SIZE_MAX : static_cast<size_t>(rest_[0] - 'a');
    if (index >= point_.size()) return fail();
    rest_.remove_prefix(1);
    return point_[index];
  }

  bool comparison() {
    const Big left = sum();
    if (take(" == ")) return left == sum();
    if (take(" != ")) return left != sum();
    if (take(" <= ")) return left <= sum();
    if (!take(" in (")) fail();
    const std::vector<Big> values = list();
    return std::find(values.begin(), values.end(), left) != values.end();
  }

  const Point& point_;
  bool failed_ = false;
};

// Like Reader, but it names the operations where that one does them.
class OperationReader : Cursor {
 public:
  explicit OperationReader(std::string_view text) : Cursor(text) {}

  std::string sum() {
    std::string calls = product();
    for (bool adds = false; (adds = take(" + ")) || take(" - ");)
      calls = call(adds ? "add" : "subtract", calls, product());
    return calls;
  }

 private:
  static std::string call(const std::string& name, const std::string& left, const std::string& right) {
    return name + "(" + left + ", " + right + ")";
  }

  const char* take_product_sign() {
    return take("*") ? "multiply" : (take(" // ") ? "floor_div" : (take(" % ") ? "mod" : nullptr));
  }

  std::string product() {
    std::string calls = factor();
    while (const char* name = take_product_sign()) calls = call(name, calls, factor());
    return calls;
  }

  // Up to the closing parenthesis.
  std::string list() {
    std::string calls = sum();
    while (take(", ")) calls += ", " + sum();
    return take(")") ? calls : "unclosed";
  }

  std::string factor() {
    const bool is_negative_number = rest_.size() > 1 && rest_[0] == '-' && rest_[1] >= '0' && rest_[1] <= '9';
    if (!is_negative_number && take("-")) return "negate(" + factor() + ")";
    if (take("(")) return list();
    const std::string word(rest_.substr(0, rest_.find_first_of(" *(),")));
    take(word);
    return take("(") ? word + "(" + list() + ")" : word;
  }
};

std::optional<Big> result_of(ExprTree::Kind kind, const std::vector<Big>& values) {
  using Kind = ExprTree::Kind;
  switch (kind) {
    case Kind::negate: return 0 - values[0];
    case Kind::add: return values[0] + values[1];
    case Kind::subtract: return values[0] - values[1];
    case Kind::multiply: return values[0] * values[1];
    case Kind::floor_div: return values[1] == 0 ? std::nullopt : std::optional(values[0] / values[1]);
    case Kind::mod: return values[1] == 0 ? std::nullopt : std::optional(values[0] % values[1]);
    case Kind::min: return *std::min_element(values.begin(), values.end());
    case Kind::max: return *std::max_element(values.begin(), values.end());
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<Big> evaluate(std::string_view formula, const Point& point) {
  Reader reader(formula, point);
  const Big value = reader.sum();
  return reader.ended_well() ? std::optional(value) : std::nullopt;
}

std::optional<bool> is_true(std::string_view clause, const Point& point) {
  Reader reader(clause, point);
  const bool truth = reader.clause();
  return reader.ended_well() ? std::optional(truth) : std::nullopt;
}

std::optional<Big> evaluate(ExprTree tree, const Point& point) {
  if (tree.leaf().known()) return evaluate(tree.leaf().text(), point);
  std::vector<Big> values;
  for (const ExprTree operand : tree.operands()) {
    const auto value = evaluate(operand, point);
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return result_of(tree.kind(), values);
}

std::optional<bool> is_true(const Comparison& comparison, const Point& point) {
  const auto left = evaluate(comparison.left.tree(), point);
  const auto right = evaluate(comparison.right.tree(), point);
  if (!left || !right) return std::nullopt;
  if (comparison.kind == Comparison::Kind::at_most) return *left <= *right;
  return (*left == *right) == (comparison.kind == Comparison::Kind::equal);
}

std::string operations_in(ExprTree tree) {
  constexpr const char* kind_names[] = {"unknown",  "constant",  "symbol", "negate", "add", "subtract",
                                        "multiply", "floor_div", "mod",    "min",    "max"};
  if (tree.operands().empty()) return std::string(tree.leaf().text());
  std::string calls = kind_names[static_cast<size_t>(tree.kind())];
  const char* separator = "(";
  for (const ExprTree operand : tree.operands()) calls += std::exchange(separator, ", ") + operations_in(operand);
  return calls + ")";
}

std::string operations_in(std::string_view formula) { return OperationReader(formula).sum(); }

}  // namespace symshape::reference
