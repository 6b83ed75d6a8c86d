// The search for the cheapest way to a size tensor.
#include <algorithm>

#include "fold/size_maker.hpp"

namespace symshape::detail {
namespace {

// What is added to a node's cost only breaks ties: for the model's own node, and then for the earliest shape.
constexpr int node_cost = 32;
constexpr int novelty = 1;

constexpr int deepest_search = 12;
constexpr int steps_per_search = 64;
constexpr int holders_tried = 8;
constexpr size_t known_sizes_tried = 16;
constexpr size_t longest_run_read = 8;
constexpr int most_spelt_parts = 64;

constexpr int64_t opset_with_broadcasts = 7;
constexpr int64_t opset_with_mod = 10;
constexpr int64_t opset_with_integer_extrema = 12;
constexpr int64_t opset_with_shape_slices = 15;

const Way* cheaper(const Way* a, const Way* b) { return !a || (b && b->cost < a->cost) ? b : a; }

// No more than a Shape and a Gather.
bool is_plain(const Way* way) { return way && way->cost < 3 * node_cost; }

Expr value_of(ExprTree tree) {
  using enum ExprTree::Kind;
  const std::span<const ExprTree> operands = tree.operands();
  if (operands.empty()) return tree.leaf();
  Expr value = value_of(operands[0]);
  for (const ExprTree operand : operands.subspan(1)) {
    const Expr next = value_of(operand);
    switch (tree.kind()) {
      case add: value = value + next; break;
      case subtract: value = value - next; break;
      case multiply: value = value * next; break;
      case floor_div: value = symshape::floor_div(value, next); break;
      case mod: value = symshape::mod(value, next); break;
      case min: value = symshape::min(value, next); break;
      default: value = symshape::max(value, next); break;
    }
  }
  return tree.kind() == negate ? -value : value;
}

bool can_spell(SizeFacts& facts, ExprTree tree, int& parts_left) {
  using enum ExprTree::Kind;
  if (--parts_left < 0 || tree.kind() == unknown) return false;
  // With larger numbers, a part might overflow where the whole does not.
  if (tree.kind() == constant)
    return std::clamp(tree.leaf().constant().value_or(INT64_MAX), -int64_t{INT32_MAX}, int64_t{INT32_MAX}) ==
           tree.leaf().constant();
  for (const ExprTree operand : tree.operands()) {
    if (!can_spell(facts, operand, parts_left)) return false;
  }
  if (tree.kind() == min || tree.kind() == max) return facts.opset >= opset_with_integer_extrema;
  if (tree.kind() != floor_div && tree.kind() != mod) return true;
  if (!facts.algebra.proves(at_least(value_of(tree.operands()[1]), 1))) return false;
  return facts.opset >= opset_with_mod ||
         (tree.kind() == floor_div && facts.algebra.proves(at_least(value_of(tree.operands()[0]), 0)));
}

std::string_view operator_for(ExprTree::Kind kind) {
  using enum ExprTree::Kind;
  switch (kind) {
    case add: return "Add";
    case subtract: return "Sub";
    case floor_div: return "Div";
    case mod: return "Mod";
    case min: return "Min";
    case max: return "Max";
    default: return "Mul";
  }
}

std::optional<size_t> start_of_run(std::span<const Expr> run, std::span<const Expr> whole) {
  const auto found = std::ranges::search(whole, run);
  return found.empty() ? std::nullopt : std::optional(static_cast<size_t>(found.begin() - whole.begin()));
}

}  // namespace

bool can_spell(SizeFacts& facts, Expr formula) {
  int parts_left = most_spelt_parts;
  return facts.opset >= opset_with_broadcasts && can_spell(facts, facts.algebra.polish(formula).tree(), parts_left);
}

const Way* SizeMaker::find_way(const SizeTensor& tensor, GraphId graph) {
  graph_ = graph;
  ++search_;
  steps_left_ = steps_per_search;
  return search(&tensor, deepest_search);
}

// At depth 0 it only takes the tensor apart, which cannot go round in a circle.
const Way* SizeMaker::search(const SizeTensor* tensor, int depth) {
  if (const Way* ready = at_hand(tensor); ready || !tensor) return ready;
  if (tensor->id >= memos_.size() && !memos_.resize(size_t{tensor->id} + 1)) return nullptr;
  const Memo known = memos_[tensor->id];
  if (known.search == search_ && known.way) return known.way;
  if (known.search == search_ || depth == 0 || --steps_left_ < 0) return by_parts(*tensor, 0);

  memos_[tensor->id] = {search_, nullptr};
  const Way* best = cheaper(by_model_node(*tensor, depth - 1), by_parts(*tensor, depth));
  const bool is_single = tensor->dtype == DataType::int64 && tensor->dims.size() <= 1 && tensor->elements.size() == 1;
  if (is_single && (!best || best->cost >= 2 * node_cost))
    best = cheaper(cheaper(best, by_model_arithmetic(*tensor, depth - 1)), by_one_step(*tensor));
  return memos_[tensor->id].way = best;
}

const Way* SizeMaker::by_parts(const SizeTensor& tensor, int depth) {
  if (tensor.dtype != DataType::int64) {
    const Way* wide = search(facts_.tensor(DataType::int64, tensor.dims, tensor.elements), depth);
    return node(&tensor, "Cast", {&wide, 1}, {"to", static_cast<int64_t>(tensor.dtype)});
  }
  if (tensor.dims.size() > 1)
    return node(&tensor, "Reshape", search(facts_.vector(tensor.elements), depth), integers(tensor.dims, true));
  const Way* read = by_reading(&tensor);
  if (tensor.elements.size() > 1)
    return read && read->cost < 2 * node_cost ? read : cheaper(read, by_joining(tensor, depth));
  if (is_plain(read) || !can_spell(facts_, tensor.elements[0])) return read;
  return cheaper(read, by_spelling(algebra_.polish(tensor.elements[0]).tree(), !tensor.dims.empty()));
}

const Way* SizeMaker::at_hand(const SizeTensor* tensor) {
  if (!tensor) return nullptr;
  if (tensor->is_constant) return arena_.make<Way>(tensor);
  const Ref* found = at_hand_.find(graph_, tensor);
  return found ? arena_.make<Way>(tensor, 0, *found) : nullptr;
}

// Without arithmetic. The tensor is an int64 scalar or vector.
const Way* SizeMaker::by_reading(const SizeTensor* tensor) {
  if (const Way* ready = at_hand(tensor); ready || !tensor) return ready;
  const Way* best = tensor->dims.empty() ? nullptr : by_shape(*tensor, *tensor, 0);
  if (tensor->elements.size() == 1 && !tensor->dims.empty()) {
    const int64_t one = 1;
    const Way* scalar = at_hand(facts_.single(tensor->elements[0], false));
    if (scalar) best = cheaper(best, node(tensor, "Reshape", scalar, integers({&one, 1}, true)));
  }
  // The last size is more often a rare one than the first, which tends to be the batch.
  const auto last =
      std::find_if(tensor->elements.rbegin(), tensor->elements.rend(), [](Expr e) { return !e.constant(); });
  Holders* const* holders = holders_.find(graph_, last->node());
  if (!holders || !(*holders)->first) return best;
  best = cheaper(best, from_holder(*tensor, *(*holders)->first->vector));
  const Way* best_of_later = nullptr;
  const Holder* holder = (*holders)->last;
  for (int tried = 0; holder && tried < holders_tried; holder = holder->earlier, ++tried)
    best_of_later = cheaper(from_holder(*tensor, *holder->vector), best_of_later);
  return cheaper(best, best_of_later);
}

int SizeMaker::share_of(const Way& operand) const {
  const bool is_expected =
      operand.result && operand.result->id < is_expected_.size() && is_expected_[operand.result->id];
  return is_expected ? operand.cost / 8 : operand.cost;
}

// A size that follows a loop's counter is computed from that, so that no Shape is left where all sizes are set.
int SizeMaker::cost_of_reading(ValueId source) {
  const SizeTensor* shape = facts_.shape_of(source);
  Vec<SymbolId> symbols(arena_);
  for (size_t axis = 0; shape && !is_counter_.empty() && axis < shape->elements.size(); ++axis)
    algebra_.collect_symbols(shape->elements[axis], symbols);
  const auto is_counter = [&](SymbolId id) { return id < is_counter_.size() && is_counter_[id]; };
  if (!symbols.empty() && std::ranges::all_of(symbols, is_counter)) return 8 * node_cost;
  if (model_.values[source].producer == none) return 0;
  const ValueId* earliest = shapes_.find(graph_, shape);
  return (earliest && *earliest == source ? 2 : 4) * novelty;
}

const Way* SizeMaker::by_shape(const SizeTensor& tensor, const SizeTensor& shape, size_t start) {
  const ValueId* source = shapes_.find(graph_, &shape);
  const bool is_whole = &tensor == &shape;
  if (!source || (!is_whole && facts_.opset < opset_with_shape_slices)) return nullptr;
  const Way* operand = arena_.make<Way>(nullptr, cost_of_reading(*source), *source);
  Way* way = node(&tensor, "Shape", {&operand, 1});
  if (way && !is_whole) {
    way->attributes[0] = {"start", static_cast<int64_t>(start)};
    way->attributes[1] = {"end", static_cast<int64_t>(start + tensor.elements.size())};
  }
  return way;
}

const Way* SizeMaker::from_holder(const SizeTensor& tensor, const SizeTensor& holder) {
  const std::optional<size_t> start = start_of_run(tensor.elements, holder.elements);
  Vec<int64_t> places(arena_);
  for (const Expr element : tensor.elements) {
    const auto found = std::ranges::find(holder.elements, element);
    if (found == holder.elements.end()) return nullptr;
    places.push_back(found - holder.elements.begin());
  }
  const Way* whole = at_hand(&holder);
  const Way* sliced = start && !tensor.dims.empty() ? by_shape(tensor, holder, *start) : nullptr;
  if (sliced && !whole) return sliced;
  if (!whole) whole = by_shape(holder, holder, 0);
  return cheaper(sliced, node(&tensor, "Gather", whole, integers(places, !tensor.dims.empty())));
}

// The best division into runs, from the back: each is constant, or read in one piece, or a single element.
const Way* SizeMaker::by_joining(const SizeTensor& tensor, int depth) {
  struct Suffix {
    const Way* first_run = nullptr;
    size_t next = 0;
    int cost = 0;
  };
  const std::span<const Expr> elements = tensor.elements;
  Vec<Suffix> suffixes(arena_);
  if (!suffixes.resize(elements.size() + 1)) return nullptr;
  for (size_t start = elements.size(); start-- > 0;) {
    const auto consider = [&](const Way* run, size_t end) {
      if (!run || (end < elements.size() && !suffixes[end].first_run)) return;
      const int cost = share_of(*run) + suffixes[end].cost;
      if (!suffixes[start].first_run || cost < suffixes[start].cost) suffixes[start] = {run, end, cost};
    };
    size_t end = start;
    while (end < elements.size() && elements[end].constant()) ++end;
    if (end > start) consider(at_hand(facts_.vector(elements.subspan(start, end - start))), end);
    for (size_t last = std::min(elements.size(), start + longest_run_read); last > std::max(end, start + 1); --last) {
      if (last - start < elements.size())
        consider(by_reading(facts_.vector(elements.subspan(start, last - start))), last);
    }
    if (end == start) consider(search(facts_.single(elements[start], true), depth), start + 1);
  }
  Vec<const Way*> runs(arena_);
  for (size_t at = 0; at < elements.size(); at = suffixes[at].next) {
    if (!suffixes[at].first_run) return nullptr;
    runs.push_back(suffixes[at].first_run);
  }
  return node(&tensor, "Concat", runs, {"axis", 0});
}

const Way* SizeMaker::by_spelling(ExprTree tree, bool is_vector) {
  using enum ExprTree::Kind;
  const std::span<const ExprTree> operands = tree.operands();
  const SizeTensor* result = facts_.single(value_of(tree), is_vector);
  const Way* read = by_reading(result);
  if (is_plain(read) || operands.empty()) return read;

  Vec<const Way*> ways(arena_);
  for (const ExprTree operand : operands) ways.push_back(by_spelling(operand, is_vector));
  const int64_t minus_one = -1;
  if (tree.kind() == negate) ways.push_back(integers({&minus_one, 1}, is_vector));
  if (arena_.failed()) return nullptr;
  // Div rounds toward zero, so a dividend that may be negative first loses its remainder.
  if (const Expr dividend = value_of(operands[0]);
      tree.kind() == floor_div && !algebra_.proves(at_least(dividend, 0))) {
    const Expr rest = symshape::mod(dividend, value_of(operands[1]));
    const Way* remainder = node(facts_.single(rest, is_vector), "Mod", ways[0], ways[1]);
    ways[0] = node(facts_.single(dividend - rest, is_vector), "Sub", ways[0], remainder);
  }
  return cheaper(read, node(result, operator_for(tree.kind()), ways));
}

const Way* SizeMaker::by_model_node(const SizeTensor& tensor, int depth) {
  const ValueId* kept = model_nodes_.find_in(graph_, &tensor);
  if (!kept) return nullptr;
  Vec<const Way*> operands(arena_);
  int cost = node_cost;
  for (const Ref operand : rewrite_.operands(model_.values[*kept].producer)) {
    const Way* way = nullptr;
    if (const SizeTensor* sizes = facts_.tensor_of(operand)) {
      way = search(sizes, depth);
    } else if (operand < stays_.size() && stays_[operand]) {
      way = arena_.make<Way>(nullptr, cost_of_reading(operand), operand);
    }
    if (!way && operand != none) return nullptr;
    cost += way ? share_of(*way) : 0;
    operands.push_back(way);
  }
  const std::span<const Way* const> list = arena_.copy(operands.view());
  return arena_.failed() ? nullptr : arena_.make<Way>(&tensor, cost, none, *kept, std::string_view(), list);
}

// Exporters compute with scalars, and then make a vector of each. The same steps on vectors need no Unsqueeze.
const Way* SizeMaker::by_model_arithmetic(const SizeTensor& tensor, int depth) {
  const NodeId* found = arithmetic_.find(graph_, tensor.elements[0].node());
  if (!found) return nullptr;
  const NodeId id = *found;
  const auto operand = [&](size_t index) {
    const SizeTensor* sizes = facts_.tensor_of(rewrite_.operands(id)[index]);
    return sizes && sizes->elements.size() == 1 ? search(facts_.single(sizes->elements[0], !tensor.dims.empty()), depth)
                                                : nullptr;
  };
  const Way* first = operand(0);
  return node(&tensor, facts_.standard_op(model_.nodes[id]), first, operand(1));
}

// From one known size and a constant, or from two: `(h + 31)//32` is half of `2*((h + 31)//32)`.
const Way* SizeMaker::by_one_step(const SizeTensor& tensor) {
  const Expr wanted = tensor.elements[0];
  const bool is_vector = !tensor.dims.empty();
  const auto read = [&](Expr size) { return by_reading(facts_.single(size, is_vector)); };
  const Interval range = algebra_.interval(wanted);
  const bool may_be_remainder = facts_.opset >= opset_with_mod && range.low == 0 && range.high < INT32_MAX;
  const Expr modulus = may_be_remainder ? algebra_.constant(range.high + 1) : Expr();
  const Way* best = nullptr;
  for (const Expr known : known_sizes_.view().last(std::min(known_sizes_.size(), known_sizes_tried))) {
    const Way* base = read(known);
    if (!base || (best && best->cost <= share_of(*base) + node_cost)) continue;
    best = cheaper(best, node(&tensor, "Add", base, read(wanted - known)));
    best = cheaper(best, node(&tensor, "Sub", read(wanted + known), base));
    best = cheaper(best, node(&tensor, "Mul", base, read(algebra_.exact_quotient(wanted, known))));
    const Expr divisor = algebra_.exact_quotient(known, wanted);
    if (divisor.known() && algebra_.proves(at_least(divisor, 1)))
      best = cheaper(best, node(&tensor, "Div", base, read(divisor)));
    // The padding up to a multiple is `-size % multiple`.
    for (const Expr dividend : {known, -known}) {
      if (!modulus.known() || !algebra_.proves(equal(mod(dividend, modulus), wanted))) continue;
      const Way* signed_base =
          dividend == known ? base : node(facts_.single(dividend, is_vector), "Mul", base, read(algebra_.constant(-1)));
      best = cheaper(best, node(&tensor, "Mod", signed_base, read(modulus)));
    }
  }
  return best;
}

Way* SizeMaker::node(const SizeTensor* result, std::string_view op, std::span<const Way* const> operands,
                     IntegerAttribute attribute) {
  int cost = node_cost + novelty;
  for (const Way* operand : operands) {
    if (!operand) return nullptr;
    cost += share_of(*operand);
  }
  const std::span<const Way* const> list = result ? arena_.copy(operands) : operands;
  Way* way = result && !arena_.failed() ? arena_.make<Way>(result, cost, none, none, op, list) : nullptr;
  if (way) way->attributes[0] = attribute;
  return way;
}

const Way* SizeMaker::node(const SizeTensor* result, std::string_view op, const Way* a, const Way* b) {
  const Way* const operands[] = {a, b};
  return node(result, op, operands);
}

const Way* SizeMaker::integers(std::span<const int64_t> values, bool is_vector) {
  Vec<Expr> elements(arena_);
  for (const int64_t value : values) elements.push_back(algebra_.constant(value));
  return at_hand(is_vector ? facts_.vector(elements) : facts_.tensor(DataType::int64, {}, elements));
}

}  // namespace symshape::detail
