// Dims that have a name, but are not really dynamic.
#pragma once

#include "job.hpp"

namespace symshape::command {

/// Warns of each requirement that keeps a dim, which --input-shape made symbolic, from growing.
void warn_of_freed_but_pinned(Console& console, const Job& job, const Inference& inference);

/// Warns of each other named dim of an input that the model lets take only one size.
void warn_of_single_sizes(Console& console, const Job& job, const Inference& inference);

/// The failure, which it prints, if a symbol of --require-dynamic can take only one size. Throws on a wrong name.
std::optional<Failure> check_dynamic(Console& console, const Inference& inference);

}  // namespace symshape::command
