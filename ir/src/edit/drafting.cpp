#include "edit/draft.hpp"
#include "wire/onnx_fields.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {

std::string_view string_in(std::string_view message, uint32_t field) {
  std::string_view text;
  for (wire::Reader in(message); in.next();) {
    if (in.key() == wire::delimited(field)) text = in.payload();
  }
  return text;
}

std::string_view initializer_name(std::string_view message, bool sparse) {
  if (!sparse) return string_in(message, fields::tensor::name);
  std::string_view name;
  for (wire::Reader in(message); in.next();) {
    if (in.key() != wire::delimited(fields::sparse_tensor::values)) continue;
    if (const std::string_view stated = string_in(in.payload(), fields::tensor::name); !stated.empty()) name = stated;
  }
  return name;
}

Draft::Draft(const PatchData& edits, std::string_view added, Arena& scratch)
    : patch(edits), model(*edits.model), arena(scratch) {
  for (wire::Reader in(added); in.next();) messages.push_back(in.envelope());
}

Status Draft::make() {
  size_t values = model.values.size() + messages.size();
  for (const NodeEdits* edits : patch.nodes) values -= edits && edits->is_removed && values > 0;
  by_name_.reserve(values);
  if (!model.repeated_constants.empty() && repeated_value_.resize(model.nodes.size(), none)) {
    // A replaced Constant has lost its link to the value, so only its bytes say which that is.
    for (NodeId id = 0; id < model.layouts[main_graph].nodes.end; ++id) {
      const NodeRecord& node = model.nodes[id];
      if (node.output_count != 1 || model.outputs_of(node)[0] != none) continue;
      if (wire::Reader in({node.entry, model.bytes.data() + model.bytes.size()}); in.next()) {
        repeated_value_[id] = model.find_value(main_graph, string_in(in.payload(), fields::node::output));
      }
    }
  }
  if (ok()) draft_root(main_graph);
  for (FunctionId id = 0; id < model.functions.size() && ok(); ++id) {
    functions.push_back(patch.removed_functions[id] ? nullptr : draft_root(model.functions[id].body));
  }
  if (ok()) link();
  if (ok() && has_inlined_) name_values();
  if (ok() && has_inlined_) name_nodes();
  if (ok() && has_inlined_) go_around_bridges();
  if (ok()) order_nodes();
  return arena.failed() ? arena.status() : status_;
}

void Draft::refuse(std::initializer_list<std::string_view> message, Code code) {
  if (ok()) status_ = Status(code, message);
}

std::string_view Draft::describe(const DraftNode& node) {
  if (node.source != none) return arena.copy(std::string_view(Node(&model, node.source).description()));
  Text text(arena);
  text << "an added " << slice(string_in(node.entry.payload, fields::node::op_type), 0, 60) << " node";
  return text.keep();
}

DraftGraph* Draft::new_graph(GraphId source, std::span<const Envelope> parts) {
  DraftGraph* const graph = arena.make<DraftGraph>();
  if (!graph || !graphs_.push_back(graph)) return nullptr;
  graph->source = source;
  graph->parts = source == none ? parts : model.layouts[source].parts;
  graph->home = graph->root = graph;
  const FunctionId function = source == none ? none : model.graphs[source].function;
  graph->is_body = function != none && model.functions[function].body == source;
  return graph;
}

DraftGraph* Draft::draft_root(GraphId source) {
  DraftGraph* const graph = new_graph(source, {});
  if (source == main_graph) main = graph;
  if (graph) fill_graph(*graph);
  return graph;
}

// Only subgraphs and inlined graphs recurse. Each level that is written may hold a call that is not.
void Draft::fill_graph(DraftGraph& graph) {
  const uint32_t limit = model.limits.graph_nesting;
  if (graph.depth > limit || nesting_ / 2 > limit) {
    refuse({"graphs would be nested more than ", Decimal(limit), " deep, the graph_nesting limit"}, Code::limit);
  }
  if (!ok()) return;
  ++nesting_;
  graph.source == none ? fill_from_bytes(graph) : fill_from_model(graph);
  --nesting_;
}

