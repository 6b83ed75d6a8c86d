#pragma once

#include <functional>

#include "console.hpp"
#include "symshape/model.hpp"
#include "symshape/sink.hpp"

namespace symshape::command {

using Writing = std::function<Status(const Sink&)>;

/// Writes OUT whole or not at all, and never over a file that the model needs. Throws a Failure.
void write_output(Console& console, const Model& source, const Writing& write);
/// The same for what is no model, and so must not replace MODEL either.
void write_document(Console& console, const Model& source, const Writing& write);

}  // namespace symshape::command
