#pragma once

#include "registry/family.hpp"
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
  /// Whether the rule that find() gives is the user's.
  bool is_custom(std::string_view domain, std::string_view op, int64_t opset) const {
    return custom_row(domain, op, opset) != nullptr;
  }

 private:
  struct Parsed {
    const void* place;
    const Signature* signature;
  };

  const Row* custom_row(std::string_view domain, std::string_view op, int64_t opset) const;
  /// `place` tells rows apart, and `row` need not outlive the call unless it is `place`.
  const Signature* signature_of(const void* place, const Row& row);

  Arena& arena_;
  const Rules* custom_;
  HashTable<Parsed> parsed_;
};

}  // namespace symshape::detail
