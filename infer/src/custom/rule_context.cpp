// The public view of a rule's context.
#include "context/context.hpp"
#include "symshape/rules.hpp"

namespace symshape {
namespace {

int64_t signed_index(size_t index) { return index <= INT32_MAX ? static_cast<int64_t>(index) : INT32_MAX; }

std::span<const Expr> kept(detail::Context& op, const detail::Dims& dims) { return op.arena().copy(dims.view()); }

}  // namespace

Node RuleContext::node() const { return {&context_.model(), context_.node_id()}; }

Attribute RuleContext::attribute(std::string_view name) const {
  const detail::ModelData& model = context_.model();
  const detail::AttributeRecord* found = context_.find_attribute(name);
  return {&model, found ? static_cast<uint32_t>(found - model.attributes.data()) : detail::none};
}

Type RuleContext::input(size_t index) const {
  const detail::TypeNode* type = &context_.input(signed_index(index)).type();
  return Type(type == &detail::unknown_type ? nullptr : type);
}

std::span<const Expr> RuleContext::dims(size_t index, size_t rank) const {
  // The caller indexes the result freely, so it has its length even when memory has run out.
  static constexpr Expr unknown_dims[64] = {};
  const std::span<const Expr> found = kept(context_, context_.input(signed_index(index)).dims(signed_index(rank)));
  return found.size() == rank || rank > std::size(unknown_dims) ? found : std::span(unknown_dims, rank);
}

std::span<const Expr> RuleContext::dims(size_t index) const {
  return kept(context_, context_.input(signed_index(index)).dims());
}

std::span<const Expr> RuleContext::elements(size_t index) const {
  detail::Dims integers = context_.dims();
  for (const detail::Element element : context_.input(signed_index(index)).elements())
    integers.push_back(element.integer);
  return kept(context_, integers);
}

Expr RuleContext::constant(int64_t value) const { return context_.constant(value); }
Expr RuleContext::opaque(Operand low, Operand high) const { return context_.opaque(low, high); }

Answer RuleContext::is_equal(Operand a, Operand b) const {
  return context_.algebra().holds(detail::equal(context_.algebra().expr(a), b));
}

Answer RuleContext::is_at_least(Operand a, Operand b) const {
  return context_.algebra().holds(detail::at_least(context_.algebra().expr(a), b));
}

Expr RuleContext::require_equal(Operand a, Operand b) const { return context_.merge(a, b, "two sizes"); }
void RuleContext::require_at_least(Operand a, Operand b) const { context_.require_at_least(a, b, "a size"); }

void RuleContext::require_any(std::span<const Comparison> alternatives, std::string_view message) const {
  detail::List<detail::Relation> clause = context_.list<detail::Relation>();
  for (const Comparison& comparison : alternatives) clause.push_back(detail::relation_of(comparison));
  context_.require(clause.view(), message);
}

void RuleContext::require_any(std::initializer_list<Comparison> alternatives, std::string_view message) const {
  require_any(std::span(alternatives), message);
}

Expr RuleContext::broadcast(Operand a, Operand b) const {
  return context_.broadcast(context_.algebra().expr(a), context_.algebra().expr(b));
}

void RuleContext::set_output(size_t index, DataType dtype, std::span<const Expr> dims) const {
  set_output(index, dtype);
  context_.output(signed_index(index)).set_shape(detail::Dims(context_.arena(), dims));
}

void RuleContext::set_output(size_t index, DataType dtype, std::initializer_list<Operand> dims) const {
  set_output(index, dtype, context_.dims(dims).view());
}

void RuleContext::set_output(size_t index, DataType dtype, std::span<const Expr> dims,
                             std::span<const Expr> elements) const {
  set_output(index, dtype, dims);
  const detail::Output output = context_.output(signed_index(index));
  if (!detail::is_integer(dtype) || !output.is_small()) return;
  const int64_t count = detail::count_up_to(dims, detail::most_folded_elements(dtype));
  if (std::cmp_not_equal(count, elements.size())) {
    context_.fail() << "its rule gives " << signed_index(elements.size()) << " elements to a tensor of " << count;
  }
  detail::Dims integers = context_.dims();
  for (const Expr element : elements) integers.push_back(element);
  output.set_integers(integers);
}

void RuleContext::set_output(size_t index, DataType dtype, std::initializer_list<Operand> dims,
                             std::span<const Expr> elements) const {
  set_output(index, dtype, context_.dims(dims).view(), elements);
}

void RuleContext::set_output(size_t index, DataType dtype) const {
  set_output(index, Type(context_.types().unranked(dtype)));
}

void RuleContext::set_output(size_t index, Type type) const {
  context_.output(signed_index(index)).set_type(type.node() ? type.node() : &detail::unknown_type);
}

void RuleContext::fail(std::string_view message) const { context_.fail() << message; }

}  // namespace symshape
