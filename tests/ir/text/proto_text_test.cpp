#include <doctest/doctest.h>

#include "ir/proto_dump.hpp"
#include "symshape/text_format.hpp"

namespace symshape::test {

TEST_CASE("protobuf text: the forms of fields") {
  const std::string expected = "ir_version:8 graph{node{input:'a' input:'b'} node{}}";
  CHECK(dump_text(R"(ir_version: 8 graph { node { input: "a" input: "b" } node {} })") == expected);
  CHECK(dump_text("graph: < node: [{input: ['a', 'b']; output: []}, <>] >, ir_version: 0x8;") == expected);
}

TEST_CASE("protobuf text: numbers") {
  CHECK(dump_text("graph { initializer { dims: [010, -0x10, 0] float_data: [1.5f, -inf, .5, 2] int32_data: -1 "
                  "double_data: 1e-310 uint64_data: 18446744073709551615 } }") ==
        "graph{initializer{dims:8 dims:-16 dims:0 float_data:1.5 float_data:-inf float_data:0.5 float_data:2 "
        "int32_data:-1 double_data:1e-310 uint64_data:18446744073709551615}}");
  CHECK(dump_text("ir_version: 08") == "line 1, column 13: expected an integer, found '08'");
  CHECK(dump_text("graph { initializer { int32_data: 2147483648 } }") ==
        "line 1, column 35: the integer '2147483648' is out of range");
}

TEST_CASE("protobuf text: enumerations by name or number") {
  CHECK(
      dump_text("graph { node { attribute { type: TYPE_PROTOS } attribute { type: 2 } } "
                "initializer { data_type: DOUBLE data_location: EXTERNAL } initializer { data_location: DEFAULT } }") ==
      "graph{node{attribute{type:14} attribute{type:2}} initializer{data_type:11 data_location:1} "
      "initializer{data_location:0}}");
  CHECK(dump_text("graph { initializer { data_type: REAL } }") ==
        "line 1, column 34: this field has no value named 'REAL'");
}

TEST_CASE("protobuf text: strings") {
  CHECK(dump_text(R"(domain: "a\n\"\\" 'b\'#' "\1011\x41\377")") == "domain:'a\n\"\\b'#A1A\xff'");
  CHECK(dump_text(R"(domain: "\0")") == std::string("domain:'\0'", 10));
  CHECK(dump_text(R"(domain: "\u0041\u00e9\u20ac\U0001f600\ud83d\ude00")") ==
        "domain:'A\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80\xf0\x9f\x98\x80'");
  for (const char* escape : {"\\q", "\\x", "\\400", "\\u12", "\\ud83d", "\\U00110000"}) {
    CHECK(dump_text(std::string("domain: '") + escape + "'").starts_with("line 1, column 10: the escape"));
  }
  CHECK(dump_text("domain: \"a\nb\"") == "line 1, column 9: this string has no closing quote");
}

TEST_CASE("protobuf text: mistakes") {
  CHECK(dump_text("graph {\n  nodes {}\n}") == "line 2, column 3: there is no field 'nodes' here");
  CHECK(dump_text("graph {} graph {}") == "line 1, column 10: the field 'graph' is given twice");
  CHECK(dump_text("graph { name 'g' }") == "line 1, column 14: expected ':', found '''");
  CHECK(dump_text("graph { node { >") == "line 1, column 16: expected a field's name, found '>'");
  CHECK(dump_text("graph { node {}") == "line 1, column 16: expected '}', found the end of the text");
  CHECK(dump_text("ir_version: [1]") == "line 1, column 13: expected an integer, found '['");
}

TEST_CASE("protobuf text: nesting is bounded") {
  const auto nested = [](size_t graphs) {
    std::string text = "graph {";
    for (size_t i = 1; i < graphs; ++i) text += "node { attribute { g {";
    return read_text_model(text + std::string(3 * graphs - 2, '}')).status().code();
  };
  CHECK(nested(256) == Code::ok);
  CHECK(nested(100000) == Code::limit);
}

}  // namespace symshape::test
