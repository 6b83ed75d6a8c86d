#pragma once

#include "symshape/detail/algebra.hpp"
#include "symshape/detail/records.hpp"

namespace symshape::detail {

/// When a subgraph runs, each time that its node does.
struct EntryCondition {
  GraphId graph = none;
  Relation relation;          // it runs just where this holds; unknown where contents decide
  std::optional<Expr> trips;  // of a body
};

}  // namespace symshape::detail
