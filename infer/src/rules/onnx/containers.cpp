// Operators on sequences and optionals.
#include "rules/common.hpp"
#include "rules/members.hpp"

namespace symshape::detail {
namespace {

const InferredValue* tensor_input(Context& op, int64_t index) {
  const Input input = op.input(index);
  if (!input || input.type().is_container()) input.fail(Diagnostic::Kind::type) << "must be a tensor";
  return input ? input.value() : &unknown_type.plain;
}

// ONNX Runtime reads the first element, however many there are.
Expr given_position(Context& op, const Input& given) {
  if (op.by_specification() || given.count().is(1)) return given.scalar();
  op.require_at_least(given.count(), 1, "the number of positions");
  return (given.is_small() ? given.elements()[0] : given.uniform()).integer;
}

// Requires a position from `-length` to `last`, and counts it from the front. An absent one is `last`.
Expr position_in(Context& op, const Input& given, Expr length, Expr last) {
  op.require({at_least(last, 0)}, "the sequence must not be empty");
  if (!given) return last;
  const Expr position = given_position(op, given);
  op.require_at_most(position, last, "the position");
  op.require_at_least(position, -length, "the position");
  return op.proves(at_least(position, 0)) ? position : position + length * op.algebra().indicator(less(position, 0));
}

void sequence_empty(Context& op) {
  const TypeNode* element = op.types().unranked(op.output(0).dtype());
  op.output(0).set(sequence_of(op, element, {.length = op.constant(0)}, none));
}

void sequence_construct(Context& op) {
  InferredValues members = op.list<const InferredValue*>();
  for (int64_t i = 0; i < op.input_count(); ++i) members.push_back(tensor_input(op, i));
  op.output(0).set(sequence_of(op, members));
}

void sequence_insert(Context& op) {
  const Sequence sequence(op, 0);
  const InferredValue* tensor = tensor_input(op, 1);
  const Expr length = sequence.length();
  const Expr position = position_in(op, op.input(2), length, length);
  const TypeNode* element = common_type(op, sequence.element(), tensor->type);
  if (sequence.has_members() && (position.constant() || length.is(0))) {
    InferredValues members = sequence.members();
    members.insert(position.constant().value_or(0), tensor);
    op.output(0).set(sequence_of(op, members));
    return;
  }
  const CauseId cause = sequence.value()->cause != none ? sequence.value()->cause : cause_of_type(tensor);
  Contents contents{.length = length + 1};
  if (const int64_t axis = varying_axis(*element); axis >= 0) {
    const Expr total = total_along(op, sequence.value(), axis) + size_along(tensor, axis);
    if (total.known()) contents.pieces = op.arena().make<Pieces>(axis, total, Expr());
  }
  op.output(0).set(sequence_of(op, element, contents, cause));
}

void sequence_erase(Context& op) {
  const Sequence sequence(op, 0);
  const Expr length = sequence.length();
  const Expr position = position_in(op, op.input(1), length, length - 1);
  if (sequence.has_members() && position.constant() && !length.is(1)) {
    InferredValues members = sequence.members();
    members.erase(*position.constant());
    op.output(0).set(sequence_of(op, members));
    return;
  }
  const TypeNode* element = sequence.element();
  Contents contents{.length = length - 1};
  if (const Pieces* cut = sequence.pieces(); cut && cut->each.known()) {
    const Expr erased = min(cut->each, cut->total - cut->each * position);
    contents.pieces = op.arena().make<Pieces>(cut->axis, cut->total - erased, cut->each);
  }
  op.output(0).set(sequence_of(op, element, contents, sequence.value()->cause));
}

void sequence_at(Context& op) {
  const Sequence sequence(op, 0);
  op.output(0).set_dtype(op.view(&sequence.element()->plain).dtype());
  op.output(0).set(sequence.at(position_in(op, op.input(1), sequence.length(), sequence.length() - 1)));
}

void sequence_length(Context& op) {
  const Expr length = Sequence(op, 0).length();
  op.output(0).set_shape({});
  op.output(0).set_integers(op.dims({length}));
}

// The piece of `data` that starts there. Only a vector's elements are followed.
const InferredValue* piece_of(Context& op, const Input& data, int64_t axis, Expr start, Expr size, bool keeps_axis) {
  Dims dims = data.dims();
  dims[axis] = size;
  if (!keeps_axis) dims.erase(axis);
  Arena& arena = op.arena();
  const Contents* contents = nullptr;
  if (data.rank() == 1 && data.has_elements() && start.constant() && (start + size).constant()) {
    const Elements elements = data.elements().slice(*start.constant(), *(start + size).constant());
    contents = arena.make<Contents>(Contents{.elements = arena.copy(elements.view())});
  }
  return op.make_value(op.types().tensor(data.dtype(), dims.view()), contents, data.value()->cause);
}

void split_by_lengths(Context& op, const Input& data, int64_t axis, Dims lengths, bool keeps_axis) {
  InferredValues members = op.list<const InferredValue*>();
  Expr start = op.constant(0);
  for (Expr& length : lengths) {
    if (!length.known()) length = op.opaque(0, data.dim(axis));
    op.require_at_least(length, 0, "a length");
    members.push_back(piece_of(op, data, axis, start, length, keeps_axis));
    start = start + length;
  }
  op.merge(start, data.dim(axis), "the sum of the lengths and the size of the axis");
  op.output(0).set(sequence_of(op, members));
}

// By the specification, keepdims counts only without a split. ONNX Runtime also obeys it with a scalar one, as
// PyTorch's unbind expects, and then fails on pieces longer than 1.
bool keeps_split_axis(Context& op, const Input& split, Expr longest) {
  if (op.flag("keepdims")) return true;
  if (!split) return false;
  if (op.by_specification() || !split.type().dims.empty()) return true;
  if (op.proves(at_most(longest, 1))) return false;
  if (!op.proves(greater(longest, 1)))
    op.give_up(Reason::undecided, "the pieces lose their axis only if they have length 1");
  op.runtime_needs({at_most(longest, 1)}, "to drop an axis from pieces that are longer than 1");
  return true;
}

// Each length that is no constant may be a term of their sum.
bool can_add_up(Context& op, const Input& lengths) {
  const auto is_open = [](Element length) { return !length.integer.constant(); };
  return std::cmp_less_equal(std::ranges::count_if(lengths.elements(), is_open), op.options().limits.formula_terms);
}

void split_to_sequence(Context& op) {
  const Input data = op.input(0);
  const bool has_no_lengths = !op.by_specification() && op.input(1) && op.input(1).count().is(0);
  const Input split = op.input(has_no_lengths ? -1 : 1);
  op.output(0).set(sequence_of(op, op.types().unranked(data.dtype()), {}, cause_of_type(tensor_input(op, 0))));
  const int64_t axis = data.axis(op.integer("axis"));
  const Expr size = data.dim(axis);
  if (op.by_specification() && split.has_rank() && split.rank() > 1) split.fail() << "must be a scalar or a vector";
  if (!op.usable()) return;

  const bool is_list = split.has_rank() && split.rank() > 0;
  if (is_list && !op.by_specification() && !op.proves(at_least(split.count(), 1))) {
    op.blame(Reason::undecided, "its list of lengths may be empty, which ONNX Runtime takes for no list");
    Dims dims = data.dims();
    dims[axis] = {};
    const TypeNode* member =
        op.flag("keepdims") ? op.types().tensor(data.dtype(), dims.view()) : op.types().unranked(data.dtype());
    return op.output(0).set(sequence_of(op, member, {.length = op.opaque(0, max(size, split.count()))}, none));
  }
  const Expr each = !split ? op.constant(1) : split.has_rank() && !is_list ? split.scalar() : Expr();
  op.require_at_least(each, 1, "the length of a piece");
  const bool keeps_axis = keeps_split_axis(op, split, each.is(1) ? each : min(each, size));
  Expr count = is_list ? split.count() : ceil_div(size, each);
  const int64_t listed = count.constant().value_or(0);
  const bool are_alike = data.uniform().known() && (!is_list || split.uniform().known());
  if (listed > 0 && listed <= most_listed_members && (is_list ? can_add_up(op, split) : data.has_elements()) &&
      !are_alike) {
    Dims lengths = is_list ? split.flat_sizes() : op.repeat(each, listed);
    if (!is_list) lengths[-1] = size - each * (listed - 1);
    return split_by_lengths(op, data, axis, lengths, keeps_axis);
  }

  const Expr uniform = is_list ? split.uniform().integer : op.proves(equal(count * each, size)) ? each : Expr();
  op.merge(count * uniform, size, "the sum of the lengths and the size of the axis");
  if (!count.known()) count = op.opaque(0, split.has_rank() ? size : Expr());
  Dims dims = data.dims();
  dims[axis] = count.is(1) ? size : uniform;
  Contents contents{.uniform = data.uniform(), .length = count};
  if (!dims[axis].known() && keeps_axis) contents.pieces = op.arena().make<Pieces>(axis, size, each);
  if (!keeps_axis) dims.erase(axis);
  op.output(0).set(
      sequence_of(op, op.types().tensor(data.dtype(), dims.view()), contents, cause_of_type(data.value())));
}

void concat_members(Context& op, const InferredValues& members, bool is_new_axis) {
  Vec<Input> parts(op.arena());
  for (const InferredValue* member : members) parts.push_back(op.view(member));
  Dims shape = op.dims();
  if (is_new_axis) {
    if (!parts.empty()) shape = best_ranked(parts).dims();
    for (const Input& part : parts) {
      if (part.has_rank()) shape = op.merge(shape, part.dims(), "the members' dims");
    }
    shape.insert(op.axis(op.integer("axis"), shape.size() + 1), op.constant(members.size()));
  } else {
    for (const Input& part : parts) {
      const bool differs = part.has_rank() && parts[0].has_rank() && part.rank() != parts[0].rank();
      op.check(!differs, "the members must have one rank");
    }
    shape = concatenated(op, parts, op.integer("axis"));
  }
  op.output(0).set_shape(shape);

  if (!op.output(0).is_small() || !op.product(shape.slice(0, op.integer("axis"))).is(1)) return;
  Elements elements = op.list<Element>();
  for (const Input& part : parts) {
    if (!part.is_small()) return;
    elements.append(part.elements());
  }
  op.output(0).set_elements(elements);
}

void concat_from_sequence(Context& op) {
  const Sequence sequence(op, 0);
  const Input element = op.view(&sequence.element()->plain);
  const bool is_new_axis = op.flag("new_axis");
  const Expr length = sequence.length();
  op.output(0).set_dtype(element.dtype());
  op.require({at_least(length, 1)}, "the sequence must not be empty");
  if (element.type().is_container()) op.input(0).fail(Diagnostic::Kind::type) << "must hold tensors";
  if (sequence.has_members()) return concat_members(op, sequence.members(), is_new_axis);
  if (!op.usable()) return;
  if (!element.has_rank()) {
    op.output(0).set(op.make_value(sequence.element(), nullptr, sequence.cause_of_members()));
    return;
  }

  Dims shape = element.dims();
  const int64_t axis = op.axis(op.integer("axis"), shape.size() + (is_new_axis ? 1 : 0));
  const Pieces cut = sequence.pieces() ? *sequence.pieces() : Pieces();
  const bool restores = cut.axis == axis && !is_new_axis;
  // ONNX Runtime does not compare members that are empty along the axis.
  if (cut.axis >= 0 && !restores && (is_new_axis || cut.each.known() || op.proves(at_least(shape[axis], 1)))) {
    // The pieces must all be of one size.
    shape[cut.axis] =
        cut.each.known() ? min(cut.each, cut.total) : op.divide_exactly(cut.total, length, "the split axis");
    op.require({at_most(cut.total, cut.each), equal(mod(cut.total, cut.each), 0)}, "the members must have one size");
  }
  const Expr count = length.known() || restores ? length : op.opaque(1, Expr());
  if (is_new_axis) shape.insert(axis, count);
  if (!is_new_axis) shape[axis] = restores ? cut.total : shape[axis] * count;
  op.output(0).set_shape(shape);
}

void optional_node(Context& op) {
  if (op.input(0)) return op.output(0).set(optional_of(op, op.input(0).value()));
  const std::span<const TypeRecord* const> given = op.attribute("type", AttributeKind::type).types();
  const TypeNode* element = op.types().from_record(
      given.empty() ? nullptr : given[0],
      [&](const DimRecord& dim, size_t, bool) { return dim.size >= 0 ? op.constant(dim.size) : Expr(); });
  op.output(0).set_type(op.types().container(TypeKind::optional, element));
  op.output(0).set_contents({.length = op.constant(0)});
}

// From opset 18 on, a plain value counts as an optional that holds it.
void optional_has_element(Context& op) {
  const Input input = op.input(0);
  const TypeKind kind = input.type().kind;
  const bool may_be_empty = input && (kind == TypeKind::optional || kind == TypeKind::unknown);
  op.output(0).set_shape({});
  op.output(0).set_integers(op.dims({may_be_empty ? length_of(input.value()) : op.constant(input ? 1 : 0)}));
}

void optional_get_element(Context& op) {
  const InferredValue* input = op.input(0).value();
  if (input->type->kind != TypeKind::optional) return op.output(0).set(input);
  op.require({unequal(length_of(input), 0)}, "the optional must not be empty");
  const std::span<const InferredValue* const> members = listed_members(input);
  op.output(0).set(members.empty() ? op.make_value(input->type->element, nullptr, input->cause) : members[0]);
}

constexpr Row container_rows[] = {
    {"ConcatFromSequence", 11, latest, "input_sequence -> _", "axis:int new_axis=0", concat_from_sequence},
    {"SequenceAt", 11, latest, "input_sequence position -> _", "", sequence_at},
    {"SequenceConstruct", 11, latest, "inputs+ -> _", "", sequence_construct},
    {"SequenceEmpty", 11, latest, "-> @dtype|float", "dtype:int", sequence_empty},
    {"SequenceErase", 11, latest, "input_sequence position? -> _", "", sequence_erase},
    {"SequenceInsert", 11, latest, "input_sequence tensor position? -> _", "", sequence_insert},
    {"SequenceLength", 11, latest, "input_sequence -> int64", "", sequence_length},
    {"SplitToSequence", 11, latest, "input split? -> _", "axis=0 keepdims=1", split_to_sequence},
    {"Optional", 15, latest, "input? -> _", "type:type", optional_node},
    {"OptionalGetElement", 15, latest, "input -> _", "", optional_get_element},
    {"OptionalHasElement", 15, 17, "input -> bool", "", optional_has_element},
    {"OptionalHasElement", 18, latest, "input? -> bool", "", optional_has_element},
};

}  // namespace

constinit const Family containers_rules = family_of<onnx_domain, container_rows>();

}  // namespace symshape::detail
