// The first pass of a round: which values can stand for which, and which need no node of their own.
#pragma once

#include "fold/real_constants.hpp"
#include "fold/scoped_table.hpp"

namespace symshape::detail {

/// It gives each node the earliest equivalent of each operand.
class Equivalents {
 public:
  /// Unless it `remakes_sizes`, only constants are made anew.
  Equivalents(SizeFacts& facts, Rewrite& rewrite, bool remakes_sizes)
      : facts_(facts), rewrite_(rewrite), remakes_sizes_(remakes_sizes) {}

  /// False if the arena fails.
  bool find();

  /// The value itself, if there is no earlier one.
  Ref stand_in(ValueId value) const { return value == none ? none : stand_ins_[value]; }
  /// Not null for a size tensor that can be made from shapes, whatever becomes of its node.
  const SizeTensor* remade(Ref ref) const {
    return ref < is_remade_.size() && is_remade_[ref] ? facts_.tensor_of(ref) : nullptr;
  }
  /// Others that may be made in place of an operand.
  std::span<const SizeTensor* const> substitutes(NodeId node, size_t index) const {
    return substitutes_[model_.nodes[node].first_link + index];
  }
  /// Whether something that is remade may need this value for its shape.
  bool is_origin_in_use(ValueId value) const { return is_origin_in_use_[value]; }

 private:
  void visit_graph(GraphId graph);
  void visit_node(NodeId id);
  void note_origins(ValueId value);
  bool can_remake(const SizeTensor& tensor, GraphId graph);
  bool can_remake(Expr formula, GraphId graph);
  bool may_stand_in(Ref ref) const { return ref != none && !facts_.is_shadowed(ref); }
  Ref find_single_stand_in(NodeId id);
  void skip_needless_operands(NodeId id);
  void ease_operands(NodeId id);
  bool is_mergeable(const NodeRecord& node) const;
  void describe(NodeId id, Vec<uint64_t>& words);
  void merge(NodeId id);

  struct Description {
    std::span<const uint64_t> words;
    NodeId node = none;
  };

  SizeFacts& facts_;
  Rewrite& rewrite_;
  bool remakes_sizes_;
  const ModelData& model_ = facts_.model;
  Arena& arena_ = facts_.arena;
  RealConstants reals_{facts_, rewrite_};

  Vec<Ref> stand_ins_{arena_};  // by ValueId, as are the next three
  Vec<Ref> numbers_{arena_};    // the first equal initializer, which does not replace it: it may be a weight
  Vec<bool> is_remade_{arena_};
  Vec<bool> is_origin_in_use_{arena_};
  Vec<std::span<const SizeTensor* const>> substitutes_{arena_};  // as the model's links
  ScopedTable<Ref> origins_{model_, arena_};                     // by formula: the first value that has it as a dim
  ScopedTable<bool> remakeable_{model_, arena_};                 // formulas that were found to be
  ScopedTable<Ref> first_equal_{model_, arena_};                 // by SizeTensor
  HashTable<Description> nodes_{arena_};
};

}  // namespace symshape::detail
