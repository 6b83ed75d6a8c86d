// The model as a whole: imports, functions, operators, and the checks that span graphs.
#include <iterator>

#include "decode/decode.hpp"
#include "decode/decoder.hpp"
#include "symshape/detail/text.hpp"
#include "wire/onnx_fields.hpp"

namespace symshape::detail {
namespace {

// The graph does not depend on it, so a damaged entry is no fault.
MetadataRecord read_metadata(const Envelope& entry) {
  MetadataRecord record{entry, {}, {}};
  for (wire::Reader in(entry.payload); in.next();) {
    if (in.key() == wire::delimited(fields::entry::key)) record.key = in.payload();
    if (in.key() == wire::delimited(fields::entry::value)) record.value = in.payload();
  }
  return record;
}

}  // namespace

Status decode(std::string_view bytes, const LoadOptions& options, ModelData*& model) {
  model = create<ModelData>(options.memory);
  if (!model) return out_of_memory();
  model->bytes = bytes;
  model->limits = options.limits;
  model->external_data = options.external_data;
  const Status status = ModelDecoder(*model).run();
  if (!status.ok()) destroy(std::exchange(model, nullptr));
  return status;
}

Status ModelDecoder::run() {
  read_model();
  for (GraphId id = 0; id < model_.graphs.size() && ok(); ++id) read_graph(id);
  if (ok()) order_nodes();
  if (ok()) refuse_recursion();
  return ok() ? Status() : failure();
}

void ModelDecoder::refuse(std::initializer_list<std::string_view> message, Code code) {
  if (ok()) status_ = Status(code, message);
}

Status ModelDecoder::failure() const {
  if (arena_.failed()) return arena_.status();
  const std::string_view format = foreign_format(model_.bytes);
  if (!format.empty()) return {Code::invalid_model, {"not an ONNX model: the file is ", format}};
  if (!status_.ok()) return status_;
  if (fault_.nests_too_deep) {
    return {Code::limit, {"protobuf groups are nested more than ", Decimal(wire::deepest_groups), " deep"}};
  }

  // A fault in a merged copy has no place in the file.
  const uintptr_t offset = reinterpret_cast<uintptr_t>(fault_.at) - reinterpret_cast<uintptr_t>(model_.bytes.data());
  const bool placed = offset < model_.bytes.size();
  return {Code::invalid_model,
          {fault_.overruns ? "the file is truncated or damaged" : "the file is damaged", ", or is not an ONNX model: ",
           placed ? "the field at byte " : "a field", placed ? Decimal(offset) : std::string_view(),
           fault_.overruns ? " runs past the end of what holds it" : " is not valid protobuf"}};
}

std::string_view ModelDecoder::describe_node(NodeId id) {
  const NodeRecord& node = model_.nodes[id];
  Text text(arena_);
  if (node.name.empty()) {
    text << "node " << id - model_.layouts[node.graph].nodes.first;
  } else {
    text << "node '" << slice(node.name, 0, 120) << '\'';
  }
  text << " (" << slice(model_.operators[node.op].name, 0, 60) << ')';
  if (node.graph != main_graph) text << " in " << describe_graph(node.graph);
  return text.keep();
}

std::string_view ModelDecoder::describe_graph(GraphId id) {
  if (id == main_graph) return "the main graph";
  const GraphRecord& graph = model_.graphs[id];
  const bool is_body = graph.function != none && model_.functions[graph.function].body == id;
  if (!is_body && graph.name.empty()) return "a subgraph";
  Text text(arena_);
  text << (is_body ? "function '" : "subgraph '") << slice(graph.name, 0, 80) << '\'';
  return text.keep();
}

void ModelDecoder::read_model() {
  namespace field = fields::model;
  Vec<Envelope> parts(arena_);
  Vec<Envelope> functions(arena_);
  for (wire::Reader in = read(model_.bytes); in.next();) {
    switch (in.key()) {
      case wire::varint(field::ir_version): model_.ir_version = in.integer(); break;
      case wire::delimited(field::graph): parts.push_back(in.envelope()); break;
      case wire::delimited(field::opset_import): read_import(in.payload(), none); break;
      case wire::delimited(field::metadata_props): model_.metadata.push_back(read_metadata(in.envelope())); break;
      case wire::delimited(field::functions): functions.push_back(in.envelope()); break;
      case wire::varint(fields::tensor::data_type):
        refuse({"not an ONNX model: its producer's name is a number"});
        break;
      default: break;
    }
  }
  if (parts.empty()) refuse({"the file has no graph: it is truncated, or is not an ONNX model"});
  if (model_.opsets.empty()) {
    if (model_.ir_version >= 3) refuse({"the model has no opset_import; the file may be truncated"});
    // Before IR version 3 there were no imports, and one operator set.
    if (model_.ir_version >= 1) model_.opsets.push_back({"", 1});
    if (model_.ir_version >= 1) imports_.insert(model_.hash("", none), {none, {"", 1}});
  }
  queue_graph(arena_.copy(parts.view()), {}, {});
  for (size_t i = 0; i < functions.size() && ok(); ++i) read_function(functions[i]);
}

void ModelDecoder::read_import(std::string_view message, FunctionId scope) {
  OpsetRecord opset;
  for (wire::Reader in = read(message); in.next();) {
    if (in.key() == wire::delimited(fields::opset::domain)) opset.domain = canonical_domain(in.payload());
    if (in.key() == wire::varint(fields::opset::version)) opset.version = in.integer();
  }
  if (scope == none) model_.opsets.push_back(opset);
  const uint64_t hash = model_.hash(opset.domain, scope);
  auto* const earlier = const_cast<Import*>(imports_.find(
      hash, [&](const Import& other) { return other.scope == scope && other.opset.domain == opset.domain; }));
  if (!earlier) {
    imports_.insert(hash, {scope, opset});
    return;
  }
  if (earlier->opset.version == opset.version) return;
  // The last counts, as in ONNX Runtime.
  earlier->opset = opset;
  Vec<RepeatedImport>& repeated = model_.repeated_imports;
  if (earlier->repeated != none) {
    repeated[earlier->repeated].last = opset;
  } else if (repeated.push_back({scope, opset})) {
    earlier->repeated = next_id(repeated) - 1;
  }
}

// A function that leaves out an import has the model's.
int64_t ModelDecoder::opset_of(std::string_view domain, FunctionId scope) const {
  for (const FunctionId owner : {scope, none}) {
    const Import* found = imports_.find(model_.hash(domain, owner), [&](const Import& other) {
      return other.scope == owner && other.opset.domain == domain;
    });
    if (found) return found->opset.version;
  }
  return 0;
}

void ModelDecoder::read_function(const Envelope& envelope) {
  namespace field = fields::function;
  const Site site{next_id(model_.functions), none, {}};
  FunctionRecord function;
  Vec<std::string_view> parameters(arena_);
  Vec<AttributeId> defaults(arena_);
  for (wire::Reader in = read(envelope.payload); in.next();) {
    switch (in.key()) {
      case wire::delimited(field::name): function.name = in.payload(); break;
      case wire::delimited(field::domain): function.domain = canonical_domain(in.payload()); break;
      case wire::delimited(field::overload): function.overload = in.payload(); break;
      case wire::delimited(field::opset_import): read_import(in.payload(), site.function); break;
      case wire::delimited(field::attribute): parameters.push_back(in.payload()); break;
      case wire::delimited(field::attribute_proto): defaults.push_back(intern_attribute(in.envelope(), site)); break;
      default: break;
    }
  }
  function.parameters = arena_.copy(parameters.view());
  function.defaults = arena_.copy(defaults.view());
  function.body = queue_graph(arena_.copy(std::span(&envelope, 1)), site, {});
  if (find_function(function.domain, function.name, function.overload) != none) {
    refuse({"function '", function.name, "' of domain '", function.domain, "' is defined twice"});
  }
  if (!ok() || !model_.functions.push_back(function)) return;
  model_.graphs[function.body].name = function.name;
  functions_.insert(hash_of_callee(function.domain, function.name, function.overload), site.function);
}

uint64_t ModelDecoder::hash_of_callee(std::string_view domain, std::string_view name, std::string_view overload) const {
  const uint64_t hash = model_.hash(name);
  return domain.empty() && overload.empty() ? hash : model_.hash(overload, model_.hash(domain, hash));
}

FunctionId ModelDecoder::find_function(std::string_view domain, std::string_view name,
                                       std::string_view overload) const {
  const FunctionId* found = functions_.find(hash_of_callee(domain, name, overload), [&](FunctionId id) {
    const FunctionRecord& other = model_.functions[id];
    return other.name == name && other.domain == domain && other.overload == overload;
  });
  return found ? *found : none;
}

// Most nodes have a standard operator that was seen shortly before, which is quicker to compare than to hash.
OperatorId ModelDecoder::intern_operator(OperatorRecord& op) {
  if (op.name.empty() || !op.domain.empty() || !op.overload.empty()) return find_or_add_operator(op);
  const size_t letters = static_cast<size_t>(op.name.front() * 5 + op.name.back() * 3) + op.name.size() * 11;
  OperatorId& guess = recent_operators_[letters % std::size(recent_operators_)];
  if (guess < model_.operators.size()) {
    const OperatorRecord& other = model_.operators[guess];
    const bool is_standard = other.opset == default_opset_ && other.domain.empty() && other.overload.empty();
    if (is_standard && same_text(other.name, op.name)) return guess;
  }
  return guess = find_or_add_operator(op);
}

SYMSHAPE_NEVER_INLINE OperatorId ModelDecoder::find_or_add_operator(OperatorRecord& op) {
  op.opset = op.domain.empty() ? default_opset_ : opset_of(op.domain, function_);
  const uint64_t hash = mix(hash_of_callee(op.domain, op.name, op.overload), static_cast<uint64_t>(op.opset));
  const OperatorId* found = operators_.find(hash, [&](OperatorId id) {
    const OperatorRecord& other = model_.operators[id];
    return same_text(other.name, op.name) && other.opset == op.opset && same_text(other.domain, op.domain) &&
           same_text(other.overload, op.overload);
  });
  if (found) return *found;
  op.function = find_function(op.domain, op.name, op.overload);
  const OperatorId id = next_id(model_.operators);
  if (model_.operators.push_back(op)) operators_.insert(hash, id);
  return id;
}

// A graph's nodes have consecutive ids and need only each other, so one sort of all nodes leaves them together.
void ModelDecoder::order_nodes() {
  const std::span<NodeId> order = arena_.make_array<NodeId>(model_.nodes.size());
  if (!ok()) return;
  if (in_order_) {
    for (NodeId id = 0; id < order.size(); ++id) order[id] = id;
  } else {
    for (NodeId id = 0; id < order.size(); ++id) {
      for (const ValueId input : model_.inputs_of(model_.nodes[id])) {
        if (input == none) continue;
        const ValueRecord& value = model_.values[input];
        if (value.producer != none && value.graph == model_.nodes[id].graph) node_dependencies_.add(id, value.producer);
      }
    }
    const NodeId looped = node_dependencies_.sort(order);
    if (looped != none) refuse({"the nodes form a cycle: ", describe_node(looped), " depends on its own output"});
  }
  for (GraphId id = 0; id < model_.graphs.size(); ++id) {
    const IdRange nodes = model_.layouts[id].nodes;
    const std::span<NodeId> own = order.subspan(nodes.first, nodes.end - nodes.first);
    const bool has_repeats = id == main_graph && !model_.repeated_constants.empty();
    model_.graphs[id].nodes = has_repeats ? without_replaced_constants(own) : own;
  }
}

void ModelDecoder::refuse_recursion() {
  if (model_.functions.empty()) return;
  Dependencies calls(arena_);
  for (const NodeRecord& node : model_.nodes) {
    const FunctionId caller = model_.graphs[node.graph].function;
    const FunctionId callee = model_.operators[node.op].function;
    if (caller != none && callee != none) calls.add(caller, callee);
  }
  Vec<FunctionId> order(arena_);
  if (!order.resize(model_.functions.size())) return;
  const FunctionId looped = calls.sort(order);
  if (looped == none) return;
  refuse({describe_graph(model_.functions[looped].body), " is recursive: it calls itself, directly or through others"});
}

}  // namespace symshape::detail
