// The arithmetic of a window that slides over spatial axes.
#pragma once

#include "context/context.hpp"

namespace symshape::detail {

struct Window {
  Dims kernel;
  Dims strides;
  Dims dilations;
  Dims pads;  // all beginnings, then all ends
  bool pads_to_same = false;
  bool rounds_up = false;

  int64_t rank() const { return kernel.size(); }
  /// How far the dilated kernel reaches.
  Expr reach(int64_t axis) const { return (kernel[axis] - 1) * dilations[axis] + 1; }
  Expr padding(int64_t axis) const { return pads[axis] + pads[rank() + axis]; }
};

/// From the attributes strides, dilations, pads, auto_pad and ceil_mode, as far as the row lists them.
Window read_window(Context& op, const Dims& kernel);

/// The window's positions along each axis. It requires at least one.
Dims slide(Context& op, const Window& window, const Dims& sizes);

enum class Layout : uint8_t { channels_first, channels_last };

/// The tensor's dims with the channels on axis 1, and back. An unknown rank is taken to be `rank`, if that is positive.
Dims image_dims(Context& op, const Input& image, Layout layout, int64_t rank = 0);
Dims in_layout(Dims dims, Layout layout);

/// The output shapes, from the attributes of the standard operators. The weights are [M, C / group, kernel...].
Dims convolved(Context& op, const Input& image, const Dims& weights, const Input& bias, Layout layout);
Dims pooled(Context& op, Layout layout);
Dims pooled_globally(Context& op, Layout layout);

/// Of ConvTranspose, whose weights are [C, M / group, kernel...]. `pads` replaces the attribute, unless it is empty.
Dims convolved_back(Context& op, const Input& filters, const Input& bias, const Dims& pads, Layout layout);

}  // namespace symshape::detail
