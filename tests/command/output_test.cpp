// Tables, escaping and JSON.
#include "shell.hpp"

namespace symshape::test {
namespace {

using doctest::Contains;

// Meson needs Python, so it is there to give an independent reading.
std::string query(const Shell& shell, const std::string& arguments, const std::string& expression) {
  const Outcome outcome =
      shell.run("symshape " + arguments + " --json 2>/dev/null | python3 -c 'import json, sys\n" +
                "r = json.loads(sys.stdin.buffer.read().decode()); print(ascii(" + expression + "))'");
  return outcome.out.substr(0, outcome.out.find('\n')) + outcome.err;
}

void write_relu(const Shell& shell, const std::string& output) {
  shell.write("model", R"(ir_version: 8 opset_import { version: 17 } graph {
    input { name: "x" type { tensor_type { elem_type: 1 shape { dim { dim_value: 2 } } } } }
    node { input: "x" op_type: "Relu" output: ")" +
                           output + "\" } }");
}

TEST_CASE("show takes a part of a name, or a glob") {
  const Shell shell;
  const auto names = [&](const std::string& pattern) {
    return shell.run("symshape show examples/unet.onnxtxt '" + pattern + "' | cut -d' ' -f1 | xargs").out;
  };
  CHECK(names("mix") == "value mix mixed2 mixed1\n");
  CHECK(names("*e*1") == "value level1 wide1 mixed1\n");
  CHECK(names("m??") == "value mix\n");
  shell.check_failure("symshape show examples/unet.onnxtxt imgae", 0, "did you mean 'image'?");
}

TEST_CASE("show gives the elements of small tensors") {
  const Shell shell;
  shell.write_graph("sizes", R"((float[n, 3] x, int64[1] k) => (y) {
    s = Shape(x) count = Size(x) y = Concat<axis = 0>(k, s, s, s, s) })");
  CHECK(shell.run("symshape show sizes").out ==
        "value  from    type\n"
        "x      input   float[n, 3]\n"
        "k      input   int64[1]\n"
        "s      Shape   int64[2] = [n, 3]\n"
        "count  Size    int64[] = 3*n\n"
        "y      Concat  int64[9] = [?, n, 3, n, 3, n, 3, n, ...]\n");
  CHECK(shell.run("symshape show sizes y -v").out.ends_with("n, 3, n, 3]\n"));
  CHECK(query(shell, "show sizes", R"([v["elements"] and v["elements"][:3] for v in r["values"]])") ==
        "[None, None, ['n', 3], ['3*n'], [None, 'n', 3]]");
}

TEST_CASE("an assumption inside a branch is marked") {
  const Shell shell;
  shell.write_graph("branch", R"((float[a] x, float[b] z, bool c) => (y) {
    y = If(c) <then_branch = t () => (r) { [sum] r = Add(x, z) }, else_branch = e () => (s) { s = Relu(x) }> })");
  CHECK(shell.run("symshape infer branch --auto-merge").out.c_str() == Contains("sum, a guess, if it runs"));
  CHECK(query(shell, "infer branch --auto-merge", R"([(a["kind"], a["conditional"]) for a in r["assumptions"]])") ==
        "[('range', False), ('guess', True)]");
}

TEST_CASE("explain names the node that pins a dim") {
  const Shell shell;
  shell.write_graph("dense", "(float[1, n] x, float[5, 2] w) => (y) { r = Relu(x) [mix] y = MatMul(r, w) }");
  CHECK(shell.run("symshape explain dense r").out.c_str() == Contains("mix pins x, axis 1"));
  CHECK(query(shell, "explain dense r",
              R"([(s["formula"], s["node"]["name"]) for s in r["dims"][1]["steps"] if s["kind"] == "pinned"])") ==
        "[(5, 'mix')]");
}

TEST_CASE("explain, given a node's name, suggests the first output that the node has") {
  const Shell shell;
  shell.write_graph("cell",
                    R"((float[t, 1, 2] x, float[1, 4, 2] w, float[1, 4, 1] r) => (h) {
                         [cell] "", h = LSTM <hidden_size = 1> (x, w, r) })");
  shell.check_failure("symshape explain cell cell", 2, "whose first output is 'h'");
}

