#include <cerrno>
#include <csignal>
#include <utility>

#include "file/data_protection.hpp"
#include "file/model_source.hpp"
#include "file/system.hpp"
#include "symshape/detail/text.hpp"
#include "symshape/file.hpp"

namespace symshape {

struct OutputFile::State {
  explicit State(const Memory& memory) : arena(memory) {}
  ~State() { discard(); }

  /// Notes errno, if this is the first failure.
  bool fail(std::string_view action) {
    const int error = errno;
    // The system refuses to write from the part of a mapping that its file has lost.
    if (check_source()) status = detail::system_failure(name, action, error);
    return false;
  }

  bool check_source() {
    if (status.ok() && source) status = detail::check_source_unchanged(*source);
    return status.ok();
  }

  bool spares_data(const char* path, const std::optional<detail::FileFacts>& old) {
    if (source && old && old->is_regular) status = detail::check_holds_no_data(*source, path, *old, arena);
    return status.ok();
  }

  bool open_stream(const char* path) {
    if (!detail::open_stream(path, file)) return fail("write");
    const std::optional<detail::FileFacts> facts = detail::facts_of(file);
    // As after `>> m.onnx`, or where /dev/fd/3 turns out to be the model's own descriptor.
    if (facts && facts->is_regular && source && source->source && facts->is_same_file(source->source->when_mapped)) {
      status = {Code::invalid_argument, {name, ": cannot write: it would append to the model's own file"}};
    }
    return status.ok() && spares_data(path, facts);
  }

  bool open(const char* path) {
    const bool is_standard = detail::is_standard_stream(path);
    const std::optional<detail::FileFacts> old = is_standard ? std::nullopt : detail::facts_of(path);
    if (is_standard || (old && (!old->is_regular || detail::names_descriptor(path)))) {
      return open_stream(path);
    }
    // Renaming would get around a file's write protection.
    if (old ? !detail::may_write(path) : errno != ENOENT) return fail("write");
    if (!spares_data(path, old)) return false;
    const auto readers = old ? detail::Readers::owner_alone : detail::Readers::as_for_new_files;
    if (!target.join({path}) || !target.follow_final_links() || !open_temporary(readers)) return fail("write");
    if (old) detail::copy_access(target.c_str(), file, arena);
    status = arena.status();
    return status.ok();
  }

  bool open_temporary(detail::Readers readers) {
    is_nameless = temporary.join({detail::folder_of(target.view())}) &&
                  detail::create_nameless_file(temporary.c_str(), readers, file);
    return is_nameless || take_temporary_name([&] { return detail::create_file(temporary.c_str(), readers, file); });
  }

  // mkstemp() is of no use here: it ignores the umask, which cannot be read without changing it.
  bool take_temporary_name(const auto& take) {
    constexpr int most_attempts = 1000;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
      if (!temporary.join({detail::folder_of(target.view()), ".symshape-", detail::Decimal(detail::process_number()),
                           "-", detail::Decimal(attempt), ".tmp"})) {
        break;
      }
      // Set first, so that no signal finds the file there and the flag clear.
      has_temporary = true;
      if (take()) return true;
      has_temporary = false;
      if (errno != EEXIST) break;
    }
    return false;
  }

  bool write(std::string_view bytes) {
    if (!is_in_mapping(bytes)) return status.ok() && (detail::write_all(file, bytes) || fail("write"));
    // Weights pass through a little at a time, or they would all end up resident.
    constexpr size_t step = size_t{2} << 20;
    for (; status.ok() && !bytes.empty(); bytes = detail::slice(bytes, step)) {
      const std::string_view piece = detail::slice(bytes, 0, step);
      if (!detail::write_all(file, piece)) return fail("write");
      detail::release_pages(piece);
    }
    return status.ok();
  }

  bool is_in_mapping(std::string_view bytes) const {
    if (!source || !source->source || !source->source->mapped_file || !source->release_bytes) return false;
    const size_t offset = reinterpret_cast<uintptr_t>(bytes.data()) - reinterpret_cast<uintptr_t>(source->bytes.data());
    return offset < source->bytes.size() && bytes.size() <= source->bytes.size() - offset;
  }

  // A link cannot replace a file, so only a new one gets its own name at once.
  bool give_name() {
    if (detail::name_file(file, target.c_str())) return true;
    return errno == EEXIST && take_temporary_name([&] { return detail::name_file(file, temporary.c_str()); });
  }

  void commit() {
    if (!file) return;
    if (status.ok() && (is_nameless || has_temporary) && !detail::flush_to_disk(file)) fail("write");
    if (check_source() && is_nameless && !give_name()) fail("write");
    if (!file.reset(-1)) fail("write");
    if (status.ok() && has_temporary)
      has_temporary = !detail::replace_file(target.c_str(), temporary.c_str()) && !fail("replace");
    discard();
  }

  void discard() {
    if (has_temporary) detail::remove_file(temporary.c_str());
    has_temporary = false;
  }

  static Result<OutputFile> create(const char* path, const detail::ModelData* source, const Memory& memory) {
    if (!path || !*path) return Status(Code::invalid_argument, {"the path is empty"});
    OutputFile output(detail::create<State>(memory));
    State* const state = output.state_;
    if (!state) return detail::out_of_memory();
    state->source = source;
    state->name = detail::is_standard_stream(path) ? "standard output" : state->arena.copy(std::string_view(path));
    if (state->arena.failed()) return state->arena.status();
    if (!state->open(path)) return state->status;
    return output;
  }

  detail::Arena arena;
  const detail::ModelData* source = nullptr;
  std::string_view name;
  detail::Descriptor file;
  detail::PathBuffer target;
  detail::PathBuffer temporary;
  bool is_nameless = false;
  volatile std::sig_atomic_t has_temporary = false;
  Status status;
};

Result<OutputFile> OutputFile::create(const char* path, const Memory& memory) {
  return State::create(path, nullptr, memory);
}

Result<OutputFile> OutputFile::create_for(const Model& source, const char* path) {
  if (!source.graph()) return Status(Code::invalid_argument, {"the model was moved"});
  return State::create(path, &source.data(), source.data().arena.remaining());
}

OutputFile::OutputFile(OutputFile&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}

OutputFile& OutputFile::operator=(OutputFile&& other) noexcept {
  detail::destroy(std::exchange(state_, std::exchange(other.state_, nullptr)));
  return *this;
}

OutputFile::~OutputFile() { detail::destroy(state_); }

Sink OutputFile::sink() {
  const auto write = [](void* state, const void* bytes, size_t size) {
    return state && static_cast<State*>(state)->write({static_cast<const char*>(bytes), size});
  };
  return {write, state_};
}

Status OutputFile::status() const {
  return state_ ? state_->status : Status(Code::invalid_argument, {"the file was moved"});
}

void OutputFile::remove_temporary() const {
  if (state_ && state_->has_temporary) detail::remove_file(state_->temporary.c_str());
}

Status OutputFile::commit() {
  if (state_) state_->commit();
  return status();
}

}  // namespace symshape
