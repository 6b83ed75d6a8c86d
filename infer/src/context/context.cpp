// The life of a context: arity and element types before the rule; errors, causes and opaque symbols after it.
#include "context/context.hpp"
#include "engine/engine.hpp"
#include "registry/machinery.hpp"
#include "symshape/detail/data_type_names.hpp"

namespace symshape::detail {
namespace {

constexpr Parameters::Item any_parameter[] = {{"_", true}};
constexpr int64_t most_inputs_quoted = 8;

void describe_count(Text& text, const Parameters& parameters) {
  text << parameters.fewest;
  if (parameters.most == SIZE_MAX) {
    text << " or more";
  } else if (parameters.most != parameters.fewest) {
    text << " to " << parameters.most;
  }
}

// Absent ones at the end do not count.
size_t used_count(std::span<const ValueId> ids) {
  size_t count = ids.size();
  while (count > 0 && ids[count - 1] == none) --count;
  return count;
}

bool has_unknown_dim(const TypeNode& type) {
  for (const Expr dim : type.dims) {
    if (!dim.known()) return true;
  }
  return false;
}

// Whether a later node might want the elements, and then the reason why they are missing.
bool could_hold_sizes(const TypeNode& type) {
  return type.dims.size() <= 2 &&
         (type.dims.empty() || type.dims[0].constant().value_or(INT64_MAX) <= most_folded_elements(type.dtype));
}

}  // namespace

constinit const Signature any_signature{nullptr, {any_parameter, 0, SIZE_MAX}, {any_parameter, 0, SIZE_MAX}, {}, true};

Context::Context(Engine& engine, NodeId node, const Signature& signature)
    : engine_(engine),
      arena_(engine.arena),
      algebra_(engine.algebra),
      engine_failure_(engine.failure_),
      node_(engine.model.nodes[node]),
      signature_(signature),
      node_id_(node),
      overruns_(engine.algebra.overruns()),
      several_drafts_(engine.arena),
      several_results_(engine.arena),
      error_(engine.arena),
      ignored_(engine.arena) {
  check_arity();
  if (node_.output_count != 1) {
    several_drafts_.resize(node_.output_count);
    drafts_ = several_drafts_;
  }
  for (size_t i = 0; i < drafts_.size(); ++i) drafts_[i].dtype = output_dtype(signature.outputs[i].text);
}

TypeTable& Context::types() const { return engine_.types; }
const Options& Context::options() const { return engine_.options; }
const ModelData& Context::model() const { return engine_.model; }

const TypeRecord* Context::declared_output(int64_t index) {
  make_unrepeatable();
  // A function's declarations cannot hold for every call.
  if (!output(index) || engine_.call || options().declared == Declared::ignore) return nullptr;
  return model().values[model().outputs_of(node_)[static_cast<size_t>(index)]].declared;
}

const InferredValue* Context::make_value(const TypeNode* type, const Contents* contents, CauseId cause) {
  return engine_.make_value(type, contents, cause);
}

void Context::check_arity() {
  const size_t inputs = used_count(engine_.model.inputs_of(node_));
  // ONNX Runtime appends inputs to its own operators without a new version.
  const bool has_too_many = inputs > signature_.inputs.most && model().operators[node_.op].domain != microsoft_domain;
  if (has_too_many || node_.input_count < signature_.inputs.fewest) {
    describe_count(fail() << "the number of inputs is " << inputs << ", but must be ", signature_.inputs);
  }
  const size_t outputs = used_count(engine_.model.outputs_of(node_));
  if (outputs > signature_.outputs.most || node_.output_count < signature_.outputs.fewest) {
    describe_count(fail() << "the number of outputs is " << outputs << ", but must be ", signature_.outputs);
  }
  const std::span<const ValueId> ids = engine_.model.inputs_of(node_);
  for (size_t i = 0; i < signature_.inputs.fewest && i < ids.size(); ++i) {
    const bool is_absent = ids[i] == none || !engine_.values[ids[i]];
    if (is_absent && !signature_.inputs[i].optional) input(static_cast<int64_t>(i)).fail() << "is required";
  }
}

DataType Context::output_dtype(std::string_view choices) {
  if (choices.size() == 2 && choices[0] == '$') return input(choices[1] - '0').dtype();
  while (!choices.empty()) {
    const std::string_view choice = take_until(choices, '|');
    const std::string_view rest = slice(choice, 1);
    if (choice == "$") {
      for (int64_t i = 0; i < input_count(); ++i) {
        if (input(i).dtype() != DataType::unknown) return input(i).dtype();
      }
    } else if (choice.starts_with('$')) {
      if (const Input source = input(parse_integer(rest).value_or(0))) return source.dtype();
    } else if (choice.starts_with('@')) {
      const int64_t number = choices.empty() ? integer(rest) : integer(rest, default_integer(rest));
      if (number > 0 && number <= INT32_MAX) return static_cast<DataType>(number);
      if (number != 0 || choices.empty()) fail() << "attribute '" << rest << "' is no element type: " << number;
    } else if (choice != "_") {
      return data_type_named(choice);
    }
  }
  return DataType::unknown;
}

Input Context::input(int64_t index) {
  const std::span<const ValueId> ids = engine_.model.inputs_of(node_);
  const ValueId id = index >= 0 && index < input_count() ? ids[static_cast<size_t>(index)] : none;
  return {*this, id == none ? nullptr : engine_.values[id], index, {}};
}

Text& Context::fail(Diagnostic::Kind kind) {
  if (state_ != State::usable) {
    ignored_.truncate(0);
    return ignored_;
  }
  state_ = State::failed;
  error_kind_ = kind;
  return error_;
}

bool Context::check(bool holds, Words expected) {
  if (!holds) fail() << expected;
  return holds;
}

void Context::blame(Reason reason, Words text) {
  if (!usable() || !blamed_.text.empty()) return;
  blamed_ = {reason, node_id_, text};
  if (reason == Reason::undecided) engine_.note_undecided();
}

CauseId Context::add_cause(Reason reason, Words text) { return engine_.add_cause(reason, node_id_, text); }
void Context::note_undecided() { engine_.note_undecided(); }

void Context::note_fork(Relation relation) {
  if (links_forks && usable()) engine_.forks.note(relation);
}

void Context::give_up(Reason reason, Words text) {
  blame(reason, text);
  give_up();
}

void Context::give_up() {
  if (state_ == State::usable) state_ = State::given_up;
}

// Every output asks, and a node may have as many inputs.
CauseId Context::inherited_cause() {
  if (!inherited_cause_) inherited_cause_ = find_inherited_cause();
  return *inherited_cause_;
}

CauseId Context::find_inherited_cause() const {
  CauseId of_contents = none;
  for (const ValueId id : engine_.model.inputs_of(node_)) {
    const InferredValue* value = id == none ? nullptr : engine_.values[id];
    if (!value || value->cause == none) continue;
    if (!value->type->exact) return value->cause;
    if (of_contents == none) of_contents = value->cause;
  }
  return of_contents;
}

CauseId Context::find_cause() {
  if (cause_ != none) return cause_;
  if (algebra().overruns() != overruns_ && blamed_.text.empty()) {
    blamed_ = {Reason::limit, node_id_, "its formula is past the limit on terms or size"};
  }
  if (!blamed_.text.empty()) return cause_ = engine_.add_cause(blamed_.reason, node_id_, blamed_.text);

  const InferredValue* operand = input(unknown_operand_).value();
  cause_ = operand ? operand->cause : inherited_cause();
  if (cause_ != none) return cause_;
  Text text(arena_);
  text << "depends on the contents of ";
  if (operand) {
    const ValueId id = engine_.model.inputs_of(node_)[static_cast<size_t>(unknown_operand_)];
    text << '\'' << abridged(engine_.model.values[id].name) << '\'';
  } else {
    describe_operator(text << "the inputs of ", engine_.model.operators[node_.op]);
  }
  return cause_ = engine_.add_cause(Reason::contents, node_id_, text.keep());
}

Expr Context::opaque(Operand low, Operand high) {
  if (!usable()) return {};
  const Expr least = algebra().expr(low);
  const Expr most = algebra().expr(high);
  if (proves(equal(least, most))) return most;
  // Unless an operand or a limit is to blame, the size is this node's own doing, whatever causes its inputs have.
  if (unknown_operand_ < 0 && blamed_.text.empty() && algebra().overruns() == overruns_) {
    Text text(arena_);
    describe_operator(text << "depends on the contents of the input of ", engine_.model.operators[node_.op]);
    blame(Reason::contents, text.keep());
  }
  return engine_.add_opaque({node_id_, find_cause()}, least, most);
}

Expr Context::opaque(CauseId cause, Expr low, Expr high) {
  return proves(equal(low, high)) ? high : engine_.add_opaque({node_id_, cause}, low, high);
}

std::span<const InferredValue* const> Context::finish() {
  if (state_ == State::failed) report_error();
  const std::span<const ValueId> ids = engine_.model.outputs_of(node_);
  const auto result = [&](size_t i) { return ids[i] == none ? &unknown_type.plain : finish_output(drafts_[i]); };
  if (drafts_.size() == 1) return {&(only_result_ = result(0)), 1};
  for (size_t i = 0; i < drafts_.size(); ++i) several_results_.push_back(result(i));
  return several_results_;
}

const InferredValue* Context::finish_output(const Output::Draft& draft) {
  const TypeNode* type = draft.shape;
  if (!type || (!draft.is_whole && !type->has_rank)) {
    type = draft.dtype == DataType::unknown ? &unknown_type : types().unranked(draft.dtype);
  } else if (!draft.is_whole && (type->dtype != draft.dtype || type->kind != TypeKind::tensor)) {
    type = types().tensor(draft.dtype, type->dims);
  }

  CauseId cause = draft.cause;
  if (type->exact) {
    if (cause == none && !draft.is_whole && could_hold_sizes(*type)) {
      const bool lost_here = cause_ != none || !blamed_.text.empty() || algebra().overruns() != overruns_;
      cause = lost_here ? find_cause() : inherited_cause();
    }
    return engine_.make_value(type, draft.contents, cause);
  }

  if (has_unknown_dim(*type)) {
    type = types().with_dims(type, [&](Expr dim, size_t) {
      return dim.known() ? dim : engine_.add_opaque({node_id_, find_cause()}, {}, {});
    });
  }
  // Each node that leaves something unknown is reported in its own name.
  if (cause == none && find_cause() != inherited_cause()) make_unrepeatable();
  return engine_.make_value(type, draft.contents, cause == none ? find_cause() : cause);
}

void Context::report_error() {
  Text text(arena_);
  describe_node(text, model(), node_id_);
  describe_operator(text << " (", model().operators[node_.op]);
  text << ", opset " << opset() << ')';
  if (engine_.call) describe_node(text << ", called by ", model(), engine_.site_of(node_id_));
  text << ": " << error_.view();
  for (int64_t i = 0; i < input_count() && i < most_inputs_quoted; ++i) {
    text << (i == 0 ? "; inputs: " : ", ");
    input(i) ? text << *engine_.polished(&input(i).type()) : text << "none";
  }
  if (input_count() > most_inputs_quoted) text << " and " << input_count() - most_inputs_quoted << " more";
  engine_.ledger.add_error(error_kind_, engine_.site_of(node_id_), text);

  cause_ = engine_.add_cause(Reason::error, node_id_, "its node has an error");
  for (Output::Draft& draft : drafts_) draft = {draft.dtype, nullptr, false, nullptr, cause_};
}

}  // namespace symshape::detail
