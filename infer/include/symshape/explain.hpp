// Where a dim's formula comes from.
#pragma once

#include <cstdint>
#include <span>

#include "symshape/inference.hpp"

namespace symshape {

/// A place where a formula starts or changes.
struct Derivation {
  enum class Kind : uint8_t {
    dim,      ///< It is the value's dim at `position`.
    element,  ///< It is the value's element at `position`, in row-major order, as in arithmetic on a shape.
    opaque,   ///< It is `symbol`, which has no closed form. `value` is null.
    pinned,   ///< `node` requires the input's dim at `position` to be `formula`. It follows that dim's own step.
  };
  Kind kind = Kind::dim;
  Expr formula;
  Node node;  ///< Null for an input or an initializer.
  Value value;
  size_t position = 0;
  const Symbol* symbol = nullptr;
};

struct Explanation {
  std::span<const Derivation> steps;  ///< The start of the caller's buffer, in the order in which the model runs.
  bool is_complete = true;            ///< If not, the buffer was too short, and holds the steps nearest the value.
};

/// Traces a dim back to the inputs, and keeps the few nodes that changed its formula. Where several inputs of a node
/// hold the same formula, it follows the likeliest. It fails with Code::invalid_argument if the value has no such dim,
/// and for lack of memory.
SYMSHAPE_API Result<Explanation> explain(const Inference& inference, Value value, size_t axis,
                                         std::span<Derivation> buffer);

}  // namespace symshape
