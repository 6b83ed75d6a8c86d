#include "trials.hpp"

#include <algorithm>
#include <numeric>

#include "symshape/text_format.hpp"

namespace symshape::fuzz {
namespace {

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

// By convention, a symbol whose name starts with z may be 0.
bool may_be_zero(std::string_view name) { return name.starts_with('z'); }

}  // namespace

Result<Model> load_text(std::string_view text) {
  Result<Bytes> bytes = read_text_model(text);
  return bytes ? Model::load(*std::move(bytes)) : Result<Model>(bytes.status());
}

Dice stirred(Dice dice, std::string_view text) {
  for (const char byte : text) dice.stir(static_cast<uint8_t>(byte));
  return dice;
}

std::string vary(Dice dice, Options& options) {
  std::string varied;
  for (const Variation& variation : variations) {
    // Each has dice of its own, so that a new one does not change which others a saved finding gets.
    if (!stirred(dice, variation.name).one_in(4)) continue;
    variation.apply(options);
    varied.append(" ").append(variation.name);
  }
  return varied;
}

Words zero_conditions(const Model& model) {
  Words conditions;
  for (const Value input : model.graph().inputs()) {
    DeclaredType type = input.declared_type();
    while (type.element()) type = type.element();
    for (size_t axis = 0; axis < type.rank().value_or(0); ++axis) {
      const std::string_view name = type.dim(axis).name;
      if (may_be_zero(name)) conditions.push_back(std::string(name) + " >= 0");
    }
  }
  return conditions;
}

Result<Inference> infer_on_sizes(const Model& model, Options options, std::span<const SymbolSize> sizes) {
  options.sizes = sizes;
  options.auto_merge = false;
  return infer(model, options);
}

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

std::string text_of(std::span<const SymbolSize> sizes) {
  std::string text;
  for (const SymbolSize& size : sizes) text.append(" ").append(size.name).append("=").append(std::to_string(size.size));
  return text;
}

bool is_excused(const Inferred& general, const Inferred& specific, std::span<const SymbolSize> sizes, Tally& tally) {
  Tally own;
  disagreement(general, specific, sizes, own);
  for (size_t i = 0; i < exemption_count; ++i) tally.exemptions[i] += own.exemptions[i];
  return std::reduce(own.exemptions.begin(), own.exemptions.end()) > 0;
}

}  // namespace symshape::fuzz
