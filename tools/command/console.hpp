// Where results and diagnostics go, in the form that the arguments ask for.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "json.hpp"
#include "symshape/report.hpp"
#include "terminal.hpp"

namespace symshape::command {

struct Console {
  struct Message {
    Diagnostic::Severity severity;
    std::string text;
    Node node;
  };

  /// These go to standard error at once, and into the JSON report.
  void warn(std::string text, Node node = {});
  void error(std::string text, Node node = {});
  /// Advice that follows an error.
  void note(std::string_view text);

  /// Standard output, unless the model goes there.
  Stream& results() { return arguments.writes_model_to_stdout() ? err : out; }

  /// Prints the results in one of their two forms, or not at all under -q. `verdict` is the error of the JSON report.
  ExitStatus report(const std::function<void(Stream&)>& as_text, const std::function<void(Json&)>& as_json,
                    const std::optional<Failure>& verdict = {});
  /// Reports a failure that leaves no results. Its message must have been printed.
  ExitStatus report(const Failure& failure);
  /// The JSON report of a failure with Code::io, for where no Json can run. The message must need no escaping.
  std::string io_report(std::string_view message) const;

  Arguments arguments;
  Stream out{stdout};
  Stream err{stderr};
  std::vector<Message> messages;  // their nodes are valid while the model is

 private:
  ExitStatus print_report(const std::function<void(Stream&)>& as_text, const std::function<void(Json&)>& as_json,
                          const std::optional<Failure>& verdict);

  bool has_begun_report_ = false;
};

}  // namespace symshape::command
