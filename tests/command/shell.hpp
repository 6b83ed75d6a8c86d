// Runs the built command as a user would.
#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace symshape::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// A temporary folder that has the project's `examples`, with `symshape` on the path.
class Shell {
 public:
  Shell();
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell();

  Outcome run(const std::string& script) const;
  /// Checks that the script exits with this status, and that its standard error holds the words.
  void check_failure(const std::string& script, int status, std::string_view words) const;

  void write(const std::string& name, std::string_view contents) const;
  /// A text model at opset 17, from its inputs on.
  void write_graph(const std::string& name, const std::string& graph) const;
  std::string read(const std::string& name) const;
  bool has(const std::string& name) const { return std::filesystem::exists(folder_ / name); }

 private:
  std::filesystem::path folder_;
};

std::string read_text(const std::filesystem::path& path);

}  // namespace symshape::test
