#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "symshape/detail/arena.hpp"
#include "symshape/detail/compiler.hpp"

namespace symshape::detail {

/// The part of Vec that does not depend on the element type, so that its code exists once.
class VecStorage {
 public:
  VecStorage(const VecStorage&) = delete;
  VecStorage& operator=(const VecStorage&) = delete;

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  void clear() { size_ = 0; }
  /// Keeps the first `count` elements.
  void truncate(size_t count) { size_ = count < size_ ? count : size_; }
  Arena& arena() const { return *arena_; }

 protected:
  SYMSHAPE_INLINE_FOR_SPEED explicit VecStorage(Arena& arena) : arena_(&arena) {}
  ~VecStorage() = default;

  bool grow(size_t count, size_t element_size);
  /// The place of one more element, which then counts, or null.
  SYMSHAPE_INLINE_FOR_SPEED void* extend(size_t element_size) {
    if (size_ == capacity_ && !grow(size_ + 1, element_size)) return nullptr;
    return static_cast<char*>(data_) + size_++ * element_size;
  }
  SYMSHAPE_INLINE_FOR_SPEED bool append_bytes(const void* items, size_t count, size_t element_size) {
    if (count == 0) return true;
    if (size_ + count > capacity_ && !grow(size_ + count, element_size)) return false;
    std::memcpy(static_cast<char*>(data_) + size_ * element_size, items, count * element_size);
    size_ += count;
    return true;
  }
  SYMSHAPE_INLINE_FOR_SPEED void release(size_t element_size) {
    if (data_) arena_->give_back(data_, capacity_ * element_size);
  }
  void swap(VecStorage& other) {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    std::swap(arena_, other.arena_);
  }

  void* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  Arena* arena_;

 private:
  bool move_to_larger(size_t capacity, size_t element_size);
};

/// A growing array of trivially copyable elements, whose storage returns to the arena for reuse.
/// When the arena fails, a call that would grow it returns false and changes nothing.
template <typename T>
class Vec : public VecStorage {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Vec(Arena& arena) : VecStorage(arena) {}
  Vec(Arena& arena, std::span<const T> items) : VecStorage(arena) { append(items); }
  Vec(Vec&& other) noexcept : VecStorage(other.arena()) { swap(other); }
  Vec& operator=(Vec&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Vec() { release(sizeof(T)); }

  T* data() { return static_cast<T*>(data_); }
  const T* data() const { return static_cast<const T*>(data_); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](size_t i) { return data()[i]; }
  const T& operator[](size_t i) const { return data()[i]; }
  T& back() { return data()[size_ - 1]; }
  const T& back() const { return data()[size_ - 1]; }
  std::span<const T> view() const { return {data(), size_}; }

  bool reserve(size_t count) { return count <= capacity_ || grow(count, sizeof(T)); }

  bool push_back(T item) {
    void* place = extend(sizeof(T));
    if (place) new (place) T(item);
    return place != nullptr;
  }
  void pop_back() { --size_; }

  /// `items` must not lie in this array.
  bool append(std::span<const T> items) { return append_bytes(items.data(), items.size(), sizeof(T)); }

  bool resize(size_t count, T filler = T()) {
    if (!reserve(count)) return false;
    for (size_t i = size_; i < count; ++i) new (data() + i) T(filler);
    size_ = count;
    return true;
  }

  bool insert(size_t at, T item) {
    if (!push_back(item)) return false;
    for (size_t i = size_ - 1; i > at; --i) data()[i] = data()[i - 1];
    data()[at] = item;
    return true;
  }

  void erase(size_t at) {
    for (size_t i = at + 1; i < size_; ++i) data()[i - 1] = data()[i];
    --size_;
  }

  bool contains(const T& item) const {
    for (const T& other : *this) {
      if (other == item) return true;
    }
    return false;
  }
};

template <typename T>
bool same_items(std::span<const T> a, std::span<const T> b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

}  // namespace symshape::detail
