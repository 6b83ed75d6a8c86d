// Loop and Scan.
#include "control/loop_condition.hpp"
#include "registry/families.hpp"

namespace symshape::detail {
namespace {

// Exporters write the largest integer for a loop that only its condition ends.
constexpr int64_t endless_trips = int64_t{1} << 62;

enum class BodyFate : uint8_t {
  may_run,
  never_runs,  // it was inferred only for the types of its scan outputs
  fails,       // so no successful run enters it
};

// Decides what stays of a body that has been solved in this scope.
BodyFate settle(Context& op, const Subgraph& body, Scope& scope, bool may_run, bool must_run) {
  const bool has_failed = scope.failed();
  if (has_failed && must_run) body.give_up();
  if ((has_failed && must_run) || (!has_failed && may_run && op.usable())) return BodyFate::may_run;
  const std::string_view error = scope.first_error();
  scope.discard();
  if (has_failed && may_run) body.warn_of_failure(error);
  return has_failed ? BodyFate::fails : BodyFate::never_runs;
}

InferredValues required_inputs(Context& op, int64_t first, int64_t end) {
  InferredValues values = op.list<const InferredValue*>();
  for (int64_t i = first; i < end; ++i) {
    if (!op.input(i)) op.input(i).fail() << "is required";
    values.push_back(op.input(i).value());
  }
  return values;
}

// The tensor with more dims, from this axis of the result on.
const InferredValue* stacked(Context& op, const InferredValue* slice, int64_t axis, const Dims& more) {
  if (!slice->type->has_rank) return slice;
  const Dims dims(op.arena(), slice->type->dims);
  const int64_t place = op.axis(axis, dims.size() + 1);
  if (dims.size() + more.size() > op.options().limits.rank) op.give_up(Reason::limit, "its rank is past the limit");
  const TypeNode* type =
      op.types().tensor(slice->type->dtype, (dims.slice(0, place) + more + dims.slice(place)).view());
  return op.make_value(type, nullptr, slice->cause);
}

// What a body that has an error gives for a scan output.
const InferredValue* failed_slice(Context& op, const InferredValue* slice) {
  const CauseId cause = op.add_cause(Reason::error, "its subgraph has an error");
  const DataType dtype = op.view(slice).dtype();
  return op.make_value(dtype == DataType::unknown ? &unknown_type : op.types().unranked(dtype), nullptr, cause);
}

class LoopRule {
 public:
  LoopRule(Context& op, const InferredValues& initial)
      : op_(op),
        initial_(initial),
        body_(op, "body", initial.size() + 2, op.output_count() + 1),
        recurrence_(op, body_, initial, 2, 1),
        limit_(op.input(0) ? control_value(op.input(0), DataType::int64) : op.constant(endless_trips)),
        starts_(op.input(1) ? control_value(op.input(1), DataType::boolean) : op.constant(1)) {}

  void infer() {
    if (!op_.usable()) return;
    const bool is_endless = op_.proves(at_least(limit_, endless_trips));
    const Expr most = is_endless ? Expr() : max(limit_, 0);
    BodyFate fate = solve(most, true);
    if (fate == BodyFate::never_runs && is_retrying_) fate = solve(bound_.most, false);
    if (fate == BodyFate::fails) op_.require({less(limit_, 1), equal(starts_, 0)}, "its body has an error");
    if (!op_.usable()) return;

    const Expr trips = fate == BodyFate::may_run ? count_trips() : op_.constant(0);
    body_.runs(trips);
    if (fate == BodyFate::may_run) recurrence_.conclude(trips);
    for (int64_t i = 0; i < op_.output_count() && op_.usable(); ++i) {
      if (i < initial_.size()) {
        op_.output(i).set(fate == BodyFate::may_run ? recurrence_.final_state(i, trips)
                                                    : recurrence_.as_returned(i, initial_[i]));
      } else if (fate == BodyFate::fails) {
        op_.output(i).set(failed_slice(op_, body_.output(i + 1)));
      } else {
        // ONNX Runtime compares only the bytes of the slices.
        const InferredValue* slice = recurrence_.slice_type(body_.output(i + 1), trips, !op_.by_specification());
        op_.output(i).set(stacked(op_, slice, 0, op_.dims({trips})));
      }
    }
  }

 private:
  bool must_run() const { return op_.proves(at_least(limit_, 1)) && op_.proves(unequal(starts_, 0)); }

  // The body gets the iteration number and the condition as scalars, or as vectors where it asks for those.
  void set_control_input(int64_t index, DataType dtype, Expr value) {
    const TypeRecord* declared = op_.model().values[body_.input_id(index)].declared;
    const bool is_declared = declared && declared->has_rank;
    const size_t rank = is_declared ? declared->dims.size() : index == 1 ? op_.input(1).type().dims.size() : 0;
    const Dims dims = op_.repeat(1, rank > 0 ? 1 : 0);
    const CauseId cause = value.constant() ? none : recurrence_.cause_of_change();
    body_.set_input(index,
                    value_from_numbers(op_, dims + op_.dims({value}), op_.types().tensor(dtype, dims.view()), cause));
  }

