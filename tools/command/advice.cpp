#include "advice.hpp"

#include <algorithm>

#include "wording.hpp"

namespace symshape::command {
namespace {

constexpr int64_t most_elements_suggested = 16;
constexpr size_t most_values_searched = 256;

bool is_standard(Node node, std::initializer_list<std::string_view> operators) {
  return node && node.domain().empty() && std::ranges::count(operators, node.op_type()) > 0;
}

// Whether it is of the size that holds a shape, a count or a flag, and something of its elements is unknown.
bool lacks_few_elements(const Inference& inference, Value value) {
  const Type type = inference.type_of(value);
  if (!type.has_rank() || type.dims().size() > 2 || value.initializer()) return false;
  int64_t count = 1;
  for (const Expr dim : type.dims()) count *= std::min(dim.constant().value_or(INT64_MAX), most_elements_suggested + 1);
  const std::span<const Expr> elements = inference.elements_of(value);
  return count > 0 && count <= most_elements_suggested &&
         (elements.empty() || !std::ranges::all_of(elements, &Expr::known));
}

bool holds_floats(Type type) {
  using enum DataType;
  return type.dtype() == float32 || type.dtype() == float64 || type.dtype() == float16 || type.dtype() == bfloat16;
}

// The nearest small input of the model from which the node's small operands are computed.
Value small_input_behind(const Inference& inference, Node node) {
  std::vector<Value> values;
  const auto add_operands = [&](Node user) {
    // Where a size arises, the first of several operands is mostly data, and so is all that a loop carries.
    const size_t first = user == node && user.inputs().size() > 1 && !is_standard(user, {"Loop", "Range"});
    const size_t end = std::min(is_standard(user, {"Loop"}) ? 2 : SIZE_MAX, user.inputs().size());
    for (size_t i = first; i < end && values.size() < most_values_searched; ++i) {
      const Value operand = user.inputs()[i];
      // Floats that only lead to an operand are data, whose elements inference would mostly not follow.
      if (user != node && holds_floats(inference.type_of(operand))) continue;
      if (operand && lacks_few_elements(inference, operand) && std::ranges::count(values, operand) == 0)
        values.push_back(operand);
    }
  };
  add_operands(node);
  for (size_t next = 0; next < values.size();) {
    const Value value = values[next++];
    const Node producer = value.producer();
    if (!producer && !value.graph().owner()) return value;
    if (producer && inference.role_of(producer) > Role::sizes) add_operands(producer);
  }
  return {};
}

Advice advice_on_contents(const Inference& inference, const Unknown& unknown) {
  if (is_standard(unknown.node, {"NonZero", "Compress", "Unique", "NonMaxSuppression"}))
    return {"only a run can tell; plan with its bounds"};
  if (const Value input = unknown.node ? small_input_behind(inference, unknown.node) : Value()) {
    const std::string option = "--input-value " + shell_word(concat({input.name(), "=..."}));
    return {"say what the input holds with " + option, option};
  }
  if (is_standard(unknown.node, {"If"})) return {"only a run can tell which branch is taken"};
  if (is_standard(unknown.node, {"Loop"})) return {"only a run can tell when the loop ends"};
  return {"only a run can tell, unless the model is exported with a constant there"};
}

// An If whose condition is no formula.
bool branches_on_contents(const Inference& inference, Node node) {
  if (!is_standard(node, {"If"}) || node.inputs().size() == 0) return false;
  const std::span<const Expr> condition = inference.elements_of(node.inputs()[0]);
  return condition.empty() || !condition[0].is_closed();
}

// Declared sizes that are no formulas, such as `unk__3`, would only rename what is unknown.
size_t count_known_parts(const Model& model, const Inference& inference) {
  size_t count = 0;
  for (size_t i = 0; i < model.value_count(); ++i) {
    const Type type = inference.type_of(model.value(i));
    count += size_t{type.has_rank()} + size_t{type.dtype() != DataType::unknown};
    count += static_cast<size_t>(std::ranges::count_if(type.dims(), &Expr::is_closed));
  }
  return count;
}

bool declares_a_gap(const Model& model, const Inference& inference) {
  for (size_t i = 0; i < model.value_count() && !inference.unknowns().empty(); ++i) {
    if (model.value(i).declared_type() && inference.cause_of(model.value(i))) return true;
  }
  return false;
}

}  // namespace

Advice advice_for(const Inference& inference, const Unknown& unknown) {
  if (!unknown.deciding_condition.empty()) {
    const std::string option = "--assume " + shell_word(unknown.deciding_condition);
    return {concat({"decide it with ", option, " or the opposite, or with --set"}), option};
  }
  if (branches_on_contents(inference, unknown.node) && unknown.reason <= Reason::control_flow)
    return advice_on_contents(inference, unknown);
  switch (unknown.reason) {
    case Reason::contents: return advice_on_contents(inference, unknown);
    case Reason::no_rule:
      return {"give the operator's signature with --rules, or declare its outputs in the model", "--rules"};
    case Reason::undeclared_input:
      if (inference.type_of(unknown.first_value).dtype() == DataType::unknown)
        return {"declare the input's type in the model"};
      return {"give the input's shape with --input-shape", "--input-shape"};
    case Reason::undecided: return {"if sizes decide it, fix them with --set", "--set"};
    case Reason::control_flow:
      if (is_standard(unknown.node, {"If"})) return {"fix the sizes that choose the branch with --set", "--set"};
      if (is_standard(unknown.node, {"Loop", "Scan"}))
        return {"no one formula holds in every iteration; plan with its bounds"};
      return {"no one formula holds in every run; plan with its bounds"};
    case Reason::external_data:
      return {"put the data file beside the model, or allow its folder with --data-folder", "--data-folder"};
    case Reason::inexact_float:
      if (is_standard(unknown.node, {"Resize", "Upsample"}))
        return {"fix the size with --set, or export sizes in place of scales", "--set"};
      return {"fix the size with --set, or compute it with integers in the model", "--set"};
    case Reason::limit: return {"raise the limit with --limit, or fix some sizes with --set", "--limit"};
    case Reason::runtime_rounding: return {"compute the size in integers, or in a wider floating-point type"};
    case Reason::error: break;
  }
  return {"mend the node's error"};
}

std::string reason_and_advice(const Folding& folding, const Leftover& leftover) {
  using enum Leftover::Kind;
  std::string option = leftover.cause ? advice_for(folding.inference(), *leftover.cause).option : "";
  if (leftover.kind == symbols || leftover.kind == tensor || leftover.kind == branch) option = "--set";
  if (leftover.kind == call) option = "--inline-functions";
  if (leftover.kind == contents && !leftover.cause)
    option = advice_on_contents(folding.inference(), {Reason::contents, {}, leftover.first_node, {}}).option;
  return concat({leftover.text, option.empty() ? "" : "; see ", option});
}

std::string advice_on_trust(const Job& job, const Inference& inference) {
  const Declared policy = job.declared_policy();
  if (policy == Declared::trust || policy == Declared::ignore || !inference.status().ok()) return {};
  const auto may_be_formula = [](const Symbol& symbol) {
    return symbol.name.find_first_of("+-*/%(") != symbol.name.npos;
  };
  if (std::ranges::none_of(inference.symbols(), may_be_formula) && !declares_a_gap(job.model(), inference)) return {};

  const Result<Inference> trusting = job.infer_trusting();
  // Declarations that conflict with each other, or with the model, deserve no trust.
  if (!trusting || !trusting->status().ok() || trusting->diagnostics().size() > inference.diagnostics().size())
    return {};
  for (const Assumption& assumption : trusting->assumptions()) {
    const bool is_formula = assumption.kind == Assumption::Kind::declaration && !assumption.alternatives.empty();
    if (is_formula && std::ranges::count(inference.assumptions(), assumption.text, &Assumption::text) == 0)
      return concat({"--declared trust assumes ", assumption.text});
  }
  if (std::ranges::count(inference.diagnostics(), Diagnostic::Kind::declaration, &Diagnostic::kind) > 0) return {};
  if (count_known_parts(job.model(), *trusting) <= count_known_parts(job.model(), inference)) return {};
  const size_t before = ValueCounts(job.model(), inference).exact;
  const size_t after = ValueCounts(job.model(), *trusting).exact;
  return concat(
      {"if the declared shapes are right, --declared trust ",
       after > before ? concat({"makes ", counted(after - before, "more value"), " exact"}) : "fills some gaps"});
}

}  // namespace symshape::command
