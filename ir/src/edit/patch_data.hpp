// What a Patch was asked for. Nothing here is checked against the rest until it is written.
#pragma once

#include <cstdint>
#include <string_view>

#include "edit/message_tree.hpp"
#include "edit/scoped_names.hpp"
#include "symshape/detail/records.hpp"

namespace symshape::detail {

/// Items that lie in an arena and have a member `next`, in the order in which they came.
template <typename Item>
struct Chain {
  Item* first = nullptr;
  Item* last = nullptr;

  /// Null is passed over. Returns the item.
  Item* add(Item* item) {
    if (item) last = (last ? last->next : first) = item;
    return item;
  }
};

/// The number of a message among those at the root of PatchData::messages.
using AddedId = uint32_t;

struct InputEdit {
  size_t index;
  std::string_view name;
  InputEdit* next = nullptr;
};

struct AttributeEdit {
  std::string_view key;
  AddedId message = none;  // none to remove it
  AttributeEdit* next = nullptr;
};

struct NodeEdits {
  bool is_removed = false;
  GraphId inlined = none;
  Chain<InputEdit> inputs = {};
  Chain<AttributeEdit> attributes = {};
};

struct AddedItem {
  AddedId message;
  AddedId input = none;  // of an initializer that has to be listed as one
  AddedItem* next = nullptr;
};

struct GraphEdits {
  Chain<AddedItem> nodes;
  Chain<AddedItem> initializers;
};

struct ValueEdits {
  std::string_view redirect;
  bool loses_initializer = false;
};

struct MetadataEdit {
  std::string_view key;
  std::string_view value;
  MetadataEdit* next = nullptr;
};

struct PatchData {
  PatchData(const Memory& memory, const ModelData* source) : messages(memory), model(source) {}

  /// Whether nothing of what gave this value in the model is left to give it.
  bool removes(ValueId value) const {
    const NodeId producer = model->values[value].producer;
    return producer == none ? values[value].loses_initializer : nodes[producer] && nodes[producer]->is_removed;
  }
  /// Until IR version 4, each initializer had to be an input too.
  bool lists_initializers() const { return model->ir_version > 0 && model->ir_version < 4; }

  MessageTree messages;  // it also keeps the first failure
  Arena& arena = messages.arena;
  const ModelData* model;
  bool is_empty = true;
  AddedId added = 0;

  Vec<NodeEdits*> nodes{arena};  // by NodeId; null for one that is untouched
  Vec<ValueEdits> values{arena};
  Vec<GraphEdits> graphs{arena};
  Vec<bool> removed_functions{arena};
  ScopedNames<AttributeEdit*> attributes{arena};  // in the scope of a NodeEdits
  Chain<MetadataEdit> metadata;
  ScopedNames<MetadataEdit*> metadata_by_key{arena};

  ScopedNames<bool> taken_names{arena};
  bool has_model_names = false;  // they are entered for the first fresh name
  NameNumbers numbers{arena};
};

}  // namespace symshape::detail
