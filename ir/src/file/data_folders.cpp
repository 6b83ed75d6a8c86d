// Finds external data, and reads it only from regular files in the allowed folders.
#include "file/data_folders.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "decode/decode.hpp"
#include "file/system.hpp"
#include "symshape/detail/tensor_data.hpp"
#include "symshape/detail/text.hpp"
#include "symshape/file.hpp"

namespace symshape {
namespace detail {
namespace {

/// Absolute paths without links, each with a slash at its end. Locations start from the first.
struct DataFolders {
  std::span<const std::string_view> folders;

  bool allow(std::string_view file) const {
    for (const std::string_view folder : folders) {
      if (starts_with(file, folder)) return true;
    }
    return false;
  }
};

Status unavailable_data(std::string_view path, std::string_view reason) {
  return {Code::io, {"the external data file '", path, "' ", reason}};
}

Status open_data_file(const DataFolders& allowed, std::string_view path, Descriptor& file, uint64_t& size) {
  PathBuffer stated;
  PathBuffer real;
  if (!stated.join({allowed.folders.front(), path}) || !real.resolve(stated.c_str())) {
    return errno == ENOENT ? unavailable_data(path, "is missing") : system_failure(path, "open external data", errno);
  }
  if (!allowed.allow(real.view()))
    return unavailable_data(path, "is behind a link that leads outside the model's folder");
  // Opening a device can have effects, and opening a pipe can wait, so the kind is checked before and after.
  struct stat facts{};
  if (::stat(real.c_str(), &facts) == 0 && S_ISREG(facts.st_mode)) {
    file.reset(::open(real.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY));
    if (!file || ::fstat(file.get(), &facts) != 0) return system_failure(path, "open external data", errno);
  }
  size = static_cast<uint64_t>(facts.st_size);
  return file && S_ISREG(facts.st_mode) ? Status() : unavailable_data(path, "is not a regular file");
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

Status read_data_file(void* user, const ExternalLocation& location, std::span<std::byte> out) {
  Descriptor file;
  uint64_t size = 0;
  if (Status status = open_data_file(*static_cast<const DataFolders*>(user), location.path, file, size); !status.ok())
    return status;
  // A pointer's text would read as sizes.
  char start[32];
  if (read_exactly(file, 0, std::as_writable_bytes(std::span(start))) && is_lfs_pointer({start, sizeof start})) {
    return unavailable_data(location.path, "is a Git LFS pointer");
  }
  if (location.offset > size || out.size() > size - location.offset)
    return unavailable_data(location.path, "is too short");
  return read_exactly(file, location.offset, out) ? Status()
                                                  : system_failure(location.path, "read external data", errno);
}

/// Looks for a location that leads to a file from one folder, and not to the same file from another.
class StrandedSearch {
 public:
  StrandedSearch(std::string_view from, std::string_view to) : from_(from), to_(to) {}

  std::string_view found() const { return found_; }

  void visit(const TensorRecord& tensor) {
    ExternalLocation location;
    if (!found_.empty() || tensor.storage != TensorRecord::Storage::external || !locate(tensor, location).ok()) return;
    if (std::exchange(last_, location.path) == location.path) return;
    struct stat before{};
    struct stat after{};
    if (!look_up(from_, last_, before)) return;
    // A file of the same size is taken for a copy.
    if (!look_up(to_, last_, after) || after.st_size != before.st_size) found_ = last_;
  }

 private:
  static bool look_up(std::string_view folder, std::string_view path, struct stat& facts) {
    PathBuffer joined;
    return joined.join({folder, path}) && ::stat(joined.c_str(), &facts) == 0 && S_ISREG(facts.st_mode);
  }

  std::string_view from_;
  std::string_view to_;
  std::string_view last_;
  std::string_view found_;
};

}  // namespace

Status attach_data_folders(ModelData& model, const char* path, std::span<const char* const> further) {
  Vec<std::string_view> folders(model.arena);
  PathBuffer real;
  const auto add = [&](const char* folder) {
    if (!real.resolve(folder) || !real.join({real.view(), real.view().ends_with('/') ? "" : "/"})) return false;
    folders.push_back(model.arena.copy(real.view()));
    return true;
  };
  PathBuffer own;
  if (path && !(own.join({folder_of(path)}) && add(own.c_str())))
    return system_failure(own.view(), "find the folder", errno);
  for (const char* folder : further) {
    if (folder && !add(folder)) return system_failure(folder, "use as a data folder", errno);
  }
  auto* allowed = model.arena.make<DataFolders>(model.arena.copy(folders.view()));
  if (!folders.empty()) model.external_data = {read_data_file, allowed};
  return model.arena.status();
}

}  // namespace detail

std::string_view stranded_external_data(const Model& model, const char* path) {
  if (!model.graph() || !path || detail::is_standard_stream(path)) return {};
  const detail::ModelData& data = model.data();
  struct stat facts{};
  const bool is_stream = ::stat(path, &facts) == 0 && !S_ISREG(facts.st_mode);
  if (is_stream || data.external_data.read != detail::read_data_file) return {};

  const auto* allowed = static_cast<const detail::DataFolders*>(data.external_data.user);
  detail::StrandedSearch search(allowed->folders.front(), detail::folder_of(path));
  for (const detail::ValueRecord& value : data.values) {
    if (value.initializer) search.visit(*value.initializer);
  }
  for (const detail::AttributeRecord& attribute : data.attributes) {
    for (const detail::TensorRecord& tensor : attribute.tensors()) search.visit(tensor);
  }
  return search.found();
}

}  // namespace symshape
