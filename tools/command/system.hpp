// Every call that the command makes to the operating system, beside those of the library.
#pragma once

#include <cstdio>
#include <optional>
#include <string>

#include "symshape/file.hpp"

namespace symshape::command {

bool is_terminal(std::FILE* file);

/// From now on, a signal that ends the process first removes the temporary name of a GuardedOutput.
void handle_signals();
/// Whether both paths lead to one regular file.
bool is_same_file(const char* one, const char* other);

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

 private:
  std::optional<OutputFile> file_;
};

}  // namespace symshape::command
