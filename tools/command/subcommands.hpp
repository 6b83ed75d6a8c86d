#pragma once

#include "console.hpp"

namespace symshape::command {

ExitStatus run_infer(Console& console);
ExitStatus run_show(Console& console);
ExitStatus run_check(Console& console);
ExitStatus run_explain(Console& console);
ExitStatus run_memory(Console& console);
ExitStatus run_ops(Console& console);

/// Of one subcommand, or of all if it is null.
void print_help(Stream& stream, const Subcommand* subcommand);

/// A pattern with `*` or `?` must match the whole name; any other, a part of it.
bool matches(std::string_view pattern, std::string_view name);

}  // namespace symshape::command
