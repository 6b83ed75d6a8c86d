#include "console.hpp"

#include "json_parts.hpp"
#include "spoilage.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

// It changes only when a member is removed or changes its meaning.
constexpr int json_layout_version = 1;

ExitStatus exit_status_of(Code code) {
  return code == Code::contradiction || code == Code::rejected || code == Code::overflow ? refusal : trouble;
}

std::string_view name_of(Code code) {
  switch (code) {
    case Code::invalid_argument: return "invalid_argument";
    case Code::invalid_model: return "invalid_model";
    case Code::limit: return "limit";
    case Code::out_of_memory: return "out_of_memory";
    case Code::io: return "io";
    case Code::contradiction: return "contradiction";
    case Code::rejected: return "rejected";
    case Code::overflow: return "overflow";
    case Code::ok: break;
  }
  return "ok";
}

void write_error(Json& json, const std::optional<Failure>& verdict) {
  if (!verdict) {
    json.null();
    return;
  }
  json.object([&] {
    json.key("code").value(name_of(verdict->code));
    json.key("message").value(verdict->message);
  });
}

}  // namespace

void Console::warn(std::string text, Node node) {
  if (!arguments.quiet && !(arguments.json && &results() == &err)) err.line({{"warning: ", Style::warning}, text});
  messages.push_back({Diagnostic::Severity::warning, std::move(text), node});
}

void Console::error(std::string text, Node node) {
  if (has_begun_report_ || !(arguments.json && &results() == &err)) err.line({{"error: ", Style::error}, text});
  messages.push_back({Diagnostic::Severity::error, std::move(text), node});
}

void Console::note(std::string_view text) {
  if (!arguments.quiet && !arguments.json) err.line({{"note: ", Style::heading}, text});
}

ExitStatus Console::report(const std::function<void(Stream&)>& as_text, const std::function<void(Json&)>& as_json,
                           const std::optional<Failure>& verdict) {
  throw_if_spoiled();
  return print_report(as_text, as_json, verdict);
}

ExitStatus Console::print_report(const std::function<void(Stream&)>& as_text, const std::function<void(Json&)>& as_json,
                                 const std::optional<Failure>& verdict) {
  has_begun_report_ = true;
  const ExitStatus status = verdict ? exit_status_of(verdict->code) : success;
  if (!arguments.json) {
    if (!arguments.quiet) as_text(results());
    return status;
  }
  Json json([&](std::string_view line) { results().write(line); });
  json.object([&] {
    json.key("version").value(json_layout_version);
    json.key("command").value(arguments.subcommand ? std::optional(arguments.subcommand->name) : std::nullopt);
    json.key("status").value(int{status});
    write_error(json.key("error"), verdict);
    json.key("diagnostics").objects(messages, [&](const Message& message) {
      json.key("severity").value(message.severity == Diagnostic::Severity::error ? "error" : "warning");
      json.key("text").value(message.text);
      write_node(json.key("node"), message.node);
    });
    as_json(json);
  });
  return status;
}

ExitStatus Console::report(const Failure& failure) {
  // A second report would follow a part of the first.
  if (has_begun_report_) return exit_status_of(failure.code);
  return print_report([](Stream&) {}, [](Json&) {}, failure);
}

std::string Console::io_report(std::string_view message) const {
  return concat({R"({"version": )", std::to_string(json_layout_version), R"(, "command": ")",
                 arguments.subcommand->name, R"(", "status": 2, "error": {"code": "io", "message": ")", message,
                 R"("}, "diagnostics": [{"severity": "error", "text": ")", message, R"(", "node": null}]})", "\n"});
}

}  // namespace symshape::command
