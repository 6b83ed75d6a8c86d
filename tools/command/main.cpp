#include <cerrno>
#include <csignal>
#include <cstring>
#include <new>

#include "subcommands.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

ExitStatus fail(Console& console, const Failure& failure) {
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
    return console.arguments.subcommand->run(console);
  }
  return success;
} catch (const Failure& failure) {
  return fail(console, failure);
} catch (const std::bad_alloc&) {
  return fail(console, {Code::out_of_memory, "out of memory"});
}

}  // namespace
}  // namespace symshape::command

int main(int argc, char** argv) {
  using namespace symshape::command;
  // Past a limit on file size, the write should fail and clean up after itself.
  std::signal(SIGXFSZ, SIG_IGN);
  Console console;
  const ExitStatus status = run(console, {argv + (argc > 0), argv + argc});
  const int error = console.out.flush();
  if (error == 0) return status;
  if (error != EPIPE) console.error(concat({"cannot write to standard output: ", std::strerror(error)}));
  return trouble;
}
