// Every storage is first brought to the layout of raw_data, and the elements are then taken from that.
#include "symshape/detail/tensor_data.hpp"

#include <bit>
#include <cstring>

#include "model/tensor_header.hpp"
#include "symshape/detail/text.hpp"
#include "wire/onnx_fields.hpp"
#include "wire/value_fields.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {
namespace {

using TensorStorage = TensorRecord::Storage;

Status malformed_tensor(std::string_view fault) { return {Code::invalid_model, {"a tensor ", fault}}; }

Status wrong_data_size(uint64_t held, uint64_t needed) {
  return {Code::invalid_model, {"a tensor holds ", Decimal(held), " bytes, but its dims need ", Decimal(needed)}};
}

// A model whose weights were stripped still has shapes.
Status absent_elements() { return {Code::io, {"the tensor's elements are not in the file"}}; }

Status unread_type(DataType type, std::string_view as) {
  return {Code::io, {"elements of type ", name_of(type), " are not read as ", as}};
}

Status check_room(std::optional<uint64_t> needed, size_t given) {
  if (!needed) return malformed_tensor("has a negative dim, or too many elements");
  if (*needed == given) return {};
  return {Code::invalid_argument, {"the tensor needs room for ", Decimal(*needed), ", not ", Decimal(given)}};
}

/// The typed field that holds a type's elements, and the bytes of raw_data that each of its numbers stands for.
struct TypedField {
  uint32_t field;
  wire::Type element;
  size_t width;
};

TypedField typed_field_of(DataType type) {
  const uint32_t field = element_field(type);
  if (field == fields::tensor::float_data) return {field, wire::Type::fixed32, 4};
  if (field == fields::tensor::double_data) return {field, wire::Type::fixed64, 8};
  return {field, wire::Type::varint, static_cast<size_t>(bits_of(type) + 7) / 8};
}

Status read_typed_bytes(const TensorRecord& tensor, std::span<std::byte> out) {
  // Elements of 6 bits straddle bytes, so a number of the field stands for no whole bytes.
  if (bits_of(tensor.dtype) == 6) return unread_type(tensor.dtype, "bytes from int32_data");
  const TypedField typed = typed_field_of(tensor.dtype);
  wire::Fault fault;
  uint64_t held = 0;
  uint64_t number = 0;
  for (wire::Reader in(tensor.message, &fault); in.next();) {
    if (!in.holds(typed.field, typed.element)) continue;
    for (wire::Numbers numbers(in.payload(), typed.element, &fault); numbers.next(number); held += typed.width) {
      if (tensor.dtype == DataType::boolean) number = number != 0;
      if (held < out.size()) wire::put_fixed(reinterpret_cast<char*>(out.data()) + held, number, typed.width);
    }
  }
  if (fault.at) return malformed_tensor("has elements that are not valid protobuf");
  if (held == out.size()) return {};
  return held ? wrong_data_size(held, out.size()) : absent_elements();
}

Status read_external_bytes(const ModelData& model, const TensorRecord& tensor, std::span<std::byte> out) {
  ExternalLocation location;
  if (Status status = locate(tensor, location); !status.ok()) return status;
  if (location.length != 0 && location.length != out.size()) return wrong_data_size(location.length, out.size());
  if (out.empty()) return {};
  if (model.external_data.read) return model.external_data.read(model.external_data.user, location, out);
  return {Code::io, {"the external data in '", location.path, "' was not read, since the model has no folder"}};
}

// An index is a place among all the elements, or one coordinate for each dim.
std::optional<uint64_t> sparse_place(std::span<const int64_t> index, std::span<const int64_t> dims, uint64_t count) {
  const auto inside = [](int64_t at, uint64_t size) { return static_cast<uint64_t>(at) < size; };
  if (index.size() == 1) return inside(index[0], count) ? std::optional(static_cast<uint64_t>(index[0])) : std::nullopt;
  uint64_t place = 0;
  for (size_t axis = 0; axis < index.size(); ++axis) {
    if (!inside(index[axis], static_cast<uint64_t>(dims[axis]))) return std::nullopt;
    place = place * static_cast<uint64_t>(dims[axis]) + static_cast<uint64_t>(index[axis]);
  }
  return place;
}

Status read_sparse_bytes(const ModelData& model, const TensorRecord& tensor, Arena& scratch, std::span<std::byte> out) {
  const auto width = static_cast<size_t>(bits_of(tensor.dtype)) / 8;
  if (width == 0) return unread_type(tensor.dtype, "a sparse tensor");
  wire::Fault fault;
  std::string_view name;
  const auto part = [&](uint32_t field) {
    Vec<int64_t> dims(scratch);
    return read_tensor_header(wire::merged_field(tensor.message, field, scratch), false, dims, fault, name);
  };
  const TensorRecord values = part(fields::sparse_tensor::values);
  const TensorRecord indices = part(fields::sparse_tensor::indices);
  if (scratch.failed()) return scratch.status();
  const size_t count = out.size() / width;
  const uint64_t stored = element_count(values).value_or(UINT64_MAX);
  const size_t arity = indices.dims.size() == 2 ? tensor.dims.size() : 1;
  if (fault.at || stored > count || (stored != 0 && element_count(indices) != stored * arity)) {
    return malformed_tensor("is sparse, and its indices do not match its values");
  }
  for (std::byte& byte : out) byte = {};
  if (stored == 0) return {};

  Vec<std::byte> items(scratch);
  Vec<int64_t> places(scratch);
  if (!items.resize(static_cast<size_t>(stored) * width) ||
      !places.resize(Arena::bytes_for(arity, items.size() / width))) {
    return scratch.status();
  }
  if (Status status = read_bytes(model, values, scratch, items); !status.ok()) return status;
  if (Status status = read_integers(model, indices, scratch, places); !status.ok()) return status;
  for (size_t i = 0; i < stored; ++i) {
    const std::optional<uint64_t> place = sparse_place(places.view().subspan(i * arity, arity), tensor.dims, count);
    if (!place) return malformed_tensor("is sparse, and has an index past its dims");
    std::memcpy(out.data() + *place * width, items.data() + i * width, width);
  }
  return {};
}

/// A tensor's elements as bit patterns. raw_data is read where it lies.
class ElementBits {
 public:
  explicit ElementBits(Arena& scratch) : copy_(scratch) {}

