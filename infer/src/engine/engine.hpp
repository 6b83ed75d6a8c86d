// The pass over a graph, and its state, which lasts only while infer() runs.
#pragma once

#include "engine/equal_nodes.hpp"
#include "engine/forks.hpp"
#include "engine/ledger.hpp"
#include "engine/node_cache.hpp"
#include "registry/registry.hpp"
#include "results/results.hpp"
#include "symshape/options.hpp"
#include "values/describe.hpp"

namespace symshape::detail {

/// Where an opaque symbol was born.
struct Origin {
  NodeId node = none;
  CauseId cause = none;
};

/// A call of a local function that is being inferred.
struct Call {
  NodeId node = none;
  FunctionId function = none;
  const Call* outer = nullptr;
  /// The call whose attributes this node's references mean. It is not `outer` in a graph that was passed to a function.
  const Call* written_in = nullptr;
};

/// What becomes of the nodes of one operator.
struct Dispatch {
  const Signature* signature = nullptr;
  bool resolved = false;
  bool has_made_symbols = false;
  bool reads_weights = false;  // once one of them has looked into a real constant, or handed it on
};

/// What two dims broadcast to, under the facts of one version. Each layer asks again, of tensors that the cache cannot
/// tell to be alike.
struct KnownBroadcast {
  Expr a;
  Expr b;
  Expr result;
  uint32_t version = 0;
};

struct LoopNest;

class Engine {
 public:
  /// It works in the arena and the algebra of the results, so that its formulas outlive it.
  Engine(Results& filled, const Options& given) : results(filled), options(given) {}
  /// For control flow, whose rules drive the engine. Other rules do not see this header.
  static Engine& of(const Context& op);

  /// Infers the main graph. It fails on wrong options, an invalid model or a lack of memory; not on contradictions.
  Status run();
  /// In place of run(): binds the inputs, after which the caller infers the main graph's nodes in their order.
  Status start_steered();
  void run_steered(NodeId node);
  Status status() const { return arena.failed() ? arena.status() : failure_; }

  /// Whether the limits leave room for run_nested().
  bool may_enter(GraphId graph) const;
  /// Infers a subgraph or a function's body, whose inputs are set. False if that is past the limits.
  bool run_nested(GraphId graph);

  /// Records that a subgraph of the current node runs only where the relation holds.
  void note_entry_condition(const EntryCondition& condition);

  /// Tells the user that the results hold for runs which avoid a subgraph of this node, because of this error.
  void warn_of_failure(NodeId node, std::string_view attribute, std::string_view error);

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
  /// Takes a claim for a fact, and lists it. False if it says nothing new, or contradicts the facts.
  bool assume(Assumption::Kind kind, NodeId node, Clause claim);
  /// Takes for facts again those of the requirements that bind on the current path.
  void recall(std::span<const Condition> conditions);
  /// Asks for a second pass, if more is learned after this point.
  void note_undecided();

  Results& results;
  Arena& arena = results.arena;
  const ModelData& model = results.model;
  Algebra& algebra = results.algebra;
  TypeTable& types = results.types;
  Options options;
  bool trusts_declarations = options.declared == Declared::trust;  // or the model was written so

  Ledger ledger{arena};
  Forks forks{*this};
  Vec<Cause> causes{arena};
  Vec<Origin> origins{arena};  // by SymbolId
  Algebra::Mark given_facts;   // the caller's assumptions alone

  Vec<const InferredValue*> values{arena};  // by ValueId; null until inferred, and for a function's absent input
  uint32_t made_value_count = 0;            // see InferredValue::serial
  const Call* call = nullptr;
  LoopNest* loop_nest = nullptr;  // null outside all loops

 private:
  friend class Context;
  friend class Forks;
  friend class Scope;

  void prepare();
  void run_pass();
  void run_graph(GraphId graph);
  void count_visits(NodeId id, uint64_t least);
  void run_node(NodeId id);
  void run_rule(NodeId id, const NodeCache::Key* key);
  void recall_dims(ValueId id);
  bool make_key(const NodeRecord& node, NodeCache::Key& key) const;
  bool make_sharing_key(NodeId id, NodeCache::Key& key);
  const Signature* find_signature(const NodeRecord& node);
  void set_initializers(const GraphRecord& graph);
  const InferredValue* shared_constant(const TensorRecord& tensor);
  size_t count_unread_weights(const NodeRecord& node) const;

  Registry registry_{arena, options.rules};
  Vec<Dispatch> dispatch_{arena};                      // by OperatorId
  Vec<const InferredValue*> last_pass_values_{arena};  // empty in the first
  NodeCache cache_{arena};
  EqualNodes equal_nodes_{results};
  uint32_t graph_run_ = 0;  // another number for each call, iteration, branch and pass
  uint32_t graph_run_count_ = 0;
  KnownBroadcast broadcasts_[16];
  struct SharedConstant {
    const TensorRecord* tensor;
    const InferredValue* value;
  };
  HashTable<SharedConstant> shared_constants_{arena};
  uint32_t depth_ = 0;
  uint64_t visits_left_ = 0;
  size_t requirements_when_undecided_ = SIZE_MAX;
  Status failure_;
};

/// No symbol's name is longer, since every type that has it repeats it.
inline constexpr size_t longest_symbol_name = 1024;

}  // namespace symshape::detail
