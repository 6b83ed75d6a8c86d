#include "symshape/builder.hpp"

#include <bit>

#include "edit/builder_access.hpp"
#include "symshape/detail/text.hpp"
#include "wire/onnx_fields.hpp"

namespace symshape {
namespace {

namespace fields = detail::fields;
using detail::BuilderAccess;

void build_shape(BuilderAccess tensor_type, std::span<const DimArgument> dims) {
  const BuilderAccess shape = tensor_type.child(fields::tensor_type::shape);
  for (const DimArgument& dim : dims) {
    const BuilderAccess place = shape.child(fields::shape::dim);
    if (dim.has_size) place.integer(fields::dim::dim_value, dim.size);
    if (!dim.name.empty()) place.string(fields::dim::dim_param, dim.name);
  }
}

BuilderAccess build_tensor_type(BuilderAccess owner, uint32_t field, uint32_t variant, DataType dtype) {
  return owner.child(field).child(variant).integer(fields::tensor_type::elem_type, dtype);
}

TypeBuilder build_value_info(BuilderAccess owner, uint32_t field, std::string_view name) {
  return owner.child(field).string(fields::value_info::name, name).as<TypeBuilder>(fields::value_info::type);
}

TensorBuilder build_sparse_tensor(BuilderAccess sparse, std::string_view name, DataType dtype,
                                  std::span<const int64_t> dims, std::span<const int64_t> indices) {
  const int64_t count[] = {static_cast<int64_t>(indices.size())};
  for (const int64_t dim : dims) sparse.integer(fields::sparse_tensor::dims, dim);
  build_tensor(sparse.child(fields::sparse_tensor::indices), "", DataType::int64, count).integers(indices);
  return build_tensor(sparse.child(fields::sparse_tensor::values), name, dtype, count);
}

void build_opset(BuilderAccess opset, std::string_view domain, int64_t version) {
  opset.string(fields::opset::domain, domain).integer(fields::opset::version, version);
}

void build_external_entry(BuilderAccess tensor, std::string_view key, std::string_view value) {
  tensor.child(fields::tensor::external_data).string(fields::entry::key, key).string(fields::entry::value, value);
}

}  // namespace

void TypeBuilder::tensor(DataType dtype) const { build_tensor_type(owner_, field_, fields::type::tensor_type, dtype); }

void TypeBuilder::tensor(DataType dtype, ListArgument<DimArgument> dims) const {
  build_shape(build_tensor_type(owner_, field_, fields::type::tensor_type, dtype), dims);
}

void TypeBuilder::sparse_tensor(DataType dtype) const {
  build_tensor_type(owner_, field_, fields::type::sparse_tensor_type, dtype);
}

void TypeBuilder::sparse_tensor(DataType dtype, ListArgument<DimArgument> dims) const {
  build_shape(build_tensor_type(owner_, field_, fields::type::sparse_tensor_type, dtype), dims);
}

TypeBuilder TypeBuilder::sequence() const {
  return {BuilderAccess(owner_).child(field_).child(fields::type::sequence_type), fields::sequence_type::elem_type};
}

TypeBuilder TypeBuilder::optional() const {
  return {BuilderAccess(owner_).child(field_).child(fields::type::optional_type), fields::optional_type::elem_type};
}

TypeBuilder TypeBuilder::map(DataType key) const {
  const BuilderAccess place = BuilderAccess(owner_).child(field_).child(fields::type::map_type);
  return {place.integer(fields::map_type::key_type, key), fields::map_type::value_type};
}

void TensorBuilder::integers(ListArgument<int64_t> elements) const {
  const uint32_t field = detail::element_field(dtype_);
  if (field != fields::tensor::int32_data && field != fields::tensor::int64_data &&
      field != fields::tensor::uint64_data) {
    BuilderAccess(place_).refuse({"a tensor of ", name_of(dtype_), " does not take integers"});
  }
  if (!place_.tree) return;
  const detail::MessageId list = place_.tree->add_message(place_.message, field);
  for (const int64_t element : elements) place_.tree->pack_varint(list, static_cast<uint64_t>(element));
}

void TensorBuilder::reals(ListArgument<double> elements) const {
  const uint32_t field = detail::element_field(dtype_);
  if (field != fields::tensor::float_data && field != fields::tensor::double_data) {
    BuilderAccess(place_).refuse({"a tensor of ", name_of(dtype_), " does not take reals"});
  }
  if (!place_.tree) return;
  const detail::MessageId list = place_.tree->add_message(place_.message, field);
  for (const double element : elements) {
    if (field == fields::tensor::float_data) {
      place_.tree->pack_fixed(list, std::bit_cast<uint32_t>(static_cast<float>(element)), sizeof(float));
    } else {
      place_.tree->pack_fixed(list, std::bit_cast<uint64_t>(element), sizeof(double));
    }
  }
}

void TensorBuilder::strings(ListArgument<std::string_view> elements) const {
  const BuilderAccess place(place_);
  if (dtype_ != DataType::string) place.refuse({"a tensor of ", name_of(dtype_), " does not take strings"});
  place.strings(fields::tensor::string_data, elements);
}

void TensorBuilder::raw(std::string_view bytes) const { BuilderAccess(place_).string(fields::tensor::raw_data, bytes); }

void TensorBuilder::external(std::string_view location, uint64_t offset, uint64_t length) const {
  build_external_entry(place_, "location", location);
  build_external_entry(place_, "offset", detail::Decimal(offset));
  build_external_entry(place_, "length", detail::Decimal(length));
  BuilderAccess(place_).integer(fields::tensor::data_location, detail::external_location);
}

uint32_t AttributeBuilder::field_for(AttributeKind item) const {
  if (kind_ == item || kind_ == detail::list_of(item)) return detail::value_field(kind_);
  BuilderAccess(place_).refuse({"an attribute was given a value of another kind than its own"});
  return 0;
}

void AttributeBuilder::integer(int64_t value) const {
  BuilderAccess(place_).integer(field_for(AttributeKind::integer), value);
}

void AttributeBuilder::real(float value) const {
  const uint32_t field = field_for(AttributeKind::real);
  if (place_.tree) place_.tree->add_fixed(place_.message, field, std::bit_cast<uint32_t>(value), sizeof value);
}

void AttributeBuilder::string(std::string_view value) const {
  BuilderAccess(place_).string(field_for(AttributeKind::string), value);
}

TensorBuilder AttributeBuilder::tensor(DataType dtype, ListArgument<int64_t> dims) const {
  return build_tensor(BuilderAccess(place_).child(field_for(AttributeKind::tensor)), "", dtype, dims);
}

TensorBuilder AttributeBuilder::sparse_tensor(DataType dtype, ListArgument<int64_t> dims,
                                              ListArgument<int64_t> indices) const {
  return build_sparse_tensor(BuilderAccess(place_).child(field_for(AttributeKind::sparse_tensor)), "", dtype, dims,
                             indices);
}

GraphBuilder AttributeBuilder::graph(std::string_view name) const {
  return BuilderAccess(place_)
      .child(field_for(AttributeKind::graph))
      .string(fields::graph::name, name)
      .as<GraphBuilder>();
}

TypeBuilder AttributeBuilder::type() const {
  return BuilderAccess(place_).as<TypeBuilder>(field_for(AttributeKind::type));
}

void AttributeBuilder::reference(std::string_view name) const {
  BuilderAccess(place_).string(fields::attribute::ref_attr_name, name);
}

NodeBuilder NodeBuilder::name(std::string_view text) const {
  return NodeBuilder(BuilderAccess(place_).string(fields::node::name, text));
}

NodeBuilder NodeBuilder::domain(std::string_view text) const {
  return NodeBuilder(BuilderAccess(place_).string(fields::node::domain, text));
}

NodeBuilder NodeBuilder::overload(std::string_view text) const {
  return NodeBuilder(BuilderAccess(place_).string(fields::node::overload, text));
}

AttributeBuilder NodeBuilder::attribute(std::string_view key, AttributeKind kind) const {
  return build_attribute(BuilderAccess(place_).child(fields::node::attribute), key, kind);
}

NodeBuilder NodeBuilder::integer(std::string_view key, int64_t value) const {
  attribute(key, AttributeKind::integer).integer(value);
  return *this;
}

NodeBuilder NodeBuilder::real(std::string_view key, float value) const {
  attribute(key, AttributeKind::real).real(value);
  return *this;
}

NodeBuilder NodeBuilder::string(std::string_view key, std::string_view value) const {
  attribute(key, AttributeKind::string).string(value);
  return *this;
}

NodeBuilder NodeBuilder::integers(std::string_view key, ListArgument<int64_t> values) const {
  const AttributeBuilder list = attribute(key, AttributeKind::integers);
  for (const int64_t value : values) list.integer(value);
  return *this;
}

NodeBuilder NodeBuilder::reals(std::string_view key, ListArgument<float> values) const {
  const AttributeBuilder list = attribute(key, AttributeKind::reals);
  for (const float value : values) list.real(value);
  return *this;
}

NodeBuilder NodeBuilder::strings(std::string_view key, ListArgument<std::string_view> values) const {
  const AttributeBuilder list = attribute(key, AttributeKind::strings);
  for (const std::string_view value : values) list.string(value);
  return *this;
}

TensorBuilder NodeBuilder::tensor(std::string_view key, DataType dtype, ListArgument<int64_t> dims) const {
  return attribute(key, AttributeKind::tensor).tensor(dtype, dims);
}

GraphBuilder NodeBuilder::graph(std::string_view key) const { return attribute(key, AttributeKind::graph).graph(key); }

TypeBuilder GraphBuilder::input(std::string_view name) const {
  return build_value_info(place_, fields::graph::input, name);
}

TypeBuilder GraphBuilder::output(std::string_view name) const {
  return build_value_info(place_, fields::graph::output, name);
}

TypeBuilder GraphBuilder::value_info(std::string_view name) const {
  return build_value_info(place_, fields::graph::value_info, name);
}

TensorBuilder GraphBuilder::initializer(std::string_view name, DataType dtype, ListArgument<int64_t> dims) const {
  return build_tensor(BuilderAccess(place_).child(fields::graph::initializer), name, dtype, dims);
}

TensorBuilder GraphBuilder::sparse_initializer(std::string_view name, DataType dtype, ListArgument<int64_t> dims,
                                               ListArgument<int64_t> indices) const {
  return build_sparse_tensor(BuilderAccess(place_).child(fields::graph::sparse_initializer), name, dtype, dims,
                             indices);
}

NodeBuilder GraphBuilder::node(std::string_view op, ListArgument<std::string_view> inputs,
                               ListArgument<std::string_view> outputs) const {
  return build_node(BuilderAccess(place_).child(fields::graph::node), op, inputs, outputs);
}

FunctionBuilder FunctionBuilder::opset(std::string_view domain, int64_t version) const {
  build_opset(BuilderAccess(place_).child(fields::function::opset_import), domain, version);
  return *this;
}

FunctionBuilder FunctionBuilder::overload(std::string_view text) const {
  return FunctionBuilder(BuilderAccess(place_).string(fields::function::overload, text));
}

FunctionBuilder FunctionBuilder::attribute(std::string_view key) const {
  return FunctionBuilder(BuilderAccess(place_).string(fields::function::attribute, key));
}

AttributeBuilder FunctionBuilder::attribute(std::string_view key, AttributeKind kind) const {
  return build_attribute(BuilderAccess(place_).child(fields::function::attribute_proto), key, kind);
}

TypeBuilder FunctionBuilder::value_info(std::string_view name) const {
  return build_value_info(place_, fields::function::value_info, name);
}

NodeBuilder FunctionBuilder::node(std::string_view op, ListArgument<std::string_view> inputs,
                                  ListArgument<std::string_view> outputs) const {
  return build_node(BuilderAccess(place_).child(fields::function::node), op, inputs, outputs);
}

ModelBuilder::ModelBuilder(const Memory& memory)
    : model_{detail::create<detail::MessageTree>(memory), detail::root_message} {
  ir_version(detail::default_ir_version);
}

ModelBuilder::~ModelBuilder() { detail::destroy(model_.tree); }

// In protobuf, a later value of a field replaces an earlier one.
ModelBuilder& ModelBuilder::ir_version(int64_t version) {
  BuilderAccess(model_).integer(fields::model::ir_version, version);
  return *this;
}

ModelBuilder& ModelBuilder::opset(std::string_view domain, int64_t version) {
  build_opset(BuilderAccess(model_).child(fields::model::opset_import), domain, version);
  return *this;
}

GraphBuilder ModelBuilder::graph(std::string_view name) {
  if (graph_ == detail::root_message) {
    graph_ = BuilderAccess(model_).child(fields::model::graph).string(fields::graph::name, name).message;
  }
  return BuilderAccess({model_.tree, graph_}).as<GraphBuilder>();
}

FunctionBuilder ModelBuilder::function(std::string_view domain, std::string_view name,
                                       ListArgument<std::string_view> inputs, ListArgument<std::string_view> outputs) {
  const BuilderAccess place = BuilderAccess(model_).child(fields::model::functions);
  place.string(fields::function::name, name).string(fields::function::domain, domain);
  return place.strings(fields::function::input, inputs)
      .strings(fields::function::output, outputs)
      .as<FunctionBuilder>();
}

Result<Bytes> ModelBuilder::finish() {
  if (!model_.tree) return detail::out_of_memory();
  return model_.tree->finish();
}

}  // namespace symshape
