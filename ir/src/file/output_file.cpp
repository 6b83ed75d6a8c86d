#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "file/system.hpp"
#include "symshape/detail/text.hpp"
#include "symshape/file.hpp"

namespace symshape {
namespace {

constexpr int most_links_followed = 40;
constexpr int most_temporary_names = 1000;
constexpr size_t largest_write = size_t{1} << 30;  // some systems refuse more

// Unlike realpath(), it also follows a link to a file that does not exist yet.
bool follow_final_links(detail::PathBuffer& path) {
  char text[PATH_MAX];
  for (int links = 0; links < most_links_followed; ++links) {
    const ssize_t size = ::readlink(path.c_str(), text, sizeof text);
    if (size < 0) return true;
    const std::string_view target(text, static_cast<size_t>(size));
    if (!path.join({target.starts_with('/') ? "" : detail::folder_of(path.view()), target})) return false;
  }
  errno = ELOOP;
  return false;
}

}  // namespace

struct OutputFile::State {
  explicit State(const Memory& memory) : arena(memory) {}
  ~State() { discard(); }

  /// Notes errno, if this is the first failure.
  bool fail(std::string_view action) {
    if (status.ok()) status = detail::system_failure(name, action, errno);
    return false;
  }

  bool open(const char* path) {
    if (detail::is_standard_stream(path)) {
      file.reset(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
      return file || fail("write");
    }
    struct stat old{};
    const bool exists = ::stat(path, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || detail::names_descriptor(path))) {
      file.reset(::open(path, O_WRONLY | (S_ISREG(old.st_mode) ? O_APPEND : 0) | O_CLOEXEC | O_NOCTTY));
      return file || fail("write");
    }
    // Renaming would get around a file's write protection.
    if (exists ? ::faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 : errno != ENOENT) return fail("write");
    if (!target.join({path}) || !follow_final_links(target) || !open_temporary(exists ? 0600 : 0666))
      return fail("write");
    if (exists) {
      // Either may be denied, to this user or on this file system, and the file is then still good.
      [[maybe_unused]] const int owned = ::fchown(file.get(), old.st_uid, old.st_gid);
      ::fchmod(file.get(), old.st_mode & 0777);
    }
    return true;
  }

  // mkstemp() is of no use here: it ignores the umask, which cannot be read without changing it.
  bool open_temporary(mode_t mode) {
    for (int attempt = 0; attempt < most_temporary_names; ++attempt) {
      if (!temporary.join({detail::folder_of(target.view()), ".symshape-", detail::Decimal(::getpid()), "-",
                           detail::Decimal(attempt), ".tmp"})) {
        break;
      }
      file.reset(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
      if (file || errno != EEXIST) break;
    }
    return has_temporary = static_cast<bool>(file);
  }

  bool write(const char* bytes, size_t size) {
    while (size > 0 && status.ok()) {
      const ssize_t count = ::write(file.get(), bytes, size < largest_write ? size : largest_write);
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) return fail("write");
      bytes += count;
      size -= static_cast<size_t>(count);
    }
    return status.ok();
  }

  void commit() {
    if (status.ok() && has_temporary && ::fsync(file.get()) != 0 && errno != EINVAL) fail("write");
    if (!file.reset(-1)) fail("write");
    if (status.ok() && has_temporary)
      has_temporary = std::rename(temporary.c_str(), target.c_str()) != 0 && !fail("replace");
    discard();
  }

  void discard() {
    if (std::exchange(has_temporary, false)) ::unlink(temporary.c_str());
  }

  detail::Arena arena;
  std::string_view name;
  detail::Descriptor file;
  detail::PathBuffer target;
  detail::PathBuffer temporary;
  bool has_temporary = false;
  Status status;
};

Result<OutputFile> OutputFile::create(const char* path, const Memory& memory) {
  if (!path || !*path) return Status(Code::invalid_argument, {"the path is empty"});
  OutputFile output(detail::create<State>(memory));
  State* const state = output.state_;
  if (!state) return detail::out_of_memory();
  state->name = detail::is_standard_stream(path) ? "standard output" : state->arena.copy(std::string_view(path));
  if (state->arena.failed()) return state->arena.status();
  if (!state->open(path)) return state->status;
  return output;
}

OutputFile::OutputFile(OutputFile&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}

OutputFile& OutputFile::operator=(OutputFile&& other) noexcept {
  detail::destroy(std::exchange(state_, std::exchange(other.state_, nullptr)));
  return *this;
}

OutputFile::~OutputFile() { detail::destroy(state_); }

Sink OutputFile::sink() {
  const auto write = [](void* state, const void* bytes, size_t size) {
    return state && static_cast<State*>(state)->write(static_cast<const char*>(bytes), size);
  };
  return {write, state_};
}

Status OutputFile::status() const {
  return state_ ? state_->status : Status(Code::invalid_argument, {"the file was moved"});
}

Status OutputFile::commit() {
  if (state_) state_->commit();
  return status();
}

}  // namespace symshape
