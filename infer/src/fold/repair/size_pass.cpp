#include "fold/repair/size_pass.hpp"

#include <algorithm>
#include <cmath>

#include "engine/stored_assumptions.hpp"
#include "fold/repair/lanes.hpp"
#include "symshape/detail/formula_text.hpp"
#include "symshape/detail/tensor_data.hpp"

namespace symshape::detail {
namespace {

/// A bound from here on means "to the end".
constexpr int64_t open_bound = 100'000'000;

/// One pass over the main graph. It notes its guesses and pins.
class SizeMender {
 public:
  SizeMender(FoldData& data, Engine& engine, std::span<const FreedDim> dims, RepairChoices& choices)
      : data_(data), engine_(engine), choices_(choices), old_(engine.results, dims, engine.arena) {}

  Result<Bytes> run(bool writes) {
    const Graph graph = data_.stage->model.graph();
    for (const Value input : graph.inputs()) {
      const std::span<const Expr> dims = dims_of(input);
      for (size_t axis = 0; axis < dims.size(); ++axis) edits_.add_source(dims[axis], input.index(), axis);
      see(dims);
    }
    for (const Node node : graph.nodes()) {
      if (!engine_.stopped()) visit(node);
    }
    for (const Value output : graph.outputs()) check_output(output);
    return edits_.finish(writes && !engine_.stopped());
  }

 private:
  /// A freed axis that some value has.
  struct Seen {
    Expr old;
    Expr size;
    size_t from_end;
  };
  struct Override {
    ValueId id;
    const InferredValue* before;
  };

  const InferredValue* value_of(Value value) const { return value ? engine_.values[value.index()] : nullptr; }
  std::span<const Expr> dims_of(Value value) const {
    return value_of(value) ? value_of(value)->type->dims : std::span<const Expr>();
  }
  uint32_t freed_in(std::span<const Expr> sizes) {
    uint32_t dims = 0;
    for (const Expr size : sizes) dims |= old_.dims_in(size);
    return dims;
  }

  // Empty unless all are known.
  std::span<const Expr> elements_of(Value value) {
    const Contents* contents = value_of(value) ? value_of(value)->contents : nullptr;
    if (!contents || !is_integer(value_of(value)->type->dtype)) return {};
    Vec<Element> elements(arena_, contents->elements);
    if (elements.empty() && contents->unread &&
        !read_integer_elements(engine_.model, *contents->unread, algebra_, elements).ok())
      return {};
    const int32_t count = value_of(value)->type->small_count;
    if (elements.empty() && count > 0) elements.resize(static_cast<size_t>(count), contents->uniform);
    Vec<Expr> integers(arena_);
    for (const Element& element : elements) integers.push_back(algebra_.simplify(element.integer));
    return integers.contains({}) ? std::span<const Expr>() : arena_.copy(integers.view());
  }

  void see(std::span<const Expr> dims) {
    constexpr size_t most_seen = 256;
    for (size_t axis = 0; axis < dims.size() && seen_.size() < most_seen; ++axis) {
      const Seen seen{old_.of(dims[axis]), dims[axis], dims.size() - axis};
      const auto is_same = [&](const Seen& other) {
        return other.size == seen.size && other.from_end == seen.from_end;
      };
      if (old_.is_free(seen.size) && std::ranges::none_of(seen_, is_same)) seen_.push_back(seen);
    }
  }

  void doubt(uint32_t dims, std::string_view why) {
    Text names(arena_);
    old_.append_names(names, dims != 0 ? dims : UINT32_MAX);
    if (!std::exchange(is_in_doubt_, true)) note_pin(data_, names.view(), node_, why);
  }

  void visit(Node node) {
    node_ = node;
    is_in_doubt_ = false;
    uint32_t dims = 0;
    for (const Value input : node.inputs()) dims |= freed_in(dims_of(input));
    const bool has_subgraph = engine_.model.has_subgraph(engine_.model.nodes[node.index()]);
    for_each_inner_use(engine_.model, node.index(), [&](ValueId id) {
      if (id != none) dims |= freed_in(dims_of(data_.stage->model.value(id)));
    });
    const std::string_view op = built_in_name(data_.stage->results(), node);
    if (dims != 0 && has_subgraph) doubt(dims, "has it in a subgraph, where the repair does not look");
    if (dims != 0 && op.empty()) doubt(dims, "has no built-in rule");
    if (node.domain().empty()) mend(op, dims);
    check_numbers(op, dims);

    const Ledger::Mark entries = engine_.ledger.mark();
    const Algebra::Mark facts = algebra_.mark();
    engine_.run_steered(node.index());
    for (const auto [id, before] : overrides_) engine_.values[id] = before;
    overrides_.clear();
    if (!accepts(entries, facts, dims)) {
      engine_.ledger.roll_back(entries);
      algebra_.roll_back(facts);
    }
    for (const Value output : node.outputs()) {
      for (const Expr size : dims_of(output)) {
        if (old_.is_free(size) && old_.of(size).is(1))
          doubt(old_.dims_in(size), "left 1 of it, which may be meant at every size");
      }
      if (is_in_doubt_) recover(output);
      see(dims_of(output));
    }
  }

