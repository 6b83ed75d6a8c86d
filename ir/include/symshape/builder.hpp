// Writes a model's bytes from calls:
//
//   ModelBuilder model;
//   model.opset("", 21);
//   GraphBuilder graph = model.graph("example");
//   graph.input("x").tensor(DataType::float32, {"batch", 3, 4});
//   graph.initializer("shape", DataType::int64, {2}).integers({0, -1});
//   graph.node("Reshape", {"x", "shape"}, {"y"}).integer("allowzero", 0);
//   graph.output("y");
//   Result<Bytes> bytes = model.finish();
//
// The other builders are small handles into the ModelBuilder. They can be copied, and used in any order while it lives.
// Arguments are copied at once. The model is not validated until it is loaded. A call that fails changes nothing more,
// and finish() reports the first failure.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "symshape/bytes.hpp"
#include "symshape/data_type.hpp"
#include "symshape/export.h"
#include "symshape/memory.hpp"
#include "symshape/status.hpp"

namespace symshape {

namespace detail {

class MessageTree;
struct BuilderAccess;

struct BuilderPlace {
  MessageTree* tree;  // null if the builder itself could not be allocated
  uint32_t message;
};

}  // namespace detail

/// A list as an argument: `{1, 2, 3}`, or any contiguous container. It does not own the items.
template <typename T>
struct ListArgument : std::span<const T> {
  using std::span<const T>::span;
  ListArgument(std::initializer_list<T> items) : std::span<const T>(items.begin(), items.size()) {}
  ListArgument(std::span<const T> items = {}) : std::span<const T>(items) {}
};

/// A dim as an argument: a size, a name, or `{}` for neither.
struct DimArgument {
  DimArgument() = default;
  template <std::integral T>
  DimArgument(T value) : size(static_cast<int64_t>(value)), has_size(true) {}
  DimArgument(std::string_view text) : name(text) {}
  DimArgument(const char* text) : name(text) {}

  std::string_view name;
  int64_t size = 0;
  bool has_size = false;
};

/// States a type, by one call. With no call, the type is left out.
class SYMSHAPE_API TypeBuilder {
 public:
  /// A tensor of unknown rank.
  void tensor(DataType dtype) const;
  /// A tensor with these dims; `{}` makes a scalar.
  void tensor(DataType dtype, ListArgument<DimArgument> dims) const;
  /// A sparse tensor of unknown rank.
  void sparse_tensor(DataType dtype) const;
  /// A sparse tensor with these dense dims.
  void sparse_tensor(DataType dtype, ListArgument<DimArgument> dims) const;
  /// A sequence. The result states the type of its elements.
  TypeBuilder sequence() const;
  /// An optional. The result states the type that it may hold.
  TypeBuilder optional() const;
  /// A map. The result states the type of its values.
  TypeBuilder map(DataType key) const;

 private:
  friend struct detail::BuilderAccess;
  TypeBuilder(detail::BuilderPlace owner, uint32_t field) : owner_(owner), field_(field) {}
  detail::BuilderPlace owner_;
  uint32_t field_;
};

/// Gives a tensor its elements, in row-major order, by one call.
class SYMSHAPE_API TensorBuilder {
 public:
  /// For the integer types and bool. As in TensorProto, floats narrower than 32 bits are given as bit patterns, and
  /// types narrower than 8 bits as packed bytes.
  void integers(ListArgument<int64_t> elements) const;
  /// For float and double, and for the complex types as pairs.
  void reals(ListArgument<double> elements) const;
  /// For strings.
  void strings(ListArgument<std::string_view> elements) const;
  /// For any type but string: the elements' little-endian bytes.
  void raw(std::string_view bytes) const;
  /// The elements lie in a file, whose `location` is relative to the model's folder.
  void external(std::string_view location, uint64_t offset, uint64_t length) const;

 private:
  friend struct detail::BuilderAccess;
  TensorBuilder(detail::BuilderPlace place, DataType dtype) : place_(place), dtype_(dtype) {}
  detail::BuilderPlace place_;
  DataType dtype_;
};

class GraphBuilder;

/// Gives an attribute its value: by one call, or by one call for each item if its kind is a list.
/// A call that does not suit the kind fails with Code::invalid_argument.
class SYMSHAPE_API AttributeBuilder {
 public:
  void integer(int64_t value) const;
  void real(float value) const;
  void string(std::string_view value) const;
  TensorBuilder tensor(DataType dtype, ListArgument<int64_t> dims) const;
  /// `indices` are row-major positions in the dense tensor. The result takes one element for each.
  TensorBuilder sparse_tensor(DataType dtype, ListArgument<int64_t> dims, ListArgument<int64_t> indices) const;
  GraphBuilder graph(std::string_view name) const;
  TypeBuilder type() const;
  /// In a function's body: the value is that of the calling node's attribute of this name.
  void reference(std::string_view name) const;

