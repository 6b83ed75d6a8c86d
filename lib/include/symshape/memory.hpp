// Where the library's memory comes from.
#pragma once

#include <cstddef>
#include <cstdint>

namespace symshape {

/// A source of blocks aligned to 8 bytes. With null functions, malloc and free are used.
struct Allocator {
  void* (*allocate)(void* user, size_t size) = nullptr;  ///< Returns null on failure.
  void (*release)(void* user, void* block, size_t size) = nullptr;
  void* user = nullptr;
};

struct Memory {
  Allocator allocator;
  /// The most bytes held at once. Past it a call fails with Code::out_of_memory.
  size_t limit = size_t{1} << 31;
};

}  // namespace symshape
