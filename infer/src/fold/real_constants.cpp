#include "fold/real_constants.hpp"

#include <algorithm>

#include "context/reals.hpp"
#include "symshape/detail/tensor_data.hpp"

namespace symshape::detail {
namespace {

bool is_fixed_and_empty(std::span<const Expr> dims) {
  return std::ranges::any_of(dims, [](Expr dim) { return dim.is(0); }) &&
         std::ranges::all_of(dims, [](Expr dim) { return dim.constant().has_value(); });
}

}  // namespace

Ref* RealConstants::intern(GraphId graph, DataType dtype, std::span<const int64_t> dims,
                           std::span<const double> numbers) {
  Arena& arena = facts_.arena;
  const std::string_view bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());
  uint64_t seed = mix(uint64_t{graph}, static_cast<uint64_t>(dtype));
  for (const int64_t dim : dims) seed = mix(seed, static_cast<uint64_t>(dim));
  const uint64_t hash = facts_.model.hash(bytes, seed);
  Entry* const* found = entries_.find(hash, [&](const Entry* other) {
    return other->graph == graph && other->dtype == dtype && same_items(other->dims, dims) && other->bytes == bytes;
  });
  if (found) return &(*found)->ref;
  Entry* entry = arena.make<Entry>(graph, dtype, arena.copy(dims), arena.copy(bytes), none);
  return !arena.failed() && entries_.insert(hash, entry) ? &entry->ref : nullptr;
}

Ref RealConstants::first_equal(ValueId initializer) {
  const ValueRecord& value = facts_.model.values[initializer];
  const TensorRecord& tensor = *value.initializer;
  const uint64_t count = element_count(tensor).value_or(UINT64_MAX);
  Vec<double> numbers(facts_.arena);
  if (!is_real(tensor.dtype) || std::cmp_greater(count, most_folded_elements(tensor.dtype)) ||
      tensor.storage == TensorRecord::Storage::external || !facts_.results.is_initialized(initializer) ||
      facts_.is_default(initializer) || facts_.is_shadowed(initializer) ||
      !numbers.resize(static_cast<size_t>(count)) || !read_reals(facts_.model, tensor, facts_.arena, numbers).ok())
    return initializer;
  Ref* first = intern(value.graph, tensor.dtype, tensor.dims, numbers);
  if (first && *first == none) *first = initializer;
  return first ? *first : initializer;
}

Ref RealConstants::make(GraphId graph, DataType dtype, std::span<const int64_t> dims, std::span<const double> numbers,
                        ValueId namesake) {
  Ref* known = intern(graph, dtype, dims, numbers);
  if (known && *known == none)
    *known = rewrite_.add({.graph = graph, .dtype = dtype, .dims = dims, .reals = numbers, .namesake = namesake});
  return known ? *known : none;
}

// ONNX Runtime's optimiser takes an Expand to a constant size of 0 for idle, and fails on an Add of an empty constant.
Ref RealConstants::fold_empty(ValueId value, const TypeNode& type) {
  const ValueRecord& record = facts_.model.values[value];
  if (facts_.standard_op(facts_.model.nodes[record.producer]).empty()) return none;
  Vec<int64_t> dims(facts_.arena);
  for (const Expr dim : type.dims) dims.push_back(dim.constant().value_or(0));
  return facts_.arena.failed() ? none : make(record.graph, type.dtype, dims, {}, value);
}

Ref RealConstants::fold(ValueId value) {
  const TypeNode* type = facts_.type_of(value);
  if (type && type->kind == TypeKind::tensor && is_real(type->dtype) && is_fixed_and_empty(type->dims))
    return fold_empty(value, *type);
  if (!type || (type->dtype != DataType::float32 && type->dtype != DataType::float64)) return none;
  const Contents* contents = facts_.results.values[value]->contents;
  const ValueRecord& record = facts_.model.values[value];
  if (!contents || contents->elements.empty() || !type->has_rank ||
      !std::cmp_equal(contents->elements.size(), count_up_to(type->dims, most_folded_elements(type->dtype))) ||
      facts_.results.role_of(record.producer) != Role::sizes)
    return none;
  Vec<double> numbers(facts_.arena);
  for (const Element element : contents->elements) {
    if (!element.real || element.real->is_symbolic() || element.real->spread != 0) return none;
    numbers.push_back(element.real->constant);
  }
  Vec<int64_t> dims(facts_.arena);
  for (const Expr dim : type->dims) dims.push_back(dim.constant().value_or(0));
  return facts_.arena.failed() ? none : make(record.graph, type->dtype, dims, numbers, value);
}

}  // namespace symshape::detail
