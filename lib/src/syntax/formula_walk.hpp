// The operations that spell a formula, their order and their parentheses. The text and the tree both come from here.
#pragma once

#include "syntax/print.hpp"

namespace symshape::detail::symbolic {

/// Tells the sink of each leaf and each mark in reading order, and of each operation once its operands are complete.
/// For `2*a - 1` the calls are constant(2), mark("*"), symbol(a), apply(multiply, 2), mark(" - "), constant(1) and
/// apply(subtract, 2). The leaves and marks are the text; the leaves and operations are the tree, in postfix order.
template <typename Sink>
class FormulaWalk {
 public:
  FormulaWalk(AlgebraState& state, Sink& sink) : state_(state), sink_(sink) {}

  void walk(Poly known) { walk_as(known, Place::free); }

 private:
  using Kind = ExprTree::Kind;

  // What may stand in a place without parentheses.
  enum class Place : uint8_t { free, product, atom };

  void walk_as(Poly poly, Place place) {
    const Nesting nesting(state_);
    if (!nesting.too_deep()) poly = shown_form(poly);
    const bool encloses = !fits(poly, place);
    if (encloses) sink_.mark("(");
    walk_sum(poly);
    if (encloses) sink_.mark(")");
  }

  static bool is_written_as_division(const Atom* atom) {
    return atom->kind == AtomKind::floor || atom->kind == AtomKind::shown_floor || atom->kind == AtomKind::shown_mod;
  }

  static bool fits(Poly poly, Place place) {
    if (place == Place::free) return true;
    if (poly.is_constant()) return !poly->constant.is_negative();
    if (poly->terms.size() > 1 || !poly->constant.is(0) || poly->terms[0].coefficient.is_negative()) return false;
    const Atom* atom = poly.as_atom();
    return atom ? !is_written_as_division(atom) : place == Place::product;
  }

  // Neighbouring input symbols go by name, so that `past + seq` reads the same whichever input comes first.
  Vec<Term> in_reading_order(Poly poly) const {
    const auto name_of = [&](const Term& term) {
      const Atom* atom = term.linear_atom();
      const SymbolRecord* symbol = atom && atom->is_symbol() ? &state_.symbols[atom->id()].record : nullptr;
      return symbol && symbol->kind == SymbolKind::named ? symbol->name : std::string_view();
    };
    Vec<Term> terms(state_.arena, poly->terms);
    for (size_t i = 1; i < terms.size(); ++i) {
      const std::string_view name = name_of(terms[i]);
      for (size_t at = i; at > 0 && !name.empty() && name < name_of(terms[at - 1]); --at)
        std::swap(terms[at], terms[at - 1]);
    }
    return terms;
  }

  // Positive terms come first, and the constant last unless nothing else is positive: `b - a + 1`, but `1 - a`.
  void walk_sum(Poly poly) {
    const Vec<Term> terms = in_reading_order(poly);
    bool is_first = true;
    for (const Term& term : terms) {
      if (term.coefficient.is_positive()) walk_summand(term, std::exchange(is_first, false));
    }
    const bool constant_leads = is_first && (poly->constant.is_positive() || poly.is_constant());
    if (constant_leads) walk_summand({poly->constant, &state_.unit}, std::exchange(is_first, false));
    for (const Term& term : terms) {
      if (term.coefficient.is_negative()) walk_summand(term, std::exchange(is_first, false));
    }
    if (!constant_leads && !poly->constant.is(0)) walk_summand({poly->constant, &state_.unit}, false);
  }

  void walk_summand(const Term& term, bool is_first) {
    if (is_first) return walk_product(term);
    const bool is_negative = term.coefficient.is_negative();
    sink_.mark(is_negative ? " - " : " + ");
    walk_product({term.coefficient.abs(), term.monomial});
    sink_.apply(is_negative ? Kind::subtract : Kind::add, 2);
  }

  // A minus sign belongs to the first factor, as in Python: `-a*b` is (-a)*b, and `-(a // 2)` needs its parentheses.
  void walk_product(const Term& term) {
    const auto atoms = term.monomial->atoms;
    const bool shows_coefficient = atoms.empty() || !term.coefficient.is_unit();
    const bool negates = !shows_coefficient && term.coefficient.is_negative();
    const bool stands_alone = !shows_coefficient && !negates && atoms.size() == 1;
    if (shows_coefficient) sink_.constant(term.coefficient);
    if (negates) sink_.mark("-");
    for (size_t i = 0; i < atoms.size(); ++i) {
      const bool multiplies = shows_coefficient || i > 0;
      const bool encloses = !stands_alone && is_written_as_division(atoms[i]);
      if (multiplies) sink_.mark("*");
      if (encloses) sink_.mark("(");
      walk_atom(atoms[i]);
      if (encloses) sink_.mark(")");
      if (multiplies) {
        sink_.apply(Kind::multiply, 2);
      } else if (negates) {
        sink_.apply(Kind::negate, 1);
      }
    }
  }

  void walk_atom(const Atom* atom) {
    switch (atom->kind) {
      case AtomKind::symbol: return sink_.symbol(atom);
      case AtomKind::floor:
      case AtomKind::shown_floor: return walk_division(Kind::floor_div, atom);
      case AtomKind::shown_mod: return walk_division(Kind::mod, atom);
      case AtomKind::max0:
        open_call(Kind::max, 0);
        walk_arguments(atom);
        return close_call(Kind::max, atom->arguments.size() + 1);
      case AtomKind::step: return walk_step(atom);
      case AtomKind::shown_min: return walk_call(Kind::min, atom);
      case AtomKind::shown_max: return walk_call(Kind::max, atom);
      case AtomKind::shown_group: return walk_as(atom->arguments[0], Place::product);
    }
  }

  void walk_division(Kind kind, const Atom* atom) {
    walk_as(atom->arguments[0], kind == Kind::mod ? Place::atom : Place::product);
    sink_.mark(kind == Kind::mod ? " % " : " // ");
    walk_as(atom->arguments[1], Place::atom);
    sink_.apply(kind, 2);
  }

  // As `min(1, max(0, x + 1))`.
  void walk_step(const Atom* atom) {
    open_call(Kind::min, 1);
    open_call(Kind::max, 0);
    walk_arguments(atom);
    walk_summand({1, &state_.unit}, false);
    close_call(Kind::max, 2);
    close_call(Kind::min, 2);
  }

  void walk_call(Kind kind, const Atom* atom) {
    open_call(kind);
    walk_arguments(atom);
    close_call(kind, atom->arguments.size());
  }

  void walk_arguments(const Atom* atom) {
    for (size_t i = 0; i < atom->arguments.size(); ++i) {
      if (i > 0) sink_.mark(", ");
      walk_as(atom->arguments[i], Place::free);
    }
  }

  void open_call(Kind kind) { sink_.mark(kind == Kind::min ? "min(" : "max("); }

  void open_call(Kind kind, Integer first_argument) {
    open_call(kind);
    sink_.constant(first_argument);
    sink_.mark(", ");
  }

  void close_call(Kind kind, size_t argument_count) {
    sink_.mark(")");
    sink_.apply(kind, argument_count);
  }

  AlgebraState& state_;
  Sink& sink_;
};

}  // namespace symshape::detail::symbolic
