#include "symshape/footprint.hpp"

#include "evaluator_data.hpp"
#include "symbol_index.hpp"
#include "timeline.hpp"

namespace symshape {
namespace detail {

struct FootprintData {
  /// Values of one type share an entry.
  struct Entry {
    ByteCount bytes;
    SizeSlot slot;
  };

  FootprintData(const Memory& memory, const Results& inferred)
      : arena(memory), results(inferred), program(arena, inferred.algebra), timeline(arena, inferred.model) {}

  Arena arena;
  const Results& results;
  Program program;
  Timeline timeline;
  Weights weights;
  Vec<Value> activations{arena};
  Vec<const Entry*> entries{arena};  // by ValueId; null if not inferred
};

namespace {

Status too_many_bytes(std::string_view what) {
  return {Code::overflow, {"the bytes of ", what, " do not fit in 63 bits"}};
}

class FootprintBuilder {
 public:
  FootprintBuilder(FootprintData& data, Results& results) : data_(data), results_(results) {}

  Status build() {
    if (!data_.entries.resize(model_.values.size()) || !of_type_.resize(results_.types.size())) return {};
    for (const ValueId id : data_.timeline.values) {
      if (!results_.final_types[id]) continue;
      const FootprintData::Entry* entry = data_.entries[id] = entry_for(id);
      if (data_.arena.failed()) break;
      if (!is_weight(model_.values[id])) {
        data_.activations.push_back(Value(&model_, id));
      } else if (!add_weight(entry->bytes.formula)) {
        return too_many_bytes("the weights");
      }
    }
    return {};
  }

 private:
  bool is_weight(const ValueRecord& value) const {
    if (value.producer == none) return value.initializer != nullptr;
    const OperatorRecord& op = model_.operators[model_.nodes[value.producer].op];
    return op.name == "Constant" && op.domain.empty();
  }

  bool add_weight(Expr bytes) {
    Weights& weights = data_.weights;
    ++weights.count;
    weights.unsized_count += !bytes.known();
    if (!bytes.known()) return true;
    return bytes.constant() && !__builtin_add_overflow(weights.bytes, *bytes.constant(), &weights.bytes);
  }

  const FootprintData::Entry* entry_for(ValueId id) {
    const TypeNode& type = *results_.final_types[id];
    if (type.is_container()) return make_entry(container_bytes(type, results_.values[id]->contents));
    if (!of_type_[type.id]) of_type_[type.id] = make_entry(tensor_bytes(type));
    return of_type_[type.id];
  }

  const FootprintData::Entry* make_entry(ByteCount bytes) {
    bytes.formula = results_.algebra.polish(bytes.formula);
    bytes.is_bound = bytes.is_bound && bytes.formula.known();
    return data_.arena.make<FootprintData::Entry>(bytes, SizeSlot{data_.program.add(bytes.formula), bytes.is_bound});
  }

  ByteCount times(ByteCount bytes, Expr size) const {
    return {bytes.formula * index_.upper_bound(size), bytes.is_bound || !size.is_closed()};
  }

  ByteCount tensor_bytes(const TypeNode& type) const {
    if (type.kind != TypeKind::tensor || !type.has_rank || bits_of(type.dtype) == 0) return {};
    ByteCount bits{results_.algebra.constant(bits_of(type.dtype))};
    for (const Expr dim : type.dims) {
      if (dim.is(0)) return {dim};
      bits = times(bits, dim);
    }
    return {ceil_div(bits.formula, 8), bits.is_bound};
  }

  ByteCount container_bytes(const TypeNode& type, const Contents* contents) const {
    if (type.kind == TypeKind::map) return {};
    if (!contents || !contents->length.known()) {
      return type.kind == TypeKind::optional ? ByteCount{tensor_bytes(*type.element).formula, true} : ByteCount();
    }
    if (!contents->length.is(static_cast<int64_t>(contents->members.size()))) {
      return times(tensor_bytes(*type.element), contents->length);
    }
    ByteCount sum{results_.algebra.constant(0)};
    for (const InferredValue* member : contents->members) {
      const ByteCount part = tensor_bytes(*member->type);
      sum = {sum.formula + part.formula, sum.is_bound || part.is_bound};
    }
    return sum;
  }

  FootprintData& data_;
  Results& results_;
  const ModelData& model_ = results_.model;
  SymbolIndex index_{data_.arena, results_};
  Vec<const FootprintData::Entry*> of_type_{data_.arena};
};

class PeakFinder {
 public:
  explicit PeakFinder(const FootprintData& data) : data_(data), arena_(data.arena.remaining()) {}

