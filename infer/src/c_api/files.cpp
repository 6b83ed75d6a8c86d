// Apart, so that only a program that uses files links the system calls.
#include "c_api/files.hpp"

namespace symshape::detail::c_api {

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
  return tell(save_to_file(inference->model, inference->inference, path), error);
}

}  // namespace symshape::detail::c_api
