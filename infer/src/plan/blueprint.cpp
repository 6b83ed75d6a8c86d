#include "plan/blueprint.hpp"

#include <algorithm>
#include <bit>

#include "analysis/value_bytes.hpp"
#include "plan/size_ranges.hpp"

namespace symshape::detail {
namespace {

constexpr int64_t largest_alignment = int64_t{1} << 20;
constexpr uint64_t fixed_effort = 8'000'000;

class Drawer {
 public:
  Drawer(const Results& results, Blueprint& blueprint) : results_(results), plan_(blueprint) {}

  Status draw(const PlanOptions& options) {
    find_storage(results_, options.sharing, plan_.storage);
    list_blocks();
    if (arena_.failed()) return {};
    SizeRanges ranges(results_, arena_);
    if (const Status status = ranges.assume(options.ranges); !status.ok()) return status;
    if (!options.ranges.empty()) plan_.ranges.append(ranges.given());
    plan_.is_fixed = !options.ranges.empty() || std::ranges::all_of(plan_.sizes, [](const Blueprint::Bytes& bytes) {
      return bytes.formula.constant().has_value();
    });
    for (const Blueprint::Block& block : plan_.blocks) stays_.push_back(block.stay);
    if (arena_.failed()) return {};
    if (plan_.is_fixed) return pack(ranges);
    stack(ranges);
    return {};
  }

 private:
  uint32_t size_for(Expr formula, ValueId value) {
    const uint64_t hash = mix(0, formula.node());
    const uint32_t* found =
        known_sizes_.find(hash, [&](uint32_t size) { return plan_.sizes[size].formula == formula; });
    const auto size = found ? *found : static_cast<uint32_t>(plan_.sizes.size());
    if (!owners_.push_back(value)) return 0;
    if (!found && !(plan_.sizes.push_back({formula, 0, true}) && known_sizes_.insert(hash, size))) return 0;
    if (results_.model.values[value].graph == main_graph) plan_.sizes[size].is_conditional = false;
    return size;
  }

  // Those that share a block have as many bytes in every run, so the owner's size serves for all.
  void list_blocks() {
    Vec<uint32_t> block_of_value(arena_);
    Vec<PlannedValue>& values = plan_.storage.values;
    ValueBytes bytes(results_, arena_);
    if (!block_of_value.resize(results_.model.values.size(), none)) return;
    size_t kept = 0;
    for (PlannedValue value : values) {
      if (block_of_value[value.owner] == none) value.owner = value.value;
      uint32_t block = block_of_value[value.owner];
      if (block == none) {
        const Expr formula = bytes.of(value.value).formula;
        if (!formula.known()) {
          plan_.unsized.push_back(value.value);
          continue;
        }
        block = static_cast<uint32_t>(plan_.blocks.size());
        plan_.blocks.push_back({{value.first_step, value.last_step}, size_for(formula, value.value)});
      }
      if (arena_.failed()) return;
      block_of_value[value.value] = block;
      plan_.blocks[block].stay.last = std::max(plan_.blocks[block].stay.last, value.last_step);
      plan_.block_of.push_back(block);
      values[kept++] = value;
    }
    values.truncate(kept);
  }

  Status pack(SizeRanges& ranges) {
    for (size_t block = 0; block < plan_.blocks.size(); ++block) {
      Blueprint::Bytes& bytes = plan_.sizes[plan_.blocks[block].size];
      const Result<int64_t> most = ranges.most_bytes(bytes.formula, owners_[block]);
      if (!most) return most.status();
      bytes.most = std::max(bytes.most, *most);
    }
    Vec<int64_t> sizes(arena_);
    int64_t total = 0;
    for (const Blueprint::Block& block : plan_.blocks) {
      const int64_t most = plan_.sizes[block.size].most;
      if (most > INT64_MAX / 4 || (total += plan_.aligned(most)) > INT64_MAX / 2)
        return {Code::overflow, {"the bytes of the values do not fit in 62 bits"}};
      sizes.push_back(plan_.aligned(most));
    }
    Vec<int64_t> offsets(arena_);
    if (!arena_.failed()) Packer(stays_, arena_).pack(sizes, fixed_effort, offsets);
    for (size_t block = 0; block < offsets.size() && !arena_.failed(); ++block) {
      plan_.blocks[block].offset = offsets[block];
      plan_.arena_bytes = std::max(plan_.arena_bytes, offsets[block] + sizes[block]);
    }
    return {};
  }

  void stack(SizeRanges& ranges) {
    Vec<Expr> formulas(arena_);
    for (const Blueprint::Bytes& bytes : plan_.sizes) formulas.push_back(bytes.formula);
    Vec<std::span<const int64_t>> samples(arena_);
    const int64_t largest = INT64_MAX / 4 / (std::ssize(plan_.blocks) + 1) - largest_alignment;
    ranges.for_samples(formulas, [&](std::span<const int64_t> values) {
      const std::span<int64_t> sizes = arena_.make_array<int64_t>(plan_.blocks.size());
      for (size_t block = 0; block < sizes.size(); ++block)
        sizes[block] = plan_.aligned(std::clamp<int64_t>(values[plan_.blocks[block].size], 1, largest));
      samples.push_back(sizes);
    });
    if (!arena_.failed()) find_stacking(stays_, samples, plan_.stacking);
  }

  const Results& results_;
  Blueprint& plan_;
  Arena& arena_ = plan_.arena;
  HashTable<uint32_t> known_sizes_{arena_};
  Vec<ValueId> owners_{arena_};  // by block
  Vec<Stay> stays_{arena_};
};

}  // namespace

Status draw_blueprint(const Results& results, const PlanOptions& options, Blueprint& blueprint) {
  if (const Status verdict = results.verdict(); !verdict.ok()) return verdict;
  if (options.alignment < 1 || options.alignment > largest_alignment ||
      !std::has_single_bit(static_cast<uint64_t>(options.alignment))) {
    return {Code::invalid_argument,
            {"the alignment is ", Decimal(options.alignment), ", but must be a power of two up to ",
             Decimal(largest_alignment)}};
  }
  blueprint.alignment = options.alignment;
  const Status drawn = Drawer(results, blueprint).draw(options);
  const Status memory = results.memory_status(blueprint.arena);
  return memory.ok() ? drawn : memory;
}

}  // namespace symshape::detail
