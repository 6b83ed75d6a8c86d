#include "whole_cost.hpp"

#include <algorithm>

namespace symshape::report {

Result<WholeCost> count_whole_cost(const Model& model, const Inference& inference, const Options& options) {
  Result<Cost> cost = Cost::create(inference);
  if (!cost) return cost.status();
  const int64_t parameters = cost->parameter_count();
  const auto is_call = [](const UncountedNode& each) { return bool(each.node.function()); };
  if (std::ranges::none_of(cost->uncounted(), is_call)) return WholeCost{{}, *std::move(cost), parameters};

  Result<Folding> inlined = fold(model, options, {.inline_functions = true});
  if (!inlined) return inlined.status();
  Result<Cost> whole = Cost::create(inlined->inference());
  if (!whole) return whole.status();
  return WholeCost{*std::move(inlined), *std::move(whole), parameters};
}

}  // namespace symshape::report
