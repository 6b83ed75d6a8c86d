// Reads the result of a request.
#include <algorithm>

#include "evaluator_data.hpp"

namespace symshape {
namespace detail {
namespace {

// It may be negative.
Size read_exact(const EvaluatorData& data, EvaluatorData::Number number, const int64_t* slots) {
  if (number.is_constant()) return {Size::Kind::exact, data.constants[number.exact]};
  return slots[number.exact] > Program::overflowed ? Size{Size::Kind::exact, slots[number.exact]} : Size();
}

inline Size read_size(const EvaluatorData& data, EvaluatorData::Number number, const int64_t* slots) {
  const int64_t exact = number.is_constant() ? data.constants[number.exact] : slots[number.exact];
  if (exact >= 0) return {Size::Kind::exact, exact};
  if (exact != Program::no_value || number.bound >= EvaluatorData::Number::in_constants || slots[number.bound] < 0)
    return {};
  return {Size::Kind::at_most, slots[number.bound]};
}

template <Size (*read)(const EvaluatorData&, EvaluatorData::Number, const int64_t*)>
SizeList read_numbers(const EvaluatorData& data, std::span<const EvaluatorData::Number> numbers, bool is_accepted,
                      const int64_t* slots, std::span<int64_t> out) {
  Size::Kind kind = is_accepted ? Size::Kind::exact : Size::Kind::unknown;
  for (size_t i = 0; i < numbers.size(); ++i) {
    Size size = is_accepted ? read(data, numbers[i], slots) : Size();
    if (size.kind != Size::Kind::exact) [[unlikely]] {
      if (kind != Size::Kind::unknown) kind = size.kind;
      if (size.kind == Size::Kind::unknown) size.value = -1;
    }
    if (i < out.size()) out[i] = size.value;
  }
  return {kind, numbers.size()};
}

Status input_fault_status(const EvaluatorData& data, const RequestFault& fault) {
  const std::string_view input = data.input_names[fault.subject];
  const EvaluatorData::Row& row = data.row_of(data.inputs[fault.subject].index());
  if (fault.kind == RequestFault::Kind::rank) {
    return {Code::rejected,
            {"input '", input, "' has rank ", Decimal(fault.axis), ", but must have rank ", Decimal(row.rank)}};
  }
  const EvaluatorData::Number dim = data.numbers[row.first + fault.axis];
  const bool is_symbol = !dim.is_constant() && dim.exact < data.ranges.size();
  return {Code::rejected,
          {"axis ", Decimal(fault.axis), " of input '", input, "' is ", Decimal(fault.given), ", but ",
           is_symbol ? data.symbols[dim.exact].name : "", is_symbol ? " is " : "must be ", Decimal(fault.expected)}};
}

Status range_fault_status(const EvaluatorData& data, const RequestFault& fault) {
  const Interval range = data.ranges[fault.subject];
  return {Code::rejected,
          {data.symbols[fault.subject].name, " is ", Decimal(fault.given), ", but was assumed to be from ",
           Decimal(range.low), " to ", Decimal(range.high)}};
}

}  // namespace
}  // namespace detail

Status Evaluation::status() const {
  using detail::Decimal;
  using enum detail::RequestFault::Kind;
  const size_t subject = fault_.subject;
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
    case check: return {Code::rejected, {data_->conditions[subject].refusal}};
    case negative:
      return {Code::rejected, {"a dim of '", data_->watched[subject].value, "' would be ", Decimal(fault_.given)}};
    case overflow:
      if (subject == detail::none) return {Code::overflow, {"a size in a condition does not fit in 64 bits"}};
      return {Code::overflow, {"a dim of '", data_->watched[subject].value, "' does not fit in 64 bits"}};
    case detail::RequestFault::Kind::ok: break;
  }
  return {};
}

const Requirement* Evaluation::broken_requirement() const {
  return fault_.kind == detail::RequestFault::Kind::check ? data_->conditions[fault_.subject].requirement : nullptr;
}

const Assumption* Evaluation::broken_assumption() const {
  return fault_.kind == detail::RequestFault::Kind::check ? data_->conditions[fault_.subject].assumption : nullptr;
}

std::optional<size_t> Evaluation::rank(Value value) const {
  const uint32_t found = data_->row_of(value.index()).rank;
  if (found == detail::none || value != Value(data_->model, value.index())) return {};
  return found;
}

Size Evaluation::dim(Value value, size_t axis) const {
  const detail::EvaluatorData::Row& row = data_->row_of(value.index());
  if (!ok() || row.rank == detail::none || axis >= row.rank || value != Value(data_->model, value.index())) return {};
  return detail::read_size(*data_, data_->numbers[row.first + axis], slots_);
}

std::optional<SizeList> Evaluation::dims(size_t value, std::span<int64_t> out) const {
  const detail::EvaluatorData::Row& row = data_->row_of(value);
  if (row.rank == detail::none) return {};
  return detail::read_numbers<detail::read_size>(*data_, data_->numbers.subspan(row.first, row.rank), ok(), slots_,
                                                 out);
}

std::optional<SizeList> Evaluation::elements(size_t value, std::span<int64_t> out) const {
  const detail::EvaluatorData::Row& row = data_->row_of(value);
  if (row.element_count == 0) return {};
  return detail::read_numbers<detail::read_exact>(
      *data_, data_->numbers.subspan(row.first + row.rank, row.element_count), ok(), slots_, out);
}

Size Evaluation::value_of(Expr formula) const {
  if (!ok()) return {};
  if (const std::optional<int64_t> constant = formula.constant()) return {Size::Kind::exact, *constant};
  const int64_t value = detail::Program::walk(formula, symbol_slots());
  return value > detail::Program::overflowed ? Size{Size::Kind::exact, value} : Size();
}

Size Evaluation::symbol(size_t index) const {
  return ok() && index < data_->symbols.size() ? detail::read_size(*data_, data_->symbols[index].size, slots_) : Size();
}

Status Evaluation::set_symbol(size_t index, int64_t size) const {
  using detail::Decimal;
  if (!ok()) return status();
  if (index < data_->ranges.size() || index >= data_->symbols.size())
    return {Code::invalid_argument, {"there is no opaque symbol of index ", Decimal(index)}};
  const auto& [name, number, low] = data_->symbols[index];
  const int64_t least = std::max<int64_t>(detail::read_exact(*data_, low, slots_).value, 0);
  if (size < least) return {Code::rejected, {name, " is ", Decimal(size), ", but must be at least ", Decimal(least)}};
  if (const int64_t most = number.bound == detail::none ? -1 : slots_[number.bound]; most >= 0 && size > most)
    return {Code::rejected, {name, " is ", Decimal(size), ", but must be at most ", Decimal(most)}};
  slots_[number.exact] = size;
  data_->program.run({slots_, data_->program.slot_count()});
  return {};
}

std::span<const int64_t> Evaluation::symbol_slots() const { return {slots_, ok() ? data_->program.symbol_count : 0}; }

}  // namespace symshape
