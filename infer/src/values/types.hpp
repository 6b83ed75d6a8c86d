// Inferred types, interned so that equal types are one pointer.
#pragma once

#include <span>

#include "symshape/data_type.hpp"
#include "symshape/detail/hash_table.hpp"
#include "symshape/detail/records.hpp"
#include "symshape/detail/text.hpp"
#include "symshape/expr.hpp"
#include "symshape/report.hpp"
#include "values/function_ref.hpp"

namespace symshape::detail {

struct Contents;
struct TypeNode;

/// A root cause of something unknown.
struct Cause {
  Reason reason = Reason::contents;
  NodeId node = none;
  std::string_view text;
};
using CauseId = uint32_t;

/// All that is known of one value. It is immutable, so values share it.
struct InferredValue {
  const TypeNode* type = nullptr;
  const Contents* contents = nullptr;
  CauseId cause = none;    // why the type or the contents are not fully known
  uint32_t serial = none;  // counts the values that are more than a plain type, for tables about them
};

/// A value's own dims are never unknown: they get opaque symbols. A container's element has an unknown dim where its
/// members may differ.
struct TypeNode {
  TypeKind kind = TypeKind::unknown;
  bool has_rank = false;
  bool exact = false;                  // nothing in it is unknown or opaque; for a container, its dtype is known
  DataType dtype = DataType::unknown;  // of a tensor's elements, or of a map's keys
  uint32_t id = 0;
  std::span<const Expr> dims;
  const TypeNode* element = nullptr;  // of a container; never null there
  InferredValue plain;                // this type, and nothing more
  bool is_constant = false;           // every dim is
  int32_t small_count = -1;           // of its elements, if it is constant and they are few enough to read

  bool is_container() const { return element != nullptr; }
};

inline constexpr TypeNode unknown_type{
    TypeKind::unknown, false, false, DataType::unknown, 0, {}, nullptr, {&unknown_type, nullptr, none}};

/// When the arena fails, every call gives unknown_type.
class TypeTable {
 public:
  explicit TypeTable(Arena& arena) : arena_(arena), table_(arena) {}

  /// Ids are below this.
  size_t size() const { return table_.size() + 1; }

  const TypeNode* tensor(DataType dtype, std::span<const Expr> dims, TypeKind kind = TypeKind::tensor);
  const TypeNode* unranked(DataType dtype, TypeKind kind = TypeKind::tensor);
  const TypeNode* container(TypeKind kind, const TypeNode* element, DataType key = DataType::unknown);

  /// The type with `change(dim, axis)` in place of each dim, a container's element's included.
  const TypeNode* with_dims(const TypeNode* type, FunctionRef<Expr(Expr, size_t)> change);

  /// What a file's type says, with `convert(dim, axis, in_container)` for each dim.
  template <typename Convert>
  const TypeNode* from_record(const TypeRecord* record, Convert convert, bool in_container = false) {
    if (!record || record->kind == TypeKind::unknown) return &unknown_type;
    if (record->kind != TypeKind::tensor && record->kind != TypeKind::sparse_tensor) {
      return container(record->kind, from_record(record->element, convert, true), record->dtype);
    }
    if (!record->has_rank) return unranked(record->dtype, record->kind);
    Vec<Expr> dims(arena_);
    for (const DimRecord& dim : record->dims) dims.push_back(convert(dim, dims.size(), in_container));
    return tensor(record->dtype, dims, record->kind);
  }

 private:
  const TypeNode* intern(const TypeNode& wanted);

  Arena& arena_;
  HashTable<const TypeNode*> table_;
};

/// The tensor type inside all containers.
const TypeNode& innermost(const TypeNode& type);

/// As in `float[batch, 3]` and `seq(int64[?])`. A scalar is `float[]`, and an unknown rank `float[...]`.
Text& operator<<(Text& text, const TypeNode& type);

}  // namespace symshape::detail
