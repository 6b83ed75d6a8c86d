// Formulas as C. Each distinct part is computed once, and is checked only if the symbols' ranges let it overflow.
#pragma once

#include "generate/c_text.hpp"
#include "results/results.hpp"

namespace symshape::detail {

/// The generated code keeps a request's numbers in an array `n`: the symbols, as Results::symbols, and then formulas.
class CFormulas {
 public:
  using Id = uint32_t;

  /// `ranges` are those of the inputs' symbols, and `names` the constants that index `n` for all symbols.
  CFormulas(const Results& results, Arena& arena, std::span<const Interval> ranges,
            std::span<const std::string_view> names);

  Id add(Expr formula);
  Id add_constant(int64_t value) { return intern({Kind::constant, 0, 0, value}); }
  /// Gives it a place in `n`, unless it is a constant.
  Id keep(Id id);
  /// Ends the adding.
  void place();

  Interval range_of(Id id) const { return terms_[id].range; }
  /// Whether it may be @_UNKNOWN or @_OVERFLOW.
  bool may_fail(Id id) const { return terms_[id].may_fail; }
  /// Whether no part needs more than 32 bits.
  bool is_narrow() const;
  size_t slot_count() const { return slot_count_; }
  /// For what was kept: its index in `n`, or else slot_count() plus its index in constants().
  int64_t number_of(Id id);
  std::span<const int64_t> constants() const { return constants_; }

  void write(CText& text, Id id) const { write(text, id, 0); }
  /// The functions that the formulas call, and those that laying out a request calls if `for_layout`.
  void write_helpers(CText& text, bool for_layout) const;
  /// The assignments to `n`.
  void write_statements(CText& text) const;

 private:
  using Kind = ExprTree::Kind;
  struct Term {
    Kind kind = Kind::unknown;
    Id a = 0;
    Id b = 0;
    int64_t leaf = 0;  // a constant; for Kind::unknown, whether it overflows

    Interval range = {};
    bool may_fail = false;
    bool is_kept = false;
    uint32_t uses = 0;
    uint32_t depth = 0;
    uint32_t number = none;
    Expr formula = {};  // for a comment
  };

  Id add(ExprTree tree);
  Id intern(Term term);
  void find_range(Term& term) const;
  bool is_call(const Term& term) const;
  void write(CText& text, Id id, int least_precedence) const;
  void write_operation(CText& text, const Term& term, int least_precedence) const;

  const Results& results_;
  Arena& arena_;
  std::span<const std::string_view> names_;
  Vec<Term> terms_{arena_};  // the symbols first; operands come before their users
  HashTable<Id> known_{arena_};
  HashTable<Id> by_formula_{arena_};
  Vec<int64_t> constants_{arena_};
  size_t slot_count_ = 0;
};

}  // namespace symshape::detail
