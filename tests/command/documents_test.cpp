// Runs the `$ ` lines of the documents' code blocks, and compares what follows them. A line `...` stands for any lines.
#include <span>
#include <sstream>
#include <vector>

#include "shell.hpp"

namespace symshape::test {
namespace {

using Lines = std::vector<std::string>;

struct Example {
  std::string command;
  Lines output;
};

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

bool is_runnable(std::string_view command) {
  return command.starts_with("symshape ") || command.starts_with("tools/run ") ||
         command.starts_with("cat examples/") || command == "echo $?";
}

std::vector<Example> examples_in(const std::string& page) {
  std::vector<Example> examples;
  bool is_in_example = false;
  for (const std::string& line : lines_of(read_text(page))) {
    if (line.starts_with("$ ") || line.starts_with("```")) {
      is_in_example = line[0] == '$' && is_runnable(line.substr(2));
      if (is_in_example) examples.push_back({line.substr(2), {}});
    } else if (is_in_example) {
      examples.back().output.push_back(line);
    }
  }
  return examples;
}

bool agrees(std::span<const std::string> expected, std::span<const std::string> actual) {
  if (expected.empty()) return actual.empty();
  const size_t indent = expected[0].find_first_not_of(' ');
  if (indent != std::string::npos && expected[0].substr(indent) == "...") {
    return agrees(expected.subspan(1), actual) || (!actual.empty() && agrees(expected, actual.subspan(1)));
  }
  return !actual.empty() && expected[0] == actual[0] && agrees(expected.subspan(1), actual.subspan(1));
}

size_t check_page(const std::string& page) {
  const Shell shell;
  const std::vector<Example> examples = examples_in(page);
  int status = 0;
  for (const Example& example : examples) {
    const Outcome outcome = shell.run("exec 2>&1; (exit " + std::to_string(status) + "); " + example.command);
    status = outcome.status;
    INFO(page, ": $ ", example.command, "\n", outcome.out);
    CHECK(agrees(example.output, lines_of(outcome.out)));
  }
  return examples.size();
}

TEST_CASE("the documents' examples print what they show") {
  CHECK(check_page("docs/command.md") > 0);
  CHECK(check_page("docs/cost.md") > 0);
  CHECK(check_page("docs/ranges.md") > 0);
  CHECK(check_page("docs/folding.md") > 0);
  CHECK(check_page("docs/formulas.md") > 0);
  CHECK(check_page("docs/generating.md") > 0);
  CHECK(check_page("docs/json.md") > 0);
  CHECK(check_page("docs/planning.md") > 0);
  CHECK(check_page("docs/report.md") > 0);
  CHECK(check_page("README.md") > 0);
}

}  // namespace
}  // namespace symshape::test
