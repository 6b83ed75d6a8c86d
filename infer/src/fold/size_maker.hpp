// Finds the fewest nodes that compute a size tensor from what a graph already has, and adds them.
#pragma once

#include "fold/rewrite.hpp"
#include "fold/scoped_table.hpp"

namespace symshape::detail {

/// One way to get a tensor: it is there or constant, or a node of the model gives it, or a new one does.
struct Way {
  const SizeTensor* result = nullptr;  // null for a value whose shape is read
  int cost = 0;
  Ref existing = none;
  ValueId kept = none;  // the output of that node of the model
  std::string_view op = {};
  std::span<const Way* const> operands = {};  // null for one that is left out
  IntegerAttribute attributes[2] = {};
};

/// Whether operators of the model's opset can compute the formula from its symbols.
bool can_spell(SizeFacts& facts, Expr formula);

/// The caller goes through the nodes in order, and offers each value once it is there. So nothing is ever computed from
/// a value that comes later.
class SizeMaker {
 public:
  SizeMaker(SizeFacts& facts, Rewrite& rewrite) : facts_(facts), rewrite_(rewrite) {}

  /// A value that stays. If it is a size tensor, it is used wherever an equal one is needed.
  void offer_value(ValueId value);
  /// `source` stays, and has the dims of `value`.
  void offer_shape(ValueId value, ValueId source);
  /// A size tensor that goes, unless its node is the best way to it.
  void offer_node(ValueId value);

  /// Some node will need it, so it costs next to nothing on the way to another.
  void expect(const SizeTensor& tensor);

  /// Whether it takes no node.
  bool is_at_hand(const SizeTensor& tensor, GraphId graph) const;
  /// Null if there is none. There is one if each element is a dim on offer, or can be spelt from such.
  const Way* find_way(const SizeTensor& tensor, GraphId graph);
  Ref take(const Way& way, GraphId graph);

 private:
  /// A vector that has an element, and that is at hand or some value's shape.
  struct Holder {
    const SizeTensor* vector = nullptr;
    const Holder* earlier = nullptr;
  };
  struct Holders {
    const Holder* first = nullptr;
    const Holder* last = nullptr;
  };
  struct Memo {
    uint32_t search = 0;
    const Way* way = nullptr;  // null while it is being searched for
  };

  void note_holder(const SizeTensor& vector, GraphId graph);
  void note_at_hand(const SizeTensor& tensor, GraphId graph, Ref ref);
  Ref take_constant(const SizeTensor& tensor, GraphId graph);
  ValueId namesake_of(const SizeTensor& tensor, GraphId graph) const;

  // size_ways.cpp. Each gives null if it finds none, and takes null for a tensor or a way.
  const Way* search(const SizeTensor* tensor, int depth);
  const Way* by_parts(const SizeTensor& tensor, int depth);
  const Way* at_hand(const SizeTensor* tensor);
  const Way* by_reading(const SizeTensor* tensor);
  const Way* by_shape(const SizeTensor& tensor, const SizeTensor& shape, size_t start);
  const Way* from_holder(const SizeTensor& tensor, const SizeTensor& holder);
  const Way* by_joining(const SizeTensor& tensor, int depth);
  const Way* by_spelling(ExprTree tree, bool is_vector);
  const Way* by_model_node(const SizeTensor& tensor, int depth);
  const Way* by_model_arithmetic(const SizeTensor& tensor, int depth);
  const Way* by_one_step(const SizeTensor& tensor);
  Way* node(const SizeTensor* result, std::string_view op, std::span<const Way* const> operands,
            IntegerAttribute attribute = {});
  const Way* node(const SizeTensor* result, std::string_view op, const Way* a, const Way* b);
  const Way* integers(std::span<const int64_t> values, bool is_vector);
  int share_of(const Way& operand) const;
  int cost_of_reading(ValueId source);

  SizeFacts& facts_;
  Rewrite& rewrite_;
  const ModelData& model_ = facts_.model;
  Algebra& algebra_ = facts_.algebra;
  Arena& arena_ = facts_.arena;

  ScopedTable<Ref> at_hand_{model_, arena_};          // by SizeTensor; a constant serves only its own graph
  ScopedTable<ValueId> shapes_{model_, arena_};       // by SizeTensor: the earliest value that has it for its shape
  ScopedTable<Holders*> holders_{model_, arena_};     // by formula
  ScopedTable<ValueId> model_nodes_{model_, arena_};  // by SizeTensor: the earliest output that is it
  ScopedTable<NodeId> arithmetic_{model_, arena_};    // by formula: the earliest node that computes it from others
  Vec<Expr> known_sizes_{arena_};                     // the keys of `holders_`, and single elements at hand
  Vec<bool> stays_{arena_};                           // by ValueId

  Vec<bool> is_counter_{arena_};   // by SymbolId: a loop's body gets it as an input
  Vec<bool> is_expected_{arena_};  // by SizeTensor::id

  GraphId graph_ = none;  // of the current search
  uint32_t search_ = 0;
  int steps_left_ = 0;
  Vec<Memo> memos_{arena_};  // by SizeTensor::id
};

}  // namespace symshape::detail
