#include <doctest/doctest.h>

#include "ir/proto_dump.hpp"
#include "symshape/text_format.hpp"

namespace symshape::test {
namespace {

/// The dump of `text` without the frame that every case of a kind shares; or the error.
std::string inside(const std::string& text, std::string_view before, std::string_view after) {
  std::string all = dump_text(text);
  if (!all.starts_with(before) || !all.ends_with(after)) return all;
  return all.substr(before.size(), all.size() - before.size() - after.size());
}

std::string type(const std::string& text) {
  return inside("g (" + text + " x) => () {}", "ir_version:13 graph{name:'g' input{name:'x' type{", "}}}");
}

std::string initializer(const std::string& text) {
  return inside("g () => () <\n" + text + "> {}", "ir_version:13 graph{name:'g' initializer{", "}}");
}

std::string node(const std::string& text) {
  return inside("g () => () {\n" + text + "}", "ir_version:13 graph{node{", "} name:'g'}");
}

std::string attribute(const std::string& text) {
  return inside("g () => () { = A <\n" + text + "> () }", "ir_version:13 graph{node{op_type:'A' attribute{name:'a' ",
                "}} name:'g'}");
}

}  // namespace

TEST_CASE("ONNX syntax: the header") {
  CHECK(dump_text(R"(<ir_version: 8, opset_import: ["" : 18, "a.b": 1], producer_name: "p", producer_version: "1",
    domain: "d", model_version: 2, doc_string: "say \"#\\", metadata_props: ["k": "v"]> "a graph" => () {})") ==
        "ir_version:8 producer_name:'p' producer_version:'1' domain:'d' model_version:2 doc_string:'say \"#\\' "
        "graph{name:'a graph'} opset_import{domain:'' version:18} opset_import{domain:'a.b' version:1} "
        "metadata_props{key:'k' value:'v'}");
  CHECK(dump_text("<ir_verison: 8> g () => () {}") ==
        "line 1, column 2: expected a key such as ir_version or opset_import, found 'ir_verison'");
}

TEST_CASE("ONNX syntax: types") {
  CHECK(type("float") == "tensor_type{elem_type:1 shape{}}");
  CHECK(type("int2[]") == "tensor_type{elem_type:26}");
  CHECK(type("undefined[]") == "tensor_type{elem_type:0}");
  CHECK(type(R"(bool[n, "a + 1", ?, 0])") ==
        "tensor_type{elem_type:9 shape{dim{dim_param:'n'} dim{dim_param:'a + 1'} dim{} dim{dim_value:0}}}");
  CHECK(type("optional(seq(double[]))") ==
        "optional_type{elem_type{sequence_type{elem_type{tensor_type{elem_type:11}}}}}");
  CHECK(type("map(int64, string[])") == "map_type{key_type:7 value_type{tensor_type{elem_type:8}}}");
  CHECK(type("sparse_tensor(float[2])") == "sparse_tensor_type{elem_type:1 shape{dim{dim_value:2}}}");
  CHECK(type("opaque()") == "opaque_type{}");
  CHECK(type("seq(opaque(Blob))") == "sequence_type{elem_type{opaque_type{name:'Blob'}}}");
  CHECK(type(R"(opaque(com.vendor, "a b"))") == "opaque_type{domain:'com.vendor' name:'a b'}");
  CHECK(type("opaque(a, b, c)") == "line 1, column 15: expected ')', found ','");
  CHECK(type("float32[2]") == "line 1, column 4: expected a type such as float or int64, found 'float32'");
}

TEST_CASE("ONNX syntax: values may lack a type, and be named like one") {
  CHECK(dump_text("g (seq, float) => (map) {}") ==
        "ir_version:13 graph{name:'g' input{name:'seq'} input{name:'float'} output{name:'map'}}");
}

TEST_CASE("ONNX syntax: an input with a value is an initializer too") {
  CHECK(dump_text(R"(g (int64 "a=" = {1}) => () <int8[] v> {})") ==
        "ir_version:13 graph{name:'g' initializer{data_type:7 int64_data:1 name:'a='} "
        "input{name:'a=' type{tensor_type{elem_type:7 shape{}}}} value_info{name:'v' type{tensor_type{elem_type:3}}}}");
}

TEST_CASE("ONNX syntax: the kind before a list may be that of its items") {
  CHECK(attribute("a: int = [0]") == "ints:0 type:7");
  CHECK(attribute("a: float = [1, 2]") == attribute("a: floats = [1, 2]"));
}

TEST_CASE("ONNX syntax: a model of IR version 14") {
  CHECK(dump_text("<ir_version: 14> g (opaque(d, n) opaque) => () {}") ==
        "ir_version:14 graph{name:'g' input{name:'opaque' type{opaque_type{domain:'d' name:'n'}}}}");
}

TEST_CASE("ONNX syntax: tensors") {
  CHECK(initializer("int64[2] w = {-9223372036854775808, 9223372036854775807}") ==
        "dims:2 data_type:7 int64_data:-9223372036854775808 int64_data:9223372036854775807 name:'w'");
  CHECK(initializer("uint64 w = {18446744073709551615}") == "data_type:13 name:'w' uint64_data:18446744073709551615");
  CHECK(initializer("int8 w = {-010}") == "data_type:3 int32_data:-10 name:'w'");
  CHECK(initializer("float16 w = {15360}") == "data_type:10 int32_data:15360 name:'w'");
  CHECK(initializer("complex64 w = {1e-3, -inf}") == "data_type:14 float_data:0.001 float_data:-inf name:'w'");
  CHECK(initializer("double w = {0.1}") == "data_type:11 name:'w' double_data:0.1");
  CHECK(initializer(R"(string[1] w = {"}"})") == "dims:1 data_type:8 string_data:'}' name:'w'");
  CHECK(initializer("float[0] w = {}") == "dims:0 data_type:1 name:'w'");
  CHECK(initializer(R"(float w = ["location": "f"])") ==
        "data_type:1 name:'w' external_data{key:'location' value:'f'} data_location:1");
}

