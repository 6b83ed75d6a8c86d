// symshape infer
#include "advice.hpp"
#include "json_parts.hpp"
#include "output.hpp"
#include "pins.hpp"
#include "refusal.hpp"
#include "subcommands.hpp"
#include "summary.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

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
  summary.add_interface(inference, job.inputs(), job.model().graph().outputs());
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
  if (!verdict) warn_of_single_sizes(console, job, inference);
  // After a contradiction, only -v shows how far inference got.
  const bool has_summary = !verdict || console.arguments.verbose;
  if (!verdict) verdict = job.check_demands(inference);
  if (!verdict && console.arguments.output)
    write_output(console, job.model(), [&](const Sink& sink) { return inference.write(sink); });
  return console.report(
      [&](Stream& stream) {
        if (has_summary) print_summary(stream, job, inference, console.arguments.verbose);
      },
      [&](Json& json) { write_summary(json, job, inference); }, verdict);
}

}  // namespace symshape::command
