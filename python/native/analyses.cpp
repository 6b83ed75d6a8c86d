// What is computed from a result: verdicts on sizes, explanations, memory, cost, plans and headers.
#include <algorithm>

#include "objects.hpp"
#include "words.hpp"

namespace symshape::python {
namespace {

nb::object judge_sizes(Outcome& outcome, const Sizes& given) {
  const std::vector<SymbolSize> sizes = views_of(given);
  const Evaluator evaluator = without_gil([&] { return take(Evaluator::create(outcome.inference())); });
  std::vector<int64_t> buffer(evaluator.buffer_size());
  const Requirement* broken = evaluator.for_sizes(sizes, buffer).broken_requirement();
  if (!broken) return nb::none();
  nb::list variants;
  for (const Prefer prefer : {Prefer::smaller, Prefer::larger}) {
    std::vector<SymbolSize> nearest(sizes.size());
    if (without_gil([&] { return nearest_sizes(evaluator, sizes, prefer, nearest, buffer).ok(); }))
      variants.append(tuple_of(nearest, [](const SymbolSize& symbol) { return nb::int_(symbol.size); }));
  }
  return nb::make_tuple(broken - outcome.inference().requirements().data(), variants);
}

nb::object explain_dim(Outcome& outcome, size_t value, size_t axis) {
  std::vector<Derivation> buffer(64);
  for (;; buffer.resize(8 * buffer.size())) {
    const Explanation explanation = take(explain(outcome.inference(), outcome.model().value(value), axis, buffer));
    if (!explanation.is_complete) continue;
    return tuple_of(explanation.steps, [&](const Derivation& step) {
      return nb::make_tuple(word_for(step.kind), outcome.dim(step.formula), index_of(step.node),
                            step.value ? text(step.value.name()) : nb::none(), step.position);
    });
  }
}

nb::object peak_of(const Inference& inference, const Footprint& footprint) {
  const auto is_free = [&](Value value) {
    const Expr bytes = footprint.bytes_of(value).formula;
    return bytes.known() && !bytes.constant();
  };
  const bool has_symbols = !inference.symbols().empty() && inference.symbols()[0].expr.is_closed();
  if (has_symbols && std::ranges::any_of(footprint.activations(), is_free)) return nb::none();
  std::vector<LiveValue> live(footprint.activations().size());
  const Peak peak = without_gil([&] {
    const Evaluator evaluator = take(Evaluator::create(inference));
    std::vector<int64_t> buffer(evaluator.buffer_size());
    return take(footprint.peak(evaluator.for_sizes({}, buffer), live));
  });
  live.resize(std::min(live.size(), peak.live_count));
  const auto row = [](const LiveValue& item) {
    return nb::make_tuple(text(item.value.name()), item.bytes.value, item.bytes.kind == Size::Kind::at_most);
  };
  return nb::make_tuple(peak.bytes, peak.is_bound, index_of(peak.node), tuple_of(live, row), peak.unsized_count);
}

nb::object measure_memory(Outcome& outcome) {
  const Footprint footprint = without_gil([&] { return take(Footprint::create(outcome.inference())); });
  const Weights weights = footprint.weights();
  const auto row = [&](Value value) {
    const ByteCount bytes = footprint.bytes_of(value);
    return nb::make_tuple(text(value.name()), outcome.dim(bytes.formula), bytes.is_bound);
  };
  return nb::make_tuple(nb::make_tuple(weights.bytes, weights.count, weights.unsized_count),
                        peak_of(outcome.inference(), footprint), tuple_of(footprint.activations(), row));
}

nb::object count_work(Outcome& outcome) {
  const Cost cost = without_gil([&] { return take(Cost::create(outcome.inference())); });
  const auto counted = [&](const NodeCost& each) {
    return nb::make_tuple(each.node.index(), outcome.dim(each.multiply_adds.formula), each.multiply_adds.is_bound);
  };
  const auto uncounted = [](const UncountedNode& each) {
    return nb::make_tuple(each.node.index(), text(each.reason), bool(each.node.function()));
  };
  return nb::make_tuple(outcome.dim(cost.total().formula), cost.total().is_bound, cost.parameter_count(),
                        tuple_of(cost.nodes(), counted), tuple_of(cost.uncounted(), uncounted));
}

nb::object plan_arena(Outcome& outcome, const Ranges& ranges, int64_t alignment, uint8_t sharing) {
  const Inference& inference = outcome.inference();
  const Plan plan =
      without_gil([&] { return take(Plan::create(inference, {views_of(ranges), alignment, Sharing{sharing}})); });
  const Footprint footprint = without_gil([&] { return take(Footprint::create(inference)); });
  const std::optional<Layout> fixed = plan.fixed_layout();
  const auto name = [&](uint32_t value) { return text(outcome.model().value(value).name()); };
  const auto row = [&](const PlannedValue& planned) {
    const std::optional<Place> place = fixed ? fixed->place_of(planned.value) : std::nullopt;
    const Expr bytes = footprint.bytes_of(outcome.model().value(planned.owner)).formula;
    return nb::make_tuple(name(planned.value), place ? std::optional(place->offset) : std::nullopt,
                          place ? nb::object(nb::int_(place->bytes)) : outcome.dim(bytes), planned.first_step,
                          planned.last_step, planned.owner == planned.value ? nb::none() : name(planned.owner));
  };
  const ByteCount arena = plan.arena_formula();
  return nb::make_tuple(fixed ? std::optional(fixed->arena_bytes()) : std::nullopt, outcome.dim(arena.formula),
                        arena.is_bound, tuple_of(plan.values(), row),
                        tuple_of(plan.steps(), [&](uint32_t node) { return index_of(outcome.model().node(node)); }),
                        tuple_of(plan.unsized_values(), name));
}

nb::object generate_c(Outcome& outcome, const Ranges& ranges, int64_t alignment, uint8_t sharing, const Text& prefix) {
  std::string header;
  throw_if_failed(without_gil([&] {
    return generate_header(outcome.inference(), {{views_of(ranges), alignment, Sharing{sharing}}, prefix},
                           sink_into(header));
  }));
  return text(header);
}

}  // namespace

void bind_analyses(OutcomeClass& outcome) {
  add_method(outcome, "judge", judge_sizes);
  add_method(outcome, "explain", explain_dim);
  add_method(outcome, "memory", measure_memory);
  add_method(outcome, "cost", count_work);
  add_method(outcome, "plan", plan_arena);
  add_method(outcome, "generate", generate_c);
}

}  // namespace symshape::python
