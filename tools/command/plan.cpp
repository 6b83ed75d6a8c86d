// symshape plan
#include "bytes.hpp"
#include "json_parts.hpp"
#include "refusal.hpp"
#include "subcommands.hpp"
#include "summary.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

class PlanReport {
 public:
  PlanReport(const Job& job, const Inference& inference, bool verbose)
      : model_(job.model()),
        inference_(inference),
        alignment_(job.plan_options().alignment),
        plan_(take(Plan::create(inference, job.plan_options()))),
        verbose_(verbose) {
    if (!fixed_) footprint_ = take(Footprint::create(inference));
  }

  const Plan& plan() const { return plan_; }

  void print(Stream& stream) const {
    Summary summary(stream, verbose_);
    summary.add({"arena", Style::heading}, arena_text(plan_));
    summary.add(
        {"values", Style::heading},
        concat({std::to_string(plan_.values().size()), " in ", counted(plan_.steps().size(), "step"),
                fixed_ ? ", at fixed offsets" : ", at offsets that follow each request; --set or --range fixes them"}));
    for (const uint32_t index : plan_.unsized_values()) {
      const Value value = model_.value(index);
      summary.add({"no size", Style::warning}, std::string(value.name()), why_unsized(inference_, value));
    }
    summary.print();
    stream.write("\n");
    Table::print(stream, [&](Table& table) { list_values(table); });
  }

  void write(Json& json) const {
    write_arena(json, plan_);
    json.key("alignment").value(alignment_);
    json.key("values").objects(plan_.values(), [&](const PlannedValue& planned) { write_planned(json, planned); });
    json.key("steps").array([&] {
      for (const uint32_t node : plan_.steps()) write_node(json, model_.node(node));
    });
    json.key("unsized").objects(plan_.unsized_values(),
                                [&](uint32_t index) { write_value(json, inference_, model_.value(index)); });
    write_conditions(json, inference_);
    write_unknowns(json, inference_);
  }

 private:
  Expr formula_of(const PlannedValue& planned) const {
    return footprint_->bytes_of(model_.value(planned.owner)).formula;
  }

  void list_values(Table& table) const {
    const Cell value{"value", Style::heading};
    const Cell steps{"steps", Style::heading};
    const Cell bytes{"bytes", Style::heading};
    fixed_ ? table.row({value, steps, {"offset", Style::heading}, bytes}) : table.row({value, steps, bytes});
    for (const PlannedValue& planned : plan_.values().first(rows_shown(plan_.values().size(), verbose_))) {
      const std::string_view name = model_.value(planned.value).name();
      const std::string lifetime = concat({std::to_string(planned.first_step), "-", std::to_string(planned.last_step)});
      const std::string shared =
          planned.owner == planned.value ? "" : concat({"  in ", model_.value(planned.owner).name()});
      if (fixed_) {
        const Place place = fixed_->place_of(planned.value).value_or(Place());
        table.row({name, lifetime, std::to_string(place.offset), std::to_string(place.bytes) + shared});
      } else {
        table.row({name, lifetime, concat({formula_of(planned).text(), shared})});
      }
    }
    add_rest(table, plan_.values().size(), verbose_);
  }

  void write_planned(Json& json, const PlannedValue& planned) const {
    const std::optional<Place> place = fixed_ ? fixed_->place_of(planned.value) : std::nullopt;
    write_value(json, inference_, model_.value(planned.value));
    json.key("offset").value(place ? std::optional(place->offset) : std::nullopt);
    place ? json.key("bytes").value(place->bytes) : write_formula(json.key("bytes"), formula_of(planned));
    json.key("first_step").value(planned.first_step);
    json.key("last_step").value(planned.last_step);
    json.key("shares_with")
        .value(planned.owner == planned.value ? std::nullopt : std::optional(model_.value(planned.owner).name()));
  }

  const Model& model_;
  const Inference& inference_;
  int64_t alignment_;
  Plan plan_;
  bool verbose_;
  std::optional<Layout> fixed_ = plan_.fixed_layout();
  std::optional<Footprint> footprint_;  // for the formulas, if the offsets are not fixed
};

}  // namespace

ExitStatus run_plan(Console& console) {
  const Job job(console);
  const Inference inference = job.infer_in_ranges();
  if (const std::optional<Failure> failure = diagnose(console, job, inference)) return console.report(*failure);
  const PlanReport report(job, inference, console.arguments.verbose);
  std::optional<Failure> verdict = check_sizes(console, job.model(), inference, report.plan());
  if (!verdict) verdict = job.check_demands(inference);
  return console.report([&](Stream& stream) { report.print(stream); }, [&](Json& json) { report.write(json); },
                        verdict);
}

}  // namespace symshape::command
