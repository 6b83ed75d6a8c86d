#include "symshape/detail/vec.hpp"

namespace symshape::detail {

bool VecStorage::grow(size_t count, size_t element_size) {
  size_t bytes = Arena::bytes_for(count > 2 * capacity_ ? count : 2 * capacity_, element_size);
  void* storage = arena_->borrow(bytes);
  if (!storage) return false;
  if (size_) std::memcpy(storage, data_, size_ * element_size);
  release(element_size);
  data_ = storage;
  capacity_ = bytes / element_size;
  return true;
}

}  // namespace symshape::detail
