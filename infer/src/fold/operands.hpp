// Other operands that give a node the same outputs, and that may be constant where its own are not.
#pragma once

#include "fold/rewrite.hpp"

namespace symshape::detail {

/// Appends the tensors that may stand for one operand, each whatever stands for the others.
void find_substitutes(SizeFacts& facts, NodeId node, size_t index, Vec<const SizeTensor*>& substitutes);
/// Completes the change to such a tensor.
void adapt_to_substitute(SizeFacts& facts, Rewrite& rewrite, NodeId node, const SizeTensor& substitute);

/// Lets a Split into equal parts do without their lengths.
void drop_equal_lengths(SizeFacts& facts, Rewrite& rewrite, NodeId id);
/// Appends the scales that say exactly what a Resize's sizes do. False if there are none.
bool find_scales(SizeFacts& facts, NodeId id, Vec<double>& scales);

}  // namespace symshape::detail
