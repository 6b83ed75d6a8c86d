// check --range, memory --range, --require-dynamic and cost.
#include "shell.hpp"

namespace symshape::test {
namespace {

void check_has(const std::string& text, std::string_view part) {
  INFO(text);
  CHECK(text.find(part) != std::string::npos);
}

const std::string traced =
    "(float[batch, seq] x) => (y) <float[10] bias = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0}> {\n"
    "[baked] y = Gemm<transB = 1>(x, row) row = Unsqueeze(bias, zero) zero = Constant<value_ints = [0]>() }";

TEST_CASE("a named dim that can take one size gets a warning, or fails on demand") {
  const Shell shell;
  shell.write_graph("traced", traced);
  shell.check_failure("symshape infer traced", 0,
                      "warning: seq can only be 10: node 'baked' (Gemm) requires seq == 10");
  CHECK(shell.run("symshape infer traced --set seq=10 --require-dynamic batch").err == "");
  shell.check_failure("symshape infer traced --require-dynamic batch,seq -o out", 1, "not met: seq can only be 10");
  CHECK(!shell.has("out"));
  shell.check_failure("symshape check traced --assume 'batch == 2' --require-dynamic batch", 1,
                      "2, by the assumptions");
  shell.check_failure("symshape fold traced -q --require-dynamic seq", 1, "seq can only be 10");
  shell.check_failure("symshape infer traced --require-dynamic bach", 2, "did you mean 'batch'");
  shell.check_failure("symshape infer traced --set batch=1 --require-dynamic batch", 2, "fixed by --set");
  shell.write_graph("nameless", "(float[batch, ?] x, float[3, 2] w) => (y) { y = MatMul(x, w) }");
  CHECK(shell.run("symshape infer nameless").err == "");
}

TEST_CASE("check judges a range by its three requests") {
  const Shell shell;
  shell.write_graph("table", R"((float[batch, seq] "in:0") => (y) <int64[1] zero = {0}, int64[2] size = {1, 128}> {
      table = ConstantOfShape(size)  seq = Shape<start = 1>("in:0")  one = Constant<value_ints = [1]>()
      cut = Slice(table, zero, seq, one)  y = Add("in:0", cut) })");
  const Outcome past = shell.run("symshape check table --range seq=1:64:512 --set batch=2 --json");
  CHECK(past.status == 1);
  check_has(past.out, R"("runs": "part")");
  check_has(past.out, R"("nearest": {"seq": 128}, "trtexec": "--maxShapes='in:0':2x128")");
  const Outcome within = shell.run("symshape check table --range seq=1:128 --range batch=1:4");
  CHECK(within.status == 0);
  check_has(within.out, "runs      every size in the ranges\ntrtexec   '--minShapes='\\''in:0'\\'':1x1'\n");
  check_has(shell.run("symshape check table --range seq=1:128").out, "need --range or --set for batch");
  const Outcome beyond = shell.run("symshape check table --range seq=200:300");
  CHECK(beyond.status == 1);
  check_has(beyond.out, "no size in the ranges");
  CHECK(shell.run("symshape check examples/unet.onnxtxt --range height=8:20:64").status == 1);

  shell.check_failure("symshape check table --range seq=1:9:8", 2, "from 9 to");
  shell.check_failure("symshape check table --range seq=1:2:3:4", 2, "a whole number");
  shell.check_failure("symshape check table --range seq=1:2 --range seq=3:4", 2, "one range for each");
  shell.check_failure("symshape check table --range sq=1:2", 2, "did you mean 'seq'");
}

TEST_CASE("check warns where only ONNX Runtime refuses a range's request") {
  const Shell shell;
  shell.write("grouped", R"(<ir_version: 8, opset_import: ["" : 17, "com.microsoft" : 1]>
      g (float[batch, seq, 24] q, float[batch, 1, past, 8] k, int32[batch] used) => (y) <int32 total = {9}> {
        y, k2, v2 = com.microsoft.GroupQueryAttention<num_heads = 1, kv_num_heads = 1>(q, , , k, k, used, total) })");
  const std::string check = "symshape check grouped --set past=7 --range seq=1:2 --range batch=";
  shell.check_failure(check + "1:4", 0, "warning: at seq=2, batch=4: ");
  CHECK(shell.run(check + "1:1").err == "");
}

TEST_CASE("the nearest sizes keep the batch if another size can mend them") {
  const Shell shell;
  for (const std::string dims : {"batch, seq", "seq, batch_size", "n, seq"}) {
    shell.write_graph("rows", "(float[" + dims + "] x) => (y) <int64[2] t = {-1, 8}> { y = Reshape(x, t) }");
    const std::string batch = dims[0] == 'b' ? "batch" : dims[0] == 'n' ? "n" : "batch_size";
    check_has(shell.run("symshape check rows --set seq=13 --set " + batch + "=9").out, "nearest   seq=8 or seq=16\n");
  }
}

TEST_CASE("memory bounds the peak of a range, whose worst size lies inside it") {
  const Shell shell;
  shell.write_graph("rest", R"((bool[n] x) => (y) <int64[1] ten = {10}> {
      n = Shape(x)  rest = Mod(n, ten)  y = ConstantOfShape(rest) })");
  check_has(shell.run("symshape memory rest --range n=1:21").out, "peak      at most 44 bytes");
  shell.check_failure("symshape memory examples/unet.onnxtxt --range batch=1:2", 2, "which has no range");
}

TEST_CASE("cost counts inside functions, and their weights once") {
  const Shell shell;
  shell.write_graph("calls", R"((float[n, 2] x) => (z) { y = vendor.Layer(x)  z = vendor.Layer(y) }
      <domain: "vendor", opset_import: ["" : 17]> Layer (a) => (b) {
        w = Constant<value = float[2, 2] {1, 2, 3, 4}>()  b = MatMul(a, w) })");
  const std::string json = shell.run("symshape cost calls --json").out;
  check_has(json, "\"multiply_adds\": \"8*n\",\n  \"is_bound\": false,\n  \"parameters\": 4,");
  check_has(json, R"("uncounted": [])");
  check_has(shell.run("symshape cost calls --set n=154321000").out, "1234568000 (1.23 billion) multiply-adds");
}

}  // namespace
}  // namespace symshape::test
