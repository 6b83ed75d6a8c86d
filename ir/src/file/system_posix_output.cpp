// The calls to a POSIX system that write.
#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <cerrno>
#include <cstdio>

#include "file/system.hpp"
#include "symshape/detail/text.hpp"

namespace symshape::detail {
namespace {

constexpr size_t largest_write = size_t{1} << 30;  // some systems refuse more

// The system takes the umask, or the folder's default ACL, from this.
mode_t creation_mode(Readers readers) { return readers == Readers::owner_alone ? 0600 : 0666; }

bool path_of_descriptor(const Descriptor& file, PathBuffer& path) {
  return path.join({"/proc/self/fd/", Decimal(file.get())});
}

// True if neither file has an ACL afterwards, so that the mode says who has access. The entries of an ACL speak of the
// file's group, and so are of no use under another.
bool copy_acl([[maybe_unused]] const char* path, [[maybe_unused]] const Descriptor& file,
              [[maybe_unused]] bool has_same_group, [[maybe_unused]] Arena& scratch) {
#ifdef __linux__
  constexpr const char* posix_acl = "system.posix_acl_access";
  const auto has_none = [] { return errno == ENODATA || errno == ENOTSUP; };
  for (const char* name : {posix_acl, "system.nfs4_acl"}) {
    const ssize_t size = ::getxattr(path, name, nullptr, 0);
    if (size < 0 && has_none()) continue;
    const std::span<char> acl = scratch.make_array<char>(size > 0 ? static_cast<size_t>(size) : 0);
    if (has_same_group && !acl.empty() && ::getxattr(path, name, acl.data(), acl.size()) == size) {
      ::fsetxattr(file.get(), name, acl.data(), acl.size(), 0);
    }
    return false;
  }
  // What the file inherited from its folder would come into force with the mode.
  return ::fremovexattr(file.get(), posix_acl) == 0 || has_none();
#else
  return true;
#endif
}

}  // namespace

bool open_stream(const char* path, Descriptor& file) {
  if (is_standard_stream(path)) {
    file.reset(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  } else {
    const bool is_regular = facts_of(path).value_or(FileFacts()).is_regular;
    file.reset(::open(path, O_WRONLY | (is_regular ? O_APPEND : 0) | O_CLOEXEC | O_NOCTTY));
  }
  return static_cast<bool>(file);
}

bool may_write(const char* path) { return ::faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0; }

uint64_t process_number() { return static_cast<uint64_t>(::getpid()); }

bool create_file(const char* path, Readers readers, Descriptor& file) {
  file.reset(::open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, creation_mode(readers)));
  return static_cast<bool>(file);
}

bool create_nameless_file([[maybe_unused]] const char* folder, [[maybe_unused]] Readers readers, Descriptor& file) {
#ifdef O_TMPFILE
  file.reset(::open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, creation_mode(readers)));
  // Without /proc it could never get a name.
  PathBuffer path;
  if (file && !(path_of_descriptor(file, path) && ::access(path.c_str(), F_OK) == 0)) file.reset(-1);
#endif
  return static_cast<bool>(file);
}

bool name_file(const Descriptor& file, const char* path) {
  PathBuffer own;
  return path_of_descriptor(file, own) && ::linkat(AT_FDCWD, own.c_str(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

// Any step may be denied, to this user or on this file system. The file is then still good, and open to fewer.
void copy_access(const char* path, const Descriptor& file, Arena& scratch) {
  struct stat old{};
  if (::stat(path, &old) != 0) return;
  const bool has_same_group = ::fchown(file.get(), old.st_uid, old.st_gid) == 0 ||
                              ::fchown(file.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
  const mode_t for_owner = old.st_mode & S_IRWXU;
  ::fchmod(file.get(), for_owner);
  if (!copy_acl(path, file, has_same_group, scratch)) return;
  // Under another group, anyone may have moved into it or out of it, and so gets only what both had: 0664 becomes 0644.
  const mode_t for_both = old.st_mode >> 3 & old.st_mode & S_IRWXO;
  ::fchmod(file.get(), has_same_group ? old.st_mode & 0777 : for_owner | for_both << 3 | for_both);
}

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        ::write(file.get(), bytes.data(), bytes.size() < largest_write ? bytes.size() : largest_write);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return false;
    bytes.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

bool flush_to_disk(const Descriptor& file) { return ::fsync(file.get()) == 0 || errno == EINVAL; }

bool replace_file(const char* target, const char* replacement) { return std::rename(replacement, target) == 0; }

void remove_file(const char* path) { ::unlink(path); }

}  // namespace symshape::detail
#endif
