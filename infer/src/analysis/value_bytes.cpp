#include "analysis/value_bytes.hpp"

namespace symshape::detail {

ByteCount ValueBytes::of(ValueId id) {
  const TypeNode* type = results_.type_of(id);
  if (!type || !of_type_.resize(results_.types.size())) return {};
  if (of_type_[type->id]) return *of_type_[type->id];
  ByteCount bytes = type->is_container() ? container_bytes(*type, results_.values[id]->contents) : tensor_bytes(*type);
  bytes.formula = results_.algebra.polish(bytes.formula);
  bytes.is_bound = bytes.is_bound && bytes.formula.known();
  if (!type->is_container()) of_type_[type->id] = bytes;
  return bytes;
}

ByteCount ValueBytes::times(ByteCount bytes, Expr size) const {
  size = results_.settled(size);
  return {bytes.formula * results_.upper_bound(size), bytes.is_bound || !size.is_closed()};
}

ByteCount ValueBytes::tensor_bytes(const TypeNode& type) const {
  if (type.kind != TypeKind::tensor || !type.has_rank || bits_of(type.dtype) == 0) return {};
  ByteCount bits{results_.algebra.constant(bits_of(type.dtype))};
  for (const Expr dim : type.dims) {
    if (dim.is(0)) return {dim};
    bits = times(bits, dim);
  }
  return {ceil_div(bits.formula, 8), bits.is_bound};
}

ByteCount ValueBytes::container_bytes(const TypeNode& type, const Contents* contents) const {
  if (type.kind == TypeKind::map) return {};
  if (!contents || !contents->length.known()) {
    return type.kind == TypeKind::optional ? ByteCount{tensor_bytes(*type.element).formula, true} : ByteCount();
  }
  if (!contents->length.is(static_cast<int64_t>(contents->members.size()))) {
    return times(tensor_bytes(*type.element), contents->length);
  }
  ByteCount sum{results_.algebra.constant(0)};
  for (const InferredValue* member : contents->members) {
    const ByteCount part = tensor_bytes(*member->type);
    sum = {sum.formula + part.formula, sum.is_bound || part.is_bound};
  }
  return sum;
}

}  // namespace symshape::detail
