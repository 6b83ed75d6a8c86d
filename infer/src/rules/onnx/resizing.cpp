// Operators that pad, crop, scale or sample images.
#include <cmath>

#include "context/float_constants.hpp"
#include "context/reals.hpp"
#include "rules/common.hpp"

namespace symshape::detail {
namespace {

Integers all_axes(Context& op, int64_t rank) {
  Integers axes = op.list<int64_t>();
  for (int64_t axis = 0; axis < rank; ++axis) axes.push_back(axis);
  return axes;
}

Integers listed_axes(Context& op, int64_t rank) {
  return op.has("axes") && !op.integers("axes").empty() ? op.axes(op.integers("axes"), rank) : all_axes(op, rank);
}

void pad_contents(Context& op, const Dims& shape, const Dims& before) {
  const Input data = op.input(0);
  const Input given = op.argument("value", 2);
  if (op.string("mode") != "constant" || !data.has_elements()) return;
  const Element filler = given ? cast(op, given.uniform(), given.dtype(), data.dtype())
                               : cast(op, {op.constant(0)}, DataType::int64, data.dtype());
  const Dims dims = data.dims();
  const Table table(data);
  compute_elements(op, op.output(0), shape, [&](Integers at) {
    bool is_inside = true;
    for (int64_t axis = 0; axis < at.size(); ++axis) {
      const std::optional<int64_t> place = (at[axis] - before[axis]).constant();
      if (!place) return Element();
      is_inside = is_inside && *place >= 0 && place < dims[axis].constant();
      at[axis] = *place;
    }
    return is_inside ? table[at] : filler;
  });
}

// Every mode but `constant` copies from what negative pads leave of the axis, and ONNX Runtime reflects only once.
void note_short_source(Context& op, int64_t axis, Expr before, Expr after) {
  const std::string_view mode = op.string("mode");
  if (mode == "constant" || !op.input(0).has_rank()) return;
  Dims others = op.input(0).dims();
  const Expr left = others[axis] + min(before, 0) + min(after, 0);
  const Expr added = max(before, after);
  others.erase(axis);
  op.runtime_needs(
      {at_most(added, 0), greater(left, mode == "reflect" ? added : op.constant(0)), equal(op.product(others), 0)},
      mode == "reflect" ? "to reflect by the length of the axis or more" : "to pad an empty axis from itself");
}

}  // namespace

void pad_by(Context& op, const Dims& amounts) {
  const Input given_axes = op.input(3);
  Dims shape = given_axes || op.input(0).has_rank() ? op.input(0).dims() : op.input(0).dims(amounts.size() / 2);
  Integers axes = given_axes ? given_axes.integers() : all_axes(op, shape.size());
  if (op.by_specification()) op.axes(axes, shape.size());
  for (int64_t& axis : axes) axis = op.axis(axis, shape.size());
  if (amounts.size() != 2 * axes.size())
    op.fail() << "there are " << amounts.size() << " pads for " << axes.size() << " axes";
  Dims before = op.repeat(0, shape.size());
  for (int64_t i = 0; i < axes.size(); ++i) {
    // Where an axis is given twice, ONNX Runtime takes the last.
    if (given_axes && axes.slice(i + 1).contains(axes[i])) continue;
    note_short_source(op, axes[i], amounts[i], amounts[axes.size() + i]);
    before[axes[i]] = amounts[i];
    shape[axes[i]] = shape[axes[i]] + amounts[i] + amounts[axes.size() + i];
  }
  op.output(0).set_shape(shape);
  pad_contents(op, shape, before);
}

namespace {

void pad(Context& op) {
  if (op.input(0).has_rank()) op.output(0).set_rank(op.input(0).rank());
  const Input pads = op.argument(op.opset() == 1 ? "paddings" : "pads", 1);
  const bool is_row = pads.type().dims.size() == 2 && op.proves(equal(pads.dim(0), 1));
  pad_by(op, is_row ? pads.flat_sizes() : pads.sizes());
}

void center_crop_pad(Context& op) {
  Dims shape = op.input(0).dims();
  op.output(0).set_rank(shape.size());
  const Integers axes = listed_axes(op, shape.size());
  Dims sizes = op.proves(unequal(op.input(1).count(), 1)) ? op.input(1).sizes() : op.input(1).flat_sizes();
  if (sizes.size() == 1 && !op.by_specification()) sizes = op.repeat(sizes[0], axes.size());
  op.check(sizes.size() == axes.size(), "the shape must have a size for each axis");
  for (int64_t i = 0; i < axes.size(); ++i) shape[axes[i]] = sizes[i];
  op.output(0).set_shape(shape);
}

void scale_axes(Context& op, Dims& shape, const Integers& axes, const Input& given) {
  const Elements scales = given.elements();
  op.check(scales.size() == axes.size(), "there must be a scale for each axis");
  for (int64_t i = 0; i < axes.size(); ++i) {
    const Real* scale = scales[i].real;
    op.check(!scale || scale->is_symbolic() || scale->constant + scale->spread > 0, "a scale must be above 0");
    shape[axes[i]] = scaled_size(op, shape[axes[i]], scales[i]);
  }
}

// One axis's new size over its old one.
struct AspectRatio {
  Expr above;
  Expr below;
};

// ONNX Runtime also resizes an empty axis to 0, and counts that ratio as 1.
AspectRatio aspect_ratio(Context& op, Expr old_size, Expr size) {
  op.require_by_specification({at_least(old_size, 1)}, "a resized dim must be at least 1");
  op.require({at_least(old_size, 1), equal(size, 0)}, "an empty axis cannot be resized");
  if (size.known() && size == old_size) return {op.constant(1), op.constant(1)};
  const Expr is_empty = op.algebra().indicator(at_most(old_size, 0));
  return {size + is_empty, old_size + is_empty};
}

// Runtimes multiply by the ratio in float32 and round half up, so that 105 * (224 / 192), which is 122.5, gives 122.
// The exact quotient rounds alike unless it is such a tie, or too large for float32 to tell it from one.
Expr scaled_by_ratio(Context& op, Expr size, AspectRatio ratio) {
  if (ratio.above.known() && ratio.above == ratio.below) return size;
  const auto real = [](Expr whole) {
    return round_to(DataType::float32, static_cast<double>(whole.constant().value_or(0)));
  };
  const bool is_fixed = ratio.above.constant() && ratio.below.constant() > 0;
  const double scale = is_fixed ? round_to(DataType::float32, real(ratio.above) / real(ratio.below)) : 0;
  if (is_fixed && size.constant())
    return truncate_real(op, {std::round(round_to(DataType::float32, scale * real(size)))});

  const Expr doubled = 2 * size * ratio.above + ratio.below;
  op.assume(Assumption::Kind::exact_float, less(size * ratio.above, int64_t{1} << 22));
  if (!is_fixed || scale * real(ratio.below) != real(ratio.above))
    op.assume(Assumption::Kind::exact_float, at_least(mod(doubled, 2 * ratio.below), 1));
  return floor_div(doubled, 2 * ratio.below);
}

// All axes take the least or the greatest of their ratios. Rounding keeps the order of the ratios.
Dims keep_aspect(Context& op, const Dims& old_sizes, const Dims& sizes, bool takes_least) {
  Dims result = sizes;
  for (int64_t j = 0; j < sizes.size(); ++j) {
    const AspectRatio ratio = aspect_ratio(op, old_sizes[j], sizes[j]);
    for (int64_t i = 0; i < sizes.size(); ++i) {
      if (i == j) continue;
      const Expr scaled = scaled_by_ratio(op, old_sizes[i], ratio);
      result[i] = takes_least ? min(result[i], scaled) : max(result[i], scaled);
    }
  }
  return result;
}

void size_axes(Context& op, Dims& shape, const Integers& axes, const Input& given) {
  Dims sizes = given.flat_sizes();
  op.check(sizes.size() == axes.size(), "there must be a size for each axis");
  constexpr std::string_view policy_name = "keep_aspect_ratio_policy";
  const int64_t policy = op.has(policy_name) ? op.choice(policy_name, {"stretch", "not_larger", "not_smaller"}) : 0;
  Dims old_sizes = op.dims();
  for (const int64_t axis : axes) old_sizes.push_back(shape[axis]);
  for (int64_t i = 0; i < axes.size(); ++i) {
    op.runtime_needs({at_least(old_sizes[i], 1), equal(sizes[i], 0)}, "to resize an empty axis");
    if (policy != 2) op.runtime_needs({at_least(sizes[i], 1), equal(old_sizes[i], 0)}, "to resize an axis to 0");
  }
  if (policy != 0 && op.usable()) sizes = keep_aspect(op, old_sizes, sizes, policy == 1);
  for (int64_t i = 0; i < axes.size(); ++i) shape[axes[i]] = sizes[i];
}

// The specification also multiplies by the region's share, and does not say how that rounds.
void forget_cropped_axes(Context& op, Dims& shape, const Integers& axes) {
  const Elements region = op.input(1).is_small() ? op.input(1).elements() : op.list<Element>();
  const auto is_at = [&](int64_t i, int64_t value) {
    return region[i].real && whole_number(op, *region[i].real).is(value);
  };
  for (int64_t i = 0; i < axes.size(); ++i) {
    if (is_at(i, 0) && is_at(axes.size() + i, 1)) continue;
    op.blame(Reason::undecided, "the specification scales a region of interest, and no runtime does");
    shape[axes[i]] = {};
  }
}

}  // namespace

void resize(Context& op) {
  const Input scales = op.input(2);
  const Input sizes = op.input(3);
  if (sizes && op.by_specification()) sizes.dims<1>();
  const bool has_sizes = sizes && !sizes.count().is(0);
  op.check(has_sizes || (scales && !scales.count().is(0)), "either scales or sizes must be given");
  const bool is_ranked = op.input(0).has_rank() || op.has("axes");
  Dims shape = is_ranked ? op.input(0).dims() : op.input(0).dims((has_sizes ? sizes : scales).elements().size());
  op.output(0).set_rank(shape.size());
  const Integers axes = listed_axes(op, shape.size());
  has_sizes ? size_axes(op, shape, axes, sizes) : scale_axes(op, shape, axes, scales);
  if (op.by_specification() && !has_sizes && op.string("coordinate_transformation_mode") == "tf_crop_and_resize")
    forget_cropped_axes(op, shape, axes);
  op.output(0).set_shape(shape);
}

namespace {

void upsample(Context& op) {
  Dims shape = op.input(0).dims();
  op.output(0).set_rank(shape.size());
  scale_axes(op, shape, all_axes(op, shape.size()), op.argument("scales", 1));
  op.output(0).set_shape(shape);
}

void upsample_image(Context& op) {
  const auto [n, c, h, w] = op.input(0).dims<4>();
  op.output(0).set_shape({n, c, scaled_size(op, h, op.attribute_tensor("height_scale").element()),
                          scaled_size(op, w, op.attribute_tensor("width_scale").element())});
}

void affine_grid(Context& op) {
  const Dims size = op.input(1).sizes();
  op.check(size.size() == 4 || size.size() == 5, "size must have 4 or 5 elements");
  const int64_t axes = size.size() - 2;
  const Dims theta =
      op.merge(op.input(0).dims(3), op.dims({size[0], axes, axes + 1}), "theta's dims and the expected ones");
  op.output(0).set_shape(theta.slice(0, 1) + size.slice(2) + op.dims({axes}));
}

void max_roi_pool(Context& op) {
  const Dims pooled = op.sizes("pooled_shape", 1);
  op.check(pooled.size() == 2, "attribute 'pooled_shape' must have 2 values");
  const auto [regions, columns] = first_dims<2>(op, op.input(1));
  op.merge(columns, 5, "the regions' last dim and 5");
  op.output(0).set_shape(op.dims({regions, first_dims<4>(op, op.input(0))[1]}) + pooled);
}

void roi_align(Context& op) {
  const auto [regions, corners] = op.input(1).dims<2>();
  op.merge(corners, 4, "the regions' last dim and 4");
  op.output(0).set_shape({op.merge(regions, op.input(2).dims<1>()[0], "the numbers of regions and batch indices"),
                          first_dims<4>(op, op.input(0))[1], op.positive("output_height"),
                          op.positive("output_width")});
}

constexpr const char* transformation = "coordinate_transformation_mode='half_pixel'";

constexpr Row resizing_rows[] = {
    {"Pad", 1, 1, "data -> $0", "mode='constant' paddings:ints value:float", pad},
    {"Pad", 2, 10, "data -> $0", "mode='constant' pads:ints value:float", pad},
    {"Pad", 11, 17, "data pads constant_value? -> $0", "mode='constant'", pad},
    {"Pad", 18, latest, "data pads constant_value? axes? -> $0", "mode='constant'", pad},
    {"CenterCropPad", 18, latest, "input_data shape -> $0", "axes:ints", center_crop_pad},
    {"Resize", 10, 10, "X scales -> $0", "", upsample},
    {"Resize", 11, 12, "X roi scales sizes? -> $0", transformation, resize},
    {"Resize", 13, 17, "X roi? scales? sizes? -> $0", transformation, resize},
    {"Resize", 18, latest, "X roi? scales? sizes? -> $0",
     "axes:ints coordinate_transformation_mode='half_pixel' keep_aspect_ratio_policy='stretch'", resize},
    {"Upsample", 1, 6, "X -> $0", "height_scale:float width_scale:float", upsample_image},
    {"Upsample", 7, 8, "X -> $0", "scales:floats", upsample},
    {"Upsample", 9, latest, "X scales -> $0", "", upsample},
    {"GridSample", 16, latest, "X grid -> $0", "", grid_sample},
    {"AffineGrid", 20, latest, "theta size -> $0", "", affine_grid},
    {"MaxRoiPool", 1, latest, "X rois -> $0", "pooled_shape:ints", max_roi_pool},
    {"RoiAlign", 10, latest, "X rois batch_indices -> $0", "output_height=1 output_width=1", roi_align},
};

}  // namespace

void grid_sample(Context& op) {
  const int64_t rank = (op.input(0).has_rank() ? op.input(0) : op.input(1)).dims_at_least(3).size();
  const Dims image = op.input(0).dims(rank);
  const Dims grid = op.input(1).dims(rank);
  op.merge(grid[-1], rank - 2, "the grid's last dim and the number of spatial axes");
  op.output(0).set_shape(op.dims({op.merge(image[0], grid[0], "the batch sizes"), image[1]}) + grid.slice(1, -1));
}

constinit const Family resizing_rules = family_of<onnx_domain, resizing_rows>();

}  // namespace symshape::detail
