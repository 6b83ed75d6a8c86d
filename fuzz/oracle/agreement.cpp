#include "oracle/agreement.hpp"

#include <algorithm>
#include <vector>

#include "oracle/exemptions.hpp"
#include "registry/registry.hpp"
#include "symshape/evaluator.hpp"

namespace symshape::fuzz {
namespace {

using detail::Contents;
using detail::Interval;

class Comparison {
 public:
  Comparison(const Inferred& general, const Inferred& specific, std::span<const SymbolSize> sizes, Tally& tally)
      : general_(general),
        specific_(specific),
        sizes_(sizes),
        tally_(tally),
        wide_(general.inference, sizes),
        narrow_(specific.inference, sizes),
        exemptions_(general, specific, wide_) {}

  std::string run() {
    if (!general_.inference.status().ok()) return unexcused_error();
    const Result<Evaluator> evaluator = Evaluator::create(general_.inference);
    if (!evaluator) return evaluator.status().message();
    std::vector<SymbolSize> used;
    for (const SymbolSize& size : sizes_) {
      if (is_input_symbol(general_.inference, size.name)) used.push_back(size);
    }
    std::vector<int64_t> buffer(evaluator->buffer_size());
    const Evaluation request = evaluator->for_sizes(used, buffer);
    if (!request.ok() && !excuse_rejection(request))
      return std::string("good sizes are rejected: ") + request.status().message();

    for (const Node node : general_.model.graph().nodes()) {
      for (const Value value : node.outputs()) {
        const Value twin = value ? specific_.model.find_value(value.name()) : Value();
        if (!twin || values_agree(request, value, twin) || excuse_difference(node, value, twin)) continue;
        return std::string(value.name()) + " of " + std::string(node.op_type()) + " is " + describe(general_, value) +
               ", but on the sizes " + describe(specific_, twin) + detail_;
      }
    }
    return "";
  }

 private:
  static std::string describe(const Inferred& side, Value value) {
    return std::string(side.inference.text_of(side.inference.type_of(value)));
  }

  bool counted(std::optional<Exemption> exemption) {
    if (exemption) ++tally_[*exemption];
    return exemption.has_value();
  }

  // Errors are independent of each other, so each needs an excuse of its own.
  std::string unexcused_error() {
    for (const Diagnostic& diagnostic : general_.inference.diagnostics()) {
      if (diagnostic.severity == Diagnostic::Severity::error && !counted(exemptions_.for_error(diagnostic)))
        return "only with symbols: " + std::string(diagnostic.text);
    }
    return "";
  }

  bool excuse_rejection(const Evaluation& request) {
    if (const Assumption* assumption = request.broken_assumption()) {
      exemptions_.cover_connected(assumption->node, Exemption::broken_assumption);
      return counted(Exemption::broken_assumption);
    }
    if (request.status().code() == Code::overflow) return counted(Exemption::overflow);
    const Requirement* requirement = request.broken_requirement();
    const std::vector<Node> nodes =
        requirement ? std::vector(requirement->nodes.begin(), requirement->nodes.end()) : first_with_negative_dim();
    const std::optional<Exemption> why = exemptions_.for_requirement_of(nodes);
    if (why) exemptions_.cover_connected(nodes[0], *why);
    return counted(why);
  }

  std::vector<Node> first_with_negative_dim() {
    for (const Node node : general_.model.graph().nodes()) {
      for (const Value value : node.outputs()) {
        for (const Expr dim : general_.inference.type_of(value).dims()) {
          if (wide_.range(dim).high < 0) return {node};
        }
      }
    }
    return {};
  }

  bool excuse_difference(Node node, Value value, Value twin) {
    if (has_unspecified_dims(node, value, twin)) exemptions_.cover_downstream(node, Exemption::no_trips);
    if (mixes_element_types(node, value, twin)) exemptions_.cover_downstream(node, Exemption::mixed_types);
    return counted(exemptions_.for_outputs_of(node));
  }

  // After no trips, the specification gives a scan output its first dim alone, and the two sides may fill in the
  // others differently.
  bool has_unspecified_dims(Node node, Value value, Value twin) {
    const Type general = general_.inference.type_of(value);
    const Type specific = specific_.inference.type_of(twin);
    const bool is_scan_output =
        node.op_type() == "Loop" && value.index() - node.outputs()[0].index() + 2 >= node.inputs().size();
    if (!is_scan_output || specific.dims().empty() || general.dims().empty()) return false;
    return specific.dims()[0].is(0) && sizes_agree("the dim", general.dims()[0], specific.dims()[0]);
  }

  // Where operands that must share an element type do not, the result's depends on which of them a side knows.
  bool mixes_element_types(Node node, Value value, Value twin) const {
    const auto is_of_an_operand = [](const Inference& inference, Value result) {
      const DataType dtype = inference.type_of(result).dtype();
      return dtype != DataType::unknown && std::ranges::any_of(result.producer().inputs(), [&](Value operand) {
               return inference.type_of(operand).dtype() == dtype;
             });
    };
    if (general_.inference.type_of(value).dtype() == specific_.inference.type_of(twin).dtype() ||
        !is_of_an_operand(general_.inference, value) || !is_of_an_operand(specific_.inference, twin))
      return false;
    detail::Arena arena;
    const detail::Signature* signature =
        detail::Registry(arena, nullptr).find(node.domain(), node.op_type(), node.opset());
    return signature && signature->outputs[0].text == "$";
  }

