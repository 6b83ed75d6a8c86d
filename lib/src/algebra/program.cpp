#include "symshape/detail/program.hpp"

#include "algebra/state.hpp"

namespace symshape::detail {
namespace symbolic {

using Opcode = ProgramCode::Opcode;
using Instruction = ProgramCode::Instruction;

static inline int64_t execute(const Instruction& instruction, const int64_t* slots) {
  if (instruction.opcode == Opcode::load) return instruction.constant;
  const int64_t a = slots[instruction.a];
  const int64_t b = slots[instruction.b];
  if (a <= Program::overflowed || b <= Program::overflowed) {
    // A size in a branch that is not taken has no value, and is multiplied by 0.
    if (instruction.opcode == Opcode::multiply && (a == 0 || b == 0)) return 0;
    return a < b ? a : b;
  }
  int64_t result = 0;
  bool overflows = false;
  switch (instruction.opcode) {
    case Opcode::add: overflows = add_overflows(a, b, result); break;
    case Opcode::multiply: overflows = multiply_overflows(a, b, result); break;
    case Opcode::add_constant: overflows = add_overflows(a, instruction.constant, result); break;
    case Opcode::multiply_constant: overflows = multiply_overflows(a, instruction.constant, result); break;
    case Opcode::floor: return b == 0 ? Program::no_value : symbolic::floor_quotient(a, b);
    case Opcode::maximum: return a < b ? b : a;
    case Opcode::step: return a >= 0 ? 1 : 0;
    case Opcode::load: break;
  }
  return overflows || result == Program::no_value ? Program::overflowed : result;
}

// Takes the steps that a compiled formula takes, so that both overflow alike.
struct DirectEvaluation {
  static int64_t apply(Opcode opcode, int64_t a, int64_t b) {
    const int64_t operands[] = {a, b};
    return execute({opcode, 0, 1}, operands);
  }

  static int64_t with_constant(Opcode opcode, int64_t a, Integer constant) {
    return constant.is_small() ? execute({opcode, 0, 0, constant.clamped()}, &a) : Program::overflowed;
  }

  int64_t of(const Atom* atom) const {
    if (atom->is_symbol()) return atom->id() < symbols.size() ? symbols[atom->id()] : Program::no_value;
    int64_t result = of(atom->arguments[0]);
    if (atom->kind == AtomKind::step) return apply(Opcode::step, result, result);
    if (atom->kind == AtomKind::floor) return apply(Opcode::floor, result, of(atom->arguments[1]));
    for (const Poly argument : atom->arguments.subspan(1)) result = apply(Opcode::maximum, result, of(argument));
    return apply(Opcode::maximum, result, 0);
  }

  int64_t of(Poly poly) const {
    if (!poly) return Program::no_value;
    if (poly.is_constant()) return poly->constant.is_small() ? poly->constant.clamped() : Program::overflowed;
    int64_t sum = 0;
    for (const Term& term : poly->terms) {
      int64_t product = 1;
      for (const Atom* atom : term.monomial->atoms) product = apply(Opcode::multiply, product, of(atom));
      sum = apply(Opcode::add, sum, with_constant(Opcode::multiply_constant, product, term.coefficient));
    }
    return with_constant(Opcode::add_constant, sum, poly->constant);
  }

  std::span<const int64_t> symbols;
};

}  // namespace symbolic

struct Program::State {
  using Opcode = symbolic::Opcode;
  using Instruction = symbolic::Instruction;
  struct Compiled {
    const ExprNode* node;
    Slot slot;
  };

  State(Arena& arena, size_t symbol_count) : symbols(symbol_count), code(arena), emitted(arena), compiled(arena) {}

  Slot emit(const Instruction& instruction) {
    const uint64_t hash =
        mix(mix(mix(static_cast<uint64_t>(instruction.opcode), uint64_t{instruction.a}), uint64_t{instruction.b}),
            static_cast<uint64_t>(instruction.constant));
    const auto* found = emitted.find(hash, [&](Slot slot) { return code[slot - symbols] == instruction; });
    if (found) return *found;
    const auto slot = static_cast<Slot>(symbols + code.size());
    // After a failure nothing is emitted, so no instruction reads a slot that does not exist.
    return !code.arena().failed() && code.push_back(instruction) && emitted.insert(hash, slot) ? slot : 0;
  }

