// Each message gets its new fields first, then those of the old message that say something else.
#include "encode/type_encoder.hpp"

#include <cstring>

namespace symshape::detail {

TypeEncoder::TypeEncoder(const ModelData& model, std::span<const TypeRecord> types, Arena& arena)
    : model_(model), types_(types), arena_(arena) {
  fresh_.resize(types.size());
}

std::string_view TypeEncoder::replacing(uint32_t index, std::string_view old) {
  if (old.empty() || old == fresh(index)) return fresh(index);
  const uint64_t hash = model_.hash(old, index);
  const Replacement* found =
      replacements_.find(hash, [&](const Replacement& other) { return other.index == index && other.old == old; });
  if (found) return found->encoded;
  const std::string_view encoded = build(index, old);
  replacements_.insert(hash, {old, encoded, index});
  return encoded;
}

// ONNX Runtime refuses a model in which a type lacks its element type, so such a type replaces only another such.
std::string_view TypeEncoder::build(uint32_t index, std::string_view old) {
  const TypeRecord* const type = index < types_.size() ? &types_[index] : nullptr;
  if (type && old.empty() && type->dims.size() <= model_.limits.rank) {
    if (const PlainSizes sizes = plain_sizes(*type); sizes.type) return build_plain(*type, sizes);
  }
  if (!attempt(type, old) && !attempt(nullptr, old)) attempt(type, old);
  return arena_.copy(std::string_view(out_.data(), out_.size()));
}

std::string_view TypeEncoder::build_plain(const TypeRecord& type, const PlainSizes& sizes) {
  char* const start =
      static_cast<char*>(arena_.allocate(sizes.type < SIZE_MAX ? static_cast<size_t>(sizes.type) : SIZE_MAX));
  if (!start) return "";
  char* at = wire::put_header(start, fields::type::tensor_type, sizes.tensor);
  at = wire::put_varint_field(at, fields::tensor_type::elem_type, static_cast<uint64_t>(type.dtype));
  if (!type.has_rank) return {start, at};
  at = wire::put_header(at, fields::tensor_type::shape, sizes.shape);
  for (const DimRecord& dim : type.dims) {
    at = wire::put_header(at, fields::shape::dim, plain_dim_size(dim));
    if (dim.size >= 0) {
      at = wire::put_varint_field(at, fields::dim::dim_value, static_cast<uint64_t>(dim.size));
    } else if (!dim.name.empty()) {
      at = wire::put_string_field(at, fields::dim::dim_param, dim.name);
    }
  }
  return {start, at};
}

// Replaces the contents of out_. False if they lack an element type.
bool TypeEncoder::attempt(const TypeRecord* type, std::string_view old) {
  out_.clear();
  lacks_element_ = false;
  put_type(type, old, 0);
  return !lacks_element_;
}

void TypeEncoder::put_type(const TypeRecord* type, std::string_view old, uint32_t depth) {
  TypeVariant variant = variant_of(old, arena_, nullptr);
  TypeRecord shapeless;
  if (!type || type->kind == TypeKind::unknown) {
    shapeless.kind = variant.fields->kind;
    type = &shapeless;
  }
  if (type->kind == TypeKind::unknown) {
    out_.append(old);
    return;
  }
  if (type->kind != variant.fields->kind) variant = {&type_fields[static_cast<size_t>(type->kind)], {}};
  const size_t start = begin_message(variant.fields->variant);
  put_variant(*type, variant, depth);
  end_message(start);
  for (wire::Reader in(old); in.next();) {
    if (!variant_with_key(in.key())) out_.append(in.whole());
  }
}

// What is past the model's limits is left unsaid, so that the result can be loaded as the model was.
void TypeEncoder::put_variant(const TypeRecord& type, const TypeVariant& old, uint32_t depth) {
  const TypeFields& field = *old.fields;
  if (field.dtype) {
    auto dtype = static_cast<uint64_t>(static_cast<int64_t>(type.dtype));
    for (wire::Reader in(old.message); type.dtype == DataType::unknown && in.next();) {
      if (in.key() == wire::varint(field.dtype)) dtype = in.number();
    }
    if (dtype) put_number(field.dtype, dtype);
    lacks_element_ |= dtype == 0;
  }
  if (field.shape && type.has_rank && type.dims.size() <= model_.limits.rank) {
    const size_t start = begin_message(field.shape);
    put_shape(type.dims, wire::merged_field(old.message, field.shape, arena_));
    end_message(start);
  }
  if (field.element) {
    const std::string_view old_element = wire::merged_field(old.message, field.element, arena_);
    const bool is_known = !old_element.empty() || (type.element && type.element->kind != TypeKind::unknown);
    if (!is_known || depth >= model_.limits.type_nesting) {
      lacks_element_ = true;
    } else {
      const size_t start = begin_message(field.element);
      put_type(type.element, old_element, depth + 1);
      end_message(start);
    }
  }
  for (wire::Reader in(old.message); in.next();) {
    const uint32_t key = in.key();
    if (key != wire::varint(field.dtype) && key != wire::delimited(field.shape) &&
        key != wire::delimited(field.element)) {
      out_.append(in.whole());
    }
  }
}

void TypeEncoder::put_shape(std::span<const DimRecord> dims, std::string_view old) {
  constexpr uint32_t dim_key = wire::delimited(fields::shape::dim);
  size_t old_rank = 0;
  for (wire::Reader in(old); in.next();) old_rank += in.key() == dim_key;
  // With another rank, nothing tells which axis a denotation belongs to.
  wire::Reader old_dims(old_rank == dims.size() ? old : "");
  for (const DimRecord& dim : dims) {
    bool has_old = old_dims.next();
    while (has_old && old_dims.key() != dim_key) has_old = old_dims.next();
    put_dim(dim, has_old ? old_dims.payload() : "");
  }
  for (wire::Reader in(old); in.next();) {
    if (in.key() != dim_key) out_.append(in.whole());
  }
}

void TypeEncoder::put_dim(const DimRecord& dim, std::string_view old) {
  const size_t start = begin_message(fields::shape::dim);
  if (dim.size >= 0) {
    put_number(fields::dim::dim_value, static_cast<uint64_t>(dim.size));
  } else if (!dim.name.empty()) {
    const size_t name = begin_message(fields::dim::dim_param);
    out_.append(dim.name);
    end_message(name);
  }
  for (wire::Reader in(old); in.next();) {
    if (in.key() != wire::varint(fields::dim::dim_value) && in.key() != wire::delimited(fields::dim::dim_param)) {
      out_.append(in.whole());
    }
  }
  end_message(start);
}

void TypeEncoder::put_number(uint32_t field, uint64_t number) {
  char bytes[wire::max_header_size];
  out_.append({bytes, wire::put_varint_field(bytes, field, number)});
}

// Leaves one byte for the length, and returns where the payload starts.
size_t TypeEncoder::begin_message(uint32_t field) {
  char bytes[wire::max_header_size];
  out_.append({bytes, wire::put_header(bytes, field, 0)});
  return out_.size();
}

void TypeEncoder::end_message(size_t start) {
  const size_t length = out_.size() - start;
  const size_t extra = wire::varint_size(length) - 1;
  if (arena_.failed() || !out_.resize(out_.size() + extra)) return;
  char* const payload = out_.data() + start;
  if (extra) std::memmove(payload + extra, payload, length);
  wire::put_varint(payload - 1, length);
}

}  // namespace symshape::detail
