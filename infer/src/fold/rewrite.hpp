// One round's changes to a model, before it is known which of them count. What nothing reads is left out at the end.
#pragma once

#include <compare>

#include "fold/size_facts.hpp"
#include "symshape/patch.hpp"

namespace symshape::detail {

/// A ValueId, or past those the output of something new. `none` is an input that is left out.
using Ref = uint32_t;

struct IntegerAttribute {
  std::string_view name;  // empty if there is none
  int64_t value = 0;
};

/// A new node with one output, or a new constant.
struct Addition {
  GraphId graph = none;
  std::string_view op = {};  // empty for a constant
  std::span<const Ref> operands = {};
  IntegerAttribute attributes[2] = {};

  DataType dtype = DataType::unknown;
  std::span<const int64_t> dims = {};
  std::span<const int64_t> integers = {};
  std::span<const double> reals = {};

  ValueId namesake = none;  // an equal value of the same graph, whose name it takes if that goes
};

/// What a model costs, from what matters most. A round is taken only if it lowers this, so folding ends.
struct Burden {
  size_t nodes = 0;          // without Constant
  size_t working_nodes = 0;  // nor Identity
  size_t computed_operands = 0;
  uint64_t lateness = 0;  // of the values that Shape and Size read
  size_t constants = 0;   // a Constant node counts twice

  friend auto operator<=>(const Burden&, const Burden&) = default;
};

class Rewrite {
 public:
  explicit Rewrite(SizeFacts& facts);

  SizeFacts& facts() const { return facts_; }

  /// As they are now.
  std::span<const Ref> operands(NodeId node) const {
    return links_.view().subspan(model_.nodes[node].first_link, model_.nodes[node].input_count);
  }
  void set_operand(NodeId node, size_t index, Ref operand) { links_[model_.nodes[node].first_link + index] = operand; }
  /// Without a value, it is removed.
  void set_attribute(NodeId node, std::string_view name, std::optional<int64_t> value);

  /// `none` if the arena fails. Its lists are copied.
  Ref add(Addition addition);
  /// Lets `source` give a graph's output, whose producer has no other.
  void give_output(ValueId output, Ref source);

  bool is_original(Ref ref) const { return ref < model_.values.size(); }
  /// Whether it is an initializer or comes from a Constant node.
  bool is_constant(Ref ref) const;
  /// Whether a node stays although nothing reads it.
  bool stays_unread(NodeId id) const;
  /// Whether a new constant of this graph would be an initializer. Old formats have room only for a Constant node.
  bool takes_initializers(GraphId graph) const;

  /// Of the model as it came.
  Burden original_burden();
  /// Finds what the outputs need.
  Burden prune();
  /// After prune().
  void describe(Patch& patch) const;

 private:
  struct AttributeChange {
    NodeId node;
    std::string_view name;
    std::optional<int64_t> value;
  };

  const Addition& addition(Ref ref) const { return additions_[ref - model_.values.size()]; }
  Ref giver_of(Ref ref) const { return is_original(ref) && givers_[ref] != none ? givers_[ref] : ref; }
  void keep(Ref ref, Vec<Ref>& pending);
  void keep_graph(GraphId graph, Vec<Ref>& pending);
  void keep_node(NodeId node, Vec<Ref>& pending);
  void count_node(std::string_view op, std::span<const Ref> operands, Burden& burden) const;
  Burden count() const;
  bool must_be_initializer(const Addition& addition) const;
  bool is_initializer(Ref constant) const;
  bool is_removed(ValueId value) const;
  void name_additions(Patch& patch, Vec<std::string_view>& names) const;
  void describe_addition(Patch& patch, Ref ref, std::span<const std::string_view> names) const;

  SizeFacts& facts_;
  const ModelData& model_ = facts_.model;
  Arena& arena_ = facts_.arena;
  Vec<Ref> links_{arena_};  // as the model's
  Vec<Addition> additions_{arena_};
  Vec<AttributeChange> attribute_changes_{arena_};
  Vec<Ref> givers_{arena_};         // by ValueId: the addition that gives this output in its producer's place
  Vec<bool> gives_output_{arena_};  // by addition
  Vec<bool> is_kept_{arena_};       // by Ref
  Vec<bool> is_node_kept_{arena_};
  Vec<bool> is_graph_kept_{arena_};
};

}  // namespace symshape::detail
