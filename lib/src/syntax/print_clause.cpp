// Conditions as they are shown, in text and as comparisons: `H % 32 in (0, 31)`, `seq <= 512`.
#include "symshape/detail/formula_text.hpp"
#include "syntax/print.hpp"

namespace symshape::detail {
namespace symbolic {
namespace {

// The sum of the terms with this sign, made positive.
Poly side_of(Poly poly, bool positive) {
  Sum sum(*poly->state);
  for (const Term& term : poly->terms) {
    if (term.coefficient.is_positive() == positive) sum.add(term.coefficient.abs(), term.monomial);
  }
  return sum.finish();
}

// A claim as `left` against `right + offset`, where both sides have only positive terms.
struct Sides {
  Poly left;
  Poly right;
  Integer offset;
};

Poly respelled_terms(Poly value) {
  const Poly terms = variable_part(value);
  return terms ? respell_atoms(terms) : terms;
}

// `terms` is the claim's value without its constant, in any spelling. `past + seq - total == 0` has the sides `total`
// and `past + seq`; `512 - n >= 0` has `n` and 0, with the offset 512.
Sides sides_of(Claim claim, Poly terms) {
  const Poly value = terms ? terms + claim.value->constant : terms;
  if (!value) return {};
  const Sides sides{side_of(value, false), side_of(value, true), value->constant};
  if (claim.kind == Claim::Kind::nonnegative || !sides.left || !sides.right) return sides;
  // The side with fewer terms goes left; between equals, the offset is added rather than subtracted.
  const size_t left_terms = sides.left->terms.size();
  const size_t right_terms = sides.right->terms.size();
  const bool is_shorter = right_terms == left_terms ? !sides.offset.is_positive() : right_terms < left_terms;
  const bool swaps = left_terms == 0 || (right_terms != 0 && is_shorter);
  return swaps ? Sides{sides.right, sides.left, -sides.offset} : sides;
}

// Its sides may hold shown_ atoms.
struct ShownComparison {
  Poly left;
  Comparison::Kind kind = Comparison::Kind::equal;
  Poly right;
};

// No side of an inequality subtracts a constant from its terms: `b - a - 1 >= 0` is `a + 1 <= b`.
ShownComparison arranged(Claim claim, Poly terms) {
  const Sides sides = sides_of(claim, terms);
  if (claim.kind != Claim::Kind::nonnegative) {
    const auto kind = claim.kind == Claim::Kind::zero ? Comparison::Kind::equal : Comparison::Kind::unequal;
    return {sides.left, kind, sides.right + sides.offset};
  }
  if (sides.offset.is_negative() && sides.right.varies()) {
    return {sides.left - sides.offset, Comparison::Kind::at_most, sides.right};
  }
  return {sides.left, Comparison::Kind::at_most, sides.right + sides.offset};
}

// A clause's alternatives, in the order and the spelling in which they are shown.
class ShownClause {
 public:
  struct Alternative {
    Claim claim;
    ShownComparison shown;
  };

  ShownClause(AlgebraState& state, Clause clause) : alternatives_(state.arena) {
    add_members(clause);
    member_count_ = alternatives_.size();
    for (const Relation& relation : clause.subspan(member_count_)) {
      const Claim claim = claim_of(relation);
      alternatives_.push_back({claim, arranged(claim, respelled_terms(claim.value))});
    }
    if (clause.empty()) {
      const Poly one = constant(state, 1);
      alternatives_.push_back({{one, Claim::Kind::zero}, {constant(state, 0), Comparison::Kind::equal, one}});
    }
  }

  std::span<const Alternative> alternatives() const { return alternatives_.view(); }
  /// So many of the first are equalities of one formula with several constants, which come in rising order.
  size_t member_count() const { return member_count_; }

 private:
  void add_members(Clause clause) {
    size_t count = 0;
    while (count < clause.size() && clause[count].kind == Relation::Kind::zero &&
           same_terms(Poly(clause[count].value), Poly(clause[0].value))) {
      ++count;
    }
    if (count < 2) return;
    clause = clause.first(count);
    const Poly terms = respelled_terms(Poly(clause[0].value));
    const Sides first = sides_of(claim_of(clause[0]), terms);
    if (!first.right.is(0)) return;
    for (const Relation& relation : clause) {
      const Poly member = first.right + sides_of(claim_of(relation), terms).offset;
      if (!member) break;  // the arena has failed
      size_t place = alternatives_.size();
      while (place > 0 && compare(member->constant, alternatives_[place - 1].shown.right->constant) < 0) --place;
      alternatives_.insert(place, {claim_of(relation), {first.left, Comparison::Kind::equal, member}});
    }
  }

  Vec<Alternative> alternatives_;
  size_t member_count_ = 0;
};

const char* comparison_sign(Comparison::Kind kind) {
  return kind == Comparison::Kind::at_most ? " <= " : (kind == Comparison::Kind::equal ? " == " : " != ");
}

void write_clause(Text& text, AlgebraState& state, const ShownClause& clause) {
  for (size_t i = 0; i < clause.alternatives().size(); ++i) {
    const ShownComparison& shown = clause.alternatives()[i].shown;
    const bool is_member = i < clause.member_count();
    if (i > 0) text << (is_member ? ", " : " or ");
    if (i == 0 || !is_member) {
      write_formula(text, state, shown.left);
      text << (is_member ? " in (" : comparison_sign(shown.kind));
    }
    write_formula(text, state, shown.right);
    if (i + 1 == clause.member_count()) text << ')';
  }
}

Comparison ordinary_comparison(const ShownClause::Alternative& alternative) {
  const auto& [claim, shown] = alternative;
  const Poly left = without_shown_atoms(shown.left);
  const Poly right = without_shown_atoms(shown.right);
  if (left && right) return {left.expr(), shown.kind, right.expr()};
  // Multiplied out, a side can be past a budget that the claim's own terms are within.
  const ShownComparison plain = arranged(claim, variable_part(claim.value));
  return {plain.left.expr(), plain.kind, plain.right.expr()};
}

}  // namespace
}  // namespace symbolic

void print_clause(Text& text, Algebra& algebra, Clause clause) {
  if (AlgebraState* state = algebra.state()) write_clause(text, *state, symbolic::ShownClause(*state, clause));
}

std::span<const Comparison> comparisons_of(Algebra& algebra, Clause clause) {
  if (!algebra.state()) return {};
  const symbolic::ShownClause shown(*algebra.state(), clause);
  const std::span<Comparison> comparisons = algebra.arena().make_array<Comparison>(shown.alternatives().size());
  for (size_t i = 0; i < comparisons.size(); ++i) comparisons[i] = ordinary_comparison(shown.alternatives()[i]);
  return algebra.arena().failed() ? std::span<Comparison>() : comparisons;
}

Relation relation_of(Comparison comparison) {
  const auto [left, kind, right] = comparison;
  if (kind == Comparison::Kind::at_most) return at_most(left, right);
  return kind == Comparison::Kind::equal ? equal(left, right) : unequal(left, right);
}

}  // namespace symshape::detail
