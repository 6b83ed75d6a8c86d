#include "rules/runs.hpp"

#include "context/reals.hpp"

namespace symshape::detail {
namespace {

constexpr int64_t most_runs = 4;
// A Range of floats adds its step again and again, which is exact this far.
constexpr int64_t largest_real_in_runs = int64_t{1} << 23;

Expr whole_element(Context& op, Element element) {
  return element.real ? whole_number(op, *element.real) : element.integer;
}

List<Run> runs_of_elements(Context& op, const Elements& elements) {
  List<Run> runs = op.list<Run>();
  const auto at = [&](int64_t place) { return whole_element(op, elements[place]); };
  for (int64_t place = 0; place < elements.size();) {
    const Expr step = place + 1 < elements.size() ? at(place + 1) - at(place) : op.constant(0);
    const Expr base = at(place) - step * place;
    if (!base.known() || runs.size() == most_runs) return op.list<Run>();
    ++place;
    while (place < elements.size() && at(place) == base + step * place) ++place;
    runs.push_back({base, step, op.constant(place)});
  }
  return runs;
}

// It reads no large constant.
List<Run> runs_of(Context& op, const Input& input) {
  List<Run> runs(op.arena(), stored_runs(input));
  if (!runs.empty() || !input || !input.value()->contents || !can_hold_runs(input.dtype())) return runs;
  if (const Expr same = whole_element(op, input.uniform()); same.known()) {
    runs.push_back({same, op.constant(0), {}});
    return runs;
  }
  const bool has_elements = input.is_small() || (is_real(input.dtype()) && !input.value()->contents->elements.empty());
  return has_elements ? runs_of_elements(op, input.elements()) : runs;
}

}  // namespace

bool can_hold_runs(DataType dtype) {
  using enum DataType;
  return dtype == int64 || dtype == int32 || dtype == float32 || dtype == float64;
}

void set_runs(Context& op, const Output& output, std::span<const Run> runs, Expr count) {
  if (runs.empty() || std::ssize(runs) > most_runs) return;
  for (const Run& run : runs) {
    if (!run.base.known() || !run.step.known() || (!run.end.known() && &run != &runs.back())) return;
  }
  if (output.is_small()) {
    Elements elements = op.list<Element>();
    for (int64_t place = 0; place < count.constant().value_or(0); ++place)
      elements.push_back(element_in_runs(op, runs, op.constant(place), output.dtype()));
    output.set_elements(elements);
    return;
  }
  Extent extent;
  if (const Run& run = runs[0]; runs.size() == 1 && is_integer(output.dtype())) {
    const Expr last = run.base + run.step * (count - 1);
    if (op.proves(at_least(run.step, 0))) {
      extent = {run.base, last};
    } else if (op.proves(less(run.step, 0))) {
      extent = {last, run.base};
    }
  }
  output.set_contents({.extent = extent, .runs = op.arena().copy(runs)});
}

Element element_in_runs(Context& op, std::span<const Run> runs, Expr place, DataType dtype) {
  Algebra& algebra = op.algebra();
  Expr whole;
  for (size_t i = runs.size(); i-- > 0;) {
    const Expr own = algebra.simplify(runs[i].base + runs[i].step * place);
    whole = i + 1 == runs.size() ? own : algebra.select(algebra.indicator(less(place, runs[i].end)), own, whole);
  }
  if (is_integer(dtype)) return {whole};
  const int64_t number = whole.constant().value_or(0);
  if (!whole.known() || number > largest_real_in_runs || number < -largest_real_in_runs) return {};
  return real_from_integer(op, whole, dtype);
}

bool cut_runs(Context& op, const Input& data, const Output& output, Expr start, Expr step, Expr count) {
  if (stored_runs(data).empty() && (output.is_small() || data.uniform().known())) return false;
  const List<Run> runs = runs_of(op, data);
  if (runs.empty() || (runs.size() > 1 && !op.proves(greater(step, 0)))) return false;
  List<Run> kept = op.list<Run>();
  for (int64_t i = 0; i < runs.size(); ++i) {
    const Run run = runs[i];
    const Expr end = i + 1 < runs.size() ? ceil_div(run.end - start, step) : Expr();
    if (!op.proves(at_most(end, 0))) kept.push_back({run.base + run.step * start, run.step * step, end});
  }
  set_runs(op, output, kept.view(), count);
  return true;
}

void join_runs(Context& op) {
  if (op.input_count() > most_runs) return;
  List<Run> joined = op.list<Run>();
  Expr offset = op.constant(0);
  for (int64_t i = 0; i < op.input_count(); ++i) {
    const List<Run> runs = runs_of(op, op.input(i));
    if (runs.empty()) return;
    const Expr count = op.input(i).count();
    for (int64_t j = 0; j < runs.size(); ++j) {
      const Run run = runs[j];
      const Expr end = j + 1 < runs.size() ? min(run.end, count) : count;
      joined.push_back({run.base - run.step * offset, run.step, offset + end});
    }
    offset = offset + count;
  }
  set_runs(op, op.output(0), joined.view(), offset);
}

}  // namespace symshape::detail
