// The input is a model in a text format, as for the rules harness. Each kind of plan is held against inference on
// sizes.
#include "symshape/plan.hpp"

#include <algorithm>

#include "harnesses.hpp"
#include "oracle/agreement.hpp"
#include "trials.hpp"

namespace symshape::fuzz {
namespace {

constexpr int requests_for_each_model = 2;

class LayoutCheck {
 public:
  LayoutCheck(const Model& model, const Plan& plan, const Layout& layout, const Footprint& real, int64_t alignment)
      : model_(model), plan_(plan), layout_(layout), real_(real), alignment_(alignment) {}

  std::string fault() const {
    for (const PlannedValue& value : plan_.values()) {
      const Place place = layout_.place_of(value.value).value_or(Place{-1, 0});
      if (place.offset < 0 || place.offset % alignment_ != 0 || place.offset + place.bytes > layout_.arena_bytes())
        return name_of(value.value) + " lies badly";
      if (place.bytes < real_bytes(value.value)) return name_of(value.value) + " has too little room";
      for (const PlannedValue& other : plan_.values()) {
        if (overlap(value, other)) return name_of(value.value) + " and " + name_of(other.value) + " overlap";
      }
    }
    for (uint32_t step = 0; step < plan_.steps().size(); ++step) {
      const Node node = model_.node(plan_.steps()[step]);
      for (const Value input : node.inputs()) {
        if (node.op_type() != "Shape" && node.op_type() != "Size" && !is_live(input, step))
          return name_of(input.index()) + " is read after its end";
      }
    }
    return "";
  }

 private:
  std::string name_of(uint32_t value) const { return std::string(model_.value(value).name()); }

  // A bound on the concrete side says nothing of a run.
  int64_t real_bytes(uint32_t value) const {
    const ByteCount bytes = real_.bytes_of(model_.value(value));
    return bytes.is_bound ? 0 : bytes.formula.constant().value_or(0);
  }

  bool overlap(const PlannedValue& a, const PlannedValue& b) const {
    const Place first = layout_.place_of(a.value).value_or(Place());
    const Place second = layout_.place_of(b.value).value_or(Place());
    return a.owner != b.owner && a.first_step <= b.last_step && b.first_step <= a.last_step &&
           std::max(first.offset, second.offset) < std::min(first.offset + first.bytes, second.offset + second.bytes);
  }

  bool is_live(Value value, uint32_t step) const {
    const auto planned = std::ranges::find(plan_.values(), value.index(), &PlannedValue::value);
    return planned == plan_.values().end() || (planned->first_step <= step && step <= planned->last_step);
  }

  const Model& model_;
  const Plan& plan_;
  const Layout& layout_;
  const Footprint& real_;
  int64_t alignment_;
};

std::string try_request(Dice& dice, const Inferred& general, const Evaluator& evaluator, const Options& options,
                        const std::vector<SymbolSize>& sizes, Tally& tally) {
  ++tally.trials;
  std::vector<int64_t> request_buffer(evaluator.buffer_size());
  const Evaluation request = evaluator.for_sizes(sizes, request_buffer);
  const Result<Inference> specific = infer_on_sizes(general.model, options, sizes);
  const Result<Footprint> real = specific ? Footprint::create(*specific) : specific.status();
  if (!request.ok() || !real || is_excused(general, {general.model, *specific}, sizes, tally)) return "";
  ++tally.valid_trials;

  std::vector<SymbolRange> ranges;
  for (const auto& [name, size] : sizes) {
    const auto symbol = std::ranges::find(general.inference.symbols(), name, &Symbol::name);
    ranges.push_back(
        {name, std::max(size - static_cast<int64_t>(dice.below(10)), symbol->low.constant().value_or(0)),
         std::min(size + static_cast<int64_t>(dice.below(10)), symbol->high.constant().value_or(INT32_MAX))});
  }
  for (const std::span<const SymbolRange> given :
       {std::span<const SymbolRange>(), std::span<const SymbolRange>(ranges)}) {
    const PlanOptions plan_options{given, int64_t{1} << dice.below(7), static_cast<Sharing>(dice.below(3))};
    const Result<Plan> plan = Plan::create(general.inference, plan_options);
    std::vector<int64_t> buffer(plan ? plan->buffer_size() : 0);
    const Result<Layout> layout = plan ? plan->layout(request, buffer) : plan.status();
    if (layout.status().code() == Code::overflow) continue;
    if (!layout) return layout.status().message();
    const std::string fault = LayoutCheck(general.model, *plan, *layout, *real, plan_options.alignment).fault();
    if (!fault.empty()) return fault + (given.empty() ? "" : " in a range");
    const auto [formula, is_bound] = plan->arena_formula();
    const detail::Interval height = Valuation(general.inference, sizes).range(formula);
    if (height.high < layout->arena_bytes() || (!is_bound && height.low > layout->arena_bytes()))
      return "the arena is not " + std::string(formula.text());
    tally.values += plan->values().size();
  }
  return "";
}

}  // namespace

std::string try_plan_with(std::string_view input, Tally& tally) {
  const Result<Model> model = load_text(input);
  if (!model) return "";
  Dice dice = stirred(Dice(0), input);
  const Words conditions = zero_conditions(*model);
  const std::vector<std::string_view> assumptions(conditions.begin(), conditions.end());
  const Options options{.assumptions = assumptions};
  const Result<Inference> inference = infer(*model, options);
  const Result<Evaluator> evaluator = inference ? Evaluator::create(*inference) : inference.status();
  for (int round = 0; evaluator && round < requests_for_each_model; ++round) {
    const std::vector<SymbolSize> sizes = draw_sizes(dice, *inference, evaluator, options, true);
    const std::string fault = try_request(dice, {*model, *inference}, *evaluator, {}, sizes, tally);
    if (!fault.empty()) return fault + "; with" + text_of(sizes);
  }
  return "";
}

std::string try_plan(std::string_view input) { return try_plan_with(input, process_tally()); }

}  // namespace symshape::fuzz
