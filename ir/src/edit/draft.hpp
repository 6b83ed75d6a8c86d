// The patched model as graphs, nodes and values, before it is written. It is made in steps:
//   drafting  lists what each graph will hold, whether that is the model's or added, with the names that it reads;
//   inlining  drafts a graph in the place of a node, as a scope of its own whose contents are written in the node's;
//   linking   gives each name that is read its value, and orders the nodes;
//   naming    finds names for what was inlined. As the links are made by then, no name can capture a reader.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "edit/patch_data.hpp"

namespace symshape::detail {

struct DraftGraph;
struct DraftNode;
struct DraftValue;

/// A node's input, or a graph's output.
struct DraftRead {
  std::string_view name;
  const DraftGraph* meant = nullptr;  // where the search for the name starts
  DraftValue* value = nullptr;        // null if it is left out
};

struct DraftValue {
  enum class Kind : uint8_t { input, initializer, input_with_default, output, parameter };

  /// What it has become.
  DraftValue* final() { return merged ? merged->final() : this; }

  std::string_view name;  // it changes in naming, while the draft's table keeps the one that is read
  DraftGraph* graph = nullptr;
  Kind kind = Kind::output;
  DraftNode* producer = nullptr;
  DraftValue* merged = nullptr;         // for an output of an inlined graph: the node's output
  const DraftRead* argument = nullptr;  // for a parameter: the call's input, if it has one
  DraftValue* next = nullptr;
};

struct DraftAttribute {
  Envelope entry;  // null if it is left out
  std::string_view name;
  std::string_view reference;
  AttributeId source = none;
  DraftGraph* scope = nullptr;  // what its graphs lie in, which for one that a call passes is the call's graph
  bool is_passed = false;       // so its entry has another name
  DraftGraph* graphs = nullptr;
};

struct DraftNode {
  Envelope entry;
  NodeId source = none;
  DraftGraph* graph = nullptr;
  std::string_view name;
  std::span<DraftRead> inputs;
  std::span<DraftValue*> outputs;
  /// Empty if the entry's can be copied. Otherwise one for each of those, and then the added ones.
  std::span<DraftAttribute> attributes;
  uint32_t index = 0;
  bool is_edited = false;
  bool is_written = false;

  // A bridge is an Identity from what an inlined graph passes on to the node's output. Readers go around it if they
  // can.
  bool is_bridge = false;
  bool is_needed = true;
  bool is_traced = false;
  DraftValue* origin = nullptr;  // at the start of a row of bridges

  DraftNode* next_in_entry = nullptr;  // among those that its graph's bytes hold
  DraftNode* next = nullptr;           // in the order of writing
};

struct DraftGraph {
  /// The graph that is written around this one's home.
  DraftGraph* outer() const { return home->owner ? home->owner->graph->home : nullptr; }

  std::span<const Envelope> parts;
  GraphId source = none;
  bool is_body = false;             // its bytes are a FunctionProto
  bool is_moved = false;            // it is inlined, or lies in one that is, so its names may change
  bool is_copy = false;             // the same for a function's body, which may be written many times
  DraftGraph* scope = nullptr;      // where the names that it lacks are looked up
  DraftGraph* home = nullptr;       // where its contents are written: itself, unless it is inlined
  DraftGraph* root = nullptr;       // the main graph or the function that it is written in
  DraftNode* owner = nullptr;       // that has it as an attribute, or that it replaces
  const DraftNode* call = nullptr;  // that gives the parameters and the attributes of the inlined body that it lies in
  uint32_t depth = 0;               // of its home
  std::span<DraftRead> outputs;
  DraftNode* first_in_entry = nullptr;
  const char* last_node_entry = nullptr;
  uint32_t passed_declarations = 0;  // in writing
  Chain<DraftNode> nodes;
  Chain<DraftGraph> inlined;
  DraftGraph* next = nullptr;  // of the same attribute, or inlined in the same home
};

struct DraftImport {
  const DraftGraph* root;
  OpsetRecord opset;
};

/// Failure is sticky: after the first one every step is harmless.
class Draft {
 public:
  /// `added` is the encoded form of the patch's messages.
  Draft(const PatchData& edits, std::string_view added, Arena& scratch);

