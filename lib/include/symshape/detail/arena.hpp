#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "symshape/detail/compiler.hpp"
#include "symshape/memory.hpp"
#include "symshape/status.hpp"

namespace symshape::detail {

/// Owns all the memory of one job, and frees it together. No destructor is run.
/// A failed allocation returns null and sets a sticky flag, so that callers can check once for many allocations.
class Arena {
 public:
  explicit Arena(const Memory& memory = {}) : memory_(memory) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  bool failed() const { return failure_ != Failure::none; }
  /// Code::out_of_memory, with its cause, once failed.
  Status status() const;
  /// Takes over the failure of an arena that served this one's job.
  void fail_as(const Arena& other) { failure_ = other.failure_; }
  size_t bytes_held() const { return held_; }
  /// For a second arena that shares this one's allocator and limit.
  Memory remaining() const { return {memory_.allocator, memory_.limit - held_}; }

  /// Uninitialised bytes, aligned to 8, that live as long as the arena.
  void* allocate(size_t size) {
    if (size < static_cast<size_t>(end_ - next_)) {
      void* result = next_;
      next_ += aligned(size);
      return result;
    }
    return allocate_slowly(size);
  }

  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    static_assert(alignof(T) <= alignment);
    void* place = allocate(sizeof(T));
    return place ? new (place) T{std::forward<Arguments>(arguments)...} : nullptr;
  }

  /// Value-initialised elements. Empty on failure.
  template <typename T>
  std::span<T> make_array(size_t count) {
    T* items = count ? static_cast<T*>(allocate(bytes_for(count, sizeof(T)))) : nullptr;
    if (!items) return {};
    for (size_t i = 0; i < count; ++i) new (items + i) T();
    return {items, count};
  }

  /// Empty on failure.
  template <typename T>
  std::span<std::remove_const_t<T>> copy(std::span<T> items) {
    void* place = items.empty() ? nullptr : allocate(items.size_bytes());
    if (!place) return {};
    std::memcpy(place, static_cast<const void*>(items.data()), items.size_bytes());
    return {static_cast<std::remove_const_t<T>*>(place), items.size()};
  }

  /// The copy is followed by a zero byte. It is "" on failure.
  std::string_view copy(std::string_view text);

  /// Storage that can be given back, for containers. Less than `smallest_spare` takes as much.
  void* borrow(size_t size);
  /// As borrow(smallest_spare), if such storage has been given back. Otherwise null.
  void* take_smallest_spare() { return spares_[0] ? take_spare(0) : nullptr; }
  /// `size` is the one that was borrowed.
  void give_back(void* storage, size_t size);
  static constexpr size_t smallest_spare = 64;

  /// Saturates, so that an overflow is a failed allocation.
  static size_t bytes_for(size_t count, size_t size) {
    size_t bytes = 0;
    return multiply_overflows(count, size, bytes) ? SIZE_MAX : bytes;
  }

 private:
  enum class Failure : uint8_t { none, allocator, limit };
  struct Block;
  struct Spare {
    Spare* next;
  };

  static constexpr size_t alignment = 8;
  static constexpr size_t spare_classes = 7;
  static constexpr size_t largest_spare = smallest_spare << (spare_classes - 1);

  static size_t aligned(size_t size) { return (size + alignment - 1) & ~(alignment - 1); }
  static size_t spare_class(size_t size);
  void* take_spare(size_t index) {
    Spare* const spare = spares_[index];
    spares_[index] = spare->next;
    return spare;
  }
  void* allocate_slowly(size_t size);
  void* add_block(size_t size);
  void free_block(Block* block);

  char* next_ = nullptr;
  char* end_ = nullptr;
  Spare* spares_[spare_classes] = {};
  Block* blocks_ = nullptr;
  size_t held_ = 0;
  size_t chunk_size_ = 2 * largest_spare;
  Memory memory_;
  Failure failure_ = Failure::none;
};

void* allocate_from(const Allocator& allocator, size_t size);
void release_to(const Allocator& allocator, void* block, size_t size);

/// Creates a T, whose constructor takes a Memory first, in memory from that allocator. Null on failure.
template <typename T, typename... Arguments>
T* create(const Memory& memory, Arguments&&... arguments) {
  void* place = memory.limit >= sizeof(T) ? allocate_from(memory.allocator, sizeof(T)) : nullptr;
  if (!place) return nullptr;
  return new (place) T(Memory{memory.allocator, memory.limit - sizeof(T)}, std::forward<Arguments>(arguments)...);
}

/// Ends what create() made. T has a member `arena`.
template <typename T>
void destroy(T* object) {
  if (!object) return;
  const Allocator allocator = object->arena.remaining().allocator;
  object->~T();
  release_to(allocator, object, sizeof(T));
}

inline Status out_of_memory() { return {Code::out_of_memory, {"out of memory"}}; }
inline Status memory_limit_reached() { return {Code::out_of_memory, {"out of memory: the memory limit was reached"}}; }

}  // namespace symshape::detail
