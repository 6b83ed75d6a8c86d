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

/// An open-addressing set of small entries, such as ids or pointers. The caller supplies hashes and equality.
template <typename Entry>
class HashTable {
 public:
  explicit HashTable(Arena& arena) : slots_(arena) {}

  size_t size() const { return size_; }

  /// Null if absent. The pointer is valid until the next insert.
  template <typename Matches>
  const Entry* find(uint64_t hash, Matches matches) const {
    if (slots_.empty()) return nullptr;
    const uint32_t tag = tag_of(hash);
    const size_t mask = slots_.size() - 1;
    for (size_t i = tag & mask; slots_[i].tag != 0; i = (i + 1) & mask) {
      if (slots_[i].tag == tag && matches(slots_[i].entry)) return &slots_[i].entry;
    }
    return nullptr;
  }

  /// Adds an entry that is absent. False when the arena fails.
  bool insert(uint64_t hash, Entry entry) {
    if (!reserve(size_ + 1)) return false;
    place(slots_, {tag_of(hash), entry});
    ++size_;
    return true;
  }

  /// In no defined order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const Slot& slot : slots_) {
      if (slot.tag != 0) visit(slot.entry);
    }
  }

  bool reserve(size_t count) { return 3 * count <= 2 * slots_.size() || grow(count); }

 private:
  struct Slot {
    uint32_t tag = 0;  // 0 marks an empty slot
    Entry entry{};
  };

  static void place(Vec<Slot>& slots, Slot slot) {
    const size_t mask = slots.size() - 1;
    size_t i = slot.tag & mask;
    while (slots[i].tag != 0) i = (i + 1) & mask;
    slots[i] = slot;
  }

  bool grow(size_t count) {
    // Small tables grow fourfold, since rehashing would be a large part of a small model's cost.
    size_t capacity = slots_.size() < 1024 && !slots_.empty() ? 4 * slots_.size() : 32;
    while (2 * capacity < 3 * count) capacity *= 2;
    Vec<Slot> larger(slots_.arena());
    if (!larger.resize(capacity)) return false;
    for (const Slot& slot : slots_) {
      if (slot.tag != 0) place(larger, slot);
    }
    slots_ = std::move(larger);
    return true;
  }

  Vec<Slot> slots_;
  size_t size_ = 0;
};

}  // namespace symshape::detail
