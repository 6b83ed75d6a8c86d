#include "symshape/data_type.hpp"

#include <cstddef>

#include "symshape/detail/data_type_names.hpp"
#include "symshape/detail/strings.hpp"

namespace symshape {
namespace {

struct DataTypeRow {
  char name[15];
  uint8_t bits;
};

// By DataType.
constexpr DataTypeRow data_type_rows[] = {
    {"?", 0},
    {"float", 32},
    {"uint8", 8},
    {"int8", 8},
    {"uint16", 16},
    {"int16", 16},
    {"int32", 32},
    {"int64", 64},
    {"string", 0},
    {"bool", 8},
    {"float16", 16},
    {"double", 64},
    {"uint32", 32},
    {"uint64", 64},
    {"complex64", 64},
    {"complex128", 128},
    {"bfloat16", 16},
    {"float8e4m3fn", 8},
    {"float8e4m3fnuz", 8},
    {"float8e5m2", 8},
    {"float8e5m2fnuz", 8},
    {"uint4", 4},
    {"int4", 4},
    {"float4e2m1", 4},
    {"float8e8m0", 8},
    {"uint2", 2},
    {"int2", 2},
    {"float6e2m3", 6},
    {"float6e3m2", 6},
};
constexpr size_t data_type_count = sizeof data_type_rows / sizeof *data_type_rows;

const DataTypeRow& data_type_row(DataType type) {
  const auto index = static_cast<uint32_t>(type);
  return data_type_rows[index < data_type_count ? index : 0];
}

}  // namespace

std::string_view name_of(DataType type) { return data_type_row(type).name; }

DataType data_type_named(std::string_view name) {
  for (size_t i = 1; i < data_type_count; ++i) {
    if (detail::equals_in_any_case(name, data_type_rows[i].name)) return static_cast<DataType>(i);
  }
  return DataType::unknown;
}

int bits_of(DataType type) { return data_type_row(type).bits; }

}  // namespace symshape