  BodyFate solve(Expr most, bool reads_condition) {
    const bool is_certain = must_run();
    Scope scope(Engine::of(op_));
    const bool may_run = scope.assume(at_least(limit_, 1)) && scope.assume(unequal(starts_, 0));
    set_control_input(0, DataType::int64, recurrence_.start(scope, may_run ? most : op_.constant(1)));
    set_control_input(1, DataType::boolean, op_.constant(1));
    recurrence_.solve(scope, is_certain);
    if (may_run && op_.usable() && !scope.failed() && gives_a_condition() && reads_condition) {
      read_condition(most);
      // With a closer bound on the iteration number, the sizes that depend on it get simpler.
      is_retrying_ = bound_.most != most && !recurrence_.is_hurried();
      if (is_retrying_) return settle(op_, body_, scope, false, false);
    }
    return settle(op_, body_, scope, may_run, is_certain);
  }

  // Only a run of the body shows a wrong one, so that counts as an error inside the body.
  bool gives_a_condition() const {
    const Input given = op_.view(body_.output(0));
    const DataType dtype = given.dtype();
    const bool is_bool = !given.type().is_container() && (dtype == DataType::boolean || dtype == DataType::unknown);
    const Relation is_single = equal(is_bool ? given.count() : Expr(), 1);
    Engine& engine = Engine::of(op_);
    if (is_bool && engine.require(op_.node_id(), {&is_single, 1})) return true;
    Text text(op_.arena());
    describe_node(text, op_.model(), op_.node_id()) << ": its body's condition ";
    is_bool ? text << "has " << given.count() << " elements, but must have 1"
            : text << "is " << given.type() << ", but must be bool";
    engine.ledger.add_error(is_bool ? Diagnostic::Kind::sizes : Diagnostic::Kind::type, engine.site_of(op_.node_id()),
                            text);
    return false;
  }

  void read_condition(Expr most) {
    bound_ = {most, limit_.known()};
    apply_condition(op_, recurrence_, body_.output_id(0), bound_);
    // Without a condition input, the specification ignores the body's condition, but runtimes obey it.
    if (!op_.input(1) && bound_.most != most) bound_ = {most, false};
  }

  Expr count_trips() const {
    Algebra& algebra = op_.algebra();
    const Expr runs = algebra.indicator(at_least(limit_, 1)) * starts_;
    const Expr count =
        runs.known() && bound_.most.known() ? algebra.select(runs, bound_.most, op_.constant(0)) : Expr();
    if (bound_.is_exact && count.known()) return count;
    return op_.opaque(cause_of_trips(), runs, count.known() ? count : max(bound_.most, 0));
  }

  CauseId cause_of_trips() const {
    const InferredValue* source = !limit_.known()    ? op_.input(0).value()
                                  : !starts_.known() ? op_.input(1).value()
                                                     : body_.output(0);
    const Vec<Cause>& causes = Engine::of(op_).causes;
    const Reason reason = source->cause < causes.size() ? causes[source->cause].reason : Reason::contents;
    if (reason != Reason::contents && reason != Reason::control_flow) return source->cause;
    return op_.add_cause(Reason::contents, limit_.known()
                                               ? "the number of iterations depends on the loop's condition"
                                               : "the number of iterations depends on the contents of the trip count");
  }

