// Reading an input's shape and contents.
#include "context/context.hpp"
#include "context/reals.hpp"
#include "engine/engine.hpp"
#include "symshape/detail/tensor_data.hpp"

namespace symshape::detail {
namespace {

Status read_elements(Context& op, const TensorRecord& tensor, Vec<Element>& elements) {
  Arena& arena = op.arena();
  if (!is_real(tensor.dtype)) return read_integer_elements(op.model(), tensor, op.algebra(), elements);
  Vec<double> numbers(arena);
  if (!numbers.resize(small_element_count(tensor))) return arena.status();
  const Status status = read_reals(op.model(), tensor, arena, numbers);
  for (const double number : numbers) elements.push_back(real_constant(op, number));
  return status;
}

void read_constant(Context& op, const Contents& contents) {
  Engine& engine = Engine::of(op);
  Vec<Element> elements(engine.arena);
  const Status status = read_elements(op, *contents.unread, elements);
  contents.unread = nullptr;
  if (status.ok()) {
    contents.elements = engine.arena.copy(elements.view());
  } else if (status.code() == Code::io) {
    contents.unreadable = engine.add_cause(Reason::external_data, op.node_id(), engine.arena.copy(status.message()));
  } else {
    engine.abort(status);
  }
}

}  // namespace

Text& Input::fail(Diagnostic::Kind kind) const {
  Text& text = op_->fail(kind);
  if (index_ < 0) return text << "attribute '" << name_ << "' ";
  text << "input " << index_ << ' ';
  const std::string_view name = op_->signature_.inputs[static_cast<size_t>(index_)].text;
  return name.empty() || name == "_" ? text : text << '(' << name << ") ";
}

bool Input::is_usable_tensor() const {
  if (!value_) fail() << "is required";
  if (type().is_container()) fail(Diagnostic::Kind::type) << "must be a tensor";
  return value_ && !type().is_container();
}

int64_t Input::rank() const {
  if (is_usable_tensor() && !has_rank()) op_->give_up();
  return static_cast<int64_t>(type().dims.size());
}

Dims Input::dims() const {
  rank();
  Dims result(op_->arena(), type().dims);
  for (Expr& dim : result) dim = op_->algebra().simplify(dim);
  return result;
}

Dims Input::dims_at_least(int64_t fewest) const {
  Dims result = dims();
  if (result.size() >= fewest) return result;
  fail() << "has rank " << result.size() << ", but must have at least " << fewest;
  return op_->repeat(Expr(), fewest);
}

void Input::fill_dims(std::span<Expr> out) const {
  if (!is_usable_tensor() || !has_rank()) return;
  if (type().dims.size() != out.size()) {
    fail() << "has rank " << type().dims.size() << ", but must have " << out.size();
    return;
  }
  for (size_t axis = 0; axis < out.size(); ++axis) out[axis] = op_->algebra().simplify(type().dims[axis]);
}

Dims Input::dims(int64_t rank) const {
  Dims result = op_->repeat(Expr(), rank);
  fill_dims({result.begin(), result.end()});
  return result;
}

int64_t Input::axis(int64_t given) const { return op_->axis(given, rank()); }

Expr Input::dim(int64_t given) const {
  if (!is_usable_tensor() || !has_rank()) return {};
  const int64_t count = rank();
  if (given >= -count && given < count) return op_->algebra().simplify(type().dims[static_cast<size_t>(axis(given))]);
  fail() << "has rank " << count << ", so it has no axis " << given;
  return {};
}

Expr Input::count() const { return is_usable_tensor() && has_rank() ? op_->product(dims()) : Expr(); }

// Negative unless it is a constant, and few enough to read.
int64_t Input::constant_count() const {
  if (!has_rank()) return -1;
  if (type().is_constant) return type().small_count;
  // The facts may have fixed a dim since.
  return count_up_to(dims().view(), most_read_elements);
}

bool Input::is_small() const {
  const int64_t count = constant_count();
  return count >= 0 && count <= most_folded_elements(dtype());
}

// All of them, or none.
std::span<const Element> Input::stored_elements() const {
  const Contents* contents = value_ ? value_->contents : nullptr;
  if (!contents) return {};
  if (contents->unread) read_constant(*op_, *contents);
  if (op_->cause_ == none) op_->cause_ = contents->unreadable;
  return std::cmp_equal(contents->elements.size(), constant_count()) ? contents->elements : std::span<const Element>();
}

Elements Input::elements() const {
  Elements result(op_->arena(), stored_elements());
  if (result.empty() && is_usable_tensor()) {
    const int64_t length = constant_count();
    if (length < 0 && count().constant()) op_->blame(Reason::limit, "an operand is past the limit on elements");
    if (length < 0 && type().exact) op_->blame(Reason::undecided, "the length of an operand depends on sizes");
    if (length < 0 && has_rank()) op_->note_undecided();
    if (length < 0) op_->give_up();
    result.resize(length, value_->contents ? value_->contents->uniform : Element());
  }
  for (Element& element : result) {
    element.integer = op_->algebra().simplify(element.integer);
    if (!element.known() && op_->unknown_operand_ < 0) op_->unknown_operand_ = index_;
  }
  return result;
}

Dims Input::sizes() const {
  dims<1>();
  return flat_sizes();
}

Dims Input::flat_sizes() const {
  if (op_->by_specification()) dims<1>();
  Dims result = op_->dims();
  for (const Element element : elements()) result.push_back(element.integer);
  return result;
}

Element Input::element() const {
  const Expr length = count();
  if (length.is(1)) return elements()[0];
  const Relation is_single = equal(length, 1);
  if (!op_->try_require({&is_single, 1}))
    fail(Diagnostic::Kind::sizes) << "has " << op_->engine_.polished(length) << " elements, but must have 1";
  if (constant_count() == 1) return elements()[0];
  if (op_->unknown_operand_ < 0) op_->unknown_operand_ = index_;
  return uniform();
}

bool Input::has_integers() const {
  if (!value_ || constant_count() < 0) return false;
  for (const Element element : elements()) {
    if (!element.integer.constant()) return false;
  }
  return true;
}

Integers Input::integers() const {
  if (dtype() != DataType::unknown && !is_integer(dtype())) {
    // Rules do not read an operand that is empty.
    if (op_->proves(at_least(count(), 1))) fail(Diagnostic::Kind::type) << "must hold integers";
    op_->give_up(Reason::undecided, "an operand of the wrong type may be empty");
  }
  Integers result = op_->list<int64_t>();
  for (const Element element : elements()) {
    const std::optional<int64_t> value = element.integer.constant();
    if (!value && element.integer.is_closed()) op_->blame(Reason::undecided, "an axis or a mode depends on sizes");
    if (!value) op_->give_up();
    result.push_back(value.value_or(0));
  }
  return result;
}

int64_t Input::integer() const {
  const Integers all = integers();
  if (all.size() != 1) fail() << "has " << all.size() << " elements, but must have 1";
  return all[0];
}

Element Input::uniform() const {
  if (!value_ || !value_->contents) return {};
  if (value_->contents->uniform.known() || !is_small()) return value_->contents->uniform;
  const std::span<const Element> all = stored_elements();
  for (const Element element : all) {
    if (element != all[0]) return {};
  }
  return all.empty() ? Element() : all[0];
}

Extent Input::extent() const {
  if (!value_ || !value_->contents || !is_integer(dtype())) return {};
  const Contents& contents = *value_->contents;
  if (contents.extent.known()) return contents.extent;
  Extent result{contents.uniform.integer, contents.uniform.integer};
  const std::span<const Element> all = stored_elements();
  if (!all.empty()) result = {all[0].integer, all[0].integer};
  for (const Element element : all) result = {min(result.low, element.integer), max(result.high, element.integer)};
  return result;
}

}  // namespace symshape::detail
