// The input is a model's bytes. What is written must load as the same graph, and a second pass must change no byte.
#include "harnesses.hpp"

namespace symshape::fuzz {
namespace {

void outline_values(std::string& outline, HandleList<Value> values) {
  for (const Value value : values) outline.append(value.name()) += ',';
  outline += ';';
}

void outline_tensor(std::string& outline, Tensor tensor) {
  outline += name_of(tensor.dtype());
  for (const int64_t dim : tensor.dims()) outline += std::to_string(dim) + 'x';
  constexpr uint64_t most_bytes = 256;
  std::byte bytes[most_bytes];
  const uint64_t size = tensor.byte_size().value_or(UINT64_MAX);
  if (size <= most_bytes && tensor.read(std::span(bytes, static_cast<size_t>(size))).ok()) {
    outline.append(reinterpret_cast<const char*>(bytes), static_cast<size_t>(size));
  }
}

void outline_graph(std::string& outline, Graph graph);

void outline_attribute(std::string& outline, Attribute attribute) {
  outline.append(attribute.name()).append(attribute.reference()) += static_cast<char>(attribute.kind());
  for (const int64_t item : attribute.integers()) outline += std::to_string(item) + ',';
  for (const float item : attribute.reals()) outline.append(reinterpret_cast<const char*>(&item), sizeof item);
  for (const std::string_view item : attribute.strings()) outline.append(item) += ',';
  for (size_t i = 0; attribute.tensor(i); ++i) outline_tensor(outline, attribute.tensor(i));
  for (size_t i = 0; attribute.graph(i); ++i) outline_graph(outline, attribute.graph(i));
}

void outline_graph(std::string& outline, Graph graph) {
  outline += graph.name();
  for (const auto& values : {graph.inputs(), graph.outputs(), graph.initializers()}) outline_values(outline, values);
  for (const Value value : graph.initializers()) outline_tensor(outline, value.initializer());
  for (const Node node : graph.nodes()) {
    outline.append(node.name()).append(node.domain()).append(node.op_type()) += std::to_string(node.opset());
    outline_values(outline, node.inputs());
    outline_values(outline, node.outputs());
    for (const Attribute attribute : node.attributes()) outline_attribute(outline, attribute);
  }
}

// All that a model says, but for the types of its values.
std::string outline_of(const Model& model) {
  std::string outline = std::to_string(model.ir_version());
  outline_graph(outline, model.graph());
  for (size_t i = 0; i < model.function_count(); ++i) outline_graph(outline, model.function(i).body());
  return outline;
}

std::string unexpected(std::string_view step, const Status& status) {
  return status.code() == Code::out_of_memory ? "" : std::string(step) + " failed: " + status.message();
}

}  // namespace

std::string try_decoder(std::string_view input) {
  LoadOptions options;
  options.memory.limit = size_t{256} << 20;
  const Result<Model> model = Model::load(input, options);
  if (!model) return "";
  const std::string outline = outline_of(*model);
  const Options chosen = input.size() % 4 == 0 ? Options{.semantics = Semantics::specification} : Options();
  const Result<Inference> inference = infer(*model, chosen);
  if (!inference || !use_results(*model, *inference).ok() || !inference->status().ok()) return "";
  const Result<Bytes> written = inference->to_bytes();
  if (!written) return unexpected("writing", written.status());

  const Result<Model> second_model = Model::load(written->view(), options);
  if (!second_model) return unexpected("loading what was written", second_model.status());
  if (outline_of(*second_model) != outline) return "writing changed the graph";
  const Result<Inference> second = infer(*second_model, chosen);
  if (!second) return unexpected("the second inference", second.status());
  const Result<Bytes> rewritten = second->to_bytes();
  if (!rewritten) return unexpected("the second writing", rewritten.status());
  return rewritten->view() == written->view() ? "" : "a second pass changed the bytes";
}

}  // namespace symshape::fuzz
