// Lets a test say what a graph gives under each semantics.
#pragma once

#include "infer/support.hpp"

namespace symshape::test {

inline constexpr Options by_specification{.semantics = Semantics::specification};

/// As y_of(), under Semantics::specification.
inline std::string specified_y_of(int opset, std::string_view inputs, std::string_view nodes) {
  return graph_of(opset, inputs, nodes, by_specification)["y"];
}

/// Checks that `y` has this type by default, and that the specification refuses the graph with these words.
inline void check_only_runtime(int opset, std::string_view inputs, std::string_view nodes, std::string_view type,
                               std::string_view words) {
  INFO(std::string(nodes));
  CHECK(y_of(opset, inputs, nodes) == type);
  const std::string errors = graph_of(opset, inputs, nodes, by_specification).errors();
  INFO(errors);
  CHECK((!errors.empty() && contains(errors, words)));
}

}  // namespace symshape::test