TEST_CASE("ONNX syntax: elements that the printer leaves out are unknown") {
  const std::string unknown =
      "data_type:9 name:'w' external_data{key:'location' value:'elements left out of the text'} data_location:1";
  CHECK(initializer("bool w = ...") == unknown);
  CHECK(initializer("bool w = ") == unknown);
  CHECK(initializer("string[0] w = }") == "dims:0 data_type:8 name:'w'");
}

TEST_CASE("ONNX syntax: elements that do not suit their type") {
  CHECK(initializer("int64 w = {9223372036854775808}") ==
        "line 2, column 12: the integer '9223372036854775808' is out of range");
  CHECK(initializer("uint32 w = {-1}") == "line 2, column 13: the integer '-1' is out of range");
  CHECK(initializer("int64 w = {1.5}") == "line 2, column 12: expected an integer, found '1.5'");
  CHECK(initializer("float w = {1.2.3}") == "line 2, column 12: expected a number, found '1.2.3'");
  CHECK(initializer("float16 w = {1.0}").find("bit patterns") != std::string::npos);
  CHECK(initializer("float[n] w = {1}") == "line 2, column 7: expected an integer, found 'n'");
}

TEST_CASE("ONNX syntax: nodes") {
  CHECK(node(R"(["/a/b"] y, "z:0" = com.microsoft.Op:v.2 (x))") ==
        "input:'x' output:'y' output:'z:0' name:'/a/b' op_type:'Op' domain:'com.microsoft' overload:'v.2'");
  CHECK(node(R"(, y = A(x, , "", z,))") == "input:'x' input:'' input:'' input:'z' output:'' output:'y' op_type:'A'");
  CHECK(node("= pkg.2.1+cpu.aten::add()") == "op_type:'aten::add' domain:'pkg.2.1+cpu'");
  CHECK(node("y = A(x) <a = 1>") == node("y = A <a = 1> (x)"));
  CHECK(node("y = A(x z)") == "line 2, column 9: expected ',' or ')', found 'z'");
  CHECK(node("y = (x)") == "line 2, column 5: expected an operator, found '('");
}

