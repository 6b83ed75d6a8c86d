// What the file part needs of POSIX.
#pragma once

#include <climits>
#include <cstddef>
#include <initializer_list>
#include <string_view>

#include "symshape/bytes.hpp"
#include "symshape/status.hpp"

namespace symshape::detail {

/// Closes a file descriptor. A negative one is none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(-1); }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  /// False, with errno, if closing the earlier one failed.
  bool reset(int number);

 private:
  int number_;
};

/// A path that ends in a zero byte. Each change returns false, with errno, if it fails.
class PathBuffer {
 public:
  PathBuffer() { text_[0] = '\0'; }

  const char* c_str() const { return text_; }
  std::string_view view() const { return text_; }
  /// Only the first part may lie in this buffer, and only at its start.
  bool join(std::initializer_list<std::string_view> parts);
  /// Becomes the absolute path, without links, of a file that exists.
  bool resolve(const char* path);

 private:
  char text_[PATH_MAX];
};

inline bool is_standard_stream(const char* path) { return std::string_view(path) == "-"; }
/// Whether the path is one such as /dev/stdout, which stands for a file that is open already and lies in no folder.
bool names_descriptor(std::string_view path);
/// Up to and including the last slash, or "./".
std::string_view folder_of(std::string_view path);

/// Code::io, with "PATH: cannot ACTION: " and the system's words for the error.
Status system_failure(std::string_view path, std::string_view action, int error);

/// Opens a file, or a copy of standard input. A folder is refused.
Status open_input(const char* path, Descriptor& file);
/// Reads up to the end.
Result<Bytes> read_to_end(const Descriptor& file, std::string_view name, const Memory& memory);
/// For messages.
inline std::string_view input_name(const char* path) { return is_standard_stream(path) ? "standard input" : path; }

}  // namespace symshape::detail
