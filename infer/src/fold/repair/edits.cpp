#include "fold/repair/edits.hpp"

#include <algorithm>

#include "symshape/detail/tensor_data.hpp"

namespace symshape::detail {
namespace {

constexpr int64_t first_opset_with_mod = 10;
constexpr int64_t opset_with_integer_extremes = 12;

void append_constant(Text& text, const ModelData& model, Value value, const TensorRecord& tensor, Arena& arena) {
  constexpr uint64_t most_shown = 8;
  int64_t buffer[most_shown];
  const uint64_t count = element_count(tensor).value_or(UINT64_MAX);
  const std::span<int64_t> elements(buffer, static_cast<size_t>(std::min(count, most_shown)));
  const bool is_shown = count <= most_shown && read_integers(model, tensor, arena, elements).ok();
  const std::span<const int64_t> numbers = is_shown ? elements : value.constant().dims();
  text << " '" << abridged(value.name()) << (is_shown ? "' = [" : "' of shape [");
  for (size_t i = 0; i < numbers.size(); ++i) text << (i > 0 ? ", " : "") << numbers[i];
  text << ']';
}

}  // namespace

bool is_listed(std::string_view word, std::string_view list) {
  for (size_t at = list.find(word, 1); at != list.npos && !word.empty(); at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && at + word.size() < list.size() && list[at + word.size()] == ' ') return true;
  }
  return false;
}

std::string_view built_in_name(const Results& results, Node node) {
  return results.has_built_in_rule[results.model.nodes[node.index()].op] ? node.op_type() : std::string_view();
}

Text& append_sizes(Text& text, std::span<const Expr> sizes) {
  text << '[';
  for (size_t i = 0; i < sizes.size(); ++i) text << (i > 0 ? ", " : "") << sizes[i].text();
  return text << ']';
}

void note_pin(FoldData& data, std::string_view dims, Node node, std::string_view why) {
  constexpr size_t most_operands = 8;
  const ModelData& model = data.stage->model.data();
  Text text(data.arena);
  text << dims << ": ";
  if (node) text << node.description() << " (" << abridged(node.op_type());
  for (size_t i = 0; i < node.inputs().size() && i < most_operands; ++i) {
    const Value input = node.inputs()[i];
    if (const TensorRecord* tensor = input ? constant_of(model, input.index()) : nullptr) {
      append_constant(text << ", constant", model, input, *tensor, data.arena);
    } else if (input) {
      text << ", '" << abridged(input.name()) << '\'';
    }
  }
  data.add_note(FoldNote::Kind::pin, (text << (node ? ") " : "") << why).view());
}

RepairEdits::RepairEdits(FoldData& data, Algebra& algebra, Arena& arena)
    : patch(data.stage->model), data_(data), model_(data.stage->model), algebra_(algebra), arena_(arena) {
  for (const OpsetImport& import : model_.opsets()) {
    if (import.domain.empty()) opset = import.version;
  }
}

void RepairEdits::add_source(Expr symbol, ValueId input, size_t axis) {
  if (algebra_.as_symbol(symbol)) sources_.push_back({symbol, input, axis});
}

bool RepairEdits::replace(Node node, size_t index, std::span<const Expr> before, std::span<const Expr> after) {
  const bool is_scalar = node.op_type() == "Range";
  const std::string_view name = is_scalar && !after.empty() ? scalar_of(after[0]) : vector_of(after);
  if (name.empty()) return false;
  patch.set_input(node, index, name);
  Text change(arena_);
  note_guess(node, index, append_sizes(append_sizes(change, before) << " becomes ", after).view());
  return true;
}

void RepairEdits::note_guess(Node node, size_t index, std::string_view change) {
  Text text(arena_);
  text << node.description() << " (" << abridged(node.op_type()) << "): '" << abridged(node.inputs()[index].name())
       << "' " << change;
  data_.add_note(FoldNote::Kind::guess, text.view());
}

std::string_view RepairEdits::vector_of(std::span<const Expr> elements) {
  if (std::ranges::all_of(elements, [](Expr element) { return element.constant().has_value(); })) {
    Vec<int64_t> numbers(arena_);
    for (const Expr element : elements) numbers.push_back(element.constant().value_or(0));
    return constant({std::ssize(numbers)}, numbers.view());
  }
  Vec<std::string_view> parts(arena_);
  for (const Expr element : elements) {
    const Made* made = find(element);
    parts.push_back(made ? made->name : remember({element, make(element.tree()).name}).name);
  }
  if (parts.size() != elements.size() || parts.contains({})) return {};
  if (parts.size() == 1) return parts[0];
  const std::string_view name = patch.fresh_name("repaired");
  patch.add_node(model_.graph(), "Concat", parts.view(), {name}).integer("axis", 0);
  return name;
}

