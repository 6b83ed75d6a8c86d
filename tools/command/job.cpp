#include "job.hpp"

#include <algorithm>

#include "memory_budget.hpp"
#include "names.hpp"
#include "pins.hpp"
#include "spoilage.hpp"
#include "symshape/file.hpp"
#include "symshape/text_format.hpp"
#include "wording.hpp"

namespace symshape::command {
namespace {

Rules read_rules(const Arguments& arguments) {
  Rules rules(budgeted_memory());
  for (const char* path : arguments.rule_files) {
    const Status status = rules.add_text(take(read_file(path, budgeted_memory())).view());
    if (!status.ok()) throw Failure{status.code(), concat({path, ": ", status.message()})};
  }
  return rules;
}

// Any name may stand in backticks.
std::string in_backticks(std::string_view name) {
  std::string text = "`";
  for (const char c : name) text.append(c == '`' ? 2 : 1, c);
  return text + '`';
}

// As reports show it.
std::string name_in_condition(std::string_view name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
  const bool is_plain = is_letter(name[0]) && name != "and" && name != "or" && name != "in" &&
                        std::ranges::all_of(name, [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); });
  return is_plain ? std::string(name) : in_backticks(name);
}

// Empty if the name exists.
std::string suggestion_for(std::string_view name, const auto& candidates, auto name_of) {
  NearNames near(name);
  for (const auto& candidate : candidates) {
    if (name_of(candidate) == name) return {};
    near.consider(name_of(candidate));
  }
  return near.suggestion();
}

}  // namespace

Model open_operand(Console& console, const char* path) {
  const Arguments& arguments = console.arguments;
  watch_model(console, path);
  const OpenOptions options{
      budgeted_memory(), arguments.load_limits, arguments.data_folders, {is_text_model, read_text_model}};
  return take(open_model(path, options));
}

Job::Job(Console& console)
    : console_(console),
      rules_(read_rules(console.arguments)),
      model_(open_operand(console, console.arguments.operands[0])) {}

Job::~Job() {
  for (Console::Message& message : console_.messages) message.node = {};
}

bool is_declared_dynamic(Value input) {
  const DeclaredType declared = input.declared_type();
  for (size_t axis = 0; declared && axis < declared.rank().value_or(0); ++axis) {
    if (!declared.dim(axis).size) return true;
  }
  return false;
}

bool is_fed(const Arguments& arguments, Value input) {
  if (!input.initializer() || is_declared_dynamic(input)) return true;
  return !input.graph().owner() && std::ranges::count(arguments.input_values, input.name(), &InputValue::input) > 0;
}

std::vector<Value> Job::inputs_of(const Model& model) const {
  std::vector<Value> inputs;
  for (const Value input : model.graph().inputs()) {
    if (is_fed(console_.arguments, input)) inputs.push_back(input);
  }
  return inputs;
}

Options Job::options() const {
  Options options = console_.arguments.inference;
  options.rules = &rules_;
  options.input_shapes = console_.arguments.input_shapes;
  options.input_values = console_.arguments.input_values;
  options.assumptions = console_.arguments.assumptions;
  return options;
}

Options Job::options_with_sizes() const {
  Options fixed = options();
  fixed.sizes = console_.arguments.sizes;
  return fixed;
}

Inference Job::infer_in_ranges() const {
  const Arguments& arguments = console_.arguments;
  if (arguments.ranges.empty()) return infer();
  std::vector<std::string> bounds;
  for (const auto& [name, low, high] : arguments.ranges)
    bounds.push_back(concat({std::to_string(low), " <= ", name_in_condition(name), " <= ", std::to_string(high)}));
  std::vector<std::string_view> assumptions = arguments.assumptions;
  assumptions.insert(assumptions.end(), bounds.begin(), bounds.end());
  Options bounded = options_with_sizes();
  bounded.assumptions = assumptions;
  Result<Inference> inference = symshape::infer(model_, bounded);
  if (inference.status().code() == Code::invalid_argument)
    throw Failure{Code::invalid_argument, inference.status().message() + suggest_names()};
  return take(std::move(inference));
}

PlanOptions Job::plan_options() const {
  PlanOptions options = console_.arguments.planning;
  options.ranges = console_.arguments.ranges;
  return options;
}

Inference Job::infer_covering(std::span<const SymbolSize> sizes) const {
  return take(symshape::infer(model_, CoveringOptions(options(), sizes).options()));
}

