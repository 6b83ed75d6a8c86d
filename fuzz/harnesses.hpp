// Each harness takes any bytes. It returns what went wrong, and nothing if all is well.
#pragma once

#include <string>
#include <string_view>

#include "oracle/tally.hpp"
#include "symshape/inference.hpp"

namespace symshape::fuzz {

std::string try_algebra(std::string_view input);
std::string try_decoder(std::string_view input);
std::string try_fold(std::string_view input);
std::string try_plan(std::string_view input);
std::string try_rules(std::string_view input);
std::string try_text(std::string_view input);

/// try_rules(), with `rules` before the built-in ones if it is not null.
std::string try_rules_with(std::string_view input, const Rules* rules, Tally& tally);
std::string try_fold_with(std::string_view input, Tally& tally);
std::string try_plan_with(std::string_view input, Tally& tally);
/// What try_rules(), try_fold() and try_plan() add to.
Tally& process_tally();

/// Reads every result, and runs the evaluator, explain, the memory analysis, the planner and the generator. Returns the
/// first lack of memory.
Status use_results(const Model& model, const Inference& inference);

}  // namespace symshape::fuzz
