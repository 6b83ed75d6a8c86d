#include "symshape/detail/vec.hpp"

#include <algorithm>
#include <bit>

namespace symshape::detail {

bool VecStorage::grow(size_t count, size_t element_size) {
  // A shift stands for a division by the element's size, which took longer than all the rest.
  const size_t least = Arena::smallest_spare >> std::bit_width(element_size - 1);
  void* const spare = capacity_ == 0 && count <= least ? arena_->take_smallest_spare() : nullptr;
  if (!spare) return move_to_larger(std::max({count, 2 * capacity_, least}), element_size);
  data_ = spare;
  capacity_ = least;
  return true;
}

// Apart, so that the first growth of a short list, which is the usual one, saves no registers.
SYMSHAPE_NEVER_INLINE bool VecStorage::move_to_larger(size_t capacity, size_t element_size) {
  void* storage = arena_->borrow(Arena::bytes_for(capacity, element_size));
  if (!storage) return false;
  if (size_) std::memcpy(storage, data_, size_ * element_size);
  release(element_size);
  data_ = storage;
  capacity_ = capacity;
  return true;
}

}  // namespace symshape::detail
