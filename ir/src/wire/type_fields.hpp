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