  Status read(const ModelData& model, const TensorRecord& tensor, size_t count) {
    if (Status status = check_room(element_count(tensor), count); !status.ok()) return status;
    bits_ = static_cast<size_t>(bits_of(tensor.dtype));
    const auto size = static_cast<size_t>(byte_size(tensor).value_or(0));
    bytes_ = std::as_bytes(std::span(tensor.raw_data)).data();
    if (tensor.raw_data.size() == size && tensor.storage == TensorStorage::raw) return {};
    if (!copy_.resize(size)) return copy_.arena().status();
    bytes_ = copy_.data();
    return read_bytes(model, tensor, copy_.arena(), copy_);
  }

  uint64_t operator[](size_t i) const {
    if (bits_ < 8)
      return std::to_integer<uint64_t>(bytes_[i / (8 / bits_)]) >> (i % (8 / bits_) * bits_) & ((1U << bits_) - 1);
    const size_t width = bits_ / 8;
    uint64_t pattern = 0;
    for (size_t byte = width; byte-- > 0;) pattern = pattern << 8 | std::to_integer<uint64_t>(bytes_[i * width + byte]);
    return pattern;
  }

 private:
  Vec<std::byte> copy_;
  const std::byte* bytes_ = nullptr;
  size_t bits_ = 0;
};

double float_with_bits(uint64_t pattern) { return std::bit_cast<float>(static_cast<uint32_t>(pattern)); }

double float16_with_bits(uint64_t pattern) {
  const uint64_t widened = (pattern & 0x8000) << 16 | (pattern & 0x7FFF) << 13;
  const bool is_finite = (pattern & 0x7C00) != 0x7C00;
  if (!is_finite) return float_with_bits(widened | 0x7F800000);
  // A subnormal is computed from its integer mantissa, since a processor may flush subnormal floats to zero.
  if ((pattern & 0x7C00) == 0) return static_cast<double>(pattern & 0x3FF) * (pattern & 0x8000 ? -0x1p-24 : 0x1p-24);
  return float_with_bits(widened) * 0x1p112;
}

}  // namespace

std::optional<uint64_t> element_count(const TensorRecord& tensor) {
  uint64_t count = 1;
  bool overflows = false;
  for (const int64_t dim : tensor.dims) {
    if (dim < 0) return std::nullopt;
    const auto size = static_cast<uint64_t>(dim);
    overflows = size != 0 && (overflows || count > INT64_MAX / size);
    count *= size;
  }
  return overflows ? std::nullopt : std::optional(count);
}

