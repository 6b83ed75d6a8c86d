#include "values/contents.hpp"

#include "symshape/detail/tensor_data.hpp"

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

size_t small_element_count(const TensorRecord& tensor) {
  size_t count = 1;
  for (const int64_t dim : tensor.dims) count *= static_cast<size_t>(dim);
  return count;
}

Status read_integer_elements(const ModelData& model, const TensorRecord& tensor, Algebra& algebra,
                             Vec<Element>& elements) {
  Vec<int64_t> numbers(algebra.arena());
  if (!numbers.resize(small_element_count(tensor))) return algebra.arena().status();
  const Status status = read_integers(model, tensor, algebra.arena(), numbers);
  for (const int64_t number : numbers) {
    const Expr value = algebra.constant(tensor.dtype == DataType::boolean ? number != 0 : number);
    const bool has_wrapped = number < 0 && tensor.dtype == DataType::uint64;
    elements.push_back({has_wrapped ? value - algebra.constant(INT64_MIN) * 2 : value});
  }
  return status;
}

}  // namespace symshape::detail
