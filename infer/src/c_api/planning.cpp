// Plans, and their layouts. A caller's buffer holds the layout, then the plan's own numbers.
#include "c_api/planning.hpp"

#include "c_api/evaluating.hpp"
#include "symshape/detail/text.hpp"
#include "symshape/detail/vec.hpp"
#include "symshape/plan.hpp"

struct symshape_layout {
  symshape::Layout layout;
};

struct symshape_plan {
  symshape::Allocator allocator;
  symshape::Plan plan;
  const symshape_inference* source;  // only compared, since it may be gone
  std::optional<symshape_layout> fixed;
};

namespace symshape::detail::c_api {
namespace {

static_assert(SYMSHAPE_SHARE_VIEWS == static_cast<int>(Sharing::views));
static_assert(SYMSHAPE_SHARE_IN_PLACE == static_cast<int>(Sharing::in_place));

constexpr size_t layout_words = words_for(sizeof(symshape_layout));

size_t layout_buffer_size(const symshape_plan& plan) { return plan.fixed ? 0 : layout_words + plan.plan.buffer_size(); }

Result<Plan> plan_with(const symshape_inference& inference, const symshape_plan_options* given) {
  Arena scratch(inference.model.arena.remaining());
  const Result<PlanOptions> options = convert_plan_options(given, scratch);
  return options ? Plan::create(inference.inference, *options) : options.status();
}

}  // namespace

Result<std::span<const SymbolRange>> convert_ranges(const symshape_symbol_range* given, size_t count, Arena& scratch) {
  const std::span ranges = scratch.make_array<SymbolRange>(count);
  if (scratch.failed()) return scratch.status();
  for (size_t i = 0; i < count; ++i) {
    if (!given || !given[i].name) return Status(Code::invalid_argument, {"a range has no name"});
    ranges[i] = {given[i].name, given[i].low, given[i].high};
  }
  return std::span<const SymbolRange>(ranges);
}

Result<PlanOptions> convert_plan_options(const symshape_plan_options* given, Arena& scratch) {
  if (!given) return PlanOptions();
  if (const Status status = check_struct_size(given, sizeof *given); !status.ok()) return status;
  if (given->sharing < SYMSHAPE_SHARE_NONE || given->sharing > SYMSHAPE_SHARE_IN_PLACE)
    return Status(Code::invalid_argument, {"`sharing` is no SYMSHAPE_SHARE_ constant"});
  const auto ranges = convert_ranges(given->ranges, given->range_count, scratch);
  if (!ranges) return ranges.status();
  PlanOptions options{.ranges = *ranges, .sharing = static_cast<Sharing>(given->sharing)};
  if (given->alignment != 0) options.alignment = given->alignment;
  return options;
}

extern "C" {

SYMSHAPE_API symshape_status symshape_plan_create(const symshape_inference* inference,
                                                  const symshape_plan_options* options, symshape_plan** plan,
                                                  symshape_error* error) {
  if (plan) *plan = nullptr;
  if (!inference || !plan) return tell_null_argument(error);
  Result<Plan> made = plan_with(*inference, options);
  if (!made) return tell(made.status(), error);
  void* place = allocate_from(inference->allocator, sizeof(symshape_plan));
  if (!place) return tell(out_of_memory(), error);
  const std::optional<symshape::Layout> fixed = made->fixed_layout();
  *plan = new (place) symshape_plan{inference->allocator, *std::move(made), inference, {}};
  if (fixed) (*plan)->fixed = symshape_layout{*fixed};
  return tell_success(error);
}

SYMSHAPE_API void symshape_plan_free(symshape_plan* plan) {
  if (plan) free_handle(plan);
}

SYMSHAPE_API symshape_status symshape_get_plan(const symshape_plan* plan, symshape_plan_info* info) {
  if (!plan) return bad_argument;
  const ByteCount arena = plan->plan.arena_formula();
  return fill(info, {0, layout_buffer_size(*plan), to_c(plan->plan.steps()), plan->plan.values().size(),
                     to_c(plan->plan.unsized_values()), plan->fixed ? &*plan->fixed : nullptr,
                     symshape_byte_count{to_c(arena.formula), arena.is_bound}});
}

SYMSHAPE_API symshape_status symshape_get_planned_value(const symshape_plan* plan, size_t index,
                                                        symshape_planned_value* info) {
  if (!plan || index >= plan->plan.values().size()) return bad_argument;
  const PlannedValue& value = plan->plan.values()[index];
  return fill(info, {0, value.value, value.owner, value.first_step, value.last_step});
}

SYMSHAPE_API symshape_status symshape_plan_layout(const symshape_plan* plan, const symshape_request* request,
                                                  int64_t* buffer, size_t buffer_size, const symshape_layout** layout,
                                                  symshape_error* error) {
  if (layout) *layout = nullptr;
  if (!plan || !request || (!buffer && buffer_size != 0) || !layout) return tell_null_argument(error);
  if (request->evaluator.source != plan->source)
    return tell({Code::invalid_argument, {"the request and the plan are of different inferences"}}, error);
  if (static_cast<const void*>(buffer) == request)
    return tell({Code::invalid_argument, {"the layout needs another buffer than the request's"}}, error);
  if (const size_t needed = layout_buffer_size(*plan); buffer_size < needed)
    return tell({Code::invalid_argument, {"the buffer needs ", Decimal(needed), " elements"}}, error);
  const Result<symshape::Layout> made = plan->plan.layout(
      request->evaluation, plan->fixed ? std::span<int64_t>() : std::span(buffer, buffer_size).subspan(layout_words));
  if (!made) return tell(made.status(), error);
  *layout = plan->fixed ? &*plan->fixed : new (buffer) symshape_layout{*made};
  return tell_success(error);
}

SYMSHAPE_API symshape_status symshape_layout_bytes(const symshape_layout* layout, int64_t* bytes) {
  return layout ? give(bytes, layout->layout.arena_bytes()) : bad_argument;
}

SYMSHAPE_API symshape_status symshape_layout_place(const symshape_layout* layout, symshape_id value,
                                                   symshape_place* place) {
  const std::optional<symshape::Place> found = layout ? layout->layout.place_of(value) : std::nullopt;
  return found ? give(place, {found->offset, found->bytes}) : bad_argument;
}

}  // extern "C"
}  // namespace symshape::detail::c_api
