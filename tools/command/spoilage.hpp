// What makes every result and every other failure untrustworthy, whenever it happens.
#pragma once

#include <optional>

#include "console.hpp"

namespace symshape::command {

/// To be called before the model at this path is opened.
void watch_model(Console& console, const char* path);

/// The failure, if the model's file has changed or the memory limit was reached.
std::optional<Failure> spoilage();
void throw_if_spoiled();

}  // namespace symshape::command
