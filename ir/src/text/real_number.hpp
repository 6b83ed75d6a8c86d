// Decimal text to IEEE 754 bits. strtod depends on the locale, and from_chars is missing from several standard
// libraries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace symshape::detail {

/// The bits of the float (`size` 4) or double (`size` 8) nearest to all of `text`, with ties to even.
/// Takes a sign, digits with a point and an exponent, "inf", "infinity" and "nan". Empty for anything else.
std::optional<uint64_t> parse_real(std::string_view text, size_t size);

}  // namespace symshape::detail