  Context& op_;
  const InferredValues& initial_;
  Subgraph body_;
  Recurrence recurrence_;
  Expr limit_;
  Expr starts_;  // 0 or 1
  TripBound bound_;
  bool is_retrying_ = false;
};

void loop_node(Context& op) {
  const InferredValues initial = required_inputs(op, 2, op.input_count());
  op.check(op.output_count() >= initial.size(), "there must be an output for each carried value");
  for (int64_t i = 0; i < initial.size(); ++i) op.output(i).set_dtype(op.input(i + 2).dtype());
  LoopRule(op, initial).infer();
}

// The tensor without one of its axes, whose size must be `size`.
const InferredValue* unstacked(Context& op, const InferredValue* whole, int64_t given_axis, Expr& size, Words what) {
  const Input tensor = op.view(whole);
  if (tensor.type().is_container()) op.fail(Diagnostic::Kind::type) << "its inputs must be tensors";
  if (!tensor.has_rank()) return op.make_value(whole->type, nullptr, whole->cause);
  Dims dims = tensor.dims();
  const int64_t axis = op.axis(given_axis, dims.size());
  size = op.merge(size, dims[axis], what);
  dims.erase(axis);
  return op.make_value(op.types().tensor(tensor.dtype(), dims.view()), nullptr, cause_of_type(whole));
}

Integers scan_list(Context& op, Words name, int64_t count) {
  Integers values = op.has(name) ? op.integers(name) : op.list<int64_t>();
  if (!values.empty() && values.size() != count) {
    op.fail() << "attribute '" << name << "' has " << values.size() << " values, but must have " << count;
  }
  return values;
}

// At opset 8 everything has a batch axis in front, and each row may stop early.
void scan_node(Context& op) {
  const bool is_batched = op.opset() < 9;
  InferredValues inputs = required_inputs(op, is_batched ? 1 : 0, op.input_count());
  const int64_t scanned = op.positive("num_scan_inputs");
  const int64_t states = inputs.size() - scanned;
  if (!op.check(states >= 0, "attribute 'num_scan_inputs' is more than the number of inputs")) return;
  op.check(op.output_count() >= states, "there must be an output for each state");
  const Subgraph body(op, "body", inputs.size(), op.output_count());
  const Integers input_axes = scan_list(op, "scan_input_axes", scanned);
  const Integers output_axes = scan_list(op, "scan_output_axes", op.output_count() - states);
  scan_list(op, is_batched ? "directions" : "scan_input_directions", scanned);
  scan_list(op, "scan_output_directions", op.output_count() - states);

  const bool stops_early = is_batched && op.input(0);
  Expr batch = stops_early ? op.input(0).dims<1>()[0] : Expr();
  Expr length;
  for (int64_t i = 0; i < inputs.size() && op.usable(); ++i) {
    if (is_batched) inputs[i] = unstacked(op, inputs[i], 0, batch, "the batch sizes");
    if (i < states) op.output(i).set_dtype(op.view(inputs[i]).dtype());
    if (i >= states) body.set_input(i, unstacked(op, inputs[i], input_axes[i - states], length, "the scanned axes"));
  }
  if (!op.usable()) return;
  if (!length.known()) length = op.opaque(0, Expr());
  const Relation has_rows = at_least(is_batched ? batch : op.constant(1), 1);
  const Expr whole_rows = length * op.algebra().indicator(has_rows);
  const Expr trips = stops_early || !whole_rows.known() ? op.opaque(0, length) : whole_rows;
  const bool must_run = op.proves(has_rows) && op.proves(at_least(trips, 1));

  const InferredValues initial = inputs.slice(0, states);
  Recurrence recurrence(op, body, initial, 0, 0);
  BodyFate fate = BodyFate::may_run;
  {
    Scope scope(Engine::of(op));
    const bool may_run = scope.assume(has_rows) && scope.assume(at_least(stops_early ? Expr() : length, 1));
    recurrence.start(scope, may_run ? length : op.constant(1));
    recurrence.solve(scope, must_run);
    fate = settle(op, body, scope, may_run, must_run);
  }
  if (fate == BodyFate::fails) op.require({negation(has_rows), equal(trips, 0)}, "its body has an error");
  fate == BodyFate::may_run ? body.runs(is_batched ? trips * batch : trips) : body.never_runs();
  if (fate == BodyFate::may_run) recurrence.conclude(trips);

  const Dims front = is_batched ? op.dims({batch}) : op.dims();
  for (int64_t i = 0; i < op.output_count() && op.usable(); ++i) {
    if (i < states) {
      const InferredValue* state = fate == BodyFate::may_run ? recurrence.final_state(i, trips) : initial[i];
      op.output(i).set(is_batched ? stacked(op, state, 0, front) : state);
    } else if (fate == BodyFate::fails) {
      op.output(i).set(failed_slice(op, body.output(i)));
    } else {
      const InferredValue* slice = recurrence.slice_type(body.output(i), trips);
      op.output(i).set(stacked(op, slice, output_axes[i - states], front + op.dims({length})));
    }
  }
}

constexpr Row looping_rows[] = {
    {"Loop", 1, 10, "M? cond? v_initial+ -> _+", "body:graph", loop_node},
    {"Loop", 11, latest, "M? cond? v_initial* -> _+", "body:graph", loop_node},
    {"Scan", 8, 8, "sequence_lens? initial_state_and_scan_inputs+ -> _+",
     "body:graph num_scan_inputs:int directions:ints", scan_node},
    {"Scan", 9, latest, "initial_state_and_scan_inputs+ -> _+",
     "body:graph num_scan_inputs:int scan_input_axes:ints scan_input_directions:ints scan_output_axes:ints "
     "scan_output_directions:ints",
     scan_node},
};

}  // namespace

constinit const Family looping_rules = family_of<onnx_domain, looping_rows>();

}  // namespace symshape::detail
