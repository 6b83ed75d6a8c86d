// symshape ops
#include "job.hpp"
#include "names.hpp"
#include "spoilage.hpp"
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

void write_operators(Json& json, std::span<const OperatorInfo> operators) {
  json.key("operators").objects(operators, [&](const OperatorInfo& op) {
    json.key("domain").value(op.domain);
    json.key("name").value(op.name);
    json.key("first_opset").value(op.first_opset);
    json.key("last_opset").value(op.last_opset == every_later_opset ? std::nullopt : std::optional(op.last_opset));
    json.key("checked_by_execution").value(op.checked_by_execution);
  });
}

using DomainAndName = std::pair<std::string, std::string>;

std::string chosen_name(const DomainAndName& op) {
  return op.first.empty() ? op.second : concat({op.first, "::", op.second});
}

// As OperatorInfo names it.
DomainAndName rule_name_of(Node node) {
  std::string_view aten = node.op_type() == "ATen" ? node.attribute("operator").string() : "";
  if (aten.empty()) return {std::string(node.domain()), std::string(node.op_type())};
  if (aten.starts_with("aten::")) aten.remove_prefix(6);
  return {"org.pytorch.aten", std::string(aten)};
}

std::set<DomainAndName> operators_in_operands(Console& console) {
  std::set<DomainAndName> used;
  for (const char* path : console.arguments.operands) {
    const Model model = open_operand(console, path);
    for (size_t i = 0; i < model.node_count(); ++i) {
      const Node node = model.node(i);
      // In the standard domain a rule goes before a function.
      if (!node.function() || node.domain().empty()) used.insert(rule_name_of(node));
    }
    throw_if_spoiled();
  }
  return used;
}

// The choice holds the registry's names alone, so no text of a model reaches a command line.
ExitStatus print_choice(Console& console) {
  std::set<DomainAndName> without_rule = operators_in_operands(console);
  std::vector<OperatorInfo> operators;
  std::string choice;
  for (auto op = next_operator(); op; op = next_operator(*op)) {
    const DomainAndName name(op->domain, op->name);
    if (without_rule.erase(name) > 0) {
      choice += concat({choice.empty() ? "" : ",", chosen_name(name)});
    } else if (operators.empty() || operators.back().domain != op->domain || operators.back().name != op->name) {
      continue;
    }
    operators.push_back(*op);
  }
  if (choice.empty()) choice = "none";
  for (const DomainAndName& op : without_rule) console.warn(concat({"no rule for ", chosen_name(op)}));
  return console.report([&](Stream& stream) { stream.line({choice}); },
                        [&](Json& json) {
                          json.key("choice").value(choice);
                          write_operators(json, operators);
                          json.key("without_rule").objects(without_rule, [&](const DomainAndName& op) {
                            json.key("domain").value(op.first);
                            json.key("name").value(op.second);
                          });
                        });
}

}  // namespace

ExitStatus run_ops(Console& console) {
  if (console.arguments.used_by) return print_choice(console);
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
      [&](Json& json) { write_operators(json, operators); });
}

}  // namespace symshape::command
