// Compiles an Inference, and runs requests.
#include "symshape/evaluator.hpp"

#include "evaluator_data.hpp"

namespace symshape {
namespace detail {
namespace {

class EvaluatorCompiler {
 public:
  EvaluatorCompiler(EvaluatorData& data, const Results& results) : data_(data), results_(results) {}

  void compile() {
    for (SymbolId id = 0; id < results_.input_symbol_count; ++id) data_.ranges.push_back(algebra_.symbol(id).range);
    for (const Symbol& symbol : results_.symbols) data_.symbols.push_back(slot_of(symbol.expr));
    add_inputs();
    // Requirements were derived under the assumptions, so a broken one means nothing unless those hold.
    for (const bool is_requirement : {false, true}) {
      for (const Check& check : results_.checks) {
        if ((check.requirement != nullptr) == is_requirement) add_condition(check);
      }
    }
    list_uses();
    if (!data_.dims.resize(results_.types.size())) return;
    for (ValueId id = 0; id < results_.values.size() && !data_.arena.failed(); ++id) add_value(id);
    for (ValueId id = 0; id < results_.values.size(); ++id) data_.elements.push_back(results_.size_elements_of(id));
  }

 private:
  SizeSlot slot_of(Expr size) { return {data_.program.add(results_.upper_bound(size)), !size.is_closed()}; }

  void add_inputs() {
    const ModelData& model = results_.model;
    for (const ValueId id : model.graphs[main_graph].inputs) {
      if (model.values[id].initializer) continue;
      data_.inputs.push_back(Value(&model, id));
      for (const Expr dim : results_.type_of(id)->dims) {
        data_.input_dims.push_back({dim.constant().value_or(0), algebra_.as_symbol(dim).value_or(none)});
      }
    }
  }

  void add_condition(const Check& check) {
    const std::span alternatives = data_.arena.make_array<EvaluatorData::Alternative>(check.clause.size());
    Vec<Program::Slot> steps(data_.arena);
    Vec<SymbolId> symbols(data_.arena);
    for (size_t i = 0; i < alternatives.size(); ++i) {
      alternatives[i] = {data_.program.add(check.clause[i].value), check.clause[i].kind};
      data_.program.list_steps(alternatives[i].slot, static_cast<uint32_t>(data_.conditions.size() + 1), stamps_,
                               steps);
      algebra_.collect_symbols(check.clause[i].value, symbols);
    }
    for (size_t i = 1; i < symbols.size(); ++i) {
      for (size_t j = i; j > 0 && symbols[j] < symbols[j - 1]; --j) std::swap(symbols[j], symbols[j - 1]);
    }
    data_.conditions.push_back(
        {&check, alternatives, data_.arena.copy(steps.view()), data_.arena.copy(symbols.view())});
  }

  void list_uses() {
    if (!data_.first_use.resize(data_.all_symbols, none)) return;
    for (auto index = static_cast<uint32_t>(data_.conditions.size()); index-- > 0;) {
      for (const SymbolId symbol : data_.conditions[index].symbols) {
        if (data_.uses.push_back({index, data_.first_use[symbol]}))
          data_.first_use[symbol] = static_cast<uint32_t>(data_.uses.size() - 1);
      }
    }
  }

  void add_value(ValueId id) {
    const TypeNode* type = results_.type_of(id);
    if (!type || type->dims.empty()) return;
    const SizeSlot*& slots = data_.dims[type->id];
    if (!slots) {
      const std::span made = data_.arena.make_array<SizeSlot>(type->dims.size());
      for (size_t axis = 0; axis < made.size(); ++axis) made[axis] = slot_of(type->dims[axis]);
      slots = made.data();
    }
    // A formula in a subgraph that does not run may give anything.
    if (!slots || results_.model.values[id].graph != main_graph) return;
    if (!is_watched_.resize(data_.program.slot_count()) || data_.arena.failed()) return;
    for (const SizeSlot& dim : std::span(slots, type->dims.size())) {
      if (!dim.is_bound && !std::exchange(is_watched_[dim.slot], true)) data_.watched.push_back({dim.slot, id});
    }
  }

  EvaluatorData& data_;
  const Results& results_;
  const Algebra& algebra_ = results_.algebra;
  Vec<uint32_t> stamps_{data_.arena};  // by slot: the last condition that needs it, from 1
  Vec<bool> is_watched_{data_.arena};  // by slot
};

class RequestRun {
 public:
  using enum RequestFault::Kind;

  RequestRun(const EvaluatorData& data, std::span<int64_t> slots) : data_(data), slots_(slots) {
    if (slots.size() < data.program.slot_count()) {
      refuse({buffer});
      return;
    }
    for (size_t i = 0; i < data.all_symbols; ++i) slots[i] = Program::no_value;
  }

  bool bind(std::span<const std::span<const int64_t>> shapes) {
    if (shapes.size() != data_.inputs.size()) return refuse({input_count, shapes.size()});
    const EvaluatorData::InputDim* next = data_.input_dims.data();
    for (size_t input = 0; input < shapes.size(); ++input) {
      const TypeNode& type = *data_.results.type_of(data_.inputs[input].index());
      if (!type.has_rank) continue;
      if (shapes[input].size() != type.dims.size()) return refuse({rank, input, shapes[input].size()});
      for (size_t axis = 0; axis < type.dims.size(); ++axis, ++next) {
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
      const NamedSize* named = data_.results.input_names.find(sizes[i].name);
      if (!named) return refuse({name, i});
      const std::optional<SymbolId> symbol = data_.results.algebra.as_symbol(named->size);
      const int64_t expected = symbol ? slots_[*symbol] : named->size.constant().value_or(0);
      if (expected != Program::no_value && sizes[i].size != expected) {
        return refuse({two_sizes, i, 0, sizes[i].size, expected});
      }
      if (symbol && !set(*symbol, sizes[i].size)) return false;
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
    for (const auto [slot, value] : data_.watched) {
      const int64_t size = slots_[slot];
      if (size >= 0 || size == Program::no_value) continue;
      return refuse({size == Program::overflowed ? overflow : negative, value, 0, size});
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
  const detail::Results& results = inference.results();
  Evaluator evaluator(detail::create<detail::EvaluatorData>(results.arena.remaining(), results));
  if (!evaluator.data_) return detail::out_of_memory();
  detail::EvaluatorCompiler(*evaluator.data_, results).compile();
  if (const Status status = results.memory_status(evaluator.data_->arena); !status.ok()) return status;
  return evaluator;
}

Evaluator::Evaluator(Evaluator&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Evaluator& Evaluator::operator=(Evaluator&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

Evaluator::~Evaluator() { detail::destroy(data_); }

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
