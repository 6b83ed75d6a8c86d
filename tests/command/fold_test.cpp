// symshape fold
#include "shell.hpp"

namespace symshape::test {
namespace {

using doctest::Contains;

constexpr const char* fold_heads = "symshape fold examples/heads.onnxtxt ";

TEST_CASE("fold writes only where it is told, and may replace its model") {
  const Shell shell;
  const std::string fold = fold_heads;
  CHECK(shell.run(fold + "-q; ls").out == shell.run("ls").out);
  REQUIRE(shell.run(fold + "-o folded.onnx").status == 0);
  const Outcome piped = shell.run(fold + "-o -");
  CHECK(piped.out == shell.read("folded.onnx"));
  CHECK(piped.err.c_str() == Contains("8 -> 5"));
  REQUIRE(shell.run("symshape infer examples/heads.onnxtxt -o m.onnx && symshape fold m.onnx -o m.onnx").status == 0);
  CHECK(shell.run("symshape fold m.onnx").out.c_str() == Contains("5 -> 5"));
}

TEST_CASE("fold fails as infer does") {
  const Shell shell;
  for (const std::string options :
       {"examples/unet.onnxtxt --set height=100", "examples/unet.onnxtxt --set heigt=8",
        "examples/unet.onnxtxt --input-shape imag=1", "missing.onnx", "examples/detector.onnxtxt --require-complete"}) {
    const Outcome folded = shell.run("symshape fold -o out " + options);
    const Outcome inferred = shell.run("symshape infer -o out " + options);
    CHECK(folded.status != 0);
    CHECK(folded.status == inferred.status);
    CHECK(folded.err == inferred.err);
    CHECK(!shell.has("out"));
  }
  shell.write_graph("wrong", "(float[2] x, float[3] z) => (y) { y = Add(x, z) }");
  shell.check_failure("symshape fold wrong -o out", 1, "do not broadcast");
  CHECK(shell.run("symshape fold wrong --json").out.c_str() == Contains(R"("code": "contradiction")"));
  shell.write_graph("declared", "(float[n] x) => (float[3] y) { y = Relu(x) }");
  shell.check_failure("symshape fold declared", 0, "warning: 'y' is declared as float[3]");
}

TEST_CASE("a pinned dim leads to --repair") {
  const Shell shell;
  shell.write_graph("static", "(float[1, 6] x) => (y) <int64[3] s = {1, 2, 3}> { y = Reshape(x, s) }");
  shell.check_failure("symshape infer static --input-shape x=n,6", 0, "fold --repair");
  shell.check_failure("symshape fold static --input-shape x=n,6", 0, "fold --repair");
  CHECK(shell.run("symshape fold static --input-shape x=n,6 --repair").err.find("fold --repair") == std::string::npos);
}

TEST_CASE("--repair lists its guesses") {
  const Shell shell;
  const std::string repair = "symshape fold examples/classifier.onnxtxt --repair ";
  const std::string guess = "node 'flatten' (Reshape): 'into_row' [1, 24] becomes [n, 24]";
  CHECK(shell.run(repair + "--input-shape x=n,4,6 -o out").out.c_str() == Contains(guess.c_str()));
  CHECK(shell.run("symshape check out --set n=5").status == 0);
  CHECK(shell.run(repair + "--input-shape x=n,4,6 --json").out.c_str() ==
        Contains((R"({"kind": "guess", "text": ")" + guess + "\"}").c_str()));
  shell.check_failure(repair, 2, "nothing to repair");
}

TEST_CASE("--repair names every pin, and writes nothing") {
  const Shell shell;
  shell.write_graph("pinned", R"((float[2, 3] x) => (y) <float[2, 1] a = {1, 2}, float[2, 1] b = {3, 4}> {
      [shift] s = Add(x, a) [scale] y = Mul(s, b) })");
  const std::string repair = "symshape fold pinned --input-shape x=n,3 --repair -o out";
  shell.check_failure(repair, 1, "error: n: node 'shift' (Add, 'x', constant 'a' of shape [2, 1]) requires");
  shell.check_failure(repair, 1, "error: n: node 'scale' (Mul, 's', constant 'b' of shape [2, 1]) requires");
  CHECK(shell.run(repair).out == "");
  CHECK(shell.run(repair + " -v").out.c_str() == Contains("2 -> 2"));
  const Outcome json = shell.run(repair + " --json");
  CHECK(json.status == 1);
  CHECK(json.out.c_str() == Contains(R"("code": "rejected")"));
  CHECK(json.out.c_str() == Contains(R"({"kind": "pin", "text": "n: node 'scale')"));
  CHECK(!shell.has("out"));
}

TEST_CASE("--forbid names what remains, and writes nothing") {
  const Shell shell;
  const std::string fold = std::string(fold_heads) + "-q -o out ";
  shell.check_failure(fold + "--forbid If,Shape", 1, "(Shape) remains: sizes that follow batch, seq; see --set");
  shell.check_failure(fold + "--forbid ai.onnx::Softmax --forbid If", 1, "'weigh' (Softmax) remains: it works on data");
  shell.check_failure(fold + "--forbid Shap", 2, "did you mean 'Shape'?");
  shell.check_failure(fold + "--forbid ai.onnx::shape", 2, "did you mean 'ai.onnx::Shape'?");
  shell.check_failure(fold + "--forbid vendor::Shape", 2, "no known operator");
  shell.check_failure(fold + "--forbid Shape,", 2, "expected OPERATOR");
  shell.check_failure("symshape infer examples/heads.onnxtxt --forbid Shape", 2, "--forbid");
  shell.check_failure("symshape fold examples/detector.onnxtxt --forbid Refine", 1, "1 vendor::Refine");
  CHECK(shell.run(fold + "--forbid Shape --json").out.c_str() ==
        Contains(R"({"domain": "", "op": "Shape", "node_count": 1, "node": {)"));
  CHECK(!shell.has("out"));
  CHECK(shell.run(fold + "--forbid Shape,If --set batch=1 --set seq=2").status == 0);
  CHECK(shell.has("out"));
}

TEST_CASE("--forbid looks into functions") {
  const Shell shell;
  shell.write_graph("calls", R"((float[2] x) => (y) { y = vendor.F(x) }
      <domain: "vendor", opset_import: ["" : 17]> F (a) => (b) { s = Shape(a) r = Reshape(a, s) b = Relu(r) })");
  shell.check_failure("symshape fold calls --forbid Shape", 1, "see --inline-functions");
  CHECK(shell.run("symshape fold calls --forbid Shape,F --inline-functions").status == 0);
}

TEST_CASE("fold cuts long lists short") {
  const Shell shell;
  std::string outputs = "y";
  std::string nodes = "y = Relu(x)";
  for (int i = 0; i < 15; ++i) {
    const std::string n = std::to_string(i);
    outputs += ", s" + n;
    nodes += " v" + n + " = vendor.Op" + n + "(x) s" + n + " = Shape(v" + n + ")";
  }
  shell.write_graph("many", "(float[n] x) => (" + outputs + ") { " + nodes + " }");
  CHECK(shell.run("symshape fold many | grep -c 'no closed form'").out == "10\n");
  CHECK(shell.run("symshape fold many -v | grep -c 'no closed form'").out == "15\n");
  CHECK(shell.run("symshape fold many --forbid Shape 2>&1 | grep -c remains").out == "3\n");
  CHECK(shell.run("symshape fold many --forbid Shape -v 2>&1 | grep -c remains").out == "15\n");
}

TEST_CASE("a folded model refuses the sizes that its original did") {
  const Shell shell;
  shell.write_graph("pairs",
                    "(float[n] x) => (y) <int64[2] two = {-1, 2}, int64[1] flat = {-1}> {"
                    " p = Reshape(x, two) f = Reshape(p, flat) y = Relu(f) }");
  const Outcome folded = shell.run("symshape fold pairs --forbid Reshape -o out");
  CHECK(folded.out.c_str() == Contains("keeps     n % 2 == 0"));
  CHECK(folded.out.find("n % 2") == folded.out.rfind("n % 2"));
  shell.check_failure("symshape check out --set n=5", 1, "n % 2 == 0, which fails for n=5");
  shell.check_failure("symshape check out --set n=5", 1, "n=4 or n=6");
  CHECK(shell.run("symshape check out --set n=6").status == 0);
}

TEST_CASE("names in fold's reports stay text") {
  const Shell shell;
  shell.write_graph("odd", "(float[\"n\x1b[2J\"] x) => (\"y\x1b\") { [\"s\x1b\"] \"y\x1b\" = Shape(x) }");
  for (const std::string options : {"", "--json", "--forbid Shape"}) {
    const Outcome outcome = shell.run("symshape fold odd " + options);
    CHECK((outcome.out + outcome.err).find('\x1b') == std::string::npos);
    CHECK(outcome.out.c_str() == Contains(options == "--json" ? "follow n\\u001b[2J" : "follow n\\x1b[2J"));
  }
}

TEST_CASE("an input is listed once --input-value replaces its default") {
  const Shell shell;
  shell.write_graph("default", "(int64[1] s) => (y) <int64[1] s = {3}> { y = ConstantOfShape(s) }");
  CHECK(shell.run("symshape infer default").out.find("inputs") == std::string::npos);
  CHECK(shell.run("symshape infer default --input-value s=n").out.c_str() == Contains("inputs    s"));
  CHECK(shell.run("symshape fold default --input-value s=n").out.c_str() == Contains("inputs    s"));
}

}  // namespace
}  // namespace symshape::test
