// Reads the result of a request.
#include "evaluator_data.hpp"

namespace symshape {
namespace detail {
namespace {

Status broken_check_status(const Check& check) {
  if (check.assumption) return {Code::rejected, {"the sizes break the assumption ", check.assumption->text}};
  const Node node = check.requirement->nodes[0];
  return {Code::rejected, {node.description(), " (", node.op_type(), ") requires ", check.requirement->text}};
}

Status input_fault_status(const EvaluatorData& data, const RequestFault& fault) {
  const Value input = data.inputs[fault.subject];
  const std::span<const Expr> dims = data.results.type_of(input.index())->dims;
  if (fault.kind == RequestFault::Kind::rank) {
    return {
        Code::rejected,
        {"input '", input.name(), "' has rank ", Decimal(fault.axis), ", but must have rank ", Decimal(dims.size())}};
  }
  const std::optional<SymbolId> symbol = data.results.algebra.as_symbol(dims[fault.axis]);
  return {Code::rejected,
          {"axis ", Decimal(fault.axis), " of input '", input.name(), "' is ", Decimal(fault.given), ", but ",
           symbol ? data.results.symbols[*symbol].name : "", symbol ? " is " : "must be ", Decimal(fault.expected)}};
}

Status range_fault_status(const EvaluatorData& data, const RequestFault& fault) {
  const Interval range = data.ranges[fault.subject];
  return {Code::rejected,
          {data.results.symbols[fault.subject].name, " is ", Decimal(fault.given), ", but was assumed to be from ",
           Decimal(range.low), " to ", Decimal(range.high)}};
}

}  // namespace
}  // namespace detail

Status Evaluation::status() const {
  using detail::Decimal;
  using enum detail::RequestFault::Kind;
  const size_t subject = fault_.subject;
  const Value value(&data_->results.model, static_cast<uint32_t>(subject));
  switch (fault_.kind) {
    case buffer:
      return {Code::invalid_argument, {"the buffer needs ", Decimal(data_->program.slot_count()), " elements"}};
    case input_count:
      return {Code::invalid_argument,
              {"expected ", Decimal(data_->inputs.size()), " input shapes, but got ", Decimal(subject)}};
    case name: return {Code::invalid_argument, {"sizes[", Decimal(subject), "] names no symbol of the inputs"}};
    case two_sizes:
      return {Code::rejected,
              {"sizes[", Decimal(subject), "] is ", Decimal(fault_.given), ", but that symbol is already ",
               Decimal(fault_.expected)}};
    case detail::RequestFault::Kind::rank:
    case detail::RequestFault::Kind::dim: return detail::input_fault_status(*data_, fault_);
    case range: return detail::range_fault_status(*data_, fault_);
    case check: return detail::broken_check_status(*data_->conditions[subject].check);
    case negative: return {Code::rejected, {"a dim of '", value.name(), "' would be ", Decimal(fault_.given)}};
    case overflow:
      if (!value) return {Code::overflow, {"a size in a condition does not fit in 64 bits"}};
      return {Code::overflow, {"a dim of '", value.name(), "' does not fit in 64 bits"}};
    case detail::RequestFault::Kind::ok: break;
  }
  return {};
}

const Requirement* Evaluation::broken_requirement() const {
  return fault_.kind == detail::RequestFault::Kind::check ? data_->conditions[fault_.subject].check->requirement
                                                          : nullptr;
}

const Assumption* Evaluation::broken_assumption() const {
  return fault_.kind == detail::RequestFault::Kind::check ? data_->conditions[fault_.subject].check->assumption
                                                          : nullptr;
}

std::optional<size_t> Evaluation::rank(Value value) const {
  const detail::Results& results = data_->results;
  const detail::TypeNode* type = results.has(value) ? results.type_of(value.index()) : nullptr;
  return type && type->has_rank ? std::optional(type->dims.size()) : std::nullopt;
}

Size Evaluation::dim(Value value, size_t axis) const {
  if (!ok() || axis >= rank(value).value_or(0)) return {};
  return data_->dims[data_->results.type_of(value.index())->id][axis].read(slots_);
}

std::optional<SizeList> Evaluation::dims(size_t value, std::span<int64_t> out) const {
  if (value >= data_->results.values.size()) return {};
  const Value handle(&data_->results.model, static_cast<uint32_t>(value));
  if (!rank(handle)) return {};
  SizeList list{Size::Kind::exact, *rank(handle)};
  for (size_t axis = 0; axis < list.count; ++axis) {
    const Size size = dim(handle, axis);
    if (size.kind != Size::Kind::exact && list.kind != Size::Kind::unknown) list.kind = size.kind;
    if (axis < out.size()) out[axis] = size.kind == Size::Kind::unknown ? -1 : size.value;
  }
  return list;
}

std::optional<SizeList> Evaluation::elements(size_t value, std::span<int64_t> out) const {
  if (value >= data_->elements.size() || data_->elements[value].empty()) return {};
  SizeList list{Size::Kind::exact, data_->elements[value].size()};
  for (size_t i = 0; i < list.count; ++i) {
    const Size size = value_of(data_->elements[value][i]);
    if (size.kind == Size::Kind::unknown) list.kind = size.kind;
    if (i < out.size()) out[i] = size.kind == Size::Kind::unknown ? -1 : size.value;
  }
  return list;
}

Size Evaluation::value_of(Expr formula) const {
  if (!ok()) return {};
  if (const std::optional<int64_t> constant = formula.constant()) return {Size::Kind::exact, *constant};
  const int64_t value = detail::Program::walk(formula, {slots_, data_->all_symbols});
  return value > detail::Program::overflowed ? Size{Size::Kind::exact, value} : Size();
}

Size Evaluation::symbol(size_t index) const {
  return ok() && index < data_->symbols.size() ? data_->symbols[index].read(slots_) : Size();
}

}  // namespace symshape
