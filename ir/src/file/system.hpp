// Every call that the library makes to the operating system. A function that returns false leaves the reason in errno.
// Paths are UTF-8 on Windows.
#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "symshape/bytes.hpp"
#include "symshape/detail/arena.hpp"
#include "symshape/status.hpp"

namespace symshape::detail {

/// Closes a file descriptor, or a handle of Windows, which has 32 bits that count. A negative one is none.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(-1); }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  /// False if closing the earlier one failed.
  bool reset(int number);

 private:
  int number_ = -1;
};

#ifdef _WIN32
inline constexpr size_t path_capacity = 4096;
#else
inline constexpr size_t path_capacity = PATH_MAX;
#endif

/// A path that ends in a zero byte.
class PathBuffer {
 public:
  PathBuffer() { text_[0] = '\0'; }

  const char* c_str() const { return text_; }
  std::string_view view() const { return text_; }
  /// Only the first part may lie in this buffer, and only at its start.
  bool join(std::initializer_list<std::string_view> parts);
  /// Becomes the absolute path, without links and with forward slashes, of a file that exists.
  bool resolve(const char* path);
  /// Unlike resolve(), it also follows a link to a file that does not exist yet; on Windows that fails.
  bool follow_final_links();

 private:
  char text_[path_capacity];
};

struct FileFacts {
  bool is_regular = false;
  bool is_folder = false;
  uint64_t device = 0;
  uint64_t number = 0;
  uint64_t size = 0;
  int64_t written_second = 0;
  int64_t written_nanosecond = 0;

  bool is_same_file(const FileFacts& other) const { return device == other.device && number == other.number; }
  bool operator==(const FileFacts&) const = default;
};

/// Of the file that a path leads to. Absent on failure.
std::optional<FileFacts> facts_of(const char* path);
std::optional<FileFacts> facts_of(const Descriptor& file);

inline bool is_standard_stream(const char* path) { return std::string_view(path) == "-"; }
/// Whether the path is one such as /dev/stdout, which stands for a file that is open already and lies in no folder.
bool names_descriptor(std::string_view path);
/// Whether it names its own root or drive, so that it cannot follow a folder.
bool is_rooted(std::string_view path);
/// As \\host\share does on Windows, where only to look it up would send that host the user's credentials.
bool may_name_other_machine(std::string_view path);
/// Up to and including the last separator, or "./".
std::string_view folder_of(std::string_view path);

/// Code::io, with "PATH: cannot ACTION: " and the system's words for the error.
Status system_failure(std::string_view path, std::string_view action, int error);

/// Opens a file, or a copy of standard input. On Windows nobody can write to the file while it is open.
bool open_for_reading(const char* path, Descriptor& file);
/// The same, but a folder is refused.
Status open_input(const char* path, Descriptor& file);
/// For a path without links that named a regular file just now. It neither waits nor follows a link if that has
/// changed.
bool open_regular_file(const char* path, Descriptor& file);
/// The number of bytes, which is 0 at the end. Absent on failure.
std::optional<size_t> read_some(const Descriptor& file, std::span<char> out);
bool read_exactly(const Descriptor& file, uint64_t offset, std::span<std::byte> out);
/// Empty on failure.
std::string_view map_file(const Descriptor& file, size_t size);
void unmap_file(std::string_view bytes);
/// For bytes in a file's mapping: they stop counting as resident, and are read from the file again if they are needed.
void release_pages(std::string_view bytes);
/// Reads up to the end.
Result<Bytes> read_to_end(const Descriptor& file, std::string_view name, const Memory& memory);
/// For messages.
inline std::string_view input_name(const char* path) { return is_standard_stream(path) ? "standard input" : path; }

// Writing

enum class Readers : uint8_t { owner_alone, as_for_new_files };

/// For standard output, a device, a pipe, or a file that is open already.
bool open_stream(const char* path, Descriptor& file);
bool may_write(const char* path);
uint64_t process_number();
/// Fails with EEXIST if the name is taken.
bool create_file(const char* path, Readers readers, Descriptor& file);
/// A file that vanishes with the process unless it is named. Not every system or file system has them.
bool create_nameless_file(const char* folder, Readers readers, Descriptor& file);
/// Fails with EEXIST if the name is taken.
bool name_file(const Descriptor& file, const char* path);
/// Opens a file that is its owner's alone to those who may use the one at `path`, as far as that lets no other in.
void copy_access(const char* path, const Descriptor& file, Arena& scratch);
bool write_all(const Descriptor& file, std::string_view bytes);
bool flush_to_disk(const Descriptor& file);
bool replace_file(const char* target, const char* replacement);
/// Safe in a signal handler.
void remove_file(const char* path);

}  // namespace symshape::detail
