// Keeps a model from being written over its own external data. It reads the bytes, since the records leave out tensors
// that inference has no use for: those for training, a sparse tensor's parts, and initializers that are replaced.
#include "file/data_protection.hpp"

#include "file/data_folders.hpp"
#include "file/model_source.hpp"
#include "symshape/detail/tensor_data.hpp"
#include "symshape/detail/text.hpp"
#include "wire/onnx_fields.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {
namespace {

enum class Holder : uint8_t { model, training, function, graph, node, attribute, sparse_tensor, tensor };

struct HoldingField {
  Holder outer;
  uint32_t field;
  Holder inner;
};

// Every way from a model to a tensor.
constexpr HoldingField holding_fields[] = {
    {Holder::model, fields::model::graph, Holder::graph},
    {Holder::model, fields::model::functions, Holder::function},
    {Holder::model, fields::model::training_info, Holder::training},
    {Holder::training, fields::training_info::initialization, Holder::graph},
    {Holder::training, fields::training_info::algorithm, Holder::graph},
    {Holder::function, fields::function::node, Holder::node},
    {Holder::function, fields::function::attribute_proto, Holder::attribute},
    {Holder::graph, fields::graph::node, Holder::node},
    {Holder::graph, fields::graph::initializer, Holder::tensor},
    {Holder::graph, fields::graph::sparse_initializer, Holder::sparse_tensor},
    {Holder::node, fields::node::attribute, Holder::attribute},
    {Holder::attribute, fields::attribute::t, Holder::tensor},
    {Holder::attribute, fields::attribute::tensors, Holder::tensor},
    {Holder::attribute, fields::attribute::g, Holder::graph},
    {Holder::attribute, fields::attribute::graphs, Holder::graph},
    {Holder::attribute, fields::attribute::sparse_tensor, Holder::sparse_tensor},
    {Holder::attribute, fields::attribute::sparse_tensors, Holder::sparse_tensor},
    {Holder::sparse_tensor, fields::sparse_tensor::values, Holder::tensor},
    {Holder::sparse_tensor, fields::sparse_tensor::indices, Holder::tensor},
};

// No shorter message has room for the key and a path.
constexpr size_t shortest_located_tensor = sizeof "location";

/// The first location that `matches`, or empty. Invalid ones count too, since another reader may follow them.
std::string_view find_location(std::string_view bytes, Arena& scratch, const auto& matches) {
  struct Level {
    Holder holder;
    wire::Reader in;
  };
  Vec<Level> levels(scratch);
  levels.push_back({Holder::model, wire::Reader(bytes)});
  std::string_view last;
  while (!levels.empty()) {
    Level& level = levels.back();
    if (!level.in.next()) {
      levels.truncate(levels.size() - 1);
      continue;
    }
    const std::string_view message = level.in.payload();
    if (message.size() < shortest_located_tensor) continue;
    for (const HoldingField& way : holding_fields) {
      if (way.outer != level.holder || level.in.key() != wire::delimited(way.field)) continue;
      if (way.inner != Holder::tensor) {
        levels.push_back({way.inner, wire::Reader(message)});
        break;
      }
      TensorRecord tensor;
      tensor.message = message;
      ExternalLocation location;
      static_cast<void>(locate(tensor, location));
      if (location.path.empty() || std::exchange(last, location.path) == location.path) break;
      if (matches(last)) return last;
    }
  }
  return {};
}

}  // namespace

Status check_holds_no_data(const ModelData& model, const char* path, const FileFacts& facts, Arena& scratch) {
  PathBuffer real;
  real.resolve(path);
  const auto is_target = [&](std::string_view location) {
    if (may_name_other_machine(location)) return false;
    const auto from = [&](std::string_view folder) {
      const std::optional<FileFacts> data = regular_file_in(is_rooted(location) ? "" : folder, location);
      return data && data->is_same_file(facts);
    };
    for (const std::string_view folder : model.source ? model.source->folders : std::span<const std::string_view>()) {
      if (from(folder)) return true;
    }
    // A model that came through a pipe or a link, or from memory, may belong in any folder above the file.
    const std::string_view whole = real.view();
    for (size_t end = 1; end < whole.size(); ++end) {
      if (whole[end - 1] == '/' && from(slice(whole, 0, end))) return true;
    }
    return from(folder_of(path));
  };
  const std::string_view location = find_location(model.bytes, scratch, is_target);
  if (location.empty()) return scratch.status();
  return {Code::invalid_argument,
          {is_standard_stream(path) ? "standard output" : path, ": cannot write: it holds the model's external data '",
           location, "'"}};
}

}  // namespace symshape::detail
