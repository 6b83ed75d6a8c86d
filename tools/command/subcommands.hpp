#pragma once

#include "console.hpp"

namespace symshape::command {

ExitStatus run_infer(Console& console);
ExitStatus run_show(Console& console);
ExitStatus run_check(Console& console);
ExitStatus run_check_ranges(Console& console);
ExitStatus run_explain(Console& console);
ExitStatus run_memory(Console& console);
ExitStatus run_fold(Console& console);
ExitStatus run_plan(Console& console);
ExitStatus run_generate(Console& console);
ExitStatus run_cost(Console& console);
ExitStatus run_report(Console& console);
ExitStatus run_ops(Console& console);

/// Of one subcommand, or of all if it is null.
void print_help(Stream& stream, const Subcommand* subcommand);

}  // namespace symshape::command
