// The operators that have a built-in rule.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "symshape/export.h"

namespace symshape {

/// As a last opset: every later one too.
inline constexpr int64_t every_later_opset = INT32_MAX;

struct OperatorInfo {
  std::string_view domain;  ///< "" for ai.onnx. In org.pytorch.aten, the name is an ATen node's `operator` attribute.
  std::string_view name;
  int64_t first_opset = 0;
  int64_t last_opset = 0;
  /// Whether the rule's results were compared with a real run. If not, it follows the published definition alone.
  bool checked_by_execution = false;
};

/// Walks them by domain and name: `for (auto op = next_operator(); op; op = next_operator(*op))`.
SYMSHAPE_API std::optional<OperatorInfo> next_operator(const OperatorInfo& after = {});

}  // namespace symshape
