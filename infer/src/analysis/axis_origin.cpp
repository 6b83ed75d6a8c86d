#include "analysis/axis_origin.hpp"

namespace symshape::detail {
namespace {

class AxisFinder {
 public:
  AxisFinder(const Results& results, NodeId node)
      : results_(results), node_(&results.model, node), traits_(results.traits_of(results.model.nodes[node].op)) {}

  std::optional<AxisOrigin> find(size_t axis, size_t rank) const {
    switch (traits_.axes) {
      case AxisFlow::permuted: {
        const std::span<const int64_t> perm = node_.attribute("perm").integers();
        return at(0, axis < perm.size() ? perm[axis] : -1 - static_cast<int64_t>(axis));
      }
      case AxisFlow::convolution:
      case AxisFlow::transposed_convolution: {
        const bool is_last = traits_.has(OperatorTraits::channels_last) || flag("channels_last");
        if (axis != (is_last ? rank - 1 : 1)) return at(0, static_cast<int64_t>(axis));
        return at(traits_.weights, traits_.axes == AxisFlow::convolution ? 0 : 1);
      }
      case AxisFlow::matrix_product: return in_product(rank - axis);
      case AxisFlow::packed_product: return axis + 1 == rank ? AxisOrigin() : at(0, static_cast<int64_t>(axis));
      default: return std::nullopt;
    }
  }

 private:
  bool flag(std::string_view name) const { return node_.attribute(name).integer() != 0; }

  int64_t rank_of(size_t input) const {
    const Value value = node_.inputs()[input];
    const TypeNode* type = value ? results_.type_of(value.index()) : nullptr;
    return type ? std::ssize(type->dims) : 0;
  }

  // A negative axis counts from the end.
  std::optional<AxisOrigin> at(size_t input, int64_t axis) const {
    const int64_t rank = rank_of(input);
    if (axis < -rank || axis >= rank) return std::nullopt;
    return AxisOrigin{node_.inputs()[input].index(), static_cast<size_t>(axis < 0 ? axis + rank : axis)};
  }

  // The result ends in rows and columns, but an operand that is a vector gives neither. `back` is 1 for the last axis.
  std::optional<AxisOrigin> in_product(size_t back) const {
    if (flag("transBatchA") || flag("transBatchB")) return std::nullopt;
    const bool has_columns = rank_of(traits_.weights) > 1;
    if (back == 1 && has_columns) return at(traits_.weights, flag("transB") ? -2 : -1);
    if (back == (has_columns ? 2U : 1U) && rank_of(0) > 1) return at(0, flag("transA") ? -1 : -2);
    return std::nullopt;
  }

  const Results& results_;
  Node node_;
  OperatorTraits traits_;
};

}  // namespace

std::optional<AxisOrigin> origin_of_axis(const Results& results, NodeId node, size_t axis, size_t rank) {
  return AxisFinder(results, node).find(axis, rank);
}

}  // namespace symshape::detail