std::string_view RepairEdits::scalar_of(Expr element) {
  return apply("Gather", {vector_of({&element, 1}), constant({}, {0})});
}

std::string_view RepairEdits::constant(ListArgument<int64_t> dims, ListArgument<int64_t> elements) {
  const std::string_view name = patch.fresh_name("repaired");
  patch.add_initializer(model_.graph(), name, DataType::int64, dims).integers(elements);
  return name;
}

std::string_view RepairEdits::apply(std::string_view op, ListArgument<std::string_view> inputs) {
  if (std::ranges::any_of(inputs, &std::string_view::empty)) return {};
  const std::string_view name = patch.fresh_name("repaired");
  patch.add_node(model_.graph(), op, inputs, {name});
  return name;
}

std::string_view RepairEdits::cast(std::string_view value, DataType dtype) {
  if (value.empty()) return {};
  const std::string_view name = patch.fresh_name("repaired");
  patch.add_node(model_.graph(), "Cast", {value}, {name}).integer("to", static_cast<int64_t>(dtype));
  return name;
}

// A patch that has failed gives no names.
Result<Bytes> RepairEdits::finish(bool is_wanted) {
  return is_wanted || patch.fresh_name("repaired").empty() ? patch.to_bytes() : Bytes();
}

RepairEdits::Made RepairEdits::make(ExprTree tree) {
  const std::span<const ExprTree> operands = tree.operands();
  if (operands.empty()) return make_leaf(tree.leaf());
  Made made = make(operands[0]);
  if (tree.kind() == ExprTree::Kind::negate)
    return combine(ExprTree::Kind::subtract, make_leaf(algebra_.constant(0)), made);
  for (const ExprTree operand : operands.subspan(1)) made = combine(tree.kind(), made, make(operand));
  return made;
}

RepairEdits::Made RepairEdits::make_leaf(Expr leaf) {
  if (const Made* made = find(leaf)) return *made;
  if (const std::optional<int64_t> number = leaf.constant()) return remember({leaf, constant({1}, {*number})});
  for (const auto& [symbol, input, axis] : sources_) {
    if (symbol != leaf) continue;
    const std::string_view shape = apply("Shape", {model_.value(input).name()});
    return remember({leaf, apply("Gather", {shape, constant({1}, {static_cast<int64_t>(axis)})})});
  }
  return {};
}

RepairEdits::Made RepairEdits::combine(ExprTree::Kind kind, Made a, Made b) {
  using Kind = ExprTree::Kind;
  const auto by = [&](std::string_view op) { return apply(op, {a.name, b.name}); };
  switch (kind) {
    case Kind::add: return {a.formula + b.formula, by("Add")};
    case Kind::subtract: return {a.formula - b.formula, by("Sub")};
    case Kind::multiply: return {a.formula * b.formula, by("Mul")};
    case Kind::floor_div: {
      // Div rounds toward zero.
      const Expr quotient = floor_div(a.formula, b.formula);
      if (algebra_.proves(at_least(a.formula, 0)) && algebra_.proves(at_least(b.formula, 0)))
        return {quotient, by("Div")};
      if (opset < first_opset_with_mod) return {};
      return {quotient, apply("Div", {apply("Sub", {a.name, by("Mod")}), b.name})};
    }
    case Kind::mod: return combine(Kind::subtract, a, combine(Kind::multiply, combine(Kind::floor_div, a, b), b));
    case Kind::min:
    case Kind::max: {
      const bool is_min = kind == Kind::min;
      const Expr extreme = is_min ? min(a.formula, b.formula) : max(a.formula, b.formula);
      if (opset >= opset_with_integer_extremes) return {extreme, by(is_min ? "Min" : "Max")};
      const std::string_view twice = apply(is_min ? "Sub" : "Add", {by("Add"), apply("Abs", {by("Sub")})});
      return {extreme, apply("Div", {twice, make_leaf(algebra_.constant(2)).name})};
    }
    default: return {};
  }
}

RepairEdits::Made RepairEdits::remember(Made made) {
  if (!find(made.formula)) made_.insert(mix(1, made.formula.node()), made);
  return made;
}

const RepairEdits::Made* RepairEdits::find(Expr formula) const {
  return made_.find(mix(1, formula.node()), [&](const Made& made) { return made.formula == formula; });
}

}  // namespace symshape::detail
