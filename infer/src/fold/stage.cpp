#include "fold/stage.hpp"

namespace symshape::detail {

Result<Model> StageLoader::load(Result<Bytes> bytes, size_t held) const {
  if (!bytes) return bytes.status();
  Memory memory = source_.arena.remaining();
  held += bytes->size();
  memory.limit -= held < memory.limit ? held : memory.limit;
  return Model::load(*std::move(bytes), {memory, source_.limits, source_.external_data});
}

Result<Stage> StageLoader::inferred(Result<Model> model, const Options& options) {
  if (!model) return model.status();
  Result<Inference> inference = infer(*model, options);
  if (!inference) return inference.status();
  return Stage{*std::move(model), *std::move(inference)};
}

}  // namespace symshape::detail
