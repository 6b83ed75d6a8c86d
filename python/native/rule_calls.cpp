#include "rule_calls.hpp"

namespace symshape::python {
namespace {

// A rule may infer another model, and each inference may need 1 MB of stack, of which Python's own limit knows nothing.
constexpr int most_nested_calls = 4;
thread_local int nested_calls = 0;

/// The context, and so the call's formulas, serve only until the function returns. After that, the inference goes on
/// without the GIL, and may discard them.
struct RuleCall : Owner {
  RuleCall(std::shared_ptr<Source> source, const RuleContext& current) : Owner(std::move(source)), context(&current) {}

  void check_usable() const override {
    if (context && thread == std::this_thread::get_id()) return;
    throw Status(Code::invalid_argument, {"a rule's context and formulas serve only during its call, on its thread"});
  }

  Expr formula(nb::handle item) const {
    const Operand given = operand(item);
    return given.is_integer() ? context->constant(given.integer()) : given.expr();
  }
  std::vector<Expr> formulas(const nb::tuple& items) const {
    std::vector<Expr> all;
    for (const nb::handle item : items) all.push_back(formula(item));
    return all;
  }
  nb::object dims(std::span<const Expr> all) {
    return tuple_of(all, [&](Expr item) { return dim(item); });
  }

  const RuleContext* context;
  std::thread::id thread = std::this_thread::get_id();
};

nb::object describe_call(RuleCall& call) {
  const Node node = call.context->node();
  const auto is_present = [](Value value) { return nb::bool_(static_cast<bool>(value)); };
  return nb::make_tuple(text(node.name()), node.opset(), tuple_of(node.inputs(), is_present),
                        tuple_of(node.outputs(), is_present));
}

nb::object attribute_value(RuleCall& call, const Text& name) {
  const Attribute attribute = call.context->attribute(name);
  if (!attribute) return nb::none();
  switch (attribute.kind()) {
    case AttributeKind::integer: return nb::int_(attribute.integer());
    case AttributeKind::real: return nb::float_(attribute.real());
    case AttributeKind::string: return text(attribute.string());
    case AttributeKind::integers: return tuple_of(attribute.integers(), [](int64_t item) { return nb::int_(item); });
    case AttributeKind::reals: return tuple_of(attribute.reals(), [](float item) { return nb::float_(item); });
    case AttributeKind::strings: return tuple_of(attribute.strings(), text);
    default: throw Status(Code::invalid_argument, {"the attribute '", name, "' holds neither numbers nor strings"});
  }
}

nb::object input_type(RuleCall& call, size_t index) {
  const Type type = call.context->input(index);
  return nb::make_tuple(dtype_name(type.dtype()), type.has_rank() ? call.dims(type.dims()) : nb::none());
}

nb::object input_dims(RuleCall& call, size_t index, std::optional<size_t> rank) {
  if (rank > InferenceLimits().rank) throw Status(Code::invalid_argument, {"a rank is 64 at most"});
  return call.dims(rank ? call.context->dims(index, *rank) : call.context->dims(index));
}

nb::object input_elements(RuleCall& call, size_t index) { return call.dims(call.context->elements(index)); }

nb::object new_opaque(RuleCall& call, const nb::tuple& bounds) {
  return call.dim(call.context->opaque(call.formula(bounds[0]), call.formula(bounds[1])));
}

template <Answer (RuleContext::*Question)(Operand, Operand) const>
std::optional<bool> ask(RuleCall& call, const nb::tuple& pair) {
  const Answer answer = (call.context->*Question)(call.formula(pair[0]), call.formula(pair[1]));
  return answer == Answer::unknown ? std::nullopt : std::optional(answer == Answer::yes);
}

template <Expr (RuleContext::*Merge)(Operand, Operand) const>
nb::object merge_pair(RuleCall& call, const nb::tuple& pair) {
  return call.dim((call.context->*Merge)(call.formula(pair[0]), call.formula(pair[1])));
}

nb::object require_one_of(RuleCall& call, const nb::tuple& alternatives, const Text& message) {
  std::vector<Comparison> comparisons;
  for (const nb::handle item : alternatives) {
    using enum Comparison::Kind;
    const auto sign = nb::cast<Text>(item[1]);
    const Comparison::Kind kind = sign == "==" ? equal : sign == "!=" ? unequal : at_most;
    comparisons.push_back({call.formula(item[0]), kind, call.formula(item[2])});
  }
  call.context->require_any(comparisons, message);
  return nb::none();
}

DataType dtype_named(const std::optional<Text>& name) {
  if (!name) return DataType::unknown;
  for (int32_t number = 1; name_of(DataType{number}) != name_of(DataType::unknown); ++number) {
    if (name_of(DataType{number}) == *name) return DataType{number};
  }
  throw Status(Code::invalid_argument, {"there is no element type '", *name, "'"});
}

nb::object set_tensor(RuleCall& call, size_t index, const std::optional<Text>& dtype,
                      const std::optional<nb::tuple>& dims, const std::optional<nb::tuple>& elements) {
  if (!dims) {
    call.context->set_output(index, dtype_named(dtype));
  } else if (!elements) {
    call.context->set_output(index, dtype_named(dtype), call.formulas(*dims));
  } else {
    call.context->set_output(index, dtype_named(dtype), call.formulas(*dims), call.formulas(*elements));
  }
  return nb::none();
}

nb::object copy_input_type(RuleCall& call, size_t output, size_t input) {
  call.context->set_output(output, call.context->input(input));
  return nb::none();
}

nb::object fail_node(RuleCall& call, const Text& message) {
  call.context->fail(message);
  return nb::none();
}

PyObject* call_python(nb::handle callable, nb::handle argument) {
  try {
    return PyObject_CallOneArg(callable.ptr(), argument.ptr());
  } catch (...) {
    wait_for_exit();
  }
}

}  // namespace

RuleSet::RuleSet(std::shared_ptr<Source> source, const nb::tuple& items)
    : source_(std::move(source)), rules_(source_->memory) {
  if (nested_calls >= most_nested_calls) {
    PyErr_SetString(PyExc_RecursionError, "rules infer other models, which have such rules, too deeply");
    throw nb::python_error();
  }
  for (const nb::handle item : items) {
    if (nb::isinstance<nb::str>(item)) {
      throw_if_failed(rules_.add_text(nb::cast<Text>(item)));
      continue;
    }
    const auto [domain, op, first, last, callable] =
        nb::cast<std::tuple<Text, Text, int64_t, int64_t, nb::object>>(item);
    functions_.push_back({*this, callable});
    throw_if_failed(rules_.add({domain, op, on_node, &functions_.back(), first, last}));
  }
}

void RuleSet::rethrow() const {
  if (raised_) std::rethrow_exception(raised_);
}

void RuleSet::on_node(const RuleContext& context, void* function) noexcept {
  const auto& [set, callable] = *static_cast<const Function*>(function);
  if (set.raised_) return;
  take_gil(set.thread_);
  try {
    set.call(callable, context);
  } catch (...) {
    set.raised_ = std::current_exception();
  }
  PyEval_SaveThread();
}

void RuleSet::call(nb::handle callable, const RuleContext& context) {
  const auto call = std::make_shared<RuleCall>(source_, context);
  const nb::object argument = nb::cast(call);
  ++nested_calls;
  PyObject* const returned = call_python(callable, argument);
  --nested_calls;
  call->context = nullptr;
  if (!returned) throw nb::python_error();
  Py_DECREF(returned);
}

void bind_rule_calls(nb::module_& module) {
  nb::class_<RuleCall> call(module, "RuleCall");
  add_method(call, "describe", describe_call);
  add_method(call, "attribute", attribute_value);
  add_method(call, "input", input_type);
  add_method(call, "dims", input_dims);
  add_method(call, "elements", input_elements);
  add_method(call, "opaque", new_opaque);
  add_method(call, "is_equal", ask<&RuleContext::is_equal>);
  add_method(call, "is_at_least", ask<&RuleContext::is_at_least>);
  add_method(call, "require_equal", merge_pair<&RuleContext::require_equal>);
  add_method(call, "broadcast", merge_pair<&RuleContext::broadcast>);
  add_method(call, "require_any", require_one_of);
  add_method(call, "set_output", set_tensor);
  add_method(call, "copy_type", copy_input_type);
  add_method(call, "fail", fail_node);
}

}  // namespace symshape::python
