// symshape show
#include <algorithm>

#include "json_parts.hpp"
#include "names.hpp"
#include "refusal.hpp"
#include "subcommands.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

constexpr size_t most_elements = 8;

// A subgraph's values come before the outputs of the node that holds it.
void collect_values(const Arguments& arguments, Graph graph, bool with_initializers, std::vector<Value>& values) {
  for (const Value input : graph.inputs()) {
    if (!input.initializer() || (!with_initializers && is_fed(arguments, input))) values.push_back(input);
  }
  if (with_initializers) values.insert(values.end(), graph.initializers().begin(), graph.initializers().end());
  for (const Node node : graph.nodes()) {
    for (const Attribute attribute : node.attributes()) {
      for (size_t i = 0; attribute.graph(i); ++i)
        collect_values(arguments, attribute.graph(i), with_initializers, values);
    }
    values.insert(values.end(), node.outputs().begin(), node.outputs().end());
  }
}

std::vector<Value> select_values(Console& console, const Model& model, const Inference& inference) {
  const Arguments& arguments = console.arguments;
  const bool has_pattern = arguments.operands.size() > 1;
  const std::string_view pattern = has_pattern ? arguments.operands[1] : "";
  std::vector<Value> values;
  collect_values(arguments, model.graph(), has_pattern || arguments.verbose, values);
  std::erase_if(values,
                [&](Value value) { return !was_inferred(inference, value) || !matches(pattern, value.name()); });
  if (values.empty() && has_pattern) {
    console.warn(concat({"no value matches '", pattern, "'", suggest_value(model, pattern)}));
  }
  return values;
}

// As in " = [batch, 2, ?]", and " = batch" for a scalar.
std::string elements_text(const Inference& inference, Value value, bool is_whole) {
  const std::span<const Expr> elements = inference.elements_of(value);
  if (elements.empty()) return "";
  if (inference.type_of(value).dims().empty()) return concat({" = ", elements[0].text()});
  const size_t shown = is_whole ? elements.size() : std::min(elements.size(), most_elements);
  std::string text = " = [";
  for (size_t i = 0; i < shown; ++i) text += concat({i == 0 ? "" : ", ", elements[i].text()});
  return text + (shown < elements.size() ? ", ...]" : "]");
}

void write_elements(Json& json, std::span<const Expr> elements) {
  if (elements.empty()) {
    json.null();
    return;
  }
  json.array([&] {
    for (const Expr element : elements) write_formula(json, element);
  });
}

void list_values(Table& table, const Inference& inference, std::span<const Value> values, bool is_whole) {
  table.row({{"value", Style::heading}, {"from", Style::heading}, {"type", Style::heading}});
  for (const Value value : values) {
    std::string name;
    for (Node owner = value.graph().owner(); owner; owner = owner.graph().owner()) name += "  ";
    const Type type = inference.type_of(value);
    table.row({name += value.name(),
               {source_of(value), Style::faint},
               {concat({inference.text_of(type), elements_text(inference, value, is_whole)}),
                type.is_exact() ? Style::plain : Style::warning}});
  }
}

}  // namespace

ExitStatus run_show(Console& console) {
  const Job job(console);
  const Inference inference = job.infer();
  std::optional<Failure> verdict = diagnose(console, job, inference);
  if (!verdict) verdict = job.check_demands(inference);
  const std::vector<Value> values = select_values(console, job.model(), inference);
  return console.report(
      [&](Stream& stream) {
        if (values.empty()) return;
        Table::print(stream, [&](Table& table) { list_values(table, inference, values, console.arguments.verbose); });
      },
      [&](Json& json) {
        json.key("values").objects(values, [&](Value value) {
          write_value(json, inference, value);
          write_elements(json.key("elements"), inference.elements_of(value));
          write_node(json.key("node"), value.producer());
          write_node(json.key("inside"), value.graph().owner());
        });
        write_conditions(json, inference);
        write_unknowns(json, inference);
      },
      verdict);
}

}  // namespace symshape::command