  Slot load(int64_t value) { return emit({Opcode::load, 0, 0, value}); }
  Slot load_integer(symbolic::Integer value) { return load(value.is_small() ? value.clamped() : overflowed); }

  Slot with_constant(Opcode opcode, Slot slot, symbolic::Integer value) {
    return value.is_small() ? emit({opcode, slot, slot, value.clamped()}) : load(overflowed);
  }

  Slot compile(const symbolic::Atom* atom) {
    if (atom->is_symbol()) return atom->id() < symbols ? atom->id() : load(no_value);
    Slot result = compile(atom->arguments[0]);
    if (atom->kind == symbolic::AtomKind::step) return emit({Opcode::step, result, result});
    if (atom->kind == symbolic::AtomKind::floor) return emit({Opcode::floor, result, compile(atom->arguments[1])});
    for (const symbolic::Poly argument : atom->arguments.subspan(1)) {
      result = emit({Opcode::maximum, result, compile(argument)});
    }
    return emit({Opcode::maximum, result, load(0)});
  }

  Slot compile(const symbolic::Term& term) {
    Slot result = compile(term.monomial->atoms[0]);
    for (const symbolic::Atom* atom : term.monomial->atoms.subspan(1)) {
      result = emit({Opcode::multiply, result, compile(atom)});
    }
    return term.coefficient.is(1) ? result : with_constant(Opcode::multiply_constant, result, term.coefficient);
  }

  Slot compile(symbolic::Poly poly) {
    if (!poly) return load(no_value);
    if (poly.is_constant()) return load_integer(poly->constant);
    const uint64_t hash = poly->summary.hash;
    if (const auto* found = compiled.find(hash, [&](Compiled entry) { return entry.node == poly.node(); })) {
      return found->slot;
    }
    Slot result = compile(poly->terms[0]);
    for (const symbolic::Term& term : poly->terms.subspan(1)) result = emit({Opcode::add, result, compile(term)});
    if (!poly->constant.is(0)) result = with_constant(Opcode::add_constant, result, poly->constant);
    compiled.insert(hash, {poly.node(), result});
    return result;
  }

  size_t symbols;
  Vec<Instruction> code;
  HashTable<Slot> emitted;
  HashTable<Compiled> compiled;
};

Program::Program(Arena& arena, const Algebra& algebra) : state_(arena.make<State>(arena, algebra.symbol_count())) {}

Program::~Program() {
  if (state_) state_->~State();
}

Program::Slot Program::add(Expr expr) { return state_ ? state_->compile(symbolic::Poly(expr)) : 0; }
ProgramCode Program::code() const { return state_ ? ProgramCode{state_->symbols, state_->code.view()} : ProgramCode(); }

int64_t Program::walk(Expr expr, std::span<const int64_t> symbols) {
  return symbolic::DirectEvaluation{symbols}.of(symbolic::Poly(expr));
}

void ProgramCode::run(std::span<int64_t> slots) const {
  if (slots.size() < slot_count()) return;
  int64_t* result = slots.data() + symbol_count;
  for (const Instruction& instruction : instructions) *result++ = symbolic::execute(instruction, slots.data());
}

void ProgramCode::run(std::span<const Slot> steps, std::span<int64_t> slots) const {
  for (const Slot step : steps) slots[step] = symbolic::execute(instructions[step - symbol_count], slots.data());
}

void Program::list_steps(Slot slot, uint32_t stamp, Vec<uint32_t>& stamps, Vec<Slot>& steps) const {
  if (!state_ || !stamps.resize(slot_count()) || steps.arena().failed()) return;
  const auto is_open = [&](Slot other) { return other >= state_->symbols && stamps[other] != stamp; };
  Vec<Slot> path(steps.arena());
  if (is_open(slot)) path.push_back(slot);
  while (!path.empty() && !path.arena().failed()) {
    const auto& instruction = state_->code[path.back() - state_->symbols];
    if (instruction.opcode != State::Opcode::load && (is_open(instruction.a) || is_open(instruction.b))) {
      path.push_back(is_open(instruction.a) ? instruction.a : instruction.b);
      continue;
    }
    stamps[path.back()] = stamp;
    steps.push_back(path.back());
    path.truncate(path.size() - 1);
  }
}

}  // namespace symshape::detail