 private:
  friend struct detail::BuilderAccess;
  AttributeBuilder(detail::BuilderPlace place, AttributeKind kind) : place_(place), kind_(kind) {}
  uint32_t field_for(AttributeKind item) const;
  detail::BuilderPlace place_;
  AttributeKind kind_;
};

/// Completes a node. Most calls return the node, so that they can be chained.
class SYMSHAPE_API NodeBuilder {
 public:
  /// The node's own name, which messages use.
  NodeBuilder name(std::string_view text) const;
  /// The operator's domain, if it is not the default one.
  NodeBuilder domain(std::string_view text) const;
  /// Chooses among functions of the same domain and name.
  NodeBuilder overload(std::string_view text) const;

  /// An attribute of any kind.
  AttributeBuilder attribute(std::string_view key, AttributeKind kind) const;

  // Short forms for the usual kinds of attributes.
  NodeBuilder integer(std::string_view key, int64_t value) const;
  NodeBuilder real(std::string_view key, float value) const;
  NodeBuilder string(std::string_view key, std::string_view value) const;
  NodeBuilder integers(std::string_view key, ListArgument<int64_t> values) const;
  NodeBuilder reals(std::string_view key, ListArgument<float> values) const;
  NodeBuilder strings(std::string_view key, ListArgument<std::string_view> values) const;
  TensorBuilder tensor(std::string_view key, DataType dtype, ListArgument<int64_t> dims) const;
  GraphBuilder graph(std::string_view key) const;

 private:
  friend struct detail::BuilderAccess;
  explicit NodeBuilder(detail::BuilderPlace place) : place_(place) {}
  detail::BuilderPlace place_;
};

/// Fills the main graph or a subgraph.
class SYMSHAPE_API GraphBuilder {
 public:
  /// Adds the next input.
  TypeBuilder input(std::string_view name) const;
  /// Adds the next output.
  TypeBuilder output(std::string_view name) const;
  /// Declares the type of another value.
  TypeBuilder value_info(std::string_view name) const;
  /// Adds a constant.
  TensorBuilder initializer(std::string_view name, DataType dtype, ListArgument<int64_t> dims) const;
  /// Adds a sparse constant; see AttributeBuilder::sparse_tensor().
  TensorBuilder sparse_initializer(std::string_view name, DataType dtype, ListArgument<int64_t> dims,
                                   ListArgument<int64_t> indices) const;
  /// Adds a node. The name "" stands for an input or output that is left out.
  NodeBuilder node(std::string_view op, ListArgument<std::string_view> inputs,
                   ListArgument<std::string_view> outputs) const;

 private:
  friend struct detail::BuilderAccess;
  explicit GraphBuilder(detail::BuilderPlace place) : place_(place) {}
  detail::BuilderPlace place_;
};

/// Fills a function of the model.
class SYMSHAPE_API FunctionBuilder {
 public:
  /// Imports a domain for the function's body.
  FunctionBuilder opset(std::string_view domain, int64_t version) const;
  /// Tells this function from others of the same domain and name.
  FunctionBuilder overload(std::string_view text) const;
  /// Declares an attribute that has no default.
  FunctionBuilder attribute(std::string_view key) const;
  /// Declares an attribute. The result takes its default.
  AttributeBuilder attribute(std::string_view key, AttributeKind kind) const;
  /// Declares the type of a value.
  TypeBuilder value_info(std::string_view name) const;
  /// Adds a node to the body.
  NodeBuilder node(std::string_view op, ListArgument<std::string_view> inputs,
                   ListArgument<std::string_view> outputs) const;

 private:
  friend struct detail::BuilderAccess;
  explicit FunctionBuilder(detail::BuilderPlace place) : place_(place) {}
  detail::BuilderPlace place_;
};

/// Owns a model while it is being built.
class SYMSHAPE_API ModelBuilder {
 public:
  explicit ModelBuilder(const Memory& memory = {});
  ModelBuilder(const ModelBuilder&) = delete;
  ModelBuilder& operator=(const ModelBuilder&) = delete;
  ~ModelBuilder();

  /// Replaces the default, which is 13.
  ModelBuilder& ir_version(int64_t version);
  /// Imports a domain; "" is the default one.
  ModelBuilder& opset(std::string_view domain, int64_t version);
  /// The main graph. The first call names it, and later ones return the same graph.
  GraphBuilder graph(std::string_view name = "graph");
  /// Adds a function.
  FunctionBuilder function(std::string_view domain, std::string_view name, ListArgument<std::string_view> inputs,
                           ListArgument<std::string_view> outputs);

  /// The model as it stands, encoded; or the first failure. The bytes outlive the builder.
  Result<Bytes> finish();

 private:
  detail::BuilderPlace model_;
  uint32_t graph_ = 0;
};

}  // namespace symshape
