// Small pieces of sentences.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "symshape/model.hpp"

namespace symshape::command {

std::string concat(std::initializer_list<std::string_view> parts);

/// As in "1 value" and "3 values".
std::string counted(size_t count, std::string_view noun);

/// As one word of a POSIX shell's command line, whatever it holds.
std::string shell_word(std::string_view text);

/// Its name, or else `Conv -> y`.
std::string label_of(Node node);
/// As in "/up1/Concat and 2 more".
std::string label_of(std::span<const Node> nodes);
/// As in "node '/up1/Concat' (Concat)", for a sentence.
std::string describe(Node node);
/// Its node's operator, "input" or "initializer".
std::string source_of(Value value);
/// As in "Conv" and "vendor::Refine".
std::string operator_of(Node node);

}  // namespace symshape::command
