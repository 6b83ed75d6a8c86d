// What a rule sees of its node.
//
// A rule states the operator's mathematics and nothing else. An accessor that finds the node malformed records the
// error; one that needs something unknown, such as a rank, gives up on the node. Either way it returns something
// harmless, and later writes, errors and requirements are ignored, so a rule needs no early returns. What was written
// before giving up stays: a rule can state the rank first, and the dims when it gets that far.
//
// An unknown Expr may go anywhere. Arithmetic on it stays unknown, a requirement on it is dropped, and in an output's
// shape it becomes an opaque symbol. Compute with Expr, which cannot overflow, wherever a number comes from the model.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>

#include "context/list.hpp"
#include "registry/signature.hpp"
#include "symshape/detail/formula_text.hpp"
#include "symshape/options.hpp"
#include "values/contents.hpp"
#include "values/describe.hpp"

namespace symshape::detail {

class Engine;

using Dims = List<Expr>;
using Integers = List<int64_t>;
using Elements = List<Element>;

/// An input of the node, or an attribute that stands for one. Using an absent one's shape or contents is an error.
class Input {
 public:
  explicit operator bool() const { return value_ != nullptr; }
  /// Null if absent.
  const InferredValue* value() const { return value_; }
  const TypeNode& type() const { return value_ ? *value_->type : unknown_type; }
  DataType dtype() const { return type().is_container() ? DataType::unknown : type().dtype; }

  // The shape.
  bool has_rank() const { return type().has_rank; }
  /// Gives up if the rank is unknown, as dims(), dims_at_least() and axis() do.
  int64_t rank() const;
  Dims dims() const;
  /// Demands a rank of `fewest` or more. The result always has that many.
  Dims dims_at_least(int64_t fewest) const;
  /// Demands this rank. If the rank is unknown, so are the dims.
  Dims dims(int64_t rank) const;
  template <size_t Rank>
  std::array<Expr, Rank> dims() const {
    std::array<Expr, Rank> result;
    fill_dims(result);
    return result;
  }
  /// The given axis may be negative. Unknown if the rank is.
  Expr dim(int64_t given) const;
  /// Checks an axis, and counts it from the front.
  int64_t axis(int64_t given) const;
  /// The number of elements. Unknown if the rank is.
  Expr count() const;

  // The contents, for operands that steer the shape.
  /// The elements of a 1-D integer tensor, each possibly unknown. Gives up if its length is unknown.
  Dims sizes() const;
  /// The same, where ONNX Runtime takes any rank and only the specification demands a vector.
  Dims flat_sizes() const;
  /// The element of a one-element integer tensor, possibly unknown.
  Expr scalar() const { return element().integer; }
  /// The element of a one-element tensor, possibly unknown.
  Element element() const;
  /// All elements, each possibly unknown. Gives up if their count is unknown.
  Elements elements() const;
  /// Whether integers() will succeed.
  bool has_integers() const;
  /// All elements, as constants. Gives up if one is not.
  Integers integers() const;
  /// The one element, as a constant. Gives up if it is not.
  int64_t integer() const;

  // The contents, for computing an output's. These never give up.
  /// Whether the tensor is small and of a constant shape, so that elements() succeeds.
  bool is_small() const;
  /// Whether it is small and some of its elements may be known.
  bool has_elements() const { return value_ && value_->contents && is_small(); }
  /// The value that all elements share, if that is known.
  Element uniform() const;
  Extent extent() const;

  /// Starts an error about this input: `input.fail() << "must be even"`.
  Text& fail(Diagnostic::Kind kind = Diagnostic::Kind::malformed) const;

 private:
  friend class Context;
  friend class Output;
  Input(Context& op, const InferredValue* value, int64_t index, std::string_view name)
      : op_(&op), value_(value), index_(index), name_(name) {}

  bool is_usable_tensor() const;
  void fill_dims(std::span<Expr> out) const;
  int64_t constant_count() const;
  std::span<const Element> stored_elements() const;

  Context* op_;
  const InferredValue* value_;
  int64_t index_;  // negative for an attribute
  std::string_view name_;
};

/// An output of the node. Writes to an absent one are ignored. The row gives its element type.
class Output {
 public:
  explicit operator bool() const;
  DataType dtype() const;
  void set_dtype(DataType dtype) const;

  /// Requires each dim to be 0 or more.
  void set_shape(const Dims& dims) const;
  void set_shape(std::initializer_list<Operand> dims) const;
  /// Copies an unknown rank too.
  void set_shape_of(const Input& input) const;
  /// All dims are unknown.
  void set_rank(int64_t rank) const;
  /// For containers. It overrides the row's element type.
  void set_type(const TypeNode* type) const;
  /// The type and the contents, as they are. Null leaves the output unknown.
  void set(const InferredValue* value) const;

