// The command line.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "failure.hpp"
#include "symshape/fold.hpp"
#include "symshape/generate.hpp"
#include "symshape/load_options.hpp"
#include "symshape/options.hpp"
#include "symshape/plan.hpp"

namespace symshape::command {

struct Console;
struct Subcommand;

/// Its texts point into the process's arguments.
struct Arguments {
  const Subcommand* subcommand = nullptr;
  std::vector<const char*> operands;
  const char* output = nullptr;

  std::vector<SymbolSize> sizes;
  std::vector<InputShape> input_shapes;
  std::vector<InputValue> input_values;
  std::vector<std::string_view> assumptions;
  std::vector<std::string_view> forbidden;
  std::vector<std::string_view> dynamic_names;
  std::vector<const char*> rule_files;
  std::vector<const char*> data_folders;
  Options inference;  // without the lists above
  FoldOptions folding;
  std::vector<SymbolRange> ranges;
  std::vector<SymbolSize> usual_sizes;  // as the ranges; the high end unless one is given
  PlanOptions planning;                 // without the ranges: see Job::plan_options()
  std::string_view prefix = GenerateOptions().prefix;
  LoadLimits load_limits;
  Memory memory;  // only its limit is used: see memory_budget.hpp

  bool require_complete = false;
  bool used_by = false;  // the operands of `ops` are models
  bool json = false;
  bool verbose = false;
  bool quiet = false;
  bool help = false;
  bool version = false;

  bool writes_model_to_stdout() const { return output && std::string_view(output) == "-"; }
};

struct Subcommand {
  std::string_view name;
  std::string_view operands;
  size_t least_operands;
  size_t most_operands;
  std::string_view summary;
  std::string_view details;
  std::string_view examples;
  ExitStatus (*run)(Console& console);
};

struct Option {
  std::string_view name;
  char letter;             // or 0
  std::string_view value;  // as the help names it; empty for a switch
  std::string_view summary;
  void (*apply)(Arguments& arguments, const char* value);
};

std::span<const Subcommand> subcommands();
std::span<const Option> options();
bool applies_to(const Option& option, const Subcommand& subcommand);

/// It reads every word before it throws the first Failure, so that `--json` applies to that too.
void parse_arguments(std::span<char* const> words, Arguments& arguments);

}  // namespace symshape::command
