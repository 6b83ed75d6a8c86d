// The kinds of values and attributes, and the element types of tensors.
#pragma once

#include <cstdint>
#include <string_view>

#include "symshape/export.h"

namespace symshape {

/// Numbered as TensorProto.DataType is. A newer model may hold numbers beyond these.
enum class DataType : int32_t {
  unknown = 0,
  float32 = 1,
  uint8 = 2,
  int8 = 3,
  uint16 = 4,
  int16 = 5,
  int32 = 6,
  int64 = 7,
  string = 8,
  boolean = 9,
  float16 = 10,
  float64 = 11,
  uint32 = 12,
  uint64 = 13,
  complex64 = 14,
  complex128 = 15,
  bfloat16 = 16,
  float8e4m3fn = 17,
  float8e4m3fnuz = 18,
  float8e5m2 = 19,
  float8e5m2fnuz = 20,
  uint4 = 21,
  int4 = 22,
  float4e2m1 = 23,
  float8e8m0 = 24,
  uint2 = 25,
  int2 = 26,
  float6e2m3 = 27,
  float6e3m2 = 28,
};

enum class TypeKind : uint8_t { unknown, tensor, sparse_tensor, sequence, optional, map };

/// Numbered as AttributeProto.AttributeType is.
enum class AttributeKind : uint8_t {
  unknown,
  real,
  integer,
  string,
  tensor,
  graph,
  reals,
  integers,
  strings,
  tensors,
  graphs,
  sparse_tensor,
  sparse_tensors,
  type,
  types,
};

/// As the ONNX text syntax spells it: "float", "double", "bool", "int64". "?" if unknown.
SYMSHAPE_API std::string_view name_of(DataType type);
/// The bits that one element takes. 0 for strings and unknown types.
SYMSHAPE_API int bits_of(DataType type);

}  // namespace symshape