void Draft::fill_from_model(DraftGraph& graph) {
  using Kind = DraftValue::Kind;
  const GraphRecord& record = model.graphs[graph.source];
  const bool is_inlined = graph.home != &graph;
  for (const ValueId id : record.inputs) {
    if (is_inlined || (patch.lists_initializers() && patch.removes(id))) continue;
    define(graph, model.values[id].name, Kind::input);
  }
  for (const ValueId id : record.initializers) {
    if (!patch.removes(id)) define(graph, model.values[id].name, Kind::initializer);
  }
  const IdRange nodes = model.layouts[graph.source].nodes;
  DraftNode** link = &graph.first_in_entry;
  for (NodeId id = nodes.first; id < nodes.end && ok(); ++id) {
    graph.last_node_entry = model.nodes[id].entry;
    if (DraftNode* const node = draft_model_node(graph, id)) *std::exchange(link, &node->next_in_entry) = node;
  }
  add_additions(graph, patch.graphs[graph.source]);
  graph.outputs = arena.make_array<DraftRead>(record.outputs.size());
  for (size_t i = 0; i < graph.outputs.size(); ++i) graph.outputs[i] = read_of(graph, record.outputs[i]);
}

void Draft::fill_from_bytes(DraftGraph& graph) {
  namespace field = fields::graph;
  Vec<DraftRead> outputs(arena);
  DraftNode** link = &graph.first_in_entry;
  for (const Envelope& part : graph.parts) {
    for (wire::Reader in(part.payload); ok() && in.next();) {
      switch (in.field()) {
        case field::node:
          graph.last_node_entry = in.envelope().start;
          if (DraftNode* const node = draft_added_node(graph, in.envelope())) {
            *std::exchange(link, &node->next_in_entry) = node;
          }
          break;
        case field::input:
          define(graph, string_in(in.payload(), fields::value_info::name), DraftValue::Kind::input);
          break;
        case field::initializer:
        case field::sparse_initializer:
          define(graph, initializer_name(in.payload(), in.field() == field::sparse_initializer),
                 DraftValue::Kind::initializer);
          break;
        case field::output:
          outputs.push_back({string_in(in.payload(), fields::value_info::name), &graph});
          if (ok() && outputs.back().name.empty()) refuse({"an output of an added graph has no name"});
          break;
        default: break;
      }
    }
  }
  graph.outputs = arena.copy(outputs.view());
}

void Draft::add_additions(DraftGraph& graph, const GraphEdits& edits) {
  for (const AddedItem* added = edits.initializers.first; added && ok(); added = added->next) {
    define(graph, initializer_name(messages[added->message].payload, false), DraftValue::Kind::initializer);
  }
  for (const AddedItem* added = edits.nodes.first; added && ok(); added = added->next) {
    draft_added_node(graph, messages[added->message]);
  }
}

DraftValue* Draft::define(DraftGraph& graph, std::string_view name, DraftValue::Kind kind) {
  using Kind = DraftValue::Kind;
  if (name.empty()) refuse({"an added input or initializer has no name"});
  if (kind == Kind::initializer && graph.home->is_body) {
    refuse({"a function's body cannot hold the initializer '", abridged(name), "'"});
  }
  DraftValue* const value = arena.make<DraftValue>(name, &graph, kind);
  if (!value || by_name_.add(&graph, name, value)) return values_.add(value);
  DraftValue* const known = find_in(graph, name);
  if (known && ((known->kind == Kind::input && kind == Kind::initializer) ||
                (known->kind == Kind::initializer && kind == Kind::input))) {
    known->kind = Kind::input_with_default;
  } else {
    refuse({"'", abridged(name), "' would be given twice"});
  }
  return known;
}

