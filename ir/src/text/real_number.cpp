#include "text/real_number.hpp"
#include "symshape/detail/strings.hpp"

#include <bit>

namespace symshape::detail {
namespace {

// A point halfway between two doubles has at most 768 significant digits, so later ones can only break a tie.
constexpr int64_t kept_digits = 800;
// From 10 to these powers on, every double is infinite or zero.
constexpr int64_t infinite_power = 310;
constexpr int64_t vanishing_power = -330;

/// A natural number up to twice 10^(kept_digits - vanishing_power).
class DecimalTerm {
 public:
  void multiply_add(uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (size_t i = 0; i < size_; ++i, carry >>= 32) {
      carry += uint64_t{limbs_[i]} * factor;
      limbs_[i] = static_cast<uint32_t>(carry);
    }
    if (carry) limbs_[size_++] = static_cast<uint32_t>(carry);
  }

  /// Multiplies by 2 or 10 to this power, if it is positive.
  void scale(uint32_t base, int64_t power) {
    while (power > 0) {
      uint32_t factor = 1;
      for (; power > 0 && factor <= UINT32_MAX / 10; --power) factor *= base;
      multiply_add(factor, 0);
    }
  }

  /// `other` is not larger.
  void subtract(const DecimalTerm& other) {
    uint64_t borrow = 0;
    for (size_t i = 0; i < size_; ++i) {
      const uint64_t difference = limbs_[i] - borrow - (i < other.size_ ? other.limbs_[i] : 0);
      limbs_[i] = static_cast<uint32_t>(difference);
      borrow = difference >> 63;
    }
    while (size_ > 0 && limbs_[size_ - 1] == 0) --size_;
  }

  bool below(const DecimalTerm& other) const {
    if (size_ != other.size_) return size_ < other.size_;
    for (size_t i = size_; i-- > 0;) {
      if (limbs_[i] != other.limbs_[i]) return limbs_[i] < other.limbs_[i];
    }
    return false;
  }

  /// Not for zero.
  int64_t bit_count() const { return static_cast<int64_t>(size_) * 32 - std::countl_zero(limbs_[size_ - 1]); }

 private:
  uint32_t limbs_[(kept_digits - vanishing_power) * 10 / 3 / 32 + 2];
  size_t size_ = 0;
};

/// digits * 10^power, or a little more if `truncated`.
struct DecimalValue {
  DecimalTerm digits;
  int64_t digit_count = 0;
  int64_t power = 0;
  bool truncated = false;
};

struct RealFormat {
  int precision;
  int least_exponent;
  uint64_t infinity;
};

bool take_minus_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

bool take_significand(std::string_view& text, DecimalValue& value) {
  bool has_digit = false;
  bool has_point = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text[0] == '.' && !has_point) {
      has_point = true;
      continue;
    }
    if (!is_decimal_digit(text[0])) break;
    has_digit = true;
    if (has_point) --value.power;
    if (value.digit_count == kept_digits) {
      ++value.power;
      value.truncated |= text[0] != '0';
    } else if (value.digit_count > 0 || text[0] != '0') {
      ++value.digit_count;
      value.digits.multiply_add(10, static_cast<uint32_t>(text[0] - '0'));
    }
  }
  return has_digit;
}

bool apply_exponent(std::string_view text, DecimalValue& value) {
  if (text.empty()) return true;
  if (text[0] != 'e' && text[0] != 'E') return false;
  text.remove_prefix(1);
  const bool negative = take_minus_sign(text);
  int64_t exponent = 0;
  for (const char c : text) {
    if (!is_decimal_digit(c)) return false;
    if (exponent < INT64_MAX / 100) exponent = exponent * 10 + (c - '0');
  }
  value.power += negative ? -exponent : exponent;
  return !text.empty();
}

/// Long division, one bit at a time.
uint64_t nearest_real(DecimalValue& value, const RealFormat& format) {
  if (value.digit_count == 0 || value.digit_count + value.power <= vanishing_power) return 0;
  if (value.digit_count + value.power > infinite_power) return format.infinity;
  DecimalTerm& rest = value.digits;
  DecimalTerm divisor;
  divisor.multiply_add(1, 1);
  rest.scale(10, value.power);
  divisor.scale(10, -value.power);

  // Makes the value rest / divisor * 2^exponent, with the quotient in [1, 2).
  int64_t exponent = rest.bit_count() - divisor.bit_count();
  divisor.scale(2, exponent);
  rest.scale(2, -exponent);
  if (rest.below(divisor)) {
    rest.scale(2, 1);
    --exponent;
  }

  const int64_t above_least = exponent - format.least_exponent;
  const int64_t bit_count = format.precision + (above_least < 0 ? above_least : 0);
  if (bit_count < 0) return 0;
  uint64_t bits = 0;
  for (int64_t i = 0; i < bit_count; ++i) {
    const bool fits = !rest.below(divisor);
    if (fits) rest.subtract(divisor);
    bits = 2 * bits + (fits ? 1 : 0);
    rest.multiply_add(2, 0);
  }
  if (!rest.below(divisor) && (divisor.below(rest) || value.truncated || bits % 2 == 1)) ++bits;
  // The leading bit, and a carry from rounding, add themselves to the exponent's field.
  if (above_least > 0) bits += static_cast<uint64_t>(above_least) << (format.precision - 1);
  return bits < format.infinity ? bits : format.infinity;
}

}  // namespace

std::optional<uint64_t> parse_real(std::string_view text, size_t size) {
  const RealFormat format = size == 4 ? RealFormat{24, -126, 0x7f800000} : RealFormat{53, -1022, 0x7ff0000000000000};
  const uint64_t sign = take_minus_sign(text) ? uint64_t{1} << (8 * size - 1) : 0;
  if (equals_in_any_case(text, "inf") || equals_in_any_case(text, "infinity")) return sign | format.infinity;
  if (equals_in_any_case(text, "nan")) return sign | format.infinity | uint64_t{1} << (format.precision - 2);
  DecimalValue value;
  if (!take_significand(text, value) || !apply_exponent(text, value)) return std::nullopt;
  return sign | nearest_real(value, format);
}

}  // namespace symshape::detail
