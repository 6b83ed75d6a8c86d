// symshape fold
#include <map>

#include "advice.hpp"
#include "forbidden.hpp"
#include "json_parts.hpp"
#include "output.hpp"
#include "refusal.hpp"
#include "subcommands.hpp"
#include "summary.hpp"
#include "wording.hpp"
#include "words.hpp"

namespace symshape::command {
namespace {

std::vector<std::string_view> notes_of(const Folding& folding, FoldNote::Kind kind) {
  std::vector<std::string_view> texts;
  for (const FoldNote& note : folding.notes()) {
    if (note.kind == kind) texts.push_back(note.text);
  }
  return texts;
}

void add_counts(Summary& summary, const Folding& folding) {
  const auto change = [](size_t before, size_t after) {
    return concat({std::to_string(before), " -> ", std::to_string(after)});
  };
  const NodeCounts before = folding.counts_before();
  const NodeCounts after = folding.counts_after();
  summary.add({"nodes", Style::heading}, change(before.nodes, after.nodes), "in all");
  summary.add({"nodes", Style::heading}, change(before.size_nodes, after.size_nodes), "that only compute sizes");
}

// The largest come first, since the list may be cut short.
void add_leftovers(Summary& summary, const Folding& folding) {
  std::multimap<size_t, const Leftover&, std::greater<>> by_count;
  for (const Leftover& leftover : folding.leftovers()) by_count.emplace(leftover.node_count, leftover);
  for (const auto& [count, leftover] : by_count) {
    summary.add(
        {"left", Style::heading}, counted(count, "node"),
        concat({label_of(leftover.first_node), count > 1 ? ", ...: " : ": ", reason_and_advice(folding, leftover)}));
  }
}

void add_conditions(Summary& summary, const Folding& folding, bool verbose) {
  summary.add_requirements(folding.inference());
  std::set<std::string_view> shown;
  for (const std::string_view text : notes_of(folding, FoldNote::Kind::condition)) {
    if (shown.insert(text).second) summary.add({"keeps", Style::heading}, std::string(text), "for nodes that are gone");
  }
  for (const std::string_view text : notes_of(folding, FoldNote::Kind::assumption)) {
    if (shown.insert(text).second) summary.add({"assumes", Style::heading}, std::string(text));
  }
  summary.add_assumptions(folding.inference(), verbose, shown);
}

void print_folding(Stream& stream, const Job& job, const Folding& folding, bool verbose) {
  Summary summary(stream, verbose);
  add_counts(summary, folding);
  summary.print();
  add_leftovers(summary, folding);
  summary.print();
  summary.add_interface(folding.inference(), job.inputs_of(folding.outline()), folding.outline().graph().outputs());
  summary.print();
  add_conditions(summary, folding, verbose);
  summary.add_unknowns(folding.inference());
  for (const std::string_view text : notes_of(folding, FoldNote::Kind::guess))
    summary.add({"guesses", Style::warning}, std::string(text));
  summary.print();
}

void write_folding(Json& json, const Job& job, const Folding& folding, std::span<const Offence> offences) {
  const Inference& inference = folding.inference();
  const auto write_counts = [&](std::string_view key, NodeCounts counts) {
    json.key(key).object([&] {
      json.key("node_count").value(counts.nodes);
      json.key("size_node_count").value(counts.size_nodes);
    });
  };
  write_counts("before", folding.counts_before());
  write_counts("after", folding.counts_after());
  json.key("leftovers").objects(folding.leftovers(), [&](const Leftover& leftover) {
    json.key("kind").value(word_for(leftover.kind));
    json.key("text").value(leftover.text);
    json.key("node_count").value(leftover.node_count);
    write_node(json.key("node"), leftover.first_node);
    write_cause(json, inference, leftover.cause);
  });
  json.key("notes").objects(folding.notes(), [&](const FoldNote& note) {
    json.key("kind").value(word_for(note.kind));
    json.key("text").value(note.text);
  });
  json.key("forbidden").objects(offences, [&](const Offence& offence) {
    json.key("domain").value(offence.op.domain);
    json.key("op").value(offence.op.name);
    json.key("node_count").value(offence.node_count);
    write_node(json.key("node"), offence.first_nodes[0]);
  });
  const auto write = [&](Value value) { write_value(json, inference, value); };
  json.key("inputs").objects(job.inputs_of(folding.outline()), write);
  json.key("outputs").objects(folding.outline().graph().outputs(), write);
  write_conditions(json, inference);
  write_unknowns(json, inference);
}

// Prints what `infer` would. What a repair may mend is not held against the model yet.
std::optional<Failure> diagnose_original(Console& console, const Job& job) {
  const Inference inference = job.infer();
  if (!console.arguments.folding.repair) return diagnose(console, job, inference);
  return inference.status().ok() ? job.print_diagnostics(inference) : std::nullopt;
}

// The failure, which it prints with every pin, if a repair has left one.
std::optional<Failure> check_repair(Console& console, const Folding& folding) {
  const Status status = folding.status();
  if (status.ok()) return {};
  console.error(status.message());
  for (const std::string_view text : notes_of(folding, FoldNote::Kind::pin)) console.error(std::string(text));
  return Failure{status.code(), status.message()};
}

}  // namespace

ExitStatus run_fold(Console& console) {
  const Arguments& arguments = console.arguments;
  const Job job(console);
  const std::set<OperatorName> forbidden = forbidden_operators(arguments, job.model());
  if (const std::optional<Failure> failure = diagnose_original(console, job)) return console.report(*failure);
  Result<Folding> result = job.fold(arguments.folding);
  if (result.status().code() == Code::contradiction && arguments.folding.repair) {
    const Inference unrepaired = job.infer();
    if (!unrepaired.status().ok()) return console.report(diagnose(console, job, unrepaired).value_or(Failure()));
  }
  const Folding folding = take(std::move(result));
  for (const std::string_view text : notes_of(folding, FoldNote::Kind::unfinished))
    console.warn(concat({"folding is unfinished: ", text}));

  const std::vector<Offence> offences = find_offences(folding, forbidden, arguments.verbose);
  std::optional<Failure> verdict = check_repair(console, folding);
  // Of a model that stays pinned, only -v shows how far the repair got.
  const bool has_summary = !verdict || arguments.verbose;
  if (!verdict) verdict = report_offences(console, folding, offences);
  if (!verdict) verdict = job.check_demands(folding.inference());
  if (!verdict && arguments.output)
    write_output(console, job.model(), [&](const Sink& sink) { return folding.write(sink); });
  return console.report(
      [&](Stream& stream) {
        if (has_summary) print_folding(stream, job, folding, arguments.verbose);
      },
      [&](Json& json) { write_folding(json, job, folding, offences); }, verdict);
}

}  // namespace symshape::command
