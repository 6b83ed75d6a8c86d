#include "oracle/dataflow.hpp"

#include <algorithm>

namespace symshape::fuzz {
namespace {

template <typename Set>
bool intersect(const Set& a, const Set& b) {
  return std::ranges::any_of(a, [&](const auto& item) { return b.contains(item); });
}

void add_names(std::set<std::string_view>& names, Value input) {
  names.insert(input.name());
  DeclaredType type = input.declared_type();
  while (type.element()) type = type.element();
  for (size_t axis = 0; axis < type.rank().value_or(0); ++axis) {
    if (!type.dim(axis).name.empty()) names.insert(type.dim(axis).name);
  }
}

}  // namespace

Dataflow::Dataflow(const Model& model) {
  for (const Node node : model.graph().nodes()) {
    Step step;
    gather(step, node);
    for (const uint32_t index : step.reads) {
      const Value value = model.value(index);
      if (value.graph() != model.graph() || value.initializer()) continue;
      if (!value.producer()) add_names(step.unknowns, value);
      step.producers.merge(places_of(value.producer()));
    }
    steps_.push_back(std::move(step));
  }
}

void Dataflow::gather(Step& step, Node node) {
  if (!step.nodes.insert(node.index()).second) return;
  for (const Value value : node.inputs()) step.reads.insert(value.index());
  gather(step, node.function().body());
  for (const Attribute attribute : node.attributes()) {
    for (size_t i = 0; attribute.graph(i); ++i) gather(step, attribute.graph(i));
  }
}

void Dataflow::gather(Step& step, Graph graph) {
  for (const Node node : graph.nodes()) gather(step, node);
  for (const Value value : graph.outputs()) step.reads.insert(value.index());
}

Places Dataflow::places_of(Node node) const {
  Places places;
  for (size_t place = 0; place < steps_.size(); ++place) {
    if (steps_[place].nodes.contains(node.index())) places.insert(place);
  }
  return places;
}

Places Dataflow::readers_of(Value value) const {
  Places places;
  for (size_t place = 0; place < steps_.size(); ++place) {
    if (steps_[place].reads.contains(value.index())) places.insert(place);
  }
  return places;
}

Places Dataflow::downstream(Places places) const {
  for (size_t place = 0; place < steps_.size(); ++place) {
    if (intersect(steps_[place].producers, places)) places.insert(place);
  }
  return places;
}

Places Dataflow::connected(Places places) const {
  std::vector<size_t> pending(places.begin(), places.end());
  while (!pending.empty()) {
    const size_t from = pending.back();
    pending.pop_back();
    for (size_t to = 0; to < steps_.size(); ++to) {
      const bool is_joined = steps_[from].producers.contains(to) || steps_[to].producers.contains(from) ||
                             intersect(steps_[from].unknowns, steps_[to].unknowns);
      if (is_joined && places.insert(to).second) pending.push_back(to);
    }
  }
  return places;
}

}  // namespace symshape::fuzz
