#include "symshape/detail/arena.hpp"

#include <bit>
#include <cstdlib>

namespace symshape::detail {
namespace {

// A sanitizer sees an overrun only if each allocation is a block of its own.
#ifdef SYMSHAPE_ADDRESS_SANITIZER
constexpr bool shares_blocks = false;
#else
constexpr bool shares_blocks = true;
#endif

constexpr size_t largest_small_chunk = size_t{32} << 10;
// Once a block this large has been freed, glibc keeps twice as much for the next job. With small chunks alone it gives
// the pages back each time, and a page fault for every 4 kB adds an eighth to the time of a small model.
constexpr size_t large_chunk = size_t{512} << 10;

// A caller's allocator, and a 32-bit machine, may have little to spare.
size_t next_chunk_size(size_t size, const Memory& memory) {
  if (size < largest_small_chunk) return 2 * size;
  return sizeof(size_t) >= 8 && !memory.allocator.allocate && memory.limit / 64 > large_chunk ? large_chunk
                                                                                              : 2 * largest_small_chunk;
}

}  // namespace

struct alignas(8) Arena::Block {
  Block* previous;
  Block* next;
  size_t size;
};

void* allocate_from(const Allocator& allocator, size_t size) {
  return allocator.allocate ? allocator.allocate(allocator.user, size) : std::malloc(size);
}

void release_to(const Allocator& allocator, void* block, size_t size) {
  if (!allocator.allocate) {
    std::free(block);
  } else if (allocator.release) {
    allocator.release(allocator.user, block, size);
  }
}

Arena::~Arena() {
  while (blocks_) free_block(blocks_);
}

Status Arena::status() const {
  if (failure_ == Failure::limit) return memory_limit_reached();
  return failed() ? out_of_memory() : Status();
}

std::string_view Arena::copy(std::string_view text) {
  char* place = static_cast<char*>(allocate(text.size() + 1));
  if (!place) return "";
  if (!text.empty()) std::memcpy(place, text.data(), text.size());
  place[text.size()] = '\0';
  return {place, text.size()};
}

size_t Arena::spare_class(size_t size) {
  return size <= smallest_spare ? 0 : static_cast<size_t>(std::bit_width((size - 1) / smallest_spare));
}

void* Arena::borrow(size_t size) {
  if (!shares_blocks || size > largest_spare) return add_block(size);
  const size_t index = spare_class(size);
  return spares_[index] ? take_spare(index) : allocate(smallest_spare << index);
}

void Arena::give_back(void* storage, size_t size) {
  if (!shares_blocks || size > largest_spare) {
    free_block(static_cast<Block*>(storage) - 1);
    return;
  }
  Spare*& spares = spares_[spare_class(size)];
  spares = new (storage) Spare{spares};
}

void* Arena::allocate_slowly(size_t size) {
  if (!shares_blocks || size > chunk_size_ / 2) return add_block(size);
  // Near the limit chunks shrink, so that all of it can be used.
  const size_t chunk = chunk_size_ + sizeof(Block) <= memory_.limit - held_ ? chunk_size_ : aligned(size);
  char* start = static_cast<char*>(add_block(chunk));
  if (!start) return nullptr;
  next_ = start + aligned(size);
  end_ = start + chunk;
  chunk_size_ = next_chunk_size(chunk_size_, memory_);
  return start;
}

void* Arena::add_block(size_t size) {
  if (failed()) return nullptr;
  const size_t room = memory_.limit - held_;
  if (room < sizeof(Block) || size > room - sizeof(Block)) {
    failure_ = Failure::limit;
    return nullptr;
  }
  size += sizeof(Block);
  void* place = allocate_from(memory_.allocator, size);
  if (!place) {
    failure_ = Failure::allocator;
    return nullptr;
  }
  auto* block = new (place) Block{nullptr, blocks_, size};
  if (blocks_) blocks_->previous = block;
  blocks_ = block;
  held_ += size;
  return block + 1;
}

void Arena::free_block(Block* block) {
  (block->previous ? block->previous->next : blocks_) = block->next;
  if (block->next) block->next->previous = block->previous;
  held_ -= block->size;
  release_to(memory_.allocator, block, block->size);
}

}  // namespace symshape::detail
