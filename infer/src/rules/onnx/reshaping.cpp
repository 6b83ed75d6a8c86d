// Operators that keep a tensor's elements and arrange or repeat them.
#include "context/element_math.hpp"
#include "rules/common.hpp"

namespace symshape::detail {
namespace {

// The product of `above` over the product of `below`. Cancelling factor by factor keeps the formulas small.
Expr cancelled_quotient(Context& op, Dims above, const Dims& below) {
  Dims left = op.dims();
  for (const Expr factor : below) {
    int64_t twin = 0;
    while (twin < above.size() && !(factor.known() && above[twin] == factor)) ++twin;
    twin < above.size() ? above.erase(twin) : left.push_back(factor);
  }
  return op.divide_exactly(op.product(above), op.product(left), "the number of elements left for the dim -1");
}

// A target that is computed from sizes can be 0, which copies the input's dim.
Expr copy_if_zero(Context& op, Expr size, int64_t axis) {
  const Input data = op.input(0);
  if (op.proves(unequal(size, 0))) return size;
  if (data.has_rank() && axis >= data.rank()) {
    op.require({unequal(size, 0)}, "the shape holds 0 on an axis that the data does not have");
    return size;
  }
  return size.is(0) ? data.dim(axis)
                    : op.algebra().select(op.algebra().indicator(equal(size, 0)), data.dim(axis), size);
}

// A size of 0 that copies seldom keeps the number of elements. Trying that first spares all later formulas the case:
// [h//2, 2] of h elements cannot run at h == 1, where it means [1, 2].
class CopyTrial {
 public:
  CopyTrial(Context& op, const Dims& target, int64_t wildcard) : op_(op), target_(target), wildcard_(wildcard) {}

  void rule_out_copies() {
    if (!op_.input(0).has_rank()) return;
    for (int64_t axis = 0; axis < target_.size(); ++axis) {
      if (axis == wildcard_ || op_.proves(at_least(target_[axis], 1))) continue;
      if (!op_.proves(at_least(target_[axis], 0))) return;
      if (!target_[axis].is(0)) open_.push_back(axis);
    }
    if (open_.size() > most_open_sizes) return;
    for (const int64_t axis : open_) {
      if (!may_run_if(equal(target_[axis], 0), 0))
        op_.require_at_least(target_[axis], 1, "a size in the shape, since 0 would change the number of elements,");
    }
  }

 private:
  // Each doubles the number of cases.
  static constexpr int64_t most_open_sizes = 4;

  bool may_run_if(Relation supposed, int64_t next) {
    Algebra& algebra = op_.algebra();
    const Algebra::Mark before = algebra.mark();
    bool may_run = algebra.assume(supposed).kind != Lesson::Kind::contradiction;
    if (may_run && next < open_.size()) {
      const Expr size = target_[open_[next]];
      may_run = may_run_if(at_least(size, 1), next + 1) || may_run_if(equal(size, 0), next + 1);
    } else if (may_run) {
      may_run = may_keep_count();
    }
    algebra.roll_back(before);
    return may_run;
  }

  bool may_keep_count() {
    const Input data = op_.input(0);
    Expr product = op_.constant(1);
    for (int64_t axis = 0; axis < target_.size(); ++axis) {
      if (axis == wildcard_) continue;
      const Expr size = target_[axis];
      const bool is_zero = op_.proves(equal(size, 0));
      if (!is_zero && !op_.proves(at_least(size, 1))) return true;
      if (is_zero && axis >= data.rank()) return false;
      product = product * (is_zero ? data.dim(axis) : size);
    }
    const Relation kept = wildcard_ < 0 ? equal(data.count(), product) : equal(mod(data.count(), max(product, 1)), 0);
    return op_.algebra().assume(kept).kind != Lesson::Kind::contradiction;
  }

