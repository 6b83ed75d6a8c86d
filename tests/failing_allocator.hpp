// An allocator that fails on demand, and knows what it has lent. It spoils what comes back.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <unordered_map>

#include "symshape/memory.hpp"

namespace symshape::test {

struct FailingAllocator {
  Memory memory(size_t limit = Memory().limit) { return {{allocate, release, this}, limit}; }
  bool has_failed() const { return calls > failing_call; }

  static void* allocate(void* user, size_t size) {
    auto& self = *static_cast<FailingAllocator*>(user);
    const size_t call = self.calls++;
    if (call == self.failing_call || (call > self.failing_call && self.keeps_failing)) return nullptr;
    self.held += size;
    self.peak = std::max(self.peak, self.held);
    return self.block_sizes.emplace(std::malloc(size), size).first->first;
  }

  static void release(void* user, void* block, size_t size) {
    auto& self = *static_cast<FailingAllocator*>(user);
    const auto lent = self.block_sizes.extract(block);
    if (!lent || lent.mapped() != size) FAIL_CHECK("a block of ", size, " bytes is released, but was not lent");
    self.held -= size;
    if (lent) std::memset(block, 0xA5, lent.mapped());
    std::free(block);
  }

  size_t failing_call = SIZE_MAX;  ///< Counted from 0.
  bool keeps_failing = false;
  size_t calls = 0;
  size_t held = 0;  ///< In bytes, as `peak` is.
  size_t peak = 0;
  std::unordered_map<void*, size_t> block_sizes = {};
};

}  // namespace symshape::test
