#include "spoilage.hpp"

#include "memory_budget.hpp"
#include "system.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

// It holds nothing that JSON or a terminal needs escaped.
constexpr const char* changed_model = "the model's file was changed while it was being read";

}  // namespace

void watch_model(Console& console, const char* path) {
  std::string output;
  std::string error = concat({"error: ", changed_model, "\n"});
  if (console.arguments.json) (&console.results() == &console.out ? output : error) = console.io_report(changed_model);
  watch_input(path, std::move(output), std::move(error));
}

std::optional<Failure> spoilage() {
  if (input_has_changed()) return Failure{Code::io, changed_model};
  if (!memory_limit_was_reached()) return {};
  return Failure{Code::out_of_memory, "out of memory: the memory limit was reached; see --limit memory"};
}

void throw_if_spoiled() {
  if (const std::optional<Failure> failure = spoilage()) throw Failure(*failure);
}

}  // namespace symshape::command