std::optional<uint64_t> byte_size(const TensorRecord& tensor) {
  const std::optional<uint64_t> count = element_count(tensor);
  const auto bits = static_cast<uint64_t>(bits_of(tensor.dtype));
  if (!count || bits == 0 || *count / 8 >= INT64_MAX / bits) return std::nullopt;
  return *count / 8 * bits + (*count % 8 * bits + 7) / 8;
}

const TensorRecord* constant_of(const ModelData& model, ValueId id) {
  const ValueRecord& value = model.values[id];
  if (value.producer == none) return value.initializer;
  const NodeRecord& node = model.nodes[value.producer];
  const OperatorRecord& op = model.operators[node.op];
  if (!op.domain.empty() || op.name != "Constant" || node.attribute_count != 1) return nullptr;
  const AttributeRecord& attribute = model.attributes[model.attributes_of(node)[0]];
  if (attribute.name == "value" && attribute.tensors().size() == 1) return attribute.tensors().data();
  if (attribute.name == "sparse_value" && attribute.sparse_tensors().size() == 1)
    return attribute.sparse_tensors().data();
  return attribute.as_tensor;
}

Status read_bytes(const ModelData& model, const TensorRecord& tensor, Arena& scratch, std::span<std::byte> out) {
  if (bits_of(tensor.dtype) == 0) return unread_type(tensor.dtype, "bytes");
  if (Status status = check_room(byte_size(tensor), out.size()); !status.ok()) return status;
  if (tensor.storage == TensorStorage::typed) return read_typed_bytes(tensor, out);
  if (tensor.storage == TensorStorage::external) return read_external_bytes(model, tensor, out);
  if (tensor.storage == TensorStorage::sparse) return read_sparse_bytes(model, tensor, scratch, out);
  if (tensor.raw_data.size() != out.size()) return wrong_data_size(tensor.raw_data.size(), out.size());
  std::memcpy(out.data(), tensor.raw_data.data(), out.size());
  return {};
}

Status read_integers(const ModelData& model, const TensorRecord& tensor, Arena& scratch, std::span<int64_t> out) {
  using enum DataType;
  const DataType type = tensor.dtype;
  const bool is_signed =
      type == int64 || type == int32 || type == int16 || type == int8 || type == int4 || type == int2;
  const bool is_unsigned =
      type == uint64 || type == uint32 || type == uint16 || type == uint8 || type == uint4 || type == uint2;
  if (!is_signed && !is_unsigned && type != boolean) return unread_type(type, "integers");
  ElementBits elements(scratch);
  if (Status status = elements.read(model, tensor, out.size()); !status.ok()) return status;
  const uint64_t sign = is_signed ? uint64_t{1} << (bits_of(type) - 1) : 0;
  for (size_t i = 0; i < out.size(); ++i) {
    out[i] = type == boolean ? elements[i] != 0 : static_cast<int64_t>((elements[i] ^ sign) - sign);
  }
  return {};
}

Status read_reals(const ModelData& model, const TensorRecord& tensor, Arena& scratch, std::span<double> out) {
  using enum DataType;
  const DataType type = tensor.dtype;
  if (type != float32 && type != float64 && type != float16 && type != bfloat16) return unread_type(type, "reals");
  ElementBits elements(scratch);
  if (Status status = elements.read(model, tensor, out.size()); !status.ok()) return status;
  for (size_t i = 0; i < out.size(); ++i) {
    switch (type) {
      case float64: out[i] = std::bit_cast<double>(elements[i]); break;
      case float16: out[i] = float16_with_bits(elements[i]); break;
      case bfloat16: out[i] = float_with_bits(elements[i] << 16); break;
      default: out[i] = float_with_bits(elements[i]);
    }
  }
  return {};
}

Status read_strings(const TensorRecord& tensor, std::span<std::string_view> out) {
  if (tensor.dtype != DataType::string) return unread_type(tensor.dtype, "strings");
  if (tensor.storage != TensorStorage::typed) return {Code::io, {"strings are read only from string_data"}};
  if (Status status = check_room(element_count(tensor), out.size()); !status.ok()) return status;
  size_t held = 0;
  for (wire::Reader in(tensor.message); in.next();) {
    if (in.key() == wire::delimited(fields::tensor::string_data) && held++ < out.size()) out[held - 1] = in.payload();
  }
  if (held == out.size()) return {};
  return held ? malformed_tensor("does not hold as many strings as its dims need") : absent_elements();
}

}  // namespace symshape::detail