  // A requirement is judged without itself among the facts.
  bool accepts(const Ledger::Mark& entries, Algebra::Mark facts, uint32_t dims) {
    if (engine_.ledger.error_count() > entries.errors) {
      const std::span<const DiagnosticRecord> errors = engine_.ledger.errors();
      doubt(dims, entries.errors < errors.size() ? errors[entries.errors].text : "fails");
    }
    const std::span<const Condition> conditions = engine_.ledger.conditions_since(entries);
    if (is_in_doubt_ || conditions.empty()) return !is_in_doubt_;
    algebra_.roll_back(facts);
    for (const Condition& condition : conditions) {
      if (!condition.is_requirement() || !old_.pins(condition.clause)) continue;
      Text text(arena_);
      print_clause(text << "requires ", algebra_, condition.clause);
      doubt(old_.dims_in(condition.clause), text.view());
    }
    for (const Condition& condition : conditions) {
      if (!is_in_doubt_ && !condition.clause.empty() && condition.content_branches == 0)
        algebra_.assume(condition.clause);
    }
    return !is_in_doubt_;
  }

  // To find the later pins too, a result gets its old dims, or those of an input that were the same.
  void recover(Value output) {
    const TypeNode* type = output ? data_.stage->results().type_of(output.index()) : nullptr;
    if (!type || !type->has_rank || !type->is_constant) return;
    Vec<Expr> dims(arena_);
    for (const Expr old : type->dims) {
      Expr size = algebra_.constant(old.constant().value_or(0));
      const size_t from_end = type->dims.size() - dims.size();
      for (const Value input : node_.inputs()) {
        const std::span<const Expr> own = dims_of(input);
        if (from_end <= own.size() && !size.is(1) && old_.of(own[own.size() - from_end]) == size)
          size = own[own.size() - from_end];
      }
      dims.push_back(size);
    }
    engine_.values[output.index()] = engine_.make_value(engine_.types.tensor(type->dtype, dims), nullptr);
  }

  void mend(std::string_view op, uint32_t dims) {
    if (op == "Reshape" && dims != 0) mend_reshape(dims);
    if (op == "Flatten" && dims != 0) note_flatten();
    if (op == "Expand") mend_shape(1, dims_of(node_.inputs()[0]));
    if (op == "ConstantOfShape") mend_shape(0, {});
    if (op == "Tile") mend_shape(1, {});
    if (op == "Range") mend_shape(1, {});
    if (op == "Resize") mend_resize();
    if (op == "Split") mend_split();
    if (op == "Slice") mend_slice();
    if (op == "Gather") check_gather();
    if (op == "Pad") check_pad();
    if (op == "Squeeze" && dims != 0 && !node_.inputs()[1] && !node_.attribute("axes"))
      doubt(dims, "has no axes, so it would drop the dim where that is 1");
    if (is_listed(op, " GatherND ScatterND ") && freed_in(dims_of(node_.inputs()[0])) != 0 &&
        freed_in(dims_of(node_.inputs()[1])) == 0)
      doubt(dims, "has indices for the old size");
  }

  // The engine sees the new operand while it infers this node.
  void replace(size_t index, std::span<const Expr> before, std::span<const Expr> after) {
    if (is_in_doubt_ || before.size() != after.size() || same_items(before, after)) return;
    const Value operand = node_.inputs()[index];
    const InferredValue* value = value_of(operand);
    size_t uses = 0;
    for (const Value input : node_.inputs()) uses += input == operand ? 1U : 0U;
    if (uses > 1 || value->type->dtype != DataType::int64 || !edits_.replace(node_, index, before, after))
      return doubt(freed_in(after), "needs a size that the repair cannot write");
    Vec<Element> elements(arena_);
    for (const Expr size : after) elements.push_back({size});
    auto* contents = arena_.make<Contents>();
    if (!contents || !overrides_.push_back({operand.index(), value})) return;
    contents->elements = arena_.copy(elements.view());
    engine_.values[operand.index()] = engine_.make_value(value->type, contents);
  }

