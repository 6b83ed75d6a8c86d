#include "c_api/bridge.hpp"

namespace symshape::detail::c_api {
namespace {

struct ExternalCallback {
  decltype(symshape_load_options::read_external) read;
  void* user;
};

Status read_through_callback(void* user, const ExternalLocation& location, std::span<std::byte> out) {
  const auto& callback = *static_cast<const ExternalCallback*>(user);
  if (callback.read(callback.user, to_c(location.path), location.offset, out.data(), out.size())) return {};
  return {Code::io, {"cannot read the external data in '", location.path, "'"}};
}

LoadOptions load_options_from(const symshape_load_options& given) {
  LoadOptions options;
  options.memory.allocator = from_c(given.allocator);
  if (given.memory_limit != 0) options.memory.limit = given.memory_limit;
  set_limit(options.limits.graph_nesting, given.max_graph_nesting);
  set_limit(options.limits.type_nesting, given.max_type_nesting);
  set_limit(options.limits.rank, given.max_rank);
  return options;
}

}  // namespace

symshape_status load_model(std::string_view source, bool has_source, const symshape_load_options* options,
                           Result<Model> (*load)(std::string_view source, const LoadOptions& options),
                           symshape_model** model, symshape_error* error) {
  if (model) *model = nullptr;
  if (!has_source || !model) return tell_null_argument(error);
  if (const Status status = options ? check_struct_size(options, sizeof *options) : Status(); !status.ok()) {
    return tell(status, error);
  }
  Result<Model> loaded = load(source, options ? load_options_from(*options) : LoadOptions());
  if (!loaded) return tell(loaded.status(), error);

  auto& data = const_cast<ModelData&>(loaded->data());
  if (options && options->read_external) {
    auto* callback = data.arena.make<ExternalCallback>(options->read_external, options->read_external_user);
    data.external_data = {read_through_callback, callback};
  }
  if (data.arena.failed()) return tell(data.arena.status(), error);
  // The owner moves to where no destructor runs. symshape_model_free() makes a new one.
  alignas(Model) std::byte forgotten[sizeof(Model)];
  new (forgotten) Model(*std::move(loaded));
  *model = const_cast<symshape_model*>(handle_of(data));
  return tell_success(error);
}

extern "C" SYMSHAPE_API symshape_status symshape_model_load(const void* bytes, size_t size,
                                                            const symshape_load_options* options,
                                                            symshape_model** model, symshape_error* error) {
  const auto load = [](std::string_view source, const LoadOptions& chosen) { return Model::load(source, chosen); };
  return load_model({static_cast<const char*>(bytes), bytes ? size : 0}, bytes || size == 0, options, load, model,
                    error);
}

extern "C" SYMSHAPE_API void symshape_model_free(symshape_model* model) {
  if (model) const Model owner(const_cast<ModelData*>(&data_of(model)));
}

}  // namespace symshape::detail::c_api
