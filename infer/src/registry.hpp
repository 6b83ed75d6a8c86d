#pragma once

#include "signature.hpp"
#include "symshape/detail/hash_table.hpp"

namespace symshape::detail {

/// Finds the rules of one model's operators.
class Registry {
 public:
  explicit Registry(Arena& arena) : arena_(arena), parsed_(arena) {}

  /// Null if there is no rule.
  const Signature* find(std::string_view domain, std::string_view op, int64_t opset);

 private:
  const Signature* signature_of(const Row& row);

  Arena& arena_;
  HashTable<const Signature*> parsed_;
};

}  // namespace symshape::detail
