// Exporters give one name to dims that differ, such as the lengths of a cache and of its mask.
#pragma once

#include "job.hpp"

namespace symshape::command {

/// If the model is left with no sizes, or only with 0 or 1, because a name stands for different sizes: says so, with
/// the --input-shape that mends it.
void warn_of_shared_name(Console& console, const Job& job, const Inference& inference);

}  // namespace symshape::command
