// How messages name the parts of a model.
#pragma once

#include "symshape/detail/records.hpp"
#include "symshape/detail/text.hpp"

namespace symshape::detail {

/// As much of a name as a message quotes. A function's names may be quoted at every call.
std::string_view abridged(std::string_view name);
/// Writes `node 'name'`, or what else identifies a node without one.
void describe_node(Text& text, const ModelData& model, NodeId node);
/// Writes `domain::Op`.
void describe_operator(Text& text, const OperatorRecord& op);

}  // namespace symshape::detail
