// symshape report. tests/page/ runs the page itself.
#include "shell.hpp"

namespace symshape::test {
namespace {

using doctest::Contains;

TEST_CASE("report writes one page, and prints the interface") {
  const Shell shell;
  const Outcome outcome = shell.run("symshape report examples/unet.onnxtxt -o unet.html");
  CHECK(outcome.status == 0);
  CHECK(outcome.out.c_str() == Contains("mask   float[batch, 1, height, width]"));
  const std::string page = shell.read("unet.html");
  CHECK(page.starts_with("<!doctype html>"));
  CHECK(page.ends_with("</html>\n"));
  CHECK(page.c_str() == Contains(R"("title": "unet.onnxtxt")"));
  CHECK(shell.run("symshape report examples/unet.onnxtxt -o -").out == page);
  CHECK(shell.run("symshape report - -o - <examples/unet.onnxtxt").out.c_str() == Contains(R"("title": "unet")"));

  const std::string json = shell.run("symshape report examples/unet.onnxtxt -o again.html --json").out;
  CHECK(json.c_str() == Contains(R"("command": "report")"));
  CHECK(json.c_str() == Contains(R"("text": "height % 8 == 0")"));
  CHECK(shell.read("again.html") == page);
}

TEST_CASE("report takes --set as a start, even one that the model refuses") {
  const Shell shell;
  const Outcome outcome = shell.run("symshape report examples/unet.onnxtxt --set height=100 -o -");
  CHECK(outcome.status == 0);
  CHECK(outcome.out.c_str() == Contains(R"("start": "100")"));
  shell.check_failure("symshape report examples/decoder.onnxtxt --assume 'total == past + seq' --set total=9 -o page",
                      0, "total has no slider, since it is always past + seq");
}

TEST_CASE("report counts the work inside functions for all the sliders' sizes") {
  const Shell shell;
  shell.write_graph("calls", R"((float[n, 3] x) => (y) { y = vendor.FirstRow(x) }
      <domain: "vendor", opset_import: ["" : 17]> FirstRow (a) => (b) {
        zero = Constant<value_ints = [0]>()  one = Constant<value_ints = [1]>()  row = Slice(a, zero, one)
        w = Constant<value = float[3, 1] {1, 2, 3}>()  b = MatMul(row, w) })");
  CHECK(shell.run("symshape report calls --range n=0:4 -o -").out.c_str() == Contains("3*min(n, 1)"));
}

TEST_CASE("report writes nothing if it fails") {
  const Shell shell;
  shell.write_graph("clash", "(float[n, 2] a, float[n, 3] b) => (y) { y = Add(a, b) }");
  shell.check_failure("symshape report examples/unet.onnxtxt", 2, "report needs -o OUT");
  shell.check_failure("symshape report examples/unet.onnxtxt --set heigth=8 -o page", 2, "'height'");
  shell.check_failure("symshape report examples/unet.onnxtxt --range heigth=8:16 -o page", 2, "'height'");
  shell.check_failure("symshape report examples/unet.onnxtxt --align 3 -o page", 2, "power of two");
  shell.check_failure("symshape report examples/unet.onnxtxt -o nowhere/page", 2, "nowhere/page");
  shell.check_failure("symshape report clash -o page", 1, "Add");
  shell.check_failure("symshape report examples/detector.onnxtxt --require-complete -o page", 1, "--require-complete");
  CHECK(!shell.has("page"));
  shell.write_graph("same", "(float[n] x) => (y) { y = Relu(x) }");
  shell.check_failure("symshape report same -o same", 2, "it is the model");
}

}  // namespace
}  // namespace symshape::test
