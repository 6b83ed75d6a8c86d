// Operations that consult the facts. Unless a comment says otherwise, they work best on simplified formulas, and are
// sound on any.
#pragma once

#include <optional>

#include "algebra/polynomial.hpp"

namespace symshape::detail::symbolic {

// Simplifying (simplify.cpp).

Poly simplify(Poly poly);
Poly polish(Poly poly);
/// Spells the multiples of H//m that simplify() made as H again.
Poly restore_symbols(Poly simplified);
/// The atom's operation on other arguments.
Poly rebuild(const Atom* atom, std::span<const Poly> arguments);
/// The symbol H, if the atom is H//m and H leaves only one remainder by m.
const Atom* symbol_behind(const Atom* atom);

/// A shorter formula of the same value, if it has one symbol and cases that never matter (idle_cases.cpp).
Poly without_idle_cases(Poly poly);

// Floors of a symbol that has residues (residues.cpp).

/// (symbol + offset)//divisor, where 0 <= offset < divisor, and the divisor divides the residues' modulus.
struct ShiftedFloor {
  const Atom* symbol = nullptr;
  int64_t offset = 0;
  int64_t divisor = 1;

  Poly poly() const;
  int64_t at(int64_t symbol_value) const { return floor_quotient(symbol_value + offset, divisor); }
};
/// Without a symbol if the atom is of another form.
ShiftedFloor as_shifted_floor(const Atom* atom);
/// The same value, through a floor by the largest divisor that can give it.
Poly coarsest_form(const ShiftedFloor& floor);
/// Replaces f by the floor g with a divisor `factor` times smaller, if g - factor*f is a constant, and gives that.
std::optional<int64_t> refine(ShiftedFloor& floor, int64_t factor);

// Making atoms (division.cpp, extremum.cpp). The results still need simplify().

/// The divisor, but 1 where it is 0.
Poly nonzero_divisor(Poly divisor);
/// A divisor of 0 counts as 1.
Poly make_floor(Poly dividend, Poly divisor);
Poly make_max(std::span<const Poly> arguments);
Poly make_min(std::span<const Poly> arguments);
Poly make_max(Poly a, Poly b);
Poly make_indicator(Claim claim);
/// With poly == R + k*max(0, d...), the values R, R + k*d...: poly is their greatest if k > 0, else their least.
Vec<Poly> extremum_values(Poly poly, const Term& max0_term);

// Intervals and bounds (interval.cpp, bounds.cpp).

Interval interval_of(const Atom* atom);
/// Treats the terms as independent.
Interval rough_interval(Poly known);
Interval interval_of(Poly poly);
/// From the symbols' own ranges, without facts.
Interval declared_interval(Poly known);
/// An upper or lower bound without the opaque symbols from `first` on.
Poly bound_of(Poly poly, SymbolId first, bool upper);

// Concrete values (sample.cpp).

/// Of a formula in one symbol. Nothing on overflow.
std::optional<int64_t> value_at(Poly known, int64_t symbol_value);

/// Bringing cases or products into a goal that has none takes all the steps, and hardly ever ends in a proof. So a
/// proof leaves out the facts with these traits.
inline uint8_t foreign_traits(Poly goal) { return (Summary::cases | Summary::not_periodic) & ~goal->summary.traits; }

/// Some of a few fixed points. If a claim fails at one that meets the facts, a proof is not worth trying. They only
/// ever make the prover give up, so a point that breaks a fact unnoticed costs a proof, and never soundness.
class Witnesses {
 public:
  /// For questions about this formula.
  explicit Witnesses(Poly known) : question_(known) {}

  /// Keeps the points where a hypothesis is not negative.
  void restrict_to(Poly hypothesis);
  /// Whether the claim has this truth at one of the first so many points.
  bool find(Claim claim, bool truth, int points = SampleValues::points);

 private:
  bool meets_facts(int point);

  Poly question_;
  uint64_t reach_ = 0;  // its symbols, and the others in their facts; 0 until it is needed
  uint32_t candidates_ = (1U << SampleValues::points) - 1;
};

// Formulas in one symbol that repeat, but for a constant rise (periodic.cpp).

/// The symbol, if the formula has no other and is made of sums and floors by constants.
const Atom* periodic_symbol(Poly poly);
/// Decides the claim for all values of its symbol, if a period is short enough to walk.
Answer decide_by_walking(Claim claim);

inline constexpr int64_t longest_period = 4096;
/// 0 stands for a period that is too long.
int64_t joint_period(int64_t a, int64_t b);
/// With the least modulus that says the same.
const Residues* make_residues(Arena& arena, std::span<const bool> allowed);

/// What a clause says of its one symbol, given that symbol's facts.
struct SymbolLimits {
  const Atom* symbol = nullptr;  // null if the clause is of another kind
  Interval range;
  const Residues* residues = nullptr;
  bool exact = false;                       // else the clause says more than the range and the residues
  std::span<const Stretch> stretches = {};  // if there are any, they say all that the clause and those facts do

