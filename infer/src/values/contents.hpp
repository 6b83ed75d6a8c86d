// What is known of the data inside a value.
#pragma once

#include <span>

#include "symshape/detail/algebra.hpp"
#include "values/types.hpp"

namespace symshape::detail {

struct Real;

/// One element of a tensor: an integer or bool (0 or 1), a floating-point number, or unknown.
struct Element {
  Expr integer;
  const Real* real = nullptr;

  bool known() const { return integer.known() || real != nullptr; }
  friend bool operator==(const Element&, const Element&) = default;
};

/// The least and the greatest element of an integer tensor. Both occur in it, unless it is empty.
struct Extent {
  Expr low;
  Expr high;

  bool known() const { return low.known() && high.known(); }
};

/// Whole numbers at equal distances: the element at place i, in row-major order, is `base + step*i`. A place belongs to
/// the first of a tensor's runs whose end is above it, or else to the last. Floats are these numbers, cast.
struct Run {
  Expr base;
  Expr step;
  Expr end;
};

/// The members of a sequence, as the pieces that a tensor was cut into.
struct Pieces {
  int64_t axis = -1;  // negative if they are not
  Expr total;         // the sum of their sizes on that axis
  Expr each;          // if known, the size of all but the last, which is no larger
};

/// Each part is optional.
struct Contents {
  // A constant is read when a rule first asks, which fills `elements` or `unreadable`.
  mutable const TensorRecord* unread = nullptr;
  mutable CauseId unreadable = none;
  mutable std::span<const Element> elements = {};  // all of them, in row-major order

  Element uniform = {};  // the value of every element; for a sequence, in every member
  Extent extent = {};
  std::span<const Run> runs = {};

  Expr length = {};                                    // of a sequence; 0 or 1 for an optional
  std::span<const InferredValue* const> members = {};  // if the length is that constant, what is known of each
  const Pieces* pieces = nullptr;
};

bool is_integer(DataType dtype);  // bool included
bool is_real(DataType dtype);     // float16, bfloat16, float and double

/// Results are computed element by element up to this count. Arithmetic on sizes stays far below it; weights do not.
inline int64_t most_folded_elements(DataType dtype) { return is_integer(dtype) ? 128 : is_real(dtype) ? 16 : 0; }

/// A rule that needs an operand's elements, such as the lengths for Split, gets up to this many.
inline constexpr int64_t most_read_elements = 4096;

/// The number of elements, if the dims are constants and neither it nor a dim is above `most`. Otherwise -1.
int64_t count_up_to(std::span<const Expr> dims, int64_t most);

/// Of a constant that has contents, and so few elements.
size_t small_element_count(const TensorRecord& tensor);
/// Appends the elements of such a constant, which holds integers.
Status read_integer_elements(const ModelData& model, const TensorRecord& tensor, Algebra& algebra,
                             Vec<Element>& elements);

}  // namespace symshape::detail
