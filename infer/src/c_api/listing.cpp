// Lists the operators that have a built-in rule.
#include "c_api/bridge.hpp"
#include "symshape/operators.hpp"

namespace symshape::detail::c_api {

static_assert(SYMSHAPE_EVERY_LATER_OPSET == every_later_opset);

extern "C" SYMSHAPE_API symshape_status symshape_next_operator(symshape_operator_info* info) {
  if (!info || info->struct_size < sizeof *info) return bad_argument;
  const std::optional<OperatorInfo> next = next_operator(
      {info->domain ? info->domain : "", info->op_type ? info->op_type : "", info->first_opset, info->last_opset});
  if (!next) return bad_argument;
  return fill(info, {0, c_string(next->domain), c_string(next->name), next->first_opset, next->last_opset,
                     next->checked_by_execution});
}

}  // namespace symshape::detail::c_api
