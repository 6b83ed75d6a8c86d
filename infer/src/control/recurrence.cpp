#include "control/recurrence.hpp"

#include "control/series.hpp"
#include "rules/members.hpp"

namespace symshape::detail {
namespace {

// A loop and those inside it get this many passes in all before it starts from what changed earlier.
constexpr uint32_t careful_passes = 32;
// After this many passes in a row every number is taken to change, or a chain of N would take N passes.
constexpr uint32_t patient_passes = 10;
constexpr int64_t most_unrolled_trips = 64;
constexpr int64_t most_unrolled_numbers = 16;
constexpr int64_t most_unrolled_requirements = 256;  // over all trips
constexpr int64_t most_restated_requirements = 64;
constexpr int most_followed_nodes = 32;

bool is_unwrapped(const TypeNode& state, const TypeNode& result) {
  return state.kind == TypeKind::optional && result.kind != TypeKind::optional && result.kind != TypeKind::unknown;
}

}  // namespace

Recurrence::Recurrence(Context& op, const Subgraph& body, const InferredValues& initial, int64_t first_input,
                       int64_t first_output)
    : op_(op),
      algebra_(op.algebra()),
      body_(body),
      initial_(initial),
      first_input_(first_input),
      first_output_(first_output),
      own_nest_{HashTable<LoopHistory*>(op.arena())},
      states_(op.list<State>()),
      requirements_(op.list<Condition>()) {
  Engine& engine = Engine::of(op);
  if (!engine.loop_nest) {
    engine.loop_nest = &own_nest_;
    return;
  }
  const uint64_t hash = mix(0, uint64_t{body.id()});
  if (const auto* found =
          engine.loop_nest->histories.find(hash, [&](const LoopHistory* h) { return h->body == body.id(); })) {
    history_ = *found;
  } else if (LoopHistory* made = engine.arena.make<LoopHistory>(body.id())) {
    engine.loop_nest->histories.insert(hash, history_ = made);
  }
}

Recurrence::~Recurrence() {
  if (Engine::of(op_).loop_nest == &own_nest_) Engine::of(op_).loop_nest = nullptr;
}

bool Recurrence::is_hurried() const { return history_->passes >= careful_passes; }

bool Recurrence::may_sum() const { return algebra_.as_symbol(iteration_) == first_inner_ && !is_hurried(); }

bool Recurrence::is_invariant(Expr expr) const { return expr.known() && !algebra_.mentions_since(expr, first_inner_); }

Expr Recurrence::at(Expr expr, Operand iteration) const {
  if (!expr.known() || is_invariant(expr)) return expr;
  // The iteration number is the first symbol of the scope.
  if (algebra_.as_symbol(iteration_) != first_inner_ || algebra_.mentions_since(expr, first_inner_ + 1)) return {};
  return algebra_.substitute(expr, first_inner_, algebra_.expr(iteration));
}

CauseId Recurrence::cause_of_change() {
  if (cause_of_change_ == none) {
    cause_of_change_ = op_.add_cause(Reason::control_flow, "changes from one iteration to the next");
  }
  return cause_of_change_;
}

Expr Recurrence::start(const Scope& scope, Expr most_trips) {
  first_inner_ = scope.first_symbol();
  iteration_ = op_.opaque(cause_of_change(), op_.constant(0), most_trips - 1);
  most_trips_ = most_trips;
  next_bit_ = 0;
  states_.resize(0);
  states_.resize(initial_.size());
  for (int64_t i = 0; i < states_.size(); ++i) reset(states_[i], initial_[i]);
  return iteration_;
}

void Recurrence::reset(State& state, const InferredValue* initial) {
  const Dims numbers = numbers_of(op_, initial, *initial->type);
  state.initial = initial;
  state.form = initial->type;
  state.cause = cause_of_type(initial);
  state.numbers = op_.arena().make_array<Number>(numbers.view().size());
  int64_t place = 0;
  for (Number& number : state.numbers) {
    const Expr value = numbers[place];
    number = {value, value, {}, value.known() ? Stage::constant : Stage::arbitrary, uint64_t{1} << next_bit_++ % 64};
    if (is_hurried() && (history_->changing & number.bit)) weaken(state, place, false);
    ++place;
  }
}

void Recurrence::solve(const Scope& scope, bool must_run) {
  Engine& engine = Engine::of(op_);
  // A guess shapes the scan outputs, but can be checked only where the body surely runs.
  const bool guesses = engine.options.auto_merge;
  for (uint32_t passes = 1;; ++passes) {
    for (int64_t i = 0; i < states_.size(); ++i) {
      State& state = states_[i];
      Dims numbers = op_.dims();
      CauseId cause = state.cause;
      for (const Number& number : state.numbers) {
        if (passes == patient_passes) weaken(state, &number - state.numbers.data(), false);
        if (cause == none && number.current != number.initial) cause = cause_of_change();
        numbers.push_back(number.current);
      }
      body_.set_input(first_input_ + i, value_from_numbers(op_, numbers, state.form, cause));
    }
    Scope pass(engine);
    const uint32_t earlier_passes = engine.loop_nest->passes++;
    engine.options.auto_merge = guesses && must_run;
    const bool has_run = body_.run();
    engine.options.auto_merge = guesses;
    if (!has_run || pass.failed()) return;
    history_->passes += engine.loop_nest->passes - earlier_passes;
    bool holds = true;
    for (int64_t i = 0; i < states_.size(); ++i) holds = advance(states_[i], body_.output(first_output_ + i)) && holds;
    if (holds) break;
    pass.discard();
  }

  generalize_bounds(scope);
  requirements_.resize(0);
  for (const Condition& record : scope.conditions()) {
    bool varies = false;
    for (const Relation& relation : record.clause) varies = varies || !is_invariant(relation.value);
    if (varies && scope.binds_outside(record) && requirements_.size() < most_restated_requirements) {
      requirements_.push_back(record);
    }
  }
}

// Nobody can check `i + 1 <= 8388607`, so a bound for exact rounding is stated for the worst iteration.
void Recurrence::generalize_bounds(const Scope& scope) {
  for (const Condition& record : scope.conditions()) {
    if (record.assumed_as != Assumption::Kind::exact_float || is_invariant(record.claim()[0].value)) continue;
    const Expr margin = algebra_.lower_bound(record.claim()[0].value, first_inner_);
    if (margin.known() && !op_.proves(less(margin, 0)))
      Engine::of(op_).ledger.replace_claim(record, at_least(margin, 0));
  }
}

// Whether the body's result is what the hypotheses say of the next iteration. If not, it weakens them.
bool Recurrence::advance(State& state, const InferredValue* result) {
  bool holds = true;
  if (!state.is_realigned && !length_of(result).is(0)) {
    const InferredValue* initial = aligned(op_, state.initial, without_symbols_since(op_, result->type, first_inner_));
    holds = initial->type == state.initial->type;
    state.is_realigned = !holds;
    if (!holds) reset(state, initial);
  }
  const InferredValue* next = aligned(op_, result, state.form);
  const TypeNode* form = common_type(op_, state.form, next->type);
  if (state.cause == none) state.cause = cause_of_type(next);
  if (innermost(*state.form).has_rank && !innermost(*form).has_rank) {
    holds = false;
    if (innermost(*next->type).has_rank) {
      state.cause = op_.add_cause(Reason::undecided, "its rank changes from one iteration to the next");
    }
  }
  state.form = form;
  const Dims numbers = numbers_of(op_, next, *form);
  if (numbers.view().size() < state.numbers.size()) {
    holds = false;
    state.numbers = state.numbers.first(numbers.view().size());
  }

  int64_t place = 0;
  for (Number& number : state.numbers) {
    number.next = numbers[place];
    if (number.stage != Stage::arbitrary && !runs_once() && !is_inductive(number)) {
      holds = false;
      history_->changing |= number.bit;
      weaken(state, place, !is_hurried());
    }
    ++place;
  }
  return holds;
}

bool Recurrence::is_inductive(Number& number) {
  const Expr expected = at(number.current, iteration_ + 1);
  if (!expected.known() || !number.next.known()) return false;
  number.differs_at_end = expected != number.next && !op_.proves(equal(expected, number.next));
  if (!number.differs_at_end) return true;
  // An offset that moves on by each chunk's size is 8*i, even if the last chunk is shorter.
  if (number.stage != Stage::formula || !most_trips_.known()) return false;
  const Supposition goes_on(algebra_, {at_least(most_trips_, 2), less(iteration_ + 1, most_trips_)});
  return op_.proves(equal(expected, number.next));
}

// The formula, for runs that may have a second iteration.
Expr Recurrence::when_repeated(Expr expr) const {
  if (expr.constant()) return expr;
  const Supposition repeats(algebra_, {at_least(most_trips_, 2)});
  return algebra_.simplify(expr);
}

// First a steady step, and then what the body made of the last guess: under 4*i a cache that keeps 10 rows becomes
// min(4*i + 4, 10), which suggests min(4*i, 10). Any guess will do that is right for the first iteration.
Expr Recurrence::guess_for(const Number& number, bool has_symbol) const {
  if (number.stage == Stage::constant && is_invariant(number.next))
    return number.initial + when_repeated(number.next - number.initial) * iteration_;
  // After a step that is a formula, Series finds a shorter form.
  const bool has_plain_step = !has_symbol || (at(number.current, 1) - number.initial).constant();
  if (number.stage == Stage::refined || (number.stage == Stage::formula && !has_plain_step)) return {};
  const Expr earlier = at(number.next, iteration_ - 1);
  return earlier.known() ? algebra_.select(algebra_.indicator(greater(iteration_, 0)), earlier, number.initial)
                         : Expr();
}

void Recurrence::weaken(State& state, int64_t place, bool may_guess) {
  Number& number = state.numbers[static_cast<size_t>(place)];
  if (number.stage == Stage::arbitrary) return;
  const bool has_symbol = is_size(*state.form, place);
  const Expr guess = may_guess && (has_symbol || !state.form->is_container()) ? guess_for(number, has_symbol) : Expr();
  const bool is_guessed = guess.known() && !is_invariant(guess);
  number.stage = !is_guessed ? Stage::arbitrary : number.stage == Stage::constant ? Stage::formula : Stage::refined;
  number.current = is_guessed ? guess : has_symbol ? op_.opaque(cause_of_change(), {}, {}) : Expr();
}

Expr Recurrence::at_moment(Expr expr, const Moment& moment) const {
  for (const Binding& binding : moment.bindings) expr = algebra_.substitute(expr, binding.symbol, binding.value);
  return at(expr, moment.iteration);
}

void Recurrence::restate(const Condition& record, const Moment& moment) {
  Vec<Relation> clause(op_.arena());
  for (const Relation& relation : record.clause) {
    const Expr value = at_moment(relation.value, moment);
    if (!value.known()) return;
    clause.push_back({value, relation.kind});
  }
  if (!moment.iteration.is_closed() || !op_.usable() || Engine::of(op_).require(record.node, clause)) return;
  describe_node(op_.fail(Diagnostic::Kind::sizes) << "in iteration " << moment.iteration << ", the sizes do not suit ",
                op_.model(), record.node);
}

void Recurrence::conclude(Expr trips) {
  for (const Condition& record : requirements_) {
    for (const Expr iteration : {op_.constant(0), trips - 1}) restate(record, {iteration, {}});
  }
  if (const int64_t count = trips.constant().value_or(INT64_MAX); count <= most_unrolled_trips) unroll(count);
}

// Follows the arbitrary numbers from one iteration to the next, and requires of each what the body does.
void Recurrence::unroll(int64_t trips) {
  List<Binding> bindings = op_.list<Binding>();
  for (const State& state : states_) {
    for (Number& number : state.numbers) {
      const std::optional<SymbolId> symbol = algebra_.as_symbol(number.current);
      if (number.stage != Stage::arbitrary || !symbol || bindings.size() == most_unrolled_numbers) continue;
      bindings.push_back({*symbol, number.initial, &number});
    }
  }
  const bool restates = trips * requirements_.size() <= most_unrolled_requirements;
  for (int64_t i = 0; i < trips && op_.usable(); ++i) {
    const Moment moment{op_.constant(i), bindings.view()};
    for (int64_t k = 0; restates && k < requirements_.size(); ++k) restate(requirements_[k], moment);
    for (const Binding& binding : bindings) binding.number->last = at_moment(binding.number->next, moment);
    for (Binding& binding : bindings) binding.value = binding.number->last;
  }
}

Expr Recurrence::final_number(const Number& number, bool is_size, Expr trips, CauseId cause) {
  // A hypothesis may have been simplified by facts that hold only if the body runs.
  if (!runs_once() && !number.differs_at_end && number.initial.known() && at(number.current, 0) == number.initial)
    return at(number.current, trips);
  const Expr step = number.next - number.current;
  if (is_invariant(step)) return number.initial + step * trips;
  if (const Expr last = at(number.next, trips - 1); last.known()) {
    if (op_.proves(at_least(trips, 1))) return last;
    if (number.initial.known()) return algebra_.select(algebra_.indicator(at_least(trips, 1)), last, number.initial);
  }
  const std::optional<SymbolId> symbol = algebra_.as_symbol(number.current);
  if (number.stage == Stage::arbitrary && symbol && may_sum()) {
    const Expr last = Series(algebra_, first_inner_, trips).last_size(number.initial, *symbol, number.next);
    if (last.known()) return last;
  }
  if (number.last.known()) return number.last;
  if (!is_size || !number.next.known()) return {};

  Expr low = algebra_.lower_bound(number.next, first_inner_);
  Expr high = algebra_.upper_bound(number.next, first_inner_);
  if (!op_.proves(at_least(trips, 1))) {
    low = min(low, number.initial);
    high = max(high, number.initial);
  }
  if (op_.proves(at_least(step, 0))) low = number.initial;
  if (op_.proves(at_most(step, 0))) high = number.initial;
  if (!high.known()) high = number.initial + algebra_.upper_bound(step, first_inner_) * trips;
  return op_.opaque(cause == none ? cause_of_change() : cause, low, high);
}

const InferredValue* Recurrence::final_state(int64_t index, Expr trips) {
  const State& state = states_[index];
  const InferredValue* result = body_.output(first_output_ + index);
  const bool has_run = op_.proves(at_least(trips, 1));
  const bool was_wrapped = is_unwrapped(*state.form, *result->type);
  Dims numbers = op_.dims();
  const TypeNode* form = state.form;
  if (has_run && (was_wrapped || (result->type->has_rank && !form->has_rank))) {
    // Only the last iteration's result counts.
    form = result->type;
    for (const Expr next : numbers_of(op_, result, *form)) {
      numbers.push_back(final_number({{}, {}, next}, is_size(*form, numbers.size()), trips, state.cause));
    }
    return value_from_numbers(op_, numbers, form, state.cause);
  }
  // The initial numbers were read under the facts of a body that runs. After no trips, they are what they are out here.
  const Dims given = numbers_of(op_, state.initial, *form);
  for (const Number& number : state.numbers) {
    const Expr initial = given[numbers.size()];
    const Expr last = final_number(number, is_size(*form, numbers.size()), trips, state.cause);
    const bool holds_anyway = has_run || !last.known() || !initial.known() || !number.initial.known() ||
                              op_.proves(equal(initial, number.initial));
    const Expr chosen = holds_anyway ? last : algebra_.select(algebra_.indicator(at_least(trips, 1)), last, initial);
    const bool needs_symbol = last.known() && !chosen.known() && is_size(*form, numbers.size());
    if (is_size(*form, numbers.size())) op_.require_at_least(chosen, 0, "a size after the last iteration");
    numbers.push_back(needs_symbol ? op_.opaque(cause_of_change(), {}, {}) : chosen);
  }
  return as_returned(index, with_pieces(index, value_from_numbers(op_, numbers, form, state.cause), trips));
}

// Members that the body only adds, and that differ on one axis, are the pieces of a tensor.
const InferredValue* Recurrence::with_pieces(int64_t index, const InferredValue* sequence, Expr trips) {
  const int64_t axis = sequence->type->kind == TypeKind::sequence ? varying_axis(*sequence->type->element) : -1;
  if (axis < 0 || !may_sum()) return sequence;
  const Engine& engine = Engine::of(op_);
  const ModelData& model = engine.model;
  Expr added = op_.constant(0);
  int64_t count = 0;
  bool is_in_order = true;
  ValueId id = body_.output_id(first_output_ + index);
  for (int nodes = 0; id != body_.input_id(first_input_ + index); ++nodes) {
    if (id == none || model.values[id].producer == none || nodes == most_followed_nodes) return sequence;
    const NodeRecord& node = model.nodes[model.values[id].producer];
    const OperatorRecord& kind = model.operators[node.op];
    const std::span<const ValueId> inputs = model.inputs_of(node);
    const bool inserts = kind.name == "SequenceInsert" && inputs.size() >= 2 && inputs[1] != none;
    if (kind.domain != onnx_domain || inputs.empty() || (!inserts && kind.name != "Identity")) return sequence;
    if (inserts) {
      added = added + size_along(engine.values[inputs[1]], axis);
      is_in_order = is_in_order && (inputs.size() == 2 || inputs[2] == none);
      ++count;
    }
    id = inputs[0];
  }
  const Expr total = total_along(op_, initial_[index], axis) + Series(algebra_, first_inner_, trips).sum(added);
  if (!total.known()) return sequence;
  const Expr each = when_repeated(at(added, 0));
  const bool is_even = is_in_order && count == 1 && length_of(initial_[index]).is(0) && op_.proves(at_least(each, 1)) &&
                       op_.proves(equal(added, min(each, total - each * iteration_)));
  const Contents contents{.length = length_of(sequence),
                          .pieces = op_.arena().make<Pieces>(axis, total, is_even ? each : Expr())};
  return sequence_of(op_, sequence->type->element, contents, sequence->cause);
}

const InferredValue* Recurrence::as_returned(int64_t index, const InferredValue* state) const {
  if (!is_unwrapped(*state->type, *body_.output(first_output_ + index)->type)) return state;
  return op_.make_value(state->type->element, nullptr, state->cause);
}

const InferredValue* Recurrence::slice_type(const InferredValue* slice, Expr trips, bool counts_alone) {
  if (slice->type->is_container())
    op_.fail(Diagnostic::Kind::type) << "a scan output must be a tensor, but is " << *slice->type;
  const auto require_same = [&](Expr size, Expr beside) {
    op_.require({at_most(trips, 1), equal(beside, 0), equal(at(size, 0), at(size, trips - 1))},
                "a scan output must keep its shape");
  };
  Dims fixed = op_.dims();
  Dims changing = op_.dims();
  for (const Expr dim : slice->type->dims) (is_invariant(dim) ? fixed : changing).push_back(dim);
  if (!counts_alone) {
    for (const Expr dim : changing) require_same(dim, op_.constant(1));
  } else if (!changing.empty()) {
    require_same(op_.product(changing), op_.product(fixed));
  }
  const CauseId cause = cause_of_type(slice);
  const bool has_run = op_.proves(at_least(trips, 1));
  const TypeNode* type = op_.types().with_dims(slice->type, [&](Expr dim, size_t) {
    // The first slice gives the shape. Without one, the body's requirements do not keep that from being negative.
    const Expr first = at(dim, 0);
    if (first.known()) return has_run ? first : max(first, 0);
    const Expr high = has_run ? algebra_.upper_bound(dim, first_inner_) : Expr();
    return op_.opaque(cause == none ? cause_of_change() : cause, {}, high);
  });
  return op_.make_value(type, nullptr, cause);
}

}  // namespace symshape::detail
