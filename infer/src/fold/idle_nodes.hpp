#pragma once

#include "fold/size_facts.hpp"

namespace symshape::detail {

/// The index of the operand that a node hands on unchanged as its only output, if it provably does.
std::optional<size_t> find_handed_on(SizeFacts& facts, NodeId node);

/// Whether an elementwise node would give the same if this operand had only the dims of `smaller`, from which it was
/// expanded.
bool broadcasts_anyway(SizeFacts& facts, NodeId node, std::span<const ValueId> operands, size_t index, ValueId smaller);

}  // namespace symshape::detail
