#pragma once

#include "symshape/detail/records.hpp"

namespace symshape::detail {

/// A map from interned things, whose entries belong to a graph and are seen from the graphs inside it.
template <typename Item>
class ScopedTable {
 public:
  ScopedTable(const ModelData& model, Arena& arena) : model_(model), table_(arena) {}

  /// Null if absent. The pointer is valid until the next add().
  const Item* find_in(GraphId graph, const void* key) const {
    const Entry* entry =
        table_.find(mix(graph, key), [&](const Entry& other) { return other.key == key && other.graph == graph; });
    return entry ? &entry->item : nullptr;
  }

  /// The innermost that the graph sees.
  const Item* find(GraphId graph, const void* key) const {
    for (; graph != none; graph = model_.layouts[graph].parent) {
      if (const Item* item = find_in(graph, key)) return item;
    }
    return nullptr;
  }

  /// The graph has no entry of its own for the key.
  void add(GraphId graph, const void* key, Item item) { table_.insert(mix(graph, key), {key, graph, item}); }

  /// False if the graph already sees one.
  bool add_first(GraphId graph, const void* key, Item item) {
    if (find(graph, key)) return false;
    add(graph, key, item);
    return true;
  }

 private:
  struct Entry {
    const void* key = nullptr;
    GraphId graph = none;
    Item item{};
  };

  const ModelData& model_;
  HashTable<Entry> table_;
};

}  // namespace symshape::detail
