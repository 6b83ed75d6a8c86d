#include "oracle/valuation.hpp"

#include <algorithm>

#include "results/results.hpp"

namespace symshape::fuzz {
namespace {

using detail::Program;

bool is_number(int64_t slot) { return slot != Program::no_value && slot != Program::overflowed; }

bool fits(int64_t number, DataType dtype) {
  const int bits = bits_of(dtype);
  if (name_of(dtype).starts_with('u')) return number >= 0 && (bits == 64 || number >> bits == 0);
  return bits == 64 || number >> (bits - 1) == 0 || number >> (bits - 1) == -1;
}

}  // namespace

detail::Contents contents_of(const Inference& inference, Value value) {
  const detail::InferredValue* known = inference.results().values[value.index()];
  return known && known->contents ? *known->contents : detail::Contents();
}

bool is_input_symbol(const Inference& inference, std::string_view name) {
  return inference.results().input_names.find(name) != nullptr;
}

Valuation::Valuation(const Inference& inference, std::span<const SymbolSize> sizes)
    : inference_(inference),
      algebra_(inference.results().algebra),
      program_(arena_, algebra_),
      slots_(algebra_.symbol_count(), Program::no_value) {
  for (const SymbolSize& given : sizes) {
    const detail::NamedSize* named = inference.results().input_names.find(given.name);
    if (named) learn(named->size, given.size);
  }
}

void Valuation::learn(Expr expr, int64_t size) {
  const std::optional<detail::SymbolId> id = expr.known() ? algebra_.as_symbol(expr) : std::nullopt;
  if (id && slots_[*id] == Program::no_value) slots_[*id] = size;
}

detail::Interval Valuation::range(Expr expr) {
  if (!expr.known()) return {};
  if (const int64_t value = slot(expr); is_number(value) || expr.constant()) return {value, value};
  for (const Symbol& symbol : inference_.symbols()) {
    if (symbol.expr == expr) return between(symbol.low, symbol.high);
  }
  return between(algebra_.lower_bound(expr), algebra_.upper_bound(expr));
}

bool Valuation::overflows(Value value) {
  const Type type = inference_.type_of(value);
  const detail::Contents contents = contents_of(inference_, value);
  // Inference follows the wrapping of a cast to fewer than 32 bits.
  const bool is_narrowed = value.producer().op_type() == "Cast" && bits_of(type.dtype()) < 32;
  const bool must_fit = !is_narrowed && bits_of(type.dtype()) > 1 && type.dtype() != DataType::boolean;
  const auto is_too_large = [&](Expr expr) { return !expr.constant() && slot(expr) == Program::overflowed; };
  const auto leaves_its_type = [&](Expr expr) {
    const int64_t number = expr.constant() ? Program::no_value : slot(expr);
    return number == Program::overflowed || (must_fit && is_number(number) && !fits(number, type.dtype()));
  };
  return std::ranges::any_of(type.dims(), is_too_large) ||
         std::ranges::any_of(contents.elements, leaves_its_type, &detail::Element::integer) ||
         leaves_its_type(contents.uniform.integer) || leaves_its_type(contents.extent.low) ||
         leaves_its_type(contents.extent.high);
}

int64_t Valuation::slot(Expr expr) {
  if (!expr.known()) return Program::no_value;
  if (expr.constant()) return *expr.constant();
  const Program::Slot index = program_.add(expr);
  slots_.resize(program_.slot_count());
  program_.run(slots_);
  return slots_[index];
}

detail::Interval Valuation::between(Expr low, Expr high) {
  const int64_t least = slot(low);
  const int64_t most = slot(high);
  return {is_number(least) ? least : INT64_MIN, is_number(most) ? most : INT64_MAX};
}

}  // namespace symshape::fuzz
