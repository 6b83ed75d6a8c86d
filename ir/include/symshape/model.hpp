// A loaded ONNX model, and handles for walking it.
//
// A handle is small, copyable, and valid as long as its Model, even if that is moved. A null handle stands for
// something absent: it converts to false, and its functions give null handles, empty lists and zeros. Names are the
// file's bytes, which need not be UTF-8 and are not followed by a zero byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "symshape/bytes.hpp"
#include "symshape/data_type.hpp"
#include "symshape/export.h"
#include "symshape/load_options.hpp"
#include "symshape/status.hpp"

namespace symshape {

class Graph;
class Node;

namespace detail {

struct ModelData;
struct TensorRecord;
struct TypeRecord;

/// What the handles that have an index share.
template <typename Self>
class IndexedHandle {
 public:
  /// Null.
  IndexedHandle() = default;
  /// Internal.
  IndexedHandle(const ModelData* model, uint32_t index)
      : model_(index == UINT32_MAX ? nullptr : model), index_(index) {}

  /// Whether this is not null.
  explicit operator bool() const { return model_ != nullptr; }
  /// Its number among all of its kind in the model, counted from 0, for arrays of one's own. UINT32_MAX if null.
  uint32_t index() const { return index_; }
  /// Whether both are the same part of the same model, or both null.
  friend bool operator==(const IndexedHandle&, const IndexedHandle&) = default;

 protected:
  const ModelData* model_ = nullptr;
  uint32_t index_ = UINT32_MAX;
};

}  // namespace detail

/// A list of handles, for a range-for or for indexing.
template <typename Handle>
class HandleList {
 public:
  /// What a range-for needs. It stays valid without its list.
  class Iterator {
   public:
    using value_type = Handle;
    using difference_type = ptrdiff_t;

    Iterator() = default;
    /// Internal.
    Iterator(const detail::ModelData* model, const uint32_t* at) : model_(model), at_(at) {}
    Handle operator*() const { return {model_, *at_}; }
    Iterator& operator++() { return *this = {model_, at_ + 1}; }
    Iterator operator++(int) { return {model_, at_++}; }
    friend bool operator==(const Iterator&, const Iterator&) = default;

   private:
    const detail::ModelData* model_ = nullptr;
    const uint32_t* at_ = nullptr;
  };

  /// Empty.
  HandleList() = default;
  /// Internal.
  HandleList(const detail::ModelData* model, std::span<const uint32_t> ids) : model_(model), ids_(ids) {}

  size_t size() const { return ids_.size(); }
  bool empty() const { return ids_.empty(); }
  /// Null past the end.
  Handle operator[](size_t i) const { return i < ids_.size() ? Handle(model_, ids_[i]) : Handle(); }
  Iterator begin() const { return {model_, ids_.data()}; }
  Iterator end() const { return {model_, ids_.data() + ids_.size()}; }

 private:
  const detail::ModelData* model_ = nullptr;
  std::span<const uint32_t> ids_;
};

/// A dim as the file states it: a size, a name, or neither.
struct DeclaredDim {
  std::optional<int64_t> size;  ///< Never negative.
  std::string_view name;        ///< Empty if it has none.
};

/// A type as the file states it, which may be stale or false.
class SYMSHAPE_API DeclaredType {
 public:
  /// Null.
  DeclaredType() = default;
  /// Internal.
  explicit DeclaredType(const detail::TypeRecord* record) : record_(record) {}

  /// Whether this is not null.
  explicit operator bool() const { return record_ != nullptr; }
  /// Whether it is a tensor, a sequence, and so on.
  TypeKind kind() const;
  /// Of a tensor's elements, or of a map's keys.
  DataType dtype() const;
  /// Absent if no shape is stated. A scalar's is 0.
  std::optional<size_t> rank() const;
  /// It has neither a size nor a name past the rank.
  DeclaredDim dim(size_t axis) const;
  /// What a sequence, an optional or a map holds.
  DeclaredType element() const;

 private:
  const detail::TypeRecord* record_ = nullptr;
};

/// An initializer's or an attribute's tensor. Nothing is read until it is asked for.
///
/// Each read() takes exactly as many places as the tensor fills, or fails with Code::invalid_argument. It fails with
/// Code::io if the elements cannot be had or are of another type, and with Code::invalid_model if they are malformed.
class SYMSHAPE_API Tensor {
 public:
  /// Null.
  Tensor() = default;
  /// Internal.
  Tensor(const detail::ModelData* model, const detail::TensorRecord* record) : model_(model), record_(record) {}

