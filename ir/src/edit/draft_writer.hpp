#pragma once

#include "edit/draft.hpp"
#include "edit/rope.hpp"

namespace symshape::detail {

/// For a draft that was made without a failure, once. Only the arena can fail.
void write_draft(const Draft& draft, Rope& out);

}  // namespace symshape::detail
