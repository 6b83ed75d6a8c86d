#include "agreement.hpp"

#include <vector>

#include "registry/registry.hpp"
#include "results/results.hpp"
#include "symshape/detail/program.hpp"

namespace symshape::fuzz {
namespace {

using detail::Contents;
using detail::Interval;
using detail::Program;

bool is_number(int64_t slot) { return slot != Program::no_value && slot != Program::overflowed; }

// The values of one inference's formulas at the sizes.
class Valuation {
 public:
  Valuation(const Inference& inference, std::span<const SymbolSize> sizes)
      : inference_(inference),
        algebra_(inference.results().algebra),
        program_(arena_, algebra_),
        slots_(algebra_.symbol_count(), Program::no_value) {
    for (const SymbolSize& given : sizes) {
      const detail::NamedSize* named = inference.results().input_names.find(given.name);
      if (named) learn(named->size, given.size);
    }
  }

  // Gives a bare symbol its size, unless it has one.
  void learn(Expr expr, int64_t size) {
    const std::optional<detail::SymbolId> id = expr.known() ? algebra_.as_symbol(expr) : std::nullopt;
    if (id && slots_[*id] == Program::no_value) slots_[*id] = size;
  }

  int64_t slot(Expr expr) {
    if (!expr.known()) return Program::no_value;
    if (expr.constant()) return *expr.constant();
    const Program::Slot index = program_.add(expr);
    slots_.resize(program_.slot_count());
    program_.run(slots_);
    return slots_[index];
  }

  Interval range(Expr expr) {
    if (!expr.known()) return {};
    if (const int64_t value = slot(expr); is_number(value) || expr.constant()) return {value, value};
    for (const Symbol& symbol : inference_.symbols()) {
      if (symbol.expr == expr) return between(symbol.low, symbol.high);
    }
    return between(algebra_.lower_bound(expr), algebra_.upper_bound(expr));
  }

 private:
  Interval between(Expr low, Expr high) {
    const int64_t least = slot(low);
    const int64_t most = slot(high);
    return {is_number(least) ? least : INT64_MIN, is_number(most) ? most : INT64_MAX};
  }

  const Inference& inference_;
  detail::Algebra& algebra_;
  detail::Arena arena_;
  Program program_;
  std::vector<int64_t> slots_;
};

Contents contents_of(const Inference& inference, Value value) {
  const detail::InferredValue* known = inference.results().values[value.index()];
  return known && known->contents ? *known->contents : Contents();
}

bool fits(int64_t number, DataType dtype) {
  const int bits = bits_of(dtype);
  if (name_of(dtype).starts_with('u')) return number >= 0 && (bits == 64 || number >> bits == 0);
  return bits == 64 || number >> (bits - 1) == 0 || number >> (bits - 1) == -1;
}

// Such a model is invalid at every size, but inference on sizes may skip the branch or the operand that shows it.
bool is_about_element_types(std::string_view error) {
  for (const char* words :
       {"must be of one type", "must hold integers", "must be bool", "must be int64", "must be a tensor"}) {
    if (error.find(words) != error.npos) return true;
  }
  return false;
}

class Comparison {
 public:
  Comparison(const Inferred& general, const Inferred& specific, std::span<const SymbolSize> sizes)
      : general_(general),
        specific_(specific),
        sizes_(sizes),
        wide_(general.inference, sizes),
        narrow_(specific.inference, sizes) {}

  std::string run() {
    if (!specific_.inference.status().ok() || is_outside_promise()) return "";
    if (const Status status = general_.inference.status(); !status.ok()) {
      const bool is_exempt = is_about_element_types(status.message()) || sizes_go_unchecked();
      return is_exempt ? "" : std::string("only with symbols: ") + status.message();
    }
    const Result<Evaluator> evaluator = Evaluator::create(general_.inference);
    if (!evaluator) return evaluator.status().message();
    std::vector<SymbolSize> used;
    for (const SymbolSize& size : sizes_) {
      if (general_.inference.results().input_names.find(size.name)) used.push_back(size);
    }
    std::vector<int64_t> buffer(evaluator->buffer_size());
    const Evaluation request = evaluator->for_sizes(used, buffer);
    if (request.broken_assumption() || request.status().code() == Code::overflow) return "";
    if (!request.ok() && sizes_go_unchecked()) return "";
    if (!request.ok()) return std::string("good sizes are rejected: ") + request.status().message();

    for (const Node node : general_.model.graph().nodes()) {
      for (const Value value : node.outputs()) {
        const Value twin = value ? specific_.model.find_value(value.name()) : Value();
        if (twin && (has_unspecified_dims(node, value, twin) || mixes_element_types(node, value, twin))) return "";
        if (twin && !(types_agree(general_.inference.type_of(value), specific_.inference.type_of(twin)) &&
                      evaluator_agrees(request, value, twin) && contents_agree(value, twin))) {
          if (has_unchecked_operand()) return "";
          return std::string(value.name()) + " of " + std::string(node.op_type()) + " is " + describe(general_, value) +
                 ", but on the sizes " + describe(specific_, twin) + detail_;
        }
      }
    }
    return "";
  }

