#include "reference.hpp"

#include <algorithm>

namespace symshape::reference {
namespace {

class Reader {
 public:
  Reader(std::string_view text, const Point& point) : rest_(text), point_(point) {}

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
  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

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

  std::string_view rest_;
  const Point& point_;
  bool failed_ = false;
};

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

}  // namespace symshape::reference
