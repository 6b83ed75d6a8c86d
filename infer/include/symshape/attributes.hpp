// A node's attributes by name, with their defaults.
//
//     const float alpha = *real_attribute(leaky_relu, "alpha");  // 0.01 unless the node states another
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "symshape/model.hpp"

namespace symshape {

/// An item of the node's attribute, singular or plural. If the node has no attribute of that name, it is the default:
/// that of the model's function which it calls, or of ai.onnx's schema at its opset. Absent if there is none, past the
/// last item, for another kind, and for a reference in a function's body. They allocate nothing.
SYMSHAPE_API std::optional<int64_t> integer_attribute(Node node, std::string_view name, size_t index = 0);
SYMSHAPE_API std::optional<float> real_attribute(Node node, std::string_view name, size_t index = 0);
SYMSHAPE_API std::optional<std::string_view> string_attribute(Node node, std::string_view name, size_t index = 0);

}  // namespace symshape
