// What the command tells the user to do, and how briefly.
#include "shell.hpp"

namespace symshape::test {
namespace {

using doctest::Contains;

TEST_CASE("the advice says what to assume, and that decides it") {
  const Shell shell;
  const auto following_advice = [&](const std::string& model) {
    const std::string summary = shell.run("symshape infer " + model).out;
    const size_t option = summary.find("--assume");
    REQUIRE(option != std::string::npos);
    CHECK(summary.find("min(") == std::string::npos);
    return shell.run("symshape infer " + model + " " + summary.substr(option, summary.find('\n', option) - option)).out;
  };
  shell.write_graph("squeeze", "(float[n, 4] x) => (y) { y = Squeeze(x) }");
  CHECK(following_advice("squeeze").c_str() == Contains("float[n, 4]\nassumes"));
  shell.write_graph("branch",
                    "(float[n] x) => (y) <int64 k = {4}> { s = Size(x) c = Greater(s, k) y = If(c) <then_branch = "
                    "t () => (a) { a = Flatten(x) }, else_branch = e () => (b) { b = Relu(x) }> }");
  CHECK(following_advice("branch").c_str() == Contains("float[n, 1]\nassumes"));
}

TEST_CASE("the advice names the input whose elements are missing") {
  const Shell shell;
  CHECK(shell.run("symshape infer examples/canvas.onnxtxt").out.c_str() == Contains("see --input-value size=..."));
  shell.write_graph("flag",
                    "(float[n] x, bool c) => (y) { y = If(c) <then_branch = "
                    "t () => (a) { a = Concat<axis = 0>(x, x) }, else_branch = e () => (b) { b = Relu(x) }> }");
  CHECK(shell.run("symshape infer flag").out.c_str() == Contains("see --input-value c=..."));
  shell.write_graph("data", "(float[4] x) => (y) { y = NonZero(x) }");
  CHECK(shell.run("symshape infer data").out.find("see") == std::string::npos);
  shell.write_graph("sum", "(float[2] x) => (y) { s = ReduceSum(x) k = Cast<to = 7>(s) y = ConstantOfShape(k) }");
  CHECK(shell.run("symshape infer sum").out.find("see") == std::string::npos);
  shell.check_failure("symshape infer examples/canvas.onnxtxt --input-value sise=1,2", 2, "did you mean 'size'?");
}

TEST_CASE("trust is suggested only where it helps") {
  const Shell shell;
  const auto suggests = [&](const std::string& graph) {
    shell.write_graph("model", graph);
    return shell.run("symshape infer model").out.find("--declared trust") != std::string::npos;
  };
  CHECK(suggests("(float[n] x, int64[2] s) => (float[n, 1] y) { y = Reshape(x, s) }"));
  CHECK(suggests(R"((float[a, b, "a + b"] x) => (y) { y = Relu(x) })"));
  CHECK(!suggests("(float[n, 4] x) => (float[4] y) { y = Squeeze(x) }"));
  CHECK(!suggests("(float[n] x, int64[2] s) => (float[unk_1, unk_2] y) { y = Reshape(x, s) }"));
  CHECK(!suggests(R"((float[a, "a + b"] x) => (y) { y = Relu(x) })"));
  CHECK(!suggests("(float[n] x) => (float[n] y) { y = vendor.Op(x) }"));
}

TEST_CASE("a symbol that is determined needs no --set for the peak") {
  const Shell shell;
  shell.write_graph(
      "tied", "(float[a, 3] x, float[b, c] w, float[1, d] v) => (y) { p = MatMul(x, w) y = Gemm<transB = 1>(p, v) }");
  CHECK(shell.run("symshape memory tied").out.c_str() == Contains("needs --set for a, c\n"));
  CHECK(shell.run("symshape memory tied --set a=2 --set c=5").out.c_str() == Contains("peak      144 bytes"));
}

TEST_CASE("a refusal by a stored bound gives the nearest sizes") {
  const Shell shell;
  shell.check_failure(
      "symshape infer examples/unet.onnxtxt --assume 'height <= 100' -q -o small && "
      "symshape check small --set height=200",
      1, "the nearest sizes that pass: height=96\n");
}

std::string field(int number, const std::string& payload) {
  std::string bytes(1, static_cast<char>(number << 3 | 2));
  if (payload.size() > 127) bytes += static_cast<char>((payload.size() & 127) | 128);
  return bytes + static_cast<char>(payload.size() > 127 ? payload.size() >> 7 : payload.size()) + payload;
}

TEST_CASE("a node is named with its module path and source line") {
  const Shell shell;
  const auto error_with = [&](const std::string& fields) {
    const std::string node = field(2, "y") + field(4, "Relu") + fields;
    shell.write("model", "\x08\x08" + field(8, "\x10\x11") + field(7, field(1, node) + field(12, field(1, "y"))));
    return shell.run("symshape infer model").err;
  };
  const auto entry = [](const std::string& key, const std::string& value) {
    return field(9, field(1, key) + field(2, value));
  };
  CHECK(
      error_with(
          entry("namespace", ": Net/blocks.0: Block/blocks.0.act: ReLU/relu: aten.relu.default") +
          entry(
              "pkg.torch.onnx.stack_trace",
              "File \"/a/net.py\", line 9, in forward\n    x = block(x)\n  File \"/a/block.py\", line 41, in forward\n"
              "    y = act(x)\n  File \"/lib/torch/nn/modules/activation.py\", line 133, in forward\n"))
          .ends_with(" [blocks.0.act, block.py:41]\n"));
  CHECK(
      error_with(field(6, "/lib/torch/nn/functional.py(1704): relu\n/a/block.py(41): forward\n/a/net.py(9): forward\n"))
          .ends_with(" [block.py:41]\n"));
  CHECK(error_with(field(6, "Applies the activation.") + entry("namespace", "relu: aten.relu.default")) ==
        error_with(""));
}

}  // namespace
}  // namespace symshape::test
