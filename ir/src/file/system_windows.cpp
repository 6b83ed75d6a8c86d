// The calls to Windows.
#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
// It needs the one above.
#include <sddl.h>
// In a build in one piece they would reach other files.
#undef near
#undef far
#ifdef _MSC_VER
#pragma comment(lib, "advapi32")
#endif

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "file/system.hpp"
#include "symshape/detail/text.hpp"

namespace symshape::detail {
namespace {

constexpr DWORD share_everything = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr size_t largest_transfer = size_t{1} << 24;  // network drives refuse much more

int errno_for(DWORD error) {
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return ENOENT;
    case ERROR_ACCESS_DENIED: return EACCES;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_PIPE_BUSY: return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_FILE_TOO_LARGE: return EFBIG;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT: return ENOMEM;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: return EPIPE;
    case ERROR_INVALID_HANDLE: return EBADF;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME: return EINVAL;
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER: return ENAMETOOLONG;
    default: return EIO;
  }
}

bool fail_with_errno(int error) {
  errno = error;
  return false;
}

/// Passes on whether a call succeeded, and puts its error in errno.
bool call_succeeded(bool result) { return result || fail_with_errno(errno_for(::GetLastError())); }

HANDLE handle_of(const Descriptor& file) { return LongToHandle(file.get()); }

bool keep_handle(HANDLE handle, Descriptor& file) {
  if (!call_succeeded(handle && handle != INVALID_HANDLE_VALUE)) return false;
  file.reset(HandleToLong(handle));
  return true;
}

bool copy_standard_handle(DWORD which, Descriptor& file) {
  const HANDLE process = ::GetCurrentProcess();
  const HANDLE original = ::GetStdHandle(which);
  if (!original || original == INVALID_HANDLE_VALUE) return fail_with_errno(EBADF);
  HANDLE copy = nullptr;
  return call_succeeded(::DuplicateHandle(process, original, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)) &&
         keep_handle(copy, file);
}

DWORD transfer_size(size_t size) { return static_cast<DWORD>(std::min(size, largest_transfer)); }

constexpr std::wstring_view verbatim_prefix = LR"(\\?\)";
constexpr std::wstring_view verbatim_share_prefix = LR"(\\?\UNC\)";
constexpr std::wstring_view device_prefix = LR"(\\.\)";

/// \\?\C:\a becomes C:\a, and \\?\UNC\host\a becomes \\host\a.
wchar_t* without_verbatim_prefix(wchar_t* path) {
  const std::wstring_view text = path;
  if (text.starts_with(verbatim_share_prefix)) {
    path += verbatim_share_prefix.size() - 2;
    path[0] = L'\\';
    return path;
  }
  const bool has_prefix = text.starts_with(verbatim_prefix) || text.starts_with(device_prefix);
  return has_prefix && text.size() > 6 && text[5] == L':' ? path + verbatim_prefix.size() : path;
}

/// An absolute path in UTF-16. It starts with \\?\, which lifts the limit of 260 letters, unless it names a device.
class WidePath {
 public:
  /// On failure it is false, and the reason is in errno.
  explicit WidePath(const char* path) {
    wchar_t stated[path_capacity];
    if (!call_succeeded(::MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, stated, DWORD{path_capacity})))
      return;
    wchar_t* const full = text_ + verbatim_share_prefix.size();
    const DWORD size = ::GetFullPathNameW(without_verbatim_prefix(stated), DWORD{path_capacity}, full, nullptr);
    if (!call_succeeded(size != 0) || (size >= path_capacity && !fail_with_errno(ENAMETOOLONG))) return;
    const std::wstring_view text(full, size);
    start_ = full;
    if (text.starts_with(device_prefix) || text.starts_with(verbatim_prefix)) return;
    const bool is_share = text.starts_with(LR"(\\)");
    const std::wstring_view prefix = is_share ? verbatim_share_prefix : verbatim_prefix;
    start_ = full + (is_share ? 2 : 0) - prefix.size();
    std::copy(prefix.begin(), prefix.end(), start_);
  }
  WidePath(const WidePath&) = delete;
  WidePath& operator=(const WidePath&) = delete;

  explicit operator bool() const { return start_ != nullptr; }
  const wchar_t* c_str() const { return start_; }
  /// A pipe, or a name such as NUL or COM1 in any folder. Even to open one without access can have effects.
  bool is_device() const { return start_ && std::wstring_view(start_).starts_with(device_prefix); }

  bool open(Descriptor& file, DWORD access, DWORD sharing, DWORD flags = 0) const {
    return start_ && keep_handle(::CreateFileW(start_, access, sharing, nullptr, OPEN_EXISTING, flags, nullptr), file);
  }
  /// A folder too.
  bool open_for_facts(Descriptor& file) const { return open(file, 0, share_everything, FILE_FLAG_BACKUP_SEMANTICS); }
  bool move_to(const WidePath& target, DWORD flags = 0) const {
    return start_ && target && call_succeeded(::MoveFileExW(start_, target.start_, flags | MOVEFILE_WRITE_THROUGH));
  }

