#include <cerrno>
#include <utility>

#include "decode/decode.hpp"
#include "file/data_folders.hpp"
#include "file/model_source.hpp"
#include "file/system.hpp"
#include "symshape/file.hpp"

namespace symshape {
namespace detail {
namespace {

void release_mapping(ModelData& model) {
  unmap_file(model.bytes);
  model.source->mapped_file.reset(-1);
}

Status check_unchanged(const Descriptor& file, const FileFacts& earlier, std::string_view name) {
  // Where the system cannot tell, as for a file that another machine removed, the bytes cannot be trusted either.
  if (!file || facts_of(file) == earlier) return {};
  return {Code::io, {name, ": the file was changed while it was being read"}};
}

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

  /// What is left of the memory beside these contents.
  Memory rest_of(const Memory& memory) const {
    return {memory.allocator, memory.limit > held_.size() ? memory.limit - held_.size() : 0};
  }
  Status check(std::string_view name) const { return check_unchanged(file_, facts_, name); }

  Status read(const char* path, const Memory& memory) {
    if (Status status = open_input(path, file_); !status.ok()) return status;
    if (!is_standard_stream(path)) facts_ = facts_of(file_).value_or(facts_);
    has_folder_ = facts_.is_regular && !names_descriptor(path);
    if (facts_.is_regular && facts_.size > 0) {
      if (std::cmp_greater(facts_.size, PTRDIFF_MAX)) return system_failure(path, "map", EFBIG);
      mapped_ = map_file(file_, static_cast<size_t>(facts_.size));
      if (!mapped_.empty()) return {};
      // Only a file system that cannot map is worth reading from instead.
      if (errno == ENOMEM) return system_failure(path, "map", errno);
    }
    Result<Bytes> bytes = read_to_end(file_, input_name(path), memory);
    if (!bytes) return bytes.status();
    hold(*std::move(bytes));
    return {};
  }

  void hold(Bytes bytes) {
    if (!mapped_.empty()) unmap_file(std::exchange(mapped_, {}));
    file_.reset(-1);
    held_ = std::move(bytes);
  }

  void hand_to(ModelData& model) {
    if (!std::exchange(mapped_, {}).empty()) model.release_bytes = release_mapping;
    model.source->mapped_file.reset(file_.release());
    model.source->when_mapped = facts_;
    model.owned_bytes = std::move(held_);
  }

 private:
  Descriptor file_;  // closed once the bytes are held
  FileFacts facts_;
  std::string_view mapped_;
  Bytes held_;
  bool has_folder_ = false;
};

}  // namespace

Status check_source_unchanged(const ModelData& model) {
  const ModelSource* source = model.source;
  return source ? check_unchanged(source->mapped_file, source->when_mapped, source->name) : Status();
}

}  // namespace detail

Result<Model> open_model(const char* path, const OpenOptions& options) {
  detail::FileContents contents;
  if (const Status status = contents.read(path, options.memory); !status.ok()) return status;
  const std::string_view name = detail::input_name(path);
  const auto with_path = [&](const Status& status) {
    // A change explains any other fault.
    const Status unchanged = contents.check(name);
    return unchanged.ok() ? Status(status.code(), {name, ": ", status.message()}) : unchanged;
  };

  const TextReader& text = options.text_reader;
  if (text.recognises && text.read && text.recognises(contents.view())) {
    Result<Bytes> bytes = text.read(contents.view(), contents.rest_of(options.memory));
    if (!bytes) return with_path(bytes.status());
    if (const Status status = contents.check(name); !status.ok()) return status;
    contents.hold(*std::move(bytes));
  }

  detail::ModelData* data = nullptr;
  const LoadOptions load{contents.rest_of(options.memory), options.limits, {}};
  if (const Status status = detail::decode(contents.view(), load, data); !status.ok()) {
    return with_path(status);
  }
  Model model(data);
  data->source = data->arena.make<detail::ModelSource>();
  if (!data->source) return with_path(data->arena.status());
  data->source->name = data->arena.copy(name);
  contents.hand_to(*data);
  const Status attached =
      detail::attach_data_folders(*data, contents.has_folder() ? path : nullptr, options.data_folders);
  if (!attached.ok()) return with_path(attached);
  return model;
}

}  // namespace symshape
