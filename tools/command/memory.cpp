// symshape memory
#include <algorithm>
#include <set>

#include "bytes.hpp"
#include "json_parts.hpp"
#include "refusal.hpp"
#include "subcommands.hpp"
#include "summary.hpp"
#include "symshape/footprint.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

constexpr size_t most_largest = 5;
constexpr size_t most_largest_if_verbose = 1000;

class MemoryReport {
 public:
  MemoryReport(const Inference& inference, std::span<const SymbolRange> ranges, bool verbose)
      : inference_(inference), footprint_(take(Footprint::create(inference))), verbose_(verbose) {
    std::vector<Value> sized;
    for (const Value value : footprint_.activations()) {
      (footprint_.bytes_of(value).formula.known() ? sized : unsized_).push_back(value);
    }
    const auto is_fixed = [&](Value value) { return footprint_.bytes_of(value).formula.constant().has_value(); };
    const bool has_symbols = !inference.symbols().empty() && inference.symbols()[0].expr.is_closed();
    if (ranges.empty() && has_symbols && !std::ranges::all_of(sized, is_fixed)) return;
    largest_.resize(verbose ? most_largest_if_verbose : most_largest);
    peak_ = take(ranges.empty() ? footprint_.peak(Acceptance(inference).evaluate({}), largest_)
                                : footprint_.peak_in_ranges(ranges, largest_));
    largest_.resize(std::min(largest_.size(), peak_->live_count));
  }

  void print(Stream& stream) const {
    Summary summary(stream, verbose_);
    summary.add({"peak", Style::heading}, peak_text());
    const Weights weights = footprint_.weights();
    const std::string rest = concat({", of which ", std::to_string(weights.unsized_count), " of unknown size"});
    summary.add({"weights", Style::heading}, concat({amount_of(weights.bytes), " in ", counted(weights.count, "tensor"),
                                                     weights.unsized_count ? rest : ""}));
    for (const auto& [value, bytes] : largest_) {
      summary.add({"largest", Style::heading}, std::string(value.name()),
                  concat({at_most(bytes.kind == Size::Kind::at_most), amount_of(bytes.value)}));
    }
    summary.print();
    for (const Value value : unsized_)
      summary.add({"no size", Style::warning}, std::string(value.name()), why_unsized(inference_, value));
    summary.print();
    stream.write("\n");
    Table::print(stream, [&](Table& table) { list_values(table); });
  }

  void write(Json& json) const {
    const Weights weights = footprint_.weights();
    json.key("weights").object([&] {
      json.key("bytes").value(weights.bytes);
      json.key("count").value(weights.count);
      json.key("unsized_count").value(weights.unsized_count);
    });
    json.key("peak");
    peak_ ? json.object([&] { write_peak(json, *peak_); }) : json.null();
    json.key("values").objects(footprint_.activations(), [&](Value value) {
      write_value(json, inference_, value);
      write_formula(json.key("bytes"), footprint_.bytes_of(value).formula);
      json.key("is_bound").value(footprint_.bytes_of(value).is_bound);
    });
    write_conditions(json, inference_);
    write_unknowns(json, inference_);
  }

 private:
  void list_values(Table& table) const {
    table.row({{"value", Style::heading}, {"type", Style::heading}, {"bytes", Style::heading}});
    for (const Value value : footprint_.activations().first(rows_shown(footprint_.activations().size(), verbose_))) {
      const auto [formula, is_bound] = footprint_.bytes_of(value);
      table.row(
          {value.name(), inference_.text_of(inference_.type_of(value)), concat({at_most(is_bound), formula.text()})});
    }
    add_rest(table, footprint_.activations().size(), verbose_);
  }

  std::string peak_text() const {
    if (!peak_) {
      std::set<std::string_view> needed;
      for (const Value value : footprint_.activations())
        collect_names(footprint_.bytes_of(value).formula.tree(), needed);
      std::string names;
      for (const Symbol& symbol : inference_.symbols()) {
        if (needed.contains(symbol.name)) names += concat({names.empty() ? "" : ", ", symbol.name});
      }
      return "needs --set for " + names;
    }
    std::string text =
        concat({at_most(peak_->is_bound), amount_of(peak_->bytes), " in ", counted(peak_->live_count, "value")});
    if (peak_->node) text += ", at " + label_of(peak_->node);
    if (peak_->unsized_count)
      text += concat({"; without ", counted(peak_->unsized_count, "value"), " of no known size"});
    return text;
  }

  void write_peak(Json& json, const Peak& peak) const {
    json.key("bytes").value(peak.bytes);
    json.key("is_bound").value(peak.is_bound);
    write_node(json.key("node"), peak.node);
    json.key("live_count").value(peak.live_count);
    json.key("unsized_count").value(peak.unsized_count);
    json.key("largest").objects(largest_, [&](const LiveValue& live) {
      json.key("name").value(live.value.name());
      json.key("bytes").value(live.bytes.value);
      json.key("is_bound").value(live.bytes.kind == Size::Kind::at_most);
    });
  }

  const Inference& inference_;
  Footprint footprint_;
  bool verbose_;
  std::vector<Value> unsized_;
  std::optional<Peak> peak_;  // absent while it depends on a symbol
  std::vector<LiveValue> largest_;
};

}  // namespace

ExitStatus run_memory(Console& console) {
  const Job job(console);
  const Inference inference = job.infer_in_ranges();
  if (const std::optional<Failure> failure = diagnose(console, job, inference)) return console.report(*failure);
  const MemoryReport report(inference, console.arguments.ranges, console.arguments.verbose);
  return console.report([&](Stream& stream) { report.print(stream); }, [&](Json& json) { report.write(json); },
                        job.check_demands(inference));
}

}  // namespace symshape::command
