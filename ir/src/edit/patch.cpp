// Takes down the edits. A Draft applies them.
#include "symshape/patch.hpp"

#include "edit/builder_access.hpp"
#include "edit/draft.hpp"
#include "edit/draft_writer.hpp"

namespace symshape {
namespace detail {
namespace {

// So that a wrong index is not taken for a wish to fill the memory.
constexpr size_t most_inputs_past_end = 1 << 16;

bool is_open(const PatchData* patch) { return patch && !patch->messages.failed(); }

bool refuse_edit(PatchData& patch, std::initializer_list<std::string_view> parts) {
  patch.messages.fail(Code::invalid_argument, parts);
  return false;
}

template <typename Handle>
bool accepts(PatchData* patch, Handle handle, std::string_view kind) {
  if (!is_open(patch)) return false;
  patch->is_empty = false;
  if (!handle) return refuse_edit(*patch, {"the patch was given a null ", kind});
  return handle == Handle(patch->model, handle.index()) ||
         refuse_edit(*patch, {"the patch was given a ", kind, " of another model"});
}

bool can_edit(PatchData& patch, GraphId graph) {
  const ModelData& model = *patch.model;
  const FunctionId function = model.graphs[graph].function;
  if (function == none) return true;
  while (model.layouts[graph].parent != none) graph = model.layouts[graph].parent;
  return graph == model.functions[function].body ||
         refuse_edit(patch, {"a graph that is the default of a function's attribute cannot be changed"});
}

NodeEdits* edits_of(PatchData* patch, Node node) {
  if (!accepts(patch, node, "node") || !can_edit(*patch, node.graph().index())) return nullptr;
  NodeEdits*& edits = patch->nodes[node.index()];
  return edits ? edits : edits = patch->arena.make<NodeEdits>();
}

ValueEdits* edits_of(PatchData* patch, Value value) {
  return accepts(patch, value, "value") && can_edit(*patch, value.graph().index()) ? &patch->values[value.index()]
                                                                                   : nullptr;
}

GraphEdits* edits_of(PatchData* patch, Graph graph) {
  return accepts(patch, graph, "graph") && can_edit(*patch, graph.index()) ? &patch->graphs[graph.index()] : nullptr;
}

AttributeEdit* attribute_edit(PatchData* patch, Node node, std::string_view key) {
  NodeEdits* const edits = edits_of(patch, node);
  if (!edits) return nullptr;
  if (AttributeEdit* const known = patch->attributes.get(edits, key)) return known;
  AttributeEdit* const edit = edits->attributes.add(patch->arena.make<AttributeEdit>(patch->arena.copy(key)));
  if (edit) patch->attributes.add(edits, edit->key, edit);
  return edit;
}

// A builder on it takes calls, and does nothing.
BuilderAccess nowhere() { return BuilderPlace{nullptr, root_message}; }

BuilderAccess add_root_message(PatchData& patch, uint32_t field) {
  ++patch.added;
  return BuilderAccess({&patch.messages, root_message}).child(field);
}

void take_name(PatchData& patch, std::string_view name) {
  if (!name.empty() && !patch.taken_names.find(nullptr, name)) {
    patch.taken_names.add(nullptr, patch.arena.copy(name), true);
  }
}

void list_as_input(PatchData& patch, std::string_view name, DataType dtype, std::span<const int64_t> dims) {
  Vec<DimArgument> sizes(patch.arena);
  for (const int64_t dim : dims) sizes.push_back(dim);
  add_root_message(patch, fields::graph::input)
      .string(fields::value_info::name, name)
      .as<TypeBuilder>(fields::value_info::type)
      .tensor(dtype, sizes.view());
}

template <typename Destination>
Status write_patched(PatchData* patch, Destination& destination) {
  if (!patch) return out_of_memory();
  const Result<Bytes> added = patch->messages.finish();
  if (!added) return added.status();
  Memory memory = patch->arena.remaining();
  memory.limit -= added->size();
  Arena scratch(memory);
  Rope out(scratch);
  if (patch->is_empty) {
    out.add(patch->model->bytes);
  } else {
    Draft draft(*patch, added->view(), scratch);
    if (Status status = draft.make(); !status.ok()) return status;
    write_draft(draft, out);
  }
  return out.write(destination);
}

}  // namespace
}  // namespace detail

Patch::Patch(const Model& model) {
  const detail::ModelData* const source = model.graph() ? &model.data() : nullptr;
  data_ = detail::create<detail::PatchData>(source ? source->arena.remaining() : Memory(), source);
  if (!data_) return;
  if (!source) {
    detail::refuse_edit(*data_, {"the model was moved"});
    return;
  }
  data_->nodes.resize(source->nodes.size());
  data_->values.resize(source->values.size());
  data_->graphs.resize(source->graphs.size());
  data_->removed_functions.resize(source->functions.size());
}

Patch::~Patch() { detail::destroy(data_); }

std::string_view Patch::fresh_name(std::string_view stem) {
  if (!detail::is_open(data_)) return "";
  detail::ScopedNames<bool>& taken = data_->taken_names;
  if (!std::exchange(data_->has_model_names, true)) {
    taken.reserve(data_->model->values.size());
    for (const detail::ValueRecord& value : data_->model->values) taken.add(nullptr, value.name, true);
  }
  const auto is_taken = [&](std::string_view name) { return name.empty() || taken.find(nullptr, name); };
  const std::string_view name = is_taken(stem) ? data_->numbers.next(stem, is_taken) : data_->arena.copy(stem);
  taken.add(nullptr, name, true);
  return name;
}

void Patch::redirect(Value from, std::string_view to) {
  detail::ValueEdits* const edits = detail::edits_of(data_, from);
  if (!edits) return;
  if (to.empty()) detail::refuse_edit(*data_, {"'", detail::abridged(from.name()), "' is redirected to no name"});
  edits->redirect = data_->arena.copy(to);
}

void Patch::set_input(Node node, size_t index, std::string_view name) {
  detail::NodeEdits* const edits = detail::edits_of(data_, node);
  if (!edits) return;
  if (index > node.inputs().size() + detail::most_inputs_past_end) {
    detail::refuse_edit(*data_, {"input ", detail::Decimal(index), " is far past those of ", node.description()});
    return;
  }
  edits->inputs.add(data_->arena.make<detail::InputEdit>(index, data_->arena.copy(name)));
}

AttributeBuilder Patch::set_attribute(Node node, std::string_view key, AttributeKind kind) {
  detail::AttributeEdit* const edit = detail::attribute_edit(data_, node, key);
  if (!edit) return detail::build_attribute(detail::nowhere(), key, kind);
  edit->message = data_->added;
  return detail::build_attribute(detail::add_root_message(*data_, detail::fields::node::attribute), key, kind);
}

void Patch::remove_attribute(Node node, std::string_view key) {
  if (detail::AttributeEdit* const edit = detail::attribute_edit(data_, node, key)) edit->message = detail::none;
}

void Patch::remove_node(Node node) {
  detail::NodeEdits* const edits = detail::edits_of(data_, node);
  if (!edits) return;
  if (edits->inlined != detail::none) detail::refuse_edit(*data_, {node.description(), " is both inlined and removed"});
  edits->is_removed = true;
}

void Patch::remove_initializer(Value value) {
  detail::ValueEdits* const edits = detail::edits_of(data_, value);
  if (!edits) return;
  if (!value.initializer()) detail::refuse_edit(*data_, {"'", detail::abridged(value.name()), "' is no initializer"});
  edits->loses_initializer = true;
}

void Patch::remove_function(Function function) {
  if (detail::accepts(data_, function, "function")) data_->removed_functions[function.index()] = true;
}

NodeBuilder Patch::add_node(Graph graph, std::string_view op, ListArgument<std::string_view> inputs,
                            ListArgument<std::string_view> outputs) {
  detail::GraphEdits* const edits = detail::edits_of(data_, graph);
  if (!edits) return detail::build_node(detail::nowhere(), op, inputs, outputs);
  for (const std::string_view name : outputs) detail::take_name(*data_, name);
  edits->nodes.add(data_->arena.make<detail::AddedItem>(data_->added));
  return detail::build_node(detail::add_root_message(*data_, detail::fields::graph::node), op, inputs, outputs);
}

TensorBuilder Patch::add_initializer(Graph graph, std::string_view name, DataType dtype, ListArgument<int64_t> dims) {
  detail::GraphEdits* const edits = detail::edits_of(data_, graph);
  if (!edits) return detail::build_tensor(detail::nowhere(), name, dtype, dims);
  detail::take_name(*data_, name);
  detail::AddedId input = detail::none;
  if (data_->lists_initializers()) {
    input = data_->added;
    detail::list_as_input(*data_, name, dtype, dims);
  }
  edits->initializers.add(data_->arena.make<detail::AddedItem>(data_->added, input));
  return detail::build_tensor(detail::add_root_message(*data_, detail::fields::graph::initializer), name, dtype, dims);
}

void Patch::inline_graph(Node node, Graph graph) {
  detail::NodeEdits* const edits = detail::edits_of(data_, node);
  if (!edits || !detail::accepts(data_, graph, "graph")) return;
  const auto refuse = [&](std::string_view fault) { detail::refuse_edit(*data_, {node.description(), fault}); };
  if (edits->is_removed) refuse(" is both inlined and removed");
  if (edits->inlined != detail::none && edits->inlined != graph.index()) refuse(" is replaced by two graphs");
  if (graph.owner() == node) {
    for (const Value input : graph.inputs()) {
      if (!input.initializer()) refuse(" cannot be replaced by a subgraph that has inputs");
    }
  } else if (graph != node.function().body()) {
    refuse(" can be replaced only by one of its subgraphs, or by its function's body");
  }
  edits->inlined = graph.index();
}

void Patch::set_metadata(std::string_view key, std::string_view value) {
  if (!detail::is_open(data_)) return;
  data_->is_empty = false;
  detail::MetadataEdit* edit = data_->metadata_by_key.get(nullptr, key);
  if (!edit) edit = data_->metadata.add(data_->arena.make<detail::MetadataEdit>(data_->arena.copy(key), ""));
  if (!edit) return;
  data_->metadata_by_key.add(nullptr, edit->key, edit);
  edit->value = data_->arena.copy(value);
}

void Patch::fail(const Status& failure) {
  if (data_) data_->messages.fail(failure.code(), {failure.message()});
}

Status Patch::write(const Sink& sink) const { return detail::write_patched(data_, sink); }

Result<Bytes> Patch::to_bytes() const {
  Bytes bytes;
  if (const Status status = detail::write_patched(data_, bytes); !status.ok()) return status;
  return bytes;
}

}  // namespace symshape