 private:
  wchar_t text_[verbatim_share_prefix.size() + path_capacity];
  wchar_t* start_ = nullptr;
};

/// Where an open file really lies, with forward slashes.
bool real_path_of(const Descriptor& file, char (&path)[path_capacity]) {
  wchar_t wide[path_capacity];
  const DWORD size = ::GetFinalPathNameByHandleW(handle_of(file), wide, DWORD{path_capacity}, 0);
  if (!call_succeeded(size != 0)) return false;
  if (size >= path_capacity) return fail_with_errno(ENAMETOOLONG);
  const int count = ::WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, without_verbatim_prefix(wide), -1, path,
                                          DWORD{path_capacity}, nullptr, nullptr);
  if (!call_succeeded(count != 0)) return false;
  std::replace(path, path + count, '\\', '/');
  return true;
}

bool is_path_separator(char letter) { return letter == '/' || letter == '\\'; }
bool starts_with_drive(std::string_view path) { return slice(path, 1, 1) == ":"; }

}  // namespace

bool Descriptor::reset(int number) {
  const int earlier = std::exchange(number_, number);
  return earlier < 0 || call_succeeded(::CloseHandle(LongToHandle(earlier)));
}

bool PathBuffer::resolve(const char* path) {
  const WidePath wide(path);
  Descriptor file;
  if (wide.is_device() ? fail_with_errno(ENODEV) : wide.open_for_facts(file) && real_path_of(file, text_)) return true;
  text_[0] = '\0';
  return false;
}

bool PathBuffer::follow_final_links() {
  const WidePath wide(text_);
  if (!wide) return false;
  const DWORD attributes = ::GetFileAttributesW(wide.c_str());
  return attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT) || resolve(text_);
}

std::optional<FileFacts> facts_of(const char* path) {
  const WidePath wide(path);
  if (wide.is_device()) return FileFacts();
  Descriptor file;
  return wide.open_for_facts(file) ? facts_of(file) : std::nullopt;
}

std::optional<FileFacts> facts_of(const Descriptor& file) {
  if (::GetFileType(handle_of(file)) != FILE_TYPE_DISK) return FileFacts();
  BY_HANDLE_FILE_INFORMATION facts;
  if (!call_succeeded(::GetFileInformationByHandle(handle_of(file), &facts))) return std::nullopt;
  const auto joined = [](uint64_t high, uint64_t low) { return high << 32 | low; };
  const bool is_folder = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  constexpr int64_t ticks_in_second = 10'000'000;
  const auto ticks =
      static_cast<int64_t>(joined(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime));
  return FileFacts{!is_folder,
                   is_folder,
                   facts.dwVolumeSerialNumber,
                   joined(facts.nFileIndexHigh, facts.nFileIndexLow),
                   joined(facts.nFileSizeHigh, facts.nFileSizeLow),
                   ticks / ticks_in_second,
                   ticks % ticks_in_second * 100};
}

bool names_descriptor(std::string_view /*path*/) { return false; }

bool is_rooted(std::string_view path) {
  return (!path.empty() && is_path_separator(path[0])) || starts_with_drive(path);
}

// No file's name has a question mark, but \??\UNC\host is one more spelling of \\host.
bool may_name_other_machine(std::string_view path) {
  return (path.size() > 1 && is_path_separator(path[0]) && is_path_separator(path[1])) || path.find('?') != path.npos;
}

std::string_view folder_of(std::string_view path) {
  const size_t separator = path.find_last_of("/\\");
  if (separator != path.npos) return slice(path, 0, separator + 1);
  return starts_with_drive(path) ? slice(path, 0, 2) : "./";
}

Status system_failure(std::string_view path, std::string_view action, int error) {
  char buffer[128] = "unknown error";
  ::strerror_s(buffer, sizeof buffer, error);
  // The C library's words for these two explain nothing.
  const char* words = error == EBUSY    ? "another program is using it"
                      : error == EILSEQ ? "the path is not UTF-8"
                                        : buffer;
  return {Code::io, {path, ": cannot ", action, ": ", words}};
}

bool open_for_reading(const char* path, Descriptor& file) {
  if (is_standard_stream(path)) return copy_standard_handle(STD_INPUT_HANDLE, file);
  return WidePath(path).open(file, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, FILE_FLAG_BACKUP_SEMANTICS);
}

bool open_regular_file(const char* path, Descriptor& file) {
  char real[path_capacity];
  return WidePath(path).open(file, GENERIC_READ, share_everything) && real_path_of(file, real) &&
         (std::string_view(real) == path || fail_with_errno(EACCES));
}

std::optional<size_t> read_some(const Descriptor& file, std::span<char> out) {
  DWORD count = 0;
  if (call_succeeded(::ReadFile(handle_of(file), out.data(), transfer_size(out.size()), &count, nullptr))) return count;
  // A pipe ends by breaking.
  return errno == EPIPE ? std::optional<size_t>(0) : std::nullopt;
}

