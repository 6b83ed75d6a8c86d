// All that one Algebra holds.
#pragma once

#include "algebra/nodes.hpp"
#include "symshape/detail/hash_table.hpp"
#include "symshape/detail/seeded_hash.hpp"

namespace symshape::detail {
namespace symbolic {

struct Symbol {
  SymbolRecord record;
  const Atom* atom = nullptr;
};

/// A fact that is more than a symbol's range, residues or replacement.
struct Fact {
  Claim claim;                          // unknown for a clause
  std::span<const Claim> alternatives;  // of a clause
  const Term* rewritten = nullptr;      // of an equality: the term that simplify() replaces by the others
  uint64_t mask = 0;
  bool retired = false;
};

/// One change to the facts, and how to take it back.
struct Undo {
  enum class Kind : uint8_t { atom_changed, fact_added, fact_retired };
  Kind kind = Kind::fact_added;
  size_t fact = 0;
  const Atom* atom = nullptr;
  AtomFacts before;
  uint32_t version = 0;  // of the facts after the change
};

/// Which sample points meet the facts about some symbols, a bit for each. The next question is often about the same.
struct CheckedPoints {
  uint32_t version = 0;
  uint64_t reach = 0;
  uint8_t foreign_traits = 0;  // of the facts that were left out
  uint32_t checked = 0;
  uint32_t failed = 0;
};

/// The first three consult no fact.
enum class Operation : uint8_t { add, subtract, multiply, floor, maximum, minimum, zero, nonzero, nonnegative, select };

struct Memo {
  Operation operation;
  Poly operands[3];
  uint32_t version = 0;
  Poly result;
};

}  // namespace symbolic

class AlgebraState {
 public:
  AlgebraState(Arena& memory, const Budgets& limits) : arena(memory), budgets(limits) {}

  /// Only the newest facts are consulted, so that the time stays linear in their number.
  std::span<const symbolic::Fact> recent_facts() const { return facts.view().subspan(first_recent_fact()); }
  size_t first_recent_fact() const { return facts.size() > consulted_facts ? facts.size() - consulted_facts : 0; }

  /// Whether the facts of that moment are all among the current ones.
  bool includes(Algebra::Mark moment) const {
    return moment.trail == 0 ? moment.version == first_version
                             : moment.trail <= trail.size() && trail[moment.trail - 1].version == moment.version;
  }

  /// Where this constant is kept at hand, until another takes its place.
  symbolic::Poly& recent_constant(int64_t value) {
    return constants[static_cast<uint64_t>(value) * 0x9E3779B97F4A7C15U >> (64 - constant_bits)];
  }

  /// Takes steps from the allowance that all questions share, if it has that many.
  bool spend(uint64_t steps) {
    if (steps > allowance) return false;
    allowance -= steps;
    return true;
  }

  /// Each question adds this to the allowance, so that a file full of hard ones cannot spend a whole budget on each.
  static constexpr uint64_t steps_per_question = 2;
  static constexpr uint32_t first_version = 1;
  static constexpr size_t consulted_facts = 64;
  static constexpr int constant_bits = 7;

  Arena& arena;
  const Budgets budgets;
  uint32_t overruns = 0;
  uint32_t nesting = 0;
  uint64_t allowance = uint64_t{2048} * budgets.proof_steps;

  HashTable<const ExprNode*> nodes{arena};
  HashTable<const symbolic::Monomial*> monomials{arena};
  HashTable<const symbolic::Atom*> atoms{arena};
  HashTable<symbolic::Memo*> memos{arena};
  const symbolic::Monomial unit{};
  symbolic::Poly constants[1 << constant_bits];
  uint32_t atom_count = 0;

  Vec<symbolic::Symbol> symbols{arena};
  SeededHash hash_of_name{this};
  HashTable<SymbolId> odd_names{arena};  // symbols whose names are not identifiers; entries may be stale
  uint32_t names_version = 1;

  Vec<symbolic::Fact> facts{arena};
  Vec<symbolic::Undo> trail{arena};
  uint32_t version = first_version;
  uint32_t last_version = first_version;
  symbolic::CheckedPoints checked_points;
};

namespace symbolic {

/// Bounds the recursion that follows facts, which a formula's own depth does not bound.
class Nesting {
 public:
  explicit Nesting(AlgebraState& state) : state_(state) { ++state_.nesting; }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --state_.nesting; }

  bool too_deep() const { return state_.nesting > 128 || state_.arena.failed(); }

 private:
  AlgebraState& state_;
};

inline Arena& arena_of(Poly known) { return known->state->arena; }

/// The formula's cache, emptied if it is from other facts.
inline ExprNode::Cache& cache_of(Poly known) {
  if (known->cache.version != known->state->version) {
    known->cache = {};
    known->cache.version = known->state->version;
  }
  return known->cache;
}

}  // namespace symbolic
}  // namespace symshape::detail
