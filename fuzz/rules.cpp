// The input is a model in a text format, which mutator.cpp grows from the registry's rows. What is inferred with
// symbols must agree with what is inferred on sizes; so must what is inferred with a constant or a rank withheld.
#include <algorithm>

#include "dice.hpp"
#include "draft.hpp"
#include "harnesses.hpp"
#include "oracle/agreement.hpp"
#include "symshape/evaluator.hpp"
#include "symshape/text_format.hpp"

namespace symshape::fuzz {
namespace {

constexpr int rounds_with_defaults = 3;
constexpr int rounds_with_variations = 2;
constexpr int draws_for_accepted_sizes = 24;
constexpr int64_t size_pool[] = {1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 16, 17, 31, 64, 90, 1000};

struct Variation {
  std::string_view name;
  void (*apply)(Options& options);
};

// After the defaults, each graph is tried with a few of these at once. A further option needs only a line here.
constexpr Variation variations[] = {
    {"auto_merge", [](Options& options) { options.auto_merge = true; }},
    {"specification", [](Options& options) { options.semantics = Semantics::specification; }},
    {"allow_empty", [](Options& options) { options.allow_empty = true; }},
    {"int_max=16", [](Options& options) { options.int_max = 16; }},
    {"int_max=1000", [](Options& options) { options.int_max = 1000; }},
    {"int_max=2^63-1", [](Options& options) { options.int_max = INT64_MAX; }},
};

// By this harness's convention, a symbol whose name starts with z may be 0.
bool may_be_zero(std::string_view name) { return name.starts_with('z'); }

Result<Model> load_text(std::string_view text) {
  Result<Bytes> bytes = read_text_model(text);
  return bytes ? Model::load(*std::move(bytes)) : Result<Model>(bytes.status());
}

Result<Inference> infer_with_symbols(const Model& model, Options options) {
  Words conditions;
  for (const Value input : model.graph().inputs()) {
    DeclaredType type = input.declared_type();
    while (type.element()) type = type.element();
    for (size_t axis = 0; axis < type.rank().value_or(0); ++axis) {
      const std::string_view name = type.dim(axis).name;
      if (may_be_zero(name)) conditions.push_back(std::string(name) + " >= 0");
    }
  }
  const std::vector<std::string_view> assumptions(conditions.begin(), conditions.end());
  options.assumptions = assumptions;
  return infer(model, options);
}

// This side is the reference, so it guesses nothing.
Result<Inference> infer_on_sizes(const Model& model, Options options, std::span<const SymbolSize> sizes) {
  options.sizes = sizes;
  options.auto_merge = false;
  return infer(model, options);
}

// Sizes that the requirements accept test the formulas, and are rare. Any others test the requirements.
std::vector<SymbolSize> draw_sizes(Dice& dice, const Inference& inference, const Result<Evaluator>& evaluator,
                                   const Options& options, bool seeks_accepted) {
  std::vector<SymbolSize> sizes;
  for (const Symbol& symbol : inference.symbols()) {
    if (!symbol.cause) sizes.push_back({symbol.name, 1});
  }
  std::vector<int64_t> buffer(evaluator ? evaluator->buffer_size() : 0);
  for (int draw = 0; draw < draws_for_accepted_sizes; ++draw) {
    for (SymbolSize& size : sizes)
      size.size = (options.allow_empty || may_be_zero(size.name)) && dice.one_in(2)
                      ? 0
                      : std::min(dice.among(size_pool), options.int_max);
    if (!seeks_accepted || !evaluator || evaluator->for_sizes(sizes, buffer).ok()) break;
  }
  return sizes;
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

Dice stirred(Dice dice, std::string_view text) {
  for (const char byte : text) dice.stir(static_cast<uint8_t>(byte));
  return dice;
}

}  // namespace

std::string try_rules_with(std::string_view input, const Rules* rules, Tally& tally) {
  const Result<Model> model = load_text(input);
  if (!model) return "";
  const Dice dice = stirred(Dice(0), input);
  Options options{.rules = rules, .declared = Declared::ignore};
  std::string fault = try_options(dice, *model, options, rounds_with_defaults, tally);
  if (!fault.empty()) return fault;

  std::string varied;
  for (const Variation& variation : variations) {
    // Each has dice of its own, so that a new one does not change which others a saved finding gets.
    if (!stirred(dice, variation.name).one_in(4)) continue;
    variation.apply(options);
    varied.append(" ").append(variation.name);
  }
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