  /// Whether the shape that was set is constant and small, so that set_elements() is worth the work.
  bool is_small() const;
  void set_elements(const Elements& elements) const;
  void set_integers(const Dims& elements) const;
  void set_uniform(Element element) const;
  void set_extent(Extent extent) const;
  void set_contents(const Contents& contents) const;
  /// The output holds the input's elements in the same order.
  void keep_contents(const Input& input) const;
  /// The output holds all of the input's values and no others, in any order and number, unless it is empty.
  void keep_values(const Input& input) const;

 private:
  friend class Context;
  struct Draft {
    DataType dtype = DataType::unknown;
    const TypeNode* shape = nullptr;  // its dtype does not count, unless `is_whole`
    bool is_whole = false;
    const Contents* contents = nullptr;
    CauseId cause = none;
  };
  Output(Context& op, int64_t index) : op_(&op), index_(index) {}
  /// Null if the output is absent or the node is no longer usable.
  Draft* draft() const;

  Context* op_;
  int64_t index_;
};

/// For calls and unknown operators: any inputs, outputs and attributes.
extern const Signature any_signature;

class Context {
 public:
  /// Checks the arity, and gives the outputs their element types.
  Context(Engine& engine, NodeId node, const Signature& signature);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  int64_t opset() const { return opset_in_force(model().operators[node_.op]); }
  /// Inputs beyond those of the row, which com.microsoft allows, do not count.
  int64_t input_count() const {
    return static_cast<int64_t>(std::min<size_t>(node_.input_count, signature_.inputs.most));
  }
  int64_t output_count() const { return node_.output_count; }
  Input input(int64_t index);
  Output output(int64_t index) { return {*this, index}; }
  /// An argument that moved from an attribute to an input: the attribute if the row lists it and the node has it.
  Input argument(Words name, int64_t input_index);

  // Attributes. Those that take no fallback use the row's default, and without one the attribute is required.
  bool has(Words name) const { return find_attribute(name) != nullptr; }
  int64_t integer(Words name);
  int64_t integer(Words name, int64_t fallback) { return has(name) ? integer(name) : fallback; }
  bool flag(Words name) { return (has(name) ? integer(name) : default_integer(name)) != 0; }
  /// A flag that ONNX Runtime compares with 1, so that 2 is false.
  bool flag_of_one(Words name) { return flag(name) && (by_specification() || integer(name) == 1); }
  /// An integer of 1 or more.
  int64_t positive(Words name);
  Integers integers(Words name);
  /// Integers of `least` or more.
  Dims sizes(Words name, int64_t least = 0);
  /// The same, and there must be `count`. If the attribute is absent, each is `fallback`.
  Dims sizes(Words name, int64_t least, int64_t count, int64_t fallback);
  float real(Words name, float fallback);
  std::string_view string(Words name);
  /// The place of a string among the allowed ones.
  int64_t choice(Words name, std::initializer_list<const char*> allowed);
  /// A required attribute of this kind. After an error it is an empty record.
  const AttributeRecord& attribute(Words name, AttributeKind kind);
  /// Null if the node does not have it.
  const AttributeRecord* find_attribute(Words name) const;
  /// A number, a list of numbers or a tensor, as a constant input. Absent if the attribute is.
  Input attribute_tensor(Words name);

  // Making values.
  Expr constant(int64_t value) { return algebra().constant(value); }
  Dims dims(std::initializer_list<Operand> items = {});
  /// `count` copies of `item`.
  Dims repeat(Operand item, int64_t count);
  template <typename T>
  List<T> list() {
    return List<T>(arena_);
  }
  Expr product(const Dims& factors);
  /// A size that depends on contents. Either bound may be unknown.
  Expr opaque(Operand low, Operand high);
  /// The same, with a cause of its own.
  Expr opaque(CauseId cause, Expr low, Expr high);
  /// For a container's member, or an output that Output::set() is to take whole.
  const InferredValue* make_value(const TypeNode* type, const Contents* contents, CauseId cause = none);

  // Axes.
  /// Checks an axis of a tensor of this rank, and counts it from the front.
  int64_t axis(int64_t given, int64_t rank);
  /// The same for a list, which must have no repeats.
  Integers axes(Integers given, int64_t rank);

  // Questions and requirements. `what` names the thing in the error: "the inner dims", "the number of channels".
  bool proves(Relation relation) { return algebra().proves(relation); }
  /// Requires that they are equal, and returns the better spelling.
  Expr merge(Operand first, Operand second, Words what);
  /// The same for two shapes.
  Dims merge(const Dims& a, const Dims& b, Words what);
  void require_at_least(Operand size, Operand least, Words what);
  void require_at_most(Operand size, Operand most, Words what);
  /// Requires one of the relations. `expected` is the error's whole text.
  void require(Clause alternatives, Words expected);
  void require(std::initializer_list<Relation> alternatives, Words expected) {
    require(Clause(alternatives), expected);
  }
  /// Requires a positive divisor and no remainder.
  Expr divide_exactly(Operand size, Operand divisor, Words what);
  Expr broadcast(Expr a, Expr b);
  Dims broadcast(const Dims& a, const Dims& b);
  /// Requires that `dims` broadcasts to `target` without changing it.
  void require_broadcasts_to(const Dims& dims, const Dims& target, Words what);
  /// Lists a claim about sizes that the result rests on. It does not become a fact.
  void assume(Assumption::Kind kind, Relation claim);

