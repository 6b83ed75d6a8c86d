// The options and sizes with which the rules and fold harnesses try a graph.
#pragma once

#include <string>
#include <vector>

#include "dice.hpp"
#include "draft.hpp"
#include "oracle/agreement.hpp"
#include "symshape/evaluator.hpp"

namespace symshape::fuzz {

Result<Model> load_text(std::string_view text);
Dice stirred(Dice dice, std::string_view text);

/// Changes a few options. Returns their names, each after a space.
std::string vary(Dice dice, Options& options);
/// Assumptions that let the symbols whose names start with z be 0.
Words zero_conditions(const Model& model);

/// This side is the reference, so it guesses nothing.
Result<Inference> infer_on_sizes(const Model& model, Options options, std::span<const SymbolSize> sizes);
/// Sizes that the requirements accept test the formulas, and are rare. Any others test the requirements.
std::vector<SymbolSize> draw_sizes(Dice& dice, const Inference& inference, const Result<Evaluator>& evaluator,
                                   const Options& options, bool seeks_accepted);

/// Each after a space.
std::string text_of(std::span<const SymbolSize> sizes);

/// Whether an exemption of the rules harness applies on these sizes. What rests on the formulas is then not judged.
bool is_excused(const Inferred& general, const Inferred& specific, std::span<const SymbolSize> sizes, Tally& tally);

}  // namespace symshape::fuzz
