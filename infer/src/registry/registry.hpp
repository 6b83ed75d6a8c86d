#pragma once

#include "registry/signature.hpp"
#include "symshape/detail/hash_table.hpp"
#include "symshape/options.hpp"

namespace symshape::detail {

/// Finds the rules of one model's operators.
class Registry {
 public:
  Registry(Arena& arena, const Rules* custom) : arena_(arena), custom_(custom), parsed_(arena) {}

  /// Null if there is no rule. The user's come first.
  const Signature* find(std::string_view domain, std::string_view op, int64_t opset, bool with_built_in = true);

 private:
  const Signature* signature_of(const Row& row);

  Arena& arena_;
  const Rules* custom_;
  HashTable<const Signature*> parsed_;
};

}  // namespace symshape::detail