  Result<Peak> find(const Evaluation& request, std::span<LiveValue> largest) {
    const size_t step_count = data_.timeline.steps.size();
    if (!slots_.resize(data_.program.slot_count(), Program::no_value) || !made_.resize(step_count) ||
        !freed_.resize(step_count)) {
      return arena_.status();
    }
    for (size_t id = 0; id < data_.results.input_symbol_count; ++id) {
      if (const Size size = request.symbol(id); size.kind == Size::Kind::exact) slots_[id] = size.value;
    }
    data_.program.run({slots_.data(), slots_.size()});
    if (!add_lifetimes() || !find_step()) return too_many_bytes("the activations");
    list_live_values(largest);
    return peak_;
  }

 private:
  const SizeSlot& slot_of(Value value) const { return data_.entries[value.index()]->slot; }

  bool add_lifetimes() {
    for (const Value value : data_.activations) {
      const SizeSlot& slot = slot_of(value);
      if (slots_[slot.slot] == Program::overflowed && !slot.is_bound) return false;
      const Size bytes = slot.read(slots_.data());
      const auto [first, last] = data_.timeline.lifetimes[value.index()];
      peak_.unsized_count += bytes.kind == Size::Kind::unknown;
      if (__builtin_add_overflow(made_[first], bytes.value, &made_[first]) ||
          __builtin_add_overflow(freed_[last], bytes.value, &freed_[last])) {
        return false;
      }
    }
    return true;
  }

  bool find_step() {
    int64_t live = 0;
    for (size_t step = 0; step < made_.size(); ++step) {
      if (__builtin_add_overflow(live, made_[step], &live)) return false;
      if (live > peak_.bytes) {
        peak_.bytes = live;
        step_ = step;
      }
      live -= freed_[step];
    }
    peak_.node = Node(&data_.results.model, data_.timeline.steps[step_]);
    return true;
  }

  void list_live_values(std::span<LiveValue> largest) {
    for (const Value value : data_.activations) {
      const auto [first, last] = data_.timeline.lifetimes[value.index()];
      const Size bytes = slot_of(value).read(slots_.data());
      if (step_ < first || step_ > last || bytes.kind == Size::Kind::unknown) continue;
      peak_.is_bound |= bytes.kind == Size::Kind::at_most || value.graph().index() != main_graph;
      size_t place = peak_.live_count < largest.size() ? peak_.live_count : largest.size();
      for (; place > 0 && largest[place - 1].bytes.value < bytes.value; --place) {
        if (place < largest.size()) largest[place] = largest[place - 1];
      }
      if (place < largest.size()) largest[place] = {value, bytes};
      ++peak_.live_count;
    }
  }

  const FootprintData& data_;
  Arena arena_;
  Vec<int64_t> slots_{arena_};
  Vec<int64_t> made_{arena_};   // by step: bytes that come to life at it
  Vec<int64_t> freed_{arena_};  // by step: bytes that are free after it
  Peak peak_;
  size_t step_ = 0;
};

}  // namespace
}  // namespace detail

Result<Footprint> Footprint::create(const Inference& inference) {
  if (const Status status = inference.status(); !status.ok()) return status;
  detail::Results& results = inference.results();
  Footprint footprint(detail::create<detail::FootprintData>(results.arena.remaining(), results));
  if (!footprint.data_) return detail::out_of_memory();
  const Status built = detail::FootprintBuilder(*footprint.data_, results).build();
  if (const Status status = status_of(footprint.data_->arena, results); !status.ok()) return status;
  if (!built.ok()) return built;
  return footprint;
}

Footprint::Footprint(Footprint&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Footprint& Footprint::operator=(Footprint&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

Footprint::~Footprint() { detail::destroy(data_); }

Weights Footprint::weights() const { return data_->weights; }
std::span<const Value> Footprint::activations() const { return data_->activations; }

ByteCount Footprint::bytes_of(Value value) const {
  const auto* entry = belongs_to(value, data_->results.model) ? data_->entries[value.index()] : nullptr;
  return entry ? entry->bytes : ByteCount();
}

Result<Peak> Footprint::peak(const Evaluation& request, std::span<LiveValue> largest) const {
  if (!request.ok()) return request.status();
  return detail::PeakFinder(*data_).find(request, largest);
}

}  // namespace symshape
