// Gives each name the value that it means: the one of its own graph, else of the nearest graph around it.
#include "decode/decoder.hpp"

namespace symshape::detail {

ValueId ModelDecoder::add_value(std::string_view name, uint64_t hash, NodeId producer) {
  const ValueId id = next_id(model_.values);
  if (model_.values.push_back({name, producer, graph_})) model_.names.insert(hash + graph_, id);
  return id;
}

// An input and an initializer may be one value.
ValueId ModelDecoder::define_source(std::string_view name, std::string_view what) {
  if (name.empty()) refuse({what, " of ", describe_graph(graph_), " has no name"});
  const uint64_t hash = model_.hash(name);
  const ValueId known = model_.find_value(graph_, name, hash);
  if (known != none) return known;
  is_input_.push_back(false);
  return add_value(name, hash, none);
}

ValueId ModelDecoder::define_output(std::string_view name, NodeId producer) {
  const uint64_t hash = model_.hash(name);
  const ValueId known = model_.find_value(graph_, name, hash);
  if (known == none) return add_value(name, hash, producer);
  if (!ok()) return none;
  if (may_repeat(known, producer)) return repeat_constant(known, producer);
  const ValueRecord& other = model_.values[known];
  const std::string_view source = other.initializer ? "an initializer" : "an input";
  const std::string_view first = other.producer == none ? source : describe_node(other.producer);
  refuse({"'", name, "' has two producers: ", first, " and ", describe_node(producer)});
  return none;
}

// Most inputs are the output of the node before, which is quicker to compare than to hash.
ValueId ModelDecoder::find_recent_or_local(std::string_view name) const {
  const ValueId end = next_id(model_.values);
  if (end > first_value_ && same_text(model_.values.back().name, name)) return end - 1;
  return model_.find_value(graph_, name);
}

// Exporters tend to list value_info in the order of the values.
ValueId ModelDecoder::find_declared(std::string_view name, ValueId previous) const {
  const ValueId next = previous == none ? first_value_ : previous + 1;
  if (next >= first_value_ && next < model_.values.size() && same_text(model_.values[next].name, name)) return next;
  NodeId user = none;
  return find_in_scope(name, user);
}

// `user` becomes the node through which the value's own graph uses it.
ValueId ModelDecoder::find_in_scope(std::string_view name, NodeId& user) const {
  const uint64_t hash = model_.hash(name);
  for (GraphId graph = graph_; graph != none; graph = model_.layouts[graph].parent) {
    const ValueId id = model_.find_value(graph, name, hash);
    if (id != none) return id;
    user = model_.graphs[graph].owner;
  }
  return none;
}

// Also notes what the use means for the order of nodes. `user` is none for a graph's output.
ValueId ModelDecoder::resolve(std::string_view name, NodeId user) {
  const ValueId id = find_in_scope(name, user);
  if (id == none || user == none) return id;
  const ValueRecord& value = model_.values[id];
  if (value.producer == none) return id;
  if (value.producer >= user) in_order_ = false;
  if (value.graph != graph_) node_dependencies_.add(user, value.producer);
  return id;
}

}  // namespace symshape::detail
