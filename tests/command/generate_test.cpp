// symshape generate. The headers are compiled, and run under UBSan.
#include <vector>

#include "shell.hpp"

namespace symshape::test {
namespace {

using doctest::Contains;

// What header_driver.c prints for these requests.
std::string answers(const Shell& shell, const std::string& arguments, const std::string& requests) {
  shell.write("driver.c", read_text("tests/command/header_driver.c"));
  shell.write("requests", requests);
  const Outcome outcome =
      shell.run("symshape generate -q -o model.h " + arguments +
                " && cc -std=c99 -Wall -Wextra -pedantic -Wconversion -Werror -fsanitize=undefined "
                "-fsanitize-undefined-trap-on-error"
                " $(grep -q model_settle model.h && echo -DSETTLES) driver.c -o driver && ./driver <requests");
  INFO(outcome.err);
  CHECK(outcome.status == 0);
  return outcome.out;
}

TEST_CASE("a header gives dims, elements and offsets, and names what a request breaks") {
  const Shell shell;
  shell.write_graph("pairs", R"((float[n, m] x) => (y) <int64[2] rest = {-1, 2}> {
      rows = Shape<end = 1>(x)  target = Concat<axis = 0>(rows, rest)  y = Reshape(x, target) })");
  const std::string listed =
      "\ny\t[3,2,2]\tnull\t0\t48\nrows\t[1]\t[3]\t-1\t-1\ntarget\t[3]\t[3,-1,2]\t-1\t-1\nrest\t[2]\tnull\t-1\t-1\n\n";
  CHECK(answers(shell, "pairs --share views", "3 4\n3 5\n0 4\n2147483647 2147483646\n") ==
        "48\nx\t[3,4]\tnull\t0\t48" + listed +
            "the model requires m % 2 == 0\n\nn must be from 1 to 2147483647\n\na size is too large\n\n");
  const std::string ranged = answers(shell, "pairs --range n=0:8 --range m=2:10 --align 64", "1 4\n9 4\n");
  CHECK(ranged.c_str() == Contains("640\nx\t[1,4]\tnull\t0\t320\ny\t[1,2,2]\tnull\t320\t320\n"));
  CHECK(ranged.c_str() == Contains("n must be from 0 to 8"));
  CHECK(shell.read("model.h").c_str() == Contains("typedef int32_t model_number;"));
  CHECK(answers(shell, "pairs --share views --set n=3 --set m=4", "\n") == "48\nx\t[3,4]\tnull\t0\t48" + listed);
}

TEST_CASE("a header rounds down, and checks what may overflow") {
  const Shell shell;
  shell.write_graph("sums", R"((bool[a] x, bool[b] y) => (rest, power) <int64[1] seven = {7}> {
      sa = Shape(x)  sb = Shape(y)  less = Sub(sa, sb)  rest = Mod(less, seven)  most = Max(less, seven)
      square = Mul(less, less)  cube = Mul(square, less)  power = Sub(cube, sa) })");
  const std::string small = answers(shell, "sums", "2 12\n2097153 1\n2097152 1\n");
  CHECK(small.c_str() == Contains("rest\t[1]\t[4]\t-1\t-1\nmost\t[1]\t[7]\t"));
  CHECK(small.c_str() == Contains("power\t[1]\t[-1002]\t"));
  CHECK(small.c_str() == Contains("square\t[1]\t[4398046511104]\t-1\t-1\ncube\t[1]\tnull\t"));
  CHECK(small.c_str() == Contains("cube\t[1]\t[9223358842721533951]\t"));
}

TEST_CASE("a size that depends on contents has room for its bound, and can be settled") {
  const Shell shell;
  shell.write_graph("found", "(float[n] x) => (y) { at = NonZero(x)  size = Shape(at)  y = Concat<axis = 1>(at, at) }");
  CHECK(answers(shell, "found --range n=1:10", "5\n").c_str() ==
        Contains("y\t[1,-1]\tnull\t0\t160\nsize\t[2]\tnull\t"));
  const std::string settled = answers(shell, "found --range n=1:10", "5 1 3\n5 1 6\n5 1 -1\n5 0 2\n");
  CHECK(settled.c_str() == Contains("y\t[1,6]\tnull\t0\t160\nsize\t[2]\t[1,3]\t"));
  const std::string refusal = "the size is out of its bounds\n\n";
  CHECK(settled.ends_with("\n\n" + refusal + refusal + refusal));
}

TEST_CASE("without ranges, a value that has no bound gets a warning and no room") {
  const Shell shell;
  shell.write_graph("odd", "(float[n] x) => (z) { y = vendor.Mystery(x)  z = Relu(x) }");
  CHECK(answers(shell, "odd", "4\n").ends_with("\t16\ny\tnull\tnull\t-1\t-1\n\n"));
  shell.check_failure("symshape generate odd -o model.h", 0, "'y' has no bound");
}

TEST_CASE("names stay text in a header") {
  const Shell shell;
  const std::vector<std::string> names = {"*/ int x; /*", "?\?/",         "\\\"; abort(); \\\\", "%s$@", "a.b", "a/b",
                                          "a_b",          "\xe2\x80\xae", std::string(5000, 'x')};
  std::string graph = R"(ir_version: 8 opset_import { version: 17 } graph { input { name: "x" type { tensor_type {
      elem_type: 1 shape { dim { dim_param: "*/ n\n#error ?? \\" } dim { dim_param: "int" } } } } })";
  for (const std::string& name : names) graph += R"( node { op_type: "Relu" input: "x" output: ")" + name + "\" }";
  shell.write("odd", graph + " output { name: \"a_b\" } }");
  const std::string printed = answers(shell, "odd", "2 3\n0 3\n");
  for (const char* name :
       {"*/ int x; /*", "?\?/", "\"; abort(); \\", "%s$@", "a.b", "a/b", "a_b", "\xe2\x80\xae", "xx..."})
    CHECK(printed.find(name + std::string("\t[2,3]\t")) != std::string::npos);
  CHECK(printed.c_str() == Contains("*/ n\n#error ?? \\ must be from 1"));
  CHECK(shell.run("LC_ALL=C grep -c '[^ -~]' model.h").out == "0\n");
}

TEST_CASE("generate writes nothing unless all is well") {
  const Shell shell;
  const std::string generate = "symshape generate examples/unet.onnxtxt ";
  shell.check_failure(generate, 2, "needs -o");
  for (const char* prefix : {"''", "2d", "a-b", "_x"})
    shell.check_failure(generate + "-o m.h --prefix " + prefix, 2, "must be letters, digits and underscores");
  shell.check_failure(generate + "-o m.h --range height=1:7", 1, "join2");
  shell.check_failure("symshape generate examples/canvas.onnxtxt --range batch=1:2 -o m.h", 1,
                      "'resized' has no bound");
  CHECK(!shell.has("m.h"));
  shell.check_failure(generate + "-o examples/unet.onnxtxt", 2, "it is the model");
  CHECK(shell.run(generate + "--prefix Seg2 -o - | grep -c '^static inline int Seg2_prepare\\|^  SEG2_VALUES'").out ==
        "3\n");
}

}  // namespace
}  // namespace symshape::test
