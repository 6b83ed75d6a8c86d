// symshape explain
#include "symshape/explain.hpp"

#include "advice.hpp"
#include "json_parts.hpp"
#include "names.hpp"
#include "refusal.hpp"
#include "subcommands.hpp"
#include "wording.hpp"
#include "words.hpp"

namespace symshape::command {
namespace {

constexpr size_t most_steps = 24;
constexpr size_t most_steps_if_verbose = 4096;

struct DimHistory {
  Expr formula;
  std::vector<Derivation> steps;
  bool is_complete = true;
};

Value first_present_output(Node node) {
  for (const Value output : node.outputs()) {
    if (output) return output;
  }
  return {};
}

// The main graph's value of that name, or else the first in a subgraph.
Value find_value(const Model& model, const Inference& inference, std::string_view name) {
  if (const Value value = model.find_value(name)) return value;
  bool exists = false;
  for (size_t i = 0; i < model.value_count(); ++i) {
    if (model.value(i).name() != name) continue;
    if (was_inferred(inference, model.value(i))) return model.value(i);
    exists = true;
  }
  if (exists) {
    throw Failure{
        Code::invalid_argument,
        concat({"'", name, "' has no shape of its own: it lies in a function, or in a branch that never runs"})};
  }
  std::string hint = suggest_value(model, name);
  for (size_t i = 0; i < model.node_count(); ++i) {
    const Node node = model.node(i);
    const Value output = node.name() == name ? first_present_output(node) : Value();
    if (output) hint = concat({"; that is a node, whose first output is '", output.name(), "'"});
  }
  throw Failure{Code::invalid_argument,
                concat({"no value is named '", name, "'", hint.empty() ? "; symshape show lists them" : hint})};
}

std::vector<DimHistory> trace_dims(const Inference& inference, Value value, size_t most) {
  std::vector<DimHistory> dims;
  std::vector<Derivation> buffer(most);
  for (const Expr dim : inference.type_of(value).dims()) {
    const Explanation found = take(explain(inference, value, dims.size(), buffer));
    dims.push_back({dim, {found.steps.begin(), found.steps.end()}, found.is_complete});
  }
  return dims;
}

std::string place_of(const Derivation& step) {
  if (step.kind == Derivation::Kind::opaque) return step.node ? label_of(step.node) : "";
  if (step.kind == Derivation::Kind::pinned) {
    return concat({label_of(step.node), " pins ", step.value.name(), ", axis ", std::to_string(step.position)});
  }
  const std::string position =
      (step.kind == Derivation::Kind::dim ? "axis " : "element ") + std::to_string(step.position);
  if (!step.node || step.node.name().empty()) return concat({step.value.name(), ", ", position, origin_of(step.node)});
  return concat({step.node.name(), ", ", position, origin_of(step.node)});
}

std::string bounds_of(const Symbol& symbol) {
  if (!symbol.high.known()) return concat({symbol.low.text(), " <= ", symbol.name, ", with no upper bound"});
  return concat({symbol.low.text(), " <= ", symbol.name, " <= ", symbol.high.text()});
}

void list_cause(Table& table, const Inference& inference, const Unknown& cause) {
  const std::string root = cause.node ? describe(cause.node) : concat({"input '", cause.first_value.name(), "'"});
  table.row({"", concat({"root: ", root, ": ", cause.text})});
  table.row({"", concat({"advice: ", advice_for(inference, cause).sentence})});
}

void list_history(Table& table, const Inference& inference, size_t axis, const DimHistory& dim) {
  table.row({});
  table.row({{concat({"axis ", std::to_string(axis), ": ", dim.formula.text()}), Style::heading}});
  if (!dim.is_complete) table.row({"", "... earlier steps are left out; -v lists more"});
  for (const Derivation& step : dim.steps) {
    const std::string source = step.node ? operator_of(step.node) : source_of(step.value);
    table.row({"", step.formula.text(), {source, Style::faint}, place_of(step)});
    if (!step.symbol) continue;
    table.row({"", "bounds: " + bounds_of(*step.symbol)});
    if (step.symbol->cause) list_cause(table, inference, *step.symbol->cause);
  }
}

void list_explanation(Table& table, const Inference& inference, Value value, std::span<const DimHistory> dims) {
  const Type type = inference.type_of(value);
  table.row({concat({value.name(), ": ", inference.text_of(type)})});
  const Unknown* cause = inference.cause_of(value);
  if (cause && (!type.has_rank() || type.dtype() == DataType::unknown)) list_cause(table, inference, *cause);
  for (size_t axis = 0; axis < dims.size(); ++axis) list_history(table, inference, axis, dims[axis]);
}

void write_step(Json& json, const Derivation& step) {
  json.key("kind").value(word_for(step.kind));
  write_formula(json.key("formula"), step.formula);
  write_node(json.key("node"), step.node);
  json.key("value").value(step.value ? std::optional(step.value.name()) : std::nullopt);
  json.key("position").value(step.value ? std::optional(step.position) : std::nullopt);
}

}  // namespace

ExitStatus run_explain(Console& console) {
  const Arguments& arguments = console.arguments;
  const Job job(console);
  const Inference inference = job.infer();
  const Value value = find_value(job.model(), inference, arguments.operands[1]);
  std::optional<Failure> failure = diagnose(console, job, inference);
  if (!failure) failure = job.check_demands(inference);
  const std::vector<DimHistory> dims =
      trace_dims(inference, value, arguments.verbose ? most_steps_if_verbose : most_steps);
  return console.report(
      [&](Stream& stream) {
        Table::print(stream, [&](Table& table) { list_explanation(table, inference, value, dims); });
      },
      [&](Json& json) {
        json.key("value").object([&] { write_value(json, inference, value); });
        json.key("dims").objects(dims, [&](const DimHistory& dim) {
          write_formula(json.key("formula"), dim.formula);
          json.key("complete").value(dim.is_complete);
          json.key("steps").objects(dim.steps, [&](const Derivation& step) { write_step(json, step); });
        });
        write_conditions(json, inference);
        write_unknowns(json, inference);
      },
      failure);
}

}  // namespace symshape::command
