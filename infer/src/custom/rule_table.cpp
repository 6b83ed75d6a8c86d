#include "custom/rule_table.hpp"

#include "context/context.hpp"

namespace symshape {
namespace detail {

void RuleTable::add(const CustomRule& given, Rule rule) {
  CustomRule kept = given;
  kept.domain = given.domain == "ai.onnx" ? onnx_domain : arena.copy(given.domain);
  kept.op = arena.copy(given.op);
  const CustomRow* row = arena.make<CustomRow>(Row{kept.op, 1, latest, "_* -> _*", "*", rule}, kept);
  if (!arena.failed()) rows.push_back(row);
}

const CustomRule& custom_rule_of(const Context& op) { return static_cast<const CustomRow*>(op.row())->given; }

}  // namespace detail

Rules::Rules(Rules&& other) noexcept : memory_(other.memory_), table_(std::exchange(other.table_, nullptr)) {}

Rules& Rules::operator=(Rules&& other) noexcept {
  std::swap(memory_, other.memory_);
  std::swap(table_, other.table_);
  return *this;
}

Rules::~Rules() { detail::destroy(table_); }

Status Rules::add(const CustomRule& rule) {
  if (rule.op.empty() || !rule.infer)
    return {Code::invalid_argument, {"a rule needs an operator's name and a function"}};
  if (rule.first_opset > rule.last_opset) return {Code::invalid_argument, {"a rule's range of opsets is empty"}};
  if (!table_) table_ = detail::create<detail::RuleTable>(memory_);
  if (!table_) return detail::out_of_memory();
  table_->add(rule, [](detail::Context& op) {
    // It may look at anything, such as the node's name.
    op.make_unrepeatable();
    const CustomRule& given = detail::custom_rule_of(op);
    given.infer(RuleContext(op), given.user);
  });
  return table_->arena.status();
}

}  // namespace symshape
