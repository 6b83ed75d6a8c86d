#include "decode/decoder.hpp"
#include "edit/draft.hpp"
#include "wire/onnx_fields.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {
namespace {

// For a model that imports no standard operator: the first whose Identity takes sequences and optionals.
constexpr int64_t opset_for_bridges = 16;

}  // namespace

void Draft::inline_at(DraftNode& node, GraphId source) {
  DraftGraph* const graph = new_graph(source, {});
  if (!graph) return;
  has_inlined_ = true;
  const DraftGraph& around = *node.graph;
  graph->is_moved = true;
  graph->is_copy = graph->is_body || around.is_copy;
  graph->scope = graph->is_body ? nullptr : node.graph;
  graph->home = around.home;
  graph->root = around.root;
  graph->owner = &node;
  graph->call = graph->is_body ? &node : around.call;
  graph->depth = around.depth;
  graph->home->inlined.add(graph);
  if (graph->is_body) bind_parameters(*graph);
  fill_graph(*graph);
  if (ok()) bind_outputs(*graph);
}

void Draft::bind_parameters(DraftGraph& body) {
  const DraftNode& call = *body.call;
  const GraphRecord& record = model.graphs[body.source];
  for (size_t i = 0; i < record.inputs.size(); ++i) {
    DraftValue* const parameter = define(body, model.values[record.inputs[i]].name, DraftValue::Kind::parameter);
    if (parameter && i < call.inputs.size()) parameter->argument = &call.inputs[i];
  }
  for (size_t i = record.inputs.size(); i < call.inputs.size(); ++i) {
    if (!call.inputs[i].name.empty()) refuse({describe(call), " has more inputs than its function"});
  }
  for (const DraftAttribute& attribute : call.attributes) {
    if (attribute.entry.start) passed_.add(&call, attribute.name, &attribute);
  }

  const FunctionRecord& function = model.functions[record.function];
  if (function.defaults.empty() || passed_.find(&function, model.attributes[function.defaults[0]].name)) return;
  size_t count = 0;
  for (wire::Reader in(body.parts[0].payload); in.next();) {
    if (in.key() != wire::delimited(fields::function::attribute_proto)) continue;
    const auto* fallback = arena.make<DraftAttribute>(attribute_at(in.envelope(), function.defaults[count++], nullptr));
    if (fallback) passed_.add(&function, fallback->name, fallback);
  }
}

void Draft::bind_outputs(DraftGraph& graph) {
  const DraftNode& node = *graph.owner;
  for (size_t i = 0; i < node.outputs.size() && ok(); ++i) {
    DraftValue* const output = node.outputs[i];
    if (!output) continue;
    if (i >= graph.outputs.size()) return refuse({describe(node), " has more outputs than the graph that replaces it"});
    DraftValue* const own = graph.outputs[i].meant == &graph ? find_in(graph, graph.outputs[i].name) : nullptr;
    if (own && own->kind != DraftValue::Kind::parameter && !own->merged) {
      own->merged = output;
      output->producer = own->producer;
      continue;
    }
    DraftNode* const bridge = new_node(graph, {});
    if (!bridge) return;
    bridge->source = node.source;
    bridge->inputs = graph.outputs.subspan(i, 1);
    bridge->outputs = node.outputs.subspan(i, 1);
    bridge->is_bridge = true;
    bridge->is_needed = false;
    output->producer = bridge;
    list_node(*bridge);
  }
}

// An attribute that neither the call nor a default gives is left out.
void Draft::pass_attribute(DraftAttribute& attribute, const DraftNode& call) {
  const FunctionRecord& function = model.functions[model.operators[model.nodes[call.source].op].function];
  const DraftAttribute* fallback = passed_.get(&function, attribute.reference);
  if (fallback && !fallback->reference.empty()) fallback = nullptr;
  const DraftAttribute* const given = passed_.get(&call, attribute.reference);
  if (given && fallback && !given->reference.empty()) {
    refuse({describe(call), " cannot be inlined: only its function's callers decide whether a default counts"});
  }
  const std::string_view name = attribute.name;
  attribute = given ? *given : fallback ? *fallback : DraftAttribute();
  attribute.name = name;
  attribute.is_passed = true;
}

void Draft::enter_imports(const DraftGraph& root) {
  const auto enter = [&](const OpsetRecord& opset) {
    versions_.add(&root, opset.domain, 0);
    if (int64_t* const version = versions_.find(&root, opset.domain)) *version = opset.version;
  };
  if (!root.is_body) {
    for (const OpsetRecord& opset : model.opsets) enter(opset);
    return;
  }
  for (wire::Reader in(root.parts[0].payload); in.next();) {
    if (in.key() != wire::delimited(fields::function::opset_import)) continue;
    OpsetRecord opset{canonical_domain(string_in(in.payload(), fields::opset::domain))};
    for (wire::Reader part(in.payload()); part.next();) {
      if (part.key() == wire::varint(fields::opset::version)) opset.version = part.integer();
    }
    enter(opset);
  }
}

// 0 if there is none. No domain is called "ai.onnx" here, so that name can say that a root's imports are entered.
int64_t Draft::imported_version(const DraftGraph& root, std::string_view domain) {
  if (versions_.add(&root, "ai.onnx", 0)) enter_imports(root);
  return versions_.get(&root, domain);
}

// A function that leaves out an import has the model's. `opset` has no version if any will do.
void Draft::require_import(const DraftGraph& graph, const OpsetRecord& opset) {
  const int64_t own = imported_version(*graph.root, opset.domain);
  const int64_t version = own ? own : imported_version(*main, opset.domain);
  if (version && opset.version && version != opset.version) {
    refuse({"an inlined function needs version ", Decimal(opset.version), " of the domain '",
            opset.domain.empty() ? "ai.onnx" : abridged(opset.domain), "', but version ", Decimal(version),
            " is imported"});
  }
  const int64_t wanted = opset.version ? opset.version : !version && opset.domain.empty() ? opset_for_bridges : 0;
  if (own || !wanted) return;
  versions_.add(graph.root, opset.domain, 0);
  if (int64_t* const entered = versions_.find(graph.root, opset.domain)) *entered = wanted;
  imports.push_back({graph.root, {opset.domain, wanted}});
}

}  // namespace symshape::detail
