// symshape report
#include <algorithm>

#include "json_parts.hpp"
#include "output.hpp"
#include "page.hpp"
#include "refusal.hpp"
#include "subcommands.hpp"
#include "summary.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

// The symbols stay free, over all the sizes that the options name.
CoveringOptions options_for_sliders(const Job& job, const Arguments& arguments) {
  Sizes named = arguments.sizes;
  for (const auto& [name, low, high] : arguments.ranges) named.insert(named.end(), {{name, low}, {name, high}});
  // This refuses a name that is no symbol.
  if (!named.empty()) job.infer_in_ranges();
  return {job.options(), named};
}

void warn_of_followers(Console& console, const Inference& inference, const Sizes& starts) {
  for (const Symbol& symbol : inference.symbols()) {
    if (symbol.determined == symbol.expr || std::ranges::count(starts, symbol.name, &SymbolSize::name) == 0) continue;
    console.warn(concat({symbol.name, " has no slider, since it is always ", symbol.determined.text()}));
  }
}

}  // namespace

ExitStatus run_report(Console& console) {
  const Arguments& arguments = console.arguments;
  if (!arguments.output) throw Failure{Code::invalid_argument, "report needs -o OUT, or -o - for standard output"};
  const Job job(console);
  const CoveringOptions covering = options_for_sliders(job, arguments);
  const Inference inference = take(infer(job.model(), covering.options()));
  std::optional<Failure> failure = diagnose(console, job, inference);
  if (!failure) failure = job.check_demands(inference);
  if (failure) return console.report(*failure);

  Sizes starts = arguments.sizes;
  starts.insert(starts.end(), arguments.usual_sizes.begin(), arguments.usual_sizes.end());
  warn_of_followers(console, inference, starts);
  const std::string_view path = arguments.operands[0];
  const report::PageOptions page{.title = path == "-" ? "" : path.substr(path.find_last_of("/\\") + 1),
                                 .sizes = starts,
                                 .ranges = arguments.ranges,
                                 .alignment = arguments.planning.alignment,
                                 .sharing = arguments.planning.sharing,
                                 .inference_options = covering.options()};
  write_document(console, job.model(),
                 [&](const Sink& sink) { return report::write_page(job.model(), inference, page, sink); });
  return console.report(
      [&](Stream& stream) {
        Summary summary(stream, arguments.verbose);
        summary.add_interface(inference, job.inputs(), job.model().graph().outputs());
        summary.print();
      },
      [&](Json& json) {
        write_conditions(json, inference);
        write_unknowns(json, inference);
      });
}

}  // namespace symshape::command
