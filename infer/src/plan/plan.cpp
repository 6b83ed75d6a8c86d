// Compiles a blueprint into what outlives its inference, and lays out requests.
#include "symshape/plan.hpp"

#include <algorithm>

#include "plan/blueprint.hpp"
#include "symshape/detail/program.hpp"

namespace symshape {
namespace detail {

// A request's numbers are the bytes of each size, then the offset of each block, then the program's slots.
struct PlanData {
  struct Size {
    Program::Slot slot = 0;
    bool is_conditional = false;
  };
  struct Block {
    uint32_t size = 0;
    uint32_t end_of_beneath = 0;
  };
  struct Entry {
    uint32_t value = 0;
    uint32_t block = 0;
  };

  explicit PlanData(const Memory& memory) : arena(memory) {}

  Arena arena;
  int64_t alignment = 0;
  std::span<const uint32_t> steps;
  std::span<const PlannedValue> values;
  std::span<const uint32_t> unsized;
  std::span<const Entry> entries;  // by ascending value
  std::span<const Block> blocks;   // each after those beneath it
  size_t size_count = 0;
  ByteCount formula;

  std::span<const Interval> ranges;
  std::span<const int64_t> fixed_numbers;
  std::optional<int64_t> fixed_bytes;

  std::optional<Program> program;
  size_t input_symbol_count = 0;
  size_t symbol_count = 0;
  std::span<const Size> sizes;
  std::span<const uint32_t> beneath;
};

namespace {

void compile_stacking(const Results& results, const Blueprint& blueprint, PlanData& data,
                      std::span<PlanData::Block> blocks, std::span<uint32_t> number_of_block) {
  data.program.emplace(data.arena, results.algebra);
  data.symbol_count = results.algebra.symbol_count();
  const std::span sizes = data.arena.make_array<PlanData::Size>(blueprint.sizes.size());
  for (size_t i = 0; i < sizes.size(); ++i)
    sizes[i] = {data.program->add(blueprint.sizes[i].formula), blueprint.sizes[i].is_conditional};
  data.sizes = sizes;
  Vec<uint32_t> beneath(blueprint.arena);
  for (uint32_t place = 0; place < blocks.size(); ++place) {
    const uint32_t block = blueprint.stacking.order()[place];
    number_of_block[block] = place;
    for (const uint32_t other : blueprint.stacking.beneath(place)) beneath.push_back(number_of_block[other]);
    blocks[place] = {blueprint.blocks[block].size, static_cast<uint32_t>(beneath.size())};
  }
  data.beneath = data.arena.copy(beneath.view());
}

void compile_fixed(const Blueprint& blueprint, PlanData& data, std::span<PlanData::Block> blocks,
                   std::span<uint32_t> number_of_block) {
  Vec<int64_t> numbers(blueprint.arena);
  for (const Blueprint::Bytes& bytes : blueprint.sizes) numbers.push_back(bytes.most);
  for (uint32_t block = 0; block < blocks.size(); ++block) {
    number_of_block[block] = block;
    blocks[block].size = blueprint.blocks[block].size;
    numbers.push_back(blueprint.blocks[block].offset);
  }
  data.fixed_numbers = data.arena.copy(numbers.view());
  data.fixed_bytes = blueprint.arena_bytes;
  data.ranges = data.arena.copy(blueprint.ranges.view());
}

void compile(const Results& results, const Blueprint& blueprint, PlanData& data) {
  data.alignment = blueprint.alignment;
  data.size_count = blueprint.sizes.size();
  data.input_symbol_count = results.input_symbol_count;
  data.steps = data.arena.copy(blueprint.storage.steps.view());
  data.values = data.arena.copy(blueprint.storage.values.view());
  data.unsized = data.arena.copy(blueprint.unsized.view());
  const std::span blocks = data.arena.make_array<PlanData::Block>(blueprint.blocks.size());
  const std::span entries = data.arena.make_array<PlanData::Entry>(data.values.size());
  const std::span number_of_block = blueprint.arena.make_array<uint32_t>(blocks.size());
  if (data.arena.failed() || blueprint.arena.failed()) return;
  blueprint.is_fixed ? compile_fixed(blueprint, data, blocks, number_of_block)
                     : compile_stacking(results, blueprint, data, blocks, number_of_block);
  for (size_t i = 0; i < entries.size(); ++i)
    entries[i] = {data.values[i].value, number_of_block[blueprint.block_of[i]]};
  std::ranges::sort(entries, {}, &PlanData::Entry::value);
  data.blocks = blocks;
  data.entries = entries;
  data.formula = height_formula(results, blueprint);
}

Status check_ranges(const PlanData& data, const Evaluation& request) {
  for (size_t id = 0; id < data.ranges.size(); ++id) {
    const Size size = request.symbol(id);
    const auto [low, high] = data.ranges[id];
    if (size.kind == Size::Kind::exact && (size.value < low || size.value > high)) {
      return {Code::rejected,
              {"symbol ", Decimal(id), " is ", Decimal(size.value), ", but the plan is for ", Decimal(low), " to ",
               Decimal(high)}};
    }
  }
  return {};
}

Status too_large() { return {Code::overflow, {"the arena does not fit in 62 bits"}}; }

Status find_bytes(const PlanData& data, const Evaluation& request, std::span<int64_t> bytes, std::span<int64_t> slots) {
  bool has_all_symbols = true;
  for (size_t id = 0; id < data.symbol_count; ++id) {
    const Size size = id < data.input_symbol_count ? request.symbol(id) : Size();
    slots[id] = size.kind == Size::Kind::exact ? size.value : Program::no_value;
    has_all_symbols = has_all_symbols && (id >= data.input_symbol_count || size.kind == Size::Kind::exact);
  }
  data.program->run(slots);
  for (size_t i = 0; i < bytes.size(); ++i) {
    const int64_t value = slots[data.sizes[i].slot];
    if (value == Program::overflowed || value > INT64_MAX / 4) return too_large();
    if (value == Program::no_value && !(data.sizes[i].is_conditional && has_all_symbols))
      return {Code::invalid_argument, {"the request leaves a symbol unset that the plan needs"}};
    bytes[i] = std::max<int64_t>(value, 0);
  }
  return {};
}

}  // namespace
}  // namespace detail

std::optional<Place> Layout::place_of(size_t value) const {
  const auto entry =
      std::ranges::lower_bound(data_->entries, value, {}, [](auto other) { return size_t{other.value}; });
  if (entry == data_->entries.end() || entry->value != value) return {};
  return Place{numbers_[data_->size_count + entry->block], numbers_[data_->blocks[entry->block].size]};
}

Result<Plan> Plan::create(const Inference& inference, const PlanOptions& options) {
  const detail::Results& results = inference.results();
  detail::Arena scratch(results.arena.remaining());
  detail::Blueprint blueprint(scratch);
  if (const Status status = draw_blueprint(results, options, blueprint); !status.ok()) return status;
  Plan plan(detail::create<detail::PlanData>(scratch.remaining()));
  if (!plan.data_) return detail::out_of_memory();
  detail::compile(results, blueprint, *plan.data_);
  for (const detail::Arena* arena : {&scratch, &plan.data_->arena}) {
    if (const Status status = results.memory_status(*arena); !status.ok()) return status;
  }
  return plan;
}

Plan::Plan(Plan&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Plan& Plan::operator=(Plan&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

Plan::~Plan() { detail::destroy(data_); }

std::span<const uint32_t> Plan::unsized_values() const { return data_->unsized; }
std::span<const PlannedValue> Plan::values() const { return data_->values; }
std::span<const uint32_t> Plan::steps() const { return data_->steps; }
ByteCount Plan::arena_formula() const { return data_->formula; }

std::optional<Layout> Plan::fixed_layout() const {
  if (!data_->fixed_bytes) return {};
  return Layout(data_, data_->fixed_numbers.data(), *data_->fixed_bytes);
}

size_t Plan::buffer_size() const {
  return data_->program ? data_->size_count + data_->blocks.size() + data_->program->slot_count() : 0;
}

Result<Layout> Plan::layout(const Evaluation& request, std::span<int64_t> buffer) const {
  if (!request.ok()) return request.status();
  if (const Status status = detail::check_ranges(*data_, request); !status.ok()) return status;
  if (data_->fixed_bytes) return *fixed_layout();
  if (buffer.size() < buffer_size())
    return Status(Code::invalid_argument, {"the buffer needs ", detail::Decimal(buffer_size()), " elements"});

  const std::span<int64_t> bytes = buffer.first(data_->size_count);
  const std::span<int64_t> offsets = buffer.subspan(bytes.size(), data_->blocks.size());
  if (const Status status = detail::find_bytes(*data_, request, bytes, buffer.subspan(bytes.size() + offsets.size()));
      !status.ok())
    return status;
  const auto end_of = [&](size_t block) {
    return offsets[block] + ((bytes[data_->blocks[block].size] + data_->alignment - 1) & -data_->alignment);
  };
  int64_t height = 0;
  for (size_t block = 0, next = 0; block < offsets.size(); ++block) {
    offsets[block] = 0;
    for (; next < data_->blocks[block].end_of_beneath; ++next)
      offsets[block] = std::max(offsets[block], end_of(data_->beneath[next]));
    height = std::max(height, end_of(block));
    if (height > INT64_MAX / 2) return detail::too_large();
  }
  return Layout(data_, buffer.data(), height);
}

}  // namespace symshape
