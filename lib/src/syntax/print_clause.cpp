// Conditions as text: `H % 32 in (0, 31)`, `seq <= 512`.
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

// `terms` is what respelled_terms() gives for the claim's value.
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

void write_claim(Text& text, AlgebraState& state, Claim claim) {
  const Sides sides = sides_of(claim, respelled_terms(claim.value));
  const bool is_inequality = claim.kind == Claim::Kind::nonnegative;
  const bool offset_goes_left = is_inequality && sides.offset.is_negative() && sides.right.varies();
  write_formula(text, state, offset_goes_left ? sides.left - sides.offset : sides.left);
  text << (is_inequality ? " <= " : (claim.kind == Claim::Kind::zero ? " == " : " != "));
  write_formula(text, state, offset_goes_left ? sides.right : sides.right + sides.offset);
}

// False, with nothing written, unless the clause lists the constants that one formula may equal.
bool write_membership(Text& text, AlgebraState& state, Clause clause) {
  if (clause.size() < 2) return false;
  for (const Relation& relation : clause) {
    if (relation.kind != Relation::Kind::zero || !same_terms(Poly(relation.value), Poly(clause[0].value))) return false;
  }
  const Poly terms = respelled_terms(Poly(clause[0].value));
  const Sides first = sides_of(claim_of(clause[0]), terms);
  if (!first.right.is(0)) return false;
  Vec<Integer> members(state.arena);
  for (const Relation& relation : clause) {
    const Integer member = sides_of(claim_of(relation), terms).offset;
    size_t place = members.size();
    while (place > 0 && compare(member, members[place - 1]) < 0) --place;
    members.insert(place, member);
  }
  write_formula(text, state, first.left);
  for (size_t i = 0; i < members.size(); ++i) print_integer(text << (i == 0 ? " in (" : ", "), state.arena, members[i]);
  text << ')';
  return true;
}

}  // namespace
}  // namespace symbolic

void print_clause(Text& text, Algebra& algebra, Clause clause) {
  if (!algebra.state()) return;
  AlgebraState& state = *algebra.state();
  if (clause.empty()) text << "0 == 1";
  if (symbolic::write_membership(text, state, clause)) return;
  for (size_t i = 0; i < clause.size(); ++i) {
    symbolic::write_claim(text << (i > 0 ? " or " : ""), state, symbolic::claim_of(clause[i]));
  }
}

}  // namespace symshape::detail
