// A user's rules, as the registry sees them.
#pragma once

#include "registry/row.hpp"
#include "symshape/detail/vec.hpp"
#include "symshape/rules.hpp"

namespace symshape::detail {

struct CustomRow : Row {
  CustomRule given;
};

struct RuleTable {
  explicit RuleTable(const Memory& memory) : arena(memory) {}

  /// The last one that matches; null if none does.
  const Row* find(std::string_view domain, std::string_view op, int64_t opset) const {
    for (size_t i = rows.size(); i-- > 0;) {
      const CustomRule& rule = rows[i]->given;
      if (rule.op == op && rule.domain == domain && rule.first_opset <= opset && opset <= rule.last_opset)
        return rows[i];
    }
    return nullptr;
  }

  /// The rule's own `infer` is called only if `rule` does so.
  void add(const CustomRule& given, Rule rule);

  Arena arena;
  Vec<const CustomRow*> rows{arena};
};

/// The rule that the user gave for this node.
const CustomRule& custom_rule_of(const Context& op);

}  // namespace symshape::detail
