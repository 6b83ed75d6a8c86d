#pragma once

#include "symshape/detail/hash_table.hpp"
#include "values/types.hpp"

namespace symshape::detail {

/// Remembers a node's results by its operator, its attributes and what is known of its inputs. Repeated layers then
/// cost a look-up, and a function is inferred once for each distinct call.
///
/// A result stays right while facts are only added, and by then its requirements are facts. So an entry lasts until
/// the scope in which it was made closes.
class NodeCache {
 public:
  struct Key {
    static constexpr size_t capacity = 24;
    uintptr_t words[capacity];
    size_t size = 0;
    uint64_t hash = 0;

    void add(uintptr_t word) {
      words[size++] = word;
      hash = mix(hash, uint64_t{word});
    }
  };

  explicit NodeCache(Arena& arena) : arena_(arena), table_(arena), open_scopes_(arena) {}

  /// One for each output; null if the node is new.
  const InferredValue* const* find(const Key& key) const {
    const auto* found = table_.find(key.hash, [&](const Entry* entry) { return matches(*entry, key); });
    return found && is_live(**found) ? (*found)->results.data() : nullptr;
  }

  void remember(const Key& key, std::span<const InferredValue* const> results);
  void open_scope() { open_scopes_.push_back(++scope_count_); }
  void close_scope() { open_scopes_.truncate(open_scopes_.size() - 1); }

 private:
  struct Entry {
    std::span<const uintptr_t> key;
    std::span<const InferredValue* const> results;
    uint32_t depth = 0;
    uint32_t scope = 0;
  };

  static bool matches(const Entry& entry, const Key& key) { return same_items(entry.key, {key.words, key.size}); }

  bool is_live(const Entry& entry) const {
    return entry.depth < open_scopes_.size() && open_scopes_[entry.depth] == entry.scope;
  }

  Arena& arena_;
  HashTable<Entry*> table_;
  Vec<uint32_t> open_scopes_;
  uint32_t scope_count_ = 0;
};

}  // namespace symshape::detail
