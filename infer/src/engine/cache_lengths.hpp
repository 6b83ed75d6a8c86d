// Finds the dims that a model only appends to. Such a cache is empty at the first step, so its length starts at 0.
#pragma once

#include "values/name_table.hpp"

namespace symshape::detail {

/// An input of the main graph, whose dims all have a size or a name.
struct GraphInput {
  ValueId id = none;
  TypeRecord type;
};

/// The names that stand only on such dims.
NameTable find_cache_lengths(const ModelData& model, std::span<const GraphInput> inputs, Arena& arena);

}  // namespace symshape::detail
