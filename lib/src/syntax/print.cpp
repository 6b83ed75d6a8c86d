#include "syntax/print.hpp"

#include "syntax/formula_walk.hpp"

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

// The sink of a FormulaWalk that writes text.
class FormulaWriter {
 public:
  FormulaWriter(Text& text, AlgebraState& state) : text_(text), state_(state) {}

  void constant(Integer value) { print_integer(text_, state_.arena, value); }

  // A backtick in a name is doubled.
  void symbol(const Atom* atom) {
    const std::string_view name = state_.symbols[atom->id()].record.name;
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

  void mark(std::string_view punctuation) { text_ << punctuation; }
  void apply(ExprTree::Kind, size_t) {}

 private:
  Text& text_;
  AlgebraState& state_;
};

std::string_view text_afresh(Poly poly) {
  AlgebraState& state = *poly->state;
  const Atom* atom = poly.as_atom();
  if (atom && atom->is_symbol()) return state.arena.copy(state.symbols[atom->id()].record.name);
  Text text(state.arena);
  write_formula(text, state, poly);
  std::string_view result = text.keep();
  while (poly.varies() && !state.arena.failed() && is_odd_symbol_name(state, result)) {
    text.truncate(0);
    text << '(' << result << ')';
    result = text.keep();
  }
  return result;
}

}  // namespace

void write_formula(Text& text, AlgebraState& state, Poly poly) {
  if (poly) {
    FormulaWriter writer(text, state);
    FormulaWalk(state, writer).walk(poly);
  } else {
    text << '?';
  }
}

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
  if (printed->text_version != poly->state->names_version) {
    const std::string_view text = text_afresh(poly);
    if (arena_of(poly).failed()) return "?";
    printed->text = text;
    printed->text_version = poly->state->names_version;
  }
  return printed->text;
}

}  // namespace symshape::detail::symbolic
