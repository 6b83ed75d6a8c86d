#include "fold/size_facts.hpp"

#include "fold/open_dims.hpp"
#include "registry/row.hpp"

namespace symshape::detail {

SizeFacts::SizeFacts(const Results& inferred, Arena& scratch) : results(inferred), arena(scratch) {
  for (const OpsetRecord& import : model.opsets) {
    if (import.domain == onnx_domain) opset = import.version;
  }
  tensor_of_value_.resize(model.values.size());
  shape_of_type_.resize(results.types.size());
  for (OperatorId op = 0; op < model.operators.size(); ++op) traits_.push_back(results.traits_of(op));
  find_defaults();
  find_shadowed();
  find_open_dims(results, is_open_);
}

void SizeFacts::find_defaults() {
  if (model.ir_version < 4 || !is_default_.resize(model.values.size())) return;
  for (const ValueId id : model.graphs[main_graph].inputs) {
    if (!results.is_initialized(id) || std::exchange(is_default_[id], true)) continue;
    default_tensors_.insert(mix(0, model.values[id].initializer), model.values[id].initializer);
  }
}

void SizeFacts::find_shadowed() {
  if (model.graphs.size() == 1 || !is_shadowed_.resize(model.values.size())) return;
  for (const ValueRecord& value : model.values) {
    if (value.graph == main_graph) continue;
    const uint64_t hash = model.hash(value.name);
    for (GraphId outer = model.layouts[value.graph].parent; outer != none; outer = model.layouts[outer].parent) {
      if (const ValueId hidden = model.find_value(outer, value.name, hash); hidden != none) is_shadowed_[hidden] = true;
    }
  }
}

const TypeNode* SizeFacts::type_of(ValueId value) const {
  if (value >= model.values.size() || !results.may_run(model.values[value].graph)) return nullptr;
  if (is_open(value)) return nullptr;
  // A constant would tell a loader as much as the annotation that was withheld from it.
  return value < results.is_withheld.size() && results.is_withheld[value] ? nullptr : results.type_of(value);
}

const SizeTensor* SizeFacts::shape_of(ValueId value) {
  const TypeNode* type = type_of(value);
  if (!type || type->kind != TypeKind::tensor || !type->has_rank || type->id >= shape_of_type_.size()) return nullptr;
  if (!shape_of_type_[type->id]) shape_of_type_[type->id] = vector(type->dims);
  return shape_of_type_[type->id];
}

const SizeTensor* SizeFacts::tensor_of(ValueId value) {
  if (value >= tensor_of_value_.size()) return nullptr;
  if (!tensor_of_value_[value]) tensor_of_value_[value] = read_tensor(value);
  return *tensor_of_value_[value];
}

const SizeTensor* SizeFacts::read_tensor(ValueId value) {
  const TypeNode* type = type_of(value);
  if (!type || type->kind != TypeKind::tensor || !type->has_rank || is_default(value)) return nullptr;
  if (type->dtype != DataType::int64 && type->dtype != DataType::int32 && type->dtype != DataType::boolean)
    return nullptr;
  // Only a default that inference has read is among the listed assumptions.
  const Contents* contents = results.values[value]->contents;
  const TensorRecord* unread = contents ? contents->unread : nullptr;
  if (unread && default_tensors_.find(mix(0, unread), [&](const TensorRecord* other) { return other == unread; }))
    return nullptr;

  const std::span<const Expr> elements = results.elements_of(value);
  if (!std::cmp_equal(elements.size(), count_up_to(type->dims, most_folded_elements(type->dtype)))) return nullptr;
  Vec<int64_t> dims(arena);
  for (const Expr dim : type->dims) dims.push_back(dim.constant().value_or(0));
  return tensor(type->dtype, dims, elements);
}

const SizeTensor* SizeFacts::tensor(DataType dtype, std::span<const int64_t> dims, std::span<const Expr> elements) {
  Vec<Expr> simple(arena);
  uint64_t hash = static_cast<uint64_t>(dtype);
  bool is_constant = true;
  for (const int64_t dim : dims) hash = mix(hash, static_cast<uint64_t>(dim));
  for (const Expr element : elements) {
    const Expr formula = algebra.simplify(element);
    if (!formula.known() || !simple.push_back(formula)) return nullptr;
    hash = mix(hash, formula.node());
    is_constant = is_constant && formula.constant();
  }
  const auto* found = tensors_.find(hash, [&](const SizeTensor* other) {
    return other->dtype == dtype && same_items(other->dims, dims) && same_items(other->elements, simple.view());
  });
  if (found) return *found;
  const auto id = static_cast<uint32_t>(tensors_.size());
  const SizeTensor* made = arena.make<SizeTensor>(dtype, arena.copy(dims), arena.copy(simple.view()), is_constant, id);
  return !arena.failed() && tensors_.insert(hash, made) ? made : nullptr;
}

const SizeTensor* SizeFacts::vector(std::span<const Expr> elements, DataType dtype) {
  const int64_t length = std::ssize(elements);
  return tensor(dtype, {&length, 1}, elements);
}

const SizeTensor* SizeFacts::single(Expr element, bool is_vector) {
  return is_vector ? vector({&element, 1}) : tensor(DataType::int64, {}, {&element, 1});
}

// ONNX Runtime has no Identity for elements of less than a byte.
bool SizeFacts::identity_takes(ValueId value) const {
  constexpr int64_t opset_with_sequences = 14;
  constexpr int64_t opset_with_optionals = 16;
  const TypeNode* type = results.type_of(value);
  if (type && type->kind == TypeKind::tensor) return bits_of(type->dtype) == 0 || bits_of(type->dtype) >= 8;
  return opset >= (type && type->kind == TypeKind::sequence ? opset_with_sequences : opset_with_optionals);
}

std::string_view SizeFacts::standard_op(const NodeRecord& node) const {
  const OperatorRecord& op = model.operators[node.op];
  return op.domain == onnx_domain && results.has_built_in_rule[node.op] ? op.name : std::string_view();
}

}  // namespace symshape::detail
