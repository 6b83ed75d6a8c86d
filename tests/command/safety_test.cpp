// Nothing is lost: not by a wrong OUT, a signal, a model that changes, or a lack of memory.
#include <csignal>

#include "shell.hpp"

namespace symshape::test {
namespace {

using doctest::Contains;

// Its binary form, `long.onnx`, and what is printed of it are far larger than a pipe holds.
void write_long_model(const Shell& shell) {
  const auto name = [](int i) { return std::string(200, 'v') + std::to_string(i); };
  std::string nodes;
  for (int i = 0; i < 2000; ++i) nodes += name(i + 1) + " = Relu(" + name(i) + ")\n";
  shell.write_graph("long.txt", "(float[n] " + name(0) + ") => (" + name(2000) + ") {" + nodes + "}");
  REQUIRE(shell.run("symshape infer long.txt -q -o long.onnx && touch -t 200001010000 long.onnx").status == 0);
}

TEST_CASE("OUT may be neither the model's external data nor a rules file") {
  const Shell shell;
  shell.write_graph("m", R"(() => (y) <float[1] w = ["location": "m.data"]> { y = Relu(w) })");
  shell.write("m.data", "1234");
  shell.write("rules", "# none\n");
  REQUIRE(shell.run("mkdir hub && cp m hub/m && ln -s ../m.data hub/m.data && ln m.data blob").status == 0);
  for (const std::string rest : {"m -o m.data", "- -o m.data <m", "hub/m --data-folder . -o blob",
                                 "- --data-folder hub -o blob <m", "m -o - >>m.data"}) {
    shell.check_failure("symshape infer " + rest, 2, "it holds the model's external data 'm.data'");
  }
  shell.check_failure("symshape infer m -o - >>m", 2, "the model's own file");
  CHECK(shell.read("m") == shell.read("hub/m"));
  shell.check_failure("symshape infer m --rules rules -o ./rules", 2, "it is the rules file 'rules'");
  CHECK(shell.read("m.data") + shell.read("blob") + shell.read("rules") == "12341234# none\n");
}

#ifdef __linux__
TEST_CASE("a signal during the write leaves OUT as it was, and nothing beside it") {
  const Shell shell;
  const auto run = [&](const std::string& before) {
    return shell
        .run("rm -rf to; mkdir to; echo earlier >to/out; ulimit -c 0\n" + before +
             " LD_PRELOAD=$SYMSHAPE_INTERPOSER ASAN_OPTIONS=verify_asan_link_order=0"
             " symshape infer examples/unet.onnxtxt -q -o to/out; echo $? $(ls -A to) $(grep -c earlier to/out)")
        .out;
  };
  for (const int signal : {SIGTERM, SIGUSR1, SIGALRM, SIGXCPU, SIGKILL}) {
    const std::string raise = "RAISE=" + std::to_string(signal);
    const std::string untouched = std::to_string(128 + signal) + " out 1\n";
    CHECK(run(raise) == untouched);
    if (signal != SIGKILL) CHECK(run("WITHOUT_PROC=1 " + raise) == untouched);
  }
  CHECK(run("WITHOUT_PROC=1 RAISE=" + std::to_string(SIGKILL)).c_str() == Contains(".symshape-"));
  CHECK(run("trap '' HUP; WITHOUT_PROC=1 RAISE=" + std::to_string(SIGHUP)) == "0 out 0\n");
}
#endif

TEST_CASE("a model that is changed while it is read ends the command with a message") {
  const Shell shell;
  write_long_model(shell);
  // The command waits on the full pipe while its model is changed.
  const auto run = [&](const std::string& arguments, const std::string& change) {
    return shell.run("cp -p long.onnx m; { symshape " + arguments + "; echo $? >status; } | { head -c1 >/dev/null; " +
                     change + "; tail -n1; }; exit $(cat status)");
  };
  for (const char* arguments : {"show m", "infer m -q -o -"}) {
    for (const char* change : {": >m", "tr v w <long.onnx 1<>m"}) {
      const Outcome outcome = run(arguments, change);
      INFO(std::string(arguments), ", ", std::string(change));
      CHECK(outcome.status == 2);
      CHECK(outcome.err == "error: the model's file was changed while it was being read\n");
    }
    CHECK(run(arguments, "echo >other; mv other m").status == 0);
  }
  CHECK(run("show m --json", ": >m").out.c_str() == Contains(R"("status": 2, "error": {"code": "io")"));
}

TEST_CASE("under any memory limit the results are whole, or the limit is named") {
  const Shell shell;
  for (const std::string arguments :
       {"check examples/unet.onnxtxt --set height=100 --set width=75", "memory examples/detector.onnxtxt --set n=9",
        "explain examples/decoder.onnxtxt scores --json",
        "infer - --rules examples/vendor.rules -o - <examples/detector.onnxtxt"}) {
    const Outcome whole = shell.run("symshape " + arguments);
    Outcome outcome;
    int kilobytes = 0;
    for (; kilobytes < 4000; kilobytes += 8 + kilobytes / 8) {
      outcome = shell.run("symshape " + arguments + " --limit memory=" + std::to_string(kilobytes) + "K");
      if (outcome.status != 2) break;
      CHECK(outcome.err.c_str() == Contains("--limit memory"));
    }
    CHECK(kilobytes > 0);
    CHECK(outcome.status == whole.status);
    CHECK(outcome.out == whole.out);
  }
}

TEST_CASE("what the command holds at once shares one limit") {
  const Shell shell;
  // Every node gives a new shape, so each inference takes more memory than loading does.
  std::string nodes;
  for (int i = 0; i < 2000; ++i)
    nodes += std::string("v").append(std::to_string(i + 1)) + " = Concat<axis=0>(v0, v" + std::to_string(i) + ")\n";
  shell.write_graph("long.txt", "(float[n] v0) => (v2000) {" + nodes + "}");
  REQUIRE(shell.run("symshape infer long.txt -q -o long.onnx").status == 0);
  const auto least_kilobytes = [&](const std::string& arguments) {
    int refused = 0;
    int enough = 16384;
    while (enough - refused > 16) {
      const int middle = (refused + enough) / 2;
      const bool fits =
          shell.run("symshape " + arguments + " -q --limit memory=" + std::to_string(middle) + "K").status == 0;
      (fits ? enough : refused) = middle;
    }
    return enough;
  };
  CHECK(least_kilobytes("check long.onnx --set n=1") > least_kilobytes("check long.onnx") + 16);
}

}  // namespace
}  // namespace symshape::test
