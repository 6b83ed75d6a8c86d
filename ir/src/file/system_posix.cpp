// The calls to a POSIX system that read.
#ifndef _WIN32
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "file/system.hpp"
#include "symshape/detail/text.hpp"

namespace symshape::detail {
namespace {

// strerror_r returns the text in the GNU library, and a code elsewhere.
[[maybe_unused]] const char* error_words(const char* result, const char* /*buffer*/) { return result; }
[[maybe_unused]] const char* error_words(int result, const char* buffer) {
  return result == 0 ? buffer : "unknown error";
}

FileFacts facts_from(const struct stat& facts) {
#ifdef __APPLE__
  const timespec& written = facts.st_mtimespec;
#else
  const timespec& written = facts.st_mtim;
#endif
  return {S_ISREG(facts.st_mode),
          S_ISDIR(facts.st_mode),
          static_cast<uint64_t>(facts.st_dev),
          facts.st_ino,
          static_cast<uint64_t>(facts.st_size),
          written.tv_sec,
          written.tv_nsec};
}

}  // namespace

bool Descriptor::reset(int number) {
  const int earlier = std::exchange(number_, number);
  return earlier < 0 || ::close(earlier) == 0 || errno == EINTR;
}

bool PathBuffer::resolve(const char* path) {
  if (::realpath(path, text_)) return true;
  text_[0] = '\0';
  return false;
}

bool PathBuffer::follow_final_links() {
  constexpr int most_links_followed = 40;
  char text[PATH_MAX];
  for (int links = 0; links < most_links_followed; ++links) {
    const ssize_t size = ::readlink(text_, text, sizeof text);
    if (size < 0) return true;
    const std::string_view target(text, static_cast<size_t>(size));
    if (!join({target.starts_with('/') ? "" : folder_of(view()), target})) return false;
  }
  errno = ELOOP;
  return false;
}

std::optional<FileFacts> facts_of(const char* path) {
  struct stat facts{};
  return ::stat(path, &facts) == 0 ? std::optional(facts_from(facts)) : std::nullopt;
}

std::optional<FileFacts> facts_of(const Descriptor& file) {
  struct stat facts{};
  return ::fstat(file.get(), &facts) == 0 ? std::optional(facts_from(facts)) : std::nullopt;
}

bool names_descriptor(std::string_view path) {
  return path == "/dev/stdin" || path == "/dev/stdout" || path == "/dev/stderr" || starts_with(path, "/dev/fd/") ||
         starts_with(path, "/proc/self/fd/");
}

bool is_rooted(std::string_view path) { return path.starts_with('/'); }

bool may_name_other_machine(std::string_view /*path*/) { return false; }

std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "./" : slice(path, 0, slash + 1);
}

Status system_failure(std::string_view path, std::string_view action, int error) {
  char buffer[128];
  return {Code::io, {path, ": cannot ", action, ": ", error_words(::strerror_r(error, buffer, sizeof buffer), buffer)}};
}

bool open_for_reading(const char* path, Descriptor& file) {
  file.reset(is_standard_stream(path) ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                      : ::open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY));
  return static_cast<bool>(file);
}

bool open_regular_file(const char* path, Descriptor& file) {
  file.reset(::open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY));
  return static_cast<bool>(file);
}

std::optional<size_t> read_some(const Descriptor& file, std::span<char> out) {
  for (;;) {
    const ssize_t count = ::read(file.get(), out.data(), out.size());
    if (count >= 0) return static_cast<size_t>(count);
    if (errno != EINTR) return std::nullopt;
  }
}

bool read_exactly(const Descriptor& file, uint64_t offset, std::span<std::byte> out) {
  while (!out.empty()) {
    errno = EIO;  // for a file that has shrunk
    const ssize_t count = ::pread(file.get(), out.data(), out.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    out = out.subspan(static_cast<size_t>(count));
    offset += static_cast<uint64_t>(count);
  }
  return true;
}

std::string_view map_file(const Descriptor& file, size_t size) {
  const void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  return start == MAP_FAILED ? std::string_view() : std::string_view(static_cast<const char*>(start), size);
}

void unmap_file(std::string_view bytes) { ::munmap(const_cast<char*>(bytes.data()), bytes.size()); }

void release_pages([[maybe_unused]] std::string_view bytes) {
#ifdef MADV_DONTNEED
  const size_t before = reinterpret_cast<uintptr_t>(bytes.data()) % static_cast<size_t>(::sysconf(_SC_PAGESIZE));
  ::madvise(const_cast<char*>(bytes.data() - before), before + bytes.size(), MADV_DONTNEED);
#endif
}

}  // namespace symshape::detail
#endif
