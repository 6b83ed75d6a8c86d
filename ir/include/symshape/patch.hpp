// Changes a model. A patch is collected apart from its model, which stays as it is, and is applied whole on writing:
//
//   Patch patch(model);
//   const std::string_view squared = patch.fresh_name("squared");
//   patch.add_node(pow.graph(), "Mul", {x.name(), x.name()}, {squared});
//   patch.redirect(pow.outputs()[0], squared);
//   patch.remove_node(pow);
//   Result<Bytes> bytes = patch.to_bytes();
//
// Handles name what the model has, and names what the patched model will have. The calls may come in any order, and
// copy their arguments; of two that set the same thing, the later counts. A call that fails changes nothing more, and
// writing reports the first failure. Edits inside a graph that is inlined go with its nodes, and those inside one that
// is removed have no effect. A patch is for one thread at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "symshape/builder.hpp"
#include "symshape/model.hpp"
#include "symshape/sink.hpp"

namespace symshape {

namespace detail {
struct PatchData;
}  // namespace detail

class SYMSHAPE_API Patch {
 public:
  /// The model must outlive it, and gives it memory.
  explicit Patch(const Model& model);
  Patch(const Patch&) = delete;
  Patch& operator=(const Patch&) = delete;
  ~Patch();

  /// The stem, with a number if need be, as a name that no value in the model has and that no earlier call gave.
  std::string_view fresh_name(std::string_view stem);

  /// Every node of the model that reads `from`, in subgraphs too, reads `to` instead. A graph's outputs stay, and so do
  /// the inputs of added nodes. Redirects do not chain.
  void redirect(Value from, std::string_view to);
  /// One input, whatever redirect() says. The name "" leaves it out, and at the end shortens the list.
  void set_input(Node node, size_t index, std::string_view name);
  /// Adds an attribute, in place of any of that name.
  AttributeBuilder set_attribute(Node node, std::string_view key, AttributeKind kind);
  void remove_attribute(Node node, std::string_view key);

  /// Its subgraphs and the declarations of its outputs go with it, unless something new takes an output's name.
  void remove_node(Node node);
  /// If it is an input too, that stays and has no default any more. Before IR version 4 it goes as well.
  void remove_initializer(Value value);
  /// No call of it may remain.
  void remove_function(Function function);
  /// It is written as late as its readers allow. Its outputs may take the names of what is removed.
  NodeBuilder add_node(Graph graph, std::string_view op, ListArgument<std::string_view> inputs,
                       ListArgument<std::string_view> outputs);
  /// Before IR version 4 it is listed among its graph's inputs too, as the format demands.
  TensorBuilder add_initializer(Graph graph, std::string_view name, DataType dtype, ListArgument<int64_t> dims);

  /// Replaces a node by the nodes of `graph`: one of its subgraphs that has no inputs, or its function's body. The
  /// graph's outputs take the names of the node's. Its other values keep theirs, unless those are taken. An output
  /// that merely passes a value on is read from that value, or through an Identity where the name has to stay.
  /// The domains that a body uses are imported if need be; one that is imported at another version is a failure.
  void inline_graph(Node node, Graph graph);

  /// An entry of the model's metadata_props. An empty value removes it.
  void set_metadata(std::string_view key, std::string_view value);

  /// Writes the patched model, and every untouched byte as it was; weights go from the model's bytes to the sink.
  /// Nodes move only to come before their readers. A cycle, or a name that nothing gives, that is given twice or that
  /// an inner graph hides from its reader, fails with Code::invalid_argument before anything is written.
  Status write(const Sink& sink) const;
  /// The same, into memory.
  Result<Bytes> to_bytes() const;

  /// Internal. Makes writing report this failure, unless there is an earlier one.
  void fail(const Status& failure);

 private:
  detail::PatchData* data_;
};

}  // namespace symshape
