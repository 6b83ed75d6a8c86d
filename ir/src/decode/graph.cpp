// One graph or function body: first what it starts from, then its nodes, then what refers to their outputs.
#include "decode/decoder.hpp"
#include "symshape/detail/text.hpp"
#include "wire/type_fields.hpp"

namespace symshape::detail {
namespace {

// Each item with an id takes at least two bytes, so only a model of more than 4 GB can get here.
constexpr size_t most_ids = size_t{1} << 31;
// Of operators, and of attributes.
constexpr size_t usual_distinct_items = 32;

}  // namespace

GraphId ModelDecoder::queue_graph(std::span<const Envelope> parts, const Site& site, const Envelope& attribute) {
  GraphLayout layout;
  GraphRecord graph;
  layout.parts = parts;
  layout.node = site.node;
  layout.attribute = attribute;
  layout.parent = site.graph;
  graph.function = site.function;
  if (site.graph != none) {
    layout.depth = model_.layouts[site.graph].depth + 1;
    graph.owner = next_id(model_.nodes);
  }
  if (layout.depth > model_.limits.graph_nesting) {
    refuse({"subgraphs are nested more than ", Decimal(model_.limits.graph_nesting), " deep, the graph_nesting limit"},
           Code::limit);
  }
  const GraphId id = next_id(model_.graphs);
  if (model_.layouts.push_back(layout)) model_.graphs.push_back(graph);
  return id;
}

void ModelDecoder::read_graph(GraphId id) {
  graph_ = id;
  function_ = model_.graphs[id].function;
  first_value_ = next_id(model_.values);
  default_opset_ = opset_of("", function_);
  for (VecStorage* list : std::initializer_list<VecStorage*>{&inputs_, &outputs_, &initializers_, &is_input_})
    list->clear();
  model_.layouts[id].nodes.first = next_id(model_.nodes);
  model_.layouts[id].declarations.first = next_id(model_.declarations);
  model_.layouts[id].subgraphs.first = next_id(model_.graphs);

  const bool is_body = function_ != none && model_.functions[function_].body == id;
  const uint32_t node_key = wire::delimited(is_body ? fields::function::node : fields::graph::node);
  survey(node_key);
  for (const Survey& part : surveys_) is_body ? read_function_fields(part.others) : read_graph_fields(part.others);
  for (const Survey& part : surveys_) {
    for (wire::Reader in = read(part.nodes); in.next_inline();) {
      if (in.key() == node_key) read_node(in.envelope());
    }
  }
  resolve_inputs();
  if (id == main_graph && !model_.repeated_constants.empty()) list_initializers_again();
  for (wire::Reader in = read(is_body && ok() ? surveys_[0].others : ""); ok() && in.next();) {
    if (in.key() == wire::delimited(fields::function::output)) add_output(in.payload());
  }
  resolve_declarations(Declaration::Role::output);
  resolve_declarations(Declaration::Role::value_info);
  if (model_.links.size() > most_ids || model_.values.size() > most_ids || model_.nodes.size() > most_ids ||
      model_.graphs.size() > most_ids || model_.declarations.size() > most_ids) {
    refuse({"the model has more than ", Decimal(most_ids), " nodes, values or links"}, Code::limit);
  }

  GraphRecord& graph = model_.graphs[id];
  graph.inputs = arena_.copy(inputs_.view());
  graph.outputs = arena_.copy(outputs_.view());
  graph.initializers = arena_.copy(initializers_.view());
  GraphLayout& layout = model_.layouts[id];
  layout.nodes.end = next_id(model_.nodes);
  layout.values = {first_value_, next_id(model_.values)};
  layout.declarations.end = next_id(model_.declarations);
  layout.subgraphs.end = next_id(model_.graphs);
}

// Counts first, so that the large arrays are seldom copied. Room that stays unused is never touched.
void ModelDecoder::survey(uint32_t node_key) {
  size_t nodes = 0;
  size_t sources = 0;
  size_t declarations = 0;
  surveys_.clear();
  for (const Envelope& part : model_.layouts[graph_].parts) {
    Survey stretches;
    for (wire::Reader in = read(part.payload); in.next_inline();) {
      if (in.key() == node_key) {
        ++nodes;
        wire::stretch_over(stretches.nodes, in.whole());
        continue;
      }
      wire::stretch_over(stretches.others, in.whole());
      sources += in.field() == fields::graph::input || in.field() == fields::graph::initializer;
      declarations += in.field() >= fields::graph::input && in.field() <= fields::graph::value_info;
    }
    surveys_.push_back(stretches);
  }
  if (!ok()) return surveys_.clear();
  const size_t spare = graph_ == main_graph ? nodes / 8 : 0;  // for further outputs, and for subgraphs
  if (!model_.nodes.reserve(model_.nodes.size() + nodes + spare)) return;
  model_.values.reserve(model_.values.size() + nodes + sources + spare);
  model_.links.reserve(model_.links.size() + 4 * nodes + spare);
  model_.declarations.reserve(model_.declarations.size() + declarations);
  if (graph_ == main_graph) {
    const size_t distinct = nodes < usual_distinct_items ? nodes : usual_distinct_items;
    model_.operators.reserve(distinct);
    model_.attributes.reserve(distinct);
    attributes_.reserve(distinct);
    initializers_.reserve(sources);
    is_input_.reserve(sources);
  }
  if (ok()) model_.names.reserve(model_.values.size() + nodes + sources);
}

void ModelDecoder::read_graph_fields(std::string_view stretch) {
  namespace field = fields::graph;
  using Role = Declaration::Role;
  for (wire::Reader in = read(stretch); ok() && in.next();) {
    switch (in.key()) {
      case wire::delimited(field::name): model_.graphs[graph_].name = in.payload(); break;
      case wire::delimited(field::initializer): read_initializer(in.payload(), false); break;
      case wire::delimited(field::sparse_initializer): read_initializer(in.payload(), true); break;
      case wire::delimited(field::output): model_.declarations.push_back({in.envelope(), none, Role::output}); break;
      case wire::delimited(field::value_info):
        model_.declarations.push_back({in.envelope(), none, Role::value_info});
        break;
      case wire::delimited(field::input): {
        std::string_view name;
        Declaration declaration{in.envelope(), none, Role::input};
        const TypeRecord* const type = read_declared(declaration, name);
        read_input(name, type);
        if (!ok()) break;
        declaration.value = inputs_.back();
        model_.declarations.push_back(declaration);
        break;
      }
      default: break;
    }
  }
}

void ModelDecoder::read_function_fields(std::string_view stretch) {
  for (wire::Reader in = read(stretch); ok() && in.next();) {
    if (in.key() == wire::delimited(fields::function::input)) read_input(in.payload(), nullptr);
    if (in.key() == wire::delimited(fields::function::value_info)) {
      model_.declarations.push_back({in.envelope(), none, Declaration::Role::value_info});
    }
  }
}

void ModelDecoder::read_input(std::string_view name, const TypeRecord* type) {
  const ValueId id = define_source(name, "an input");
  if (!ok()) return;
  if (std::exchange(is_input_[id - first_value_], true)) {
    refuse({"'", name, "' is listed twice among the inputs of ", describe_graph(graph_)});
  }
  model_.values[id].declared = type;
  inputs_.push_back(id);
}

// Of two initializers with one name the later counts, and the main graph may have dense ones without a name. Both are
// as in ONNX Runtime.
void ModelDecoder::read_initializer(std::string_view message, bool sparse) {
  std::string_view name;
  const TensorRecord* tensor = arena_.make<TensorRecord>(read_tensor(message, sparse, name));
  if (name.empty() && graph_ == main_graph && !sparse) {
    model_.has_nameless_initializer = true;
    return;
  }
  const ValueId id = define_source(name, "an initializer");
  if (ok() && !std::exchange(model_.values[id].initializer, tensor)) initializers_.push_back(id);
}

void ModelDecoder::read_node(const Envelope& envelope) {
  namespace field = fields::node;
  const NodeId id = next_id(model_.nodes);
  Vec<uint32_t>& links = model_.links;
  NodeRecord node;
  OperatorRecord op;
  node.graph = graph_;
  node.entry = envelope.start;
  node.first_link = next_id(links);
  output_names_.clear();
  node_attributes_.clear();
  for (wire::Reader in = read(envelope.payload); in.next_inline();) {
    const std::string_view payload = in.payload();
    switch (in.key()) {
      case wire::delimited(field::input): {
        const ValueId input = payload.empty() ? none : find_recent_or_local(payload);
        if (input == none && !payload.empty()) unresolved_.push_back({payload, id, next_id(links)});
        links.push_back(input);
        break;
      }
      case wire::delimited(field::output): output_names_.push_back(payload); break;
      case wire::delimited(field::name): node.name = payload; break;
      case wire::delimited(field::op_type): op.name = payload; break;
      case wire::delimited(field::domain): op.domain = canonical_domain(payload); break;
      case wire::delimited(field::overload): op.overload = payload; break;
      case wire::delimited(field::attribute):
        node_attributes_.push_back(intern_attribute(in.envelope(), {function_, graph_, envelope}));
        break;
      default: break;
    }
  }
  node.op = intern_operator(op);
  node.input_count = next_id(links) - node.first_link;
  node.output_count = next_id(output_names_);
  node.attribute_count = next_id(node_attributes_);
  if (!ok() || !model_.nodes.push_back(node)) return;
  for (const std::string_view name : output_names_) links.push_back(name.empty() ? none : define_output(name, id));
  for (const AttributeId attribute : node_attributes_) links.push_back(attribute);
}

const TypeRecord* ModelDecoder::read_declared(Declaration& declaration, std::string_view& name) {
  const Envelope& entry = declaration.entry;
  std::string_view message;
  size_t parts = 0;
  for (wire::Reader in = read(entry.payload); in.next_inline();) {
    if (in.key() == wire::delimited(fields::value_info::name)) name = in.payload();
    if (in.key() == wire::delimited(fields::value_info::type)) {
      message = in.payload();
      ++parts;
    }
  }
  const StatedType* const type =
      intern_type(parts > 1 ? wire::merged_field(entry.payload, fields::value_info::type, arena_) : message);
  if (!type || type->record.kind == TypeKind::unknown) return nullptr;
  // Another field, or a padded length, would make the entry longer.
  const uint64_t plain_size = wire::delimited_size(fields::graph::value_info, plain_entry_size(name, message));
  if (type->is_plain && !name.empty() && message.size() <= UINT16_MAX &&
      message.data() + message.size() == entry.end() &&
      plain_size == static_cast<uint64_t>(entry.end() - entry.start)) {
    declaration.plain_type_size = static_cast<uint16_t>(message.size());
  }
  return &type->record;
}

void ModelDecoder::resolve_inputs() {
  for (size_t i = 0; i < unresolved_.size() && ok(); ++i) {
    const Unresolved& input = unresolved_[i];
    model_.links[input.link] = resolve(input.name, input.node);
    if (model_.links[input.link] == none) {
      refuse({"'", input.name, "' is an undefined input of ", describe_node(input.node), ": nothing gives it a value"});
    }
  }
  unresolved_.clear();
}

void ModelDecoder::resolve_declarations(Declaration::Role role) {
  ValueId previous = none;
  for (size_t i = model_.layouts[graph_].declarations.first; i < model_.declarations.size() && ok(); ++i) {
    Declaration& declaration = model_.declarations[i];
    if (declaration.role != role) continue;
    std::string_view name;
    const TypeRecord* const type = read_declared(declaration, name);
    declaration.value = role == Declaration::Role::output ? add_output(name) : find_declared(name, previous);
    if (declaration.value == none) continue;
    previous = declaration.value;
    // What a subgraph says of a captured value holds only where the subgraph runs.
    ValueRecord& value = model_.values[declaration.value];
    if (value.graph == graph_ && !value.declared) value.declared = type;
  }
}

ValueId ModelDecoder::add_output(std::string_view name) {
  const ValueId id = resolve(name, none);
  if (id == none)
    refuse({"'", name, "' is an undefined output of ", describe_graph(graph_), ": nothing gives it a value"});
  outputs_.push_back(id);
  return id;
}

}  // namespace symshape::detail
