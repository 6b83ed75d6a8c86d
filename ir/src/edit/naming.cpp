// ONNX wants a value's name to differ from those of the graphs around it and within it. Graphs side by side may share
// one.
#include "edit/draft.hpp"
#include "wire/onnx_fields.hpp"

namespace symshape::detail {

bool Draft::is_taken(const DraftGraph& home, std::string_view name) const {
  for (const DraftGraph* graph = &home; graph; graph = graph->outer()) {
    if (written_.find(graph, name)) return true;
  }
  return written_below_.find(&home, name) != nullptr;
}

void Draft::take(const DraftGraph& home, std::string_view name, DraftValue* value) {
  written_.add(&home, name, value);
  const DraftGraph* graph = home.outer();
  while (graph && written_below_.add(graph, name, true)) graph = graph->outer();
}

bool Draft::is_visible(const DraftValue& value, const DraftGraph& from) const {
  for (const DraftGraph* graph = &from; graph; graph = graph->outer()) {
    if (const DraftValue* const found = written_.get(graph, value.name)) return found == &value;
  }
  return false;
}

void Draft::name_values() {
  for (DraftValue* value = values_.first; value; value = value->next) {
    if (!value->graph->is_moved) take(*value->graph, value->name, value);
  }
  // A value_info that names nothing must not come to describe an inlined value.
  for (const DraftGraph* graph : graphs_) {
    if (graph->is_moved || graph->source == none) continue;
    const IdRange declarations = model.layouts[graph->source].declarations;
    for (uint32_t i = declarations.first; i < declarations.end; ++i) {
      const Declaration& declaration = model.declarations[i];
      if (declaration.value == none)
        take(*graph, string_in(declaration.entry.payload, fields::value_info::name), nullptr);
    }
  }
  // New names come last, so that none takes a name that another value could have kept.
  Vec<DraftValue*> clashing(arena);
  for (DraftValue* value = values_.first; value; value = value->next) {
    if (!value->graph->is_moved || value->merged || value->kind == DraftValue::Kind::parameter) continue;
    if (is_taken(*value->graph->home, value->name)) {
      clashing.push_back(value);
    } else {
      take(*value->graph->home, value->name, value);
    }
  }
  NameNumbers numbers(arena);
  for (DraftValue* value : clashing) {
    const DraftGraph& home = *value->graph->home;
    value->name = numbers.next(value->name, [&](std::string_view name) { return is_taken(home, name); });
    take(home, value->name, value);
  }
}

// A branch's nodes need only differ from those that they join. A function's are copies, so they must differ from all.
void Draft::name_nodes() {
  ScopedNames<bool> names(arena);
  const auto may_clash = [](const DraftNode& node) { return node.graph->is_copy || node.graph->home != node.graph; };
  const auto clashes = [&](const DraftNode& node, std::string_view name) {
    return names.find(node.graph->is_copy ? nullptr : node.graph->home, name) != nullptr;
  };
  const auto enter = [&](const DraftNode& node) {
    names.add(node.graph->home, node.name, true);
    names.add(nullptr, node.name, true);
  };
  for (const DraftNode* node : nodes_) {
    if (!node->name.empty() && !may_clash(*node)) enter(*node);
  }
  Vec<DraftNode*> clashing(arena);
  for (DraftNode* node : nodes_) {
    if (node->name.empty() || !may_clash(*node)) continue;
    if (clashes(*node, node->name)) {
      clashing.push_back(node);
    } else {
      enter(*node);
    }
  }
  NameNumbers numbers(arena);
  for (DraftNode* node : clashing) {
    node->name = numbers.next(node->name, [&](std::string_view name) { return names.find(nullptr, name) != nullptr; });
    enter(*node);
  }
}

}  // namespace symshape::detail
