#include "values/types.hpp"

#include <algorithm>

#include "symshape/detail/formula_text.hpp"
#include "values/contents.hpp"

namespace symshape::detail {
namespace {

// Containers nest no deeper than this, so that walking a type needs little stack.
constexpr int deepest_container = 32;

bool same_type(const TypeNode& a, const TypeNode& b) {
  return a.kind == b.kind && a.dtype == b.dtype && a.has_rank == b.has_rank && a.element == b.element &&
         same_items(a.dims, b.dims);
}

bool is_exact_type(const TypeNode& type) {
  if (type.is_container()) return innermost(type).dtype != DataType::unknown;
  for (const Expr dim : type.dims) {
    if (!dim.is_closed()) return false;
  }
  return type.has_rank && type.dtype != DataType::unknown;
}

}  // namespace

const TypeNode* TypeTable::tensor(DataType dtype, std::span<const Expr> dims, TypeKind kind) {
  return intern({kind, true, false, dtype, 0, dims, nullptr, {}});
}

const TypeNode* TypeTable::unranked(DataType dtype, TypeKind kind) {
  return intern({kind, false, false, dtype, 0, {}, nullptr, {}});
}

const TypeNode* TypeTable::container(TypeKind kind, const TypeNode* element, DataType key) {
  int depth = 0;
  for (const TypeNode* inner = element; inner->is_container(); inner = inner->element) ++depth;
  return intern({kind, false, false, key, 0, {}, depth < deepest_container ? element : &unknown_type, {}});
}

const TypeNode* TypeTable::with_dims(const TypeNode* type, FunctionRef<Expr(Expr, size_t)> change) {
  if (type->is_container()) return container(type->kind, with_dims(type->element, change), type->dtype);
  Vec<Expr> dims(arena_, type->dims);
  for (size_t axis = 0; axis < dims.size(); ++axis) dims[axis] = change(dims[axis], axis);
  return type->has_rank && !same_items(dims.view(), type->dims) ? tensor(type->dtype, dims, type->kind) : type;
}

const TypeNode* TypeTable::intern(const TypeNode& wanted) {
  uint64_t hash = mix(static_cast<uint64_t>(wanted.dtype) << 8 | static_cast<uint64_t>(wanted.kind), wanted.element);
  for (const Expr dim : wanted.dims) hash = mix(hash, dim.node());
  if (const auto* found = table_.find(hash, [&](const TypeNode* type) { return same_type(*type, wanted); })) {
    return *found;
  }
  auto* type = arena_.make<TypeNode>(wanted);
  const std::span<const Expr> dims = arena_.copy(wanted.dims);
  if (arena_.failed()) return &unknown_type;
  type->dims = dims;
  type->id = static_cast<uint32_t>(size());
  type->exact = is_exact_type(wanted);
  type->is_constant = std::ranges::all_of(dims, [](Expr dim) { return dim.constant().has_value(); });
  type->small_count = static_cast<int32_t>(count_up_to(dims, most_read_elements));
  type->plain = {type, nullptr, none};
  return table_.insert(hash, type) ? type : &unknown_type;
}

const TypeNode& innermost(const TypeNode& type) { return type.is_container() ? innermost(*type.element) : type; }

Text& operator<<(Text& text, const TypeNode& type) {
  switch (type.kind) {
    case TypeKind::unknown: return text << '?';
    case TypeKind::sequence: return text << "seq(" << *type.element << ')';
    case TypeKind::optional: return text << "optional(" << *type.element << ')';
    case TypeKind::map: return text << "map(" << name_of(type.dtype) << ", " << *type.element << ')';
    case TypeKind::sparse_tensor: text << "sparse "; break;
    case TypeKind::tensor: break;
  }
  text << name_of(type.dtype) << (type.has_rank ? "[" : "[...");
  for (size_t axis = 0; axis < type.dims.size(); ++axis) text << (axis ? ", " : "") << type.dims[axis];
  return text << ']';
}

}  // namespace symshape::detail