  Context& op_;
  const Dims& target_;
  int64_t wildcard_;
  Integers open_ = op_.list<int64_t>();  // the axes whose size may or may not be 0
};

// Where a size is -1 in some runs only, the formula selects.
Dims resolve_possible_wildcards(Context& op, const Dims& target) {
  Dims result = target;
  for (int64_t axis = 0; axis < target.size(); ++axis) {
    if (op.proves(at_least(target[axis], 0))) continue;
    Dims others = target;
    others.erase(axis);
    for (Expr& other : others) other = max(other, 1);
    const Expr share = floor_div(op.input(0).count(), op.product(others));
    result[axis] = op.algebra().select(op.algebra().indicator(less(target[axis], 0)), share, target[axis]);
  }
  return result;
}

// Beside positive sizes, one unknown size is whatever the count of elements leaves, just as -1 is.
int64_t only_unknown_size(Context& op, const Dims& target) {
  int64_t found = -1;
  for (int64_t axis = 0; axis < target.size(); ++axis) {
    if (op.proves(at_least(target[axis], 1))) continue;
    if (found >= 0 || target[axis].known()) return -1;
    found = axis;
  }
  return found;
}

void reshape(Context& op) {
  const Input data = op.input(0);
  Dims target = op.argument("shape", 1).sizes();
  int64_t wildcard = -1;
  for (int64_t axis = 0; axis < target.size(); ++axis) {
    op.require_at_least(target[axis], -1, "a size in the shape");
    if (op.algebra().rough_interval(target[axis]).low >= 0 || !op.proves(equal(target[axis], -1))) continue;
    op.check(wildcard < 0, "the shape holds -1 twice");
    wildcard = axis;
  }
  if (wildcard < 0) wildcard = only_unknown_size(op, target);
  for (int64_t axis = 0; axis < target.size() && wildcard >= 0; ++axis) {
    if (axis != wildcard) op.require_at_least(target[axis], 0, "a size beside -1 in the shape");
  }
  if (!op.flag_of_one("allowzero")) {
    CopyTrial(op, target, wildcard).rule_out_copies();
    for (int64_t axis = 0; axis < target.size(); ++axis) {
      if (axis != wildcard) target[axis] = copy_if_zero(op, target[axis], axis);
    }
  }

  if (wildcard >= 0) {
    target.erase(wildcard);
    for (const Expr size : target) op.require_at_least(size, 1, "a size beside -1 in the shape");
    target.insert(wildcard, data.has_rank() ? cancelled_quotient(op, data.dims(), target) : Expr());
  } else {
    target = resolve_possible_wildcards(op, target);
  }
  // Whatever the contents make of the dims, they keep the number of elements.
  const bool is_open = data.has_rank() && target.contains(Expr());
  for (Expr& size : target) size = is_open && !size.known() ? op.opaque(0, Expr()) : size;
  if (wildcard < 0 || is_open) op.merge(data.count(), op.product(target), "the numbers of elements before and after");
  op.output(0).set_shape(target);
  op.output(0).keep_contents(data);
}

void flatten(Context& op) {
  op.output(0).set_rank(2);
  const Dims dims = op.input(0).dims();
  const int64_t axis = op.integer("axis") == dims.size() ? dims.size() : op.axis(op.integer("axis"), dims.size());
  const Expr rows = op.product(dims.slice(0, axis));
  op.output(0).set_shape({rows, op.product(dims.slice(axis))});
  op.output(0).keep_contents(op.input(0));
}

void squeeze(Context& op) {
  const Dims dims = op.input(0).dims();
  const Input given = op.argument("axes", 1);
  Integers axes = given ? given.integers() : op.list<int64_t>();
  for (int64_t& axis : axes) axis = op.axis(axis, dims.size());
  Dims kept = op.dims();
  for (int64_t axis = 0; axis < dims.size(); ++axis) {
    if (axes.contains(axis)) {
      op.merge(dims[axis], 1, "a squeezed dim and 1");
    } else if (!axes.empty() || op.proves(unequal(dims[axis], 1))) {
      kept.push_back(dims[axis]);
    } else if (!op.proves(equal(dims[axis], 1))) {
      op.note_fork(equal(dims[axis], 1));
      op.give_up(Reason::undecided, "Squeeze has no axes, and a dim may or may not be 1");
    }
  }
  op.output(0).set_shape(kept);
  op.output(0).keep_contents(op.input(0));
}

void unsqueeze(Context& op) {
  Dims dims = op.input(0).dims();
  const Input given = op.argument("axes", 1);
  const int64_t rank = dims.size() + given.elements().size();
  if (!given.has_integers()) op.output(0).set_rank(rank);
  const Integers axes = op.axes(given.integers(), rank);
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (axes.contains(axis)) dims.insert(axis, op.constant(1));
  }
  op.output(0).set_shape(dims);
  op.output(0).keep_contents(op.input(0));
}

void transpose(Context& op) {
  const Input data = op.input(0);
  Integers perm = op.has("perm") ? op.integers("perm") : op.list<int64_t>();
  const Dims dims = perm.empty() ? data.dims() : data.dims(perm.size());
  for (int64_t axis = perm.size(); axis < dims.size(); ++axis) perm.push_back(dims.size() - 1 - axis);
  perm = op.axes(perm, dims.size());
  Dims shape = op.dims();
  for (const int64_t axis : perm) shape.push_back(dims[axis]);
  op.output(0).set_shape(shape);

  if (!data.has_elements()) {
    op.output(0).keep_values(data);
    return;
  }
  const Table table(data);
  compute_elements(op, op.output(0), shape, [&](const Integers& at) {
    Integers source = at;
    for (int64_t axis = 0; axis < at.size(); ++axis) source[perm[axis]] = at[axis];
    return table[source];
  });
}

// The output holds copies of the data, side by side.
void repeat_into(Context& op, const Dims& shape) {
  const Input data = op.input(0);
  op.output(0).set_shape(shape);
  if (!data.has_elements() || !op.output(0).is_small()) {
    op.output(0).keep_values(data);
    return;
  }
  const Table table(data);
  const Dims dims = data.dims();
  compute_elements(op, op.output(0), shape, [&](Integers at) {
    for (int64_t back = dims.size(); back > 0; --back) {
      if (const int64_t size = dims[-back].constant().value_or(0); size > 0) at[-back] %= size;
    }
    return table[at];
  });
}

void expand(Context& op) {
  const Dims target = op.input(1).flat_sizes();
  for (const Expr size : target) op.require_at_least(size, 0, "a size in the shape");
  repeat_into(op, op.broadcast(op.input(0).dims(), target));
}

void tile(Context& op) {
  if (op.input(0).has_rank()) op.output(0).set_rank(op.input(0).rank());
  const Dims repeats = op.input(1).sizes();
  Dims shape = op.input(0).dims(repeats.size());
  for (int64_t axis = 0; axis < shape.size(); ++axis) {
    op.require_at_least(repeats[axis], 0, "a number of repeats");
    shape[axis] = op.product(op.dims({shape[axis], repeats[axis]}));
  }
  repeat_into(op, shape);
}

// At opset 1 the count and the axis have the data's type.
void tile_one_axis(Context& op) {
  Dims shape = op.input(0).dims();
  op.output(0).set_rank(shape.size());
  const auto whole = [&](const Input& input) {
    return cast(op, input.element(), input.dtype(), DataType::int64).integer;
  };
  const std::optional<int64_t> given = whole(op.input(2)).constant();
  if (!given) return;
  const int64_t axis = op.axis(*given, shape.size());
  shape[axis] = shape[axis] * whole(op.input(1));
  repeat_into(op, shape);
}

void space_to_depth(Context& op) {
  const auto [n, c, h, w] = op.input(0).dims<4>();
  const int64_t block = op.positive("blocksize");
  op.output(0).set_shape(
      {n, c * block * block, op.divide_exactly(h, block, "the height"), op.divide_exactly(w, block, "the width")});
}

void depth_to_space(Context& op) {
  const auto [n, c, h, w] = op.input(0).dims<4>();
  const Expr block = op.constant(op.positive("blocksize"));
  op.output(0).set_shape({n, op.divide_exactly(c, block * block, "the number of channels"), h * block, w * block});
}

constexpr Row reshaping_rows[] = {
    {"Reshape", 1, 4, "data -> $0", "shape:ints", reshape},
    {"Reshape", 5, 13, "data shape -> $0", "", reshape},
    {"Reshape", 14, latest, "data shape -> $0", "allowzero=0", reshape},
    {"Flatten", 1, latest, "input -> $0", "axis=1", flatten},
    {"Squeeze", 1, 12, "data -> $0", "axes:ints", squeeze},
    {"Squeeze", 13, latest, "data axes? -> $0", "", squeeze},
    {"Unsqueeze", 1, 12, "data -> $0", "axes:ints", unsqueeze},
    {"Unsqueeze", 13, latest, "data axes -> $0", "", unsqueeze},
    {"Transpose", 1, latest, "data -> $0", "perm:ints", transpose},
    {"Expand", 8, latest, "input shape -> $0", "", expand},
    {"Tile", 1, 5, "input tiles axis -> $0", "", tile_one_axis},
    {"Tile", 6, latest, "input repeats -> $0", "", tile},
    {"SpaceToDepth", 1, latest, "input -> $0", "blocksize:int", space_to_depth},
    {"DepthToSpace", 1, latest, "input -> $0", "blocksize:int", depth_to_space},
};

}  // namespace

constinit const Family reshaping_rules = family_of<onnx_domain, reshaping_rows>();

}  // namespace symshape::detail
