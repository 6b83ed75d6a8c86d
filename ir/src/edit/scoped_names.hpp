#pragma once

#include <string_view>

#include "symshape/detail/hash_table.hpp"
#include "symshape/detail/seeded_hash.hpp"
#include "symshape/detail/text.hpp"

namespace symshape::detail {

/// Maps names to small items. Each scope, which is any address, has names of its own. The names are not copied.
template <typename Item>
class ScopedNames {
 public:
  explicit ScopedNames(Arena& arena) : entries_(arena), index_(arena) {}

  /// Null if absent. The pointer is valid until the next add.
  const Item* find(const void* scope, std::string_view name) const {
    const uint32_t* found = index_.find(
        hash(scope, name), [&](uint32_t i) { return entries_[i].scope == scope && same_text(entries_[i].name, name); });
    return found ? &entries_[*found].item : nullptr;
  }
  Item* find(const void* scope, std::string_view name) {
    return const_cast<Item*>(std::as_const(*this).find(scope, name));
  }
  /// The item, or a value-initialised one.
  Item get(const void* scope, std::string_view name) const {
    const Item* found = find(scope, name);
    return found ? *found : Item();
  }

  /// False, and nothing changes, if the name is there already or the arena fails.
  bool add(const void* scope, std::string_view name, Item item) {
    return !find(scope, name) && entries_.push_back({scope, name, item}) &&
           index_.insert(hash(scope, name), static_cast<uint32_t>(entries_.size() - 1));
  }

  void reserve(size_t count) {
    if (entries_.reserve(count)) index_.reserve(count);
  }

 private:
  struct Entry {
    const void* scope;
    std::string_view name;
    Item item;
  };

  uint64_t hash(const void* scope, std::string_view name) const { return mix(hash_(name), scope); }

  SeededHash hash_{this};
  Vec<Entry> entries_;
  HashTable<uint32_t> index_;
};

/// Makes `x_1`, `x_2`, ... from `x`. It goes on where it stopped, so that many names from one stem take linear time.
class NameNumbers {
 public:
  explicit NameNumbers(Arena& arena) : arena_(arena), last_(arena) {}

  /// The first that `is_taken` turns down, in the arena. It is "" if that fails.
  std::string_view next(std::string_view stem, const auto& is_taken) {
    if (!last_.find(nullptr, stem)) last_.add(nullptr, arena_.copy(stem), 0);
    uint64_t* const number = last_.find(nullptr, stem);
    Text name(arena_);
    while (number && !arena_.failed()) {
      name.truncate(0);
      name << stem << '_' << ++*number;
      if (!is_taken(name.view())) return name.keep();
    }
    return "";
  }

 private:
  Arena& arena_;
  ScopedNames<uint64_t> last_;
};

}  // namespace symshape::detail