  /// Whether this is not null.
  explicit operator bool() const { return record_ != nullptr; }
  /// The type of its elements.
  DataType dtype() const;
  /// As the file states them. Those of a sparse tensor are the dense ones.
  std::span<const int64_t> dims() const;
  /// Absent if a dim is negative or the product does not fit in 63 bits.
  std::optional<uint64_t> element_count() const;
  /// Of the elements when dense and packed. Also absent for strings and unknown types.
  std::optional<uint64_t> byte_size() const;

  /// Whether only the elements that are not zero are stored.
  bool is_sparse() const;
  /// Whether the elements lie in another file.
  bool is_external() const;
  /// Where in which file. It fails with Code::invalid_model if that is outside the model's folder.
  Result<ExternalLocation> external_location() const;
  /// The elements where they lie in the model: little-endian, and not aligned. Empty unless they are stored as
  /// byte_size() bytes of raw_data, or as a Constant's numbers.
  std::span<const std::byte> raw_data() const;

  /// Copies the bytes that raw_data would hold, however the tensor is stored.
  Status read(std::span<std::byte> out) const;
  /// For the integer types and bool. A uint64 keeps its bits.
  Status read(std::span<int64_t> out) const;
  /// For float16, bfloat16, float and double.
  Status read(std::span<double> out) const;
  /// For strings. They are views into the model's bytes.
  Status read(std::span<std::string_view> out) const;

 private:
  const detail::ModelData* model_ = nullptr;
  const detail::TensorRecord* record_ = nullptr;
};

/// A node's attribute, or a function's default for one. Asking for another kind than its own gives nothing.
/// Equal attributes of different nodes may be one handle.
class SYMSHAPE_API Attribute : public detail::IndexedHandle<Attribute> {
 public:
  using IndexedHandle::IndexedHandle;

  /// Such as "axis".
  std::string_view name() const;
  /// As the file states it, or else as its value shows.
  AttributeKind kind() const;
  /// In a function's body: the caller's attribute that gives the value. Otherwise empty.
  std::string_view reference() const;
  /// How many items it holds: 1 for the singular kinds, and 0 for a reference.
  size_t size() const;

  /// The value, or `fallback` if this is null or of another kind.
  int64_t integer(int64_t fallback = 0) const;
  float real(float fallback = 0) const;
  std::string_view string(std::string_view fallback = {}) const;

  /// The items of that kind, singular or plural.
  std::span<const int64_t> integers() const;
  std::span<const float> reals() const;
  std::span<const std::string_view> strings() const;

  /// An item of that kind, singular or plural. A tensor may be sparse.
  Tensor tensor(size_t i = 0) const;
  Graph graph(size_t i = 0) const;
  DeclaredType type(size_t i = 0) const;
};

/// What a name means: a graph's input, an initializer, or a node's output.
class SYMSHAPE_API Value : public detail::IndexedHandle<Value> {
 public:
  using IndexedHandle::IndexedHandle;

  /// Unique in its graph.
  std::string_view name() const;
  /// The graph that defines it. Subgraphs of that graph may use it too.
  Graph graph() const;
  /// Null for inputs and initializers.
  Node producer() const;
  /// Null unless it is an initializer.
  Tensor initializer() const;
  /// Its initializer, or what its Constant node gives. Null for other values, and for value_string and value_strings.
  /// An input's initializer is only its default.
  Tensor constant() const;
  /// From its graph's inputs, else its outputs, else its value_info. Null if none of them states a type.
  DeclaredType declared_type() const;
};

/// A function that the model defines. None calls itself, directly or through others.
class SYMSHAPE_API Function : public detail::IndexedHandle<Function> {
 public:
  using IndexedHandle::IndexedHandle;

  /// Together these three name it.
  std::string_view domain() const;
  std::string_view name() const;
  std::string_view overload() const;
  /// Its inputs, nodes and outputs.
  Graph body() const;
  /// The names of the attributes that have no default.
  std::span<const std::string_view> parameters() const;
  /// The attributes that have one.
  HandleList<Attribute> defaults() const;
};

/// A few words that identify a node in a message. It holds its text, and allocates nothing.
class NodeDescription {
 public:
  /// Valid as long as this object. It quotes the model's names, cut to 400 bytes.
  operator std::string_view() const { return {text_, size_}; }

