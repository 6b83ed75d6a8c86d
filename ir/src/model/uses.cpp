#include "symshape/uses.hpp"

#include <utility>

#include "symshape/detail/records.hpp"

namespace symshape {
namespace detail {

/// A list for each value, all in one array.
template <typename Item>
class ListsByValue {
 public:
  explicit ListsByValue(Arena& arena) : starts_(arena), items_(arena) {}

  /// `visit` calls its argument with each value and item. It is run twice: to count, and to fill.
  void fill(size_t value_count, const auto& visit) {
    if (!starts_.resize(value_count + 2)) return;
    visit([&](ValueId value, const Item&) { ++starts_[value + 2]; });
    for (size_t i = 1; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    if (!items_.resize(starts_.back())) return;
    visit([&](ValueId value, const Item& item) { items_[starts_[value + 1]++] = item; });
  }

  std::span<const Item> of(ValueId value) const {
    return items_.view().subspan(starts_[value], starts_[value + 1] - starts_[value]);
  }

 private:
  Vec<uint32_t> starts_;
  Vec<Item> items_;
};

struct UsesData {
  UsesData(const Memory& memory, const ModelData& source) : arena(memory), model(source) {}

  bool knows(Value value) const { return value && value == Value(&model, value.index()); }

  Arena arena;
  const ModelData& model;
  ListsByValue<Use> readers{arena};
  ListsByValue<GraphId> graphs{arena};
};

}  // namespace detail

Result<Uses> Uses::create(const Model& model) {
  using namespace detail;
  if (!model.graph()) return Status(Code::invalid_argument, {"the model was moved"});
  const ModelData& source = model.data();
  Uses uses(detail::create<UsesData>(source.arena.remaining(), source));
  if (!uses.data_) return out_of_memory();
  Arena& arena = uses.data_->arena;
  uses.data_->readers.fill(source.values.size(), [&](const auto& add) {
    for (NodeId id = 0; id < source.nodes.size(); ++id) {
      const std::span<const ValueId> inputs = source.inputs_of(source.nodes[id]);
      for (size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i] != none) add(inputs[i], Use{{&source, id}, i});
      }
    }
  });
  uses.data_->graphs.fill(source.values.size(), [&](const auto& add) {
    Vec<GraphId> last(arena);
    if (!last.resize(source.values.size(), none)) return;
    for (GraphId id = 0; id < source.graphs.size(); ++id) {
      for (const ValueId output : source.graphs[id].outputs) {
        if (std::exchange(last[output], id) != id) add(output, id);
      }
    }
  });
  if (arena.failed()) return arena.status();
  return uses;
}

Uses::Uses(Uses&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Uses& Uses::operator=(Uses&& other) noexcept {
  detail::destroy(std::exchange(data_, std::exchange(other.data_, nullptr)));
  return *this;
}

Uses::~Uses() { detail::destroy(data_); }

std::span<const Use> Uses::readers(Value value) const {
  return data_ && data_->knows(value) ? data_->readers.of(value.index()) : std::span<const Use>();
}

HandleList<Graph> Uses::output_of(Value value) const {
  if (!data_ || !data_->knows(value)) return {};
  return {&data_->model, data_->graphs.of(value.index())};
}

}  // namespace symshape
