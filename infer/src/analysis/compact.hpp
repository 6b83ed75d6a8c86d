// Moves tables out of an arena into one block of exactly their size, so that they can outlive all else.
#pragma once

#include "symshape/detail/arena.hpp"

namespace symshape::detail {

/// Without a block it only counts the bytes.
class Compactor {
 public:
  Compactor(void* block, size_t used) : block_(static_cast<char*>(block)), used_(used) {}

  size_t used() const { return used_; }

  /// Gives the items, so that what they point to can be moved in turn.
  template <typename T>
  std::span<T> move(std::span<const T>& items) {
    static_assert(std::is_trivially_copyable_v<T>);
    items = {static_cast<const T*>(move(items.data(), items.size_bytes(), alignof(T))), items.size()};
    return {const_cast<T*>(items.data()), items.size()};
  }
  void move(std::string_view& text) {
    text = {static_cast<const char*>(move(text.data(), text.size(), 1)), text.size()};
  }

 private:
  const void* move(const void* from, size_t size, size_t alignment) {
    if (size == 0) return nullptr;
    const size_t start = (used_ + alignment - 1) & ~(alignment - 1);
    used_ = start + size;
    return block_ ? std::memcpy(block_ + start, from, size) : from;
  }

  char* block_;
  size_t used_;
};

/// The base of tables that lie in one block, which starts with them.
struct Compacted {
  Allocator allocator;
  size_t block_size = 0;
};

/// `Tables::move_with(Compactor&)` names all that the draft points to. Its lists of views must lie in `scratch`.
template <typename Tables>
Result<Tables*> compact(Tables draft, const Arena& scratch) {
  Compactor counter(nullptr, sizeof(Tables));
  draft.move_with(counter);
  const Memory memory = scratch.remaining();
  if (counter.used() > memory.limit) return memory_limit_reached();
  void* const block = allocate_from(memory.allocator, counter.used());
  if (!block) return out_of_memory();
  Compactor mover(block, sizeof(Tables));
  draft.move_with(mover);
  draft.allocator = memory.allocator;
  draft.block_size = counter.used();
  return new (block) Tables(draft);
}

inline void release_compacted(Compacted* tables) {
  if (tables) release_to(Allocator(tables->allocator), tables, tables->block_size);
}

}  // namespace symshape::detail
