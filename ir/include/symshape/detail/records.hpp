// The decoded model: flat arrays that refer to each other by index. Text and payloads are views into the model's bytes.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "symshape/data_type.hpp"
#include "symshape/detail/hash_table.hpp"
#include "symshape/detail/seeded_hash.hpp"
#include "symshape/detail/strings.hpp"
#include "symshape/detail/vec.hpp"
#include "symshape/model.hpp"

namespace symshape::detail {

using ValueId = uint32_t;
using NodeId = uint32_t;
using GraphId = uint32_t;
using OperatorId = uint32_t;
using AttributeId = uint32_t;
using FunctionId = uint32_t;

/// Stands for an absent id of any kind, such as an optional input that is left out.
inline constexpr uint32_t none = UINT32_MAX;
inline constexpr GraphId main_graph = 0;

/// As much of a name as a message quotes. A function's names may be quoted at every call.
constexpr std::string_view abridged(std::string_view name) { return slice(name, 0, 400); }

/// A dim as a file states it: a size, a name, or neither.
struct DimRecord {
  int64_t size = -1;  // negative when absent
  std::string_view name;
};

/// A type as a file states it.
struct TypeRecord {
  TypeKind kind = TypeKind::unknown;
  bool has_rank = false;
  DataType dtype = DataType::unknown;  // of a tensor's elements, or of a map's keys
  std::span<const DimRecord> dims;
  const TypeRecord* element = nullptr;  // what a sequence, optional or map holds; null if unstated
};

struct TensorRecord {
  enum class Storage : uint8_t { raw, typed, external, sparse };

  DataType dtype = DataType::unknown;
  Storage storage = Storage::typed;
  std::span<const int64_t> dims;  // as stated, so possibly negative; the dense shape of a sparse tensor
  std::string_view message;       // the whole TensorProto or SparseTensorProto
  std::string_view raw_data;
};

/// Short attributes with equal bytes share one record, so equal ids mean equal attributes.
struct AttributeRecord {
  std::string_view name;
  std::string_view reference;  // in a function's body: the caller's attribute that gives the value
  AttributeKind kind = AttributeKind::unknown;
  size_t count = 0;  // 1 for the singular kinds, unless this is a reference
  const void* items = nullptr;
  const TensorRecord* as_tensor = nullptr;  // of value_int, value_float and their plurals

  // Each is empty unless the kind is that one, singular or plural.
  std::span<const int64_t> integers() const { return as<int64_t>(AttributeKind::integer, AttributeKind::integers); }
  std::span<const float> reals() const { return as<float>(AttributeKind::real, AttributeKind::reals); }
  std::span<const std::string_view> strings() const {
    return as<std::string_view>(AttributeKind::string, AttributeKind::strings);
  }
  std::span<const TensorRecord> tensors() const {
    return as<TensorRecord>(AttributeKind::tensor, AttributeKind::tensors);
  }
  std::span<const TensorRecord> sparse_tensors() const {
    return as<TensorRecord>(AttributeKind::sparse_tensor, AttributeKind::sparse_tensors);
  }
  std::span<const GraphId> graphs() const { return as<GraphId>(AttributeKind::graph, AttributeKind::graphs); }
  std::span<const TypeRecord* const> types() const {
    return as<const TypeRecord*>(AttributeKind::type, AttributeKind::types);
  }

 private:
  template <typename T>
  std::span<const T> as(AttributeKind one, AttributeKind many) const {
    return {static_cast<const T*>(items), kind == one || kind == many ? count : 0};
  }
};

/// One for each distinct (domain, name, overload, opset). A function's body has its own imports.
struct OperatorRecord {
  std::string_view domain;  // "" for ai.onnx, however the file spells it
  std::string_view name;
  std::string_view overload;
  int64_t opset = 0;           // 0 if the domain is not imported
  FunctionId function = none;  // the local function of this name
};

struct NodeRecord {
  std::string_view name;
  OperatorId op = none;
  GraphId graph = none;
  uint32_t first_link = 0;  // in ModelData::links: the inputs, then the outputs, then the attributes
  uint32_t input_count = 0;
  uint32_t output_count = 0;
  uint32_t attribute_count = 0;
  const char* entry = nullptr;  // the start of its Envelope
};

/// A name is resolved to the value that it means in its scope, so a captured value has the outer graph's id.
struct ValueRecord {
  std::string_view name;
  NodeId producer = none;  // none for inputs and initializers
  GraphId graph = none;
  const TensorRecord* initializer = nullptr;
  const TypeRecord* declared = nullptr;  // from the graph's inputs, else its outputs, else its value_info
};

/// The main graph, a subgraph or a function's body.
struct GraphRecord {
  std::string_view name;
  NodeId owner = none;               // the node that has it as an attribute
  FunctionId function = none;        // the function that it lies in, at any depth
  std::span<const NodeId> nodes;     // in dependency order, captures included; the file's order where that is one
  std::span<const ValueId> inputs;   // as listed, so some may be initializers too
  std::span<const ValueId> outputs;  // may be inputs, initializers or captured values
  std::span<const ValueId> initializers;
};

/// No function calls itself, directly or through others.
struct FunctionRecord {
  std::string_view domain;
  std::string_view name;
  std::string_view overload;
  GraphId body = none;
  std::span<const AttributeId> defaults;
  std::span<const std::string_view> parameters;  // the attributes that have no default
};

using OpsetRecord = OpsetImport;

/// A domain that is imported at several versions.
struct RepeatedImport {
  FunctionId function = none;  // none for the model's
  OpsetRecord last;
};

/// A Constant in the main graph whose output has the name of an earlier one's, of an initializer or of an input.
/// Those that no longer give the value have `none` for an output, and are not among their graph's nodes.
struct RepeatedConstant {
  NodeId node = none;
  ValueId value = none;
};

/// A message where it lies in the model's bytes.
struct Envelope {
  const char* start = nullptr;  // of the key and the length that precede the payload
  std::string_view payload;

