#include "rules/joining.hpp"

#include "context/reals.hpp"

namespace symshape::detail {
namespace {

// A join compares a pair of sizes with this many earlier ones, so that it stays linear.
constexpr int64_t most_pairs_compared = 64;

// The type's kinds and element type, and nothing of its shape.
const TypeNode* without_shape(TypeTable& types, const TypeNode* type) {
  if (type->is_container()) return types.container(type->kind, without_shape(types, type->element), type->dtype);
  return type->has_rank ? types.unranked(type->dtype) : type;
}

int64_t tracked_elements(const TypeNode& form) {
  const int64_t count = count_up_to(form.dims, most_folded_elements(form.dtype));
  return form.has_rank && is_integer(form.dtype) && count > 0 ? count : 0;
}

}  // namespace

Expr length_of(const InferredValue* container) { return container->contents ? container->contents->length : Expr(); }

std::span<const InferredValue* const> listed_members(const InferredValue* container) {
  return container->contents ? container->contents->members : std::span<const InferredValue* const>();
}

const InferredValue* optional_of(Context& op, const InferredValue* value) {
  Arena& arena = op.arena();
  const Contents contents{.length = op.constant(1),
                          .members = arena.copy(std::span<const InferredValue* const>(&value, 1))};
  return op.make_value(op.types().container(TypeKind::optional, value->type), arena.make<Contents>(contents),
                       value->cause);
}

const TypeNode* common_type(Context& op, const TypeNode* a, const TypeNode* b) {
  if (a == b) return a;
  TypeTable& types = op.types();
  if (a->kind == TypeKind::unknown) return without_shape(types, b);
  if (b->kind == TypeKind::unknown) return without_shape(types, a);
  const DataType dtype = a->dtype == DataType::unknown ? b->dtype : a->dtype;
  const bool kinds_differ = (a->is_container() || b->is_container()) && a->kind != b->kind;
  if (kinds_differ || (b->dtype != DataType::unknown && b->dtype != dtype)) {
    op.fail(Diagnostic::Kind::type) << "values must be of one type, but are " << *a << " and " << *b;
    return &unknown_type;
  }
  if (a->is_container()) return types.container(a->kind, common_type(op, a->element, b->element), dtype);
  if (!a->has_rank || !b->has_rank || a->dims.size() != b->dims.size()) return types.unranked(dtype);
  Dims dims = op.dims();
  for (size_t axis = 0; axis < a->dims.size(); ++axis) {
    const Expr dim = a->dims[axis];
    dims.push_back(dim == b->dims[axis] || op.proves(equal(dim, b->dims[axis])) ? dim : Expr());
  }
  return types.tensor(dtype, dims.view());
}

const TypeNode* without_symbols_since(Context& op, const TypeNode* type, SymbolId first) {
  return op.types().with_dims(type,
                              [&](Expr dim, size_t) { return op.algebra().mentions_since(dim, first) ? Expr() : dim; });
}

// In a loop that appends float[3] to an empty sequence, the start is read as seq(float[3]) of length 0. As a sequence
// of unknown members, it would make the members of every later state unknown.
const InferredValue* aligned(Context& op, const InferredValue* value, const TypeNode* other) {
  const TypeKind kind = value->type->kind;
  if (other->kind == TypeKind::optional && kind != TypeKind::optional && kind != TypeKind::unknown) {
    return optional_of(op, value);
  }
  const bool adopts = kind == other->kind && length_of(value).is(0) && innermost(*other).dtype != DataType::unknown;
  return adopts ? op.make_value(other, value->contents) : value;
}

// int64[2] that holds {n, 4} gives (2, n, 4). A sequence of k members of float[m, ?] gives (k, m, unknown).
Dims numbers_of(Context& op, const InferredValue* value, const TypeNode& form) {
  Dims numbers = form.is_container() ? op.dims({length_of(value)}) : op.dims();
  const std::span<const Expr> dims = innermost(*value->type).dims;
  for (size_t axis = 0; axis < innermost(form).dims.size(); ++axis) {
    numbers.push_back(axis < dims.size() ? dims[axis] : Expr());
  }
  const int64_t count = tracked_elements(form);
  const int64_t end = numbers.size() + count;
  if (const Input tensor = op.view(value); count > 0 && tensor.has_elements()) {
    for (const Element element : tensor.elements()) numbers.push_back(element.integer);
  }
  numbers.resize(end);
  return numbers;
}

const InferredValue* value_from_numbers(Context& op, const Dims& numbers, const TypeNode* form, CauseId cause) {
  Arena& arena = op.arena();
  const int64_t first_dim = form->is_container() ? 1 : 0;
  const TypeNode* type =
      op.types().with_dims(form, [&](Expr, size_t axis) { return numbers[first_dim + static_cast<int64_t>(axis)]; });
  Contents contents{.length = form->is_container() ? numbers[0] : Expr()};
  Elements elements = op.list<Element>();
  bool has_elements = false;
  for (int64_t place = first_dim + std::ssize(innermost(*form).dims); place < numbers.size(); ++place) {
    elements.push_back({numbers[place]});
    has_elements = has_elements || numbers[place].known();
  }
  if (has_elements) contents.elements = arena.copy(elements.view());
  return op.make_value(type, has_elements || contents.length.known() ? arena.make<Contents>(contents) : nullptr, cause);
}

bool is_size(const TypeNode& form, int64_t place) {
  return form.kind == TypeKind::sequence ? place == 0 : place < std::ssize(form.dims);
}

CauseId cause_of_type(const InferredValue* value) { return value->type->exact ? none : value->cause; }

Join::Join(Context& op, Expr condition, SymbolId first_inner, Words subject)
    : op_(op), condition_(condition), first_inner_(first_inner), subject_(subject), made_(op.list<Made>()) {}

// Number by number. Of float[n, 2*w] and float[n, w], the first dim is n either way. The second is chosen by a formula
// if the condition has one, and is otherwise a new symbol from w to 2*w.
const InferredValue* Join::of(const InferredValue* first, const InferredValue* second) {
  const InferredValue* a = aligned(op_, first, second->type);
  const InferredValue* b = aligned(op_, second, a->type);
  const TypeNode* form = common_type(op_, a->type, b->type);
  CauseId cause = cause_of_type(a) != none ? cause_of_type(a) : cause_of_type(b);
  if (a->type->has_rank && b->type->has_rank && !form->has_rank) {
    cause = cause_once(rank_cause_, Reason::undecided, " give different ranks");
    op_.note_undecided();
  }

  Dims numbers = numbers_of(op_, a, *form);
  const Dims others = numbers_of(op_, b, *form);
  for (int64_t place = 0; place < numbers.size(); ++place) {
    const Expr own = numbers[place];
    numbers[place] = by_formula(own, others[place]);
    if (numbers[place].known() || !is_size(*form, place) || !own.known() || !others[place].known()) continue;
    if (cause == none) cause = cause_once(size_cause_, Reason::control_flow, " give different sizes");
    numbers[place] = by_symbol(own, others[place], cause);
  }
  const InferredValue* joined = value_from_numbers(op_, numbers, form, cause);
  const Contents* contents = form->is_container() ? members(a, b, joined) : reals(a, b);
  return contents ? op_.make_value(joined->type, contents, cause) : joined;
}

Expr Join::by_formula(Expr a, Expr b) {
  Algebra& algebra = op_.algebra();
  if (algebra.mentions_since(a, first_inner_) || algebra.mentions_since(b, first_inner_)) return {};
  if (a == b || algebra.proves(equal(a, b))) return a;
  return condition_.known() && a.known() && b.known() ? algebra.select(condition_, a, b) : Expr();
}

// Branches that give [w, w] and [h, h] join to one symbol twice, so the result is still known to be square.
Expr Join::by_symbol(Expr a, Expr b, CauseId cause) {
  for (const Made& made : made_) {
    if (made.a == a && made.b == b) return made.size;
  }
  Algebra& algebra = op_.algebra();
  const Expr low = min(algebra.lower_bound(a, first_inner_), algebra.lower_bound(b, first_inner_));
  const Expr high = max(algebra.upper_bound(a, first_inner_), algebra.upper_bound(b, first_inner_));
  const Expr size = op_.opaque(cause, low, high);
  if (made_.size() < most_pairs_compared) made_.push_back({a, b, size});
  return size;
}

const Contents* Join::members(const InferredValue* a, const InferredValue* b, const InferredValue* joined) {
  const std::span<const InferredValue* const> firsts = listed_members(a);
  const std::span<const InferredValue* const> seconds = listed_members(b);
  if (firsts.empty() || firsts.size() != seconds.size()) return nullptr;
  InferredValues both = op_.list<const InferredValue*>();
  for (size_t i = 0; i < firsts.size(); ++i) both.push_back(of(firsts[i], seconds[i]));
  Arena& arena = op_.arena();
  return arena.make<Contents>(Contents{.length = length_of(joined), .members = arena.copy(both.view())});
}

// Only constants, since a symbolic real may rest on what holds on its own side alone.
const Contents* Join::reals(const InferredValue* a, const InferredValue* b) {
  const Input first = op_.view(a);
  const Input second = op_.view(b);
  if (a->type != b->type || !is_real(first.dtype()) || !first.has_elements() || !second.has_elements()) return nullptr;
  Elements elements = first.elements();
  const Elements others = second.elements();
  for (int64_t i = 0; i < elements.size(); ++i) {
    const Real* x = elements[i].real;
    const Real* y = others[i].real;
    if (!x || !y || x->is_symbolic() || y->is_symbolic()) return nullptr;
    if (x->constant != y->constant || x->spread != y->spread)
      elements[i] = choose(op_, {condition_}, elements[i], others[i], first.dtype());
  }
  Arena& arena = op_.arena();
  return arena.make<Contents>(Contents{.elements = arena.copy(elements.view())});
}

CauseId Join::cause_once(CauseId& kept, Reason reason, Words difference) {
  Text text(op_.arena());
  if (kept == none) kept = op_.add_cause(reason, (text << subject_ << difference).keep());
  return kept;
}

}  // namespace symshape::detail
