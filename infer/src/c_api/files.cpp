// Apart, so that only a program that uses files links the system calls.
#include "c_api/bridge.hpp"
#include "symshape/file.hpp"

namespace symshape::detail::c_api {
namespace {

Result<OutputFile> create_output_for(const ModelData& model, const char* path) {
  // The handle owns the model, so this owner lies where no destructor runs.
  alignas(Model) std::byte borrowed[sizeof(Model)];
  return OutputFile::create_for(*new (borrowed) Model(const_cast<ModelData*>(&model)), path);
}

}  // namespace

extern "C" SYMSHAPE_API symshape_status symshape_model_open(const char* path, const symshape_load_options* options,
                                                            symshape_model** model, symshape_error* error) {
  const auto open = [](std::string_view source, const LoadOptions& chosen) {
    return open_model(source.data(), {chosen.memory, chosen.limits, {}, {}});
  };
  return load_model(path ? path : "", path != nullptr, options, open, model, error);
}

extern "C" SYMSHAPE_API symshape_status symshape_save(const symshape_inference* inference, const char* path,
                                                      symshape_error* error) {
  if (!inference || !path) return tell_null_argument(error);
  Result<OutputFile> file = create_output_for(inference->model, path);
  if (!file) return tell(file.status(), error);
  const Status written = inference->inference.write(file->sink());
  // After a failed write the file knows the system's reason.
  return tell(written.ok() || !file->status().ok() ? file->commit() : written, error);
}

}  // namespace symshape::detail::c_api