  // Where ONNX Runtime and the specification differ. require() and its kin are for what both demand, since a
  // requirement becomes a fact: one that is stricter than a real run makes other dims wrong.
  /// Whether the caller chose Semantics::specification. For shapes that differ, and for several checks at once.
  bool by_specification() const { return options().semantics == Semantics::specification; }
  /// require() and check(), for what only the specification demands.
  void require_by_specification(std::initializer_list<Relation> alternatives, Words expected) {
    if (by_specification()) require(alternatives, expected);
  }
  void check_by_specification(bool holds, Words expected) { check(holds || !by_specification(), expected); }
  /// For what only ONNX Runtime demands. It is never a fact, and gives a warning if the sizes are known to break it.
  void runtime_needs(std::initializer_list<Relation> alternatives, Words refusal);
  /// ONNX Runtime runs this node, but would not load a model that declares its operands' sizes. So none are written.
  void forbid_annotation(Words obstacle);

  // Errors and causes.
  /// False after an error or after giving up.
  bool usable() const { return state_ == State::usable && !arena_.failed() && engine_failure_.ok(); }
  /// Starts an error: `op.fail() << "perm has " << n << " axes"`. The node and its inputs' shapes are added.
  Text& fail(Diagnostic::Kind kind = Diagnostic::Kind::malformed);
  /// An error unless `holds`. It returns `holds`.
  bool check(bool holds, Words expected);
  /// Says why something that the rule leaves unknown is so. The text must outlive the arena; the first reason counts.
  void blame(Reason reason, Words text);
  /// blame(), and ignores what the rule does from here on.
  void give_up(Reason reason, Words text);

  /// A cause for one value that the rule makes. The text must outlive the arena.
  CauseId add_cause(Reason reason, Words text);
  /// Says that the rule might do better once later nodes have required more. blame() does so for Reason::undecided.
  void note_undecided();
  /// Says that an output's rank depends on this relation, of which a later node may rule out one side.
  void note_fork(Relation relation);

  // The surroundings.
  Arena& arena() const { return arena_; }
  Algebra& algebra() const { return algebra_; }
  TypeTable& types() const;
  const Options& options() const;
  const ModelData& model() const;
  NodeId node_id() const { return node_id_; }
  const Row* row() const { return signature_.row; }
  /// What the model declares for an output. Null if nothing, or if declarations do not count here.
  const TypeRecord* declared_output(int64_t index);
  /// A required graph attribute; `none` after an error or after giving up.
  GraphId graph(Words name);
  /// A subgraph's value or a container's member, to be read as an input is. Errors blame this attribute.
  Input view(const InferredValue* value, Words name = "body") { return {*this, value, -1, name}; }
  /// Says that the results depend on more than the operator, the attributes and the inputs.
  void make_unrepeatable() { is_repeatable_ = false; }
  bool is_repeatable() const { return is_repeatable_; }
  /// What is known of each output. It is valid as long as this context, and incomplete if the engine has stopped.
  std::span<const InferredValue* const> finish();

 private:
  friend class Engine;
  friend class Input;
  friend class Output;
  enum class State : uint8_t { usable, given_up, failed };

  void check_arity();
  DataType output_dtype(std::string_view choices);
  const AttributeRecord& checked(const AttributeRecord* found, Words name, AttributeKind kind);
  Dims sizes(const AttributeRecord* found, Words name, int64_t least);
  int64_t default_integer(Words name) const;
  bool try_require(Clause alternatives);
  Expr broadcast_afresh(Expr a, Expr b);
  void require_valid_dim(Expr dim);
  /// Gives up for a reason that the inputs carry.
  void give_up();
  CauseId inherited_cause();
  CauseId find_inherited_cause() const;
  CauseId find_cause();
  const InferredValue* finish_output(const Output::Draft& draft);
  void report_error();

  Engine& engine_;
  Arena& arena_;
  Algebra& algebra_;
  const Status& engine_failure_;
  const NodeRecord& node_;
  const Signature& signature_;
  NodeId node_id_;
  State state_ = State::usable;
  Diagnostic::Kind error_kind_ = Diagnostic::Kind::malformed;
  bool is_repeatable_ = true;
  uint32_t overruns_;
  Cause blamed_;                  // it counts if it has a text
  CauseId cause_ = none;          // once made or chosen
  int64_t unknown_operand_ = -1;  // the first input whose contents were needed, and unknown
  std::optional<CauseId> inherited_cause_;
  Output::Draft only_draft_;  // most nodes have one output, and so borrow nothing
  const InferredValue* only_result_ = nullptr;
  Vec<Output::Draft> several_drafts_;
  Vec<const InferredValue*> several_results_;
  std::span<Output::Draft> drafts_{&only_draft_, 1};
  Text error_;
  Text ignored_;
};

}  // namespace symshape::detail
