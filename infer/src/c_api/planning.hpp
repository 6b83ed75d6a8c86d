#pragma once

#include "c_api/bridge.hpp"
#include "symshape/plan.hpp"

namespace symshape::detail::c_api {

/// The defaults for null. The ranges lie in `scratch`.
Result<PlanOptions> convert_plan_options(const symshape_plan_options* given, Arena& scratch);

}  // namespace symshape::detail::c_api
