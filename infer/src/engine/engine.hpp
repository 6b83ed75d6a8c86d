// The state of one inference, and the pass over a graph.
#pragma once

#include "engine/findings.hpp"
#include "engine/node_cache.hpp"
#include "registry/registry.hpp"
#include "symshape/options.hpp"
#include "values/contents.hpp"
#include "values/describe.hpp"

namespace symshape::detail {

/// A name among the inputs' dims: a symbol, or the size that the caller fixed it to.
struct NamedSize {
  std::string_view name;
  Expr size;
};

class NameTable {
 public:
  explicit NameTable(Arena& arena) : table_(arena) {}

  const NamedSize* find(std::string_view name) const {
    return table_.find(hash_of_(name), [&](const NamedSize& other) { return same_text(other.name, name); });
  }
  void add(std::string_view name, Expr size = {}) { table_.insert(hash_of_(name), {name, size}); }

 private:
  SeededHash hash_of_{this};
  HashTable<NamedSize> table_;
};

/// A call of a local function that is being inferred.
struct Call {
  NodeId node = none;
  FunctionId function = none;
  const Call* outer = nullptr;
};

/// What becomes of the nodes of one operator.
struct Dispatch {
  const Signature* signature = nullptr;
  bool resolved = false;
};

struct LoopNest;

class Engine {
 public:
  Engine(const Memory& memory, const ModelData& model_data, const Options& given);

  /// Infers the main graph. It fails on wrong options, an invalid model or a lack of memory; not on contradictions.
  Status run();

  /// Whether the limits leave room for run_nested().
  bool may_enter(GraphId graph) const;
  /// Infers a subgraph or a function's body, whose inputs are set. False if that is past the limits.
  bool run_nested(GraphId graph);

  /// Ends inference with this failure.
  void abort(const Status& failure);
  bool stopped() const { return arena.failed() || !failure_.ok(); }

  /// Where a finding at this node is reported: at the outermost call, if it lies in a function.
  NodeId site_of(NodeId node) const;
  /// The attribute that gives this one its value, which may be a caller's. `none` if there is none.
  AttributeId resolve(AttributeId attribute) const;

  const InferredValue* make_value(const TypeNode* type, const Contents* contents, CauseId cause = none);
  /// Null if the tensor's dims are invalid. It reads no element.
  const InferredValue* constant(const TensorRecord& tensor);
  /// The type as a person would write it, under the current facts.
  const TypeNode* polished(const TypeNode* type);
  Expr polished(Expr dim);
  CauseId add_cause(Reason reason, NodeId node, std::string_view text);
  /// A size from `low` to `high`, either of which may be unknown.
  Expr add_opaque(Origin origin, Expr low, Expr high);

  /// False on a contradiction.
  bool require(NodeId node, Clause clause);
  void add_error(Diagnostic::Kind kind, NodeId node, const Text& text);
  void add_warning(Diagnostic::Kind kind, NodeId node, const Text& text);
  /// Asks for a second pass, if more is learned after this point.
  void note_undecided();

  Arena arena;
  const ModelData& model;
  Options options;  // its views are valid only during run()
  Algebra algebra;
  TypeTable types{arena};
  Findings findings{arena};
  NameTable input_names{arena};
  SymbolId input_symbol_count = 0;  // later symbols are opaque
  Algebra::Mark given_facts;        // the caller's assumptions alone

  Vec<const InferredValue*> values{arena};  // by ValueId; null until inferred, and for a function's absent input
  Vec<GraphId> inferred_graphs{arena};      // those whose values hold; trial passes are taken off again
  const Call* call = nullptr;
  LoopNest* loop_nest = nullptr;  // null outside all loops

 private:
  friend class Scope;

  void run_pass();
  void run_graph(GraphId graph);
  void run_node(NodeId id);
  void run_rule(NodeId id, const NodeCache::Key* key);
  bool make_key(const NodeRecord& node, NodeCache::Key& key) const;
  const Signature* find_signature(const NodeRecord& node);
  void set_initializers(const GraphRecord& graph);
  void warn_of_new_opsets();

  Registry registry_{arena, options.rules};
  Vec<Dispatch> dispatch_{arena};  // by OperatorId
  NodeCache cache_{arena};
  Vec<Relation> skip_conditions_{arena};  // if one holds, the current node does not run
  uint32_t conditional_ = 0;              // how many of its scopes run only if contents say so
  uint32_t depth_ = 0;
  uint64_t visits_left_ = 0;
  size_t requirements_when_undecided_ = SIZE_MAX;
  Status failure_;
};

/// No symbol's name is longer, since every type that has it repeats it.
inline constexpr size_t longest_symbol_name = 1024;

}  // namespace symshape::detail
