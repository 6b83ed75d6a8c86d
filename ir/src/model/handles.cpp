// A null handle reads a blank record, whose ids are `none` and whose lists are empty.
#include "symshape/detail/records.hpp"
#include "symshape/detail/tensor_data.hpp"
#include "symshape/model.hpp"

namespace symshape {
namespace {

template <typename Record>
constexpr Record blank_record{};

template <typename Record>
const Record& record_or_blank(const Record* record) {
  return record ? *record : blank_record<Record>;
}

template <auto array>
const auto& record_at(const detail::ModelData* model, uint32_t index) {
  return record_or_blank(model ? &(model->*array)[index] : nullptr);
}

constexpr auto attribute_at = record_at<&detail::ModelData::attributes>;
constexpr auto value_at = record_at<&detail::ModelData::values>;
constexpr auto function_at = record_at<&detail::ModelData::functions>;
constexpr auto node_at = record_at<&detail::ModelData::nodes>;
constexpr auto graph_at = record_at<&detail::ModelData::graphs>;

const detail::OperatorRecord& operator_of_node(const detail::ModelData* model, uint32_t node) {
  return record_at<&detail::ModelData::operators>(model, node_at(model, node).op);
}

template <typename Element>
Status read_with_scratch(const detail::ModelData* model, const detail::TensorRecord* tensor, std::span<Element> out,
                         Status (*read)(const detail::ModelData&, const detail::TensorRecord&, detail::Arena&,
                                        std::span<Element>)) {
  if (!tensor) return {Code::invalid_argument, {"the tensor is null"}};
  detail::Arena scratch(model->arena.remaining());
  return read(*model, *tensor, scratch, out);
}

}  // namespace

TypeKind DeclaredType::kind() const { return record_or_blank(record_).kind; }
DataType DeclaredType::dtype() const { return record_or_blank(record_).dtype; }
DeclaredType DeclaredType::element() const { return DeclaredType(record_or_blank(record_).element); }

std::optional<size_t> DeclaredType::rank() const {
  return record_or_blank(record_).has_rank ? std::optional(record_->dims.size()) : std::nullopt;
}

DeclaredDim DeclaredType::dim(size_t axis) const {
  if (axis >= rank().value_or(0)) return {};
  const detail::DimRecord& stated = record_->dims[axis];
  return {stated.size < 0 ? std::nullopt : std::optional(stated.size), stated.name};
}

DataType Tensor::dtype() const { return record_or_blank(record_).dtype; }
std::span<const int64_t> Tensor::dims() const { return record_or_blank(record_).dims; }
std::optional<uint64_t> Tensor::element_count() const {
  return record_ ? detail::element_count(*record_) : std::nullopt;
}
std::optional<uint64_t> Tensor::byte_size() const { return detail::byte_size(record_or_blank(record_)); }
bool Tensor::is_sparse() const { return record_or_blank(record_).storage == detail::TensorRecord::Storage::sparse; }
bool Tensor::is_external() const { return record_or_blank(record_).storage == detail::TensorRecord::Storage::external; }

Result<ExternalLocation> Tensor::external_location() const {
  if (!is_external()) return Status(Code::invalid_argument, {"the tensor is not external"});
  ExternalLocation location;
  if (const Status status = detail::locate(*record_, location); !status.ok()) return status;
  return location;
}

std::span<const std::byte> Tensor::raw_data() const {
  const std::string_view stored = record_or_blank(record_).raw_data;
  return byte_size() == stored.size() ? std::as_bytes(std::span(stored)) : std::span<const std::byte>();
}

Status Tensor::read(std::span<std::byte> out) const {
  return read_with_scratch(model_, record_, out, detail::read_bytes);
}
Status Tensor::read(std::span<int64_t> out) const {
  return read_with_scratch(model_, record_, out, detail::read_integers);
}
Status Tensor::read(std::span<double> out) const { return read_with_scratch(model_, record_, out, detail::read_reals); }

Status Tensor::read(std::span<std::string_view> out) const {
  return record_ ? detail::read_strings(*record_, out) : Status(Code::invalid_argument, {"the tensor is null"});
}

std::string_view Attribute::name() const { return attribute_at(model_, index_).name; }
AttributeKind Attribute::kind() const { return attribute_at(model_, index_).kind; }
std::string_view Attribute::reference() const { return attribute_at(model_, index_).reference; }
size_t Attribute::size() const { return attribute_at(model_, index_).count; }
std::span<const int64_t> Attribute::integers() const { return attribute_at(model_, index_).integers(); }
std::span<const float> Attribute::reals() const { return attribute_at(model_, index_).reals(); }
std::span<const std::string_view> Attribute::strings() const { return attribute_at(model_, index_).strings(); }
Graph Attribute::graph(size_t i) const { return HandleList<Graph>(model_, attribute_at(model_, index_).graphs())[i]; }

int64_t Attribute::integer(int64_t fallback) const {
  return kind() == AttributeKind::integer && size() ? integers()[0] : fallback;
}

float Attribute::real(float fallback) const { return kind() == AttributeKind::real && size() ? reals()[0] : fallback; }

std::string_view Attribute::string(std::string_view fallback) const {
  return kind() == AttributeKind::string && size() ? strings()[0] : fallback;
}

Tensor Attribute::tensor(size_t i) const {
  const detail::AttributeRecord& record = attribute_at(model_, index_);
  const auto tensors = record.tensors().empty() ? record.sparse_tensors() : record.tensors();
  return {model_, i < tensors.size() ? &tensors[i] : nullptr};
}

DeclaredType Attribute::type(size_t i) const {
  const auto types = attribute_at(model_, index_).types();
  return DeclaredType(i < types.size() ? types[i] : nullptr);
}

std::string_view Value::name() const { return value_at(model_, index_).name; }
Graph Value::graph() const { return {model_, value_at(model_, index_).graph}; }
Node Value::producer() const { return {model_, value_at(model_, index_).producer}; }
Tensor Value::initializer() const { return {model_, value_at(model_, index_).initializer}; }
Tensor Value::constant() const { return {model_, model_ ? detail::constant_of(*model_, index_) : nullptr}; }
DeclaredType Value::declared_type() const { return DeclaredType(value_at(model_, index_).declared); }

std::string_view Function::domain() const { return function_at(model_, index_).domain; }
std::string_view Function::name() const { return function_at(model_, index_).name; }
std::string_view Function::overload() const { return function_at(model_, index_).overload; }
Graph Function::body() const { return {model_, function_at(model_, index_).body}; }
std::span<const std::string_view> Function::parameters() const { return function_at(model_, index_).parameters; }
HandleList<Attribute> Function::defaults() const { return {model_, function_at(model_, index_).defaults}; }

std::string_view Node::name() const { return node_at(model_, index_).name; }
std::string_view Node::op_type() const { return operator_of_node(model_, index_).name; }
std::string_view Node::domain() const { return operator_of_node(model_, index_).domain; }
int64_t Node::opset() const { return operator_of_node(model_, index_).opset; }
Function Node::function() const { return {model_, operator_of_node(model_, index_).function}; }
Graph Node::graph() const { return {model_, node_at(model_, index_).graph}; }

HandleList<Value> Node::inputs() const {
  if (!model_) return {};
  return {model_, model_->inputs_of(model_->nodes[index_])};
}

HandleList<Value> Node::outputs() const {
  if (!model_) return {};
  return {model_, model_->outputs_of(model_->nodes[index_])};
}

HandleList<Attribute> Node::attributes() const {
  if (!model_) return {};
  return {model_, model_->attributes_of(model_->nodes[index_])};
}

Attribute Node::attribute(std::string_view name) const {
  for (const Attribute candidate : attributes()) {
    if (candidate.name() == name) return candidate;
  }
  return {};
}

std::string_view Graph::name() const { return graph_at(model_, index_).name; }
Node Graph::owner() const { return {model_, graph_at(model_, index_).owner}; }
HandleList<Node> Graph::nodes() const { return {model_, graph_at(model_, index_).nodes}; }
HandleList<Value> Graph::inputs() const { return {model_, graph_at(model_, index_).inputs}; }
HandleList<Value> Graph::outputs() const { return {model_, graph_at(model_, index_).outputs}; }
HandleList<Value> Graph::initializers() const { return {model_, graph_at(model_, index_).initializers}; }

Value Graph::find_value(std::string_view name) const {
  for (Graph scope = *this; scope; scope = scope.owner().graph()) {
    if (const Value found{model_, model_->find_value(scope.index_, name)}) return found;
  }
  return {};
}

}  // namespace symshape
