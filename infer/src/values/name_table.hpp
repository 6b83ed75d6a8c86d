#pragma once

#include "symshape/detail/hash_table.hpp"
#include "symshape/detail/records.hpp"
#include "symshape/detail/seeded_hash.hpp"
#include "symshape/detail/strings.hpp"
#include "symshape/expr.hpp"

namespace symshape::detail {

/// Whether a dim's name is a real one, and not a placeholder.
inline bool is_named(const DimRecord& dim) { return dim.size < 0 && !dim.name.empty() && dim.name != "?"; }

/// A name among the inputs' dims: a symbol, or the size that the caller fixed it to.
struct NamedSize {
  std::string_view name;
  Expr size;
};

class NameTable {
 public:
  explicit NameTable(Arena& arena) : table_(arena) {}

  const NamedSize* find(std::string_view name) const {
    return table_.find(hash_of_(name), [&](const NamedSize& other) { return same_text(other.name, name); });
  }
  void add(std::string_view name, Expr size = {}) { table_.insert(hash_of_(name), {name, size}); }
  template <typename Visit>
  void for_each(Visit visit) const {
    table_.for_each(visit);
  }

 private:
  SeededHash hash_of_{this};
  HashTable<NamedSize> table_;
};

}  // namespace symshape::detail
