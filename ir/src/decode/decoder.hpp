// Fills a ModelData from its bytes. Nothing recurses: a subgraph is queued, and read once all the names around it are
// known.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "decode/dependencies.hpp"
#include "symshape/detail/hash_table.hpp"
#include "symshape/detail/records.hpp"
#include "wire/wire_reader.hpp"

namespace symshape::detail {

/// Failure is sticky: after the first one every step is harmless, and the loops end at their next ok().
class ModelDecoder {
 public:
  explicit ModelDecoder(ModelData& model) : model_(model), arena_(model.arena) {}

  Status run();

 private:
  /// The stretches of one part of a graph that hold its nodes, and its other fields.
  struct Survey {
    std::string_view nodes;
    std::string_view others;
  };
  /// An input that nothing before it in its graph defines.
  struct Unresolved {
    std::string_view name;
    NodeId node;
    uint32_t link;
  };
  struct Import {
    FunctionId scope;  // none for the model's
    OpsetRecord opset;
    uint32_t repeated = none;  // in ModelData::repeated_imports
  };
  /// A record that all messages with these bytes share.
  template <typename Handle>
  struct Shared {
    std::string_view message;
    Handle handle{};
  };
  struct StatedType {
    TypeRecord record;
    bool is_plain = false;  // see wire/type_fields.hpp
  };
  /// What encloses an attribute. A function's default has only the function.
  struct Site {
    FunctionId function = none;
    GraphId graph = none;
    Envelope node;
  };

  bool ok() const { return status_.ok() && !fault_.at && !arena_.failed(); }
  void refuse(std::initializer_list<std::string_view> message, Code code = Code::invalid_model);
  wire::Reader read(std::string_view message) { return wire::Reader(message, &fault_); }
  std::string_view describe_node(NodeId id);
  std::string_view describe_graph(GraphId id);

  // model.cpp
  void read_model();
  void read_import(std::string_view message, FunctionId scope);
  int64_t opset_of(std::string_view domain, FunctionId scope) const;
  void read_function(const Envelope& envelope);
  uint64_t hash_of_callee(std::string_view domain, std::string_view name, std::string_view overload) const;
  FunctionId find_function(std::string_view domain, std::string_view name, std::string_view overload) const;
  OperatorId intern_operator(OperatorRecord& op);
  OperatorId find_or_add_operator(OperatorRecord& op);
  void order_nodes();
  void refuse_recursion();
  Status failure() const;

  // graph.cpp
  GraphId queue_graph(std::span<const Envelope> parts, const Site& site, const Envelope& attribute);
  void read_graph(GraphId id);
  void survey(uint32_t node_key);
  void read_graph_fields(std::string_view stretch);
  void read_function_fields(std::string_view stretch);
  void read_input(std::string_view name, const TypeRecord* type);
  void read_initializer(std::string_view message, bool sparse);
  void read_node(const Envelope& envelope);
  const TypeRecord* read_declared(Declaration& declaration, std::string_view& name);
  void resolve_inputs();
  void resolve_declarations(Declaration::Role role);
  ValueId add_output(std::string_view name);

  // names.cpp
  ValueId add_value(std::string_view name, uint64_t hash, NodeId producer);
  ValueId define_source(std::string_view name, std::string_view what);
  ValueId define_output(std::string_view name, NodeId producer);
  ValueId find_recent_or_local(std::string_view name) const;
  ValueId find_declared(std::string_view name, ValueId previous) const;
  ValueId find_in_scope(std::string_view name, NodeId& user) const;
  ValueId resolve(std::string_view name, NodeId user);

  // constants.cpp
  bool is_constant(NodeId id) const;
  bool may_repeat(ValueId value, NodeId node) const;
  ValueId repeat_constant(ValueId id, NodeId node);
  void list_initializers_again();
  std::span<NodeId> without_replaced_constants(std::span<NodeId> nodes) const;

  // attribute.cpp
  AttributeId intern_attribute(const Envelope& attribute, const Site& site);
  void read_attribute(const Envelope& attribute, const Site& site, AttributeRecord& record);
  void read_numbers(std::string_view message, AttributeRecord& record);
  void read_messages(const Envelope& attribute, std::string_view values, const Site& site, AttributeRecord& record);

  // type.cpp
  const StatedType* intern_type(std::string_view message);
  bool read_type_level(std::string_view& message, TypeRecord& type);
  std::span<const DimRecord> read_shape(std::string_view message);
  TensorRecord read_tensor(std::string_view message, bool sparse, std::string_view& name);
  bool admits_rank(size_t rank);

  ModelData& model_;
  Arena& arena_;
  wire::Fault fault_;
  Status status_;

  HashTable<Import> imports_{arena_};
  HashTable<FunctionId> functions_{arena_};
  HashTable<OperatorId> operators_{arena_};
  HashTable<Shared<AttributeId>> attributes_{arena_};
  HashTable<Shared<const StatedType*>> types_{arena_};
  OperatorId recent_operators_[64] = {};    // guesses, by a few letters of the name
  Dependencies node_dependencies_{arena_};  // only the captures, until the nodes prove to be out of order
  bool in_order_ = true;

  // Of the graph that is being read.
  GraphId graph_ = none;
  FunctionId function_ = none;
  ValueId first_value_ = 0;
  int64_t default_opset_ = 0;
  Vec<Survey> surveys_{arena_};
  Vec<Unresolved> unresolved_{arena_};
  Vec<ValueId> inputs_{arena_};
  Vec<ValueId> outputs_{arena_};
  Vec<ValueId> initializers_{arena_};
  Vec<bool> is_input_{arena_};  // by ValueId, from first_value_ on

  // Of the message that is being read.
  Vec<std::string_view> output_names_{arena_};
  Vec<AttributeId> node_attributes_{arena_};
  Vec<int64_t> integers_{arena_};
  Vec<float> reals_{arena_};
  Vec<DimRecord> dims_{arena_};
  Vec<Envelope> envelopes_{arena_};
};

/// The default domain has two spellings.
inline std::string_view canonical_domain(std::string_view domain) { return domain == "ai.onnx" ? "" : domain; }

/// The id that the next element of an array will have. A model is refused before ids run out.
inline uint32_t next_id(const VecStorage& array) { return static_cast<uint32_t>(array.size()); }

}  // namespace symshape::detail
