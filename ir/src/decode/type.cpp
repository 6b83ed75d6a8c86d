// The types and tensors that a model states, within the limits.
#include "decode/decoder.hpp"
#include "model/tensor_header.hpp"
#include "symshape/detail/text.hpp"
#include "wire/type_fields.hpp"

namespace symshape::detail {

// Null only on failure.
const TypeRecord* ModelDecoder::intern_type(std::string_view message) {
  const uint64_t hash = model_.hash(message);
  const auto* found = types_.find(hash, [&](const auto& other) { return same_text(other.message, message); });
  if (found) return found->handle;

  TypeRecord* const outermost = arena_.make<TypeRecord>();
  if (!outermost) return nullptr;
  types_.insert(hash, {message, outermost});
  uint32_t depth = 0;
  for (TypeRecord* type = outermost; type && ok() && read_type_level(message, *type);) {
    if (++depth > model_.limits.type_nesting) {
      refuse({"a type is nested more than ", Decimal(model_.limits.type_nesting), " deep, the type_nesting limit"},
             Code::limit);
    }
    TypeRecord* const element = arena_.make<TypeRecord>();
    std::exchange(type, element)->element = element;
  }
  return outermost;
}

// True if the type holds another, which `message` then is.
bool ModelDecoder::read_type_level(std::string_view& message, TypeRecord& type) {
  const TypeVariant variant = variant_of(message, arena_, &fault_);
  const TypeFields& field = *variant.fields;
  type.kind = field.kind;
  bool has_element = false;
  for (wire::Reader in = read(variant.message); in.next();) {
    if (in.key() == wire::varint(field.dtype)) type.dtype = static_cast<DataType>(static_cast<int32_t>(in.number()));
    if (in.key() == wire::delimited(field.shape)) type.has_rank = true;
    if (in.key() == wire::delimited(field.element)) has_element = true;
  }
  if (type.has_rank) type.dims = read_shape(wire::merged_field(variant.message, field.shape, arena_));
  if (has_element) message = wire::merged_field(variant.message, field.element, arena_);
  return has_element;
}

std::span<const DimRecord> ModelDecoder::read_shape(std::string_view message) {
  dims_.clear();
  for (wire::Reader shape = read(message); shape.next();) {
    if (shape.key() != wire::delimited(fields::shape::dim)) continue;
    DimRecord dim;
    for (wire::Reader in = read(shape.payload()); in.next();) {
      if (in.key() == wire::varint(fields::dim::dim_value)) dim = {in.integer(), {}};
      if (in.key() == wire::delimited(fields::dim::dim_param)) dim = {-1, in.payload()};
    }
    if (!dims_.push_back(dim) || !admits_rank(dims_.size())) break;
  }
  return arena_.copy(dims_.view());
}

TensorRecord ModelDecoder::read_tensor(std::string_view message, bool sparse, std::string_view& name) {
  const TensorRecord tensor = read_tensor_header(message, sparse, arena_, fault_, name);
  admits_rank(tensor.dims.size());
  return tensor;
}

bool ModelDecoder::admits_rank(size_t rank) {
  if (rank <= model_.limits.rank) return true;
  refuse({"a shape has more than ", Decimal(model_.limits.rank), " dims, the rank limit"}, Code::limit);
  return false;
}

}  // namespace symshape::detail
