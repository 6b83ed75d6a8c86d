// symshape generate
#include "symshape/generate.hpp"

#include "bytes.hpp"
#include "json_parts.hpp"
#include "output.hpp"
#include "refusal.hpp"
#include "subcommands.hpp"
#include "summary.hpp"

namespace symshape::command {

ExitStatus run_generate(Console& console) {
  const Arguments& arguments = console.arguments;
  if (!arguments.output) throw Failure{Code::invalid_argument, "generate needs -o OUT, or -o - for standard output"};
  const Job job(console);
  const Inference inference = job.infer_in_ranges();
  if (const std::optional<Failure> failure = diagnose(console, job, inference)) return console.report(*failure);
  const Plan plan = take(Plan::create(inference, job.plan_options()));
  std::optional<Failure> verdict;
  if (!arguments.ranges.empty()) verdict = check_sizes(console, job.model(), inference, plan);
  if (!verdict) verdict = job.check_demands(inference);
  if (verdict) return console.report(*verdict);
  if (const std::string unsized = describe_unsized(job.model(), inference, plan); !unsized.empty())
    console.warn(unsized + "; the header gives such values no room");

  write_document(console, job.model(), [&](const Sink& sink) {
    return generate_header(inference, {job.plan_options(), arguments.prefix}, sink);
  });
  return console.report(
      [&](Stream& stream) {
        Summary summary(stream, arguments.verbose);
        summary.add({"arena", Style::heading}, arena_text(plan));
        summary.print();
      },
      [&](Json& json) {
        write_arena(json, plan);
        write_conditions(json, inference);
        write_unknowns(json, inference);
      },
      verdict);
}

}  // namespace symshape::command
