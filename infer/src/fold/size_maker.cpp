// What a graph has so far, and how a way adds to that.
#include "fold/size_maker.hpp"

namespace symshape::detail {

void SizeMaker::offer_value(ValueId value) {
  if (!stays_.resize(model_.values.size()) || facts_.is_shadowed(value)) return;
  stays_[value] = true;
  const SizeTensor* tensor = facts_.tensor_of(value);
  if (!tensor || (tensor->is_constant && !rewrite_.is_constant(value))) return;
  const ValueRecord& record = model_.values[value];
  note_at_hand(*tensor, record.graph, value);
  if (record.producer != none || record.graph == main_graph || !tensor->dims.empty()) return;
  const std::optional<SymbolId> symbol = algebra_.as_symbol(tensor->elements[0]);
  if (symbol && !tensor->elements[0].is_closed() && (*symbol < is_counter_.size() || is_counter_.resize(*symbol + 1)))
    is_counter_[*symbol] = true;
}

void SizeMaker::offer_shape(ValueId value, ValueId source) {
  const SizeTensor* shape = facts_.shape_of(value);
  const GraphId graph = model_.values[value].graph;
  if (shape && !shape->is_constant && !facts_.is_shadowed(source) && shapes_.add_first(graph, shape, source))
    note_holder(*shape, graph);
}

void SizeMaker::offer_node(ValueId value) {
  const SizeTensor* tensor = facts_.tensor_of(value);
  const ValueRecord& record = model_.values[value];
  if (!tensor || model_nodes_.find_in(record.graph, tensor)) return;
  const NodeRecord& node = model_.nodes[record.producer];
  const std::string_view op = facts_.standard_op(node);
  if (op.empty() || node.output_count != 1 || model_.has_subgraph(node) || facts_.is_shadowed(value)) return;
  model_nodes_.add(record.graph, tensor, value);
  if (tensor->is_constant && op == "Constant" && !rewrite_.takes_initializers(record.graph))
    note_at_hand(*tensor, record.graph, value);

  const bool is_arithmetic =
      op == "Add" || op == "Sub" || op == "Mul" || op == "Div" || op == "Mod" || op == "Min" || op == "Max";
  if (is_arithmetic && node.input_count == 2 && node.attribute_count == 0 && tensor->elements.size() == 1 &&
      tensor->dtype == DataType::int64 && !tensor->is_constant)
    arithmetic_.add_first(record.graph, tensor->elements[0].node(), record.producer);
}

void SizeMaker::expect(const SizeTensor& tensor) {
  if (tensor.id < is_expected_.size() || is_expected_.resize(size_t{tensor.id} + 1)) is_expected_[tensor.id] = true;
}

void SizeMaker::note_holder(const SizeTensor& vector, GraphId graph) {
  for (const Expr element : vector.elements) {
    if (element.constant()) continue;
    Holders* const* own = holders_.find_in(graph, element.node());
    Holders* holders = own ? *own : nullptr;
    if (!holders) {
      Holders* const* outer = holders_.find(graph, element.node());
      if (!outer) known_sizes_.push_back(element);
      holders = arena_.make<Holders>(outer ? **outer : Holders());
      if (!holders) return;
      holders_.add(graph, element.node(), holders);
    }
    if (holders->last && holders->last->vector == &vector) continue;
    if (const Holder* holder = arena_.make<Holder>(&vector, holders->last)) holders->last = holder;
    if (!holders->first) holders->first = holders->last;
  }
}

void SizeMaker::note_at_hand(const SizeTensor& tensor, GraphId graph, Ref ref) {
  if (ref == none || (tensor.is_constant ? at_hand_.find_in(graph, &tensor) : at_hand_.find(graph, &tensor))) return;
  at_hand_.add(graph, &tensor, ref);
  if (tensor.is_constant || tensor.dtype != DataType::int64) return;
  if (tensor.dims.size() == 1) note_holder(tensor, graph);
  if (tensor.dims.empty()) known_sizes_.push_back(tensor.elements[0]);
}

bool SizeMaker::is_at_hand(const SizeTensor& tensor, GraphId graph) const {
  return tensor.is_constant || at_hand_.find(graph, &tensor);
}

ValueId SizeMaker::namesake_of(const SizeTensor& tensor, GraphId graph) const {
  const ValueId* found = model_nodes_.find_in(graph, &tensor);
  return found ? *found : none;
}

// Each graph has its own, since a loader's shape inference does not look at the constants of the graphs around it.
Ref SizeMaker::take_constant(const SizeTensor& tensor, GraphId graph) {
  if (const Ref* found = at_hand_.find_in(graph, &tensor)) return *found;
  Vec<int64_t> numbers(arena_);
  for (const Expr element : tensor.elements) numbers.push_back(element.constant().value_or(0));
  const Ref ref = rewrite_.add({.graph = graph,
                                .dtype = tensor.dtype,
                                .dims = tensor.dims,
                                .integers = numbers,
                                .namesake = namesake_of(tensor, graph)});
  note_at_hand(tensor, graph, ref);
  return ref;
}

Ref SizeMaker::take(const Way& way, GraphId graph) {
  if (way.existing != none) return way.existing;
  if (way.result->is_constant) return take_constant(*way.result, graph);
  if (const Ref* found = at_hand_.find(graph, way.result)) return *found;

  Vec<Ref> operands(arena_);
  for (const Way* operand : way.operands) operands.push_back(operand ? take(*operand, graph) : none);
  if (arena_.failed()) return none;
  if (const Ref* made_on_the_way = at_hand_.find(graph, way.result)) return *made_on_the_way;
  Ref ref = way.kept;
  if (way.kept != none) {
    for (size_t i = 0; i < operands.size(); ++i) rewrite_.set_operand(model_.values[way.kept].producer, i, operands[i]);
  } else {
    ref = rewrite_.add({.graph = graph,
                        .op = way.op,
                        .operands = operands,
                        .attributes = {way.attributes[0], way.attributes[1]},
                        .namesake = namesake_of(*way.result, graph)});
  }
  note_at_hand(*way.result, graph, ref);
  return ref;
}

}  // namespace symshape::detail
