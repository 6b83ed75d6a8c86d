#include "text/real_number.hpp"

#include <doctest/doctest.h>

#include <bit>
#include <cstdlib>
#include <random>
#include <string>

namespace symshape::detail {
namespace {

bool agrees_with_libc(const std::string& text) {
  return parse_real(text, 4) == std::bit_cast<uint32_t>(std::strtof(text.c_str(), nullptr)) &&
         parse_real(text, 8) == std::bit_cast<uint64_t>(std::strtod(text.c_str(), nullptr));
}

}  // namespace

TEST_CASE("reals at the edges of their formats") {
  for (const char* text : {"0",
                           "-0.0",
                           "1",
                           "0.1",
                           "16777217",
                           "16777219",
                           "9007199254740993",
                           "3.4028235e38",
                           "3.4028236e38",
                           "1.17549435e-38",
                           "1.1754943e-38",
                           "7e-46",
                           "7.1e-46",
                           "1.7976931348623158e308",
                           "1.7976931348623159e308",
                           "2.2250738585072011e-308",
                           "2.4703282292062327e-324",
                           "2.4703282292062328e-324",
                           "1e99999999999999999999",
                           "1e-99999999999999999999",
                           "0e999",
                           "+.5E+1",
                           "-Infinity",
                           "INF"}) {
    CHECK_MESSAGE(agrees_with_libc(text), std::string(text));
  }
  CHECK(parse_real("NaN", 4) == uint64_t{0x7fc00000});
}

TEST_CASE("a distant digit breaks a tie") {
  const std::string zeros(2000, '0');
  CHECK(parse_real("16777217." + zeros, 4) == uint64_t{0x4b800000});
  CHECK(parse_real("16777217." + zeros + "1", 4) == uint64_t{0x4b800001});
  CHECK(agrees_with_libc("0." + zeros + "3e2000"));
  CHECK(agrees_with_libc(std::string(2000, '9') + "e-2329"));
  CHECK(agrees_with_libc(std::string(2000, '9') + "e-1690"));
}

TEST_CASE("random reals are rounded as the C library rounds them") {
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto count = 1 + random() % 25; count > 0; --count) text += static_cast<char>('0' + random() % 10);
    text.insert(random() % text.size(), ".");
    const int range = round % 2 == 0 ? 60 : 350;
    text += "e" + std::to_string(static_cast<int>(random() % 700) % (2 * range) - range);
    REQUIRE_MESSAGE(agrees_with_libc(text), text);
  }
}

TEST_CASE("what is not a real is refused") {
  for (const char* text : {"", "-", ".", "1e", "1e+", "e5", "1.2.3", "1,5", "0x10", "--1", "infinit", "1 "}) {
    CHECK_MESSAGE(!parse_real(text, 8), std::string(text));
  }
}

}  // namespace symshape::detail
