// One limit for all that the command allocates: through the library, and with `new`.
#pragma once

#include "symshape/memory.hpp"

namespace symshape::command {

/// The limit holds while this lives, so it has ended when a failure is told. What is held already counts too.
class MemoryLimit {
 public:
  explicit MemoryLimit(size_t bytes);
  MemoryLimit(const MemoryLimit&) = delete;
  MemoryLimit& operator=(const MemoryLimit&) = delete;
  ~MemoryLimit();
};

/// For the library. It has no limit of its own, so that every refusal is noted here.
Memory budgeted_memory();
/// Whether the limit has refused an allocation. Whatever was worked out since may have gaps.
bool memory_limit_was_reached();

}  // namespace symshape::command
