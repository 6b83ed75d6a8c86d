// Apart, so that only a program that reads text links the readers.
#include "c_api/bridge.hpp"
#include "symshape/text_format.hpp"

namespace symshape::detail::c_api {

extern "C" SYMSHAPE_API symshape_status symshape_model_load_text(const char* text, size_t size,
                                                                 const symshape_load_options* options,
                                                                 symshape_model** model, symshape_error* error) {
  const auto load = [](std::string_view source, const LoadOptions& chosen) -> Result<Model> {
    Result<Bytes> bytes = read_text_model(source, chosen.memory);
    if (!bytes) return bytes.status();
    LoadOptions rest = chosen;
    rest.memory.limit -= bytes->size();
    return Model::load(*std::move(bytes), rest);
  };
  return load_model({text, text ? size : 0}, text || size == 0, options, load, model, error);
}

}  // namespace symshape::detail::c_api
