// The elements that the caller gives an input: numbers, and names that become symbols.
#pragma once

#include "engine/engine.hpp"

namespace symshape::detail {

/// One element of an InputValue.
struct GivenElement {
  enum class Kind : uint8_t { unknown, integer, real, name };
  Kind kind = Kind::unknown;
  std::string_view word;
  int64_t integer = 0;
  double real = 0;  // rounded to the input's type
};

/// Fails unless each element suits the element type, and they are few enough.
Status read_given_elements(const InputValue& given, DataType dtype, Vec<GivenElement>& elements);

/// The largest element of an integer or boolean type that a size can be.
int64_t largest_of(DataType dtype);

/// Gives the input, which has its type, these contents, and lists that. Its names must be among the inputs'.
void set_given_elements(Engine& engine, ValueId input, std::span<const GivenElement> elements);

/// As read_given_elements() takes them, with its size for a name that was set.
void append_given_elements(Text& text, const Results& results, std::span<const GivenElement> elements,
                           std::string_view separator);

}  // namespace symshape::detail