 private:
  friend class Node;
  NodeDescription() = default;

  char text_[416];
  size_t size_ = 0;
};

/// Where in the exported program a node comes from. What the exporter did not store is empty, or 0.
struct NodeSource {
  std::string_view module_path;  ///< Such as "blocks.0.conv".
  std::string_view file;         ///< Of the innermost call outside the framework.
  int64_t line = 0;
};

/// One use of an operator.
class SYMSHAPE_API Node : public detail::IndexedHandle<Node> {
 public:
  using IndexedHandle::IndexedHandle;

  /// It may be empty, and need not be unique.
  std::string_view name() const;
  /// Such as "Conv".
  std::string_view op_type() const;
  /// "" for ai.onnx, however the file spells it.
  std::string_view domain() const;
  /// The version of its domain that is imported where it stands, or the last of several. 0 if there is none.
  int64_t opset() const;
  /// The model's function that it calls, if any.
  Function function() const;
  /// The graph that holds it.
  Graph graph() const;

  /// An optional one that is left out is null.
  HandleList<Value> inputs() const;
  HandleList<Value> outputs() const;
  /// In the file's order.
  HandleList<Attribute> attributes() const;
  /// Null if it has none of that name.
  Attribute attribute(std::string_view name) const;
  /// `node 'conv1'`. Without a name it is `the node of 'h'`, by its first output that is present, or else `node 7`.
  NodeDescription description() const;
  /// Read at each call, from its metadata or its doc_string.
  NodeSource source() const;
};

/// The main graph, a subgraph or a function's body.
class SYMSHAPE_API Graph : public detail::IndexedHandle<Graph> {
 public:
  using IndexedHandle::IndexedHandle;

  /// It may be empty.
  std::string_view name() const;
  /// The node that has it as an attribute, if any.
  Node owner() const;
  /// Each comes after those whose outputs it or its subgraphs use. If the file's order is such, this is it.
  /// A Constant whose name a later one takes over, or an input has, is left out.
  HandleList<Node> nodes() const;
  /// As listed, so some may be initializers too.
  HandleList<Value> inputs() const;
  /// They may be inputs, initializers, or values of a graph around this one.
  HandleList<Value> outputs() const;
  /// The values that have an initializer, dense or sparse.
  HandleList<Value> initializers() const;
  /// Looks in this graph, then in those around it.
  Value find_value(std::string_view name) const;
};

/// An operator set that a model imports.
struct OpsetImport {
  std::string_view domain;  ///< "" for ai.onnx, however the file spells it.
  int64_t version = 0;
};

/// A decoded model whose names all resolve and whose nodes can be ordered. It is immutable, so threads may share it.
/// Weights are neither read nor copied. A model that was moved from is empty.
class SYMSHAPE_API Model {
 public:
  /// Decodes a ModelProto. The bytes must stay alive and unchanged as long as the model.
  /// It fails with Code::invalid_model, Code::limit or Code::out_of_memory.
  static Result<Model> load(std::span<const std::byte> bytes, const LoadOptions& options = {});
  static Result<Model> load(std::string_view bytes, const LoadOptions& options = {});
  /// The same, but the model takes the bytes over. On failure they stay with the caller.
  static Result<Model> load(Bytes&& bytes, const LoadOptions& options = {});

  Model(Model&& other) noexcept;
  Model& operator=(Model&& other) noexcept;
  ~Model();

  /// What it was decoded from.
  std::string_view bytes() const;
  /// 0 if the file states none.
  int64_t ir_version() const;
  /// As listed.
  std::span<const OpsetImport> opsets() const;
  /// The main graph.
  Graph graph() const;
  /// Looks in the main graph.
  Value find_value(std::string_view name) const;

  /// These count in all graphs and functions.
  size_t value_count() const;
  size_t node_count() const;
  size_t function_count() const;
  /// The one with this index(). Null past the count.
  Value value(size_t index) const;
  Node node(size_t index) const;
  Function function(size_t index) const;

  /// Internal.
  explicit Model(detail::ModelData* data) : data_(data) {}
  /// Internal.
  const detail::ModelData& data() const { return *data_; }

 private:
  detail::ModelData* data_;
};

}  // namespace symshape
