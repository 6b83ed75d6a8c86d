#include "control/loop_condition.hpp"

#include "context/float_constants.hpp"
#include "context/reals.hpp"

namespace symshape::detail {
namespace {

constexpr int most_condition_nodes = 32;
constexpr int most_fraction_bits = 40;

// Follows a condition back to the comparisons that it is made of, since a formula does not give up its parts.
class ConditionReader {
 public:
  ConditionReader(Context& op, const Recurrence& recurrence, TripBound& bound)
      : op_(op), model_(op.model()), recurrence_(recurrence), bound_(bound) {}

  // The loop goes on only while this value is `wanted`.
  void read(ValueId id, bool wanted) {
    const Expr value = wanted ? number(id) : 1 - number(id);
    if (op_.proves(unequal(value, 0))) return;
    if (op_.proves(equal(value, 0))) {
      bound_.most = op_.constant(1);
    } else if (recurrence_.is_invariant(value) && bound_.most.known()) {
      bound_.most = op_.algebra().select(value, bound_.most, op_.constant(1));
    } else if (id == none || model_.values[id].producer == none || nodes_left_-- <= 0 ||
               !read_node(model_.nodes[model_.values[id].producer], wanted, value.known())) {
      bound_.is_exact = false;
    }
  }

 private:
  Input view(ValueId id) const { return op_.view(id == none ? nullptr : Engine::of(op_).values[id]); }

  Expr number(ValueId id) const {
    const Input value = view(id);
    return value.has_elements() && value.count().is(1) ? value.scalar() : Expr();
  }

  // A float that no rounding has touched, as a ratio. Its parts are unknown if it is no such one.
  Real exact_ratio(ValueId id) const {
    const Input value = view(id);
    const Real* real = value.has_elements() && value.count().is(1) ? value.element().real : nullptr;
    if (!real || !real->is_exact() || real->spread > 0) return {};
    if (real->is_symbolic()) return *real;
    const std::optional<Fraction> fraction = exact_fraction(real->constant, most_fraction_bits);
    return fraction ? Real{0, op_.constant(fraction->numerator), op_.constant(fraction->denominator)} : Real();
  }

  // An integer that has the sign of a - b.
  Expr excess_of(ValueId a, ValueId b) const {
    if (!is_real(view(a).dtype())) return number(a) - number(b);
    const Real x = exact_ratio(a);
    const Real y = exact_ratio(b);
    return x.numerator * y.denominator - y.numerator * x.denominator;
  }

  bool read_node(const NodeRecord& node, bool wanted, bool has_formula) {
    const OperatorRecord& kind = model_.operators[node.op];
    const std::span<const ValueId> inputs = model_.inputs_of(node);
    if (kind.domain != onnx_domain || inputs.empty()) return false;
    const std::string_view name = kind.name;
    if (name == "Identity" || name == "Cast" || name == "Squeeze" || name == "Unsqueeze" || name == "Not") {
      if (view(inputs[0]).dtype() != DataType::boolean) return false;
      read(inputs[0], name == "Not" ? !wanted : wanted);
      return true;
    }
    if (inputs.size() != 2) return false;
    if (name == (wanted ? "And" : "Or")) {
      for (const ValueId input : inputs) read(input, wanted);
      return true;
    }
    // A comparison of floats that has a formula has also listed the bounds under which they are exact.
    if (is_real(view(inputs[0]).dtype()) && !has_formula) return false;
    const Expr excess = excess_of(inputs[0], inputs[1]);
    if (name == "Equal") return !wanted && (runs_until_zero(excess) || runs_until_zero(-excess));
    const Expr margin = name == "Less"             ? -excess - 1
                        : name == "LessOrEqual"    ? -excess
                        : name == "Greater"        ? excess - 1
                        : name == "GreaterOrEqual" ? excess
                                                   : Expr();
    return runs_while_nonnegative(wanted ? margin : -margin - 1);
  }

  // By how much the margin falls in each iteration. Unknown unless that is steady.
  Expr fall_of(Expr margin) const {
    const Expr first = recurrence_.at(margin, 0);
    const Expr fall = first - recurrence_.at(margin, 1);
    return op_.proves(equal(margin, first - fall * recurrence_.iteration())) ? fall : Expr();
  }

  bool runs_while_nonnegative(Expr margin) {
    const Expr fall = fall_of(margin);
    if (!op_.proves(at_least(fall, 1))) return false;
    const Expr trips = max(floor_div(recurrence_.at(margin, 0), fall) + 2, 1);
    const Expr most = bound_.most.known() ? min(bound_.most, trips) : trips;
    if (most.known()) bound_.most = most;
    return most.known();
  }

  bool runs_until_zero(Expr distance) {
    return fall_of(distance).is(1) && op_.proves(at_least(recurrence_.at(distance, 0), 0)) &&
           runs_while_nonnegative(distance - 1);
  }

  Context& op_;
  const ModelData& model_;
  const Recurrence& recurrence_;
  TripBound& bound_;
  int nodes_left_ = most_condition_nodes;
};

}  // namespace

void apply_condition(Context& op, const Recurrence& recurrence, ValueId condition, TripBound& bound) {
  ConditionReader(op, recurrence, bound).read(condition, true);
}

}  // namespace symshape::detail
