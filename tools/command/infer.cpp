// symshape infer
#include "advice.hpp"
#include "json_parts.hpp"
#include "output.hpp"
#include "refusal.hpp"
#include "subcommands.hpp"
#include "summary.hpp"
#include "symshape/file.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

void write_model(Console& console, const Model& model, const Inference& inference) {
  const char* path = console.arguments.output;
  write_output(console.arguments, model, [&](const Sink& sink) { return inference.write(sink); });
  if (console.arguments.writes_model_to_stdout()) return;
  if (const std::string_view data = stranded_external_data(model, path); !data.empty()) {
    console.warn(concat({path, " refers to the external data '", data,
                         "', which is not in its folder; copy that there, or write beside the model"}));
  }
}

std::string types_of(const Inference& inference, HandleList<Value> values) {
  std::string text;
  for (const Value value : values) {
    if (value)
      text += concat({text.empty() ? "" : ", ", value.name(), ": ", inference.text_of(inference.type_of(value))});
  }
  return text;
}

void list_nodes(Table& table, const Model& model, const Inference& inference) {
  for (size_t i = 0; i < model.node_count(); ++i) {
    const Node node = model.node(i);
    bool is_inferred = false;
    for (const Value output : node.outputs()) is_inferred |= was_inferred(inference, output);
    if (is_inferred) table.row({operator_of(node), types_of(inference, node.outputs())});
  }
}

void print_summary(Stream& stream, const Job& job, const Inference& inference, bool verbose) {
  if (verbose) {
    Table::print(stream, [&](Table& table) { list_nodes(table, job.model(), inference); });
    stream.write("\n");
  }
  Summary summary(stream, verbose);
  const auto add_value = [&](std::string_view label, Value value) {
    summary.add({label, Style::heading}, std::string(value.name()),
                std::string(inference.text_of(inference.type_of(value))));
  };
  for (const Value input : job.inputs()) add_value("inputs", input);
  for (const Value output : job.model().graph().outputs()) add_value("outputs", output);
  summary.print();
  summary.add_requirements(inference);
  summary.add_assumptions(inference, verbose);
  summary.add_unknowns(inference);
  const ValueCounts counts(job.model(), inference);
  summary.add({"values", Style::heading},
              concat({std::to_string(counts.exact), " of ", std::to_string(counts.all), " exact"}));
  summary.add_advice(advice_on_trust(job, inference));
  summary.print();
}

void write_summary(Json& json, const Job& job, const Inference& inference) {
  const auto write = [&](Value value) { write_value(json, inference, value); };
  json.key("inputs").objects(job.inputs(), write);
  json.key("outputs").objects(job.model().graph().outputs(), write);
  write_conditions(json, inference);
  write_unknowns(json, inference);
  const ValueCounts counts(job.model(), inference);
  json.key("value_count").value(counts.all);
  json.key("exact_count").value(counts.exact);
}

}  // namespace

ExitStatus run_infer(Console& console) {
  const Job job(console);
  const Inference inference = job.infer();
  std::optional<Failure> verdict = diagnose(console, job, inference);
  // After a contradiction, only -v shows how far inference got.
  const bool has_summary = !verdict || console.arguments.verbose;
  if (!verdict) verdict = job.check_complete(inference);
  if (!verdict && console.arguments.output) write_model(console, job.model(), inference);
  return console.report(
      [&](Stream& stream) {
        if (has_summary) print_summary(stream, job, inference, console.arguments.verbose);
      },
      [&](Json& json) { write_summary(json, job, inference); }, verdict);
}

}  // namespace symshape::command
