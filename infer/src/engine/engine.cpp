#include "engine/engine.hpp"

#include <algorithm>

#include "context/context.hpp"
#include "engine/calls.hpp"
#include "engine/declarations.hpp"
#include "engine/imports.hpp"
#include "engine/input_symbols.hpp"
#include "engine/naming_faults.hpp"
#include "engine/trust.hpp"
#include "registry/machinery.hpp"

namespace symshape::detail {
namespace {

constexpr uint64_t visits_for_each_node = 16;
constexpr uint64_t least_spare_visits = 4096;
constexpr int most_passes = 4;

// The other conditions are found anew in each pass.
bool binds_the_inputs(const Condition& condition) {
  return condition.is_requirement() && condition.content_branches == 0 &&
         std::ranges::all_of(condition.clause, &Expr::is_closed, &Relation::value);
}

uint64_t visits_to_enter(const GraphRecord& graph) {
  return graph.nodes.size() + graph.initializers.size() + graph.inputs.size() + graph.outputs.size() / 8 + 1;
}

// A node with very many operands or attributes, or with very long ones, counts as several.
uint64_t further_visits(const ModelData& model, const NodeRecord& node) {
  uint64_t items = uint64_t{node.input_count} + node.output_count + node.attribute_count;
  for (const AttributeId id : model.attributes_of(node)) {
    const AttributeRecord& attribute = model.attributes[id];
    items += (attribute.integers().size() + attribute.reals().size()) / 4;
    for (const std::string_view text : attribute.strings()) items += 1 + text.size() / 16;
  }
  return items / 8;
}

// A short bias has contents, since it might be a scale. Most operators never look, and then only its type counts.
bool is_unread_weight(const InferredValue* value) {
  return value && value->contents && value->contents->unread && value->cause == none && is_real(value->type->dtype);
}

}  // namespace

Engine& Engine::of(const Context& op) { return op.engine_; }

void Engine::prepare() {
  values.resize(model.values.size());
  dispatch_.resize(model.operators.size());
  if (!stopped()) abort(bind_inputs(*this));
  given_facts = algebra.mark();
  results.has_built_in_rule.resize(model.operators.size());
}

Status Engine::run() {
  prepare();
  const Ledger::Mark start = ledger.mark();
  if (!stopped()) run_pass();
  for (int pass = 1; pass < most_passes && !stopped() && ledger.error_count() == 0; ++pass) {
    if (ledger.requirement_count() <= std::exchange(requirements_when_undecided_, SIZE_MAX)) break;
    ledger.start_again(start);
    const Ledger::Mark known = ledger.mark();
    last_pass_values_.clear();
    last_pass_values_.append(values);
    run_pass();
    if (std::ranges::none_of(ledger.conditions_since(known), binds_the_inputs)) break;
  }
  report_naming_faults(*this);
  warn_of_imports(*this);
  return status();
}

void Engine::run_pass() {
  visits_left_ = options.limits.node_visits + visits_for_each_node * model.nodes.size();
  forks.spare_visits_ = least_spare_visits + visits_for_each_node * model.nodes.size();
  forks.pending_ = nullptr;
  cache_.open_scope();
  run_graph(main_graph);
  cache_.close_scope();
}

bool Engine::may_enter(GraphId graph) const {
  return depth_ < options.limits.nesting && visits_to_enter(model.graphs[graph]) <= visits_left_;
}

bool Engine::run_nested(GraphId graph) {
  if (!may_enter(graph)) return false;
  visits_left_ -= visits_to_enter(model.graphs[graph]);
  ++depth_;
  run_graph(graph);
  --depth_;
  return !stopped();
}

void Engine::run_graph(GraphId graph) {
  const GraphRecord& record = model.graphs[graph];
  if (!call) ledger.add_inferred_graph(graph);
  set_initializers(record);
  // A function's declarations cannot hold for every call.
  std::optional<GapFiller> filler;
  if (trusts_declarations && !call) filler.emplace(*this);
  const uint32_t outer_run = std::exchange(graph_run_, ++graph_run_count_);
  Fork* open = std::exchange(forks.pending_, nullptr);
  for (size_t i = 0; i < record.nodes.size() && !stopped(); ++i) {
    run_node(record.nodes[i]);
    Fork* left = links_forks && forks.pending_ && !stopped() ? forks.settle(record.nodes.subspan(i)) : nullptr;
    if (!open) open = left;
    if (filler) filler->fill_outputs(record.nodes[i]);
  }
  forks.pending_ = open;
  graph_run_ = outer_run;
}

void Engine::set_initializers(const GraphRecord& graph) {
  // An input's default is a value of its own, so that the report can tell whether it was read.
  for (const ValueId id : model.ir_version >= 4 ? graph.inputs : std::span<const ValueId>()) {
    if (!values[id] && model.values[id].initializer) values[id] = constant(*model.values[id].initializer);
  }
  for (const ValueId id : graph.initializers) {
    // A subgraph's input keeps what its node gave it, and a constant is the same in every pass.
    if (values[id]) continue;
    values[id] = shared_constant(*model.values[id].initializer);
    if (!values[id]) abort({Code::invalid_model, {"initializer '", model.values[id].name, "' has a negative dim"}});
  }
}

void Engine::count_visits(NodeId id, uint64_t least) {
  const uint64_t visits = least + further_visits(model, model.nodes[id]);
  visits_left_ -= visits < visits_left_ ? visits : visits_left_;
}

void Engine::run_node(NodeId id) {
  const NodeRecord& node = model.nodes[id];
  if (depth_ > 0) count_visits(id, 0);
  NodeCache::Key key;
  const bool has_key = make_key(node, key);
  const InferredValue* const* remembered = has_key ? cache_.find(key) : nullptr;
  if (!remembered && dispatch_[node.op].has_made_symbols) {
    if (NodeCache::Key shared; make_sharing_key(id, shared)) remembered = cache_.find(shared);
  }
  if (!remembered) {
    run_rule(id, has_key ? &key : nullptr);
    return;
  }
  for (const ValueId output : model.outputs_of(node)) {
    if (output != none) values[output] = *remembered;
    ++remembered;
  }
}

bool Engine::make_key(const NodeRecord& node, NodeCache::Key& key) const {
  if (size_t{node.input_count} + 2 * size_t{node.attribute_count} + 2 > NodeCache::Key::capacity) return false;
  key.add(node.op);
  key.add(node.output_count << 16 | node.attribute_count << 8 | node.input_count);
  for (const ValueId output : model.outputs_of(node)) {
    if (output == none) return false;
  }
  for (const ValueId input : model.inputs_of(node)) {
    const InferredValue* value = input == none ? nullptr : values[input];
    const bool counts_by_type = is_unread_weight(value) && !dispatch_[node.op].reads_weights;
    key.add(counts_by_type ? reinterpret_cast<uintptr_t>(value->type) + 1 : reinterpret_cast<uintptr_t>(value));
  }
  for (const AttributeId attribute : model.attributes_of(node)) {
    key.add(attribute);
    if (call) key.add(resolve(attribute));
  }
  return node.output_count < 1U << 16;
}

// A new symbol stands for a size of these very values, so only an equal node in this run of the graph may share it.
bool Engine::make_sharing_key(NodeId id, NodeCache::Key& key) {
  const NodeId representative = equal_nodes_.representative(id);
  key.add(none);  // no operator's id
  key.add(representative);
  key.add(graph_run_);
  return representative != none;
}

size_t Engine::count_unread_weights(const NodeRecord& node) const {
  size_t count = 0;
  for (const ValueId input : model.inputs_of(node)) count += input != none && is_unread_weight(values[input]) ? 1U : 0U;
  return count;
}

void Engine::run_rule(NodeId id, const NodeCache::Key* key) {
  const NodeRecord& node = model.nodes[id];
  const auto symbols = static_cast<SymbolId>(algebra.symbol_count());
  const Fork::Start start{ledger.mark(), algebra.mark(), symbols, requirements_when_undecided_};

  const size_t weights = key && !dispatch_[node.op].reads_weights ? count_unread_weights(node) : 0;

  const Signature* signature = find_signature(node);
  Context op(*this, id, signature ? *signature : any_signature);
  if (signature) {
    if (op.usable()) signature->row->rule(op);
  } else if (model.operators[node.op].function != none && !may_hide_a_kernel(model.operators[node.op].domain)) {
    call_function(op);
  } else {
    use_declarations(op);
  }
  const std::span<const InferredValue* const> inferred = op.finish();
  if (stopped()) return;

  const std::span<const ValueId> outputs = model.outputs_of(node);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == none) continue;
    values[outputs[i]] = inferred[i];
    if (depth_ == 0 && outputs[i] < last_pass_values_.size()) recall_dims(outputs[i]);
  }
  if (links_forks && forks.pending_) forks.adopt(start, inferred);
  if (weights > 0) {
    bool was_used = count_unread_weights(node) != weights;
    for (const InferredValue* output : inferred) was_used = was_used || output->contents;
    dispatch_[node.op].reads_weights |= was_used;
    if (was_used) key = nullptr;
  }
  // A fork that is still open must be inferred again under each of its sides.
  if (forks.pending_ || ledger.error_count() != start.ledger.errors) return;
  if (algebra.symbol_count() == symbols) {
    if (key && op.is_repeatable()) cache_.remember(*key, inferred);
  } else if (NodeCache::Key shared; make_sharing_key(id, shared)) {
    dispatch_[node.op].has_made_symbols = true;
    cache_.remember(shared, inferred);
  }
}

