// What the C interface's handles hold, and the conversions that its functions share.
#pragma once

#include "symshape/detail/records.hpp"
#include "symshape/evaluator.hpp"
#include "symshape/rules.hpp"
#include "symshape/symshape.h"

// A symshape_model is a ModelData, so that a rule can be given the model of its node.
// The functions are defined in a namespace, where GCC exports them only if SYMSHAPE_API is repeated.

struct symshape_inference {
  symshape::Allocator allocator;
  symshape::Inference inference;
  const symshape::detail::ModelData& model;
};

/// The ids of its inputs follow it.
struct symshape_evaluator {
  symshape::Allocator allocator;
  symshape::Evaluator evaluator;
  size_t most_arguments;  // shapes or sizes in one request
  // These may be gone, so only their addresses are used.
  const symshape_inference* source;
  const symshape::detail::ModelData* model;
  std::span<const symshape::Requirement> requirements;
  std::span<const symshape::Assumption> assumptions;
  size_t symbol_count;
};

struct symshape_rules {
  struct Callback {
    Callback* next;
    void (*infer)(symshape_rule_context* context, void* user);
    void* user;
  };

  symshape::Allocator allocator;
  symshape::Rules rules;
  Callback* callbacks;
};

namespace symshape::detail::c_api {

/// Of the type that functions return, which an enumerator is not.
inline constexpr symshape_status bad_argument = SYMSHAPE_INVALID_ARGUMENT;

inline const ModelData& data_of(const symshape_model* model) { return *reinterpret_cast<const ModelData*>(model); }
inline const symshape_model* handle_of(const ModelData& model) {
  return reinterpret_cast<const symshape_model*>(&model);
}

/// An owner, such as a Model, for what something else owns. Its destructor never runs.
template <typename Owner>
union Borrowed {
  template <typename... Parts>
  explicit Borrowed(Parts&&... parts) : owner{std::forward<Parts>(parts)...} {}
  ~Borrowed() {}  // NOLINT(modernize-use-equals-default): that one would be deleted
  Owner owner;
};
inline Borrowed<Model> borrow(const ModelData& model) { return Borrowed<Model>(const_cast<ModelData*>(&model)); }

inline Expr from_c(symshape_expr expr) { return Expr(static_cast<const ExprNode*>(expr.internal)); }
inline Type from_c(symshape_type type) { return Type(static_cast<const TypeNode*>(type.internal)); }
inline Comparison from_c(const symshape_comparison& given) {
  return {from_c(given.left), static_cast<Comparison::Kind>(given.kind), from_c(given.right)};
}
inline Allocator from_c(const symshape_allocator& given) { return {given.allocate, given.release, given.user}; }
inline symshape_expr to_c(Expr expr) { return {expr.node()}; }
inline symshape_type to_c(Type type) { return {type.node()}; }
inline symshape_comparison to_c(const Comparison& comparison) {
  return {to_c(comparison.left), static_cast<int32_t>(comparison.kind), to_c(comparison.right)};
}
inline symshape_size to_c(Size size) { return {static_cast<int32_t>(size.kind), size.value}; }
inline symshape_string to_c(std::string_view text) { return {text.empty() ? "" : text.data(), text.size()}; }
inline symshape_ids to_c(std::span<const uint32_t> ids) { return {ids.data(), ids.size()}; }
/// For a text that a zero byte follows.
inline const char* c_string(std::string_view text) { return to_c(text).data; }

/// SYMSHAPE_NONE for null.
template <typename Item>
size_t index_in(std::span<const Item> items, const Item* item) {
  return item ? static_cast<size_t>(item - items.data()) : none;
}

/// Gives the code, and the message to whoever wants it.
symshape_status tell(const Status& status, symshape_error* error);
inline symshape_status tell_success(symshape_error* error) {
  if (error) error->message[0] = '\0';
  return SYMSHAPE_OK;
}
symshape_status tell_null_argument(symshape_error* error);

Status wrong_struct_size();
/// Refuses a struct that is smaller than the first release's, or that sets a field of a later release.
/// A field that is added must start at the former sizeof or past it, and the smaller struct must stay accepted.
Status check_struct_size(const void* given, size_t known_size);

/// The lists lie in `scratch`.
Status convert_options(const symshape_options& passed, Arena& scratch, Options& options);

/// Replaces a default, unless the caller left 0.
void set_limit(uint32_t& limit, size_t given);

/// Copies `fields` to the caller's struct, whose `struct_size` and later fields stay as they are.
template <typename Info>
symshape_status fill(Info* info, Info fields) {
  if (!info || info->struct_size < sizeof(Info)) return bad_argument;
  fields.struct_size = info->struct_size;
  *info = fields;
  return SYMSHAPE_OK;
}

template <typename T>
symshape_status give(T* place, std::type_identity_t<T> value) {
  if (!place) return bad_argument;
  *place = value;
  return SYMSHAPE_OK;
}

/// Gives the count of the items, and as many as fit. The rest of the caller's array is zeroed.
template <typename Converted, typename Item>
symshape_status give_list(std::span<const Item> items, Converted* out, size_t capacity, size_t* count) {
  if (!out && capacity != 0) return bad_argument;
  for (size_t i = 0; i < capacity; ++i) out[i] = to_c(i < items.size() ? items[i] : Item());
  return give(count, items.size());
}

/// Room for a handle, followed by the ids of these values. Null on failure.
template <typename Handle>
void* allocate_with_ids(const Allocator& allocator, std::span<const Value> values) {
  void* place = allocate_from(allocator, sizeof(Handle) + values.size() * sizeof(symshape_id));
  if (!place) return nullptr;
  auto* ids = reinterpret_cast<symshape_id*>(static_cast<std::byte*>(place) + sizeof(Handle));
  for (const Value value : values) *ids++ = value.index();
  return place;
}

template <typename Handle>
symshape_ids ids_after(const Handle* handle, size_t count) {
  return {reinterpret_cast<const symshape_id*>(handle + 1), count};
}

/// Ends a handle that has `extra` bytes after it.
template <typename Handle>
void free_handle(Handle* handle, size_t extra = 0) {
  const Allocator allocator = handle->allocator;
  handle->~Handle();
  release_to(allocator, handle, sizeof(Handle) + extra);
}

/// Checks the arguments that every way of loading has, converts the options, and hands over what `load` gives.
symshape_status load_model(std::string_view source, bool has_source, const symshape_load_options* options,
                           Result<Model> (*load)(std::string_view source, const LoadOptions& options),
                           symshape_model** model, symshape_error* error);

}  // namespace symshape::detail::c_api
