// symshape fold
#include "job.hpp"
#include "output.hpp"
#include "subcommands.hpp"
#include "summary.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

void print_folding(Stream& stream, const Folding& folding, bool verbose) {
  Summary summary(stream, verbose);
  const auto add_count = [&](std::string_view label, size_t before, size_t after) {
    summary.add({label, Style::heading}, concat({std::to_string(before), " -> ", std::to_string(after)}));
  };
  add_count("nodes", folding.counts_before().nodes, folding.counts_after().nodes);
  add_count("size nodes", folding.counts_before().size_nodes, folding.counts_after().size_nodes);
  for (const FoldNote& note : folding.notes()) summary.add({"notes", Style::heading}, std::string(note.text));
  summary.print();
}

}  // namespace

ExitStatus run_fold(Console& console) {
  const Job job(console);
  const Folding folding = take(job.fold());
  for (const FoldNote& note : folding.notes()) {
    if (note.kind == FoldNote::Kind::unfinished) console.warn(std::string(note.text));
  }
  throw_if_failed(folding.status());
  if (console.arguments.output)
    write_output(console.arguments, job.model(), [&](const Sink& sink) { return folding.write(sink); });
  return console.report([&](Stream& stream) { print_folding(stream, folding, console.arguments.verbose); },
                        [&](Json& json) { json.key("node_count").value(folding.counts_after().nodes); }, {});
}

}  // namespace symshape::command
