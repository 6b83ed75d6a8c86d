// Compiles a blueprint into what outlives its inference, and lays out requests.
#include "symshape/plan.hpp"

#include <algorithm>

#include "analysis/compact.hpp"
#include "plan/blueprint.hpp"
#include "symshape/detail/program.hpp"

namespace symshape {
namespace detail {

// A request's numbers are the bytes of each size, then the offset of each block, then the program's slots.
struct PlanData : Compacted {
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

  /// The bytes of a block whose size is a bound, once its opaque symbols are set.
  struct ExactSize {
    uint32_t block = 0;
    Program::Slot slot = 0;
  };

  void move_with(Compactor& compactor) {
    const auto move = [&](auto&... lists) { (compactor.move(lists), ...); };
    move(ranges, fixed_numbers, program.instructions, steps, values, unsized, entries, blocks, sizes, exact_sizes,
         beneath);
  }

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

  ProgramCode program;
  size_t input_symbol_count = 0;
  std::span<const Size> sizes;
  std::span<const ExactSize> exact_sizes;  // by ascending block
  std::span<const uint32_t> beneath;
};

namespace {

// Unknown unless it is a tensor with a dim that is not closed.
Expr opaque_bytes(const Results& results, ValueId value) {
  const TypeNode& type = *results.type_of(value);
  if (type.kind != TypeKind::tensor || std::ranges::all_of(type.dims, &Expr::is_closed)) return {};
  Expr bits = results.algebra.constant(bits_of(type.dtype));
  for (const Expr dim : type.dims) bits = bits * dim;
  return ceil_div(bits, 8);
}

void compile_stacking(const Results& results, const Blueprint& blueprint, PlanData& data,
                      std::span<PlanData::Block> blocks, std::span<uint32_t> number_of_block) {
  Program program(blueprint.arena, results.algebra);
  const std::span sizes = blueprint.arena.make_array<PlanData::Size>(blueprint.sizes.size());
  for (size_t i = 0; i < sizes.size(); ++i)
    sizes[i] = {program.add(blueprint.sizes[i].formula), blueprint.sizes[i].is_conditional};
  data.sizes = sizes;
  Vec<uint32_t> beneath(blueprint.arena);
  for (uint32_t place = 0; place < blocks.size(); ++place) {
    const uint32_t block = blueprint.stacking.order()[place];
    number_of_block[block] = place;
    for (const uint32_t other : blueprint.stacking.beneath(place)) beneath.push_back(number_of_block[other]);
    blocks[place] = {blueprint.blocks[block].size, static_cast<uint32_t>(beneath.size())};
  }
  data.beneath = blueprint.arena.copy(beneath.view());

  Vec<PlanData::ExactSize> exact_sizes(blueprint.arena);
  for (size_t i = 0; i < data.values.size(); ++i) {
    const Expr bytes =
        data.values[i].owner == data.values[i].value ? opaque_bytes(results, data.values[i].value) : Expr();
    if (bytes.known()) exact_sizes.push_back({number_of_block[blueprint.block_of[i]], program.add(bytes)});
  }
  std::ranges::make_heap(exact_sizes, {}, &PlanData::ExactSize::block);
  std::ranges::sort_heap(exact_sizes, {}, &PlanData::ExactSize::block);
  data.exact_sizes = blueprint.arena.copy(exact_sizes.view());
  data.program = {program.code().symbol_count, blueprint.arena.copy(program.code().instructions)};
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
  data.fixed_numbers = blueprint.arena.copy(numbers.view());
  data.fixed_bytes = blueprint.arena_bytes;
  data.ranges = blueprint.ranges.view();
}

void compile(const Results& results, const Blueprint& blueprint, PlanData& data) {
  data.alignment = blueprint.alignment;
  data.size_count = blueprint.sizes.size();
  data.input_symbol_count = results.input_symbol_count;
  data.steps = blueprint.storage.steps.view();
  data.values = blueprint.storage.values.view();
  data.unsized = blueprint.unsized.view();
  const std::span blocks = blueprint.arena.make_array<PlanData::Block>(blueprint.blocks.size());
  const std::span entries = blueprint.arena.make_array<PlanData::Entry>(data.values.size());
  const std::span number_of_block = blueprint.arena.make_array<uint32_t>(blocks.size());
  if (blueprint.arena.failed()) return;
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
  const std::span<const int64_t> symbols = request.symbol_slots();
  for (size_t id = 0; id < data.program.symbol_count; ++id) {
    slots[id] = id < symbols.size() ? symbols[id] : Program::no_value;
    has_all_symbols = has_all_symbols && (id >= data.input_symbol_count || slots[id] != Program::no_value);
  }
  data.program.run(slots);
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
  Place place{numbers_[data_->size_count + entry->block], numbers_[data_->blocks[entry->block].size]};
  const auto exact =
      std::ranges::lower_bound(data_->exact_sizes, entry->block, {}, &detail::PlanData::ExactSize::block);
  if (exact != data_->exact_sizes.end() && exact->block == entry->block) {
    const int64_t bytes = numbers_[data_->size_count + data_->blocks.size() + exact->slot];
    if (bytes >= 0) place.bytes = std::min(place.bytes, bytes);
  }
  return place;
}

Result<Plan> Plan::create(const Inference& inference, const PlanOptions& options) {
  const detail::Results& results = inference.results();
  detail::Arena scratch(results.arena.remaining());
  detail::Blueprint blueprint(scratch);
  if (const Status status = draw_blueprint(results, options, blueprint); !status.ok()) return status;
  detail::PlanData draft;
  detail::compile(results, blueprint, draft);
  if (const Status status = results.memory_status(scratch); !status.ok()) return status;
  const Result<detail::PlanData*> data = detail::compact(draft, scratch);
  if (!data) return data.status();
  return Plan(*data);
}

Plan::Plan(Plan&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Plan& Plan::operator=(Plan&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

Plan::~Plan() { detail::release_compacted(data_); }

std::span<const uint32_t> Plan::unsized_values() const { return data_->unsized; }
std::span<const PlannedValue> Plan::values() const { return data_->values; }
std::span<const uint32_t> Plan::steps() const { return data_->steps; }
ByteCount Plan::arena_formula() const { return data_->formula; }

std::optional<Layout> Plan::fixed_layout() const {
  if (!data_->fixed_bytes) return {};
  return Layout(data_, data_->fixed_numbers.data(), *data_->fixed_bytes);
}

uint32_t Plan::block_of(const PlannedValue& value) const {
  return std::ranges::lower_bound(data_->entries, value.value, {}, &detail::PlanData::Entry::value)->block;
}

std::span<const uint32_t> Plan::blocks_beneath(uint32_t block) const {
  const uint32_t start = block == 0 ? 0 : data_->blocks[block - 1].end_of_beneath;
  return data_->beneath.subspan(start, data_->blocks[block].end_of_beneath - start);
}

size_t Plan::buffer_size() const {
  return data_->fixed_bytes ? 0 : data_->size_count + data_->blocks.size() + data_->program.slot_count();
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
