// Which field of an AttributeProto holds each kind of value, and which of a TensorProto each type of element.
#pragma once

#include <iterator>

#include "symshape/data_type.hpp"
#include "wire/onnx_fields.hpp"

namespace symshape::detail {

/// By AttributeKind.
inline constexpr uint8_t attribute_value_fields[] = {
    0,
    fields::attribute::f,
    fields::attribute::i,
    fields::attribute::s,
    fields::attribute::t,
    fields::attribute::g,
    fields::attribute::floats,
    fields::attribute::ints,
    fields::attribute::strings,
    fields::attribute::tensors,
    fields::attribute::graphs,
    fields::attribute::sparse_tensor,
    fields::attribute::sparse_tensors,
    fields::attribute::tp,
    fields::attribute::type_protos,
};
inline constexpr size_t attribute_kind_count = std::size(attribute_value_fields);

constexpr uint32_t value_field(AttributeKind kind) { return attribute_value_fields[static_cast<size_t>(kind)]; }

/// The plural of a singular kind. Any other kind stays as it is.
constexpr AttributeKind list_of(AttributeKind kind) {
  switch (kind) {
    case AttributeKind::real: return AttributeKind::reals;
    case AttributeKind::integer: return AttributeKind::integers;
    case AttributeKind::string: return AttributeKind::strings;
    case AttributeKind::tensor: return AttributeKind::tensors;
    case AttributeKind::graph: return AttributeKind::graphs;
    case AttributeKind::sparse_tensor: return AttributeKind::sparse_tensors;
    case AttributeKind::type: return AttributeKind::types;
    default: return kind;
  }
}

constexpr bool holds_one_item(AttributeKind kind) { return list_of(kind) != kind; }

/// The singular kind of which `kind` is the list, or `kind` itself.
constexpr AttributeKind item_of(AttributeKind kind) {
  for (auto item = AttributeKind::real; item < kind; item = static_cast<AttributeKind>(static_cast<int>(item) + 1)) {
    if (list_of(item) == kind) return item;
  }
  return kind;
}

/// For elements that are not raw bytes.
constexpr uint32_t element_field(DataType dtype) {
  switch (dtype) {
    case DataType::float32:
    case DataType::complex64: return fields::tensor::float_data;
    case DataType::float64:
    case DataType::complex128: return fields::tensor::double_data;
    case DataType::int64: return fields::tensor::int64_data;
    case DataType::uint32:
    case DataType::uint64: return fields::tensor::uint64_data;
    case DataType::string: return fields::tensor::string_data;
    default: return fields::tensor::int32_data;
  }
}

/// In `data_location`.
inline constexpr int64_t external_location = 1;

}  // namespace symshape::detail
