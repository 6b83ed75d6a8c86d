// The arithmetic that a run takes.
#include "c_api/bridge.hpp"
#include "symshape/cost.hpp"

struct symshape_cost {
  symshape::Allocator allocator;
  symshape::Cost cost;
};

namespace symshape::detail::c_api {
extern "C" {

SYMSHAPE_API symshape_status symshape_cost_create(const symshape_inference* inference, symshape_cost** cost,
                                                  symshape_error* error) {
  if (cost) *cost = nullptr;
  if (!inference || !cost) return tell_null_argument(error);
  Result<symshape::Cost> made = symshape::Cost::create(inference->inference);
  if (!made) return tell(made.status(), error);
  void* place = allocate_from(inference->allocator, sizeof(symshape_cost));
  if (!place) return tell(out_of_memory(), error);
  *cost = new (place) symshape_cost{inference->allocator, *std::move(made)};
  return tell_success(error);
}

SYMSHAPE_API void symshape_cost_free(symshape_cost* cost) {
  if (cost) free_handle(cost);
}

SYMSHAPE_API symshape_status symshape_get_cost(const symshape_cost* cost, symshape_cost_info* info) {
  if (!cost) return bad_argument;
  const auto [formula, is_bound] = cost->cost.total();
  return fill(info, {0, to_c(formula), is_bound, cost->cost.parameter_count(), cost->cost.nodes().size(),
                     cost->cost.uncounted().size()});
}

SYMSHAPE_API symshape_status symshape_get_node_cost(const symshape_cost* cost, size_t index, symshape_node_cost* info) {
  if (!cost || index >= cost->cost.nodes().size()) return bad_argument;
  const auto& [node, count] = cost->cost.nodes()[index];
  return fill(info, {0, node.index(), count.is_bound, to_c(count.formula)});
}

SYMSHAPE_API symshape_status symshape_get_uncounted(const symshape_cost* cost, size_t index,
                                                    symshape_finding* finding) {
  if (!cost || index >= cost->cost.uncounted().size()) return bad_argument;
  const auto& [node, reason] = cost->cost.uncounted()[index];
  return fill(finding, {0, node.index(), false, false, c_string(reason)});
}

}  // extern "C"
}  // namespace symshape::detail::c_api
