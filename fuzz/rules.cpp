// The input is a model in a text format, which mutator.cpp grows from the registry's rows. What is inferred with
// symbols must agree with what is inferred on sizes; so must what is inferred with a constant or a rank withheld.
#include "agreement.hpp"
#include "dice.hpp"
#include "draft.hpp"
#include "harnesses.hpp"
#include "symshape/text_format.hpp"

namespace symshape::fuzz {
namespace {

constexpr int rounds = 3;
constexpr int draws_for_accepted_sizes = 24;
constexpr int64_t size_pool[] = {1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 16, 17, 31, 64, 90, 1000};

// By this harness's convention, a symbol whose name starts with z may be 0.
bool may_be_zero(std::string_view name) { return name.starts_with('z'); }

Result<Model> load_text(std::string_view text) {
  Result<Bytes> bytes = read_text_model(text);
  return bytes ? Model::load(*std::move(bytes)) : Result<Model>(bytes.status());
}

Result<Inference> infer_with_symbols(const Model& model) {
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
  return infer(model, {.assumptions = assumptions, .declared = Declared::ignore});
}

// Sizes that the requirements accept test the formulas, and are rare, so all rounds but the first look for them.
std::vector<SymbolSize> draw_sizes(Dice& dice, const Inference& inference, const Result<Evaluator>& evaluator,
                                   int round) {
  std::vector<SymbolSize> sizes;
  for (const Symbol& symbol : inference.symbols()) {
    if (!symbol.cause) sizes.push_back({symbol.name, 1});
  }
  std::vector<int64_t> buffer(evaluator ? evaluator->buffer_size() : 0);
  for (int draw = 0; draw < draws_for_accepted_sizes; ++draw) {
    for (SymbolSize& size : sizes) size.size = may_be_zero(size.name) && dice.one_in(2) ? 0 : dice.among(size_pool);
    if (round == 0 || !evaluator || evaluator->for_sizes(sizes, buffer).ok()) break;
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

std::string try_blurred(Dice& dice, const Model& model, std::span<const SymbolSize> sizes) {
  const Draft draft = draft_of(model);
  const std::string text = blurred(dice, draft);
  const Result<Model> sharp = load_text(text_of(draft));
  const Result<Model> vague = load_text(text);
  if (!sharp || !vague) return "";
  const Result<Inference> specific = infer(*sharp, {.sizes = sizes, .declared = Declared::ignore});
  const Result<Inference> general = infer_with_symbols(*vague);
  if (!specific || !general) return "";
  const std::string fault = disagreement({*vague, *general}, {*sharp, *specific}, sizes);
  return fault.empty() ? "" : fault + "; with less known: " + text;
}

}  // namespace

std::string try_rules(std::string_view input) {
  const Result<Model> model = load_text(input);
  if (!model) return "";
  const Result<Inference> general = infer_with_symbols(*model);
  if (!general) return "";
  if (const Status status = use_results(*model, *general); !status.ok()) return status.message();

  Dice dice(0);
  for (const char byte : input) dice.stir(static_cast<uint8_t>(byte));
  const Result<Evaluator> evaluator = Evaluator::create(*general);
  for (int round = 0; round < rounds; ++round) {
    const std::vector<SymbolSize> sizes = draw_sizes(dice, *general, evaluator, round);
    const Result<Inference> specific = infer(*model, {.sizes = sizes, .declared = Declared::ignore});
    if (!specific) return "";
    std::string fault = disagreement({*model, *general}, {*model, *specific}, sizes);
    if (!fault.empty()) return fault;
    if (round + 1 == rounds || sizes.empty()) return specific->status().ok() ? try_blurred(dice, *model, sizes) : "";
  }
  return "";
}

}  // namespace symshape::fuzz
