// Checking, fixing and freeing sizes.
#include "shell.hpp"

namespace symshape::test {
namespace {

using doctest::Contains;

void check_nearest(const Shell& shell, const std::string& arguments, const std::string& nearest) {
  const Outcome outcome = shell.run("symshape check " + arguments);
  CHECK(outcome.status == 1);
  CHECK(outcome.out.c_str() == Contains(("nearest   " + nearest + "\n").c_str()));
}

TEST_CASE("a refusal suggests the nearest sizes") {
  const Shell shell;
  check_nearest(shell, "examples/unet.onnxtxt --set height=100 --set batch=2", "height=96 or height=104");
  check_nearest(shell, "examples/unet.onnxtxt --set height=3", "height=8");
  shell.write_graph("table",
                    "(float[n] x, float[300000] t) => (y) <int64[1] zero = {0}> "
                    "{ n = Shape(x) part = Slice(t, zero, n) y = Add(x, part) }");
  check_nearest(shell, "table --set n=300005", "n=300000");
  check_nearest(shell, "table --set n=2000000000", "n=300000");
  shell.write_graph("dense", "(float[1, h, w] x, float[35, 2] m) => (y) { f = Flatten(x) y = MatMul(f, m) }");
  check_nearest(shell, "dense --set h=8 --set w=8", "h=5, w=7");
}

TEST_CASE("a size that is set replaces the default range") {
  const Shell shell;
  const std::string check = "symshape check examples/decoder.onnxtxt --set past=0 --set seq=3 ";
  CHECK(shell.run(check + "--set total=3").status == 0);
  CHECK(shell.run(check + "--set total=4").status == 1);
  CHECK(shell.run(check).out.c_str() == Contains("requires  total"));
  CHECK(shell.run(check + "--set batch=4000000000").status == 0);
  shell.write_graph("odd", R"((float["a=`b"] x) => (y) { y = Relu(x) })");
  CHECK(shell.run("symshape check odd --set 'a=`b=0'").out == "accepted  a=`b=0\n");
}

TEST_CASE("fixed sizes catch what has no formula") {
  const Shell shell;
  shell.write_graph("scaled",
                    "(float[1, 1, n] x, float[1, 1, 13] z) => (y) <float[3] s = {1, 1, 1.3}> "
                    "{ r = Resize(x, , s) [join] y = Concat<axis = 0>(r, z) }");
  CHECK(shell.run("symshape check scaled --set n=10").status == 0);
  shell.check_failure("symshape check scaled --set n=20", 1, "node 'join'");
}

TEST_CASE("a broken guess is no refusal") {
  const Shell shell;
  shell.write_graph("sum", "(float[a] x, float[b] z) => (y) { y = Add(x, z) }");
  shell.check_failure("symshape check sum --auto-merge --set a=1 --set b=5", 0, "the formulas do not hold");
  CHECK(shell.run("symshape check sum --auto-merge --set a=2 --set b=5").status == 1);
}

TEST_CASE("an assumption that the model contradicts names the node") {
  Shell().check_failure("symshape infer examples/unet.onnxtxt --assume 'height % 8 == 4'", 1, "node 'join2'");
}

TEST_CASE("freeing a dim that a constant pins names the node") {
  const Shell shell;
  shell.write_graph("static", "(float[1, 4, 6] x) => (y) <int64[3] s = {0, 4, 6}> { [bake] y = Reshape(x, s) }");
  const Outcome freed = shell.run("symshape infer static --input-shape x=batch,h,w");
  CHECK(freed.status == 0);
  CHECK(freed.err ==
        "warning: node 'bake' (Reshape) pins h, w: it requires h*w == 24\n"
        "note: if a constant holds the old size, symshape fold --repair may rewrite it\n");
  CHECK(shell.run("symshape infer static --input-shape x=batch,4,6").err.empty());

  shell.write_graph("tied", "(float[5] a, float[3] b, float[8] c) => (y) { t = Concat<axis = 0>(a, b) y = Add(t, c) }");
  CHECK(shell.run("symshape infer tied --input-shape a=n --input-shape c=m").err.empty());

  shell.run("symshape infer examples/unet.onnxtxt --set batch=1 --set height=16 --set width=16 -o fixed");
  const Outcome again = shell.run("symshape show fixed level3 --input-shape image=n,1,h,w");
  CHECK(again.out.c_str() == Contains("float[n, 1, h // 8, w // 8]"));
  CHECK(again.err.empty());
}

TEST_CASE("a written model refuses the sizes that its assumptions rule out") {
  const Shell shell;
  REQUIRE(shell.run("symshape infer examples/unet.onnxtxt --assume 'height%32==0' --int-max 999 -o out").status == 0);
  CHECK(shell.run("symshape check out --set height=96").status == 0);
  shell.check_failure("symshape check out --set height=104", 1, "height%32==0, which fails for height=104");
  shell.check_failure("symshape check out --set width=1000", 1, "width <= 999, which fails for width=1000");
  shell.check_failure("symshape infer out --input-shape image=1,1,8,8", 1, "--declared ignore drops");
  CHECK(shell.run("symshape check out").out.c_str() == Contains("height%32==0  "));
  CHECK(shell.run("symshape check out --json").out.c_str() == Contains(R"("kind": "stored")"));
  CHECK(shell.run("symshape infer out --declared ignore -o out && symshape check out --set height=104").status == 0);
}

TEST_CASE("a name that stands for different sizes is reported with its remedy") {
  const Shell shell;
  shell.write_graph("masked",
                    "(float[b, seq] x, float[b, total] cache, float[total] mask) => (y) "
                    "{ all = Concat<axis = 1>(cache, x) y = Add(all, mask) }");
  const char* advice = "'total' stands for different sizes; tell them apart with --input-shape mask=total_2\n";
  CHECK(shell.run("symshape infer masked").err.c_str() == Contains(advice));
  shell.check_failure("symshape check masked --set total=5 --set seq=2", 1, advice);
  CHECK(shell.run("symshape infer masked --input-shape mask=total_2").err == "");

  shell.write_graph("odd", R"x((float["n$(it's)", 2] x, float["n$(it's)", 1] z) => (y) <int64[2] pads = {1, 0}>
      { p = Concat<axis = 0>(pads, pads) longer = Pad(x, p) y = Concat<axis = 1>(longer, z) })x");
  const std::string option = R"x(--input-shape 'z=n$(it'\''s)_2,1')x";
  shell.check_failure("symshape infer odd", 1, option);
  CHECK(shell.run("symshape infer odd " + option).status == 0);

  // Here a constant pins the size, and other names would not help.
  shell.write_graph("pinned",
                    "(float[n] x, float[n] z) => (y) <int64[1] two = {2}> "
                    "{ both = Concat<axis = 0>(x, z) y = Reshape(both, two) }");
  CHECK(shell.run("symshape infer pinned").err ==
        "warning: n can only be 1: the node of 'y' (Reshape) requires n == 1\n");
}

}  // namespace
}  // namespace symshape::test
