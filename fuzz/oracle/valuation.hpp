// The values of one inference's formulas at given sizes.
#pragma once

#include <vector>

#include "symshape/detail/program.hpp"
#include "symshape/inference.hpp"
#include "values/contents.hpp"

namespace symshape::fuzz {

struct Inferred {
  const Model& model;
  const Inference& inference;
};

detail::Contents contents_of(const Inference& inference, Value value);
bool is_input_symbol(const Inference& inference, std::string_view name);

class Valuation {
 public:
  Valuation(const Inference& inference, std::span<const SymbolSize> sizes);

  /// Gives a bare symbol its size, unless it has one.
  void learn(Expr expr, int64_t size);
  /// One number if its symbols all have sizes, and else its bounds.
  detail::Interval range(Expr expr);
  /// Whether a formula in the value's dims or elements leaves 64 bits, or an element leaves its type.
  bool overflows(Value value);

 private:
  int64_t slot(Expr expr);
  detail::Interval between(Expr low, Expr high);

  const Inference& inference_;
  detail::Algebra& algebra_;
  detail::Arena arena_;
  detail::Program program_;
  std::vector<int64_t> slots_;
};

}  // namespace symshape::fuzz