  Status make();

  /// In that graph alone, by the name that it had before naming. Null if absent.
  DraftValue* find_in(const DraftGraph& graph, std::string_view name) const { return by_name_.get(&graph, name); }
  /// The same, in the graphs around it too.
  DraftValue* find_from(const DraftGraph* graph, std::string_view name) const;

  const PatchData& patch;
  const ModelData& model;
  Arena& arena;
  Vec<Envelope> messages{arena};  // by AddedId
  DraftGraph* main = nullptr;
  Vec<DraftGraph*> functions{arena};  // null for one that is removed
  Vec<DraftImport> imports{arena};    // that are to be added

 private:
  bool ok() const { return status_.ok() && !arena.failed(); }
  void refuse(std::initializer_list<std::string_view> message, Code code = Code::invalid_argument);
  std::string_view describe(const DraftNode& node);

  // drafting.cpp
  DraftGraph* new_graph(GraphId source, std::span<const Envelope> parts);
  DraftGraph* draft_root(GraphId source);
  void fill_graph(DraftGraph& graph);
  void fill_from_model(DraftGraph& graph);
  void fill_from_bytes(DraftGraph& graph);
  void add_additions(DraftGraph& graph, const GraphEdits& edits);
  DraftValue* define(DraftGraph& graph, std::string_view name, DraftValue::Kind kind);
  DraftRead read_of(const DraftGraph& graph, ValueId value) const;
  DraftNode* new_node(DraftGraph& graph, const Envelope& entry);
  void list_node(DraftNode& node);
  DraftNode* draft_model_node(DraftGraph& graph, NodeId id);
  DraftNode* draft_added_node(DraftGraph& graph, const Envelope& entry);
  void draft_inputs(DraftNode& node, const NodeEdits* edits);
  void draft_attributes(DraftNode& node, const NodeEdits* edits);
  DraftAttribute attribute_at(const Envelope& entry, AttributeId source, DraftGraph* scope) const;
  void draft_subgraphs(DraftNode& node, DraftAttribute& attribute);

  // inlining.cpp
  void inline_at(DraftNode& node, GraphId source);
  void bind_parameters(DraftGraph& body);
  void bind_outputs(DraftGraph& graph);
  void pass_attribute(DraftAttribute& attribute, const DraftNode& call);
  void enter_imports(const DraftGraph& root);
  int64_t imported_version(const DraftGraph& root, std::string_view domain);
  void require_import(const DraftGraph& graph, const OpsetRecord& opset);

  // linking.cpp
  void link();
  DraftValue* resolve(const DraftRead& read, const DraftGraph& graph, const DraftNode* reader);
  void trace_bridge(DraftNode& bridge);
  void go_around_bridges();
  void order_nodes();

  // naming.cpp
  void name_values();
  void name_nodes();
  bool is_taken(const DraftGraph& home, std::string_view name) const;
  void take(const DraftGraph& home, std::string_view name, DraftValue* value);
  bool is_visible(const DraftValue& value, const DraftGraph& from) const;

  Status status_;
  uint32_t nesting_ = 0;  // of the graph that is being drafted, inlined ones included
  bool has_inlined_ = false;
  Vec<DraftGraph*> graphs_{arena};
  Vec<DraftNode*> nodes_{arena};  // those of one home are in the order that they are to keep if they can
  Chain<DraftValue> values_;
  ScopedNames<DraftValue*> by_name_{arena};
  Vec<ValueId> repeated_value_{arena};  // by NodeId, if there are any: the value of a replaced Constant

  ScopedNames<const DraftAttribute*> passed_{arena};  // in the scope of a call, or of a FunctionRecord for its defaults
  ScopedNames<int64_t> versions_{arena};              // of the domains, in the scope of a root

  ScopedNames<DraftValue*> written_{arena};  // in the scope of a home
  ScopedNames<bool> written_below_{arena};
};

/// The last string in that field, or "".
std::string_view string_in(std::string_view message, uint32_t field);
/// Of a graph's field that is an initializer, dense or sparse.
std::string_view initializer_name(std::string_view message, bool sparse);

}  // namespace symshape::detail