  void mend_reshape(uint32_t freed) {
    Vec<Expr> from(arena_);
    for (const Expr size : dims_of(node_.inputs()[0])) from.push_back(algebra_.simplify(size));
    const std::span<const Expr> target = elements_of(node_.inputs()[1]);
    const bool copies = !node_.attribute("allowzero").integer();
    Expr rest = algebra_.constant(1);
    for (const Expr size : from) rest = rest * old_.of(size);
    Vec<Expr> old_dims(arena_);
    for (size_t axis = 0; axis < target.size(); ++axis) {
      const Expr size = old_.of(copies && target[axis].is(0) && axis < from.size() ? from[axis] : target[axis]);
      old_dims.push_back(size);
      if (!size.is(-1)) rest = algebra_.exact_quotient(rest, size);
    }
    std::ranges::replace(old_dims, algebra_.constant(-1), rest);
    // What the model computes from the freed dims needs no guess, unless a baked size stands beside it.
    Vec<Expr> dims(arena_);
    if (target.empty() || !factors_.regroup(from, old_dims, dims)) {
      if (freed_in(target) != freed) doubt(freed, "does not show on which axis it belongs");
      return;
    }
    Vec<Expr> after(arena_);
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      const bool is_copied = copies && target[axis].is(0) && axis < from.size() && from[axis] == dims[axis];
      after.push_back(target[axis].is(-1) || is_copied || old_.is_free(target[axis]) ? target[axis] : dims[axis]);
    }
    replace(1, target, after);
  }

  void note_flatten() {
    const std::span<const Expr> from = dims_of(node_.inputs()[0]);
    const int64_t cut = node_.attribute("axis").integer(1);
    Expr old_dims[] = {algebra_.constant(1), algebra_.constant(1)};
    for (size_t axis = 0; axis < from.size(); ++axis) {
      Expr& size = old_dims[std::cmp_less(axis, cut < 0 ? cut + std::ssize(from) : cut) ? 0 : 1];
      size = size * old_.of(from[axis]);
    }
    Vec<Expr> dims(arena_);
    factors_.regroup(from, old_dims, dims);
  }

  // The freed axis that had this size, by preference one at the same distance from the end, or else the number itself.
  // With `dims`, only one that follows just those. Unknown if there are several.
  Expr equal_axis(Expr number, size_t from_end, uint32_t dims = 0) {
    for (const bool is_in_place : {true, false}) {
      Expr found;
      for (const Seen& seen : seen_) {
        if (seen.old != number || (is_in_place && seen.from_end != from_end)) continue;
        if (dims != 0 && old_.dims_in(seen.size) != dims) continue;
        const Expr size = algebra_.simplify(seen.size);
        if (found.known() && found != size) return {};
        found = size;
      }
      if (found.known()) return found;
    }
    return number;
  }

  Expr free_if_chosen(Expr number, size_t from_end) {
    const Expr size = number.constant() && !number.is(1) ? equal_axis(number, from_end) : number;
    if (size == number || !choices_.frees_equal_numbers.ask()) return number;
    if (!size.known()) doubt(0, "holds a size that several freed axes had");
    return size.known() ? size : number;
  }

  void mend_shape(size_t index, std::span<const Expr> data) {
    const std::span<const Expr> target = elements_of(node_.inputs()[index]);
    Vec<Expr> after(arena_);
    for (const Expr size : target) {
      const size_t from_end = target.size() - after.size();
      const Expr own = from_end <= data.size() ? data[data.size() - from_end] : algebra_.constant(1);
      if (!after.push_back(own.is(1) ? free_if_chosen(size, from_end) : old_.of(own) == size ? own : size)) return;
    }
    replace(index, target, after);
  }