Result<Inference> Job::infer_reshaped(std::span<const InputShape> shapes) const {
  std::vector<InputShape> all = console_.arguments.input_shapes;
  all.insert(all.end(), shapes.begin(), shapes.end());
  Options reshaped = options();
  reshaped.input_shapes = all;
  return symshape::infer(model_, reshaped);
}

Result<Folding> Job::fold(const FoldOptions& fold_options) const {
  return symshape::fold(model_, options_with_sizes(), fold_options);
}

Result<Inference> Job::infer_trusting() const {
  Options trusting = options_with_sizes();
  trusting.declared = Declared::trust;
  return symshape::infer(model_, trusting);
}

Inference Job::infer(std::span<const SymbolSize> sizes) const {
  Options fixed = options();
  fixed.sizes = sizes;
  Result<Inference> inference = symshape::infer(model_, fixed);
  if (inference.status().code() == Code::invalid_argument) {
    throw Failure{Code::invalid_argument, inference.status().message() + suggest_names()};
  }
  return take(std::move(inference));
}

std::string Job::suggest_names() const {
  const Arguments& arguments = console_.arguments;
  for (const InputShape& shape : arguments.input_shapes) {
    std::string hint = suggestion_for(shape.input, inputs(), [](Value input) { return input.name(); });
    if (!hint.empty()) return hint;
  }
  for (const InputValue& given : arguments.input_values) {
    std::string hint = suggestion_for(given.input, model_.graph().inputs(), [](Value input) { return input.name(); });
    if (!hint.empty()) return hint;
  }
  std::vector<std::string_view> names;
  for (const SymbolSize& size : arguments.sizes) names.push_back(size.name);
  for (const SymbolRange& range : arguments.ranges) names.push_back(range.name);
  if (names.empty()) return {};
  const Result<Inference> plain =
      symshape::infer(model_, {.input_shapes = arguments.input_shapes, .input_values = arguments.input_values});
  if (!plain) return {};
  for (const std::string_view name : names) {
    std::string hint = suggestion_for(name, plain->symbols(), [](const Symbol& symbol) {
      return symbol.expr.is_closed() ? symbol.name : std::string_view();
    });
    if (!hint.empty()) return hint;
  }
  return {};
}

std::optional<Failure> Job::print_diagnostics(const Inference& inference) const {
  for (const Diagnostic& diagnostic : inference.diagnostics()) {
    std::string text = concat({diagnostic.text, origin_of(diagnostic.node)});
    if (diagnostic.severity == Diagnostic::Severity::error) {
      console_.error(std::move(text), diagnostic.node);
    } else {
      console_.warn(std::move(text), diagnostic.node);
    }
  }
  const Status status = inference.status();
  if (status.ok()) return {};
  return Failure{status.code(), status.message()};
}

std::optional<Failure> Job::check_demands(const Inference& inference) const {
  if (const std::optional<Failure> failure = check_dynamic(console_, inference)) return failure;
  if (!console_.arguments.require_complete || inference.unknowns().empty()) return {};
  const Unknown& first = inference.unknowns()[0];
  std::string message =
      concat({"--require-complete is not met: '", first.first_value.name(), "' is not exact: ", first.text});
  console_.error(message, first.node);
  return Failure{Code::rejected, std::move(message)};
}

CoveringOptions::CoveringOptions(const Options& options, std::span<const SymbolSize> sizes)
    : options_(options), assumptions_(options.assumptions.begin(), options.assumptions.end()) {
  for (const auto& [name, size] : sizes) {
    if (size == 0) may_be_zero_.push_back(in_backticks(name) + " >= 0");
    options_.int_max = std::max(options_.int_max, size);
  }
  assumptions_.insert(assumptions_.end(), may_be_zero_.begin(), may_be_zero_.end());
  options_.assumptions = assumptions_;
}

ValueCounts::ValueCounts(const Model& model, const Inference& inference) {
  for (size_t i = 0; i < model.value_count(); ++i) {
    const Value value = model.value(i);
    if (!value.producer() || !was_inferred(inference, value)) continue;
    ++all;
    exact += inference.type_of(value).is_exact();
  }
}

bool was_inferred(const Inference& inference, Value value) {
  return inference.type_of(value).kind() != TypeKind::unknown || inference.cause_of(value);
}

}  // namespace symshape::command