  bool values_agree(const Evaluation& request, Value value, Value twin) {
    const Type general = general_.inference.type_of(value);
    const Type specific = specific_.inference.type_of(twin);
    detail_.clear();
    if (!types_agree(general, specific) || !evaluator_agrees(request, value, twin) || !contents_agree(value, twin))
      return false;
    const auto has_shape = [](Type type) { return type.has_rank() || type.element() != Type(); };
    if (has_shape(general) && has_shape(specific)) ++tally_.values;
    return true;
  }

  bool sizes_agree(const char* what, Expr general, Expr specific) {
    const Interval wide = wide_.range(general);
    const Interval narrow = narrow_.range(specific);
    if (wide.low <= narrow.high && narrow.low <= wide.high) {
      if (wide.low == wide.high && narrow.low == narrow.high && !general.constant()) ++tally_.formulas;
      // An opaque symbol has one value, wherever else it occurs.
      if (narrow.low == narrow.high) wide_.learn(general, narrow.low);
      return true;
    }
    detail_ = std::string(": ") + what + " " + std::string(general.text()) + " is from " + std::to_string(wide.low) +
              " to " + std::to_string(wide.high) + ", not " + std::string(specific.text());
    return false;
  }

  bool types_agree(Type general, Type specific) {
    if (general.kind() == TypeKind::unknown || specific.kind() == TypeKind::unknown) return true;
    // A plain value in one branch stands for an optional if the other branch gives one.
    if (general.kind() == TypeKind::optional && specific.kind() != TypeKind::optional)
      return types_agree(general.element(), specific) && counted(Exemption::plain_for_optional);
    const bool has_dtypes = general.dtype() != DataType::unknown && specific.dtype() != DataType::unknown;
    if (general.kind() != specific.kind() || (has_dtypes && general.dtype() != specific.dtype())) return false;
    if (!general.has_rank() || !specific.has_rank()) return true;
    if (general.dims().size() != specific.dims().size()) return false;
    for (size_t axis = 0; axis < general.dims().size(); ++axis) {
      if (!sizes_agree("the dim", general.dims()[axis], specific.dims()[axis])) return false;
    }
    return true;
  }

  bool evaluator_agrees(const Evaluation& request, Value value, Value twin) {
    const std::span<const Expr> dims = specific_.inference.type_of(twin).dims();
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      const Size size = request.dim(value, axis);
      const std::optional<int64_t> real = dims[axis].constant();
      if (!real || size.kind == Size::Kind::unknown ||
          (size.kind == Size::Kind::exact ? *real == size.value : *real <= size.value))
        continue;
      detail_ = ": the evaluator gives " + std::to_string(size.value);
      return false;
    }
    return true;
  }

  bool contents_agree(Value value, Value twin) {
    const Contents general = contents_of(general_.inference, value);
    const Contents specific = contents_of(specific_.inference, twin);
    if (!sizes_agree("the length", general.length, specific.length)) return false;
    // The element type of a container says nothing unless it holds something.
    const bool has_members = narrow_.range(specific.length).low > 0;
    if (has_members &&
        !types_agree(general_.inference.type_of(value).element(), specific_.inference.type_of(twin).element()))
      return false;

    for (const Expr dim : specific_.inference.type_of(twin).dims()) {
      if (narrow_.range(dim).low < 1) return true;
    }
    for (size_t i = 0; i < specific.elements.size(); ++i) {
      const Expr element = specific.elements[i].integer;
      if (i < general.elements.size() && !sizes_agree("the element", general.elements[i].integer, element))
        return false;
      if (!sizes_agree("every element", general.uniform.integer, element)) return false;
    }
    const detail::Extent extent = extent_of(specific);
    return sizes_agree("every element", general.uniform.integer, specific.uniform.integer) &&
           sizes_agree("the least element", general.extent.low, extent.low) &&
           sizes_agree("the greatest element", general.extent.high, extent.high);
  }

  static detail::Extent extent_of(const Contents& contents) {
    if (contents.elements.empty()) return contents.extent;
    detail::Extent extent{contents.elements[0].integer, contents.elements[0].integer};
    for (const detail::Element& element : contents.elements)
      extent = {min(extent.low, element.integer), max(extent.high, element.integer)};
    return extent;
  }

  const Inferred& general_;
  const Inferred& specific_;
  std::span<const SymbolSize> sizes_;
  Tally& tally_;
  Valuation wide_;
  Valuation narrow_;
  Exemptions exemptions_;
  std::string detail_;
};

}  // namespace

std::string disagreement(const Inferred& general, const Inferred& specific, std::span<const SymbolSize> sizes,
                         Tally& tally) {
  ++tally.trials;
  if (!specific.inference.status().ok()) return "";
  ++tally.valid_trials;
  std::string fault = Comparison(general, specific, sizes, tally).run();
  for (size_t i = 0; i < sizes.size() && !fault.empty(); ++i) {
    fault.append(i ? ", " : "; with ").append(sizes[i].name).append("=").append(std::to_string(sizes[i].size));
  }
  return fault;
}

}  // namespace symshape::fuzz