  void mend_resize() {
    const std::span<const Expr> data = dims_of(node_.inputs()[0]);
    const std::span<const Expr> sizes = elements_of(node_.inputs()[3]);
    if (sizes.empty()) return;
    if (sizes.size() != data.size() || node_.attribute("axes")) {
      if (freed_in(data) != 0 && freed_in(sizes) == 0) doubt(freed_in(data), "has sizes that may be the old ones");
      return;
    }
    Vec<Expr> after(arena_);
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      const Expr own = data[axis];
      const size_t from_end = sizes.size() - axis;
      if (!sizes[axis].constant() || own == sizes[axis]) {
        after.push_back(sizes[axis]);
      } else if (old_.of(own) == sizes[axis]) {
        // An image may be brought to a fixed size, which it happened to have.
        after.push_back(axis < 2 || choices_.frees_equal_numbers.ask() ? own : sizes[axis]);
      } else {
        after.push_back(old_.is_free(own) ? resized(own, sizes[axis], from_end)
                                          : free_if_chosen(sizes[axis], from_end));
      }
    }
    replace(3, sizes, after);
  }

  // The size of an earlier axis, as in a decoder that meets its skip connection, or else a multiple.
  Expr resized(Expr own, Expr number, size_t from_end) {
    const Expr size = equal_axis(number, from_end, old_.dims_in(own));
    if (!size.known()) doubt(old_.dims_in(own), "holds a size that several freed axes had");
    if (size != number) return size.known() ? size : number;
    if (!choices_.frees_equal_numbers.ask()) return number;
    return floor_div(own * number, old_.of(own));
  }

  Expr dim_at(int64_t axis) const {
    const std::span<const Expr> dims = dims_of(node_.inputs()[0]);
    const auto index = static_cast<size_t>(axis < 0 ? axis + std::ssize(dims) : axis);
    return index < dims.size() ? dims[index] : Expr();
  }

  // A few tokens at either end keep their number. So does no sample.
  bool is_margin(Expr offset, Expr size) {
    constexpr int64_t least_ratio = 4;
    const int64_t number = offset.constant().value_or(INT64_MAX);
    const int64_t most = (old_.of(size).constant().value_or(0) - 1) / least_ratio;
    return !old_.may_count_samples(size) && number <= most && number >= -most;
  }

  void mend_split() {
    const Expr size = dim_at(node_.attribute("axis").integer());
    const std::span<const Expr> lengths = elements_of(node_.inputs()[1]);
    if (!old_.is_free(size) || lengths.empty() || freed_in(lengths) != 0) return;
    Vec<Expr> after(arena_, lengths);
    if (std::ranges::count(lengths, lengths[0]) == std::ssize(lengths)) {
      std::ranges::fill(after, floor_div(size, std::ssize(lengths)));
    } else if (std::ranges::count_if(lengths, [&](Expr length) { return !is_margin(length, size); }) == 1) {
      for (Expr& length : after) length = is_margin(length, size) ? length : size - old_.of(size) + length;
    }
    replace(1, lengths, after);
  }

  std::span<const Expr> bounds_of(std::string_view name, size_t input) {
    Vec<Expr> bounds(arena_, elements_of(node_.inputs()[input]));
    for (const int64_t number : node_.attribute(name).integers()) bounds.push_back(algebra_.constant(number));
    return arena_.copy(bounds.view());
  }

  void mend_slice() {
    const std::span<const Expr> data = dims_of(node_.inputs()[0]);
    const std::span<const Expr> starts = bounds_of("starts", 1);
    const std::span<const Expr> ends = bounds_of("ends", 2);
    const std::span<const Expr> axes = bounds_of("axes", 3);
    Vec<Expr> after(arena_, ends);
    for (size_t axis = 0; axis < data.size() && starts.size() == after.size(); ++axis) {
      const std::optional<size_t> bound = bound_on_axis(axes, after.size(), axis, data.size());
      if (!bound) continue;
      const Expr size = data[axis];
      Expr& end = after[*bound];
      if (!old_.is_free(size)) {
        if (starts[*bound].is(0) && end != size) end = free_if_chosen(end, data.size() - axis);
        continue;
      }
      if (end.constant() && end == old_.of(size)) end = algebra_.constant(INT64_MAX);
      for (const Expr place : {starts[*bound], end}) {
        const int64_t number = place.constant().value_or(0);
        if (number != 0 && number < open_bound && number > -open_bound && !is_margin(place, size))
          doubt(old_.dims_in(size), "has a bound that may come from the old size");
      }
    }
    if (node_.inputs()[2]) return replace(2, ends, after);
    if (!same_items(ends, after.view())) doubt(freed_in(data), "has a bound that may come from the old size");
  }

