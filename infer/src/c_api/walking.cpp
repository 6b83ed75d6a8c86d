// Reads a model's graphs, nodes, values, attributes and tensors.
#include "c_api/bridge.hpp"
#include "symshape/detail/tensor_data.hpp"

namespace symshape::detail::c_api {
namespace {

/// Null if the model is, or if the id is out of range.
template <typename Record>
const Record* record_of(const symshape_model* model, Vec<Record> ModelData::* records, symshape_id id) {
  return model && id < (data_of(model).*records).size() ? &(data_of(model).*records)[id] : nullptr;
}

Tensor tensor_from(const symshape_model* model, const symshape_tensor* tensor) {
  return {&data_of(model), reinterpret_cast<const TensorRecord*>(tensor)};
}

template <typename T>
const T* items_or_null(std::span<const T> items) {
  return items.empty() ? nullptr : items.data();
}

}  // namespace

extern "C" {

SYMSHAPE_API const char* symshape_dtype_name(int32_t dtype) { return name_of(static_cast<DataType>(dtype)).data(); }

SYMSHAPE_API symshape_status symshape_get_model(const symshape_model* model, symshape_model_info* info) {
  if (!model) return bad_argument;
  const ModelData& data = data_of(model);
  return fill(info, {0, data.graphs.size(), data.nodes.size(), data.values.size(), data.ir_version});
}

SYMSHAPE_API symshape_status symshape_get_graph(const symshape_model* model, symshape_id graph,
                                                symshape_graph_info* info) {
  const GraphRecord* found = record_of(model, &ModelData::graphs, graph);
  if (!found) return bad_argument;
  return fill(info, {0, to_c(found->name), to_c(found->nodes), to_c(found->inputs), to_c(found->outputs),
                     to_c(found->initializers)});
}

SYMSHAPE_API symshape_status symshape_get_node(const symshape_model* model, symshape_id node,
                                               symshape_node_info* info) {
  const NodeRecord* found = record_of(model, &ModelData::nodes, node);
  if (!found) return bad_argument;
  const ModelData& data = data_of(model);
  const Node handle(&data, node);
  return fill(info, {0, to_c(handle.name()), to_c(handle.op_type()), to_c(handle.domain()), handle.opset(),
                     found->graph, handle.function().body().index(), to_c(data.inputs_of(*found)),
                     to_c(data.outputs_of(*found)), to_c(data.attributes_of(*found))});
}

SYMSHAPE_API symshape_status symshape_get_source(const symshape_model* model, symshape_id node,
                                                 symshape_source_info* info) {
  if (!record_of(model, &ModelData::nodes, node)) return bad_argument;
  const NodeSource source = Node(&data_of(model), node).source();
  return fill(info, {0, to_c(source.module_path), to_c(source.file), source.line});
}

SYMSHAPE_API symshape_status symshape_get_value(const symshape_model* model, symshape_id value,
                                                symshape_value_info* info) {
  const ValueRecord* found = record_of(model, &ModelData::values, value);
  if (!found) return bad_argument;
  return fill(info, {0, to_c(found->name), found->graph, found->producer,
                     reinterpret_cast<const symshape_tensor*>(found->initializer)});
}

SYMSHAPE_API symshape_status symshape_find_value(const symshape_model* model, const char* name, symshape_id* value) {
  if (!model || !name || !value) return bad_argument;
  *value = data_of(model).find_value(main_graph, name);
  if (*value == none) return bad_argument;
  return SYMSHAPE_OK;
}

SYMSHAPE_API symshape_status symshape_get_attribute(const symshape_model* model, symshape_id attribute,
                                                    symshape_attribute_info* info) {
  const AttributeRecord* found = record_of(model, &ModelData::attributes, attribute);
  if (!found) return bad_argument;
  return fill(info, {0, to_c(found->name), to_c(found->reference), static_cast<int32_t>(found->kind), found->count,
                     items_or_null(found->integers()), items_or_null(found->reals()), items_or_null(found->graphs())});
}

SYMSHAPE_API symshape_status symshape_get_attribute_string(const symshape_model* model, symshape_id attribute,
                                                           size_t index, symshape_string* string) {
  const AttributeRecord* found = record_of(model, &ModelData::attributes, attribute);
  if (!found || index >= found->strings().size()) return bad_argument;
  return give(string, to_c(found->strings()[index]));
}

SYMSHAPE_API symshape_status symshape_get_attribute_tensor(const symshape_model* model, symshape_id attribute,
                                                           size_t index, const symshape_tensor** tensor) {
  const AttributeRecord* found = record_of(model, &ModelData::attributes, attribute);
  if (!found) return bad_argument;
  const std::span tensors = found->tensors().empty() ? found->sparse_tensors() : found->tensors();
  if (index >= tensors.size()) return bad_argument;
  return give(tensor, reinterpret_cast<const symshape_tensor*>(&tensors[index]));
}

SYMSHAPE_API symshape_status symshape_get_tensor(const symshape_model* model, const symshape_tensor* tensor,
                                                 symshape_tensor_info* info) {
  if (!model || !tensor) return bad_argument;
  const Tensor found = tensor_from(model, tensor);
  const uint64_t size = found.byte_size().value_or(UINT64_MAX);
  return fill(info, {0, static_cast<int32_t>(found.dtype()), found.is_sparse(), found.is_external(),
                     found.dims().size(), found.dims().data(), items_or_null(found.raw_data()),
                     size <= INT64_MAX ? static_cast<int64_t>(size) : -1});
}

SYMSHAPE_API symshape_status symshape_read_tensor(const symshape_model* model, const symshape_tensor* tensor, void* out,
                                                  size_t size, symshape_error* error) {
  if (!model || !tensor || (!out && size != 0)) return tell_null_argument(error);
  return tell(tensor_from(model, tensor).read(std::span(static_cast<std::byte*>(out), size)), error);
}

SYMSHAPE_API symshape_status symshape_constant_of(const symshape_model* model, symshape_id value,
                                                  const symshape_tensor** tensor) {
  if (!record_of(model, &ModelData::values, value)) return bad_argument;
  return give(tensor, reinterpret_cast<const symshape_tensor*>(constant_of(data_of(model), value)));
}

SYMSHAPE_API symshape_status symshape_get_location(const symshape_model* model, const symshape_tensor* tensor,
                                                   symshape_location_info* info, symshape_error* error) {
  if (!model || !tensor || !info) return tell_null_argument(error);
  if (info->struct_size < sizeof *info) return tell(wrong_struct_size(), error);
  const Tensor external = tensor_from(model, tensor);
  const Result<ExternalLocation> location = external.external_location();
  if (!location) return tell(location.status(), error);
  const uint64_t length = external.byte_size().value_or(location->length);
  if (location->length != 0 && location->length != length)
    return tell({Code::invalid_model, {"a tensor's external data has another length than its dims need"}}, error);
  fill(info, {0, to_c(location->path), location->offset, length});
  return tell_success(error);
}

}  // extern "C"
}  // namespace symshape::detail::c_api
