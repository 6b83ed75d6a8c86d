#include "fold/equivalents.hpp"

#include <algorithm>

#include "fold/idle_nodes.hpp"
#include "fold/operands.hpp"
#include "fold/size_maker.hpp"

namespace symshape::detail {

bool Equivalents::find() {
  for (ValueId id = 0; id < model_.values.size(); ++id) stand_ins_.push_back(id);
  numbers_.append(stand_ins_);
  is_remade_.resize(model_.values.size());
  is_origin_in_use_.resize(model_.values.size());
  substitutes_.resize(model_.links.size());
  if (!arena_.failed()) visit_graph(main_graph);
  return !arena_.failed();
}

void Equivalents::visit_graph(GraphId graph) {
  const GraphRecord& record = model_.graphs[graph];
  for (const std::span<const ValueId> given : {record.inputs, record.initializers}) {
    for (const ValueId id : given) {
      note_origins(id);
      const SizeTensor* tensor = facts_.tensor_of(id);
      is_remade_[id] = tensor && tensor->is_constant;
      if (model_.values[id].initializer && (graph == main_graph || given.data() != record.inputs.data()))
        numbers_[id] = reals_.first_equal(id);
      if (tensor && !tensor->is_constant && may_stand_in(id)) first_equal_.add_first(graph, tensor, id);
    }
  }
  for (const NodeId node : record.nodes) {
    if (!arena_.failed()) visit_node(node);
  }
}

void Equivalents::visit_node(NodeId id) {
  const NodeRecord& node = model_.nodes[id];
  for (size_t i = 0; i < node.input_count; ++i) rewrite_.set_operand(id, i, stand_in(model_.inputs_of(node)[i]));
  model_.for_each_subgraph(node, [&](GraphId graph) { visit_graph(graph); });

  bool needs_node = false;
  for (const ValueId output : model_.outputs_of(node)) {
    if (output == none) continue;
    const SizeTensor* tensor = facts_.tensor_of(output);
    is_remade_[output] = tensor && can_remake(*tensor, node.graph);
    needs_node = needs_node || !is_remade_[output];
  }
  if (!needs_node) return;
  if (const Ref same = find_single_stand_in(id); may_stand_in(same)) {
    stand_ins_[model_.outputs_of(node)[0]] = same;
  } else {
    skip_needless_operands(id);
    ease_operands(id);
    merge(id);
  }
  for (const ValueId output : model_.outputs_of(node)) {
    if (output != none) note_origins(output);
  }
}

// Elements count too: those of an input that have names, and those that the opset cannot spell.
void Equivalents::note_origins(ValueId value) {
  const SizeTensor* sizes = facts_.tensor_of(value);
  if (!sizes || sizes->dtype != DataType::int64 || sizes->dims.size() > 1 || is_remade_[value])
    sizes = facts_.shape_of(value);
  const Ref source = stand_ins_[value];
  if (!sizes || sizes->is_constant || !may_stand_in(source) || !rewrite_.is_original(source)) return;
  for (const Expr size : sizes->elements) {
    if (!size.constant()) origins_.add_first(model_.values[value].graph, size.node(), source);
  }
}

bool Equivalents::can_remake(const SizeTensor& tensor, GraphId graph) {
  constexpr int64_t opset_with_integer_operands = 7;
  if (tensor.is_constant) return true;
  if (!remakes_sizes_ || facts_.opset < opset_with_integer_operands) return false;
  return std::ranges::all_of(tensor.elements, [&](Expr element) { return can_remake(element, graph); });
}

bool Equivalents::can_remake(Expr formula, GraphId graph) {
  if (formula.constant() || remakeable_.find(graph, formula.node())) return true;
  Vec<SymbolId> symbols(arena_);
  facts_.algebra.collect_symbols(facts_.algebra.polish(formula), symbols);
  Vec<Ref> origins(arena_);
  for (const SymbolId symbol : symbols) {
    const Ref* origin = origins_.find(graph, facts_.algebra.simplify(facts_.algebra.symbol_expr(symbol)).node());
    if (origin) origins.push_back(*origin);
  }
  if (origins.size() < symbols.size() || !can_spell(facts_, formula)) {
    const Ref* origin = origins_.find(graph, formula.node());
    if (!origin) return false;
    origins.clear();
    origins.push_back(*origin);
  }
  for (const Ref origin : origins) is_origin_in_use_[origin] = true;
  remakeable_.add(graph, formula.node(), true);
  return true;
}

// For a node with one output: an equal size tensor, a constant, or the operand that it hands on.
Ref Equivalents::find_single_stand_in(NodeId id) {
  const NodeRecord& node = model_.nodes[id];
  const ValueId output = node.output_count == 1 ? model_.outputs_of(node)[0] : none;
  if (output == none) return none;
  if (const SizeTensor* tensor = facts_.tensor_of(output)) {
    if (const Ref* first = first_equal_.find(node.graph, tensor)) return *first;
    if (may_stand_in(output)) first_equal_.add(node.graph, tensor, output);
  }
  if (const Ref constant = reals_.fold(output); constant != none) return constant;
  return find_handed_on(rewrite_, id);
}

void Equivalents::skip_needless_operands(NodeId id) {
  for (size_t i = 0; i < rewrite_.operands(id).size(); ++i) {
    for (Ref earlier = find_before_broadcast(rewrite_, id, i); may_stand_in(earlier);
         earlier = find_before_broadcast(rewrite_, id, i))
      rewrite_.set_operand(id, i, earlier);
  }
  join_views(rewrite_, id);
}

void Equivalents::ease_operands(NodeId id) {
  const NodeRecord& node = model_.nodes[id];
  const std::string_view op = facts_.standard_op(node);
  if (op == "Split") drop_equal_lengths(facts_, rewrite_, id);
  if (Vec<double> scales(arena_); op == "Resize" && find_scales(facts_, id, scales)) {
    const int64_t rank = std::ssize(scales);
    rewrite_.set_operand(id, 2, reals_.make(node.graph, DataType::float32, {&rank, 1}, scales));
    rewrite_.set_operand(id, 3, none);
  }
  for (size_t i = 1; i < node.input_count && i <= 2; ++i) {
    const ValueId given = model_.inputs_of(node)[i];
    const SizeTensor* own = facts_.tensor_of(given);
    if (given == none || facts_.is_default(given) || (own && own->is_constant)) continue;
    Vec<const SizeTensor*> found(arena_);
    find_substitutes(facts_, id, i, found);
    for (size_t at = found.size(); at-- > 0;) {
      if (found[at] == own || !can_remake(*found[at], node.graph)) found.erase(at);
    }
    substitutes_[node.first_link + i] = arena_.copy(found.view());
  }
}

// Runtimes find a quantised operator by the DequantizeLinear nodes that serve it alone.
bool Equivalents::is_mergeable(const NodeRecord& node) const {
  const std::string_view op = facts_.standard_op(node);
  return !op.empty() && op != "QuantizeLinear" && op != "DequantizeLinear" && !model_.has_subgraph(node) &&
         !facts_.traits_of(node).has(OperatorTraits::random);
}

// Nodes with the same words give the same outputs.
void Equivalents::describe(NodeId id, Vec<uint64_t>& words) {
  const NodeRecord& node = model_.nodes[id];
  const auto add_tensor = [&](const SizeTensor& tensor) { words.push_back(uint64_t{1} << 32 | tensor.id); };
  words.push_back(node.op);
  const std::string_view op = facts_.standard_op(node);
  // However a target is written, the result's shape says all.
  const SizeTensor* shape = (op == "Reshape" || op == "Expand") && node.output_count == 1
                                ? facts_.shape_of(model_.outputs_of(node)[0])
                                : nullptr;
  for (size_t i = 0; i < node.input_count && (!shape || i == 0); ++i) {
    const Ref operand = rewrite_.operands(id)[i];
    const std::span<const SizeTensor* const> others = substitutes(id, i);
    const SizeTensor* tensor = others.empty() ? facts_.tensor_of(operand) : others[0];
    if (tensor) add_tensor(*tensor);
    if (!tensor) words.push_back(rewrite_.is_original(operand) ? numbers_[operand] : operand);
  }
  words.push_back(UINT64_MAX);
  if (shape) return add_tensor(*shape);
  for (const ValueId output : model_.outputs_of(node)) words.push_back(output == none);
  words.push_back(UINT64_MAX);
  for (const AttributeId attribute : model_.attributes_of(node)) words.push_back(attribute);
}

void Equivalents::merge(NodeId id) {
  const NodeRecord& node = model_.nodes[id];
  if (!is_mergeable(node)) return;
  Vec<uint64_t> words(arena_);
  describe(id, words);
  uint64_t hash = 0;
  for (const uint64_t word : words) hash = mix(hash, word);
  for (GraphId graph = node.graph; graph != none && !arena_.failed(); graph = model_.layouts[graph].parent) {
    const Description* earlier = nodes_.find(mix(hash, uint64_t{graph}), [&](const Description& other) {
      return model_.nodes[other.node].graph == graph && same_items(other.words, words.view());
    });
    if (!earlier) continue;
    for (size_t i = 0; i < node.output_count; ++i) {
      const ValueId same = model_.outputs_of(model_.nodes[earlier->node])[i];
      if (may_stand_in(same)) stand_ins_[model_.outputs_of(node)[i]] = same;
    }
    return;
  }
  nodes_.insert(mix(hash, uint64_t{node.graph}), {arena_.copy(words.view()), id});
}

}  // namespace symshape::detail
