// The registry's rows: which rule serves an operator, and what its nodes look like.
#pragma once

#include <cstdint>
#include <string_view>

namespace symshape::detail {

class Context;
using Rule = void (*)(Context& op);

/// As a row's last opset: every later one.
inline constexpr int32_t latest = INT32_MAX;

enum class Evidence : uint8_t {
  execution,   // the rule's results were compared with a real run
  definition,  // it follows the published definition alone
};

struct Row {
  std::string_view op;
  int32_t first_opset;
  int32_t last_opset;
  /// The inputs' names, `->`, and the outputs' element types: "X W B? -> $0 int64?".
  /// After either, `?` marks an optional one, `+` one or more, and `*` any number.
  /// An element type is a name, `$1` (that input's), `$` (the one that all inputs share), `@to` (that attribute's)
  /// or `_` (the rule sets it). In `@dtype|$2|uint8` the first that is present counts.
  const char* signature;
  /// The attributes that the rule reads; it cannot see others. `axis=0` and `mode='edge'` have the schema's defaults,
  /// and `perm:ints` has none. The kinds are int, ints, float, floats, string, strings, tensor, sparse_tensor, graph
  /// and type. A lone `*` lets the rule read any attribute.
  const char* attributes;
  Rule rule;
  Evidence evidence = Evidence::execution;
};

inline constexpr std::string_view onnx_domain;
inline constexpr std::string_view ml_domain = "ai.onnx.ml";
inline constexpr std::string_view preview_domain = "ai.onnx.preview";
inline constexpr std::string_view training_domain = "ai.onnx.preview.training";
inline constexpr std::string_view microsoft_domain = "com.microsoft";
inline constexpr std::string_view nchwc_domain = "com.microsoft.nchwc";
/// Its opsets are those of the standard.
inline constexpr std::string_view nhwc_domain = "com.ms.internal.nhwc";
/// Its rows are named after the `operator` attribute of ATen nodes.
inline constexpr std::string_view aten_domain = "org.pytorch.aten";

}  // namespace symshape::detail
