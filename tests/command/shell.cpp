#include "shell.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace symshape::test {

namespace fs = std::filesystem;

Shell::Shell() {
  const char* command = std::getenv("SYMSHAPE_COMMAND");
  REQUIRE_MESSAGE(command, "SYMSHAPE_COMMAND must name the built command");
  std::string name = fs::temp_directory_path() / "symshape-test-XXXXXX";
  REQUIRE(mkdtemp(name.data()));
  folder_ = name;
  fs::copy("examples", folder_ / "examples", fs::copy_options::recursive);
  fs::create_directory(folder_ / "tools");
  fs::create_symlink(fs::absolute(command), folder_ / "tools/symshape");
  fs::create_symlink(fs::absolute(command), folder_ / "tools/run");
}

Shell::~Shell() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Outcome Shell::run(const std::string& script) const {
  write(".script", script);
  const std::string line =
      "cd '" + folder_.string() + R"(' && PATH="$PWD/tools:$PATH" sh .script </dev/null >.out 2>.err)";
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

void Shell::check_failure(const std::string& script, int status, std::string_view words) const {
  const Outcome outcome = run(script);
  INFO(script, "\n", outcome.err);
  CHECK(outcome.status == status);
  CHECK(outcome.err.find(words) != std::string::npos);
}

void Shell::write(const std::string& name, std::string_view contents) const {
  std::ofstream(folder_ / name, std::ios::binary) << contents;
}

void Shell::write_graph(const std::string& name, const std::string& graph) const {
  write(name, R"(<ir_version: 8, opset_import: ["" : 17, "vendor" : 1]> g )" + graph);
}

std::string Shell::read(const std::string& name) const { return read_text(folder_ / name); }

std::string read_text(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace symshape::test
