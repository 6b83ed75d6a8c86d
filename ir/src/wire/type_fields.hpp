// How a TypeProto lays out each kind of type.
#pragma once

#include <cstdint>
#include <string_view>

#include "symshape/data_type.hpp"
#include "wire/onnx_fields.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {

/// Field numbers, or 0 where a kind has no such part.
struct TypeFields {
  TypeKind kind;
  uint32_t variant;  // in the TypeProto; the others are in that field's message
  uint32_t dtype;
  uint32_t shape;
  uint32_t element;
};

/// By TypeKind. An opaque type counts as unknown.
inline constexpr TypeFields type_fields[] = {
    {TypeKind::unknown, fields::type::opaque_type, 0, 0, 0},
    {TypeKind::tensor, fields::type::tensor_type, fields::tensor_type::elem_type, fields::tensor_type::shape, 0},
    {TypeKind::sparse_tensor, fields::type::sparse_tensor_type, fields::tensor_type::elem_type,
     fields::tensor_type::shape, 0},
    {TypeKind::sequence, fields::type::sequence_type, 0, 0, fields::sequence_type::elem_type},
    {TypeKind::optional, fields::type::optional_type, 0, 0, fields::optional_type::elem_type},
    {TypeKind::map, fields::type::map_type, fields::map_type::key_type, 0, fields::map_type::value_type},
};

/// Null unless the key is that of a TypeProto's variant.
constexpr const TypeFields* variant_with_key(uint32_t key) {
  for (const TypeFields& row : type_fields) {
    if (key == wire::delimited(row.variant)) return &row;
  }
  return nullptr;
}

// A plain type is a dense tensor's that has an element type, holds nothing but that and its dims, and is written in the
// fewest bytes. These give the sizes of its messages.

inline uint64_t plain_dim_size(const DimRecord& dim) {
  if (dim.size >= 0) return wire::varint_field_size(fields::dim::dim_value, static_cast<uint64_t>(dim.size));
  return dim.name.empty() ? 0 : wire::delimited_size(fields::dim::dim_param, dim.name.size());
}

struct PlainSizes {
  uint64_t shape = 0;
  uint64_t tensor = 0;
  uint64_t type = 0;  // 0 if the type cannot be plain
};

inline PlainSizes plain_sizes(const TypeRecord& type) {
  if (type.kind != TypeKind::tensor || type.dtype <= DataType::unknown) return {};
  PlainSizes sizes;
  for (const DimRecord& dim : type.dims) sizes.shape += wire::delimited_size(fields::shape::dim, plain_dim_size(dim));
  sizes.tensor = wire::varint_field_size(fields::tensor_type::elem_type, static_cast<uint64_t>(type.dtype));
  if (type.has_rank) sizes.tensor += wire::delimited_size(fields::tensor_type::shape, sizes.shape);
  sizes.type = wire::delimited_size(fields::type::tensor_type, sizes.tensor);
  return sizes;
}

/// Of a ValueInfoProto that holds a name and a type, and nothing else.
inline uint64_t plain_entry_size(std::string_view name, std::string_view type) {
  return wire::delimited_size(fields::value_info::name, name.size()) +
         wire::delimited_size(fields::value_info::type, type.size());
}

struct TypeVariant {
  const TypeFields* fields = type_fields;
  std::string_view message;
};

/// The variant that a TypeProto holds. Of several kinds the last counts.
inline TypeVariant variant_of(std::string_view type, Arena& arena, wire::Fault* fault) {
  TypeVariant variant;
  const char* since = nullptr;
  bool is_split = false;
  for (wire::Reader in(type, fault); in.next();) {
    const TypeFields* row = variant_with_key(in.key());
    if (!row) continue;
    is_split = since && row == variant.fields;
    if (!is_split) since = in.whole().data();
    variant = {row, in.payload()};
  }
  if (is_split) {
    type.remove_prefix(static_cast<size_t>(since - type.data()));
    variant.message = wire::merged_field(type, variant.fields->variant, arena);
  }
  return variant;
}

}  // namespace symshape::detail
