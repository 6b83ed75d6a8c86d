#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <utility>

#include "decode/decode.hpp"
#include "file/data_folders.hpp"
#include "file/system.hpp"
#include "symshape/file.hpp"

namespace symshape {
namespace detail {
namespace {

void unmap_bytes(std::string_view bytes) { ::munmap(const_cast<char*>(bytes.data()), bytes.size()); }

/// A file's contents, mapped or in memory, until a model takes them over.
class FileContents {
 public:
  FileContents() = default;
  FileContents(const FileContents&) = delete;
  FileContents& operator=(const FileContents&) = delete;
  ~FileContents() { hold({}); }

  std::string_view view() const { return mapped_.empty() ? held_.view() : mapped_; }
  /// Whether it is a file in a folder, and not a stream.
  bool has_folder() const { return has_folder_; }

  Status read(const char* path, const Memory& memory) {
    Descriptor file;
    if (Status status = open_input(path, file); !status.ok()) return status;
    struct stat facts{};
    const bool is_regular = !is_standard_stream(path) && ::fstat(file.get(), &facts) == 0 && S_ISREG(facts.st_mode);
    has_folder_ = is_regular && !names_descriptor(path);
    if (is_regular && facts.st_size > 0) {
      if (std::cmp_greater(facts.st_size, PTRDIFF_MAX)) return system_failure(path, "map", EFBIG);
      const auto size = static_cast<size_t>(facts.st_size);
      const void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
      if (start != MAP_FAILED) {
        mapped_ = {static_cast<const char*>(start), size};
        return {};
      }
      // Only a file system that cannot map is worth reading from instead.
      if (errno == ENOMEM) return system_failure(path, "map", errno);
    }
    Result<Bytes> bytes = read_to_end(file, input_name(path), memory);
    if (!bytes) return bytes.status();
    hold(*std::move(bytes));
    return {};
  }

  void hold(Bytes bytes) {
    if (!mapped_.empty()) unmap_bytes(std::exchange(mapped_, {}));
    held_ = std::move(bytes);
  }

  void hand_to(ModelData& model) {
    if (!std::exchange(mapped_, {}).empty()) model.release_bytes = unmap_bytes;
    model.owned_bytes = std::move(held_);
  }

 private:
  std::string_view mapped_;
  Bytes held_;
  bool has_folder_ = false;
};

}  // namespace
}  // namespace detail

Result<Model> open_model(const char* path, const OpenOptions& options) {
  detail::FileContents contents;
  if (const Status status = contents.read(path, options.memory); !status.ok()) return status;
  const auto with_path = [&](const Status& status) {
    return Status(status.code(), {detail::input_name(path), ": ", status.message()});
  };

  const TextReader& text = options.text_reader;
  if (text.recognises && text.read && text.recognises(contents.view())) {
    Result<Bytes> bytes = text.read(contents.view(), options.memory);
    if (!bytes) return with_path(bytes.status());
    contents.hold(*std::move(bytes));
  }

  detail::ModelData* data = nullptr;
  if (const Status status = detail::decode(contents.view(), {options.memory, options.limits, {}}, data); !status.ok()) {
    return with_path(status);
  }
  Model model(data);
  contents.hand_to(*data);
  const Status attached =
      detail::attach_data_folders(*data, contents.has_folder() ? path : nullptr, options.data_folders);
  if (!attached.ok()) return with_path(attached);
  return model;
}

}  // namespace symshape
