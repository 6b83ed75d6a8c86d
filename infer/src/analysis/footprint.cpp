#include "symshape/footprint.hpp"

#include "results/results.hpp"
#include "symshape/detail/program.hpp"
#include "timeline.hpp"
#include "value_bytes.hpp"

namespace symshape {
namespace detail {

struct SizeSlot {
  Program::Slot slot = 0;
  bool is_bound = false;

  Size read(const int64_t* slots) const {
    if (slots[slot] < 0) return {};
    return {is_bound ? Size::Kind::at_most : Size::Kind::exact, slots[slot]};
  }
};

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
  FootprintBuilder(FootprintData& data, const Results& results) : data_(data), results_(results) {}

  Status build() {
    if (!data_.entries.resize(model_.values.size()) || !of_type_.resize(results_.types.size())) return {};
    for (const ValueId id : data_.timeline.values) {
      if (!results_.type_of(id)) continue;
      const FootprintData::Entry* entry = data_.entries[id] = entry_for(id);
      if (data_.arena.failed()) break;
      if (!is_weight(id)) {
        data_.activations.push_back(Value(&model_, id));
      } else {
        add_weight(entry->bytes.formula);
      }
    }
    add_weights_of_functions();
    return weights_fit_ ? Status() : too_many_bytes("the weights");
  }

 private:
  bool is_weight(ValueId id) const {
    const NodeId producer = model_.values[id].producer;
    return producer == none ? results_.is_initialized(id) : holds_constant(model_.nodes[producer]);
  }

  bool holds_constant(const NodeRecord& node) const {
    const OperatorRecord& op = model_.operators[node.op];
    return traits_of(op.domain, op.name).has(OperatorTraits::holds_constant);
  }

  void add_weight(Expr bytes) {
    Weights& weights = data_.weights;
    ++weights.count;
    weights.unsized_count += !bytes.known();
    if (!bytes.known()) return;
    weights_fit_ &= bytes.constant() && !add_overflows(weights.bytes, *bytes.constant(), weights.bytes);
  }

  void add_weight(DataType dtype, std::span<const int64_t> dims) {
    Expr bits = bits_of(dtype) == 0 ? Expr() : results_.algebra.constant(bits_of(dtype));
    for (const int64_t dim : dims) bits = dim < 0 ? Expr() : bits * dim;
    add_weight(ceil_div(bits, 8));
  }

  void add_tensors(std::span<const AttributeId> attributes) {
    for (const AttributeId id : attributes) {
      const AttributeRecord& attribute = model_.attributes[id];
      for (const auto tensors : {attribute.tensors(), attribute.sparse_tensors()}) {
        for (const TensorRecord& tensor : tensors) add_weight(tensor.dtype, tensor.dims);
      }
    }
  }

  void add_constant(const NodeRecord& node) {
    add_tensors(model_.attributes_of(node));
    for (const AttributeId id : model_.attributes_of(node)) {
      const AttributeRecord& attribute = model_.attributes[id];
      const int64_t count[] = {static_cast<int64_t>(attribute.count)};
      if (!attribute.integers().empty()) add_weight(DataType::int64, count);
      if (!attribute.reals().empty()) add_weight(DataType::float32, count);
      if (!attribute.strings().empty()) add_weight(DataType::string, count);
    }
  }

  // A function's values have no types of their own, so its weights are read from the file: once, however often it is
  // called. A tensor that a call passes as an attribute counts at that call.
  void add_weights_of_functions() {
    Vec<bool> is_called(data_.arena);
    Vec<GraphId> graphs(data_.arena);
    if (model_.functions.empty() || !is_called.resize(model_.functions.size())) return;
    graphs.push_back(main_graph);
    for (size_t next = 0; next < graphs.size(); ++next) {
      const GraphRecord& graph = model_.graphs[graphs[next]];
      for (const ValueId id : graph.function == none ? std::span<const ValueId>() : graph.initializers) {
        add_weight(model_.values[id].initializer->dtype, model_.values[id].initializer->dims);
      }
      for (const NodeId id : graph.nodes) {
        const NodeRecord& node = model_.nodes[id];
        const FunctionId callee = results_.has_built_in_rule[node.op] ? none : model_.operators[node.op].function;
        if (graph.function != none && holds_constant(node)) add_constant(node);
        if (callee != none) add_tensors(model_.attributes_of(node));
        if (callee != none && !std::exchange(is_called[callee], true)) {
          add_tensors(model_.functions[callee].defaults);
          graphs.push_back(model_.functions[callee].body);
        }
        model_.for_each_subgraph(node, [&](GraphId inner) {
          if (results_.may_run(inner)) graphs.push_back(inner);
        });
      }
    }
  }

  const FootprintData::Entry* entry_for(ValueId id) {
    const TypeNode& type = *results_.type_of(id);
    if (type.is_container()) return make_entry(bytes_.of(id));
    if (!of_type_[type.id]) of_type_[type.id] = make_entry(bytes_.of(id));
    return of_type_[type.id];
  }

  const FootprintData::Entry* make_entry(ByteCount bytes) {
    return data_.arena.make<FootprintData::Entry>(bytes, SizeSlot{data_.program.add(bytes.formula), bytes.is_bound});
  }

  FootprintData& data_;
  const Results& results_;
  const ModelData& model_ = results_.model;
  Vec<const FootprintData::Entry*> of_type_{data_.arena};
  ValueBytes bytes_{results_, data_.arena};
  bool weights_fit_ = true;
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
      if (add_overflows(made_[first], bytes.value, made_[first]) ||
          add_overflows(freed_[last], bytes.value, freed_[last])) {
        return false;
      }
    }
    return true;
  }

  bool find_step() {
    int64_t live = 0;
    for (size_t step = 0; step < made_.size(); ++step) {
      if (add_overflows(live, made_[step], live)) return false;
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
  const detail::Results& results = inference.results();
  Footprint footprint(detail::create<detail::FootprintData>(results.arena.remaining(), results));
  if (!footprint.data_) return detail::out_of_memory();
  const Status built = detail::FootprintBuilder(*footprint.data_, results).build();
  if (const Status status = results.memory_status(footprint.data_->arena); !status.ok()) return status;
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
  const auto* entry = data_->results.has(value) ? data_->entries[value.index()] : nullptr;
  return entry ? entry->bytes : ByteCount();
}

Result<Peak> Footprint::peak(const Evaluation& request, std::span<LiveValue> largest) const {
  if (!request.ok()) return request.status();
  return detail::PeakFinder(*data_).find(request, largest);
}

}  // namespace symshape
