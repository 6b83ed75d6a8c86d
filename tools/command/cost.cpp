// symshape cost
#include <cmath>
#include <map>

#include "bytes.hpp"
#include "json_parts.hpp"
#include "refusal.hpp"
#include "subcommands.hpp"
#include "summary.hpp"
#include "whole_cost.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

// As in "4089184256 (4.09 billion)".
std::string in_words(int64_t count) {
  constexpr std::string_view units[] = {"million", "billion", "trillion"};
  int64_t hundredth = 10'000;
  if (count < 100 * hundredth) return std::to_string(count);
  size_t unit = 0;
  for (; unit + 1 < std::size(units) && count / hundredth >= 100'000; ++unit) hundredth *= 1000;
  std::string digits = std::to_string((count / (hundredth / 2) + 1) / 2);
  return concat({std::to_string(count), " (", digits.insert(digits.size() - 2, "."), " ", units[unit], ")"});
}

std::string total_text(const Cost& cost) {
  const auto [formula, is_bound] = cost.total();
  if (!formula.known()) return "its formula is past the limits; --set gives the number";
  const std::optional<int64_t> number = formula.constant();
  return concat({at_most(is_bound), number ? in_words(*number) : formula.text(), " multiply-adds",
                 cost.uncounted().empty() ? "" : ", without " + counted(cost.uncounted().size(), "node")});
}

void add_uncounted(Summary& summary, const Cost& cost) {
  std::map<std::pair<std::string, std::string_view>, std::vector<Node>> groups;
  for (const auto& [node, reason] : cost.uncounted()) groups[{operator_of(node), reason}].push_back(node);
  for (const auto& [kind, nodes] : groups)
    summary.add({"left out", Style::warning}, concat({kind.first, ": ", kind.second}), label_of(nodes));
}

void list_costs(Table& table, const Cost& cost, bool verbose) {
  const int64_t total = cost.total().formula.constant().value_or(0);
  const Cell heads[] = {{"node", Style::heading}, {"operator", Style::heading}, {"multiply-adds", Style::heading}};
  total > 0 ? table.row({heads[0], heads[1], heads[2], {"share", Style::heading}})
            : table.row({heads[0], heads[1], heads[2]});
  for (const auto& [node, count] : cost.nodes().first(rows_shown(cost.nodes().size(), verbose))) {
    const std::string formula = concat({at_most(count.is_bound), count.formula.text()});
    if (total > 0 && count.formula.constant()) {
      const double percent = 100 * static_cast<double>(*count.formula.constant()) / static_cast<double>(total);
      table.row({label_of(node), operator_of(node), formula, std::to_string(std::lround(percent)) + "%"});
    } else {
      table.row({label_of(node), operator_of(node), formula});
    }
  }
  add_rest(table, cost.nodes().size(), verbose);
}

void print_cost(Stream& stream, const report::WholeCost& work, bool verbose) {
  const Cost& cost = work.cost;
  Summary summary(stream, verbose);
  summary.add({"work", Style::heading}, total_text(cost));
  summary.add({"weights", Style::heading}, in_words(work.parameters) + " parameters");
  summary.add({"left out", Style::heading}, "elementwise work, pooling and normalisation");
  summary.print();
  add_uncounted(summary, cost);
  summary.print();
  if (cost.nodes().empty()) return;
  stream.write("\n");
  Table::print(stream, [&](Table& table) { list_costs(table, cost, verbose); });
}

void write_count(Json& json, MultiplyAdds count) {
  write_formula(json.key("multiply_adds"), count.formula);
  json.key("is_bound").value(count.is_bound);
}

void write_cost(Json& json, const report::WholeCost& work) {
  const Cost& cost = work.cost;
  write_count(json, cost.total());
  json.key("parameters").value(work.parameters);
  json.key("nodes").objects(cost.nodes(), [&](const NodeCost& each) {
    write_node(json.key("node"), each.node);
    write_count(json, each.multiply_adds);
  });
  json.key("uncounted").objects(cost.uncounted(), [&](const UncountedNode& each) {
    write_node(json.key("node"), each.node);
    json.key("reason").value(each.reason);
  });
}

}  // namespace

ExitStatus run_cost(Console& console) {
  const Job job(console);
  const Inference inference = job.infer();
  if (const std::optional<Failure> failure = diagnose(console, job, inference)) return console.report(*failure);
  const report::WholeCost work = take(report::count_whole_cost(job.model(), inference, job.options_with_sizes()));
  return console.report([&](Stream& stream) { print_cost(stream, work, console.arguments.verbose); },
                        [&](Json& json) {
                          write_cost(json, work);
                          write_conditions(json, inference);
                          write_unknowns(json, inference);
                        },
                        job.check_demands(inference));
}

}  // namespace symshape::command