  void check_gather() {
    const Expr size = dim_at(node_.attribute("axis").integer());
    const Value indices = node_.inputs()[1];
    if (!old_.is_free(size) || freed_in(dims_of(indices)) != 0) return;
    const std::span<const Expr> picks = elements_of(indices);
    const Node maker = indices.producer();
    const bool is_baked = indices.initializer() || (maker && data_.stage->inference.role_of(maker) != Role::compute);
    const auto is_sound = [&](Expr pick) { return !pick.constant() || is_margin(pick, size); };
    // Where axes were merged, an index that is computed from contents holds their old strides.
    if (picks.empty() ? is_baked || !algebra_.as_symbol(size) : !std::ranges::all_of(picks, is_sound))
      doubt(old_.dims_in(size), "has indices that may come from the old size");
  }

  // Unknown unless the value is one number, of any type.
  Expr whole_number_in(Value value) {
    if (!value_of(value) || value_of(value)->type->small_count != 1) return {};
    if (const std::span<const Expr> elements = elements_of(value); !elements.empty()) return elements[0];
    const TensorRecord* tensor = constant_of(engine_.model, value.index());
    double number = 0;
    if (!tensor || !read_reals(engine_.model, *tensor, arena_, {&number, 1}).ok()) return {};
    const bool is_whole = std::abs(number) < open_bound && std::floor(number) == number;
    return is_whole ? algebra_.constant(static_cast<int64_t>(number)) : Expr();
  }

  // A size that is used as a number, as the divisor of a mean is, contradicts nothing when it is stale.
  void check_numbers(std::string_view op, uint32_t dims) {
    const auto check = [&](Expr number) {
      const Seen* seen = std::ranges::find(seen_, number, &Seen::old);
      if (seen != seen_.end() && number.constant() > 1)
        doubt(old_.dims_in(seen->size), "computes with a number that may be the old size");
    };
    if (op == "Div") check(whole_number_in(node_.inputs()[1]));
    const bool takes_axes = starts_with(op, "Reduce") || is_listed(op, " CumSum Squeeze Unsqueeze ");
    if (dims == 0 || takes_axes || is_listed(op, " Expand Gather Pad Reshape Resize Slice Split Tile ")) return;
    for (const Value input : node_.inputs()) {
      if (elements_of(input).size() == 1) check(whole_number_in(input));
    }
  }

  void check_output(Value output) {
    node_ = output.producer();
    is_in_doubt_ = false;
    if (output.initializer() || (node_ && data_.stage->inference.role_of(node_) == Role::constant)) {
      Text why(arena_);
      doubt(0, (why << "gives the constant output '" << abridged(output.name()) << "', which may follow it").view());
    }
  }

  // Padding at the end up to a multiple, or for a stride, differs from size to size.
  void check_pad() {
    const std::span<const Expr> data = dims_of(node_.inputs()[0]);
    const std::span<const Expr> pads = bounds_of("pads", 1);
    const size_t count = pads.size() / 2;
    for (size_t axis = 0; axis < data.size(); ++axis) {
      const std::optional<size_t> at = bound_on_axis(elements_of(node_.inputs()[3]), count, axis, data.size());
      if (!at || !old_.is_free(data[axis]) || !pads[*at + count].constant()) continue;
      if (pads[*at + count].constant() > pads[*at].constant())
        doubt(old_.dims_in(data[axis]), "pads by an amount that may come from the old size");
    }
  }

  FoldData& data_;
  Engine& engine_;
  Arena& arena_ = engine_.arena;
  Algebra& algebra_ = engine_.algebra;
  RepairChoices& choices_;
  OldSizes old_;
  AxisFactors factors_{old_, algebra_, arena_, choices_.frees_last_part};
  RepairEdits edits_{data_, algebra_, arena_};
  Vec<Seen> seen_{arena_};
  Vec<Override> overrides_{arena_};
  Node node_;
  bool is_in_doubt_ = false;  // of that node
};

}  // namespace

Result<Bytes> run_size_pass(FoldData& data, const Options& options, std::span<const FreedDim> dims,
                            RepairChoices& choices, bool writes) {
  Budgets budgets;
  budgets.terms = options.limits.formula_terms;
  budgets.weight = options.limits.formula_size;
  Results results(data.stage->results().arena.remaining(), data.stage->model.data(), budgets);
  Engine engine(results, options);
  StoredAssumptions stored(engine);
  if (const Status status = stored.adopt(); !status.ok()) return status;
  if (const Status status = engine.start_steered(); !status.ok()) return status;
  Result<Bytes> bytes = SizeMender(data, engine, dims, choices).run(writes);
  if (const Status status = engine.status(); !status.ok()) return status;
  return bytes;
}

}  // namespace symshape::detail
