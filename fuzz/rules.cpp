// The input is a model in a text format, which mutator.cpp grows from the registry's rows. What is inferred with
// symbols must agree with what is inferred on sizes; so must what is inferred with a constant or a rank withheld.
#include "harnesses.hpp"
#include "oracle/agreement.hpp"
#include "trials.hpp"

namespace symshape::fuzz {
namespace {

constexpr int rounds_with_defaults = 3;
constexpr int rounds_with_variations = 2;

Result<Inference> infer_with_symbols(const Model& model, Options options) {
  const Words conditions = zero_conditions(model);
  const std::vector<std::string_view> assumptions(conditions.begin(), conditions.end());
  options.assumptions = assumptions;
  return infer(model, options);
}

// Withholds one thing: a constant's elements, or an input's rank or dim.
std::string blurred(Dice& dice, Draft draft) {
  if (draft.graph.values.empty()) return "";
  DraftValue& value = dice.among(draft.graph.values);
  if (!value.is_constant || dice.one_in(4)) value.has_rank = false;
  value.is_constant = false;
  return text_of(draft);
}

std::string try_blurred(Dice& dice, const Model& model, const Options& options, std::span<const SymbolSize> sizes,
                        Tally& tally) {
  const Draft draft = draft_of(model);
  const std::string text = blurred(dice, draft);
  const Result<Model> sharp = load_text(text_of(draft));
  const Result<Model> vague = load_text(text);
  if (!sharp || !vague) return "";
  const Result<Inference> specific = infer_on_sizes(*sharp, options, sizes);
  const Result<Inference> general = infer_with_symbols(*vague, options);
  if (!specific || !general) return "";
  const std::string fault = disagreement({*vague, *general}, {*sharp, *specific}, sizes, tally);
  return fault.empty() ? "" : fault + "; with less known: " + text;
}

std::string try_options(Dice dice, const Model& model, const Options& options, int rounds, Tally& tally) {
  const Result<Inference> general = infer_with_symbols(model, options);
  if (!general) return "";
  if (const Status status = use_results(model, *general); !status.ok()) return status.message();

  const Result<Evaluator> evaluator = Evaluator::create(*general);
  for (int round = 0; round < rounds; ++round) {
    const std::vector<SymbolSize> sizes = draw_sizes(dice, *general, evaluator, options, round > 0);
    const Result<Inference> specific = infer_on_sizes(model, options, sizes);
    if (!specific) return "";
    std::string fault = disagreement({model, *general}, {model, *specific}, sizes, tally);
    if (!fault.empty()) return fault;
    if (round + 1 == rounds || sizes.empty())
      return specific->status().ok() ? try_blurred(dice, model, options, sizes, tally) : "";
  }
  return "";
}

}  // namespace

std::string try_rules_with(std::string_view input, const Rules* rules, Tally& tally) {
  const Result<Model> model = load_text(input);
  if (!model) return "";
  const Dice dice = stirred(Dice(0), input);
  Options options{.rules = rules, .declared = Declared::ignore};
  std::string fault = try_options(dice, *model, options, rounds_with_defaults, tally);
  if (!fault.empty()) return fault;

  const std::string varied = vary(dice, options);
  if (varied.empty()) return "";
  fault = try_options(stirred(dice, varied), *model, options, rounds_with_variations, tally);
  return fault.empty() ? "" : fault + "; under" + varied;
}

Tally& process_tally() {
  static Tally tally;
  return tally;
}

std::string try_rules(std::string_view input) { return try_rules_with(input, nullptr, process_tally()); }

}  // namespace symshape::fuzz
