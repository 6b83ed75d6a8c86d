#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "symshape/detail/vec.hpp"

namespace symshape::detail {

/// Folds a word into a running hash. The result is the same on every platform.
SYMSHAPE_INLINE_FOR_SPEED constexpr uint64_t mix(uint64_t hash, uint64_t word) {
  const uint64_t product = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return product ^ (product >> 29);
}

inline uint64_t mix(uint64_t hash, const void* address) {
  return mix(hash, static_cast<uint64_t>(reinterpret_cast<uintptr_t>(address)));
}

/// What a table keeps of a hash. It is never 0.
SYMSHAPE_INLINE_FOR_SPEED constexpr uint32_t tag_of(uint64_t hash) {
  return static_cast<uint32_t>((hash * 0xD6E8FEB86659FD93U) >> 32) | 1U << 31;
}

/// The part of HashTable that does not depend on the entries' type, so that its code exists once.
/// A slot starts with its tag, which is 0 if it is empty.
class HashSlots : protected VecStorage {
 protected:
  using VecStorage::VecStorage;

  /// Makes room for `count` entries. False when the arena fails.
  bool rehash(size_t count, size_t slot_size);

  size_t entry_count_ = 0;
};

/// An open-addressing set of small entries, such as ids or pointers. The caller supplies hashes and equality.
template <typename Entry>
class HashTable : HashSlots {
  static_assert(std::is_trivially_copyable_v<Entry>);

 public:
  explicit HashTable(Arena& arena) : HashSlots(arena) {}
  HashTable(HashTable&& other) noexcept : HashSlots(other.arena()) { *this = std::move(other); }
  HashTable& operator=(HashTable&& other) noexcept {
    swap(other);
    std::swap(entry_count_, other.entry_count_);
    return *this;
  }
  ~HashTable() { release(sizeof(Slot)); }

  size_t size() const { return entry_count_; }

  /// Null if absent. The pointer is valid until the next insert.
  template <typename Matches>
  const Entry* find(uint64_t hash, Matches matches) const {
    if (capacity_ == 0) return nullptr;
    const uint32_t tag = tag_of(hash);
    const size_t mask = capacity_ - 1;
    for (size_t i = tag & mask; slots()[i].tag != 0; i = (i + 1) & mask) {
      if (slots()[i].tag == tag && matches(slots()[i].entry)) return &slots()[i].entry;
    }
    return nullptr;
  }

  /// Adds an entry that is absent. False when the arena fails.
  bool insert(uint64_t hash, Entry entry) {
    if (!reserve(entry_count_ + 1)) return false;
    const uint32_t tag = tag_of(hash);
    const size_t mask = capacity_ - 1;
    size_t i = tag & mask;
    while (slots()[i].tag != 0) i = (i + 1) & mask;
    new (slots() + i) Slot{tag, entry};
    ++entry_count_;
    return true;
  }

  /// In no defined order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const Slot& slot : std::span(slots(), capacity_)) {
      if (slot.tag != 0) visit(slot.entry);
    }
  }

  bool reserve(size_t count) { return 3 * count <= 2 * capacity_ || rehash(count, sizeof(Slot)); }

 private:
  struct Slot {
    uint32_t tag;
    Entry entry;
  };

  Slot* slots() const { return static_cast<Slot*>(data_); }
};

}  // namespace symshape::detail
