#pragma once

#include <functional>

#include "console.hpp"
#include "symshape/model.hpp"
#include "symshape/sink.hpp"

namespace symshape::command {

/// Writes OUT whole or not at all, and never over a file that the model needs. Throws a Failure.
void write_output(Console& console, const Model& source, const std::function<Status(const Sink&)>& write);

}  // namespace symshape::command