DraftRead Draft::read_of(const DraftGraph& graph, ValueId value) const {
  if (value == none) return {};
  const DraftGraph* meant = &graph;
  while (meant->source != model.values[value].graph && meant->scope) meant = meant->scope;
  return {model.values[value].name, meant};
}

DraftNode* Draft::new_node(DraftGraph& graph, const Envelope& entry) {
  DraftNode* const node = arena.make<DraftNode>();
  if (!node) return nullptr;
  node->entry = entry;
  node->graph = &graph;
  return node;
}

void Draft::list_node(DraftNode& node) {
  if (nodes_.size() == none) refuse({"the model would have too many nodes"}, Code::limit);
  node.index = static_cast<uint32_t>(nodes_.size());
  nodes_.push_back(&node);
  for (DraftAttribute& attribute : node.attributes) draft_subgraphs(node, attribute);
}

// Null for one that is not written.
DraftNode* Draft::draft_model_node(DraftGraph& graph, NodeId id) {
  const NodeEdits* const edits = patch.nodes[id];
  if (edits && edits->is_removed) return nullptr;
  if (!repeated_value_.empty() && repeated_value_[id] != none && patch.removes(repeated_value_[id])) return nullptr;
  const NodeRecord& record = model.nodes[id];
  wire::Reader in({record.entry, model.bytes.data() + model.bytes.size()});
  DraftNode* const node = in.next() ? new_node(graph, in.envelope()) : nullptr;
  if (!node) return nullptr;
  node->source = id;
  node->name = record.name;
  node->is_edited = edits != nullptr;
  draft_inputs(*node, edits);
  node->outputs = arena.make_array<DraftValue*>(record.output_count);
  for (size_t i = 0; i < node->outputs.size(); ++i) {
    const ValueId output = model.outputs_of(record)[i];
    if (output != none) node->outputs[i] = define(graph, model.values[output].name, DraftValue::Kind::output);
    if (node->outputs[i]) node->outputs[i]->producer = node;
  }
  bool has_plain_attributes = !edits || (edits->inlined == none && !edits->attributes.first);
  for (const AttributeId attribute : model.attributes_of(record)) {
    has_plain_attributes &=
        model.attributes[attribute].graphs().empty() && model.attributes[attribute].reference.empty();
  }
  if (!has_plain_attributes) draft_attributes(*node, edits);
  if (!ok()) return nullptr;
  if (edits && edits->inlined != none) {
    inline_at(*node, edits->inlined);
    return nullptr;
  }
  const OperatorRecord& op = model.operators[record.op];
  if (op.function != none && patch.removed_functions[op.function]) {
    refuse({"function '", slice(op.name, 0, 60), "' is removed, but is still called by ", describe(*node)});
  }
  if (graph.call) require_import(graph, {op.domain, op.opset});
  list_node(*node);
  return node;
}

DraftNode* Draft::draft_added_node(DraftGraph& graph, const Envelope& entry) {
  DraftNode* const node = new_node(graph, entry);
  if (!node) return nullptr;
  Vec<DraftRead> inputs(arena);
  Vec<DraftValue*> outputs(arena);
  for (wire::Reader in(entry.payload); in.next();) {
    if (in.field() == fields::node::name) node->name = in.payload();
    if (in.field() == fields::node::input) inputs.push_back({in.payload(), &graph});
    if (in.field() != fields::node::output) continue;
    DraftValue* const output = in.payload().empty() ? nullptr : define(graph, in.payload(), DraftValue::Kind::output);
    if (output) output->producer = node;
    outputs.push_back(output);
  }
  node->inputs = arena.copy(inputs.view());
  node->outputs = arena.copy(outputs.view());
  draft_attributes(*node, nullptr);
  list_node(*node);
  return node;
}

