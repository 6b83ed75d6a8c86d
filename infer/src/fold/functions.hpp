// Replaces the calls of a model's functions by their bodies, one level at a time.
#pragma once

#include <cstdint>

#include "symshape/model.hpp"
#include "symshape/patch.hpp"

namespace symshape::detail {

/// Asks `patch` to inline each call outside functions whose opsets agree with the model's. Once none is left, it asks
/// to remove the functions that nothing calls. It asks for nothing if inlining all levels would give more than
/// `most_nodes` nodes. Returns whether the patch is to be written, which is also how a lack of memory is reported.
bool inline_functions(const Model& model, Patch& patch, uint64_t most_nodes);

}  // namespace symshape::detail
