// The field numbers of onnx.proto, up to IR version 14.
#pragma once

#include <cstdint>

namespace symshape::detail::fields {

// ModelProto
namespace model {
inline constexpr uint32_t ir_version = 1, producer_name = 2, producer_version = 3, domain = 4, model_version = 5,
                          doc_string = 6, graph = 7, opset_import = 8, metadata_props = 14, training_info = 20,
                          functions = 25, configuration = 26;
}

// OperatorSetIdProto
namespace opset {
inline constexpr uint32_t domain = 1, version = 2;
}

// GraphProto
namespace graph {
inline constexpr uint32_t node = 1, name = 2, initializer = 5, doc_string = 10, input = 11, output = 12,
                          value_info = 13, quantization_annotation = 14, sparse_initializer = 15, metadata_props = 16;
}

// NodeProto
namespace node {
inline constexpr uint32_t input = 1, output = 2, name = 3, op_type = 4, attribute = 5, doc_string = 6, domain = 7,
                          overload = 8, metadata_props = 9, device_configurations = 10;
}

// AttributeProto
namespace attribute {
inline constexpr uint32_t name = 1, f = 2, i = 3, s = 4, t = 5, g = 6, floats = 7, ints = 8, strings = 9, tensors = 10,
                          graphs = 11, doc_string = 13, tp = 14, type_protos = 15, type = 20, ref_attr_name = 21,
                          sparse_tensor = 22, sparse_tensors = 23;
}

// FunctionProto
namespace function {
inline constexpr uint32_t name = 1, input = 4, output = 5, attribute = 6, node = 7, doc_string = 8, opset_import = 9,
                          domain = 10, attribute_proto = 11, value_info = 12, overload = 13, metadata_props = 14;
}

// ValueInfoProto
namespace value_info {
inline constexpr uint32_t name = 1, type = 2, doc_string = 3, metadata_props = 4;
}

// TypeProto
namespace type {
inline constexpr uint32_t tensor_type = 1, sequence_type = 4, map_type = 5, denotation = 6, opaque_type = 7,
                          sparse_tensor_type = 8, optional_type = 9;
}

// TypeProto.Tensor and TypeProto.SparseTensor
namespace tensor_type {
inline constexpr uint32_t elem_type = 1, shape = 2;
}

// TypeProto.Sequence
namespace sequence_type {
inline constexpr uint32_t elem_type = 1;
}

// TypeProto.Map
namespace map_type {
inline constexpr uint32_t key_type = 1, value_type = 2;
}

// TypeProto.Optional
namespace optional_type {
inline constexpr uint32_t elem_type = 1;
}

// TypeProto.Opaque
namespace opaque_type {
inline constexpr uint32_t domain = 1, name = 2;
}

// TensorShapeProto
namespace shape {
inline constexpr uint32_t dim = 1;
}

// TensorShapeProto.Dimension
namespace dim {
inline constexpr uint32_t dim_value = 1, dim_param = 2, denotation = 3;
}

// TensorProto
namespace tensor {
inline constexpr uint32_t dims = 1, data_type = 2, segment = 3, float_data = 4, int32_data = 5, string_data = 6,
                          int64_data = 7, name = 8, raw_data = 9, double_data = 10, uint64_data = 11, doc_string = 12,
                          external_data = 13, data_location = 14, metadata_props = 16;
}

// TensorProto.Segment
namespace segment {
inline constexpr uint32_t begin = 1, end = 2;
}

// SparseTensorProto
namespace sparse_tensor {
inline constexpr uint32_t values = 1, indices = 2, dims = 3;
}

// StringStringEntryProto
namespace entry {
inline constexpr uint32_t key = 1, value = 2;
}

// TensorAnnotation
namespace annotation {
inline constexpr uint32_t tensor_name = 1, quant_parameter_tensor_names = 2;
}

// TrainingInfoProto
namespace training_info {
inline constexpr uint32_t initialization = 1, algorithm = 2, initialization_binding = 3, update_binding = 4;
}

// DeviceConfigurationProto
namespace configuration {
inline constexpr uint32_t name = 1, num_devices = 2, device = 3;
}

// NodeDeviceConfigurationProto
namespace node_configuration {
inline constexpr uint32_t configuration_id = 1, sharding_spec = 2, pipeline_stage = 3;
}

// ShardingSpecProto
namespace sharding_spec {
inline constexpr uint32_t tensor_name = 1, device = 2, index_to_device_group_map = 3, sharded_dim = 4;
}

// ShardedDimProto
namespace sharded_dim {
inline constexpr uint32_t axis = 1, simple_sharding = 2;
}

// SimpleShardedDimProto
namespace simple_sharded_dim {
inline constexpr uint32_t dim_value = 1, dim_param = 2, num_shards = 3;
}

// IntIntListEntryProto
namespace int_list_entry {
inline constexpr uint32_t key = 1, value = 2;
}

}  // namespace symshape::detail::fields
