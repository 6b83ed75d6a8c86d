#include "engine/equal_nodes.hpp"

#include <algorithm>

#include "registry/families.hpp"
#include "registry/traits.hpp"

namespace symshape::detail {
namespace {

constexpr int deepest_comparison = 16;
constexpr uint32_t most_compared_links = 32;

}  // namespace

// A subgraph or a function may hide a random operator, and another domain's operator may keep state.
bool EqualNodes::is_deterministic(const NodeRecord& node) const {
  const OperatorRecord& op = model_.operators[node.op];
  if (op.domain != onnx_domain || !results_.has_built_in_rule[node.op]) return false;
  for (const AttributeId id : model_.attributes_of(node)) {
    const AttributeKind kind = model_.attributes[id].kind;
    if (kind == AttributeKind::graph || kind == AttributeKind::graphs) return false;
  }
  return !traits_of(op.domain, op.name).has(OperatorTraits::random);
}

// The inputs of both have their numbers.
bool EqualNodes::are_equal(const NodeRecord& a, const NodeRecord& b) const {
  const auto is_same_value = [&](ValueId x, ValueId y) {
    return x == none || y == none ? x == y : numbers_[x] == numbers_[y];
  };
  const auto is_as_present = [](ValueId x, ValueId y) { return (x == none) == (y == none); };
  return a.op == b.op && same_items(model_.attributes_of(a), model_.attributes_of(b)) &&
         std::ranges::equal(model_.inputs_of(a), model_.inputs_of(b), is_same_value) &&
         std::ranges::equal(model_.outputs_of(a), model_.outputs_of(b), is_as_present);
}

ValueId EqualNodes::number_of(ValueId id, int depth) {
  if (id == none) return none;
  if (numbers_[id] != none) return numbers_[id];
  numbers_[id] = id;
  const NodeId producer = model_.values[id].producer;
  const NodeId first = producer == none || depth == deepest_comparison ? none : representative(producer, depth + 1);
  if (first == none) return id;
  const std::span<const ValueId> outputs = model_.outputs_of(model_.nodes[producer]);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == id) numbers_[id] = model_.outputs_of(model_.nodes[first])[i];
  }
  return numbers_[id];
}

NodeId EqualNodes::representative(NodeId id, int depth) {
  const NodeRecord& node = model_.nodes[id];
  const uint64_t links = uint64_t{node.input_count} + node.output_count + node.attribute_count;
  if (links > most_compared_links || !is_deterministic(node) || !numbers_.resize(model_.values.size(), none))
    return none;
  uint64_t hash = mix(uint64_t{node.op}, links);
  for (const ValueId input : model_.inputs_of(node)) hash = mix(hash, uint64_t{number_of(input, depth)});
  for (const ValueId output : model_.outputs_of(node)) hash = mix(hash, uint64_t{output == none});
  for (const AttributeId attribute : model_.attributes_of(node)) hash = mix(hash, uint64_t{attribute});
  const NodeId* found = representatives_.find(hash, [&](NodeId other) { return are_equal(model_.nodes[other], node); });
  if (found) return *found;
  representatives_.insert(hash, id);
  return id;
}

}  // namespace symshape::detail
