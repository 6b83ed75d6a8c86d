// Arguments, files and exit statuses.
#include "shell.hpp"

namespace symshape::test {
namespace {

using doctest::Contains;

const std::string unet = " examples/unet.onnxtxt ";

TEST_CASE("every subcommand has help with examples") {
  const Shell shell;
  for (const std::string name : {"infer", "show", "check", "explain", "memory", "ops"}) {
    const Outcome help = shell.run("symshape " + name + " --help");
    CHECK(help.status == 0);
    CHECK(help.out.starts_with("usage: symshape " + name));
    CHECK(help.out.c_str() == Contains(("examples:\n  symshape " + name).c_str()));
    CHECK(shell.run("symshape help " + name).out == help.out);
    CHECK(shell.run("symshape --help").out.c_str() == Contains(("  symshape " + name).c_str()));
  }
  CHECK(shell.run("symshape --version").out.starts_with("symshape 0."));
  shell.check_failure("symshape", 2, "usage:");
}

TEST_CASE("ops --used-by prints a choice that holds no text of a model") {
  const Shell shell;
  shell.write_graph("nested", R"((bool c, float[n] x) => (float[n] y) {
      y = If(c) <then_branch = a () => (float[n] p) { p = vendor.F(x) }, else_branch = b () => (float[n] q) { q = Neg(x) }>
      z = ATen <operator = "aten::embedding"> (x, x)
      w = ATen <operator = "$(touch hit),Conv"> (x) }
      <domain: "vendor", opset_import: ["" : 17]> F (a) => (b) { b = Relu(a) })");
  shell.write_graph("custom", "(float[n] x) => (float[n] y) { y = vendor.Relu(x) }");
  const Outcome both = shell.run("symshape ops --used-by nested custom");
  CHECK(both.status == 0);
  CHECK(both.out == "If,Neg,Relu,org.pytorch.aten::embedding\n");
  CHECK(both.err == "warning: no rule for org.pytorch.aten::$(touch hit),Conv\nwarning: no rule for vendor::Relu\n");
  CHECK(shell.run("symshape ops --used-by custom").out == "none\n");
  const std::string json = shell.run("symshape ops custom --json --used-by").out;
  CHECK(json.c_str() == Contains(R"("choice": "none")"));
  CHECK(json.c_str() == Contains(R"({"domain": "vendor", "name": "Relu"})"));
  shell.check_failure("symshape ops --used-by", 2, "MODEL is missing");
  shell.check_failure("symshape ops --used-by custom absent", 2, "absent");
  shell.check_failure("symshape infer custom --used-by", 2, "does not apply");
}

TEST_CASE("options have several spellings, and may stand anywhere") {
  const Shell shell;
  const std::string expected = shell.run("symshape infer" + unet + "--input-shape image=2,1,h,w --set h=16").out;
  CHECK(expected.c_str() == Contains("float[2, 1, 16, w]"));
  CHECK(shell.run("symshape infer --input_shape=image=2,1,h,w --set=h=16" + unet).out == expected);
  CHECK(shell.run("symshape --set h=16 infer --input-shape image=2,1,h,w --" + unet).out == expected);
  CHECK(shell.run("symshape infer" + unet + "-qoa && symshape infer a -q --output=b && cmp a b").status == 0);
}

TEST_CASE("wrong usage exits 2 and says what would be right") {
  const Shell shell;
  shell.check_failure("symshape inffer" + unet, 2, "did you mean 'infer'?");
  shell.check_failure("symshape" + unet, 2, "symshape infer examples/unet.onnxtxt");
  shell.check_failure("symshape infer" + unet + "--auto-merg", 2, "did you mean '--auto-merge'?");
  shell.check_failure("symshape infer" + unet + "-output x", 2, "did you mean '--output'?");
  shell.check_failure("symshape infer", 2, "MODEL is missing");
  shell.check_failure("symshape explain" + unet, 2, "VALUE is missing");
  shell.check_failure("symshape infer" + unet + "out.onnx", 2, "one argument too many");
  shell.check_failure("symshape show" + unet + "-o x", 2, "does not apply to show");
  shell.check_failure("symshape infer" + unet + "--set", 2, "needs a value");
  shell.check_failure("symshape infer" + unet + "--json=yes", 2, "takes no value");
  for (const std::string size : {"-1", "1.5", "", "8x", "9223372036854775808"}) {
    shell.check_failure("symshape infer" + unet + "--set height=" + size, 2, "expected a whole number");
  }
  shell.check_failure("symshape infer" + unet + "--declared stict", 2, "refine, strict, ignore or trust");
  shell.check_failure("symshape infer" + unet + "--limit size=3", 2, "formula-size");
  shell.check_failure("symshape check" + unet + "--set heigth=8", 2, "batch, height, width; did you mean 'height'?");
  shell.check_failure("symshape infer" + unet + "--input-shape imag=1,1,8,8", 2, "did you mean 'image'?");
  shell.check_failure("symshape infer" + unet + "--assume 'height < 4' --assume 'height > 4'", 2, "height");
  shell.check_failure("symshape explain" + unet + "levl3", 2, "did you mean 'level3'?");
  shell.check_failure("symshape explain" + unet + "down1", 2, "whose first output is 'level1'");
  shell.check_failure("symshape infer missing.onnx", 2, "missing.onnx");
  shell.check_failure("echo 'vendor::Op(' >bad; symshape infer --rules bad" + unet, 2, "bad: ");
}

TEST_CASE("limits can be changed") {
  const Shell shell;
  shell.check_failure("symshape infer" + unet + "--limit rank=3", 2, "rank");
  shell.check_failure("symshape infer" + unet + "--limit memory=4K", 2, "memory");
  CHECK(shell.run("symshape infer" + unet + "--limit memory=64M --limit node_visits=10").status == 0);
}

TEST_CASE("OUT is written only on success") {
  const Shell shell;
  shell.write("out", "earlier");
  shell.check_failure("symshape infer" + unet + "--set height=100 -o out", 1, "node 'join2'");
  shell.check_failure("symshape infer examples/detector.onnxtxt --require-complete -o out", 1, "'kept' is not exact");
  CHECK(shell.read("out") == "earlier");
  shell.check_failure("symshape infer" + unet + "-o nowhere/out", 2, "nowhere/out");
  CHECK(shell.run("symshape infer" + unet + "--require-complete -o out && symshape infer out -o out").status == 0);
  CHECK(shell.read("out").find("height // 8") != std::string::npos);
}

TEST_CASE("a model can go through a pipe") {
  const Shell shell;
  const Outcome piped = shell.run("symshape infer - -o - <" + unet + "| symshape show - level3");
  CHECK(piped.out.c_str() == Contains("float[batch, 1, height // 8, width // 8]"));
  CHECK(piped.err.c_str() == Contains("13 of 13 exact"));
}

TEST_CASE("a failed write to standard output exits 2") {
  const Shell shell;
  shell.check_failure("symshape show" + unet + ">&-", 2, "standard output");
  if (!std::filesystem::exists("/dev/full")) return;
  shell.check_failure("symshape show" + unet + ">/dev/full", 2, "standard output");
  shell.check_failure("symshape infer" + unet + "-o - >/dev/full", 2, "space");
}

TEST_CASE("writing away from external data gives a warning") {
  const Shell shell;
  shell.write("weights.bin", std::string(16, '\0'));
  shell.write("model.textproto", R"(ir_version: 8 opset_import { version: 17 } graph {
    initializer { name: "w" data_type: 1 dims: 4 data_location: EXTERNAL
                  external_data { key: "location" value: "weights.bin" } }
    node { input: "w" output: "y" op_type: "Relu" } output { name: "y" } })");
  CHECK(shell.run("symshape infer model.textproto -o beside.onnx").err.empty());
  shell.check_failure("mkdir away && symshape infer model.textproto -o away/model.onnx", 0, "'weights.bin'");
  shell.check_failure("symshape fold model.textproto -o away/folded.onnx", 0, "'weights.bin'");
}

}  // namespace
}  // namespace symshape::test
