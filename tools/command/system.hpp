// Every call that the command makes to the operating system, beside those of the library.
#pragma once

#include <cstdio>
#include <optional>
#include <span>
#include <string>

#include "symshape/file.hpp"

namespace symshape::command {

/// What the system's entry point calls, with the words after the program's name. By then the standard streams are
/// binary, and a signal that ends the process first removes the temporary name of a GuardedOutput.
int run_command(std::span<char* const> words);

/// Whether it is a terminal that takes escape sequences.
bool shows_colour(std::FILE* file);

/// A mapped file that is written to can fault or crash its reader. From now on, a crash after this file has changed
/// prints these texts to standard output and standard error, and exits with `trouble`.
void watch_input(const char* path, std::string last_output, std::string last_error);
bool input_has_changed();

/// An OutputFile that no signal leaves half done. There is one at a time.
class GuardedOutput {
 public:
  /// Throws a Failure.
  GuardedOutput(const Model& source, const char* path);
  GuardedOutput(const GuardedOutput&) = delete;
  GuardedOutput& operator=(const GuardedOutput&) = delete;
  ~GuardedOutput();

  OutputFile* operator->() { return &*file_; }
  Status commit();

 private:
  std::optional<OutputFile> file_;
};

}  // namespace symshape::command
