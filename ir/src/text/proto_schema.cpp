#include "text/proto_schema.hpp"

#include "wire/onnx_fields.hpp"

namespace symshape::detail {

namespace {
namespace proto_schema {

using enum ProtoType;
constexpr bool one = false;
constexpr bool many = true;

constexpr ProtoField table[] = {
    {"ir_version", model, fields::model::ir_version, int64, one},
    {"producer_name", model, fields::model::producer_name, string, one},
    {"producer_version", model, fields::model::producer_version, string, one},
    {"domain", model, fields::model::domain, string, one},
    {"model_version", model, fields::model::model_version, int64, one},
    {"doc_string", model, fields::model::doc_string, string, one},
    {"graph", model, fields::model::graph, graph, one},
    {"opset_import", model, fields::model::opset_import, opset, many},
    {"metadata_props", model, fields::model::metadata_props, entry, many},
    {"training_info", model, fields::model::training_info, training_info, many},
    {"functions", model, fields::model::functions, function, many},
    {"configuration", model, fields::model::configuration, configuration, many},

    {"domain", opset, fields::opset::domain, string, one},
    {"version", opset, fields::opset::version, int64, one},

    {"node", graph, fields::graph::node, node, many},
    {"name", graph, fields::graph::name, string, one},
    {"initializer", graph, fields::graph::initializer, tensor, many},
    {"doc_string", graph, fields::graph::doc_string, string, one},
    {"input", graph, fields::graph::input, value_info, many},
    {"output", graph, fields::graph::output, value_info, many},
    {"value_info", graph, fields::graph::value_info, value_info, many},
    {"quantization_annotation", graph, fields::graph::quantization_annotation, annotation, many},
    {"sparse_initializer", graph, fields::graph::sparse_initializer, sparse_tensor, many},
    {"metadata_props", graph, fields::graph::metadata_props, entry, many},

    {"input", node, fields::node::input, string, many},
    {"output", node, fields::node::output, string, many},
    {"name", node, fields::node::name, string, one},
    {"op_type", node, fields::node::op_type, string, one},
    {"attribute", node, fields::node::attribute, attribute, many},
    {"doc_string", node, fields::node::doc_string, string, one},
    {"domain", node, fields::node::domain, string, one},
    {"overload", node, fields::node::overload, string, one},
    {"metadata_props", node, fields::node::metadata_props, entry, many},
    {"device_configurations", node, fields::node::device_configurations, node_configuration, many},

    {"name", attribute, fields::attribute::name, string, one},
    {"f", attribute, fields::attribute::f, float32, one},
    {"i", attribute, fields::attribute::i, int64, one},
    {"s", attribute, fields::attribute::s, string, one},
    {"t", attribute, fields::attribute::t, tensor, one},
    {"g", attribute, fields::attribute::g, graph, one},
    {"floats", attribute, fields::attribute::floats, float32, many},
    {"ints", attribute, fields::attribute::ints, int64, many},
    {"strings", attribute, fields::attribute::strings, string, many},
    {"tensors", attribute, fields::attribute::tensors, tensor, many},
    {"graphs", attribute, fields::attribute::graphs, graph, many},
    {"doc_string", attribute, fields::attribute::doc_string, string, one},
    {"tp", attribute, fields::attribute::tp, type, one},
    {"type_protos", attribute, fields::attribute::type_protos, type, many},
    {"type", attribute, fields::attribute::type, attribute_kind, one},
    {"ref_attr_name", attribute, fields::attribute::ref_attr_name, string, one},
    {"sparse_tensor", attribute, fields::attribute::sparse_tensor, sparse_tensor, one},
    {"sparse_tensors", attribute, fields::attribute::sparse_tensors, sparse_tensor, many},

    {"name", function, fields::function::name, string, one},
    {"input", function, fields::function::input, string, many},
    {"output", function, fields::function::output, string, many},
    {"attribute", function, fields::function::attribute, string, many},
    {"node", function, fields::function::node, node, many},
    {"doc_string", function, fields::function::doc_string, string, one},
    {"opset_import", function, fields::function::opset_import, opset, many},
    {"domain", function, fields::function::domain, string, one},
    {"attribute_proto", function, fields::function::attribute_proto, attribute, many},
    {"value_info", function, fields::function::value_info, value_info, many},
    {"overload", function, fields::function::overload, string, one},
    {"metadata_props", function, fields::function::metadata_props, entry, many},

    {"name", value_info, fields::value_info::name, string, one},
    {"type", value_info, fields::value_info::type, type, one},
    {"doc_string", value_info, fields::value_info::doc_string, string, one},
    {"metadata_props", value_info, fields::value_info::metadata_props, entry, many},

    {"tensor_type", type, fields::type::tensor_type, tensor_type, one},
    {"sequence_type", type, fields::type::sequence_type, sequence_type, one},
    {"map_type", type, fields::type::map_type, map_type, one},
    {"denotation", type, fields::type::denotation, string, one},
    {"opaque_type", type, fields::type::opaque_type, opaque_type, one},
    {"sparse_tensor_type", type, fields::type::sparse_tensor_type, tensor_type, one},
    {"optional_type", type, fields::type::optional_type, optional_type, one},

    {"elem_type", tensor_type, fields::tensor_type::elem_type, data_type, one},
    {"shape", tensor_type, fields::tensor_type::shape, shape, one},

    {"elem_type", sequence_type, fields::sequence_type::elem_type, type, one},

    {"key_type", map_type, fields::map_type::key_type, data_type, one},
    {"value_type", map_type, fields::map_type::value_type, type, one},

    {"elem_type", optional_type, fields::optional_type::elem_type, type, one},

    {"domain", opaque_type, fields::opaque_type::domain, string, one},
    {"name", opaque_type, fields::opaque_type::name, string, one},

    {"dim", shape, fields::shape::dim, dim, many},

    {"dim_value", dim, fields::dim::dim_value, int64, one},
    {"dim_param", dim, fields::dim::dim_param, string, one},
    {"denotation", dim, fields::dim::denotation, string, one},

    {"dims", tensor, fields::tensor::dims, int64, many},
    {"data_type", tensor, fields::tensor::data_type, data_type, one},
    {"segment", tensor, fields::tensor::segment, segment, one},
    {"float_data", tensor, fields::tensor::float_data, float32, many},
    {"int32_data", tensor, fields::tensor::int32_data, int32, many},
    {"string_data", tensor, fields::tensor::string_data, string, many},
    {"int64_data", tensor, fields::tensor::int64_data, int64, many},
    {"name", tensor, fields::tensor::name, string, one},
    {"raw_data", tensor, fields::tensor::raw_data, string, one},
    {"double_data", tensor, fields::tensor::double_data, float64, many},
    {"uint64_data", tensor, fields::tensor::uint64_data, uint64, many},
    {"doc_string", tensor, fields::tensor::doc_string, string, one},
    {"external_data", tensor, fields::tensor::external_data, entry, many},
    {"data_location", tensor, fields::tensor::data_location, data_location, one},
    {"metadata_props", tensor, fields::tensor::metadata_props, entry, many},

    {"begin", segment, fields::segment::begin, int64, one},
    {"end", segment, fields::segment::end, int64, one},

    {"values", sparse_tensor, fields::sparse_tensor::values, tensor, one},
    {"indices", sparse_tensor, fields::sparse_tensor::indices, tensor, one},
    {"dims", sparse_tensor, fields::sparse_tensor::dims, int64, many},

    {"key", entry, fields::entry::key, string, one},
    {"value", entry, fields::entry::value, string, one},

    {"tensor_name", annotation, fields::annotation::tensor_name, string, one},
    {"quant_parameter_tensor_names", annotation, fields::annotation::quant_parameter_tensor_names, entry, many},

    {"initialization", training_info, fields::training_info::initialization, graph, one},
    {"algorithm", training_info, fields::training_info::algorithm, graph, one},
    {"initialization_binding", training_info, fields::training_info::initialization_binding, entry, many},
    {"update_binding", training_info, fields::training_info::update_binding, entry, many},

    {"name", configuration, fields::configuration::name, string, one},
    {"num_devices", configuration, fields::configuration::num_devices, int32, one},
    {"device", configuration, fields::configuration::device, string, many},

    {"configuration_id", node_configuration, fields::node_configuration::configuration_id, string, one},
    {"sharding_spec", node_configuration, fields::node_configuration::sharding_spec, sharding_spec, many},
    {"pipeline_stage", node_configuration, fields::node_configuration::pipeline_stage, int32, one},

    {"tensor_name", sharding_spec, fields::sharding_spec::tensor_name, string, one},
    {"device", sharding_spec, fields::sharding_spec::device, int64, many},
    {"index_to_device_group_map", sharding_spec, fields::sharding_spec::index_to_device_group_map, int_list_entry,
     many},
    {"sharded_dim", sharding_spec, fields::sharding_spec::sharded_dim, sharded_dim, many},

    {"axis", sharded_dim, fields::sharded_dim::axis, int64, one},
    {"simple_sharding", sharded_dim, fields::sharded_dim::simple_sharding, simple_sharded_dim, many},

    {"dim_value", simple_sharded_dim, fields::simple_sharded_dim::dim_value, int64, one},
    {"dim_param", simple_sharded_dim, fields::simple_sharded_dim::dim_param, string, one},
    {"num_shards", simple_sharded_dim, fields::simple_sharded_dim::num_shards, int64, one},

    {"key", int_list_entry, fields::int_list_entry::key, int64, one},
    {"value", int_list_entry, fields::int_list_entry::value, int64, many},
};

}  // namespace proto_schema
}  // namespace

std::span<const ProtoField> proto_fields() { return proto_schema::table; }

const ProtoField* find_proto_field(ProtoType message, std::string_view name) {
  for (const ProtoField& field : proto_fields()) {
    if (field.owner == message && name == field.name) return &field;
  }
  return nullptr;
}

}  // namespace symshape::detail
