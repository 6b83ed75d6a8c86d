#include "memory_budget.hpp"

#include <cstdlib>
#include <cstring>
#include <new>

#include "symshape/detail/compiler.hpp"

namespace symshape::command {
namespace {

// Each block starts with its size, which `delete` is not always told.
constexpr size_t block_header = alignof(std::max_align_t);

size_t byte_limit = SIZE_MAX;
size_t bytes_held = 0;
bool was_reached = false;

bool fits_budget(size_t size) {
  return bytes_held <= byte_limit && byte_limit - bytes_held >= block_header &&
         size <= byte_limit - bytes_held - block_header;
}

void* take_block(size_t size) {
  if (!fits_budget(size)) {
    was_reached = true;
    return nullptr;
  }
  size += block_header;
  char* const block = static_cast<char*>(std::malloc(size));
  if (!block) return nullptr;
  std::memcpy(block, &size, sizeof size);
  bytes_held += size;
  return block + block_header;
}

void return_block(void* contents) {
  if (!contents) return;
  char* const block = static_cast<char*>(contents) - block_header;
  size_t size = 0;
  std::memcpy(&size, block, sizeof size);
  bytes_held -= size;
  std::free(block);
}

}  // namespace

MemoryLimit::MemoryLimit(size_t bytes) { byte_limit = bytes; }
MemoryLimit::~MemoryLimit() { byte_limit = SIZE_MAX; }

Memory budgeted_memory() {
  const Allocator allocator{[](void*, size_t size) { return take_block(size); },
                            [](void*, void* block, size_t) { return_block(block); }};
  return {allocator, SIZE_MAX};
}

bool memory_limit_was_reached() { return was_reached; }

}  // namespace symshape::command

// The forms for arrays call these. None is inlined, or a compiler would find the header outside its object.

SYMSHAPE_NEVER_INLINE void* operator new(size_t size) {
  void* const block = symshape::command::take_block(size);
  if (!block) throw std::bad_alloc();
  return block;
}

// Its callers, such as std::stable_sort, manage without the block.
SYMSHAPE_NEVER_INLINE void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return symshape::command::fits_budget(size) ? symshape::command::take_block(size) : nullptr;
}

SYMSHAPE_NEVER_INLINE void operator delete(void* block) noexcept { symshape::command::return_block(block); }
void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }
void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept { operator delete(block); }
