#include "model/tensor_header.hpp"

#include "wire/onnx_fields.hpp"
#include "wire/value_fields.hpp"

namespace symshape::detail {
namespace {

void append_dims(std::string_view payload, wire::Fault& fault, Vec<int64_t>& dims) {
  uint64_t dim = 0;
  for (wire::Numbers numbers(payload, wire::Type::varint, &fault); numbers.next(dim);) {
    dims.push_back(static_cast<int64_t>(dim));
  }
}

void read_dense_fields(std::string_view message, wire::Fault& fault, TensorRecord& tensor, Vec<int64_t>& dims,
                       std::string_view& name) {
  namespace field = fields::tensor;
  bool is_external = false;
  for (wire::Reader in(message, &fault); in.next_inline();) {
    switch (in.key()) {
      case wire::varint(field::dims): dims.push_back(in.integer()); break;
      case wire::delimited(field::dims): append_dims(in.payload(), fault, dims); break;
      case wire::varint(field::data_type):
        tensor.dtype = static_cast<DataType>(static_cast<int32_t>(in.number()));
        break;
      case wire::delimited(field::name): name = in.payload(); break;
      case wire::delimited(field::raw_data): tensor.raw_data = in.payload(); break;
      case wire::varint(field::data_location): is_external = in.integer() == external_location; break;
      default: break;
    }
  }
  if (!tensor.raw_data.empty()) tensor.storage = TensorRecord::Storage::raw;
  if (is_external) tensor.storage = TensorRecord::Storage::external;
}

}  // namespace

TensorRecord read_tensor_header(std::string_view message, bool sparse, Vec<int64_t>& dims, wire::Fault& fault,
                                std::string_view& name) {
  TensorRecord tensor;
  Arena& arena = dims.arena();
  dims.clear();
  if (sparse) {
    read_dense_fields(wire::merged_field(message, fields::sparse_tensor::values, arena), fault, tensor, dims, name);
    dims.clear();
    for (wire::Reader in(message, &fault); in.next();) {
      if (in.holds(fields::sparse_tensor::dims, wire::Type::varint)) append_dims(in.payload(), fault, dims);
    }
    tensor.storage = TensorRecord::Storage::sparse;
  } else {
    read_dense_fields(message, fault, tensor, dims, name);
  }
  if (tensor.storage != TensorRecord::Storage::raw) tensor.raw_data = {};
  tensor.dims = arena.copy(dims.view());
  tensor.message = message;
  return tensor;
}

}  // namespace symshape::detail
