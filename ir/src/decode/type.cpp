// The types and tensors that a model states, within the limits.
#include "decode/decoder.hpp"
#include "model/tensor_header.hpp"
#include "symshape/detail/text.hpp"
#include "wire/type_fields.hpp"

namespace symshape::detail {

// Null only on failure.
const ModelDecoder::StatedType* ModelDecoder::intern_type(std::string_view message) {
  const uint64_t hash = model_.hash(message);
  const auto* found = types_.find(hash, [&](const auto& other) { return same_text(other.message, message); });
  if (found) return found->handle;

  StatedType* const outermost = arena_.make<StatedType>();
  if (!outermost) return nullptr;
  types_.insert(hash, {message, outermost});
  const size_t size = message.size();
  uint32_t depth = 0;
  for (TypeRecord* type = &outermost->record; type && ok() && read_type_level(message, *type);) {
    if (++depth > model_.limits.type_nesting) {
      refuse({"a type is nested more than ", Decimal(model_.limits.type_nesting), " deep, the type_nesting limit"},
             Code::limit);
    }
    TypeRecord* const element = arena_.make<TypeRecord>();
    std::exchange(type, element)->element = element;
  }
  // Anything else in the message would make it longer.
  outermost->is_plain = size != 0 && size == plain_sizes(outermost->record).type;
  return outermost;
}

// True if the type holds another, which `message` then is.
bool ModelDecoder::read_type_level(std::string_view& message, TypeRecord& type) {
  const TypeVariant variant = variant_of(message, arena_, &fault_);
  const TypeFields& field = *variant.fields;
  type.kind = field.kind;
  bool has_element = false;
  bool is_split = false;
  std::string_view shape;
  for (wire::Reader in = read(variant.message); in.next();) {
    if (in.key() == wire::varint(field.dtype)) type.dtype = static_cast<DataType>(static_cast<int32_t>(in.number()));
    if (in.key() == wire::delimited(field.shape)) {
      is_split = std::exchange(type.has_rank, true);
      shape = in.payload();
    }
    if (in.key() == wire::delimited(field.element)) has_element = true;
  }
  if (type.has_rank)
    type.dims = read_shape(is_split ? wire::merged_field(variant.message, field.shape, arena_) : shape);
  if (has_element) message = wire::merged_field(variant.message, field.element, arena_);
  return has_element;
}

std::span<const DimRecord> ModelDecoder::read_shape(std::string_view message) {
  dims_.clear();
  for (wire::Reader shape = read(message); shape.next_inline();) {
    if (shape.key() != wire::delimited(fields::shape::dim)) continue;
    DimRecord dim;
    for (wire::Reader in = read(shape.payload()); in.next_inline();) {
      if (in.key() == wire::varint(fields::dim::dim_value)) dim = {in.integer(), {}};
      if (in.key() == wire::delimited(fields::dim::dim_param)) dim = {-1, in.payload()};
    }
    if (!dims_.push_back(dim) || !admits_rank(dims_.size())) break;
  }
  return arena_.copy(dims_.view());
}

TensorRecord ModelDecoder::read_tensor(std::string_view message, bool sparse, std::string_view& name) {
  const TensorRecord tensor = read_tensor_header(message, sparse, integers_, fault_, name);
  admits_rank(tensor.dims.size());
  return tensor;
}

bool ModelDecoder::admits_rank(size_t rank) {
  if (rank <= model_.limits.rank) return true;
  refuse({"a shape has more than ", Decimal(model_.limits.rank), " dims, the rank limit"}, Code::limit);
  return false;
}

}  // namespace symshape::detail
