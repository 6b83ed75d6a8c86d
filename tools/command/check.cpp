// symshape check
#include "json_parts.hpp"
#include "refusal.hpp"
#include "shared_name.hpp"
#include "subcommands.hpp"
#include "summary.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

void print_conditions(Stream& stream, const Inference& inference, const Arguments& arguments) {
  Summary summary(stream, arguments.verbose);
  if (!arguments.sizes.empty()) {
    summary.add({"accepted", Style::good}, text_of(arguments.sizes));
  } else if (inference.requirements().empty()) {
    summary.add({"requires", Style::heading}, "nothing");
  }
  summary.print();
  // They are the answer, so none is left out.
  Summary requirements(stream, true);
  requirements.add_requirements(inference);
  requirements.add_assumptions(inference, arguments.verbose);
  requirements.print();
  summary.add_caution(inference);
  summary.print();
}

void write_results(Json& json, const Inference& inference, const Sizes& sizes, const SizeVerdict* verdict,
                   bool is_accepted) {
  write_sizes(json.key("sizes"), sizes);
  json.key("accepted").value(is_accepted);
  json.key("broken");
  if (verdict && verdict->broken) {
    json.object([&] { write_requirement(json, *verdict->broken); });
  } else {
    json.null();
  }
  json.key("nearest").array([&] {
    if (!verdict) return;
    for (const Sizes& variant : verdict->nearest) write_sizes(json, variant);
  });
  write_conditions(json, inference);
  write_unknowns(json, inference);
}

ExitStatus refuse(Console& console, const SizeVerdict& verdict) {
  const Sizes& sizes = console.arguments.sizes;
  const auto print = [&](Stream& stream) {
    Summary summary(stream, true);
    summary.add({"refused", Style::error}, text_of(sizes));
    summary.print();
    summary.add({"breaks", Style::heading}, std::string(verdict.broken->text), label_of(verdict.broken->nodes));
    if (!verdict.nearest.empty()) summary.add({"nearest", Style::heading}, verdict.nearest_text());
    summary.print();
  };
  return console.report(
      print, [&](Json& json) { write_results(json, verdict.symbolic, sizes, &verdict, false); },
      Failure{Code::rejected, verdict.reason()});
}

}  // namespace

ExitStatus run_check(Console& console) {
  const Arguments& arguments = console.arguments;
  if (!arguments.ranges.empty()) return run_check_ranges(console);
  const Job job(console);
  // Fixed sizes show what the symbolic pass could not state, and leave the requirements on the other symbols.
  const Inference inference = job.infer();
  std::optional<SizeVerdict> verdict;
  if (!arguments.sizes.empty()) {
    verdict.emplace(job, arguments.sizes);
    if (verdict->broken) {
      warn_of_shared_name(console, job, verdict->symbolic);
      return refuse(console, *verdict);
    }
    if (verdict->unmet && inference.status().ok()) {
      console.warn(concat({"the formulas do not hold for these sizes, since they assume ", verdict->unmet->text}),
                   verdict->unmet->node);
    }
  }
  std::optional<Failure> failure = diagnose(console, job, inference, verdict ? &*verdict : nullptr);
  const bool is_accepted = !failure;
  if (!failure) failure = job.check_demands(inference);
  return console.report(
      [&](Stream& stream) {
        if (is_accepted) print_conditions(stream, inference, arguments);
      },
      [&](Json& json) { write_results(json, inference, arguments.sizes, verdict ? &*verdict : nullptr, is_accepted); },
      failure);
}

}  // namespace symshape::command
