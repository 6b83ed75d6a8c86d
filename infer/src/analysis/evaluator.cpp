// Runs requests.
#include "symshape/evaluator.hpp"

#include "evaluator_data.hpp"

namespace symshape {
namespace detail {
namespace {

class RequestRun {
 public:
  using enum RequestFault::Kind;

  RequestRun(const EvaluatorData& data, std::span<int64_t> slots) : data_(data), slots_(slots) {
    if (slots.size() < data.program.slot_count()) {
      refuse({buffer});
      return;
    }
    for (size_t i = 0; i < data.program.symbol_count; ++i) slots[i] = Program::no_value;
  }

  bool bind(std::span<const std::span<const int64_t>> shapes) {
    if (shapes.size() != data_.inputs.size()) return refuse({input_count, shapes.size()});
    const EvaluatorData::InputDim* next = data_.input_dims.data();
    for (size_t input = 0; input < shapes.size(); ++input) {
      const uint32_t axes = data_.row_of(data_.inputs[input].index()).rank;
      if (axes == none) continue;
      if (shapes[input].size() != axes) return refuse({rank, input, shapes[input].size()});
      for (size_t axis = 0; axis < axes; ++axis, ++next) {
        const int64_t given = shapes[input][axis];
        const int64_t expected = next->symbol == none ? next->size : slots_[next->symbol];
        if (expected != Program::no_value && given != expected) return refuse({dim, input, axis, given, expected});
        if (next->symbol != none && !set(next->symbol, given)) return false;
      }
    }
    return true;
  }

  bool bind(std::span<const SymbolSize> sizes) {
    for (size_t i = 0; i < sizes.size(); ++i) {
      const EvaluatorData::InputDim* named = data_.find_name(sizes[i].name);
      if (!named) return refuse({name, i});
      const int64_t expected = named->symbol == none ? named->size : slots_[named->symbol];
      if (expected != Program::no_value && sizes[i].size != expected) {
        return refuse({two_sizes, i, 0, sizes[i].size, expected});
      }
      if (named->symbol != none && !set(named->symbol, sizes[i].size)) return false;
    }
    return true;
  }

  template <typename... Given>
  Evaluation evaluate(Given... given) {
    if (fault_.kind == RequestFault::Kind::ok && (bind(given) && ...)) {
      data_.program.run(slots_);
      if (check_conditions()) check_dims();
    }
    return {&data_, slots_.data(), fault_};
  }

 private:
  bool refuse(const RequestFault& fault) {
    fault_ = fault;
    return false;
  }

  bool set(SymbolId symbol, int64_t size) {
    const Interval allowed = data_.ranges[symbol];
    if (size < allowed.low || size > allowed.high) return refuse({range, symbol, 0, size});
    slots_[symbol] = size;
    return true;
  }

  bool check_conditions() {
    for (size_t i = 0; i < data_.conditions.size(); ++i) {
      if (data_.conditions[i].may_hold(slots_.data())) continue;
      for (const EvaluatorData::Alternative& alternative : data_.conditions[i].alternatives) {
        if (slots_[alternative.slot] == Program::overflowed) return refuse({overflow, none});
      }
      return refuse({check, i});
    }
    return true;
  }

  bool check_dims() {
    for (size_t i = 0; i < data_.watched.size(); ++i) {
      const int64_t size = slots_[data_.watched[i].slot];
      if (size >= 0 || size == Program::no_value) continue;
      return refuse({size == Program::overflowed ? overflow : negative, i, 0, size});
    }
    return true;
  }

  const EvaluatorData& data_;
  std::span<int64_t> slots_;
  RequestFault fault_;
};

}  // namespace
}  // namespace detail

Result<Evaluator> Evaluator::create(const Inference& inference) {
  if (const Status status = inference.status(); !status.ok()) return status;
  const Result<detail::EvaluatorData*> data = detail::compile_evaluator(inference.results());
  if (!data) return data.status();
  return Evaluator(*data);
}

Evaluator::Evaluator(Evaluator&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Evaluator& Evaluator::operator=(Evaluator&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

Evaluator::~Evaluator() { detail::release_compacted(data_); }

size_t Evaluator::buffer_size() const { return data_->program.slot_count(); }
std::span<const Value> Evaluator::inputs() const { return data_->inputs; }

Evaluation Evaluator::for_shapes(std::span<const std::span<const int64_t>> shapes, std::span<int64_t> buffer) const {
  return detail::RequestRun(*data_, buffer).evaluate(shapes);
}

Evaluation Evaluator::for_sizes(std::span<const SymbolSize> sizes, std::span<int64_t> buffer) const {
  return detail::RequestRun(*data_, buffer).evaluate(sizes);
}

Evaluation Evaluator::for_request(std::span<const std::span<const int64_t>> shapes, std::span<const SymbolSize> sizes,
                                  std::span<int64_t> buffer) const {
  return detail::RequestRun(*data_, buffer).evaluate(shapes, sizes);
}

}  // namespace symshape
