#include "engine/node_cache.hpp"

namespace symshape::detail {

void NodeCache::remember(const Key& key, std::span<const InferredValue* const> results) {
  const auto* stale = table_.find(key.hash, [&](const Entry* entry) { return matches(*entry, key); });
  Entry* entry = stale ? *stale : arena_.make<Entry>(arena_.copy(std::span(key.words, key.size)), results, 0U, 0U);
  const std::span<const InferredValue* const> kept = arena_.copy(results);
  if (arena_.failed()) return;
  entry->results = kept;
  entry->depth = static_cast<uint32_t>(open_scopes_.size() - 1);
  entry->scope = open_scopes_.back();
  if (!stale) table_.insert(key.hash, entry);
}

}  // namespace symshape::detail
