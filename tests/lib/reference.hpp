// A plain big-integer evaluator of printed formulas and clauses, and of trees. It shares no code with the algebra.
#pragma once

#ifdef SYMSHAPE_MINI_GMP
#include "mini-gmp.h"
#else
#include <gmp.h>
#endif

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "symshape/expr.hpp"

namespace symshape::reference {

class Big {
 public:
  Big(int64_t value = 0) {
    if (value == static_cast<int32_t>(value)) {  // all that a long is sure to hold
      mpz_init_set_si(value_, static_cast<int32_t>(value));
    } else {
      mpz_init_set_str(value_, std::to_string(value).c_str(), 10);
    }
  }
  explicit Big(const std::string& digits) { mpz_init_set_str(value_, digits.c_str(), 10); }
  Big(const Big& other) { mpz_init_set(value_, other.value_); }
  Big& operator=(const Big& other) {
    mpz_set(value_, other.value_);
    return *this;
  }
  ~Big() { mpz_clear(value_); }

  friend Big operator+(Big a, const Big& b) { return a.apply(mpz_add, b); }
  friend Big operator-(Big a, const Big& b) { return a.apply(mpz_sub, b); }
  friend Big operator*(Big a, const Big& b) { return a.apply(mpz_mul, b); }
  /// Rounds down.
  friend Big operator/(Big a, const Big& b) { return a.apply(mpz_fdiv_q, b); }
  friend Big operator%(Big a, const Big& b) { return a.apply(mpz_fdiv_r, b); }
  friend Big truncated(Big a, const Big& b) { return a.apply(mpz_tdiv_q, b); }
  friend Big gcd(Big a, const Big& b) { return a.apply(mpz_gcd, b); }
  friend bool operator==(const Big& a, const Big& b) { return mpz_cmp(a.value_, b.value_) == 0; }
  friend auto operator<=>(const Big& a, const Big& b) { return mpz_cmp(a.value_, b.value_) <=> 0; }

  int sign() const { return mpz_sgn(value_); }
  size_t bits() const { return mpz_sizeinbase(value_, 2); }
  std::string text() const {
    std::string digits(mpz_sizeinbase(value_, 10) + 2, '\0');
    return mpz_get_str(digits.data(), 10, value_);
  }

 private:
  Big& apply(decltype(&mpz_add) operation, const Big& other) {
    operation(value_, value_, other.value_);
    return *this;
  }

  mpz_t value_;
};

/// The values of the symbols a, b, c and so on.
using Point = std::vector<Big>;

/// As Python would. Nothing if the text is malformed or divides by zero.
std::optional<Big> evaluate(std::string_view formula, const Point& point);
std::optional<bool> is_true(std::string_view clause, const Point& point);

/// Nothing if the tree is unknown or divides by zero.
std::optional<Big> evaluate(ExprTree tree, const Point& point);
std::optional<bool> is_true(const Comparison& comparison, const Point& point);

/// The operations as nested calls, such as `subtract(multiply(2, a), 1)`. Those of a text are as Python reads them.
std::string operations_in(ExprTree tree);
std::string operations_in(std::string_view formula);

}  // namespace symshape::reference
