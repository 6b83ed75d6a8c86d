// symshape ops
#include "names.hpp"
#include "subcommands.hpp"
#include "symshape/operators.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

std::string_view domain_of(const OperatorInfo& op) { return op.domain.empty() ? "ai.onnx" : op.domain; }

std::string opsets_of(const OperatorInfo& op) {
  const std::string first = std::to_string(op.first_opset);
  if (op.last_opset == op.first_opset) return first;
  return op.last_opset == every_later_opset ? first + "+" : first + "-" + std::to_string(op.last_opset);
}

void list_operators(Table& table, std::span<const OperatorInfo> operators) {
  table.row({{"domain", Style::heading}, {"operator", Style::heading}, {"opsets", Style::heading}});
  for (const OperatorInfo& op : operators) {
    table.row({domain_of(op),
               op.name,
               opsets_of(op),
               {op.checked_by_execution ? "" : "not checked against a run", Style::faint}});
  }
}

}  // namespace

ExitStatus run_ops(Console& console) {
  const std::string_view pattern = console.arguments.operands.empty() ? "" : console.arguments.operands[0];
  std::vector<OperatorInfo> operators;
  NearNames near(pattern);
  for (auto op = next_operator(); op; op = next_operator(*op)) {
    near.consider(op->name);
    if (matches(pattern, op->name) || matches(pattern, concat({domain_of(*op), "::", op->name})))
      operators.push_back(*op);
  }
  if (operators.empty()) console.warn(concat({"no operator matches '", pattern, "'", near.suggestion()}));
  return console.report(
      [&](Stream& stream) {
        if (!operators.empty()) Table::print(stream, [&](Table& table) { list_operators(table, operators); });
      },
      [&](Json& json) {
        json.key("operators").objects(operators, [&](const OperatorInfo& op) {
          json.key("domain").value(op.domain);
          json.key("name").value(op.name);
          json.key("first_opset").value(op.first_opset);
          json.key("last_opset")
              .value(op.last_opset == every_later_opset ? std::nullopt : std::optional(op.last_opset));
          json.key("checked_by_execution").value(op.checked_by_execution);
        });
      });
}

}  // namespace symshape::command
