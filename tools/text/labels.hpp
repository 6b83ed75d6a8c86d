// What people are shown for a node or a value.
#pragma once

#include <string>

#include "symshape/model.hpp"

namespace symshape {

/// Its name, or else `Conv -> y`.
std::string short_label_of(Node node);
/// As in "Conv" and "vendor::Refine".
std::string operator_of(Node node);
/// Its node's operator, "input" or "initializer".
std::string source_of(Value value);

}  // namespace symshape
