// Small pieces of sentences.
#pragma once

#include <initializer_list>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "labels.hpp"
#include "symshape/expr.hpp"
#include "symshape/model.hpp"

namespace symshape::command {

std::string concat(std::initializer_list<std::string_view> parts);

/// As in "1 value" and "3 values".
std::string counted(size_t count, std::string_view noun);

/// As one word of a POSIX shell's command line, whatever it holds.
std::string shell_word(std::string_view text);

/// short_label_of() and origin_of().
std::string label_of(Node node);
/// As in "/up1/Concat and 2 more".
std::string label_of(std::span<const Node> nodes);
/// As in "node '/up1/Concat' (Concat)", for a sentence.
std::string describe(Node node);

/// Node::source(), in constant time for a node with many operands.
NodeSource exported_from(Node node);
/// As in " [blocks.0.conv, model.py:12]", to follow the node's name. Empty if the exporter stored neither.
std::string origin_of(Node node);

/// Adds the names of the formula's symbols.
void collect_names(ExprTree tree, std::set<std::string_view>& names);

}  // namespace symshape::command