TEST_CASE("names from the model stay text") {
  const Shell shell;
  write_relu(shell, R"(a\033[0m\n\377\300\257\342\200\256\"\303\251)");
  CHECK(shell.run("symshape show model").out.c_str() == Contains(R"(a\x1b[0m\x0a\xff\xc0\xaf\u202e"é)"));
  CHECK(query(shell, "show model", R"(r["values"][1]["name"])") == R"('a\x1b[0m\n\\xff\\xc0\\xaf\u202e"\xe9')");
  shell.check_failure("symshape show model --set \"$(printf 'a\\033')=1\"", 2, R"('a\x1b')");
}

TEST_CASE("columns line up by the width of characters") {
  const Shell shell;
  write_relu(shell, "出力é出");
  CHECK(shell.run("symshape show model").out ==
        "value    from   type\nx        input  float[2]\n出力é出  Relu   float[2]\n");
}

TEST_CASE("colour appears only on a terminal, and not under NO_COLOR") {
  const Shell shell;
  const auto has_colour = [&](const std::string& prefix) {
    return shell.run(prefix + " symshape check examples/unet.onnxtxt").out.find('\x1b') != std::string::npos;
  };
  const std::string on_terminal =
      " python3 -c 'import os, subprocess, sys\nours, theirs = os.openpty()\n"
      "subprocess.run(sys.argv[1:], stdout=theirs); os.write(1, os.read(ours, 4096))'";
  CHECK(has_colour("TERM=xterm NO_COLOR=" + on_terminal));
  CHECK(!has_colour("TERM=xterm NO_COLOR=1" + on_terminal));
  CHECK(!has_colour("TERM=xterm NO_COLOR="));
}

TEST_CASE("long lists are cut short unless -v") {
  const Shell shell;
  std::string inputs = "float[1] x0";
  for (int i = 1; i < 30; ++i) inputs += ", float[1] x" + std::to_string(i);
  shell.write_graph("wide", "(" + inputs + ") => (y) { y = Relu(x0) }");
  CHECK(shell.run("symshape infer wide").out.c_str() == Contains("... and 20 more"));
  const std::string verbose = shell.run("symshape infer wide -v").out;
  CHECK(verbose.starts_with("Relu  y: float[1]\n"));
  CHECK(verbose.c_str() == Contains("x29"));
  CHECK(shell.run("symshape infer wide -q").out.empty());
}

TEST_CASE("every subcommand speaks JSON") {
  const Shell shell;
  const std::string model = " examples/detector.onnxtxt ";
  CHECK(query(shell, "infer" + model, R"([r["version"], r["status"], r["outputs"][0]["shape"]])") ==
        "[1, 0, ['compress_0', 4]]");
  CHECK(query(shell, "show" + model, R"([(s["low"], s["high"], s["cause"]) for s in r["symbols"] if s["opaque"]])") ==
        "[(0, 'n', 0)]");
  CHECK(query(shell, "explain" + model + "kept", R"([d["steps"][0]["kind"] for d in r["dims"]])") ==
        "['opaque', 'dim']");
  CHECK(query(shell, "memory" + model + "--set n=10", R"([r["peak"]["bytes"], r["peak"]["is_bound"]])") ==
        "[330, True]");
  CHECK(query(shell, "memory" + model, R"([r["peak"], r["values"][0]["bytes"]])") == "[None, '16*n']");
  CHECK(query(shell, "ops ai.onnx::Relu", R"(r["operators"][0]["last_opset"])") == "None");
  CHECK(query(shell, "check examples/unet.onnxtxt --set width=9",
              R"([r["status"], r["broken"]["text"], r["nearest"]])") ==
        "[1, 'width % 8 == 0', [{'width': 8}, {'width': 16}]]");
}

TEST_CASE("failures are JSON too") {
  const Shell shell;
  const std::string summary = R"([r["command"], r["status"], r["error"]["code"]])";
  CHECK(query(shell, "infer missing", summary) == "['infer', 2, 'io']");
  CHECK(query(shell, "--nonsense", summary) == "[None, 2, 'invalid_argument']");
  CHECK(query(shell, "memory examples/unet.onnxtxt --set width=12", summary) == "['memory', 1, 'contradiction']");
  CHECK(query(shell, "infer examples/unet.onnxtxt --set width=12", R"(r["diagnostics"][0]["node"]["name"])") ==
        "'join2'");
}

}  // namespace
}  // namespace symshape::test
