#include "symshape/operators.hpp"

#include <tuple>

#include "registry/family.hpp"

namespace symshape {
namespace {

static_assert(every_later_opset == detail::latest);

auto order_of(const OperatorInfo& op) { return std::tie(op.domain, op.name, op.first_opset); }

std::optional<OperatorInfo> next_row(OperatorInfo after) {
  after.first_opset = after.last_opset;
  std::optional<OperatorInfo> next;
  for (const detail::Family* family : detail::families()) {
    for (size_t i = 0; i < family->size(); ++i) {
      const detail::Row row = family->row(i);
      const OperatorInfo candidate{family->domain, row.op, row.first_opset, row.last_opset,
                                   row.evidence == detail::Evidence::execution};
      if (order_of(after) < order_of(candidate) && (!next || order_of(candidate) < order_of(*next))) next = candidate;
    }
  }
  return next;
}

}  // namespace

std::optional<OperatorInfo> next_operator(const OperatorInfo& after) {
  std::optional<OperatorInfo> op = next_row(after);
  while (op) {
    const std::optional<OperatorInfo> row = next_row(*op);
    const bool continues = row && row->domain == op->domain && row->name == op->name &&
                           row->first_opset == op->last_opset + 1 &&
                           row->checked_by_execution == op->checked_by_execution;
    if (!continues) break;
    op->last_opset = row->last_opset;
  }
  return op;
}

}  // namespace symshape
