// The array that rules compute with.
#pragma once

#include <cstdint>
#include <span>

#include "symshape/detail/vec.hpp"

namespace symshape::detail {

/// Indices are signed, and negative ones count from the end. One that is out of range reads a default element and
/// writes nowhere, so that a rule can run on harmlessly after an error or a failed allocation.
template <typename T>
class List {
 public:
  explicit List(Arena& arena, std::span<const T> items = {}) : items_(arena, items) {}
  List(const List& other) : List(other.items_.arena(), other.view()) {}
  List(List&&) noexcept = default;
  List& operator=(List other) {
    items_ = std::move(other.items_);
    return *this;
  }
  ~List() = default;

  int64_t size() const { return static_cast<int64_t>(items_.size()); }
  bool empty() const { return items_.empty(); }
  T* begin() { return items_.begin(); }
  T* end() { return items_.end(); }
  const T* begin() const { return items_.begin(); }
  const T* end() const { return items_.end(); }
  std::span<const T> view() const { return items_.view(); }
  bool contains(const T& item) const { return items_.contains(item); }

  T& operator[](int64_t index) { return has(index) ? items_[place(index)] : (spare_ = T()); }
  T operator[](int64_t index) const { return has(index) ? items_[place(index)] : T(); }

  void push_back(T item) { items_.push_back(item); }
  void append(const List& other) { items_.append(other.view()); }
  void insert(int64_t before, T item) { items_.insert(clamped(before), item); }
  void erase(int64_t index) {
    if (has(index)) items_.erase(place(index));
  }
  void resize(int64_t count, T filler = T()) { items_.resize(count > 0 ? static_cast<size_t>(count) : 0, filler); }

  /// As Python's `list[from:to]`.
  List slice(int64_t from, int64_t to = INT64_MAX) const {
    const size_t first = clamped(from);
    const size_t last = clamped(to);
    return List(items_.arena(), view().subspan(first, last > first ? last - first : 0));
  }

  friend List operator+(List a, const List& b) {
    a.append(b);
    return a;
  }

 private:
  bool has(int64_t index) const { return index < size() && index >= -size(); }
  size_t place(int64_t index) const { return static_cast<size_t>(index < 0 ? index + size() : index); }
  size_t clamped(int64_t index) const { return has(index) ? place(index) : index < 0 ? 0 : items_.size(); }

  Vec<T> items_;
  T spare_ = T();
};

}  // namespace symshape::detail
