// Finds external data, and reads it only from regular files in the allowed folders.
#include "file/data_folders.hpp"

#include <cerrno>

#include "decode/decode.hpp"
#include "file/model_source.hpp"
#include "file/system.hpp"
#include "symshape/detail/tensor_data.hpp"
#include "symshape/detail/text.hpp"
#include "symshape/file.hpp"

namespace symshape {
namespace detail {
namespace {

bool lies_in_data_folder(const ModelSource& source, std::string_view file) {
  for (const std::string_view folder : source.folders) {
    if (starts_with(file, folder)) return true;
  }
  return false;
}

Status unavailable_data(std::string_view path, std::string_view reason) {
  return {Code::io, {"the external data file '", path, "' ", reason}};
}

Status open_data_file(const ModelSource& source, std::string_view path, Descriptor& file, uint64_t& size) {
  PathBuffer stated;
  PathBuffer real;
  if (!stated.join({source.folders.front(), path}) || !real.resolve(stated.c_str())) {
    return errno == ENOENT ? unavailable_data(path, "is missing") : system_failure(path, "open external data", errno);
  }
  if (!lies_in_data_folder(source, real.view()))
    return unavailable_data(path, "is behind a link that leads outside the model's folder");
  // Opening a device can have effects, and opening a pipe can wait, so the kind is checked before and after.
  std::optional<FileFacts> facts = facts_of(real.c_str());
  if (facts && facts->is_regular) facts = open_regular_file(real.c_str(), file) ? facts_of(file) : std::nullopt;
  if (!facts) return system_failure(path, "open external data", errno);
  size = facts->size;
  return facts->is_regular ? Status() : unavailable_data(path, "is not a regular file");
}

Status read_data_file(void* user, const ExternalLocation& location, std::span<std::byte> out) {
  Descriptor file;
  uint64_t size = 0;
  if (Status status = open_data_file(*static_cast<const ModelSource*>(user), location.path, file, size); !status.ok())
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
    const std::optional<FileFacts> before = regular_file_in(from_, last_);
    if (!before) return;
    // A file of the same size is taken for a copy.
    const std::optional<FileFacts> after = regular_file_in(to_, last_);
    if (!after || after->size != before->size) found_ = last_;
  }

 private:
  std::string_view from_;
  std::string_view to_;
  std::string_view last_;
  std::string_view found_;
};

}  // namespace

std::optional<FileFacts> regular_file_in(std::string_view folder, std::string_view path) {
  PathBuffer joined;
  const std::optional<FileFacts> facts = joined.join({folder, path}) ? facts_of(joined.c_str()) : std::nullopt;
  return facts && facts->is_regular ? facts : std::nullopt;
}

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
  model.source->folders = model.arena.copy(folders.view());
  if (!folders.empty()) model.external_data = {read_data_file, model.source};
  return model.arena.status();
}

}  // namespace detail

std::string_view stranded_external_data(const Model& model, const char* path) {
  if (!model.graph() || !path || detail::is_standard_stream(path)) return {};
  const detail::ModelData& data = model.data();
  const std::optional<detail::FileFacts> facts = detail::facts_of(path);
  const bool is_stream = facts && !facts->is_regular;
  if (is_stream || data.external_data.read != detail::read_data_file) return {};

  detail::StrandedSearch search(data.source->folders.front(), detail::folder_of(path));
  for (const detail::ValueRecord& value : data.values) {
    if (value.initializer) search.visit(*value.initializer);
  }
  for (const detail::AttributeRecord& attribute : data.attributes) {
    for (const detail::TensorRecord& tensor : attribute.tensors()) search.visit(tensor);
  }
  return search.found();
}

}  // namespace symshape
