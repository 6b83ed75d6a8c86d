// Evaluates many formulas on concrete sizes, each distinct part once.
#pragma once

#include <cstdint>
#include <span>

#include "symshape/detail/algebra.hpp"

namespace symshape::detail {

/// Straight-line code over 64-bit slots, of which the first hold the algebra's symbols, by id. It is a view, and needs
/// neither the algebra nor the Program that made it, once `instructions` has been copied.
struct ProgramCode {
  using Slot = uint32_t;
  enum class Opcode : uint8_t { load, add, multiply, add_constant, multiply_constant, floor, maximum, step };
  /// Its result goes to the next slot.
  struct Instruction {
    Opcode opcode = Opcode::load;
    Slot a = 0;
    Slot b = 0;
    int64_t constant = 0;

    friend bool operator==(const Instruction&, const Instruction&) = default;
  };

  size_t slot_count() const { return symbol_count + instructions.size(); }
  /// The caller has filled the symbols' slots, with no_value where there is none. It allocates nothing.
  void run(std::span<int64_t> slots) const;
  /// Computes only these slots, in this order.
  void run(std::span<const Slot> steps, std::span<int64_t> slots) const;

  size_t symbol_count = 0;
  std::span<const Instruction> instructions;
};

/// Compiles formulas into a ProgramCode.
class Program {
 public:
  using Slot = ProgramCode::Slot;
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
  /// Valid until the next add().
  ProgramCode code() const;
  size_t slot_count() const { return code().slot_count(); }
  void run(std::span<int64_t> slots) const { code().run(slots); }
  /// What the formula's slot would hold, with nothing compiled. It only reads, so threads may share the formula.
  static int64_t walk(Expr expr, std::span<const int64_t> symbols);

  /// Appends what the slot needs and then itself, but no symbol and nothing that has this stamp in `stamps` already.
  void list_steps(Slot slot, uint32_t stamp, Vec<uint32_t>& stamps, Vec<Slot>& steps) const;

 private:
  struct State;
  State* state_;
};

}  // namespace symshape::detail