bool read_exactly(const Descriptor& file, uint64_t offset, std::span<std::byte> out) {
  for (DWORD count = 0; !out.empty(); out = out.subspan(count), offset += count) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    if (!call_succeeded(::ReadFile(handle_of(file), out.data(), transfer_size(out.size()), &count, &place)))
      return false;
    if (count == 0) return fail_with_errno(EIO);
  }
  return true;
}

std::string_view map_file(const Descriptor& file, size_t size) {
  Descriptor mapping;
  if (!keep_handle(::CreateFileMappingW(handle_of(file), nullptr, PAGE_READONLY, 0, 0, nullptr), mapping)) return {};
  const void* start = ::MapViewOfFile(handle_of(mapping), FILE_MAP_READ, 0, 0, size);
  return call_succeeded(start != nullptr) ? std::string_view(static_cast<const char*>(start), size)
                                          : std::string_view();
}

void unmap_file(std::string_view bytes) { ::UnmapViewOfFile(bytes.data()); }

// Unlocking pages that are not locked takes them out of the working set.
void release_pages(std::string_view bytes) { ::VirtualUnlock(const_cast<char*>(bytes.data()), bytes.size()); }

bool open_stream(const char* path, Descriptor& file) {
  if (is_standard_stream(path)) return copy_standard_handle(STD_OUTPUT_HANDLE, file);
  if (facts_of(path).value_or(FileFacts()).is_folder) return fail_with_errno(EISDIR);
  return WidePath(path).open(file, GENERIC_WRITE, share_everything);
}

// Rights are checked before sharing, and the one who does not share may be an open model.
bool may_write(const char* path) {
  const WidePath wide(path);
  if (wide && (::GetFileAttributesW(wide.c_str()) & FILE_ATTRIBUTE_READONLY)) return fail_with_errno(EACCES);
  Descriptor file;
  return wide.open(file, FILE_WRITE_DATA, share_everything) || errno == EBUSY;
}

uint64_t process_number() { return ::GetCurrentProcessId(); }

bool create_file(const char* path, Readers readers, Descriptor& file) {
  const WidePath wide(path);
  if (!wide) return false;
  SECURITY_ATTRIBUTES security{sizeof security, nullptr, FALSE};
  const bool is_private = readers == Readers::owner_alone;
  constexpr const wchar_t* all_for_owner_and_nothing_inherited = L"D:P(A;;FA;;;OW)";
  if (is_private && !call_succeeded(::ConvertStringSecurityDescriptorToSecurityDescriptorW(
                        all_for_owner_and_nothing_inherited, SDDL_REVISION_1, &security.lpSecurityDescriptor, nullptr)))
    return false;
  const bool is_created = keep_handle(::CreateFileW(wide.c_str(), GENERIC_WRITE | (is_private ? WRITE_DAC : 0),
                                                    FILE_SHARE_DELETE, &security, CREATE_NEW, 0, nullptr),
                                      file);
  ::LocalFree(security.lpSecurityDescriptor);
  return is_created;
}

bool create_nameless_file(const char* /*folder*/, Readers /*readers*/, Descriptor& /*file*/) {
  return fail_with_errno(ENOSYS);
}

bool name_file(const Descriptor& /*file*/, const char* /*path*/) { return fail_with_errno(ENOSYS); }

void copy_access(const char* path, const Descriptor& file, Arena& scratch) {
  const WidePath wide(path);
  DWORD size = 0;
  if (wide) ::GetFileSecurityW(wide.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  const std::span<uint64_t> acl = scratch.make_array<uint64_t>((size + 7) / 8);
  if (!acl.empty() && ::GetFileSecurityW(wide.c_str(), DACL_SECURITY_INFORMATION, acl.data(), size, &size))
    ::SetKernelObjectSecurity(handle_of(file), DACL_SECURITY_INFORMATION, acl.data());
}

bool write_all(const Descriptor& file, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (!call_succeeded(::WriteFile(handle_of(file), bytes.data(), transfer_size(bytes.size()), &count, nullptr)))
      return false;
  }
  return true;
}

bool flush_to_disk(const Descriptor& file) { return call_succeeded(::FlushFileBuffers(handle_of(file))); }

bool replace_file(const char* target, const char* replacement) {
  const WidePath to(target);
  const WidePath from(replacement);
  if (from.move_to(to, MOVEFILE_REPLACE_EXISTING)) return true;
  if (errno != EACCES && errno != EBUSY) return false;

  // A file that is open, as a model's is, cannot be replaced. But it can step aside, and vanish once it is closed.
  PathBuffer name;
  if (!name.join({replacement, ".old"})) return false;
  const WidePath aside(name.c_str());
  if (!to.move_to(aside)) return false;
  if (!from.move_to(to)) {
    const int error = errno;
    aside.move_to(to);
    return fail_with_errno(error);
  }
  Descriptor earlier;
  aside.open(earlier, DELETE, share_everything, FILE_FLAG_DELETE_ON_CLOSE);
  return true;
}

void remove_file(const char* path) {
  if (const WidePath wide(path); wide) ::DeleteFileW(wide.c_str());
}

}  // namespace symshape::detail
#endif
