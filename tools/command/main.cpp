#include <cerrno>
#include <cstring>
#include <new>

#include "memory_budget.hpp"
#include "spoilage.hpp"
#include "subcommands.hpp"
#include "system.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

ExitStatus fail(Console& console, const Failure& thrown) {
  const Failure failure = spoilage().value_or(thrown);
  console.error(failure.message);
  return console.report(failure);
}

ExitStatus run(Console& console, std::span<char* const> words) try {
  if (words.empty()) {
    print_help(console.err, nullptr);
    return trouble;
  }
  parse_arguments(words, console.arguments);
  if (console.arguments.help) {
    print_help(console.out, console.arguments.subcommand);
  } else if (console.arguments.version) {
    console.out.write("symshape " SYMSHAPE_VERSION "\n");
  } else {
    const MemoryLimit limit(console.arguments.memory.limit);
    const ExitStatus status = console.arguments.subcommand->run(console);
    throw_if_spoiled();
    return status;
  }
  return success;
} catch (const Failure& failure) {
  return fail(console, failure);
} catch (const std::bad_alloc&) {
  return fail(console, {Code::out_of_memory, "out of memory"});
}

}  // namespace

int run_command(std::span<char* const> words) {
  Console console;
  const ExitStatus status = run(console, words);
  const int error = console.out.flush();
  if (error == 0) return status;
  if (error != EPIPE) console.error(concat({"cannot write to standard output: ", std::strerror(error)}));
  return trouble;
}

}  // namespace symshape::command
