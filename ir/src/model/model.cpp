#include "symshape/model.hpp"

#include <utility>

#include "decode/decode.hpp"

namespace symshape {
namespace {

uint32_t index_below(size_t index, size_t count) { return index < count ? static_cast<uint32_t>(index) : detail::none; }

}  // namespace

Result<Model> Model::load(std::span<const std::byte> bytes, const LoadOptions& options) {
  return load(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()), options);
}

Result<Model> Model::load(std::string_view bytes, const LoadOptions& options) {
  detail::ModelData* data = nullptr;
  if (const Status status = detail::decode(bytes, options, data); !status.ok()) return status;
  return Model(data);
}

Result<Model> Model::load(Bytes&& bytes, const LoadOptions& options) {
  Result<Model> model = load(bytes.view(), options);
  if (model) model->data_->owned_bytes = std::move(bytes);
  return model;
}

Model::Model(Model&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Model& Model::operator=(Model&& other) noexcept {
  detail::destroy(std::exchange(data_, std::exchange(other.data_, nullptr)));
  return *this;
}

Model::~Model() { detail::destroy(data_); }

std::string_view Model::bytes() const { return data_ ? data_->bytes : ""; }
int64_t Model::ir_version() const { return data_ ? data_->ir_version : 0; }
std::span<const OpsetImport> Model::opsets() const {
  return data_ ? data_->opsets.view() : std::span<const OpsetImport>();
}
Graph Model::graph() const { return {data_, data_ ? detail::main_graph : detail::none}; }
Value Model::find_value(std::string_view name) const { return graph().find_value(name); }

size_t Model::value_count() const { return data_ ? data_->values.size() : 0; }
size_t Model::node_count() const { return data_ ? data_->nodes.size() : 0; }
size_t Model::function_count() const { return data_ ? data_->functions.size() : 0; }
Value Model::value(size_t index) const { return {data_, index_below(index, value_count())}; }
Node Model::node(size_t index) const { return {data_, index_below(index, node_count())}; }
Function Model::function(size_t index) const { return {data_, index_below(index, function_count())}; }

}  // namespace symshape
