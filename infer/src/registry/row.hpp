// The registry's rows: which rule serves an operator, and what its nodes look like.
#pragma once

#include <cstdint>
#include <span>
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
inline constexpr std::string_view training_domain = "ai.onnx.preview.training";
inline constexpr std::string_view microsoft_domain = "com.microsoft";
inline constexpr std::string_view nchwc_domain = "com.microsoft.nchwc";
/// Its opsets are those of the standard.
inline constexpr std::string_view nhwc_domain = "com.ms.internal.nhwc";
/// Its rows are named after the `operator` attribute of ATen nodes.
inline constexpr std::string_view aten_domain = "org.pytorch.aten";

class Family {
 public:
  constexpr Family(std::string_view of_domain, std::span<const Row> its_rows) : domain(of_domain), rows(its_rows) {
    for (const Row& row : rows) marks_[mark_of(row.op) / 64] |= uint64_t{1} << mark_of(row.op) % 64;
  }

  /// False for most operators that it lacks, so that a search can pass over its rows.
  constexpr bool may_have(std::string_view op) const { return (marks_[mark_of(op) / 64] >> mark_of(op) % 64 & 1) != 0; }

  std::string_view domain;
  std::span<const Row> rows;

 private:
  static constexpr size_t mark_of(std::string_view op) {
    return op.empty()
               ? 0
               : (op.size() * 83 + static_cast<uint8_t>(op.front()) * size_t{29} + static_cast<uint8_t>(op.back())) %
                     256;
  }

  uint64_t marks_[4] = {};
};

/// The built-in rules.
std::span<const Family* const> families();

/// The newest opset of a domain that the rows were written for. 0 for a domain without rows.
int64_t newest_opset(std::string_view domain);

}  // namespace symshape::detail
