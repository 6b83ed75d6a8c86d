// Nodes that provably do nothing, at all or for one reader. Operands are as the rewrite has them.
#pragma once

#include "fold/rewrite.hpp"

namespace symshape::detail {

/// The earlier value that a node hands on unchanged as its only output, or `none`.
Ref find_handed_on(const Rewrite& rewrite, NodeId id);

/// What an operand was before it was expanded or given leading axes, if the node would broadcast that to the same
/// result. Otherwise `none`.
Ref find_before_broadcast(const Rewrite& rewrite, NodeId node, size_t index);

/// Lets a view of a tensor that is built from sizes do the work of the view before it.
void join_views(Rewrite& rewrite, NodeId id);

}  // namespace symshape::detail
