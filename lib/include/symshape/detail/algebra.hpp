// The algebra as the engine sees it: symbols, questions, and facts that hold in a scope.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "symshape/detail/text.hpp"
#include "symshape/detail/vec.hpp"
#include "symshape/expr.hpp"

namespace symshape::detail {

class AlgebraState;

/// INT64_MIN and INT64_MAX stand for no bound.
struct Interval {
  int64_t low = INT64_MIN;
  int64_t high = INT64_MAX;
};

/// Past one of these a result is unknown, or a question stays unanswered.
struct Budgets {
  uint32_t terms = 64;         // in one sum
  uint32_t degree = 16;        // factors in one term
  uint32_t depth = 24;         // nested divisions, minima and maxima
  uint32_t weight = 4096;      // leaves, when written out
  uint32_t proof_steps = 100;  // for one question
};

using SymbolId = uint32_t;  // counts up from 0 in order of creation

/// When two symbols are found equal, the one of the earlier kind stays, then the older one.
enum class SymbolKind : uint8_t {
  named,      // an input's dim_param
  anonymous,  // an input's dim that had no name
  opaque,     // not derivable from the inputs' sizes
};

struct SymbolRecord {
  std::string_view name;  // must outlive the algebra
  SymbolKind kind = SymbolKind::named;
  Interval range;  // holds in every scope
  Expr low;        // optional further bounds, over older symbols; they hold wherever the symbol has a value
  Expr high;
};

/// A claim about `value`. One about an unknown value is never proven and teaches nothing.
struct Relation {
  enum class Kind : uint8_t { zero, nonzero, nonnegative };
  Expr value;
  Kind kind = Kind::zero;

  friend bool operator==(const Relation&, const Relation&) = default;
};

inline Relation equal(Operand a, Operand b) { return {a - b, Relation::Kind::zero}; }
inline Relation unequal(Operand a, Operand b) { return {a - b, Relation::Kind::nonzero}; }
inline Relation at_least(Operand a, Operand b) { return {a - b, Relation::Kind::nonnegative}; }
inline Relation at_most(Operand a, Operand b) { return at_least(b, a); }
inline Relation greater(Operand a, Operand b) { return at_least(a - b, 1); }
inline Relation less(Operand a, Operand b) { return greater(b, a); }
Relation negation(Relation relation);
inline bool is_satisfied(Relation::Kind kind, int64_t value) {
  return kind == Relation::Kind::nonnegative ? value >= 0 : (value == 0) == (kind == Relation::Kind::zero);
}

/// At least one of these holds.
using Clause = std::span<const Relation>;

/// What assuming a clause did.
struct Lesson {
  enum class Kind : uint8_t { nothing_new, learned, contradiction };
  Kind kind = Kind::nothing_new;
  Clause clause;  // if learned: equivalent to what was assumed, given the earlier facts; it lives in the arena
  std::span<const Relation> parts;  // if that has one alternative: the same as plainer claims, which all hold
};

/// Makes formulas and reasons about them. Division, minima, maxima and indicators simplify under the current facts,
/// so a formula holds wherever the facts that it was made under hold. Every call takes unknown and stale formulas.
class Algebra {
 public:
  /// After a failure of the arena every call is harmless, and gives unknown results.
  explicit Algebra(Arena& arena, const Budgets& budgets = {});
  Algebra(const Algebra&) = delete;
  Algebra& operator=(const Algebra&) = delete;
  ~Algebra();

  Expr constant(int64_t value);
  Expr expr(Operand operand) { return operand.is_integer() ? constant(operand.integer()) : operand.expr(); }
  /// Counts the results that were unknown because of a budget.
  uint32_t overruns() const;

  // Symbols.
  Expr add_symbol(const SymbolRecord& record);
  size_t symbol_count() const;
  const SymbolRecord& symbol(SymbolId id) const;
  Expr symbol_expr(SymbolId id) const;
  /// Changes later printing. For opaque symbols, which are named once inference has ended.
  void rename(SymbolId id, std::string_view name);
  /// The id, if this is a bare symbol.
  std::optional<SymbolId> as_symbol(Expr expr) const;
  /// Whether any symbol from `first` on occurs. It takes constant time.
  bool mentions_since(Expr expr, SymbolId first) const;
  /// Whether `whole` has cases, and every symbol of `part`. It takes constant time, and may err towards true.
  bool may_absorb(Expr whole, Expr part) const;
  /// Appends the symbols that occur and that `found` lacks.
  void collect_symbols(Expr expr, Vec<SymbolId>& found) const;
  /// Appends what the formula is the sum of, but for its constant.
  void collect_terms(Expr expr, Vec<Expr>& terms) const;
  /// Appends the formulas at whose change of sign a minimum or a maximum in this one switches, at any depth.
  void collect_switches(Expr expr, Vec<Expr>& switches) const;
  /// The greatest whole number that divides the constant and every coefficient. 1 if that does not fit, and for 0.
  int64_t content_of(Expr expr) const;
  Expr substitute(Expr expr, SymbolId id, Expr value);

  // Formulas beyond Expr's own operators.
  /// 1 where the relation holds, else 0.
  Expr indicator(Relation relation);
  /// `condition` is 0 or 1. It finds minima and maxima, and drops a case in which both sides agree.
  Expr select(Expr condition, Expr if_true, Expr if_false);
  /// Rounds toward zero.
  Expr truncating_div(Expr a, Expr b);
  /// The q with a == q*b as polynomials, under the facts. Unknown if there is none.
  Expr exact_quotient(Expr a, Expr b);
  /// An r with a == r*r as polynomials, under the facts. It may be negative. Unknown if there is none.
  Expr exact_root(Expr a);

  // Questions.
  Answer holds(Relation relation);
  /// Whether holds() gives yes, for less work.
  bool proves(Relation relation);
  /// Whether one of the alternatives holds in every case, though maybe not always the same one.
  bool proves_any(Clause alternatives);
  /// Quicker and wider than interval(): it makes no new formula.
  Interval rough_interval(Expr expr) const;
  Interval interval(Expr expr);
  /// Bounds without the opaque symbols from `first` on, found through those symbols' own bounds. Unknown if none.
  Expr upper_bound(Expr expr, SymbolId first = 0);
  Expr lower_bound(Expr expr, SymbolId first = 0);

  // Facts.
  struct Mark {
    size_t trail = 0;
    uint32_t version = 0;
  };
  /// Names the current facts. No other set of facts ever has this version.
  uint32_t version() const;
  Mark mark() const;
  /// Forgets what was assumed since the mark. Symbols stay.
  void roll_back(Mark mark);
  /// A contradiction leaves the facts as they were.
  Lesson assume(Clause clause);
  Lesson assume(Relation relation) { return assume(Clause(&relation, 1)); }
  /// The normal form under the current facts. It may spell H as 8*(H//8), which lets products cancel.
  Expr simplify(Expr expr);
  /// simplify(), then in the form that a person would write. For results.
  Expr polish(Expr expr);
  /// polish(), after a search for a shorter formula, which takes longer. For dims.
  Expr shorten(Expr expr);

  Arena& arena() const { return arena_; }
  AlgebraState* state() const { return state_; }

 private:
  Arena& arena_;
  AlgebraState* state_;
};

}  // namespace symshape::detail
