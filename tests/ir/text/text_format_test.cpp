#include "symshape/text_format.hpp"

#include <doctest/doctest.h>

#include <random>
#include <vector>

#include "ir/proto_dump.hpp"

namespace symshape::test {
namespace {

using namespace std::string_view_literals;

// One model in both formats.
constexpr std::string_view samples[] = {
    "# first\n<ir_version: 9, opset_import: [\"\": 18]> # second\ng (seq(float[n]) x) => (y)\n"
    "<float[1] w = {0.5}> {\n\ty = If(x) <b = \"b\" () => (w) {}>\n}\n",
    "# first\nir_version: 9 # second\nopset_import { domain: '' version: 18 }\ngraph {\n\tname: 'g'\n"
    "input { name: 'x' type { sequence_type { elem_type { tensor_type { elem_type: 1 shape { dim { dim_param: 'n' "
    "}}}}}}}\n"
    "output { name: 'y' } initializer { dims: 1 data_type: FLOAT float_data: [0.5] name: '\\x77' }\n"
    "node { input: 'x' output: 'y' op_type: 'If' attribute { name: 'b' type: GRAPH g { name: 'b' output { name: 'w' "
    "}}}}}\n",
};

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string result;
  for (const char& c : text) result += c == '\n' ? line_end : std::string_view(&c, 1);
  return result;
}

std::string as_utf16(std::string_view text, bool big_endian) {
  std::string result;
  for (const char c : text) result += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return result;
}

}  // namespace

TEST_CASE("text models survive editors") {
  const std::string expected = dump_text(samples[0]);
  REQUIRE(expected.starts_with("ir_version:9 graph{"));
  for (const std::string_view sample : samples) {
    for (const std::string& text :
         {std::string(sample), with_line_ends(sample, "\r\n"), with_line_ends(sample, "\r"),
          with_line_ends(sample, " \n\n"), "\xef\xbb\xbf" + std::string(sample), std::string(sample) + "# caf\xe9"}) {
      CHECK(is_text_model(text));
      CHECK(dump_text(text) == expected);
    }
  }
}

TEST_CASE("lines and columns count what an editor shows") {
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    CHECK(dump_text(with_line_ends("\xef\xbb\xbfg ()\n\n=> (\"\xc3\xa9\" ?", line_end)) ==
          "line 3, column 9: expected ',' or ')', found '?'");
  }
  CHECK(dump_text("g (\xc2\xa0").starts_with("line 1, column 4: expected a name, found the byte 0xc2"));
}

TEST_CASE("UTF-16 is named as the cause") {
  for (const std::string& text : {as_utf16(samples[0], false), as_utf16(samples[1], true),
                                  "\xff\xfe" + as_utf16(samples[1], false), "\xfe\xff" + as_utf16(samples[0], true)}) {
    CHECK(is_text_model(text));
    CHECK(dump_text(text).find("UTF-16") != std::string::npos);
  }
}

TEST_CASE("other files are not taken for text models") {
  const Result<Bytes> binary = read_text_model(samples[0]);
  CHECK_FALSE(is_text_model(binary->view()));
  for (const std::string_view other :
       {""sv, "# only a comment"sv, R"({"irVersion": "8", "graph": {}})"sv, "<!DOCTYPE html><html>"sv,
        "<html lang=en>"sv, "<?xml version"sv, "<svg:svg>"sv,
        "version https://git-lfs.github.com/spec/v1\noid sha256:0\n"sv, "PK\x03\x04"sv, "\x1f\x8b\x08"sv, "print(1)"sv,
        "Entry not found"sv, "B(\x0a\x02=>"sv, "\x40\0\0\0\0\0\0\0{\"weight\":{}}"sv}) {
    CHECK_FALSE_MESSAGE(is_text_model(other), std::string(other));
  }
  CHECK(is_text_model("graph (x) => (x) {}"));
  CHECK(dump_text("graph (x) => (x) {}") == "ir_version:13 graph{name:'graph' input{name:'x'} output{name:'x'}}");
}

TEST_CASE("a damaged text gives a model or an error with its place") {
  std::mt19937 random(1);
  for (int round = 0; round < 4000; ++round) {
    const std::string_view sample = samples[round % 2];
    // No terminator follows, so a sanitizer sees any overrun.
    std::vector<char> text(sample.begin(), sample.begin() + static_cast<ptrdiff_t>(1 + random() % sample.size()));
    if (round % 4 < 2) text.assign(sample.begin(), sample.end());
    text[random() % text.size()] = sample[random() % sample.size()];
    const std::string result = dump_text({text.data(), text.size()});
    REQUIRE_MESSAGE((result.starts_with("line ") || result.starts_with("ir_version:") || result.starts_with("graph{")),
                    result);
  }
}

TEST_CASE("the text readers keep to the memory limit") {
  for (const std::string_view sample : samples) {
    size_t limit = 0;
    while (read_text_model(sample, {{}, limit}).status().code() == Code::out_of_memory) limit += 16;
    CHECK(limit > 0);
    CHECK(dump(read_text_model(sample, {{}, limit})) == dump_text(sample));
  }
}

}  // namespace symshape::test
