// Evaluates many formulas on concrete sizes, each distinct part once.
#pragma once

#include <cstdint>
#include <span>

#include "symshape/detail/algebra.hpp"

namespace symshape::detail {

/// Straight-line code over 64-bit slots. Once built it is immutable, and does not touch the algebra.
class Program {
 public:
  using Slot = uint32_t;
  /// In a slot: the value needs a symbol that has none, or divides by zero.
  static constexpr int64_t no_value = INT64_MIN;
  /// In a slot: the value, or a part of it, does not fit.
  static constexpr int64_t overflowed = INT64_MIN + 1;

  /// Slots 0 to symbol_count - 1 hold the algebra's symbols, by id.
  Program(Arena& arena, const Algebra& algebra);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// The slot that will hold this formula's value; the same one each time. An unknown formula gets no_value.
  Slot add(Expr expr);
  size_t slot_count() const;

  /// The caller has filled the symbols' slots, with no_value where there is none. It allocates nothing.
  void run(std::span<int64_t> slots) const;
  /// Computes only these slots, in this order.
  void run(std::span<const Slot> steps, std::span<int64_t> slots) const;
  /// Appends what the slot needs and then itself, but no symbol and nothing that has this stamp in `stamps` already.
  void list_steps(Slot slot, uint32_t stamp, Vec<uint32_t>& stamps, Vec<Slot>& steps) const;

 private:
  struct State;
  State* state_;
};

}  // namespace symshape::detail
