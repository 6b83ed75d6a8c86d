#include "syntax/print.hpp"

namespace symshape::detail::symbolic {
namespace {

// Python's keywords, and the functions that a formula calls.
constexpr std::string_view reserved_words =
    " False None True and as assert async await break class continue def del elif else except finally for from global"
    " if import in is lambda max min nonlocal not or pass raise return try while with yield ";

bool needs_backticks(std::string_view name) {
  if (!is_identifier(name)) return true;
  for (size_t at = reserved_words.find(name); at != std::string_view::npos; at = reserved_words.find(name, at + 1)) {
    if (reserved_words[at - 1] == ' ' && reserved_words[at + name.size()] == ' ') return true;
  }
  return false;
}

bool is_written_as_division(const Atom* atom) {
  return atom->kind == AtomKind::floor || atom->kind == AtomKind::shown_floor || atom->kind == AtomKind::shown_mod;
}

class FormulaWriter {
 public:
  FormulaWriter(Text& text, AlgebraState& state) : text_(text), state_(state) {}

  void write(Poly poly) {
    if (poly) {
      write_as(poly, Place::free);
    } else {
      text_ << '?';
    }
  }

 private:
  // What may stand in a place without parentheses.
  enum class Place : uint8_t { free, product, atom };

  void write_as(Poly poly, Place place) {
    const Nesting nesting(state_);
    if (!nesting.too_deep()) poly = shown_form(poly);
    const bool encloses = !fits(poly, place);
    if (encloses) text_ << '(';
    write_sum(poly);
    if (encloses) text_ << ')';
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

  // Positive terms come first, and the constant last unless nothing else is positive.
  void write_sum(Poly poly) {
    const Vec<Term> terms = in_reading_order(poly);
    bool is_first = true;
    for (const Term& term : terms) {
      if (term.coefficient.is_positive()) write_term(term, std::exchange(is_first, false));
    }
    const bool constant_leads = is_first && (poly->constant.is_positive() || poly.is_constant());
    if (constant_leads) write_term({poly->constant, &state_.unit}, std::exchange(is_first, false));
    for (const Term& term : terms) {
      if (term.coefficient.is_negative()) write_term(term, std::exchange(is_first, false));
    }
    if (!constant_leads && !poly->constant.is(0)) write_term({poly->constant, &state_.unit}, false);
  }

  void write_term(const Term& term, bool is_first) {
    const bool is_negative = term.coefficient.is_negative();
    text_ << (is_first ? (is_negative ? "-" : "") : (is_negative ? " - " : " + "));
    const auto atoms = term.monomial->atoms;
    const bool shows_coefficient = atoms.empty() || !term.coefficient.is_unit();
    if (shows_coefficient) print_integer(text_, state_.arena, term.coefficient.abs());
    const bool stands_alone = !shows_coefficient && atoms.size() == 1 && !(is_first && is_negative);
    for (size_t i = 0; i < atoms.size(); ++i) {
      if (shows_coefficient || i > 0) text_ << '*';
      const bool encloses = !stands_alone && is_written_as_division(atoms[i]);
      if (encloses) text_ << '(';
      write_atom(atoms[i]);
      if (encloses) text_ << ')';
    }
  }

  void write_atom(const Atom* atom) {
    switch (atom->kind) {
      case AtomKind::symbol: return write_name(state_.symbols[atom->id()].record.name);
      case AtomKind::floor:
      case AtomKind::shown_floor: return write_division(atom, Place::product, " // ");
      case AtomKind::shown_mod: return write_division(atom, Place::atom, " % ");
      case AtomKind::max0: return write_call("max(0, ", atom, ")");
      case AtomKind::step: return write_call("min(1, max(0, ", atom, " + 1))");
      case AtomKind::shown_min: return write_call("min(", atom, ")");
      case AtomKind::shown_max: return write_call("max(", atom, ")");
      case AtomKind::shown_group: return write_as(atom->arguments[0], Place::product);
    }
  }

  void write_division(const Atom* atom, Place dividend_place, const char* sign) {
    write_as(atom->arguments[0], dividend_place);
    text_ << sign;
    write_as(atom->arguments[1], Place::atom);
  }

  void write_call(const char* opening, const Atom* atom, const char* closing) {
    for (const Poly argument : atom->arguments) {
      text_ << std::exchange(opening, ", ");
      write_as(argument, Place::free);
    }
    text_ << closing;
  }

  // A backtick in a name is doubled.
  void write_name(std::string_view name) {
    if (!needs_backticks(name)) {
      text_ << name;
      return;
    }
    text_ << '`';
    for (const char character : name) {
      if (character == '`') text_ << '`';
      text_ << character;
    }
    text_ << '`';
  }

  Text& text_;
  AlgebraState& state_;
};

std::string_view text_afresh(Poly poly) {
  AlgebraState& state = *poly->state;
  const Atom* atom = poly.as_atom();
  if (atom && atom->is_symbol()) return state.arena.copy(state.symbols[atom->id()].record.name);
  Text text(state.arena);
  FormulaWriter(text, state).write(poly);
  std::string_view result = text.keep();
  while (poly.varies() && !state.arena.failed() && is_odd_symbol_name(state, result)) {
    text.truncate(0);
    text << '(' << result << ')';
    result = text.keep();
  }
  return result;
}

}  // namespace

void write_formula(Text& text, AlgebraState& state, Poly poly) { FormulaWriter(text, state).write(poly); }

void index_name(AlgebraState& state, SymbolId id) {
  const std::string_view name = state.symbols[id].record.name;
  if (name.empty() || !needs_backticks(name) || is_odd_symbol_name(state, name)) return;
  state.odd_names.insert(state.hash_of_name(name), id);
  ++state.names_version;
}

bool is_odd_symbol_name(const AlgebraState& state, std::string_view text) {
  const auto matches = [&](SymbolId id) { return state.symbols[id].record.name == text; };
  return state.odd_names.size() != 0 && state.odd_names.find(state.hash_of_name(text), matches);
}

std::string_view text_of(Poly poly) {
  Printed* printed = poly ? printed_of(poly) : nullptr;
  if (!printed) return "?";
  if (printed->names_version != poly->state->names_version) {
    const std::string_view text = text_afresh(poly);
    if (arena_of(poly).failed()) return "?";
    printed->text = text;
    printed->names_version = poly->state->names_version;
  }
  return printed->text;
}

}  // namespace symshape::detail::symbolic