 private:
  static std::string describe(const Inferred& side, Value value) {
    return std::string(side.inference.text_of(side.inference.type_of(value)));
  }

  // After no trips, the specification gives a scan output its first dim alone. Where the two sides fill in the others
  // differently, nothing from there on can be compared.
  bool has_unspecified_dims(Node node, Value value, Value twin) {
    const Type general = general_.inference.type_of(value);
    const Type specific = specific_.inference.type_of(twin);
    const bool is_scan_output =
        node.op_type() == "Loop" && value.index() - node.outputs()[0].index() + 2 >= node.inputs().size();
    if (!is_scan_output || specific.dims().empty() || general.dims().empty()) return false;
    return specific.dims()[0].is(0) && sizes_agree("the dim", general.dims()[0], specific.dims()[0]) &&
           !types_agree(general, specific);
  }

  // Where operands that must share an element type do not, the result's depends on which of them a side knows.
  bool mixes_element_types(Node node, Value value, Value twin) const {
    const DataType general = general_.inference.type_of(value).dtype();
    const DataType specific = specific_.inference.type_of(twin).dtype();
    if (general == specific || general == DataType::unknown || specific == DataType::unknown) return false;
    detail::Arena arena;
    const detail::Signature* signature =
        detail::Registry(arena, nullptr).find(node.domain(), node.op_type(), node.opset());
    return signature && signature->outputs[0].text == "$";
  }

  // On sizes alone, a loop of no trips can leave a rank unknown, and a long list can make a sum that is past the limit.
  // Something then goes unchecked, so that side's success does not show that the model runs.
  bool sizes_go_unchecked() const {
    return specific_.inference.results().algebra.overruns() > 0 || loses_a_rank(&Node::outputs);
  }

  // What a node requires of such an operand may rule these sizes out, and so justify a formula that differs at them.
  bool has_unchecked_operand() const { return loses_a_rank(&Node::inputs); }

  template <typename Values>
  bool loses_a_rank(Values values_of) const {
    for (const Node node : general_.model.graph().nodes()) {
      for (const Value value : (node.*values_of)()) {
        const Value twin = value ? specific_.model.find_value(value.name()) : Value();
        if (twin && general_.inference.type_of(value).has_rank() && !specific_.inference.type_of(twin).has_rank())
          return true;
      }
    }
    return false;
  }

  // Nothing is promised where arithmetic on symbolic sizes overflows, and little is known past a limit.
  bool is_outside_promise() {
    for (const Unknown& unknown : specific_.inference.unknowns()) {
      if (unknown.reason == Reason::limit) return true;
    }
    for (size_t i = 0; i < general_.model.value_count(); ++i) {
      const Value value = general_.model.value(i);
      const Type type = general_.inference.type_of(value);
      const Contents contents = contents_of(general_.inference, value);
      const bool is_narrowed = value.producer().op_type() == "Cast" && bits_of(type.dtype()) < 32;
      const auto overflows = [&](Expr expr) {
        if (!expr.known() || (expr.constant() && !value.producer())) return false;
        const int64_t number = wide_.slot(expr);
        if (expr.constant() || number == Program::no_value) return false;
        return number == Program::overflowed || (!is_narrowed && bits_of(type.dtype()) > 1 &&
                                                 type.dtype() != DataType::boolean && !fits(number, type.dtype()));
      };
      for (const detail::Element& element : contents.elements) {
        if (overflows(element.integer)) return true;
      }
      if (overflows(contents.uniform.integer) || overflows(contents.extent.low) || overflows(contents.extent.high))
        return true;
    }
    return false;
  }

  bool sizes_agree(const char* what, Expr general, Expr specific) {
    const Interval wide = wide_.range(general);
    const Interval narrow = narrow_.range(specific);
    if (wide.low <= narrow.high && narrow.low <= wide.high) {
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
      return types_agree(general.element(), specific);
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
  Valuation wide_;
  Valuation narrow_;
  std::string detail_;
};

}  // namespace

std::string disagreement(const Inferred& general, const Inferred& specific, std::span<const SymbolSize> sizes) {
  std::string fault = Comparison(general, specific, sizes).run();
  for (size_t i = 0; i < sizes.size() && !fault.empty(); ++i) {
    fault.append(i ? ", " : "; with ").append(sizes[i].name).append("=").append(std::to_string(sizes[i].size));
  }
  return fault;
}

}  // namespace symshape::fuzz
