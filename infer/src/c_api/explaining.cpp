// Where a dim's formula comes from.
#include "c_api/bridge.hpp"
#include "symshape/explain.hpp"

namespace symshape::detail::c_api {

static_assert(SYMSHAPE_DERIVATION_PINNED == static_cast<int>(Derivation::Kind::pinned));

extern "C" SYMSHAPE_API symshape_status symshape_explain(const symshape_inference* inference, symshape_id value,
                                                         size_t axis, symshape_derivation* steps, size_t capacity,
                                                         symshape_explanation_info* info, symshape_error* error) {
  if (!inference || (!steps && capacity != 0) || !info) return tell_null_argument(error);
  if (info->struct_size < sizeof *info) return tell(wrong_struct_size(), error);
  if (value >= inference->model.values.size()) return tell({Code::invalid_argument, {"no value has this id"}}, error);
  Arena scratch(inference->model.arena.remaining());
  const std::span buffer = scratch.make_array<Derivation>(capacity);
  if (scratch.failed()) return tell(scratch.status(), error);
  const Result<Explanation> found = explain(inference->inference, Value(&inference->model, value), axis, buffer);
  if (!found) return tell(found.status(), error);
  for (const Derivation& step : found->steps) {
    const size_t position =
        step.kind == Derivation::Kind::opaque ? index_in(inference->inference.symbols(), step.symbol) : step.position;
    *steps++ = {static_cast<int32_t>(step.kind), step.node.index(), step.value.index(), position, to_c(step.formula)};
  }
  fill(info, {0, found->steps.size(), found->is_complete});
  return tell_success(error);
}

}  // namespace symshape::detail::c_api
