// A pass of the engine with the new shapes, which mends each node just before it is inferred.
#pragma once

#include "fold/repair/edits.hpp"
#include "fold/repair/factors.hpp"

namespace symshape::detail {

struct RepairChoices {
  RepairChoice frees_last_part;
  RepairChoice frees_equal_numbers;  // whether a number that equals the old size of some freed axis stands for it
};

/// Notes its guesses and pins. Only if it `writes` does it give the patched model.
Result<Bytes> run_size_pass(FoldData& data, const Options& options, std::span<const FreedDim> dims,
                            RepairChoices& choices, bool writes);

}  // namespace symshape::detail