  const char* end() const { return payload.data() + payload.size(); }
};

/// An entry among a graph's inputs, outputs or value_info.
struct Declaration {
  enum class Role : uint8_t { input, output, value_info };

  Envelope entry;
  ValueId value = none;  // none for a value_info that names nothing
  Role role = Role::input;
  /// If the entry is a name and then a plain type (wire/type_fields.hpp), in the fewest bytes: that type's size. Else
  /// 0.
  uint16_t plain_type_size = 0;
};

/// An entry of the model's own metadata_props.
struct MetadataRecord {
  Envelope entry;
  std::string_view key;
  std::string_view value;
};

/// The ids from `first` up to, but not including, `end`.
struct IdRange {
  uint32_t first = 0;
  uint32_t end = 0;
};

/// Where a graph lies, in the bytes and in the arrays. Nodes, declarations and subgraphs are in the order of the bytes.
struct GraphLayout {
  std::span<const Envelope> parts;  // several if its field is repeated, which protobuf reads as one message
  Envelope node;                    // what encloses a subgraph
  Envelope attribute;
  GraphId parent = none;
  uint32_t depth = 0;
  IdRange nodes;
  IdRange values;
  IdRange declarations;
  IdRange subgraphs;
};

struct ModelSource;

/// Immutable once decoded.
struct ModelData {
  explicit ModelData(const Memory& memory) : arena(memory) {}
  ~ModelData() {
    if (release_bytes) release_bytes(*this);
  }

  std::span<const ValueId> inputs_of(const NodeRecord& node) const {
    return {links.data() + node.first_link, node.input_count};
  }
  std::span<const ValueId> outputs_of(const NodeRecord& node) const {
    return {links.data() + node.first_link + node.input_count, node.output_count};
  }
  std::span<const AttributeId> attributes_of(const NodeRecord& node) const {
    return {links.data() + node.first_link + node.input_count + node.output_count, node.attribute_count};
  }

  template <typename Visit>
  void for_each_subgraph(const NodeRecord& node, Visit visit) const {
    for (const AttributeId id : attributes_of(node)) {
      for (const GraphId graph : attributes[id].graphs()) visit(graph);
    }
  }
  bool has_subgraph(const NodeRecord& node) const {
    bool has_one = false;
    for_each_subgraph(node, [&](GraphId) { has_one = true; });
    return has_one;
  }

  /// Looks in that graph alone. `none` if absent.
  ValueId find_value(GraphId graph, std::string_view name) const { return find_value(graph, name, hash(name)); }
  ValueId find_value(GraphId graph, std::string_view name, uint64_t name_hash) const {
    const ValueId* found = names.find(
        name_hash + graph, [&](ValueId id) { return values[id].graph == graph && same_text(values[id].name, name); });
    return found ? *found : none;
  }

  Arena arena;
  std::string_view bytes;
  int64_t ir_version = 0;
  Vec<OpsetRecord> opsets{arena};
  Vec<GraphRecord> graphs{arena};
  Vec<NodeRecord> nodes{arena};
  Vec<ValueRecord> values{arena};
  Vec<uint32_t> links{arena};
  Vec<OperatorRecord> operators{arena};
  Vec<AttributeRecord> attributes{arena};
  Vec<FunctionRecord> functions{arena};
  Vec<MetadataRecord> metadata{arena};  // in the order of the bytes

  // What ONNX Runtime accepts, and the specification does not or reads otherwise.
  Vec<RepeatedImport> repeated_imports{arena};
  Vec<RepeatedConstant> repeated_constants{arena};
  bool has_nameless_initializer = false;

  Vec<GraphLayout> layouts{arena};  // by GraphId
  Vec<Declaration> declarations{arena};
  SeededHash hash{this};
  HashTable<ValueId> names{arena};
  LoadLimits limits;
  ExternalData external_data;
  Bytes owned_bytes;
  ModelSource* source = nullptr;  // null unless it was opened from a path
  void (*release_bytes)(ModelData& model) = nullptr;
};

}  // namespace symshape::detail