// Each pass makes new opaque symbols, which would lack the sizes that later nodes gave to the old ones.
void Engine::recall_dims(ValueId id) {
  const std::span<const Expr> dims = values[id]->type->dims;
  const InferredValue* old = last_pass_values_[id];
  for (size_t axis = 0; old && old->type->dims.size() == dims.size() && axis < dims.size(); ++axis) {
    const Expr size = algebra.simplify(old->type->dims[axis]);
    if (!dims[axis].is_closed() && size.constant()) algebra.assume(equal(dims[axis], size));
  }
}

const Signature* Engine::find_signature(const NodeRecord& node) {
  const OperatorRecord& op = model.operators[node.op];
  Dispatch& dispatch = dispatch_[node.op];
  if (!dispatch.resolved) {
    // A model's own function defines its operator, except in the standard domain, where runtimes use their kernels.
    const bool is_own = op.function != none && op.domain != onnx_domain;
    const int64_t opset = opset_in_force(op);
    dispatch.signature = registry_.find(op.domain, op.name, opset, !is_own);
    dispatch.resolved = true;
    results.has_built_in_rule[node.op] = dispatch.signature && !registry_.is_custom(op.domain, op.name, opset);
  }
  if (dispatch.signature || op.name != "ATen") return dispatch.signature;
  for (const AttributeId id : model.attributes_of(node)) {
    const AttributeId given = model.attributes[id].name == "operator" ? resolve(id) : none;
    if (given == none || model.attributes[given].strings().size() != 1) continue;
    const std::string_view name = model.attributes[given].strings()[0];
    return registry_.find(aten_domain, starts_with(name, "aten::") ? slice(name, 6) : name, 1);
  }
  return nullptr;
}

void Engine::abort(const Status& failure) {
  if (failure_.ok()) failure_ = failure;
}

}  // namespace symshape::detail
