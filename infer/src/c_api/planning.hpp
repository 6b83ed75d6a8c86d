#pragma once

#include "c_api/bridge.hpp"
#include "symshape/plan.hpp"

namespace symshape::detail::c_api {

/// They lie in `scratch`.
Result<std::span<const SymbolRange>> convert_ranges(const symshape_symbol_range* given, size_t count, Arena& scratch);
/// The defaults for null.
Result<PlanOptions> convert_plan_options(const symshape_plan_options* given, Arena& scratch);

}  // namespace symshape::detail::c_api