void Draft::draft_inputs(DraftNode& node, const NodeEdits* edits) {
  const std::span<const ValueId> old = model.inputs_of(model.nodes[node.source]);
  const InputEdit* const first_edit = edits ? edits->inputs.first : nullptr;
  size_t count = old.size();
  for (const InputEdit* edit = first_edit; edit; edit = edit->next)
    count = edit->index < count ? count : edit->index + 1;
  node.inputs = arena.make_array<DraftRead>(count);
  if (node.inputs.empty()) return;
  for (size_t i = 0; i < old.size(); ++i) {
    node.inputs[i] = read_of(*node.graph, old[i]);
    if (old[i] == none || patch.values[old[i]].redirect.empty()) continue;
    node.inputs[i].name = patch.values[old[i]].redirect;
    node.is_edited = true;
  }
  for (const InputEdit* edit = first_edit; edit; edit = edit->next) node.inputs[edit->index] = {edit->name, node.graph};

  // Inputs that the model itself leaves out at the end stay so, unless an edit joins them.
  size_t present = count;
  while (present > 0 && node.inputs[present - 1].name.empty()) --present;
  for (const InputEdit* edit = first_edit; edit; edit = edit->next) {
    if (edit->index >= present) node.inputs = node.inputs.first(present);
  }
}

void Draft::draft_attributes(DraftNode& node, const NodeEdits* edits) {
  Vec<DraftAttribute> attributes(arena);
  for (wire::Reader in(node.entry.payload); ok() && in.next();) {
    if (in.key() != wire::delimited(fields::node::attribute)) continue;
    const AttributeId source =
        node.source == none ? none : model.attributes_of(model.nodes[node.source])[attributes.size()];
    const DraftAttribute attribute = attribute_at(in.envelope(), source, node.graph);
    attributes.push_back(edits && patch.attributes.find(edits, attribute.name) ? DraftAttribute() : attribute);
  }
  for (const AttributeEdit* edit = edits ? edits->attributes.first : nullptr; edit; edit = edit->next) {
    if (edit->message != none) attributes.push_back(attribute_at(messages[edit->message], none, node.graph));
  }
  for (DraftAttribute& attribute : attributes) {
    if (node.graph->call && !attribute.reference.empty()) pass_attribute(attribute, *node.graph->call);
  }
  node.attributes = arena.copy(attributes.view());
}

DraftAttribute Draft::attribute_at(const Envelope& entry, AttributeId source, DraftGraph* scope) const {
  if (source != none) return {entry, model.attributes[source].name, model.attributes[source].reference, source, scope};
  return {entry, string_in(entry.payload, fields::attribute::name),
          string_in(entry.payload, fields::attribute::ref_attr_name), none, scope};
}

void Draft::draft_subgraphs(DraftNode& node, DraftAttribute& attribute) {
  Chain<DraftGraph> graphs;
  if (attribute.source != none) {
    for (const GraphId id : model.attributes[attribute.source].graphs()) graphs.add(new_graph(id, {}));
  } else if (attribute.reference.empty()) {
    for (wire::Reader in(attribute.entry.payload); in.next();) {
      if (in.key() != wire::delimited(fields::attribute::g) && in.key() != wire::delimited(fields::attribute::graphs)) {
        continue;
      }
      if (graphs.first && in.field() == fields::attribute::g) refuse({"an attribute for one graph was given two"});
      const Envelope part = in.envelope();
      graphs.add(new_graph(none, arena.copy(std::span(&part, 1))));
    }
  }
  attribute.graphs = graphs.first;
  for (DraftGraph* graph = graphs.first; graph; graph = graph->next) {
    graph->is_moved = node.graph->is_moved;
    graph->is_copy = node.graph->is_copy;
    graph->scope = attribute.scope;
    graph->root = node.graph->root;
    graph->owner = &node;
    graph->call = attribute.scope ? attribute.scope->call : node.graph->call;
    graph->depth = node.graph->depth + 1;
    fill_graph(*graph);
  }
}

}  // namespace symshape::detail