TEST_CASE("ONNX syntax: attributes") {
  CHECK(attribute("a = -2") == "i:-2 type:2");
  CHECK(attribute("a = 2.") == "f:2 type:1");
  CHECK(attribute("a = inf") == "f:inf type:1");
  CHECK(attribute("a: float = 2") == "f:2 type:1");
  CHECK(attribute(R"(a = "s")") == "s:'s' type:3");
  CHECK(attribute("a = [1, 2]") == "ints:1 ints:2 type:7");
  CHECK(attribute("a = [1, 2.5]") == "floats:1 floats:2.5 type:6");
  CHECK(attribute("a: strings = []") == "type:8");
  CHECK(attribute("a = int64[1] {4}") == "t{dims:1 data_type:7 int64_data:4} type:4");
  CHECK(attribute("a = int64 c = {4}") == "t{data_type:7 int64_data:4 name:'c'} type:4");
  CHECK(attribute(R"(a = float["location": "f"])") ==
        "t{data_type:1 external_data{key:'location' value:'f'} data_location:1} type:4");
  CHECK(attribute("a = seq(float[])") == "tp{sequence_type{elem_type{tensor_type{elem_type:1}}}} type:13");
  CHECK(attribute("a = [int8[]]") == "type_protos{tensor_type{elem_type:3}} type:14");
  CHECK(attribute("a = b () => (x) {}") == "g{name:'b' output{name:'x'}} type:5");
  CHECK(attribute(R"(a = ["" () => () {}])") == "graphs{name:''} type:10");
  CHECK(attribute("a: ints = @b") == "type:7 ref_attr_name:'b'");
  CHECK(attribute("a = @b") == "ref_attr_name:'b'");
  CHECK(attribute("a: int = 2.5") == "line 2, column 10: expected an integer, found '2.5'");
  CHECK(attribute("a: ints = 2") == "line 2, column 11: expected '[', found '2'");
  CHECK(attribute("a = []").find("'axes: ints = []'") != std::string::npos);
  CHECK(attribute("a = linear").starts_with("line 2, column 5: expected a value"));
}

TEST_CASE("ONNX syntax: functions") {
  CHECK(dump_text(R"(g () => () {} <domain: "d", overload: "o", opset_import: ["": 1]>
    F <p, q: int = 1> (int8[] x) => (y) <int8[] y> { y = A(x) } G () => () {})") ==
        "ir_version:13 graph{name:'g'} functions{name:'F' input:'x' output:'y' attribute:'p' "
        "node{input:'x' output:'y' op_type:'A'} opset_import{domain:'' version:1} domain:'d' "
        "attribute_proto{name:'q' i:1 type:2} value_info{name:'x' type{tensor_type{elem_type:3}}} "
        "value_info{name:'y' type{tensor_type{elem_type:3}}} overload:'o'} functions{name:'G'}");
}

TEST_CASE("ONNX syntax: nesting is bounded") {
  const auto nested = [](int depth) {
    std::string text = "g () => () {";
    for (int i = 1; i < depth; ++i) text += "= A() <a = g () => () {";
    for (int i = 1; i < depth; ++i) text += "}>";
    return read_text_model(text + "}").status().code();
  };
  CHECK(nested(256) == Code::ok);
  CHECK(nested(257) == Code::limit);
  std::string types = "g (";
  for (int i = 0; i < 100000; ++i) types += "seq(";
  CHECK(read_text_model(types).status().code() == Code::limit);
}

}  // namespace symshape::test
