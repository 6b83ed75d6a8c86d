// symshape plan
#include "shell.hpp"

namespace symshape::test {
namespace {

using doctest::Contains;

TEST_CASE("plan gives offsets in JSON once they are fixed") {
  const Shell shell;
  shell.write_graph("chain", "(float[n, 4] x) => (z) { y = Relu(x) z = Exp(y) }");
  const std::string free = shell.run("symshape plan chain --json").out;
  CHECK(free.c_str() == Contains(R"("arena_bytes": null)"));
  CHECK(free.c_str() == Contains(R"("arena_formula": "32*n")"));
  const std::string ranged = shell.run("symshape plan chain --range n=0:3 --align 64 --json").out;
  CHECK(ranged.c_str() == Contains(R"("arena_bytes": 128)"));
  CHECK(ranged.c_str() ==
        Contains(R"("offset": 64, "bytes": 48, "first_step": 0, "last_step": 1, "shares_with": null)"));
  CHECK(shell.run("symshape plan chain --set n=3 --share in-place --json").out.c_str() ==
        Contains(R"("arena_bytes": 48)"));
}

TEST_CASE("plan says what is wrong with its options") {
  const Shell shell;
  const std::string plan = "symshape plan examples/unet.onnxtxt ";
  shell.check_failure(plan + "--range height=8", 2, "NAME=LOW:HIGH");
  shell.check_failure(plan + "--range height=64:8", 2, "from 64 to");
  shell.check_failure(plan + "--range heigt=8:64", 2, "did you mean 'height'");
  shell.check_failure(plan + "--range height=8:64", 2, "batch, which has no range");
  shell.check_failure(plan + "--range height=1:7", 1, "join2");
  shell.check_failure(plan + "--align 24", 2, "a power of two");
  shell.check_failure(plan + "--share all", 2, "none, views or in-place");
  shell.check_failure("symshape infer examples/unet.onnxtxt --share views", 2, "does not apply");
}

TEST_CASE("plan names a value that has no bound") {
  Shell().check_failure("symshape plan examples/canvas.onnxtxt --set batch=1 -q", 1, "'resized' has no bound");
}

TEST_CASE("a long table of values is cut short") {
  const Shell shell;
  std::string nodes = "v0 = Relu(x)";
  for (int i = 1; i < 30; ++i) nodes += " v" + std::to_string(i) + " = Relu(v" + std::to_string(i - 1) + ")";
  shell.write_graph("long", "(float[n] x) => (v29) {" + nodes + "}");
  for (const std::string command : {"symshape plan long", "symshape memory long"}) {
    CHECK(shell.run(command).out.c_str() == Contains("and 11 more"));
    CHECK(shell.run(command + " -v").out.c_str() == Contains("v29"));
  }
}

}  // namespace
}  // namespace symshape::test
