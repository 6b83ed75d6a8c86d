#include "values/contents.hpp"

namespace symshape::detail {

bool is_integer(DataType dtype) {
  using enum DataType;
  return dtype == int64 || dtype == boolean || dtype == int32 || dtype == int16 || dtype == int8 || dtype == uint64 ||
         dtype == uint32 || dtype == uint16 || dtype == uint8;
}

bool is_real(DataType dtype) {
  using enum DataType;
  return dtype == float32 || dtype == float64 || dtype == float16 || dtype == bfloat16;
}

int64_t count_up_to(std::span<const Expr> dims, int64_t most) {
  int64_t count = 1;
  for (const Expr dim : dims) {
    const int64_t size = dim.constant().value_or(-1);
    if (size < 0 || size > most || count * size > most) return -1;
    count *= size;
  }
  return count <= most ? count : -1;
}

}  // namespace symshape::detail
