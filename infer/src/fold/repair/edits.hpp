// What the steps of a repair share: the dims that are freed, and a patch that is written in formulas.
#pragma once

#include "fold/fold_data.hpp"

namespace symshape::detail {

/// A name that the options give to a dim which the model declares as a number.
struct FreedDim {
  std::string_view name;
  int64_t old_size = 0;
  ValueId input = none;  // the first place at which it stands
  size_t axis = 0;
  bool leads_an_input = false;
};

/// Whether the word is in a list with a space before and after each entry.
bool is_listed(std::string_view word, std::string_view list);
/// Such as "Reshape", in any domain. Empty for an operator without a built-in rule.
std::string_view built_in_name(const Results& results, Node node);
/// Writes `[batch, 3]`.
Text& append_sizes(Text& text, std::span<const Expr> sizes);
/// Notes that the node keeps `dims` from being free, with those of its operands that are constants, and why.
void note_pin(FoldData& data, std::string_view dims, Node node, std::string_view why);

/// Calls `visit` with each value that a node in the node's subgraphs reads, or that one of them returns.
template <typename Visit>
void for_each_inner_use(const ModelData& model, NodeId node, const Visit& visit) {
  model.for_each_subgraph(model.nodes[node], [&](GraphId graph) {
    for (const ValueId output : model.graphs[graph].outputs) visit(output);
    for (const NodeId inner : model.graphs[graph].nodes) {
      for (const ValueId input : model.inputs_of(model.nodes[inner])) visit(input);
      for_each_inner_use(model, inner, visit);
    }
  });
}

/// Adds plain nodes to the main graph that compute formulas from the inputs' shapes. Folding shortens them afterwards.
class RepairEdits {
 public:
  RepairEdits(FoldData& data, Algebra& algebra, Arena& arena);

  /// Says that an input has this symbol for a dim.
  void add_source(Expr symbol, ValueId input, size_t axis);
  /// Gives the node another operand, of int64, and notes the guess. False if no nodes can compute it.
  bool replace(Node node, size_t index, std::span<const Expr> before, std::span<const Expr> after);
  /// Notes a guess about an operand.
  void note_guess(Node node, size_t index, std::string_view change);

  // Each gives a value's name, or "" if it cannot be computed.
  std::string_view vector_of(std::span<const Expr> elements);
  std::string_view scalar_of(Expr element);
  std::string_view constant(ListArgument<int64_t> dims, ListArgument<int64_t> elements);
  std::string_view apply(std::string_view op, ListArgument<std::string_view> inputs);
  std::string_view cast(std::string_view value, DataType dtype);

  /// The patched model if it is wanted, or else no bytes. It fails if an edit did, since that shows as a pin.
  Result<Bytes> finish(bool is_wanted);

  Patch patch;
  /// Of ai.onnx.
  int64_t opset = 0;

 private:
  /// A formula, and a vector of one element that holds it.
  struct Made {
    Expr formula;
    std::string_view name;
  };
  struct Source {
    Expr symbol;
    ValueId input;
    size_t axis;
  };

  Made make(ExprTree tree);
  Made make_leaf(Expr leaf);
  Made combine(ExprTree::Kind kind, Made a, Made b);
  Made remember(Made made);
  const Made* find(Expr formula) const;

  FoldData& data_;
  const Model& model_;
  Algebra& algebra_;
  Arena& arena_;
  Vec<Source> sources_{arena_};
  HashTable<Made> made_{arena_};
};

}  // namespace symshape::detail
