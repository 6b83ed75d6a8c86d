#include "rules/families.hpp"

namespace symshape::detail {

std::span<const Family* const> families() {
  // clang-format off
  static constexpr const Family* all[] = {
      &creation_rules,
      &elementwise_rules,
      &reshaping_rules,
      &slicing_rules,
      &windows_rules,
      &matrices_rules,
      &normalization_rules,
      &attention_rules,
      &signal_rules,
      &indexing_rules,
      &selection_rules,
      &resizing_rules,
      &reduction_rules,
  };
  // clang-format on
  return all;
}

}  // namespace symshape::detail
