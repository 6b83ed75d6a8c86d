#include "symshape/detail/hash_table.hpp"

namespace symshape::detail {

bool HashSlots::rehash(size_t count, size_t slot_size) {
  // Small tables grow fourfold, since rehashing would be a large part of a small model's cost.
  size_t capacity = capacity_ < 1024 && capacity_ > 0 ? 4 * capacity_ : 32;
  while (2 * capacity < 3 * count) capacity *= 2;
  char* const larger = static_cast<char*>(arena_->borrow(Arena::bytes_for(capacity, slot_size)));
  if (!larger) return false;
  std::memset(larger, 0, capacity * slot_size);

  const auto tag_at = [](const char* slot) {
    uint32_t tag = 0;
    std::memcpy(&tag, slot, sizeof tag);
    return tag;
  };
  for (size_t from = 0; from < capacity_; ++from) {
    const char* const slot = static_cast<const char*>(data_) + from * slot_size;
    if (tag_at(slot) == 0) continue;
    size_t to = tag_at(slot) & (capacity - 1);
    while (tag_at(larger + to * slot_size) != 0) to = (to + 1) & (capacity - 1);
    std::memcpy(larger + to * slot_size, slot, slot_size);
  }
  release(slot_size);
  data_ = larger;
  capacity_ = capacity;
  return true;
}

}  // namespace symshape::detail
