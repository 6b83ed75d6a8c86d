// How messages name the parts of a model.
#pragma once

#include "symshape/detail/records.hpp"
#include "symshape/detail/text.hpp"

namespace symshape::detail {

inline Text& describe_node(Text& text, const ModelData& model, NodeId node) {
  return text << Node(&model, node).description();
}

/// Writes `domain::Op`.
inline Text& describe_operator(Text& text, const OperatorRecord& op) {
  return text << abridged(op.domain) << (op.domain.empty() ? "" : "::") << abridged(op.name);
}

}  // namespace symshape::detail
