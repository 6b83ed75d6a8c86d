#include "symshape/footprint.hpp"

#include "analysis/weights.hpp"
#include "plan/size_ranges.hpp"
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
      if (!is_weight(results_, id)) {
        data_.activations.push_back(Value(&model_, id));
      } else {
        add_weight(entry->bytes.formula);
      }
    }
    for (const FunctionWeight& weight : weights_of_functions(results_, data_.arena))
      add_weight(bits_of(weight.dtype) == 0 ? Expr() : ceil_div(weight.count * bits_of(weight.dtype), 8));
    return weights_fit_ ? Status() : too_many_bytes("the weights");
  }

 private:
  void add_weight(Expr bytes) {
    Weights& weights = data_.weights;
    ++weights.count;
    weights.unsized_count += !bytes.known();
    if (!bytes.known()) return;
    weights_fit_ &= bytes.constant() && !add_overflows(weights.bytes, *bytes.constant(), weights.bytes);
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
    if (!make_room()) return arena_.status();
    for (size_t id = 0; id < data_.results.input_symbol_count; ++id) {
      if (const Size size = request.symbol(id); size.kind == Size::Kind::exact) slots_[id] = size.value;
    }
    data_.program.run({slots_.data(), slots_.size()});
    return conclude(largest);
  }

  // Each value counts with its own worst size, so the sum is a bound even where no request has all of those.
  Result<Peak> find(std::span<const SymbolRange> ranges, std::span<LiveValue> largest) {
    SizeRanges sizes(data_.results, arena_);
    if (const Status status = sizes.assume(ranges); !status.ok()) return status;
    if (!make_room()) return arena_.status();
    for (const Value value : data_.activations) {
      const FootprintData::Entry& entry = *data_.entries[value.index()];
      if (!entry.bytes.formula.known()) continue;
      const Result<int64_t> most = sizes.most_bytes(entry.bytes.formula, value.index());
      if (!most) return most.status();
      if (*most == INT64_MAX) return too_many_bytes("the activations");
      int64_t& slot = slots_[entry.slot.slot];
      slot = slot == Program::no_value ? *most : std::max(slot, *most);
    }
    if (const Status status = data_.results.memory_status(arena_); !status.ok()) return status;
    peak_.is_bound = true;
    const Result<Peak> peak = conclude(largest);
    for (LiveValue& live : largest) live.bytes.kind = live.value ? Size::Kind::at_most : live.bytes.kind;
    return peak;
  }

 private:
  bool make_room() {
    const size_t step_count = data_.timeline.steps.size();
    return slots_.resize(data_.program.slot_count(), Program::no_value) && made_.resize(step_count) &&
           freed_.resize(step_count);
  }

  Result<Peak> conclude(std::span<LiveValue> largest) {
    if (!add_lifetimes() || !find_step()) return too_many_bytes("the activations");
    list_live_values(largest);
    return peak_;
  }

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

std::span<const uint32_t> Footprint::steps() const { return data_->timeline.steps; }

std::pair<uint32_t, uint32_t> Footprint::lifetime_of(Value activation) const {
  const auto [first, last] = data_->timeline.lifetimes[activation.index()];
  return {first, last};
}

Result<Peak> Footprint::peak(const Evaluation& request, std::span<LiveValue> largest) const {
  if (!request.ok()) return request.status();
  return detail::PeakFinder(*data_).find(request, largest);
}

Result<Peak> Footprint::peak_in_ranges(std::span<const SymbolRange> ranges, std::span<LiveValue> largest) const {
  return detail::PeakFinder(*data_).find(ranges, largest);
}

}  // namespace symshape
