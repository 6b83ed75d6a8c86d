// onnx.proto as a table, for reading fields by name.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace symshape::detail {

/// What a field holds: a scalar, an enumeration or, from `model` on, a message.
enum class ProtoType : uint8_t {
  int32,
  int64,
  uint64,
  float32,
  float64,
  string,
  data_type,
  attribute_kind,
  data_location,
  model,
  opset,
  graph,
  node,
  attribute,
  function,
  value_info,
  type,
  tensor_type,
  sequence_type,
  map_type,
  optional_type,
  opaque_type,
  shape,
  dim,
  tensor,
  segment,
  sparse_tensor,
  entry,
  annotation,
  training_info,
  configuration,
  node_configuration,
  sharding_spec,
  sharded_dim,
  simple_sharded_dim,
  int_list_entry,
};

struct ProtoField {
  char name[32];  // a pointer would cost a relocation, which is larger
  ProtoType owner;
  uint8_t number;  // below 32
  ProtoType type;
  bool repeated;
};

std::span<const ProtoField> proto_fields();
/// Null if that message has no field of this name.
const ProtoField* find_proto_field(ProtoType message, std::string_view name);

}  // namespace symshape::detail
