// Each harness takes any bytes. It returns what went wrong, and nothing if all is well.
#pragma once

#include <string>
#include <string_view>

#include "symshape/inference.hpp"

namespace symshape::fuzz {

std::string try_algebra(std::string_view input);
std::string try_decoder(std::string_view input);
std::string try_rules(std::string_view input);
std::string try_text(std::string_view input);

/// Reads every result, and runs the evaluator, explain and the memory analysis. Returns the first lack of memory.
Status use_results(const Model& model, const Inference& inference);

}  // namespace symshape::fuzz