  /// Whether nothing of the clause is left over.
  bool says_all() const { return exact || !stretches.empty(); }
};
/// For what one period shows at a glance: a bound, or residues.
SymbolLimits periodic_limits(std::span<const Claim> clause);
/// Moves the ends inward to allowed values. Some residue is allowed.
Interval snapped(Interval range, const Residues& residues);
/// Either may be null, for all residues. Null if the modulus would be too large.
const Residues* intersect(Arena& arena, const Residues* a, const Residues* b);

// Any clause on one symbol (solutions.cpp).

/// Null unless all the claims have one symbol, and the same.
const Atom* symbol_of_clause(std::span<const Claim> clause);
SymbolLimits limits_from(std::span<const Claim> clause);
/// The first value from this one on that lies in a stretch. The value itself if there is none.
int64_t next_in_stretches(std::span<const Stretch> stretches, int64_t value);

// The same as clauses again (symbol_lines.cpp).

/// Appends alternatives that say that the symbol leaves one of these remainders.
void add_residue_claims(Vec<Claim>& alternatives, const Atom* symbol, const Residues& residues);
/// Clauses that say that the symbol lies in one of several stretches, given that it lies between their ends.
Vec<std::span<const Claim>> clauses_for_stretches(const Atom* symbol, std::span<const Stretch> stretches);

// Proving (prover.cpp).

bool prove_nonnegative(Poly poly);
bool prove_nonzero(Poly poly);
/// Simplifies first.
Answer decide(Claim claim);
/// Whether decide() gives yes. It spends nothing on telling no from unknown.
bool confirm(Claim claim);

/// One value of a Max0 or a Step, and the formulas that are not negative where it takes that value.
struct Case {
  Poly value;
  Vec<Poly> conditions;
};
size_t case_count(const Atom* atom);
Case case_of(const Atom* atom, size_t index);
/// The deepest Max0 or Step at the top level. Null if there is none.
const Atom* atom_with_cases(Poly known);

// Claims (claim.cpp).

Claim negated(Claim claim);
/// Negative just where this formula is, without the positive factors of all its terms.
Poly without_positive_factors(Poly poly);
/// The plainest formula that is negative just where this one is.
Poly reduce_inequality(Poly poly);
/// The plainest equivalent claim. It simplifies first.
Claim reduce(Claim claim);
/// Plainer claims that all hold just where this one does, which varies. Empty if there are none (conjuncts.cpp).
Vec<Claim> conjuncts_of(Claim claim);
/// Whether a divisor in it is not proven to be other than 0.
bool may_divide_by_zero(Poly known);

// Facts (facts.cpp, equality.cpp, clauses.cpp). What returns bool returns false on a contradiction, after which the
// caller rolls back.

Algebra::Mark mark_facts(const AlgebraState& state);
void roll_back_facts(AlgebraState& state, Algebra::Mark mark);
bool learn(Claim claim);
bool learn(const SymbolLimits& limits);
/// Learns a reduced and undecided claim conjunct by conjunct, and appends those that were news.
bool learn_in_parts(Claim claim, Vec<Claim>& learned, int depth = 0);
/// The alternatives are reduced and undecided.
bool learn_clause(AlgebraState& state, std::span<const Claim> alternatives);
Lesson assume_clause(AlgebraState& state, Clause clause);
/// Whether these leave their symbol every value that it had.
bool excludes_nothing(const SymbolLimits& limits);
bool follows_from_known_clause(const AlgebraState& state, const Vec<Claim>& alternatives);
uint64_t mask_of(std::span<const Claim> clause);
/// A copy in the arena.
Clause keep_clause(Arena& arena, std::span<const Claim> alternatives);

// Searching among clauses (suppositions.cpp).

/// Whether the facts leave no way for every alternative to fail. It tries the cases of the known clauses.
bool is_implied(AlgebraState& state, std::span<const Claim> alternatives);
/// Drops alternatives that contradict the facts or imply another one. Consulting the known clauses too is slower.
void prune_alternatives(AlgebraState& state, Vec<Claim>& alternatives, bool through_clauses);
/// Learns what is left of the known clauses that the news reduce to one alternative. False on a contradiction.
bool prune_known_clauses(AlgebraState& state, std::span<const Claim> news);
/// False if the facts turn out to imply the clause.
bool shorten_clause(AlgebraState& state, Vec<Claim>& open);

/// Takes back all that is learned while it lives.
class Trial {
 public:
  explicit Trial(AlgebraState& state) : state_(state), mark_(mark_facts(state)) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() { roll_back_facts(state_, mark_); }

 private:
  AlgebraState& state_;
  Algebra::Mark mark_;
};

}  // namespace symshape::detail::symbolic
