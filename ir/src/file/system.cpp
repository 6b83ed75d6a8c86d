// What is the same on every operating system.
#include "file/system.hpp"

#include <cerrno>
#include <cstring>

#include "symshape/detail/same_file.hpp"
#include "symshape/detail/text.hpp"
#include "symshape/file.hpp"

namespace symshape {
namespace detail {

bool PathBuffer::join(std::initializer_list<std::string_view> parts) {
  size_t size = 0;
  for (const std::string_view part : parts) {
    if (part.size() >= sizeof text_ - size) {
      text_[0] = '\0';
      errno = ENAMETOOLONG;
      return false;
    }
    if (!part.empty()) std::memmove(text_ + size, part.data(), part.size());
    size += part.size();
  }
  text_[size] = '\0';
  return true;
}

bool is_same_file(const char* one, const char* other) {
  if (is_standard_stream(one) || is_standard_stream(other)) return false;
  const std::optional<FileFacts> first = facts_of(one);
  const std::optional<FileFacts> second = facts_of(other);
  return first && second && first->is_regular && second->is_regular && first->is_same_file(*second);
}

Status open_input(const char* path, Descriptor& file) {
  if (!path || !*path) return {Code::invalid_argument, {"the path is empty"}};
  const std::optional<FileFacts> facts = open_for_reading(path, file) ? facts_of(file) : std::nullopt;
  if (!facts) return system_failure(input_name(path), "open", errno);
  if (facts->is_folder) return {Code::io, {input_name(path), ": is a folder, not a file"}};
  return {};
}

Result<Bytes> read_to_end(const Descriptor& file, std::string_view name, const Memory& memory) {
  Arena arena(memory);
  Vec<char> contents(arena);
  for (char piece[8192];;) {
    const std::optional<size_t> count = read_some(file, piece);
    if (!count) return system_failure(name, "read", errno);
    if (*count == 0) break;
    if (!contents.append({piece, *count})) {
      return Status(Code::out_of_memory, {name, ": ", arena.status().message()});
    }
  }
  Result<Bytes> bytes = Bytes::copy({contents.data(), contents.size()}, arena.remaining());
  if (!bytes) return Status(bytes.status().code(), {name, ": ", bytes.status().message()});
  return bytes;
}

}  // namespace detail

Result<Bytes> read_file(const char* path, const Memory& memory) {
  detail::Descriptor file;
  if (const Status status = detail::open_input(path, file); !status.ok()) return status;
  return detail::read_to_end(file, detail::input_name(path), memory);
}

}  // namespace symshape
